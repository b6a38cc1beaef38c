#include "core/measure/clocks.h"

#include "core/model/statistics.h"
#include "core/model/units.h"

#include <algorithm>

namespace stridescope {
namespace {

constexpr double leadInSeconds = 40e-6;
/// A scheduler may delay a few waits in a row by some milliseconds, but not this many.
constexpr std::size_t convincingCount = 12;

std::optional<double> eventSpan(const std::vector<cl::Event>& events) {
    if (events.empty()) {
        return std::nullopt;
    }
    try {
        const cl_ulong start = events.front().getProfilingInfo<CL_PROFILING_COMMAND_START>();
        const cl_ulong end = events.back().getProfilingInfo<CL_PROFILING_COMMAND_END>();
        return static_cast<double>(static_cast<std::int64_t>(end - start)) / 1e9;
    } catch (const cl::Error& error) {
        if (error.err() != CL_PROFILING_INFO_NOT_AVAILABLE) {
            throw;
        }
        return std::nullopt;
    }
}

Timing typicalTiming(const std::function<Enqueued()>& launch) {
    std::vector<double> host;
    std::vector<double> event;
    for (int i = 0; i < 15; ++i) {
        const Timing timing = timeLaunch(launch);
        host.push_back(timing.hostSeconds);
        event.push_back(timing.eventSeconds.value_or(0));
    }
    return {median(host), median(event)};
}

} // namespace

Timing timeLaunch(const std::function<Enqueued()>& launch,
                  const std::vector<std::string>& eventNames) {
    const double start = steadySeconds();
    const Enqueued enqueued = launch();
    waitFor(enqueued);
    const double hostSeconds = steadySeconds() - start;
    Timing timing{hostSeconds, eventSpan(enqueued.events), enqueued.phases};
    for (std::size_t i = 0; i < eventNames.size(); ++i) {
        if (i == 0 || eventNames[i] != eventNames[i - 1]) {
            timing.phases.push_back({eventNames[i]});
        }
        timing.phases.back().seconds += eventSpan({enqueued.events.at(i)}).value_or(0);
    }
    return timing;
}

std::optional<ClockFault> eventFault(std::span<const Timing> timings, double emptyHostSeconds) {
    bool alwaysTooShort = true;
    for (const Timing& timing : timings) {
        if (!timing.eventSeconds) {
            return ClockFault::Missing;
        }
        const double seconds = *timing.eventSeconds;
        if (seconds <= 0) {
            return seconds == 0 ? ClockFault::Zero : ClockFault::Reversed;
        }
        if (seconds > 1.1 * timing.hostSeconds + 20e-6) {
            return ClockFault::TooLong;
        }
        // A busy host lengthens its own reading, so only a gap in every sample counts.
        const double working = timing.hostSeconds - 10 * emptyHostSeconds - 200e-6;
        alwaysTooShort = alwaysTooShort && seconds < working / 4;
    }
    const bool tooLongForChance =
        timings.size() >= convincingCount ||
        (timings.size() >= 3 &&
         std::ranges::min(timings, {}, &Timing::hostSeconds).hostSeconds > 0.08);
    return alwaysTooShort && tooLongForChance ? std::optional(ClockFault::TooShort) : std::nullopt;
}

Calibration warmUp(Session& session) {
    // There is then no kernel to warm up with.
    if (session.programs().isOffline()) {
        return {};
    }
    const cl::Program support = session.program("support");
    // Not from the pool, which may drop a buffer while the lead-in still needs it.
    const cl::Buffer sink(session.queue().getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE,
                          wordBytes);
    const auto spin = [&](Shape shape, cl_uint rounds) {
        return inTurn({Launch(session.queue(), support, "spin", shape, sink, rounds,
                              storeNever.mask, storeNever.key)});
    };

    const auto empty = spin(session.shareShape(support, "spin", 1), 0);
    waitFor(empty());

    // A CPU is up to speed at once, and its user is waiting for a slider's first point.
    const double warmSeconds = session.info().isCpu() ? 0.005 : 0.025;
    // Long against an empty launch, or on a busy host no event could be shown to be too short.
    const double longEnoughSeconds = std::clamp(40 * typicalTiming(empty).hostSeconds, 0.002, 0.05);
    constexpr cl_uint mostRounds = 1U << 26;
    const Shape full = session.shareShape(support, "spin", GiB);
    std::vector<Timing> busy;
    double spent = 0;
    const auto isSettled = [&] {
        const bool agree = !busy.empty() && busy.back().eventSeconds > busy.back().hostSeconds / 2;
        return spent >= warmSeconds && busy.size() >= (agree ? 2 : convincingCount);
    };
    for (cl_uint rounds = 16; rounds < mostRounds && !isSettled();) {
        const Timing timing = timeLaunch(spin(full, rounds));
        if (timing.hostSeconds < longEnoughSeconds) {
            // Any earlier wait that was long was the scheduler's doing.
            rounds *= 2;
            busy.clear();
            spent = 0;
        } else {
            busy.push_back(timing);
            spent += timing.hostSeconds;
        }
    }

    Calibration calibration{.emptyHostSeconds = typicalTiming(empty).hostSeconds};
    calibration.eventFault = eventFault(busy, calibration.emptyHostSeconds);
    if (!session.info().isCpu() && !calibration.eventFault) {
        cl_uint rounds = 16;
        while (rounds < pow2(16) && timeLaunch(spin({1, 1}, rounds)).eventSeconds < leadInSeconds) {
            rounds *= 2;
        }
        calibration.leadIn = [sink, launch = spin({1, 1}, rounds)] { launch(); };
    }
    const Timing led = typicalTiming([&] {
        calibration.leadIn();
        return empty();
    });
    calibration.leadInHostSeconds = led.hostSeconds;
    calibration.emptyEventSeconds = led.eventSeconds.value_or(0);
    return calibration;
}

Launch plainRead(Session& session, const Array& array, const cl::Buffer& sink) {
    const cl::Program support = session.program("support");
    return {
        session.queue(), support,     "evict", session.shareShape(support, "evict", array.words),
        array.buffer,    array.words, sink,    storeNever.mask,
        storeNever.key};
}

std::function<void()> evictor(Session& session) {
    const DeviceInfo& device = session.info();
    const std::int64_t bytes =
        std::min({cacheReachBytes(device), device.maxBufferBytes, device.usableBytes() / 4});
    const Array filler = session.input({"filler", bytes / wordBytes}, 0);
    const Launch launch = plainRead(session, filler, session.scratch({"sink", 1}).buffer);
    return [launch] { launch().wait(); };
}

} // namespace stridescope
