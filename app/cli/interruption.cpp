#include "app/cli/interruption.h"

#include "app/cli/commands.h"
#include "core/measure/sampler.h"
#include "core/system/signals.h"
#include "core/text/warnings.h"

namespace stridescope::cli {

void catchSignals() {
    static const std::string advice =
        "stridescope-cli: The OpenCL driver ended the program. " + driverCrashAdvice() + "\n";
    system::catchInterruptions();
    system::explainAborts(advice, exitFailed);
}

Interruption::Interruption(std::function<void()> giveUp)
    : m_giveUp(std::move(giveUp)), m_watcher([this](const std::stop_token& over) { watch(over); }) {
    catchSignals();
}

void Interruption::watch(const std::stop_token& over) {
    double lastCalm = steadySeconds();
    while (!over.stop_requested()) {
        // A job needs longer to leave its queue.
        const double patienceSeconds = m_launching ? 0.7 : 3;
        if (!system::wasInterrupted()) {
            lastCalm = steadySeconds();
        } else if (steadySeconds() - lastCalm < patienceSeconds) {
            m_stop.request_stop();
        } else {
            complain("The device is still busy, so the program ends without waiting for it.");
            m_giveUp();
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
}

} // namespace stridescope::cli
