#include "core/simulate/meeting.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace stridescope::sim {
namespace {

using Cause = Diagnostic::Cause;

/// The lanes that some are waiting for. Nobody waits for one that has ended.
Mask awaitedBy(const Meeting& meeting) {
    const Row masks = meeting.source(meeting.op().ins - 1);
    Mask awaited = 0;
    for (int lane = 0; lane < warpSize; ++lane) {
        awaited |= masks[lane] & predicateOf((meeting.lanes & laneBits[lane]) != 0);
    }
    return awaited & meeting.warp.alive;
}

void checkMasks(const Meeting& meeting) {
    Warp& warp = meeting.warp;
    const Op& op = meeting.op();
    const Row masks = meeting.source(op.ins - 1);
    if (const Word first = masks[firstOf(meeting.lanes)];
        (first & warp.alive) == meeting.lanes &&
        (meeting.lanes & lanesWhere([&](int lane) { return masks[lane] != first; })) == 0) {
        return;
    }
    forEachLane(meeting.lanes, [&](int lane) {
        const Mask named = masks[lane] & warp.alive;
        const Mask agree = meeting.lanes & lanesWhere([&](int other) {
                               return (masks[other] & warp.alive) == named;
                           });
        const Cause cause = holds(named, lane) ? Cause::MaskNotMet : Cause::NotInMask;
        if ((cause == Cause::NotInMask || (named & ~agree) != 0) &&
            warp.block->isNew(Cause::NotInMask, &op)) {
            warp.block->report(cause, op.source->place, Motion::Read, warp.threadOf(lane))
                .figures = {{"mask", masks[lane]},
                            {"lane", cause == Cause::NotInMask ? lane : firstOf(named & ~agree)}};
        }
    });
}

void runTogether(Meeting& meeting) {
    checkMasks(meeting);
    meeting.op().together(meeting);
}

void meet(Warp& warp, const Op& op) {
    requireSet(warp, op, op.in.at(op.ins - 1));
    const Path own{warp.pc, warp.base, warp.active};
    if (Meeting meeting(warp, {&own, 1}); (awaitedBy(meeting) & ~own.lanes) == 0) {
        runTogether(meeting);
    } else {
        warp.leave(Path::State::Meeting);
    }
}

/// Whether both wait at instructions of one kind.
bool mayMeet(const Warp& warp, const Path& first, const Path& other) {
    const auto opOf = [&](const Path& path) -> const Op& {
        return warp.block->program.ops[path.pc - 1];
    };
    return first.state == Path::State::Meeting && other.state == Path::State::Meeting &&
           opOf(other).together == opOf(first).together &&
           opOf(other).source->modifiers == opOf(first).source->modifiers;
}

/// Lanes that have all come with one mask. Others may wait for these too, but for a later meeting.
std::vector<Path> soundMeetingOf(Warp& warp) {
    std::vector<Path> group;
    for (auto first = warp.paths.begin(); first != warp.paths.end() && group.empty(); ++first) {
        std::copy_if(first, warp.paths.end(), std::back_inserter(group),
                     [&](const Path& other) { return mayMeet(warp, *first, other); });
        if (group.empty()) {
            continue;
        }
        const Meeting meeting(warp, group);
        const Row masks = meeting.source(meeting.op().ins - 1);
        Mask complete = 0;
        for (Mask left = meeting.lanes; left != 0;) {
            const Mask named = masks[firstOf(left)] & warp.alive;
            const Mask agree =
                left & lanesWhere([&](int lane) { return (masks[lane] & warp.alive) == named; });
            complete |= (named & ~agree) == 0 ? agree : 0;
            left &= ~agree;
        }
        for (Path& path : group) {
            path.lanes &= complete;
        }
        std::erase_if(group, [](const Path& path) { return path.lanes == 0; });
    }
    return group;
}

/// Lanes whose masks are wrong, and which go on so that the fault can be reported.
std::vector<Path> faultyMeetingOf(Warp& warp) {
    // Lanes that wait elsewhere will never come, and a GPU would hang. One that spins still may.
    const bool isHopeless =
        std::ranges::count(warp.paths, Path::State::Spinning, &Path::state) == 0;
    std::vector<Path> chosen;
    for (const Path& first : warp.paths) {
        if (first.state != Path::State::Meeting) {
            continue;
        }
        // Takes in the lanes that are waited for, and those that they wait for in turn.
        std::vector<Path> group{first};
        Mask missing = 0;
        for (std::size_t before = 0; std::exchange(before, group.size()) < group.size();) {
            const Meeting meeting(warp, group);
            missing = awaitedBy(meeting) & ~meeting.lanes;
            std::ranges::copy_if(warp.paths, std::back_inserter(group), [&](const Path& other) {
                return (other.lanes & missing) != 0 && mayMeet(warp, first, other);
            });
        }
        if (missing == 0) {
            return group;
        }
        chosen = isHopeless && chosen.empty() ? group : chosen;
    }
    return chosen;
}

} // namespace

Meeting::Meeting(Warp& of, std::span<const Path> paths) : warp(of), m_paths(paths) {
    for (const Path& path : paths) {
        lanes |= path.lanes;
    }
}

Row Meeting::source(int operand, int row) const {
    Row all{};
    for (const Path& path : m_paths) {
        const Ref& ref = opOf(path).in.at(operand);
        blend(all,
              ref.isInFrame ? warp.stack[path.base + ref.row + row] : warp.bases[0][ref.row + row],
              path.lanes);
    }
    return all;
}

Row Meeting::origins(int operand, int row) const {
    Row all{};
    for (const Path& path : m_paths) {
        if (const Ref& ref = opOf(path).in.at(operand); warp.hasUnset && ref.isInFrame) {
            blend(all, warp.origins[path.base + ref.row + row], path.lanes);
        }
    }
    return all;
}

Mask Meeting::votes(int operand) const {
    Mask all = nonZeroLanes(source(operand));
    for (const Path& path : m_paths) {
        all ^= opOf(path).negates ? path.lanes : 0;
    }
    return all;
}

Row Meeting::members() const {
    const Row masks = source(op().ins - 1);
    return rowOf([&](int lane) { return masks[lane] & lanes; });
}

Row Meeting::originsOfMembers(int operand) const {
    const Row own = origins(operand);
    const Mask unset = nonZeroLanes(own);
    const Row named = unset == 0 ? Row{} : members();
    return rowOf([&](int lane) {
        return (named[lane] & unset) == 0 ? 0 : own[firstOf(named[lane] & unset)];
    });
}

void Meeting::setResult(int result, int row, const Row& value, const Row& origins) {
    if (!warp.hasUnset && (nonZeroLanes(origins) & lanes) != 0) {
        warp.noticeUnset();
    }
    for (const Path& path : m_paths) {
        if (const Op& own = opOf(path); result < own.outs) {
            blend(warp.stack[path.base + own.out.at(result).row + row], value, path.lanes);
            if (warp.hasUnset) {
                blend(warp.origins[path.base + own.out.at(result).row + row], origins, path.lanes);
            }
        }
    }
}

bool settleMeetings(Warp& warp) {
    std::vector<Path> chosen = soundMeetingOf(warp);
    chosen = chosen.empty() ? faultyMeetingOf(warp) : chosen;
    if (chosen.empty()) {
        return false;
    }
    Meeting meeting(warp, chosen);
    runTogether(meeting);
    for (Path& path : warp.paths) {
        path.lanes &= ~meeting.lanes;
    }
    std::erase_if(warp.paths, [](const Path& path) { return path.lanes == 0; });
    for (const Path& path : chosen) {
        warp.add({path.pc, path.base, path.lanes});
    }
    return true;
}

void meetAt(Decoder& in, void (*together)(Meeting&), const ptx::Operand* mask) {
    mask ? in.source(*mask, wordType) : in.constant(allLanes);
    in.op().together = together;
    in.op().spread = Spread::Own;
    in.op().run = fastest<meet>(in.program().launch.usesVectors);
}

} // namespace stridescope::sim
