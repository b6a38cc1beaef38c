#include "core/simulate/block.h"

#include "core/model/lists.h"

#include <algorithm>
#include <utility>

namespace stridescope::sim {
namespace {

constexpr std::int64_t instructionsBetweenChecks = 1 << 15;

bool isSpinning(const Path& path) {
    return path.state == Path::State::Spinning;
}

/// The branch that goes back stands on the loop's own line. Outside a loop it gives `op`.
const Op& endOfLoopAround(const Op& op, const Program& program) {
    const std::ptrdiff_t at = &op - program.ops.data();
    const auto end = std::find_if(program.ops.begin() + at, program.ops.end(), [&](const Op& each) {
        return each.source->opcode == "bra" && each.target <= at;
    });
    return end == program.ops.end() ? op : *end;
}

} // namespace

Block::Block(const Program& of, Memory& in, const Rules& given, std::unique_ptr<Observer> watcher)
    : program(of), memory(in), rules(given), observer(std::move(watcher)), shared(of.sharedBytes),
      sharedSetBits(ceilDiv(of.sharedBytes, 64)), shapes(of.sites.size()),
      usesPrivate(of.sites.size()), m_warps(of.threadIds.size()) {}

void Block::begin(std::int64_t place) {
    number = place;
    id = coordinatesOf(place, program.launch.groups);
    liveThreads = program.threads;
    instructions = 0;
    m_nextCheck = std::min(instructionsBetweenChecks, rules.mostInstructions);
    m_begun = 0;
    m_barriers = {};
    m_usedBarriers = 0;
    m_isOutOfStep = false;
    m_lastStores.clear();
    m_missed.clear();
    m_unsetReads.clear();
    patterns.clear();
    std::ranges::fill(shared, std::byte{0});
    std::ranges::fill(sharedSetBits, 0);
    observer->begins(*this);
}

void Block::execute(Warp& warp) {
    const Op* const ops = program.ops.data();
    const Op* op = ops + warp.pc;
    std::int64_t weight = 0;
    // Those of one lane, since the running lanes last changed.
    std::int64_t flops = 0;
    Mask lanes = warp.active;
    const auto next = [&] {
        if (warp.active != lanes) [[unlikely]] {
            outcome.flops +=
                std::exchange(flops, 0) * std::popcount(std::exchange(lanes, warp.active));
        }
        op = ops + warp.pc++;
        weight += op->weight;
        flops += op->flops;
    };
    try {
        if (!warp.hasUnset && !observer->followsSteps) {
            do {
                next();
                op->run(warp, *op);
            } while (warp.pc < warp.stop && weight < instructionsBetweenChecks);
        } else {
            do {
                next();
                observer->followsSteps ? observer->runs(warp, *op) : void();
                warp.hasUnset ? spreadUnset(warp, *op) : void();
                op->run(warp, *op);
            } while (warp.pc < warp.stop && weight < instructionsBetweenChecks);
        }
    } catch (const Memory::Full&) {
        halt(Diagnostic::Cause::TooMuchMemory, *op, {{"most", memory.mostBytes()}});
    }
    instructions += weight;
    outcome.instructions += weight;
    outcome.effort += weight;
    outcome.flops += flops * std::popcount(lanes);
    if (instructions > m_nextCheck) {
        if (instructions > rules.mostInstructions) {
            halt(Diagnostic::Cause::TooLong, endOfLoopAround(*op, program),
                 {{"most", rules.mostInstructions}});
        }
        m_nextCheck = std::min(instructions + instructionsBetweenChecks, rules.mostInstructions);
        rules.check(*this);
    }
}

void Block::runWarp(Warp& warp) {
    warp.wake();
    while (warp.pick() || (settleMeetings(warp) && warp.pick())) {
        execute(warp);
        if (warp.active != 0) {
            warp.leave(Path::State::Ready);
        }
    }
}

bool Block::run() {
    // So many rounds in which no thread ends and no barrier opens suggest that it waits for a
    // block.
    constexpr int patience = 16;
    for (int idleRounds = 0; idleRounds < patience;) {
        const int liveBefore = liveThreads;
        bool spins = false;
        for (std::size_t place = 0; place < m_warps.size(); ++place) {
            std::unique_ptr<Warp>& warp = m_warps[place];
            // A kernel with no barrier needs only one warp's registers, which then stay in the
            // cache.
            if (place == m_begun) {
                warp = m_spare.empty() ? std::make_unique<Warp>() : std::move(m_spare.back());
                m_spare.resize(std::max<std::size_t>(m_spare.size(), 1) - 1);
                warp->begin(*this, static_cast<int>(m_begun++));
            }
            if (!warp) {
                continue;
            }
            runWarp(*warp);
            spins = spins || std::ranges::any_of(warp->paths, isSpinning);
            if (warp->alive == 0) {
                if (program.hasBarrier) {
                    std::ranges::for_each(warp->lastStore,
                                          [this](Word site) { addIfNew(m_lastStores, site); });
                }
                m_spare.push_back(std::move(warp));
            }
        }
        if (liveThreads == 0) {
            end();
            return true;
        }
        idleRounds = openBarriers(!spins) || liveThreads < liveBefore ? 0 : idleRounds + 1;
    }
    observer->pauses();
    return false;
}

void Block::end() {
    judgeSkippedBarriers(m_lastStores);
    // In the order of the addresses, so that every run names the same element.
    for (const auto& [address, stored] : std::map(unsetBytes.begin(), unsetBytes.end())) {
        if (Buffer* buffer = memory.find(address); buffer && buffer->isOutput) {
            stored.second ? void(reportUnset(stored.first, *stored.second, Motion::Write)) : void();
        } else if (buffer) {
            const auto byte = static_cast<std::int64_t>(address - buffer->address);
            const bool spoils = memory.followsUnset && stored.second &&
                                readOf(stored.first) - 1 < m_unsetReads.size() &&
                                !m_unsetReads[readOf(stored.first) - 1].place->isInternal;
            if (Diagnostic* fault =
                    spoils ? reportUnset(stored.first, *stored.second, Motion::Write, buffer)
                           : nullptr) {
                fault->figures.set("spoils", static_cast<std::int64_t>(address));
            }
            if (buffer->setBits() && (spoils || stored.first == whole(stored.first))) {
                buffer->setBits().clear(byte, byte + 1);
            }
        }
    }
    if (!unsetBytes.empty()) {
        unsetBytes.clear();
    }
    observer->ends();
}

Location Block::outermostCallOf(int thread) const {
    const Warp* warp = m_warps[thread / warpSize].get();
    if (!warp) {
        return {};
    }
    const int lane = thread % warpSize;
    const auto path = std::ranges::find_if(
        warp->paths, [lane](const Path& each) { return holds(each.lanes, lane); });
    Location at;
    for (std::int64_t base = path == warp->paths.end() ? warp->base : path->base; base > 0;) {
        // A stray pointer may have overwritten it.
        const Word next = warp->stack[base + Routine::returnRow][lane];
        if (next - 1 >= program.ops.size() || program.ops[next - 1].source->opcode != "call") {
            return {};
        }
        at = program.locationOf(program.ops[next - 1].source->place);
        base -= program.routines.at(program.ops[next - 1].mode).rows;
    }
    return at;
}

Diagnostic& Block::report(Diagnostic::Cause cause, const ptx::Place& place, Motion motion,
                          int thread) {
    const Deed deed = program.deedOf(place, motion, number, thread);
    return outcome.faults.emplace_back(Diagnostic{.at = deed.at,
                                                  .cause = cause,
                                                  .deeds = {deed},
                                                  .calledAt = outermostCallOf(thread),
                                                  .isInternal = place.isInternal});
}

void Block::nameBuffer(Diagnostic& fault, const Array* array) const {
    if (memory.followsUnset && array && !array->isShared()) {
        fault.figures.set("buffer", static_cast<std::int64_t>(array->number));
    }
}

void Block::halt(Diagnostic::Cause cause, const Op& op, Keyed<std::int64_t> figures) const {
    throw Halt{{.at = program.locationOf(op.source->place),
                .cause = cause,
                .figures = std::move(figures)}};
}

Outcome Block::takeOutcome() {
    m_reported.clear();
    return std::exchange(outcome, {});
}

Origin Block::originOf(const UnsetRead& read) {
    // Beyond this, reads on one line share a record. Most such reads are never used.
    constexpr std::size_t mostKept = 1 << 18;
    if (m_unsetReads.size() >= mostKept) {
        const auto like = std::ranges::find(m_unsetReads.rbegin(), m_unsetReads.rend() - mostKept,
                                            read.place, &UnsetRead::place);
        if (like != m_unsetReads.rend() - mostKept) {
            return static_cast<Origin>(m_unsetReads.rend() - like);
        }
    }
    m_unsetReads.push_back(read);
    return static_cast<Origin>(m_unsetReads.size());
}

Diagnostic* Block::reportUnset(Origin origin, const ptx::Place& use, Motion motion,
                               const Buffer* spoiled) {
    if (readOf(origin) > m_unsetReads.size()) {
        return nullptr;
    }
    const UnsetRead& read = m_unsetReads[readOf(origin) - 1];
    if (!isNew(read.cause, read.place, spoiled)) {
        return nullptr;
    }
    Diagnostic& fault = report(read.cause, *read.place, read.motion, read.thread);
    fault.subject = read.array ? read.array->name : "";
    // The thread has gone on since it read the value.
    fault.calledAt = {};
    if (read.cause == Diagnostic::Cause::InactiveLane &&
        read.thread - read.thread % warpSize + read.index >= program.threads) {
        fault.figures.set("count", program.threads);
    }
    fault.figures.set(read.cause == Diagnostic::Cause::InactiveLane ? "lane" : "index", read.index);
    const auto copies = [](const Op& op) { return op.source->opcode == "cp"; };
    if (read.cause == Diagnostic::Cause::UnsetElement && std::ranges::any_of(program.ops, copies)) {
        fault.figures.set("copies", 1);
    }
    if (use.line != read.place->line) {
        // The value may have passed through several threads, so none is named.
        fault.deeds.push_back({.at = program.locationOf(use), .motion = motion, .group = number});
    }
    nameBuffer(fault, read.array);
    return &fault;
}

} // namespace stridescope::sim
