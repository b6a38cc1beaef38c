#include "core/measure/drift.h"

#include "core/measure/clocks.h"
#include "core/model/statistics.h"

#include <cmath>

namespace stridescope {

std::function<double()> controlOf(Session& session) {
    // A scheduler lets a short task run at once, so on a CPU a brief spell would not feel the load.
    const double spellSeconds = session.info().isCpu() ? 0.015 : 0.0007;
    return [&session, spellSeconds, passSeconds = spellSeconds]() mutable {
        const Array& array = session.controlArray();
        const Launch read = plainRead(session, array, session.tallies(wordBytes));
        // One untimed pass, so that the caches hold the same whatever ran before.
        const double firstSeconds = timeLaunch(inTurn({read})).hostSeconds;
        passSeconds = std::min(passSeconds, firstSeconds);
        const double passes = std::clamp(std::round(spellSeconds / passSeconds), 1.0, 100.0);
        const Timing timing =
            timeLaunch(inTurn(std::vector(static_cast<std::size_t>(passes), read)));
        const double events = timing.eventSeconds.value_or(0);
        const bool believable = events > timing.hostSeconds / 2 && events <= timing.hostSeconds;
        return passes * static_cast<double>(array.words * wordBytes) / 1e9 /
               (believable ? events : timing.hostSeconds);
    };
}

DriftWatch::DriftWatch(std::function<double()> control, double tolerance,
                       std::function<double()> now)
    : m_control(std::move(control)), m_tolerance(tolerance), m_now(std::move(now)) {}

double DriftWatch::reading() {
    if (!m_steady.empty() && m_now() < m_nextDue) {
        return m_latest;
    }
    double speed = m_control();
    if (m_steady.empty() || differ(speed, m_latest)) {
        // One reading can be a hiccup, so a change needs two out of three.
        speed = median(std::array{speed, m_control(), m_control()});
    }
    constexpr std::size_t enoughReadings = 9;
    if (m_steady.empty() ||
        (m_steady.size() < enoughReadings && !differ(speed, median(m_steady)))) {
        m_steady.push_back(speed);
    }
    // Quick points share a reading, or the control would take most of the run's time.
    constexpr double freshSeconds = 0.05;
    m_nextDue = m_now() + freshSeconds;
    return m_latest = speed;
}

bool DriftWatch::hasDrifted(const ControlReadings& readings) const {
    const double usual = median(m_steady);
    return differ(readings.beforeGbPerS, usual) || differ(readings.afterGbPerS, usual);
}

bool DriftWatch::differ(double a, double b) const {
    return std::max(a, b) > m_tolerance * std::min(a, b);
}

} // namespace stridescope
