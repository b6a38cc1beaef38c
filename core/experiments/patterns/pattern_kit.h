#pragma once

#include "core/experiments/toolkit.h"

// What the algorithm patterns share.
namespace stridescope {

constexpr const char* patternTopic = "Algorithm patterns";
constexpr NumberKey rowsKey{"rows"};
constexpr NumberKey colsKey{"cols"};

/// Bandwidth, kernel time, and the time with the copies to and from the device.
std::vector<Metric> patternMetrics();
void deriveKernelTime(Point& point);

/// A search for the launch configuration of the variant "tuned".
inline Search searchOfTuned(std::vector<Tuning> (*candidates)(const DeviceInfo&)) {
    return {candidates, {{"variant", "tuned"}}};
}

/// Completes a workload from the arrays that the job needs: its bytes are each of them once, and
/// its points also get the time that copying them to and from pageable host memory takes.
Workload patternWorkload(Workload workload, const Bench& bench, std::vector<Array> inputs,
                         const Array& output);

/// rows and cols, for a point that holds `matrices` of that shape.
Parameters matrixParameters(const std::function<std::int64_t(const Scope&)>& matrices);

// The transpose, which the row sums launch too.
enum class TransposeVariant { Copy, Naive, Tiled, Padded, Tuned };

AccessPattern transposeAccesses(const DeviceInfo& device, TransposeVariant variant,
                                std::int64_t rows, std::int64_t cols);
/// Throws Unsupported.
Launch transposeLaunch(Session& session, TransposeVariant variant, const Array& in,
                       const Array& out, std::int64_t rows);

/// Calls `visit` with each word of an input, on the host. Throws Stopped.
template <class Visit>
void forEachInputWord(const Bench& bench, std::int64_t length, Visit visit) {
    for (std::int64_t first = 0; first < length && !bench.isRehearsal; first += MiB) {
        bench.sampler.checkStop();
        for (std::int64_t i = first, end = std::min(first + MiB, length); i < end; ++i) {
            visit(pattern(i, bench.key));
        }
    }
}

} // namespace stridescope
