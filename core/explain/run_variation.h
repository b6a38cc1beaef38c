#pragma once

#include "core/explain/comparison.h"

namespace stridescope {

/// How far the figures of two runs can differ although their kernels are equally fast.
class RunVariation {
public:
    /// The runs must outlive it.
    RunVariation(const RunRecord& first, const RunRecord& second);

    /// The fraction by which any point moves from run to run, however tight its samples are.
    double margin() const { return m_margin; }
    /// How much faster, beyond the margin, the machine itself may have been for the second point.
    /// The range includes 1, since a point need not feel a load as the control does.
    Estimate machineRatio(const Point& first, const Point& second) const;

private:
    const RunRecord& m_first;
    const RunRecord& m_second;
    double m_margin;
    double m_controlScale = 1; ///< Makes the second run's control comparable with the first's.
};

/// Widens the estimate of a point that may lie on the edge of a CPU's cache to the figures of the
/// sizes beside it. The edge moves from run to run, with the pages that the process is given and
/// with what other programs keep in the cache.
Estimate allowingForCacheEdge(Estimate estimate, const RunRecord& record, const Point& point,
                              const std::string& metric);

} // namespace stridescope
