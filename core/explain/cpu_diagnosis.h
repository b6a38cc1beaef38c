#pragma once

#include "core/explain/core_counts.h"
#include "core/model/experiment.h"

#include <optional>
#include <string>

// Holds the cause that a core's counts suggest against what has been measured.

namespace stridescope {

/// Two points that differ only in the cause. If the second is no faster, the cause is wrong.
struct CauseTest {
    Remedy remedy = Remedy::Padding;
    Params before;
    Params::Entry change;
    bool addsPrefetching = false; ///< To both points, so `before` is not the point itself.
};

/// Where a point stands on its curve. A dip is below half of the best.
enum class Standing { Unmeasured, NoDip, TooNoisy, Dip };
enum class TestResult { Untested, Confirmed, Refuted, TooNoisy };

struct CpuDiagnosis {
    std::optional<CoreCounts> counts;
    std::optional<CauseTest> test; ///< Where the counts suggest a cause.
    Standing standing = Standing::Unmeasured;
    double shareOfBest = 0;
    TestResult result = TestResult::Untested;
    double gain = 0; ///< The speed after the test's change, over that before it.

    /// That of the counts, unless the measurements speak against it or cannot tell.
    std::optional<CpuCause> cause() const;
};

/// From the counts alone. Nothing unless the device is a CPU and the experiment has `steps`.
/// Throws InputError.
std::optional<CpuDiagnosis> diagnoseCpu(const Experiment& experiment, const DeviceInfo& device,
                                        const Params& params);
/// Adds what a run holds of the point's curve and of its test.
void addMeasurements(CpuDiagnosis& diagnosis, const Experiment& experiment, const Params& params,
                     const RunRecord& record);

/// The curve through a point, along the experiment's usual axis.
Request curveThrough(const Experiment& experiment, const Params& params);
/// The curves through the two points of a test.
Request curvesOfTest(const Experiment& experiment, const CauseTest& test);

} // namespace stridescope
