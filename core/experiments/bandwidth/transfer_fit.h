#pragma once

#include <optional>
#include <span>

namespace stridescope {

struct TimedCopy {
    double bytes = 0;
    double seconds = 0;
};

/// time = latency + bytes / rate
struct TransferFit {
    double latencySeconds = 0;
    double bytesPerSecond = 0;
    double worstError = 0; ///< The largest miss of a point's time, as a fraction.
};

/// Least squares on relative errors, so that small copies count as much as large ones. Nothing
/// comes back for fewer than three copies, or where either term would not be positive.
std::optional<TransferFit> fitTransfers(std::span<const TimedCopy> copies);

} // namespace stridescope
