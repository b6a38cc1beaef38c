#include "core/simulate/warp.h"

#include "core/simulate/block.h"

#include <algorithm>
#include <utility>

namespace stridescope::sim {

void Warp::begin(Block& of, int place) {
    const Program& program = of.program;
    if (std::exchange(hasUnset, false)) {
        std::ranges::fill(origins, Row{});
    }
    block = &of;
    number = place;
    bases[0] = program.constants.data();
    alive = allLanes >> std::max(threadOf(warpSize) - program.threads, 0);
    paths.assign(1, {.lanes = alive});
    polls = {};
    lastStore = {};
    copyGroups = {};
    copies.clear();
    enter(program.routines.front(), 0, allLanes, program.ops.front());
}

void Warp::enter(const Routine& routine, std::uint32_t at, Mask lanes, const Op& cause) {
    // Far more than the 1 KiB that a GPU gives to the calls of a thread unless it is asked.
    constexpr std::uint32_t deepestRows = 16384;
    if (at > block->program.routines.front().rows + deepestRows) {
        block->halt(Diagnostic::Cause::TooDeep, cause);
    }
    if (stack.size() < at + routine.rows) {
        stack.resize(at + routine.rows);
        origins.resize(stack.size());
    }
    const auto fill = [&](std::vector<Row>& rows, std::uint32_t first, std::uint32_t end,
                          Word word) {
        for (std::uint32_t row = first; row < end; ++row) {
            blend(rows[at + row], rowFilledWith(word), lanes);
        }
    };
    fill(origins, Routine::firstMemoryRow, routine.firstRegisterRow, neverWritten);
    fill(stack, Routine::carryRow, Routine::carryRow + 1, 0);
    fill(stack, routine.firstRegisterRow, routine.firstRegisterRow + routine.unsetRows, 0);
    if (at > 0) {
        // Another function may have had its memory here.
        fill(origins, 0, Routine::firstMemoryRow, 0);
        fill(origins, routine.firstRegisterRow, routine.rows, 0);
    }
}

void Warp::add(const Path& path) {
    for (Path& other : paths) {
        if (other.pc == path.pc && other.base == path.base && other.state == path.state &&
            other.barrier == path.barrier) {
            other.lanes |= path.lanes;
            return;
        }
    }
    paths.push_back(path);
}

void Warp::leave(Path::State state, Word barrier) {
    add({pc, base, std::exchange(active, 0), state, barrier});
    stop = 0;
}

void Warp::exit(Mask lanes) {
    alive &= ~lanes;
    active &= ~lanes;
    stop = active == 0 ? 0 : stop;
    block->liveThreads -= std::popcount(lanes);
}

void Warp::wake() {
    for (Path& path : paths) {
        path.state = path.state == Path::State::Spinning ? Path::State::Ready : path.state;
    }
}

const Path* Warp::nextPath() const {
    const Path* best = nullptr;
    for (const Path& path : paths) {
        if (path.state == Path::State::Ready && (!best || path.runsBefore(*best))) {
            best = &path;
        }
    }
    return best;
}

bool Warp::pick() {
    const Path* best = nextPath();
    if (!best) {
        return false;
    }
    pc = best->pc;
    base = best->base;
    frame = &stack[base];
    bases[1] = frame;
    stop = INT32_MAX;
    active = 0;
    std::erase_if(paths, [this](const Path& path) {
        const bool isNear = path.state == Path::State::Ready && path.base == base;
        active |= isNear && path.pc == pc ? path.lanes : 0;
        stop = isNear && path.pc > pc ? std::min(stop, path.pc) : stop;
        return isNear && path.pc == pc;
    });
    return true;
}

void Warp::poll(const Op& op, Word seen) {
    constexpr int patience = 3;
    // Letting others run takes the simulator as long as this many instructions.
    constexpr std::int64_t instructionsOfSwitch = 50;
    auto& [before, repeats] = polls.at(op.site->number % polls.size());
    repeats = std::exchange(before, seen) == seen ? repeats + 1 : 0;
    if (repeats == patience) {
        repeats = 0;
        block->instructions += instructionsOfSwitch;
        leave(Path::State::Spinning);
    }
}

} // namespace stridescope::sim
