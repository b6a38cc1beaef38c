#pragma once

#include "core/model/catalogue.h"

// What a run from a file or another process must satisfy before anything is drawn from it.
// What cannot be mended throws InputError.

namespace stridescope {

void checkPointCount(std::size_t count);

/// Holds a run's events against each other, one by one.
class EventChecker {
public:
    explicit EventChecker(const Catalogue& catalogue) : m_catalogue(&catalogue) {}

    void check(const Event& event);

private:
    void checkPoint(const Point& point);

    const Catalogue* m_catalogue;
    std::optional<RunRecord> m_head; ///< The start, and the first point.
    std::vector<std::string> m_axes;
    std::size_t m_points = 0;
    std::int64_t m_samples = 0;
};

void checkRecord(const RunRecord& record, const Catalogue& catalogue);

/// Holds the figures of a run that was read from a file against its own samples, and against its
/// device. A point whose samples contradict it gets their figures, a flag, and a note on the run.
void checkFigures(RunRecord& record, const Catalogue& catalogue);

/// A CSV file, or one that a script wrote, has points alone. Their request is what varies among
/// them.
void inferRequest(RunRecord& record);

} // namespace stridescope
