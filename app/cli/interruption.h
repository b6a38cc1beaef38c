#pragma once

#include <atomic>
#include <functional>
#include <thread>

namespace stridescope::cli {

/// A driver may put its own handlers in place, so this is worth repeating as a run goes on.
void catchSignals();

/// Turns Ctrl-C and other signals into a request to stop, for as long as it lives.
class Interruption {
public:
    /// `giveUp` is called on another thread if the work does not stop. It must end the program.
    explicit Interruption(std::function<void()> giveUp);

    std::stop_token stop() const { return m_stop.get_token(); }
    /// Only the end of the process ends a launch, so from now on it gives up sooner.
    void launchesBegin() { m_launching = true; }

private:
    void watch(const std::stop_token& over);

    std::function<void()> m_giveUp;
    std::stop_source m_stop;
    std::atomic<bool> m_launching = false;
    std::jthread
        m_watcher; ///< A signal handler may do next to nothing, so this passes the word on.
};

} // namespace stridescope::cli
