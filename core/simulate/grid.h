#pragma once

#include "core/simulate/block.h"

#include <condition_variable>
#include <exception>

namespace stridescope::sim {

/// Runs the blocks of a launch on several cores. Whatever they report is taken in the order in
/// which they were asked for, so nothing depends on the number of cores.
class Grid {
public:
    struct Options {
        int cores = 1;
        bool isOrdered = false;
        std::int64_t mostOfBlock = INT64_MAX; ///< Instructions.
        std::int64_t mostOfAll = INT64_MAX;
        /// Is called now and then on the caller's thread, with the blocks that have ended. It may
        /// throw.
        std::function<void(std::int64_t)> check;
        std::function<std::unique_ptr<Observer>()> observer;
    };

    Grid(const Program& program, Memory& memory, Options options);

    /// These throw Halt, NeedsOrder, and whatever `check` does. After that only the results can be
    /// used.
    void run(std::int64_t first, std::int64_t count);
    /// Lets the blocks go on that wait for others.
    void finish();

    const Outcome& outcome() const { return m_outcome; }
    std::int64_t blocksBegun() const { return m_begun; }
    /// Whether blocks that come after the one that halted may have run.
    bool hasRunAhead() const { return m_hasRunAhead; }
    /// One for each core or waiting block.
    std::vector<Observer*> observers() const;

private:
    /// Some blocks in turn, which one core runs.
    struct Batch {
        Outcome outcome;
        std::exception_ptr failure;
    };
    struct Worker;

    Worker& newWorker();
    void work(Worker& worker, std::int64_t first, std::int64_t count, std::int64_t each);
    void runInOrder(std::int64_t first, std::int64_t count);
    bool resume(Worker& worker);
    void check(Worker& worker);
    void handIn(std::int64_t place, Batch batch);
    void take(Outcome outcome);

    const Program& m_program;
    Memory& m_memory;
    Options m_options;
    std::vector<std::shared_ptr<Worker>> m_workers;
    std::vector<Worker*> m_waiting;
    std::vector<Worker*> m_idle;
    Outcome m_outcome;
    std::set<std::tuple<Diagnostic::Cause, Location, std::vector<Location>, bool>> m_knownFaults;
    std::int64_t m_begun = 0;
    bool m_hasRunAhead = false;

    std::mutex m_guard;
    std::condition_variable m_turnChanged;
    std::map<std::int64_t, Batch> m_early;
    std::int64_t m_turn = 0;
    std::exception_ptr m_failure;
    std::atomic<bool> m_isOver = false;
    std::atomic<std::int64_t> m_nextBatch = 0;
    std::atomic<std::int64_t> m_ended = 0;
};

} // namespace stridescope::sim
