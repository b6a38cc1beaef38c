#include "core/watch/races.h"

#include "core/model/lists.h"

#include <algorithm>

namespace stridescope::watch {

using sim::Mask;
using sim::warpSize;

static bool hasBarrierBetween(const sim::Program& program, const std::vector<Deed>& deeds,
                              bool isShared) {
    const Location& first = std::min(deeds[0].at, deeds[1].at);
    const Location& last = std::max(deeds[0].at, deeds[1].at);
    return first.file == last.file && std::ranges::any_of(program.ops, [&](const sim::Op& op) {
               const Location at = sim::isBarrierFor(program, op, isShared)
                                       ? program.locationOf(op.source->place)
                                       : Location();
               return first.line > 0 && first < at && at < last;
           });
}

struct Races::Access {
    const sim::Request& request;
    Use use;
    Use useForGrid;
    std::uint32_t array;
    Time barrier;
    Mark mark; ///< That of the warp's first thread.

    int threadOf(int lane) const { return request.warp * warpSize + lane; }
    Mark markOf(int lane) const {
        Mark own = mark;
        own.thread = threadOf(lane) & 1023;
        return own;
    }
    bool repeatsValue(int lane, int byte, int cellBytes) const {
        Mask changed = request.changed ? 0 : sim::allLanes;
        for (int word = byte / 4; request.changed && word * 4 < byte + cellBytes; ++word) {
            changed |= request.changed[word];
        }
        return !sim::holds(changed, lane);
    }
};

void Races::begin(sim::Block& block) {
    m_block = &block;
    m_hasPaused = false;
    if (!m_ownReleases.empty()) {
        m_ownReleases = {};
    }
    m_order.begin(block.number, block.program.threads);
    m_marks.clear();
    m_shared.resize(block.program.shared.size());
    for (SharedArray& array : m_shared) {
        array.written = 0;
        array.reads.clear();
    }
}

void Races::publish(bool pauses) {
    m_hasPaused = pauses;
    for (const Line& line : m_marks.lines()) {
        if (line.array % 2 == 0 && m_grid.add(line) && !m_isOrdered) {
            throw sim::NeedsOrder();
        }
    }
}

void Races::markReads(SharedArray& array) {
    for (const LateRead& read : array.reads) {
        const sim::Shape shape{.distances = read.distances, .lanes = read.lanes};
        sim::Request request = read.request;
        request.shape = &shape;
        mark(request, PlainRead, read.time);
    }
    array.reads.clear();
}

void Races::add(const sim::Request& request) {
    const sim::Array& array = *request.array;
    if (!m_block->program.useOf(array).isWritten) {
        return;
    }
    const sim::Site& site = *request.site;
    const bool writes = site.motion != Motion::Read;
    const bool isAtomic = site.isAtomicIn(array.isShared());
    const Use use =
        isAtomic ? (writes ? AtomicWrite : AtomicRead) : (writes ? PlainWrite : PlainRead);
    if (array.isShared()) {
        constexpr std::size_t mostLateReads = 1 << 14;
        SharedArray& own = m_shared[array.number];
        const Time barrier = m_order.lastBarrier(true);
        if (!own.reads.empty() && own.reads.front().time < barrier) {
            own.reads.clear();
        }
        if (writes || own.reads.size() == mostLateReads) {
            markReads(own);
            own.written = writes ? m_order.now() : own.written;
        } else if (use == PlainRead && own.written < barrier) {
            own.reads.push_back(
                {request.shape->distances, request.shape->lanes, request, m_order.now()});
            return;
        }
    }
    mark(request, use, m_order.now());
    if (isAtomic && m_order.hasFences()) {
        sim::forEachLane(request.shape->lanes, [&](int lane) {
            m_order.atomic(
                {array.address + request.byteOf(lane), array.isShared() ? m_block->number : -1},
                request.warp * warpSize + lane, site.motion != Motion::Write, writes);
        });
    }
}

void Races::mark(const sim::Request& request, Use use, Time time) {
    const sim::Array& array = *request.array;
    const sim::Site& site = *request.site;
    const sim::Shape& shape = *request.shape;
    // An atomic access for one block is a plain one to the others. So is a volatile one while
    // blocks run at once, because what it does depends on their order.
    const bool isPlainForGrid = site.isForBlock || (!m_isOrdered && site.motion != Motion::Atomic);
    const Mask wholeWarp =
        sim::allLanes >> std::max((request.warp + 1) * warpSize - m_block->program.threads, 0);
    const Access access{request,
                        use,
                        !isPlainForGrid  ? use
                        : isWriting(use) ? PlainWrite
                                         : PlainRead,
                        static_cast<std::uint32_t>(2 * array.number + (array.isShared() ? 1 : 0)),
                        m_order.lastBarrier(array.isShared()),
                        {0, shape.allBits == 0 && shape.lanes == wholeWarp,
                         static_cast<std::uint32_t>(site.number) & 0x1FFFFF, time}};
    const int cellBytes = m_block->program.useOf(array).narrowestBytes;
    const int shift = std::countr_zero(static_cast<unsigned>(cellBytes));
    Mask left = shape.lanes;
    if (shape.isDense && site.bytes == cellBytes && (!m_isOrdered || array.isShared())) {
        const int firstLane = sim::firstOf(left);
        const int count = std::popcount(left);
        const std::int64_t firstCell = request.first >> shift;
        const int inFirst = std::min(count, warpSize - static_cast<int>(firstCell % warpSize));
        const Mask ofFirst = sim::allLanes >> (warpSize - inFirst) << firstLane;
        left &= markRegular(access, firstCell, firstLane, inFirst) ? ~ofFirst : left;
        if (inFirst < count &&
            markRegular(access, firstCell + inFirst, firstLane + inFirst, count - inFirst)) {
            left &= ofFirst;
        }
    }
    Line* line = nullptr;
    sim::forEachLane(left, [&](int lane) {
        for (int byte = 0; byte < site.bytes; byte += cellBytes) {
            const std::int64_t cell = (request.byteOf(lane) + byte) >> shift;
            if (!line || line->number != cell / warpSize) {
                line = &m_marks.lineAt(access.array, cell / warpSize, access.barrier);
            }
            markCell(access, *line, static_cast<int>(cell % warpSize), lane, byte);
        }
    });
}

/// Marks neighbouring cells of one line at once, if no other threads have used them.
bool Races::markRegular(const Access& access, std::int64_t firstCell, int firstLane, int count) {
    Line& line = m_marks.lineAt(access.array, firstCell / warpSize, access.barrier);
    const auto offset = static_cast<int>(firstCell % warpSize);
    const Mask cells = sim::allLanes >> (warpSize - count) << offset;
    const Mark first = access.markOf(firstLane - offset);
    Slot& own = line.slots[firstSlotOf[access.use]];
    for (const Slot& slot : line.slots) {
        if ((slot.cells & cells) != 0 && (!slot.isRegular || slot.first.thread != first.thread)) {
            return false;
        }
    }
    if ((own.cells & ~cells) != 0 || (line.used[AtomicWrite] & cells) != 0) {
        return false;
    }
    own = {cells, first, own.row};
    line.used[access.useForGrid] |= cells;
    return true;
}

void Races::markCell(const Access& access, Line& line, int cell, int lane, int byte) {
    const Mask bit = sim::laneBits[cell];
    const int thread = access.threadOf(lane);
    const Mark own = access.markOf(lane);
    const bool isGlobal = access.array % 2 == 0;
    // The block's own atomic operations have not yet been carried out.
    if (isGlobal && !m_isOrdered && access.useForGrid != AtomicWrite &&
        (line.used[AtomicWrite] & bit) != 0) {
        throw sim::NeedsOrder();
    }
    if (isGlobal && m_isOrdered) {
        checkOtherBlocks(access, line, cell, lane, byte);
    }
    line.used[access.useForGrid] |= bit;
    for (std::size_t place = 0; place < line.slots.size(); ++place) {
        const Use use = useOfSlot[place];
        if ((line.slots[place].cells & bit) == 0 || !conflict(access.use, use)) {
            continue;
        }
        const Mark other = m_marks.markIn(line.slots[place], cell);
        const bool isOwnWrite = other.isOfWarp && use == PlainWrite && access.use == PlainRead &&
                                static_cast<int>(other.thread) / warpSize == access.request.warp;
        if (static_cast<int>(other.thread) != thread && !isOwnWrite &&
            !m_order.isBefore({m_block->number, static_cast<int>(other.thread), other.time},
                              thread) &&
            (access.use != PlainWrite || (line.slots[firstSlotOf[PlainWrite]].cells & bit) == 0 ||
             !access.repeatsValue(lane, byte,
                                  m_block->program.useOf(*access.request.array).narrowestBytes))) {
            report(access, lane, byte, use, std::pair(m_block->number, other));
        }
    }
    Slot& newest = line.slots[firstSlotOf[access.use]];
    if ((newest.cells & bit) != 0 && (access.use == PlainRead || access.use == AtomicWrite)) {
        Slot& older = line.slots[firstSlotOf[access.use] + 1];
        const Mark before = m_marks.markIn(newest, cell);
        const auto isOfThisWarp = [&](Mark mark) {
            return static_cast<int>(mark.thread) / warpSize == access.request.warp;
        };
        if (before.thread != own.thread && ((older.cells & bit) == 0 || !isOfThisWarp(before) ||
                                            isOfThisWarp(m_marks.markIn(older, cell)))) {
            m_marks.set(older, cell, before);
        }
    }
    m_marks.set(newest, cell, own);
}

void Races::checkOtherBlocks(const Access& access, const Line& line, int cell, int lane, int byte) {
    const GridUses::Cells& others = m_grid.usesOf(line);
    const int thread = access.threadOf(lane);
    const bool repeats =
        sim::holds(others[PlainWrite], cell) &&
        (access.use == PlainWrite
             ? access.repeatsValue(lane, byte,
                                   m_block->program.useOf(*access.request.array).narrowestBytes)
             : access.use == PlainRead && sim::holds(line.used[PlainWrite], cell));
    for (const Use use : {PlainWrite, AtomicWrite, PlainRead, AtomicRead}) {
        if (repeats || !sim::holds(others[use], cell) || !conflict(access.useForGrid, use)) {
            continue;
        }
        const auto other = m_grid.recall(line, cell, use);
        if (other ? other->first != m_block->number &&
                        !m_order.isBefore({other->first, static_cast<int>(other->second.thread),
                                           other->second.time},
                                          thread)
                  : !m_hasPaused && !m_order.hasAcquired(thread)) {
            report(access, lane, byte, use, other);
        }
    }
    // A read of this block must not hide that of an earlier one from its own later write.
    if (access.useForGrid != PlainRead || !sim::holds(others[PlainRead], cell) ||
        m_order.hasAcquired(thread)) {
        m_grid.remember(line, cell, access.useForGrid, m_block->number, access.markOf(lane));
    }
}

void Races::report(const Access& access, int lane, int byte, Use otherUse,
                   std::optional<std::pair<std::int64_t, Mark>> other) {
    using enum Diagnostic::Cause;
    const sim::Request& request = access.request;
    const sim::Program& program = m_block->program;
    const sim::Site* otherSite = other ? &program.sites[other->second.site] : nullptr;
    const Diagnostic::Cause cause =
        !other || other->first != m_block->number                           ? RaceOfGroups
        : static_cast<int>(other->second.thread) / warpSize == request.warp ? RaceInSimdGroup
                                                                            : Race;
    if (!m_block->isNew(cause, request.site, otherSite)) {
        return;
    }
    const std::int64_t at = request.byteOf(lane) + byte;
    Diagnostic& race = m_block->report(cause, request.site->placeOf(byte), request.site->motion,
                                       access.threadOf(lane));
    race.subject = request.array->name;
    race.isInternal = race.isInternal && (!otherSite || otherSite->source->place.isInternal);
    // An asynchronous copy moves bytes, and does not know their type.
    const sim::Site* typed =
        otherSite && request.site->source->opcode == "cp" ? otherSite : request.site;
    race.figures.set("index", at / (request.array->elementBytes > 0 ? request.array->elementBytes
                                                                    : typed->elementBytes));
    race.deeds.push_back(
        other ? program.deedOf(otherSite->placeOf((request.array->offset + at) % otherSite->bytes),
                               otherSite->motion, other->first, other->second.thread)
              : Deed{.motion = isWriting(otherUse) ? Motion::Write : Motion::Read});
    const Mask alike = request.shape->lanes & sim::lanesWhere([&](int each) {
                           return request.byteOf(each) == request.byteOf(lane);
                       });
    if (access.use == PlainWrite && (otherUse == PlainWrite || std::popcount(alike) > 1)) {
        race.figures.set("writers", 1);
    }
    const bool signals = std::ranges::any_of(program.ops, [](const sim::Op& op) {
        return op.site && op.outs > 0 && op.site->isAtomicIn(op.site->space == ptx::Space::Shared);
    });
    for (const auto& [key, holds] :
         {std::pair("fenced", m_order.hasFences()),
          {"signals", signals},
          {"barrier", hasBarrierBetween(program, race.deeds, request.array->isShared())},
          {"aliased", request.array->isAliased}}) {
        holds ? race.figures.set(key, 1) : void();
    }
    if (!isWriting(access.use)) {
        std::swap(race.deeds[0], race.deeds[1]);
    }
}

RaceObserver::RaceObserver(GridUses* grid, bool isOrdered) {
    if (grid) {
        m_races.emplace(*grid, isOrdered);
    }
}

void sortOutRaces(std::vector<Diagnostic>& faults) {
    std::vector<Diagnostic> races;
    std::erase_if(faults, [&](const Diagnostic& fault) {
        return kindOf(fault.cause) == ProblemKind::Race && (races.push_back(fault), true);
    });
    const auto lineOf = [](const Location& at) { return Location{at.file, at.line}; };
    for (Diagnostic& race : races) {
        if (std::ranges::any_of(races, [&](const Diagnostic& other) {
                return other.subject == race.subject && other.figures.contains("writers") &&
                       lineOf(other.deeds[0].at) == lineOf(race.deeds[0].at);
            })) {
            race.figures.set("writers", 1);
        }
    }
    // The widest race needs the strongest remedy, and one with a read says more than one of two
    // writes.
    std::ranges::stable_sort(races, std::greater(), [](const Diagnostic& race) {
        return std::tuple(race.cause, race.deeds[0].at.line > 0 && race.deeds[1].at.line > 0,
                          race.deeds[1].motion == Motion::Read);
    });
    // What is read too early in this run may well be set in another, so the race is the fault.
    std::erase_if(faults, [&](const Diagnostic& fault) {
        return kindOf(fault.cause) == ProblemKind::Uninitialised &&
               std::ranges::any_of(races, [&](const Diagnostic& race) {
                   return race.subject == fault.subject &&
                          isAmong(lineOf(fault.at),
                                  std::array{lineOf(race.deeds[0].at), lineOf(race.deeds[1].at)});
               });
    });
    std::set<std::pair<Location, std::string>> known;
    for (Diagnostic& race : races) {
        for (const Deed& deed : race.deeds) {
            race.at = deed.at;
            if (deed.at.line > 0 && known.emplace(lineOf(deed.at), race.subject).second) {
                faults.push_back(race);
            }
        }
    }
}

} // namespace stridescope::watch
