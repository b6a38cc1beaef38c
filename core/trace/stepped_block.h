#pragma once

#include "core/trace/ready_launch.h"
#include "core/watch/block_history.h"
#include "core/watch/thread_values.h"

namespace stridescope {

/// Just after a thread has done something.
struct Spot {
    std::int64_t position = 0;
    int thread = 0;
    std::optional<Cell> cell;
};

struct PlacedProblem {
    Diagnostic problem;
    /// One for each of its deeds. There is none for that of another block.
    std::vector<std::optional<Spot>> spots;

    /// Of a race: what the read gets, and what the cell holds on the other side of the write.
    std::optional<std::pair<Datum, Datum>> values;

    /// Those that a thread has done, with the earlier first.
    std::vector<std::size_t> deedsInOrder() const;
};

/// What the last steps up to a position have done.
struct Moment {
    struct Access {
        Cell start; ///< Of the array.
        Motion motion = Motion::Read;
        int warp = 0;
        int bytes = 0; ///< Of each lane.
        std::int64_t first = 0;
        sim::Mask lanes = 0;
        sim::Row distances{};

        std::int64_t byteOf(int lane) const {
            return first + static_cast<std::int32_t>(distances[lane]);
        }
        bool operator==(const Access&) const = default;
    };

    std::int64_t first = 0; ///< The position before those steps.
    std::int64_t position = 0;
    std::vector<WarpState> warps;
    std::vector<Access> accesses;
    // Of one thread.
    std::vector<Datum> variables;
    std::vector<Touch> touches; ///< They reach back a few hundred of its steps.

    bool operator==(const Moment&) const = default;
};

/// One block of a launch, which can be looked at after any of its steps. One thread at a time may
/// use it.
class SteppedBlock {
public:
    struct Options {
        /// Without it the warps run side by side, unless that would hide a race.
        std::optional<WarpOrder> order;
        std::vector<Diagnostic> known; ///< The problems that a check of all launches has found.
        /// Its values must be those of that check, however long the blocks before it take.
        bool followsCheck = false;
    };

    /// Throws InputError or Stopped, and what the simulator does.
    SteppedBlock(ReadyLaunch ready, const Options& options, const Attendance& attendance = {});

    const sim::Launch& launch() const { return m_ready.launch; }
    std::int64_t block() const { return m_ready.block; }
    int threads() const { return m_program.threads; }
    /// Who the thread is in the user's own coordinates.
    Deed deedOf(int thread) const { return m_program.deedOf({}, Motion::Read, block(), thread); }
    const std::vector<Source::File>& files() const { return m_ready.files; }
    WarpOrder order() const { return m_order; }
    /// Otherwise it is the first to run.
    bool followsEarlierBlocks() const { return m_followsEarlier; }
    const watch::BlockHistory& history() const { return *m_history; }
    const std::vector<watch::ArrayShape>& arrays() const { return m_arrays; }
    const std::vector<PlacedProblem>& problems() const { return m_problems; }

    /// After this, `values` are those at the position.
    Moment goTo(std::int64_t position, Pace pace, int thread);
    watch::ThreadValues values() const { return {m_history->state(), m_arrays}; }

    // These move the values to some other position.

    void forEachStepOf(int thread, const std::function<void(const ThreadStep&)>& visit);
    /// The last write of this block before the position.
    std::optional<Spot> writerOf(const Cell& cell, std::int64_t position);

private:
    using Match = std::function<std::optional<Spot>(const sim::Request&)>;

    bool runEarlierBlocks(std::int64_t mostInstructions, const watch::Rules& rules);
    void record(const watch::Rules& rules);
    void placeProblems(const std::vector<Diagnostic>& known);
    std::optional<Spot> spotOf(const Diagnostic& problem, const Deed& deed);
    std::pair<Datum, Datum> valuesOfRace(const Spot& write, const Spot& read, const Cell& cell);
    std::optional<Spot> lastAccess(std::int64_t position, const Match& match);
    void addTouches(int thread, std::int64_t step, const sim::Request& request,
                    std::vector<Touch>& touches) const;

    ReadyLaunch m_ready;
    sim::Program m_program;
    WarpOrder m_order;
    bool m_followsEarlier = false;
    std::optional<watch::BlockHistory> m_history;
    std::vector<watch::ArrayShape> m_arrays;
    std::vector<PlacedProblem> m_problems;
};

/// Whether a thread has done it, at a moment that can be shown.
bool canWatch(const Diagnostic& problem);
/// Whether both stand for one mistake, though other threads may have made it.
bool isSameProblem(const Diagnostic& a, const Diagnostic& b);
/// Throws InputError for whatever keeps it from being opened, NoCompiler or Stopped. It is null if
/// no block writes the cell.
std::unique_ptr<SteppedBlock> openBlock(const LaunchSource& source, const Whereabouts& where,
                                        const SteppedBlock::Options& options,
                                        const Attendance& attendance = {});

} // namespace stridescope
