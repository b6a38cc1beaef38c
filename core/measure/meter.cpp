#include "core/measure/meter.h"

#include "core/model/errors.h"
#include "core/model/experiment.h"
#include "core/model/pattern.h"
#include "core/model/statistics.h"
#include "core/model/units.h"

#include <fmt/format.h>

namespace stridescope {

namespace {

/// The median of each phase over the samples that were kept, which are the last `count`.
std::vector<Phase> medianPhases(const std::vector<Timing>& timings, std::size_t count, int device) {
    std::vector<Phase> phases = timings.back().phases;
    for (std::size_t i = 0; i < phases.size(); ++i) {
        std::vector<double> seconds;
        for (const Timing& timing : std::span(timings).last(count)) {
            seconds.push_back(timing.phases.at(i).seconds);
        }
        phases[i].seconds = median(seconds);
        phases[i].device = phases[i].device == 0 ? device : phases[i].device;
    }
    return phases;
}

bool wroteNothing(const Workload& workload) {
    return std::ranges::all_of(workload.outputs, [](const auto& output) {
        std::vector<std::uint32_t> words(std::min<std::int64_t>(output->words(), 1024));
        output->read(0, words);
        // An output that is zeroed before each launch keeps that instead.
        return std::ranges::count(words, poisonWord) == std::ssize(words) ||
               std::ranges::count(words, 0U) == std::ssize(words);
    });
}

} // namespace

Meter::Meter(Bench bench, EventSink sink) : m_bench(std::move(bench)), m_sink(std::move(sink)) {
    for (Session* session : m_bench.sessions) {
        const Calibration calibration = warmUp(*session);
        if (session == m_bench.sessions.front()) {
            m_calibration = calibration;
        }
    }
}

Point Meter::measure(const Workload& workload) {
    Timer timer = workload.hostTimed ? Timer::Host : m_bench.sampler.settings.timer;
    if (timer == Timer::Events && m_calibration.eventFault) {
        noteHostClock(*m_calibration.eventFault);
        timer = Timer::Host;
    }

    m_bench.sampler.checkStop();
    const std::vector<KernelUse> kernels = rehearse(workload);
    demandFreshOutput(workload);
    std::vector<Timing> timings;
    Batch batch = sample(workload, timer, timings);
    if (timer == Timer::Events) {
        if (const auto fault = eventFault(timings, m_calibration.leadInHostSeconds)) {
            noteHostClock(*fault);
            timer = Timer::Host;
            batch = sample(workload, timer, timings);
        }
    }

    if (workload.leavesOutput) {
        rehearse(workload);
    }
    if (const std::optional<Mismatch> mismatch = verify(workload)) {
        return {.status = Status::Wrong,
                .reason = fmt::format("The result is wrong: {} of its values differ, the first at "
                                      "position {}, by {} on average.",
                                      formatCount(mismatch->count), formatCount(mismatch->first),
                                      formatFigure(mismatch->meanDifference)) +
                          (wroteNothing(workload)
                               ? " The output looks untouched, as if the kernel did nothing."
                               : ""),
                .diagnostics = mismatch,
                .kernels = kernels};
    }

    Point point{.bytes = workload.bytes,
                .samplesSeconds = batch.seconds,
                .medianSeconds = median(batch.seconds),
                .cv = variationCoefficient(batch.seconds),
                .timer = plainText(timerKey.word(timer)),
                .stoppedBy = batch.stoppedBy,
                .retakes = batch.retakes,
                .kernels = kernels};
    // Events that were not believed for the whole cannot speak for its parts.
    if (workload.eventNames.empty() || timer == Timer::Events) {
        point.phases = medianPhases(timings, batch.seconds.size(), m_bench.session().info().number);
    }
    point.metrics.set(figures::bandwidth,
                      static_cast<double>(point.bytes) / point.medianSeconds / 1e9);
    addFlags(workload, timer, point);
    if (workload.report) {
        workload.report(point);
    }
    return point;
}

Batch Meter::sample(const Workload& workload, Timer timer, std::vector<Timing>& timings) const {
    std::vector<std::function<void()>> evictors;
    if (m_bench.sampler.settings.cache == CacheState::Cold) {
        for (Session* session : m_bench.sessions) {
            evictors.push_back(evictor(*session));
        }
    }
    timings.clear();
    return m_bench.sampler.take([&] {
        bracketed(workload, [&] {
            for (const auto& evict : evictors) {
                evict();
            }
            const auto launch = [&] {
                if (timer == Timer::Events) {
                    m_calibration.leadIn();
                }
                return workload.launch();
            };
            timings.push_back(timeLaunch(launch, workload.eventNames));
        });
        const Timing& timing = timings.back();
        return timer == Timer::Events ? timing.eventSeconds.value_or(0) : timing.hostSeconds;
    });
}

void Meter::addFlags(const Workload& workload, Timer timer, Point& point) const {
    if (point.cv > noisyCoefficient) {
        point.flags.emplace_back(flags::noisy.word);
    }
    const bool evicted = m_bench.sampler.settings.cache == CacheState::Cold && workload.readsOnce;
    if (!evicted && workload.footprintBytes < cacheReachBytes(m_bench.session().info())) {
        point.flags.emplace_back(flags::cache.word);
    }
    const double emptySeconds =
        timer == Timer::Events ? m_calibration.emptyEventSeconds : m_calibration.emptyHostSeconds;
    if (point.medianSeconds < 10 * emptySeconds) {
        point.flags.emplace_back(flags::brief.word);
    }
}

void Meter::noteHostClock(ClockFault fault) {
    if (std::exchange(m_notedFault, fault) != fault) {
        m_sink(Note(HostClockUsed{fault}));
    }
}

} // namespace stridescope
