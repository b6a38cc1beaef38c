#pragma once

#include "core/execute/executor.h"

#include <thread>

namespace stridescope {

/// A thread that owns one executor and does jobs with it, in order.
class Worker {
public:
    using Job = std::function<void(std::unique_ptr<Executor>&)>;

    explicit Worker(std::unique_ptr<Executor> executor);
    /// Waits a moment for the jobs, which must have been told to stop. A driver that never returns
    /// keeps the thread, so a job must not refer to anything that may go before it.
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    void post(Job job);

    /// Then the program must end without running destructors, which would wait for the driver too.
    static bool anyAbandoned();

private:
    struct Queue;
    std::shared_ptr<Queue> m_queue;
    std::thread m_thread;
};

} // namespace stridescope
