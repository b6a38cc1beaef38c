#include "core/text/progress.h"

#include <fmt/format.h>

#include <cmath>

namespace stridescope {

std::string timeLeftText(double seconds) {
    return seconds < 100 ? fmt::format("about {:.0f} s left", std::ceil(seconds))
                         : fmt::format("about {:.0f} min left", seconds / 60);
}

void Progress::apply(const Event& event, double nowSeconds) {
    const auto* searching = std::get_if<Searching>(&event);
    m_searchPercent = searching ? std::optional(searching->percent) : std::nullopt;
    if (const auto* started = std::get_if<RunStarted>(&event)) {
        *this = {};
        m_planned = started->plannedPoints;
    } else if (std::holds_alternative<Point>(event)) {
        // The first point also pays for building and filling, so it predicts nothing. After it,
        // recent points weigh most: a sweep tends to get steadily slower or faster.
        const double took = nowSeconds - m_lastSeconds;
        if (++m_done > 1) {
            m_secondsPerPoint = m_done == 2 ? took : std::lerp(m_secondsPerPoint, took, 0.3);
        }
        m_lastSeconds = nowSeconds;
    }
}

std::string Progress::text() const {
    if (m_searchPercent) {
        return fmt::format("searching for a launch configuration, {}%", *m_searchPercent);
    }
    std::string text = fmt::format("point {} of {}", std::min(m_done + 1, m_planned), m_planned);
    if (m_done > 1 && m_done < m_planned) {
        text += ", " + timeLeftText(m_secondsPerPoint * static_cast<double>(m_planned - m_done));
    }
    return text;
}

} // namespace stridescope
