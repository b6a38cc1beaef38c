#include "core/experiments/bandwidth/transfer_fit.h"

#include <algorithm>
#include <cmath>

namespace stridescope {

std::optional<TransferFit> fitTransfers(std::span<const TimedCopy> copies) {
    if (copies.size() < 3) {
        return std::nullopt;
    }
    double weights = 0;
    double meanBytes = 0;
    double meanSeconds = 0;
    for (const TimedCopy& copy : copies) {
        const double weight = 1 / (copy.seconds * copy.seconds);
        weights += weight;
        meanBytes += weight * copy.bytes;
        meanSeconds += weight * copy.seconds;
    }
    meanBytes /= weights;
    meanSeconds /= weights;

    double covariance = 0;
    double variance = 0;
    for (const TimedCopy& copy : copies) {
        const double weighted = (copy.bytes - meanBytes) / (copy.seconds * copy.seconds);
        covariance += weighted * (copy.seconds - meanSeconds);
        variance += weighted * (copy.bytes - meanBytes);
    }
    if (covariance <= 0) {
        return std::nullopt;
    }
    // The line only approaches its rate, so that cannot be below one that was measured.
    double rate = variance / covariance;
    for (const TimedCopy& copy : copies) {
        rate = std::max(rate, copy.bytes / copy.seconds);
    }
    TransferFit fit{meanSeconds - meanBytes / rate, rate};
    for (const TimedCopy& copy : copies) {
        const double predicted = fit.latencySeconds + copy.bytes / fit.bytesPerSecond;
        fit.worstError = std::max(fit.worstError, std::abs(predicted / copy.seconds - 1));
    }
    return fit.latencySeconds > 0 ? std::optional(fit) : std::nullopt;
}

} // namespace stridescope
