#include "core/explain/fault_watch.h"

#include "core/model/units.h"

#include <cstring>

namespace stridescope {
namespace {

using Cause = Diagnostic::Cause;

/// A bit for each byte of the word that lies in the range.
std::uint8_t bytesWithin(std::int64_t word, std::int64_t first, std::int64_t bytes) {
    const std::int64_t from = std::max<std::int64_t>(first - word * wordBytes, 0);
    const std::int64_t to = std::min(first + bytes - word * wordBytes, wordBytes);
    return static_cast<std::uint8_t>(pow2(to) - pow2(from));
}

std::int64_t elementBytesOf(const probe::Access& access, const WatchedArray& array) {
    return array.elementBytes > 0 ? array.elementBytes : access.bytes;
}

} // namespace

void FaultWatch::beginLaunch(std::int64_t groupSize, bool followsSample) {
    m_groupSize = groupSize;
    m_followsSample = followsSample;
    m_firstVisit = m_now.visit + 1;
    m_hasAtomic = false;
}

void FaultWatch::beginGroup(std::int64_t group) {
    m_groups.push_back(group);
    ++m_now.visit;
    m_isGuessing = false;
    m_ofGroup.clear();
    m_arrivals.clear();
}

void FaultWatch::add(int line, Diagnostic problem) {
    problem.at.line = line;
    if (!m_isGuessing) {
        m_problems.try_emplace({line, kindOf(problem.cause)}, std::move(problem));
    }
}

FaultWatch::Word& FaultWatch::wordAt(const probe::Array& array, std::int64_t item,
                                     std::int64_t word) {
    const bool isGlobal = array.memory == probe::Memory::Global;
    const std::int64_t owner = array.memory == probe::Memory::Private ? item << 24 : 0;
    const auto key = static_cast<std::uint64_t>(array.id) << 44 |
                     static_cast<std::uint64_t>(owner + word / chunkWords);
    return (isGlobal ? m_global : m_ofGroup)[key][word % chunkWords];
}

void FaultWatch::markWritten(const probe::Array& array, std::int64_t byte, std::int64_t bytes) {
    for (std::int64_t word = byte / wordBytes; word * wordBytes < byte + bytes; ++word) {
        wordAt(array, 0, word).written |= bytesWithin(word, byte, bytes);
    }
}

void FaultWatch::reportBounds(const probe::Access& access, int line, const WatchedArray& array) {
    ++m_badAccesses;
    const std::int64_t size = elementBytesOf(access, array);
    const std::int64_t index = access.byte < 0 ? -ceilDiv(-access.byte, size)
                                               : std::max(access.byte, access.array.bytes) / size;
    const bool isInside = access.byte >= 0 && access.byte + access.bytes <= access.array.bytes;
    add(line, {.cause = access.array.bytes == 0 ? Cause::NoArray
                        : isInside              ? Cause::Misaligned
                                                : Cause::PastTheEnd,
               .subject = array.name,
               .deeds = {{{.line = line}, access.motion, m_groups.back(), access.item}},
               .figures = {{"bytes", access.bytes},
                           {"byte", access.byte},
                           {"alignment", access.site.alignment},
                           {"index", index},
                           {"count", access.array.bytes / size}}});
}

bool FaultWatch::check(const probe::Access& access, int line, const WatchedArray& array) {
    const bool isAligned = access.site.alignment == 0 || access.site.isCopy ||
                           access.byte % std::min(access.site.alignment, access.bytes) == 0;
    if (access.byte < 0 || access.byte + access.bytes > access.array.bytes || !isAligned) {
        reportBounds(access, line, array);
        return false;
    }
    if (array.isInput || access.array.memory == probe::Memory::Constant || access.array.id < 0) {
        return true;
    }
    m_isGuessing = m_isGuessing || (m_isCut && access.site.loadsInteger);
    Mark now = m_now;
    now.line = line;
    now.item = static_cast<std::uint16_t>(access.item);
    now.isAtomic = access.motion == Motion::Atomic;
    m_hasAtomic = m_hasAtomic || (now.isAtomic && access.array.memory == probe::Memory::Global);
    for (std::int64_t word = access.byte / wordBytes; word * wordBytes < access.byte + access.bytes;
         ++word) {
        now.bytes = bytesWithin(word, access.byte, access.bytes);
        checkWord(access, array, now, word);
    }
    return true;
}

bool FaultWatch::isUnordered(const Mark& earlier, const Mark& now,
                             const probe::Access& access) const {
    if (earlier.visit < m_firstVisit || (earlier.bytes & now.bytes) == 0 ||
        (earlier.isAtomic && now.isAtomic)) {
        return false;
    }
    if (earlier.visit != now.visit) {
        return !access.site.isVolatile;
    }
    const bool haveMet =
        earlier.item / m_lanes == now.item / m_lanes && earlier.meetings != now.meetings;
    return earlier.item != now.item && earlier.barriers == now.barriers && !haveMet;
}

void FaultWatch::checkWord(const probe::Access& access, const WatchedArray& array, Mark now,
                           std::int64_t word) {
    Word& state = wordAt(access.array, access.item, word);
    const probe::Memory memory = access.array.memory;
    if (access.motion != Motion::Write && (state.written & now.bytes) != now.bytes) {
        if (m_isCut || (memory == probe::Memory::Global && m_followsSample)) {
            m_isGuessing = m_isGuessing || access.site.loadsInteger;
        } else if (array.startsEmpty && !access.site.isCopy &&
                   (memory != probe::Memory::Private || access.bytes <= 8)) {
            add(now.line,
                {.cause =
                     memory == probe::Memory::Global ? Cause::UnsetBuffer : Cause::UnsetElement,
                 .subject = array.name,
                 .deeds = {{{.line = now.line}, access.motion, m_groups.back(), access.item}},
                 .figures = {{"index", access.byte / elementBytesOf(access, array)}}});
        }
    }
    // Looking at a global value before an atomic operation changes it is a common and sound habit.
    const auto isPeek = [&](const Mark& writer) {
        return writer.isAtomic && (memory == probe::Memory::Global || access.site.isVolatile);
    };
    if (access.motion == Motion::Read) {
        if (!isPeek(state.writer) && isUnordered(state.writer, now, access)) {
            reportRace(array, state.writer, now, false);
        }
        const Mark& first = state.readers[0];
        const bool keepsFirst = first.visit >= m_firstVisit &&
                                (first.visit != now.visit ||
                                 (first.barriers == now.barriers && first.item != now.item));
        // A volatile read is how a loop of atomic operations begins.
        now.isAtomic = access.site.isVolatile;
        state.readers.at(keepsFirst ? 1 : 0) = now;
        return;
    }
    // It does no harm if several work-items write the same value.
    const std::int64_t from = std::max(access.byte, word * wordBytes);
    const std::int64_t to = std::min(access.byte + access.bytes, (word + 1) * wordBytes);
    const bool repeats =
        access.stored && !state.writer.isAtomic &&
        std::memcmp(access.stored + (from - access.byte), access.content + from, to - from) == 0;
    const bool overwritesOtherGroup = !m_hasAtomic && state.writer.visit >= m_firstVisit &&
                                      state.writer.visit != now.visit &&
                                      (state.writer.bytes & now.bytes) != 0;
    if (!repeats && (overwritesOtherGroup || isUnordered(state.writer, now, access))) {
        reportRace(array, state.writer, now, true);
    }
    for (const Mark& reader : state.readers) {
        if (!isPeek(now) && isUnordered(reader, now, access)) {
            reportRace(array, now, reader, false);
        }
    }
    // Other work-items' atomic operations still race with the plain write before this one.
    if (!now.isAtomic || state.writer.isAtomic || state.writer.visit != now.visit ||
        state.writer.meetings != now.meetings) {
        state.writer = now;
    }
    state.written |= now.bytes;
}

void FaultWatch::reportRace(const WatchedArray& array, const Mark& writer, const Mark& other,
                            bool otherWrites) {
    const bool crossesGroups = writer.visit != other.visit;
    if (crossesGroups && m_hasFence && (m_hasAtomic || !otherWrites)) {
        return;
    }
    const auto deedOf = [this](const Mark& mark, bool writes) {
        return Deed{{.line = mark.line},
                    writes ? Motion::Write : Motion::Read,
                    m_groups.at(mark.visit - 1),
                    mark.item};
    };
    for (const int line : {writer.line, other.line}) {
        if (!m_problems.contains({line, ProblemKind::Race})) {
            add(line, {.cause = crossesGroups ? Cause::RaceOfGroups : Cause::Race,
                       .subject = array.name,
                       .deeds = {deedOf(writer, true), deedOf(other, otherWrites)}});
        }
    }
}

void FaultWatch::arrive(int line, const probe::Site& barrier) {
    auto& [where, count] = m_arrivals[&barrier];
    where = line;
    ++count;
}

void FaultWatch::openBarrier() {
    ++m_now.meetings;
    for (const auto& [barrier, arrival] : m_arrivals) {
        m_now.barriers += barrier->isQuiet ? 0 : 1;
        if (!barrier->isQuiet && arrival.second < m_groupSize) {
            add(arrival.first,
                {.cause = Cause::PartialBarrier,
                 .deeds = {{.at = {.line = arrival.first}, .group = m_groups.back()}},
                 .figures = {{"arrived", arrival.second}, {"count", m_groupSize}}});
        }
    }
    m_arrivals.clear();
}

std::vector<Diagnostic> FaultWatch::problems() const {
    std::vector<Diagnostic> all;
    for (const auto& [place, problem] : m_problems) {
        // A read that comes too early is the race itself, and no second fault.
        if (place.second != ProblemKind::Uninitialised ||
            !m_problems.contains({place.first, ProblemKind::Race})) {
            all.push_back(problem);
        }
    }
    return all;
}

std::int64_t FaultWatch::memoryBytes() const {
    return (std::ssize(m_global) + std::ssize(m_ofGroup)) *
           static_cast<std::int64_t>(sizeof(Shadow::value_type) + 32);
}

} // namespace stridescope
