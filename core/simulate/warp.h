#pragma once

#include "core/simulate/op.h"
#include "core/simulate/origins.h"

#include <vector>

namespace stridescope::sim {

struct Block;
struct Routine;

/// Lanes that stand at one instruction, while others run.
struct Path {
    enum class State {
        Ready,
        Spinning, ///< They only look again and again at memory that does not change.
        Meeting,  ///< At an instruction that needs other lanes. It is the one before `pc`.
        AtBarrier
    };

    std::int32_t pc = 0;
    std::uint32_t base = 0; ///< Their frame's first row.
    Mask lanes = 0;
    State state = State::Ready;
    Word barrier = 0;

    /// The lanes that are deepest in calls do, and of those the ones at the lowest address.
    bool runsBefore(const Path& other) const {
        return base != other.base ? base > other.base : pc < other.pc;
    }
};

/// A copy to shared memory that has been started, and not yet been waited for.
struct PendingCopy {
    const Op* op = nullptr;
    Mask lanes = 0;
    Row group{};
    Row address{};
    std::array<Row, 4> words{};
    std::array<Row, 4> origins{};
};

struct Warp {
    const Row* read(const Ref& ref) const { return bases[ref.isInFrame ? 1 : 0] + ref.row; }
    void write(const Ref& ref, int row, const Row& value) {
        blend(frame[ref.row + row], value, active);
    }
    /// They are kept up to date only while `hasUnset`.
    const Row& originsOf(const Ref& ref, int row = 0) const {
        static constexpr Row none{};
        return ref.isInFrame ? origins[base + ref.row + row] : none;
    }
    void setOrigins(const Ref& ref, int row, const Row& value) {
        blend(origins[base + ref.row + row], value, active);
    }
    int threadOf(int lane) const { return number * warpSize + lane; }

    void begin(Block& of, int place);
    /// Makes a frame for these lanes. Throws Halt.
    void enter(const Routine& routine, std::uint32_t at, Mask lanes, const Op& cause);
    void add(const Path& path);
    /// The running lanes stop here for now.
    void leave(Path::State state, Word barrier = 0);
    void exit(Mask lanes);
    /// Null if no lane is ready.
    const Path* nextPath() const;
    /// Lets the lanes of that path run, with any others at its place.
    bool pick();
    /// The lanes that spin get another try.
    void wake();
    /// Takes what the running lanes have just seen of memory that others may change.
    void poll(const Op& op, Word seen);
    /// From now on, each instruction says which of its results are unset.
    void noticeUnset() {
        hasUnset = true;
        stop = 0;
    }

    std::int32_t pc = 0;
    std::int32_t stop = 0; ///< Where the running lanes reach others.
    Mask active = 0;
    Mask alive = 0;
    std::array<const Row*, 2> bases{}; ///< The constants, and the frame.
    Row* frame = nullptr;
    std::uint32_t base = 0;
    bool hasUnset = false;
    int number = 0;
    Block* block = nullptr;
    std::vector<Path> paths;
    std::vector<Row> stack;
    std::vector<Row> origins;                    ///< For each row of the stack.
    std::array<std::pair<Word, int>, 8> polls{}; ///< What was seen, and how often in turn.
    Row lastStore{}; ///< Each lane's site since the last barrier, from 1.
    Row copyGroups{};
    std::vector<PendingCopy> copies;
};

} // namespace stridescope::sim
