// Barriers of a block. As on a GPU, one does not wait for threads that have ended.

#include "core/model/lists.h"
#include "core/simulate/block.h"
#include "core/simulate/families.h"

#include <utility>

namespace stridescope::sim {
namespace {

enum class Vote { None, Count, All, Any };

/// The operands of a barrier's Op.
enum : std::size_t { BarrierId, ThreadCount, Predicate, Fences };

void reachBarrier(Warp& warp, const Op& op) {
    const int lane = firstOf(warp.active);
    warp.block->arrive(warp, (*warp.read(op.in[BarrierId]))[lane] % 16,
                       (*warp.read(op.in[ThreadCount]))[lane], op.target == 0);
}

} // namespace

bool decodeBarrier(Decoder& in) {
    if (!in.is({"bar", "barrier"}) || in.instruction().has("warp")) {
        return false;
    }
    Op& op = in.op();
    in.ignore({"cta", "aligned"});
    const std::size_t kind = in.choose({"sync", "arrive", "red", "opencl"});
    const bool votes = kind == 2;
    op.target = kind == 1 ? 1 : 0;
    if (votes) {
        op.mode = 1 + static_cast<int>(in.choose({"popc", "and", "or"}));
        in.result(in.operand(0), in.type());
    }
    // OpenCL's takes the flags that say which kinds of memory it orders.
    const std::size_t numbers = kind == 3 ? 0 : in.operandCount() - (votes ? 2 : 0);
    for (const std::size_t place : {BarrierId, ThreadCount}) {
        place < numbers ? in.source(in.operand(place + (votes ? 1 : 0)), wordType) : in.constant(0);
    }
    votes ? in.predicate(in.operand(in.operandCount() - 1)) : in.constant(0);
    kind == 3 ? in.source(in.operand(0), wordType) : in.constant(3);
    op.run = reachBarrier;
    op.spread = Spread::Decides;
    in.program().hasBarrier = true;
    return true;
}

bool isBarrierFor(const Program& program, const Op& op, bool isShared) {
    return op.run == reachBarrier && !op.in[Fences].isInFrame &&
           (program.constants[op.in[Fences].row][0] & (isShared ? 1 : 2)) != 0;
}

void Block::arrive(Warp& warp, Word barrier, Word count, bool waits) {
    Barrier& own = m_barriers.at(barrier);
    own.arrived += std::popcount(warp.active);
    own.count = static_cast<int>(std::min<Word>(count, program.threads));
    own.warps |= Mask{1} << warp.number;
    m_usedBarriers |= Mask{1} << barrier;
    if (waits) {
        warp.leave(Path::State::AtBarrier, barrier);
    }
    // Other threads may go on to use the same barrier before this round is over.
    if (own.count > 0 && own.arrived >= own.count) {
        open(barrier);
    }
}

bool Block::openBarriers(bool isStuck) {
    bool hasOpened = false;
    forEachLane(m_usedBarriers, [&](int barrier) {
        if (m_barriers.at(barrier).arrived >= liveThreads) {
            open(barrier);
            hasOpened = true;
        }
    });
    const auto isReady = [](const std::unique_ptr<Warp>& warp) {
        return warp && std::ranges::count(warp->paths, Path::State::Ready, &Path::state) > 0;
    };
    hasOpened = hasOpened || std::ranges::any_of(m_warps, isReady);
    if (!hasOpened && isStuck) {
        // A GPU would hang here.
        forEachLane(m_usedBarriers, [this](int barrier) { open(barrier); });
    }
    return hasOpened || isStuck;
}

void Block::open(Word barrier) {
    const Barrier& own = m_barriers.at(barrier);
    std::vector<std::pair<Warp*, Path*>> waiting;
    Mask waitingWarps = 0;
    int votes = 0;
    Word fences = 3;
    for (const std::unique_ptr<Warp>& warp : m_warps) {
        for (Path& path : warp ? std::span(warp->paths) : std::span<Path>()) {
            if (path.state == Path::State::AtBarrier && path.barrier == barrier) {
                const Op& op = program.ops[path.pc - 1];
                const auto rowAt = [&](const Ref& ref) -> const Row& {
                    return ref.isInFrame ? warp->stack[path.base + ref.row]
                                         : program.constants[ref.row];
                };
                waiting.emplace_back(warp.get(), &path);
                waitingWarps |= Mask{1} << warp->number;
                fences &= rowAt(op.in[Fences])[firstOf(path.lanes)];
                if (op.mode != 0) {
                    votes += std::popcount(path.lanes & (nonZeroLanes(rowAt(op.in[Predicate])) ^
                                                         predicateOf(op.negates)));
                }
            }
        }
    }
    judgeBarrier(waiting);
    for (const auto& [warp, path] : waiting) {
        const Op& op = program.ops[path->pc - 1];
        if (const auto vote = static_cast<Vote>(op.mode); vote != Vote::None) {
            const Word result =
                vote == Vote::Count
                    ? votes
                    : predicateOf(vote == Vote::All ? votes == own.arrived : votes > 0);
            blend(warp->stack[path->base + op.out[0].row], rowFilledWith(result), path->lanes);
            blend(warp->origins[path->base + op.out[0].row], Row{}, path->lanes);
        }
        *path = {path->pc, path->base, path->lanes};
    }
    if (own.count == 0) {
        observer->synchronised((fences & 1) != 0, (fences & 2) != 0);
    } else {
        observer->waitedFor(waitingWarps, own.warps);
    }
    m_barriers.at(barrier) = {};
    m_usedBarriers &= ~(Mask{1} << barrier);
}

void Block::judgeBarrier(const std::vector<std::pair<Warp*, Path*>>& waiting) {
    using enum Diagnostic::Cause;
    // After one fault the threads are out of step, and every later barrier would seem wrong.
    if (waiting.empty() || m_isOutOfStep) {
        return;
    }
    const auto placeOf = [this](const auto& entry) -> const ptx::Place& {
        return program.ops[entry.second->pc - 1].source->place;
    };
    const auto threadOf = [](const auto& entry) {
        return entry.first->threadOf(firstOf(entry.second->lanes));
    };
    const ptx::Place& place = placeOf(waiting.front());
    const Barrier& own = m_barriers.at(waiting.front().second->barrier);
    const auto missed = [&](Diagnostic::Cause cause) {
        const Deed deed = program.deedOf(place, Motion::Read, number, threadOf(waiting.front()));
        return Diagnostic{.at = deed.at,
                          .cause = cause,
                          .deeds = {deed},
                          .figures = {{"arrived", own.arrived},
                                      {"count", own.count > 0 ? own.count : program.threads}},
                          .calledAt = outermostCallOf(threadOf(waiting.front()))};
    };
    if (own.arrived < std::min(own.count > 0 ? own.count : INT32_MAX, liveThreads)) {
        m_isOutOfStep = true;
        if (isNew(PartialBarrier, &place)) {
            outcome.faults.push_back(missed(PartialBarrier));
        }
        return;
    }
    // Code that names its barriers may share one between lines on purpose.
    if (own.count > 0 || program.ops[waiting.front().second->pc - 1].source->opcode != "bar") {
        return;
    }
    const auto other = std::ranges::find_if(waiting, [&](const auto& entry) {
        return placeOf(entry) != place && !placeOf(entry).isGuessed && !place.isGuessed;
    });
    m_isOutOfStep = other != waiting.end();
    if (m_isOutOfStep && isNew(TwoBarriers, &place)) {
        report(TwoBarriers, place, Motion::Read, threadOf(waiting.front()))
            .deeds.push_back(
                program.deedOf(placeOf(*other), Motion::Read, number, threadOf(*other)));
    }
    if (own.arrived < program.threads && !m_isOutOfStep) {
        std::vector<Word> ofLive;
        for (const std::unique_ptr<Warp>& warp : m_warps) {
            for (int lane = 0; warp && lane < warpSize; ++lane) {
                addIfNew(holds(warp->alive, lane) ? ofLive : m_lastStores, warp->lastStore[lane]);
            }
        }
        judgeSkippedBarriers(ofLive);
        const bool isCuda = program.launch.language == Language::Cuda;
        if (const Diagnostic::Cause cause = isCuda ? EarlyReturn : PartialBarrier;
            isNew(cause, &place)) {
            outcome.faults.push_back(missed(cause));
        }
        for (const Word site : std::exchange(m_lastStores, {})) {
            if (isCuda && site != 0 && !isAmong(site, ofLive) &&
                !program.sites[site - 1].source->place.isGuessed) {
                m_missed.try_emplace(site, missed(PartialBarrier));
            }
        }
    }
    for (const auto& entry : waiting) {
        entry.first->lastStore = {};
    }
}

/// A thread that returns before a barrier does no harm. One that jumps over it has run code that
/// comes after it, which shows when the other threads get there too.
void Block::judgeSkippedBarriers(const std::vector<Word>& stores) {
    for (const auto& [store, fault] : m_missed) {
        if (const Site& site = program.sites[store - 1];
            isAmong(store, stores) && isNew(fault.cause, &site)) {
            outcome.faults.emplace_back(fault).deeds.push_back(
                {program.locationOf(site.source->place), site.motion, fault.deeds[0].group});
        }
    }
}

} // namespace stridescope::sim
