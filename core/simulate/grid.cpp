#include "core/simulate/grid.h"

#include "core/model/lists.h"

#include <chrono>
#include <thread>
#include <utility>

namespace stridescope::sim {
namespace {

/// Unwinds a core when another has ended the launch.
struct Abandoned {};

constexpr std::size_t mostLateAtomics = 1 << 18;
constexpr std::size_t mostFaults = 200;
/// The threads that an H100 holds at once. A block that waits for any later one waits for ever.
constexpr std::size_t residentThreads = std::size_t{132} * 2048;

} // namespace

struct Grid::Worker {
    explicit Worker(Grid& grid)
        : rules{grid.m_options.isOrdered, grid.m_options.mostOfBlock,
                [&grid, this](Block&) { grid.check(*this); }},
          block(grid.m_program, grid.m_memory, rules, grid.m_options.observer()) {}

    Block::Rules rules;
    Block block;
    std::int64_t batch = 0;
    bool isCaller = true;
};

Grid::Grid(const Program& program, Memory& memory, Options options)
    : m_program(program), m_memory(memory), m_options(std::move(options)) {
    // Each row of a frame has a twin, which says what is unset.
    const std::int64_t blockBytes = 2 * std::ssize(program.threadIds) *
                                    program.routines.front().rows * std::int64_t{sizeof(Row)};
    m_options.cores =
        static_cast<int>(std::clamp<std::int64_t>(100 * MiB / blockBytes, 1, m_options.cores));
}

Grid::Worker& Grid::newWorker() {
    return *m_workers.emplace_back(std::make_shared<Worker>(*this));
}

std::vector<Observer*> Grid::observers() const {
    return listOf(m_workers, [](const std::shared_ptr<Worker>& worker) {
        return worker->block.observer.get();
    });
}

void Grid::take(Outcome outcome) {
    std::ranges::for_each(outcome.atomics, &LateAtomic::apply);
    for (Diagnostic& fault : outcome.faults) {
        if (m_outcome.faults.size() < mostFaults &&
            m_knownFaults
                .emplace(fault.cause, fault.at, listOf(fault.deeds, &Deed::at),
                         fault.figures.contains("writers") || fault.figures.contains("spoils"))
                .second) {
            m_outcome.faults.push_back(std::move(fault));
        }
    }
    m_outcome.printed += outcome.printed.substr(0, limits::printedBytes - m_outcome.printed.size());
    m_outcome.instructions += outcome.instructions;
    m_outcome.effort += outcome.effort;
    m_outcome.flops += outcome.flops;
    if (m_outcome.instructions > m_options.mostOfAll) {
        throw Halt{{.at = m_program.launch.at,
                    .cause = Diagnostic::Cause::TooLong,
                    .figures = {{"most", m_options.mostOfAll}, {"launch", 1}}}};
    }
}

void Grid::handIn(std::int64_t place, Batch batch) {
    const std::scoped_lock lock(m_guard);
    m_early.emplace(place, std::move(batch));
    for (; !m_isOver && m_early.contains(m_turn); ++m_turn) {
        Batch next = std::move(m_early.extract(m_turn).mapped());
        try {
            take(std::move(next.outcome));
        } catch (const Halt&) {
            next.failure = next.failure ? next.failure : std::current_exception();
        }
        m_failure = next.failure;
        m_isOver = m_failure != nullptr;
    }
    m_turnChanged.notify_all();
}

void Grid::check(Worker& worker) {
    const auto look = [&] {
        if (worker.isCaller && m_options.check) {
            m_options.check(m_ended);
        }
        if (m_isOver) {
            throw Abandoned();
        }
    };
    look();
    if (std::vector<LateAtomic>& atomics = worker.block.outcome.atomics;
        atomics.size() > mostLateAtomics) {
        std::unique_lock lock(m_guard);
        while (m_turn < worker.batch) {
            m_turnChanged.wait_for(lock, std::chrono::milliseconds(50));
            look();
        }
        std::ranges::for_each(atomics, &LateAtomic::apply);
        atomics.clear();
    }
}

void Grid::work(Worker& worker, std::int64_t first, std::int64_t count, std::int64_t each) {
    for (bool isOver = false; !isOver && (worker.batch = m_nextBatch++) * each < count;) {
        Batch batch;
        try {
            try {
                // A core that is far ahead would hold many atomic operations.
                std::unique_lock lock(m_guard);
                while (!m_isOver && worker.batch > m_turn + std::int64_t{4} * m_options.cores) {
                    m_turnChanged.wait_for(lock, std::chrono::milliseconds(50));
                    lock.unlock();
                    check(worker);
                    lock.lock();
                }
                lock.unlock();
                for (std::int64_t place = worker.batch * each;
                     place < std::min((worker.batch + 1) * each, count); ++place) {
                    check(worker);
                    worker.block.begin(first + place);
                    if (!worker.block.run()) {
                        throw NeedsOrder();
                    }
                }
                m_ended += std::min(each, count - worker.batch * each);
            } catch (const Halt&) {
                // It counts only if no earlier block halts.
                batch.failure = std::current_exception();
            }
        } catch (const Abandoned&) {
            return;
        } catch (...) {
            const std::scoped_lock lock(m_guard);
            m_failure = m_isOver.exchange(true) ? m_failure : std::current_exception();
            return;
        }
        isOver = batch.failure != nullptr;
        batch.outcome = worker.block.takeOutcome();
        handIn(worker.batch, std::move(batch));
    }
}

void Grid::run(std::int64_t first, std::int64_t count) {
    m_begun += count;
    if (m_options.isOrdered) {
        runInOrder(first, count);
        return;
    }
    // Large enough to be cheap, and small enough to share the work evenly.
    const std::int64_t each = std::clamp<std::int64_t>(count / 256, 1, 64);
    const auto cores = static_cast<std::size_t>(std::min<std::int64_t>(m_options.cores, count));
    while (m_workers.size() < cores) {
        const bool isFirst = m_workers.empty();
        newWorker().isCaller = isFirst;
    }
    m_turn = 0;
    m_nextBatch = 0;
    m_hasRunAhead = count > 1;
    std::vector<std::jthread> threads;
    for (std::size_t core = 1; core < cores; ++core) {
        threads.emplace_back([=, this] { work(*m_workers[core], first, count, each); });
    }
    if (cores > 0) {
        work(*m_workers.front(), first, count, each);
    }
    try {
        for (std::unique_lock lock(m_guard); !m_isOver && m_turn * each < count;) {
            m_turnChanged.wait_for(lock, std::chrono::milliseconds(50));
            m_options.check ? m_options.check(m_ended) : void();
        }
    } catch (...) {
        m_isOver = true;
        throw;
    }
    threads.clear();
    if (m_failure) {
        std::rethrow_exception(m_failure);
    }
}

/// Gives whether the block has ended.
bool Grid::resume(Worker& worker) {
    bool hasEnded = false;
    try {
        check(worker);
        hasEnded = worker.block.run();
    } catch (const Halt&) {
        take(worker.block.takeOutcome());
        throw;
    }
    take(worker.block.takeOutcome());
    if (hasEnded) {
        ++m_ended;
        m_idle.push_back(&worker);
    }
    return hasEnded;
}

void Grid::runInOrder(std::int64_t first, std::int64_t count) {
    for (std::int64_t place = first; place < first + count; ++place) {
        while ((m_waiting.size() + 1) * std::max(m_program.threads, 64) > residentThreads) {
            std::erase_if(m_waiting, [this](Worker* worker) { return resume(*worker); });
        }
        Worker& worker = m_idle.empty() ? newWorker() : *m_idle.back();
        std::erase(m_idle, &worker);
        worker.block.begin(place);
        if (!resume(worker)) {
            m_waiting.push_back(&worker);
        }
    }
}

void Grid::finish() {
    while (!m_waiting.empty()) {
        std::erase_if(m_waiting, [this](Worker* worker) { return resume(*worker); });
        // Where all of them wait for ever, the first is enough to show it.
        for (std::size_t round = 0; !m_waiting.empty() && round < m_waiting.size(); ++round) {
            if (resume(*m_waiting.front())) {
                m_waiting.erase(m_waiting.begin());
                break;
            }
        }
    }
}

} // namespace stridescope::sim
