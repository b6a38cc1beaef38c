#include "core/measure/meter.h"

#include "core/measure/link.h"
#include "core/measure/sentry.h"
#include "core/measure/verification.h"
#include "core/model/errors.h"
#include "core/model/experiment.h"
#include "core/model/plausibility.h"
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

void demandInBounds(const Sentry& sentry, const std::string& culprit = {}) {
    if (const std::optional<std::string> trespass = sentry.trespass()) {
        throw WrongResult(culprit.empty()
                              ? *trespass
                              : fmt::format("{} This happened in {}.", *trespass, culprit));
    }
}

void demandRight(const Workload& workload, Pass pass, const std::optional<Mismatch>& mismatch) {
    if (!mismatch) {
        return;
    }
    std::string reason = fmt::format("{} {}", faultAt(workload, mismatch->first),
                                     mismatch->count == 1 ? "No other wrong value was found."
                                                          : formatCount(mismatch->count) +
                                                                " wrong values were found.");
    if (pass != Pass::First) {
        reason += " The first launch passed its check, so look for a race between ⟦work-item⟧s, or "
                  "for work that later launches skip.";
    } else if (std::ranges::all_of(workload.outputs, &Output::looksUntouched)) {
        reason += " The output is unchanged, as if the kernel did nothing.";
    }
    throw WrongResult(reason, mismatch);
}

} // namespace

Meter::Meter(const Bench& bench, EventSink sink) : m_bench(bench), m_sink(std::move(sink)) {
    for (Session* session : m_bench.sessions) {
        const Calibration calibration = warmUp(*session);
        if (session == m_bench.sessions.front()) {
            m_calibration = calibration;
        }
    }
}

Point Meter::measure(const Workload& workload) {
    m_bench.sampler.checkStop();
    // Our own kernels are held to their bounds in a simulator, by the tests.
    const Sentry sentry(m_bench.runsEdit ? m_bench.sessions : std::vector<Session*>{});
    std::vector<KernelUse> kernels;
    try {
        if (workload.learnAnswer) {
            workload.learnAnswer();
            demandInBounds(sentry, workload.answerSource);
        }
        kernels = launchUntimed(workload, Pass::First);
        demandInBounds(sentry);
        // Only in the first launch does a read-only kernel store every sum. An edit's first launch
        // is compared in full as well, so that a plain mistake is not taken for a race.
        const bool inFull = workload.arm || m_bench.runsEdit;
        demandRight(workload, Pass::First, inFull ? verify(workload) : spotCheck(workload));
        Point point = timedPoint(workload);
        if (!workload.arm) {
            demandRight(workload, Pass::Timed, verify(workload));
        }
        checkExtraLaunches(workload);
        demandInBounds(sentry);
        point.kernels = kernels;
        if (workload.report) {
            workload.report(point);
        }
        return point;
    } catch (const WrongResult& wrong) {
        return {.status = Status::Wrong,
                .reason = wrong.what(),
                .diagnostics = wrong.mismatch,
                .kernels = kernels};
    }
}

void Meter::checkExtraLaunches(const Workload& workload) const {
    const double start = steadySeconds();
    const auto wantsAnother = [&](int made) {
        const double spent = steadySeconds() - start;
        // Each such launch vouches for one work-item, so an edit that skips a few needs many.
        if (workload.needsExtraLaunch &&
            (made == 0 || (m_bench.runsEdit && made < 48 && spent < 3))) {
            return true;
        }
        // A race may spoil only one launch in dozens, so a quick edit gets more chances to fail.
        return m_bench.runsEdit && made < 200 && spent < 0.1;
    };
    for (int made = 0; wantsAnother(made); ++made) {
        m_bench.sampler.checkStop();
        launchUntimed(workload, Pass::Extra);
        demandRight(workload, Pass::Extra, spotCheck(workload));
    }
}

Point Meter::timedPoint(const Workload& workload) {
    Timer timer = workload.hostTimed ? Timer::Host : m_bench.sampler.settings.timer;
    if (timer == Timer::Events && m_calibration.eventFault) {
        noteHostClock(*m_calibration.eventFault);
        timer = Timer::Host;
    }

    std::vector<Timing> timings;
    Batch batch = sample(workload, timer, timings);
    if (timer == Timer::Events) {
        if (const auto fault = eventFault(timings, m_calibration.leadInHostSeconds)) {
            noteHostClock(*fault);
            timer = Timer::Host;
            batch = sample(workload, timer, timings);
        }
    }

    Point point{.bytes = workload.bytes,
                .samplesSeconds = batch.seconds,
                .medianSeconds = median(batch.seconds),
                .cv = variationCoefficient(batch.seconds),
                .timer = plainText(timerKey.word(timer)),
                .stoppedBy = batch.stoppedBy,
                .retakes = batch.retakes};
    // Events that were not believed for the whole cannot speak for its parts.
    if (workload.eventNames.empty() || timer == Timer::Events) {
        point.phases = medianPhases(timings, batch.seconds.size(), m_bench.session().info().number);
    }
    point.metrics.set(figures::bandwidth,
                      static_cast<double>(point.bytes) / point.medianSeconds / 1e9);
    addFlags(workload, timer, point);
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
        makeReady(workload, Pass::Timed);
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
        demandRight(workload, Pass::Timed, spotCheck(workload));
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
    if (workload.linkDirections > 0 && !m_bench.session().info().sharesHostMemory) {
        const double link = m_bench.once("link", [this] { return linkGbPerS(m_bench.session()); });
        flagIfBeyondLink(link * workload.linkDirections, point);
    }
}

void Meter::noteHostClock(ClockFault fault) {
    if (std::exchange(m_notedFault, fault) != fault) {
        m_sink(Note(HostClockUsed{fault}));
    }
}

} // namespace stridescope
