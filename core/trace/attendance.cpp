#include "core/trace/attendance.h"

#include "core/measure/sampler.h"
#include "core/model/work.h"
#include "core/system/resources.h"
#include "core/text/diagnostic_text.h"

#include <fmt/format.h>

#include <cmath>

namespace stridescope {

std::string progressText(const TraceProgress& progress) {
    const double seconds = std::ceil(progress.secondsLeft);
    return fmt::format("The simulation is {:.0f}% done, and needs about {:.0f} {} more.",
                       std::floor(100 * progress.share), seconds < 120 ? seconds : seconds / 60,
                       seconds < 120 ? "s" : "minutes");
}

watch::Rules rulesFor(const TraceRequest& request, const Attendance& attendance) {
    // A core does about a hundred million in a second.
    constexpr std::array<std::int64_t, 4> mostEffort{0, 30'000'000, 300'000'000, INT64_MAX};
    constexpr std::array<std::int64_t, 4> sampleEffort{100'000, 1'000'000, 10'000'000, 0};
    constexpr std::array<std::int64_t, 4> mostOfBlock{
        500'000, 20'000'000, limits::blockInstructions, limits::blockInstructions};
    const auto patience = static_cast<std::size_t>(request.patience);
    const double start = steadySeconds();
    struct Rate {
        double since = 0; ///< When the first work-groups had ended, after the compiler.
        double shareThen = 0;
        double lastTold = 0;
    };
    // A sample ends long before its share of the launch says.
    const bool tells = attendance.progress && sampleEffort.at(patience) == 0;
    const auto check = [attendance, tells, start, limit = amount(request.timeoutSeconds),
                        rate = std::make_shared<Rate>()](double share) {
        if (attendance.stop.stop_requested()) {
            throw Stopped();
        }
        const double now = steadySeconds();
        if (limit > 0 && now - start > limit) {
            throw OutOfTime();
        }
        if (rate->shareThen == 0) {
            *rate = {now, share, now};
        } else if (tells && share > rate->shareThen && now > rate->lastTold + 0.5) {
            rate->lastTold = now;
            attendance.progress(
                {share, (now - rate->since) * (1 - share) / (share - rate->shareThen)});
        }
    };
    return {.assumed = request.assumed,
            .hardware = request.hardware,
            .mostEffort = mostEffort.at(patience),
            .sampleEffort = sampleEffort.at(patience),
            .mostOfBlock = mostOfBlock.at(patience),
            .cores = attendance.cores > 0 ? attendance.cores
                                          : static_cast<int>(system::availableCores()),
            .check = check};
}

bool takeEnding(const watch::Ending& ending, const TraceRequest& request, Trace& trace) {
    if (!ending.halt) {
        return true;
    }
    if (ending.halt->cause == Diagnostic::Cause::TooLong && request.patience <= Patience::Typing) {
        trace.isCut = true;
        trace.tracedGroups = std::max<std::int64_t>(trace.tracedGroups - 1, 0);
        // The later launches have their demands too.
        return trace.demands.size() == trace.launches;
    }
    trace.demands.clear();
    if (kindOf(ending.halt->cause) == ProblemKind::Error) {
        trace.failure = diagnosticText(*ending.halt, request.source.name());
        trace.errors = {*ending.halt};
    } else {
        trace.add(*ending.halt);
    }
    return false;
}

Trace traceOrFailure(const TraceRequest& request, const std::function<Trace()>& trace) {
    try {
        return trace();
    } catch (const SourceError& error) {
        Diagnostic place = error.place;
        place.at.file = request.source.name();
        return {.failure = error.what(), .errors = {place}};
    } catch (const BuildFailure& error) {
        return {.failure = error.what(), .errors = error.errors};
    } catch (const NoCompiler&) {
        throw;
    } catch (const DeviceError& error) {
        return {.failure = error.what()};
    } catch (const Unsupported& refusal) {
        return {.failure = refusal.what()};
    } catch (const OutOfTime&) {
        return {.failure = fmt::format("The simulator reached its time limit of {} s.",
                                       request.timeoutSeconds)};
    } catch (const sim::Memory::Full&) {
        return {.failure = "The buffers are too large to simulate. Choose a smaller size."};
    } catch (const std::bad_alloc&) {
        return {.failure = "This computer has too little memory to simulate the launch. Choose a "
                           "smaller size."};
    }
}

} // namespace stridescope
