#include "core/execute/replay_executor.h"

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace stridescope {
namespace {

using namespace std::chrono_literals;

class ReplayExecutor : public Executor {
public:
    explicit ReplayExecutor(RunRecord recording) : m_recording(std::move(recording)) {
        m_recording.start.recording = true;
    }

    DeviceList devices(std::stop_token /*stop*/) override { return {m_recording.start.devices}; }

    void run(const Request& /*request*/, const EventSink& sink, std::stop_token stop) override {
        sink(m_recording.start);
        for (const Note& note : m_recording.notes) {
            sink(note);
        }
        // A short run would drag if it took the whole time.
        const std::chrono::microseconds pause = std::min<std::chrono::microseconds>(
            250ms, 2'000'000us / std::max<std::int64_t>(std::ssize(m_recording.points), 1));
        auto due = std::chrono::steady_clock::now();
        std::mutex unshared;
        std::unique_lock lock(unshared);
        std::condition_variable_any sleeper;
        for (const Point& point : m_recording.points) {
            sleeper.wait_until(lock, stop, due += pause, [] { return false; });
            sink(point);
        }
        sink(m_recording.end);
    }

private:
    RunRecord m_recording;
};

} // namespace

std::unique_ptr<Executor> makeReplayExecutor(RunRecord recording) {
    return std::make_unique<ReplayExecutor>(std::move(recording));
}

} // namespace stridescope
