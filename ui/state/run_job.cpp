#include "ui/state/run_job.h"

#include "core/execute/saving_executor.h"
#include "core/measure/sampler.h"

#include <utility>

namespace stridescope {
namespace {

/// Points are delivered in batches, a few times a second. True means that the run is complete.
bool runOne(const RunJob& job, Executor& executor, const Request& request) {
    constexpr double gapSeconds = 0.2;
    Progress progress;
    std::vector<Event> pending;
    double lastDelivery = 0;
    bool complete = false;
    const auto sink = [&](const Event& event) {
        progress.apply(event, steadySeconds());
        pending.push_back(event);
        const auto* end = std::get_if<RunFinished>(&event);
        complete = end && end->complete;
        const bool isPoint = std::holds_alternative<Point>(event);
        const bool isDue = !isPoint || steadySeconds() - lastDelivery >= gapSeconds;
        if (job.isRecorded ? end != nullptr : isDue) {
            job.deliver(std::exchange(pending, {}), progress);
            lastDelivery = isPoint ? steadySeconds() : lastDelivery;
        }
    };
    executor.run(request, sink, job.stop);
    return complete;
}

} // namespace

std::string RunJob::runOn(Executor& executor) const {
    SavingExecutor saving(executor, replaced);
    std::string problem;
    try {
        for (const Request& request : requests) {
            if (stop.stop_requested()) {
                break;
            }
            const bool complete = runOne(*this, saving, request);
            if (const SaveResult saved = saving.save(); !saved.problem.empty()) {
                problem = problemText(saved);
            }
            if (!complete) {
                break;
            }
        }
    } catch (const Stopped&) {
        return {};
    } catch (const std::exception& error) {
        return error.what();
    }
    return problem;
}

} // namespace stridescope
