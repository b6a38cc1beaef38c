#include "ui/state/worker.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

namespace stridescope {

namespace {

std::atomic<bool> abandoned = false;

} // namespace

struct Worker::Queue {
    /// Empty at the end.
    Job next() {
        std::unique_lock lock(guard);
        changed.wait(lock, [this] { return !jobs.empty(); });
        Job job = std::move(jobs.front());
        jobs.pop_front();
        return job;
    }

    std::mutex guard;
    std::condition_variable changed;
    std::deque<Job> jobs;
    bool ended = false;
};

Worker::Worker(std::unique_ptr<Executor> executor)
    : m_queue(std::make_shared<Queue>()),
      m_thread([queue = m_queue, own = std::move(executor)]() mutable {
          while (const Job job = queue->next()) {
              job(own);
          }
          own.reset();
          const std::scoped_lock lock(queue->guard);
          queue->ended = true;
          queue->changed.notify_all();
      }) {}

Worker::~Worker() {
    post({});
    std::unique_lock lock(m_queue->guard);
    if (m_queue->changed.wait_for(lock, std::chrono::seconds(3),
                                  [this] { return m_queue->ended; })) {
        lock.unlock();
        m_thread.join();
    } else {
        abandoned = true;
        m_thread.detach();
    }
}

void Worker::post(Job job) {
    const std::scoped_lock lock(m_queue->guard);
    m_queue->jobs.push_back(std::move(job));
    m_queue->changed.notify_all();
}

bool Worker::anyAbandoned() {
    return abandoned;
}

} // namespace stridescope
