#pragma once

#include "core/model/record.h"

namespace stridescope {

/// "about 4 s left"
std::string timeLeftText(double seconds);

/// Follows a run's events and says how far it is.
class Progress {
public:
    void apply(const Event& event, double nowSeconds);
    /// "point 7 of 23, about 4 s left"
    std::string text() const;
    /// How far the search for a launch configuration is, while there is one.
    std::optional<std::int64_t> searchPercent() const { return m_searchPercent; }
    std::int64_t done() const { return m_done; }
    std::int64_t planned() const { return m_planned; }

private:
    std::int64_t m_planned = 0;
    std::int64_t m_done = 0;
    std::optional<std::int64_t> m_searchPercent;
    double m_lastSeconds = 0;
    double m_secondsPerPoint = 0;
};

} // namespace stridescope
