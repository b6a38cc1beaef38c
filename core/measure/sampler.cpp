#include "core/measure/sampler.h"

#include "core/model/errors.h"
#include "core/model/statistics.h"

#include <chrono>
#include <cmath>

namespace stridescope {
namespace {

constexpr std::size_t fewestSamples = 3;
constexpr double quickBudgetSeconds = 0.25;
constexpr double hurriedBudgetSeconds = 0.06;
constexpr double retakeCoefficient = 0.3;
constexpr int mostRetakes = 3;

constexpr double preciseBudgetSeconds = 5;
constexpr double steadyCoefficient = 0.005;
constexpr double levelledChange = 0.05;

/// Looks at the samples so far and names the reason to stop, or gives null.
using StopRule = std::function<const char*(const std::vector<double>&, double elapsedSeconds)>;

StopRule quickRule(double budgetSeconds) {
    return [budgetSeconds](const std::vector<double>& seconds, double elapsed) -> const char* {
        if (std::ssize(seconds) >= quickSamples) {
            return "count";
        }
        return seconds.size() >= fewestSamples && elapsed >= budgetSeconds ? "time" : nullptr;
    };
}

StopRule preciseRule(std::int64_t mostSamples) {
    // The coefficient is compared at each doubling: one more sample among many never moves it.
    return [mostSamples, nextCheck = quickSamples, previous = 0.0](
               const std::vector<double>& seconds, double elapsed) mutable -> const char* {
        const std::int64_t count = std::ssize(seconds);
        if (count % quickSamples == 0 && variationCoefficient(seconds) < steadyCoefficient) {
            return "steady";
        }
        if (count == nextCheck) {
            const double coefficient = variationCoefficient(seconds);
            const bool levelled = std::abs(coefficient - previous) < levelledChange * previous;
            previous = coefficient;
            nextCheck *= 2;
            if (levelled && count >= 4 * quickSamples) {
                return "levelled";
            }
        }
        if (count >= mostSamples) {
            return "count";
        }
        return seconds.size() >= fewestSamples && elapsed >= preciseBudgetSeconds ? "time"
                                                                                  : nullptr;
    };
}

} // namespace

double steadySeconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

void Sampler::checkStop() const {
    if (stop.stop_requested()) {
        throw Stopped();
    }
}

Batch Sampler::take(const std::function<double()>& sample) const {
    const auto until = [&](const StopRule& rule) {
        Batch batch;
        const double start = now();
        const char* reason = nullptr;
        while (!reason) {
            checkStop();
            batch.seconds.push_back(sample());
            reason = rule(batch.seconds, now() - start);
        }
        batch.stoppedBy = reason;
        return batch;
    };

    if (settings.samples > 0) {
        return until([this](const std::vector<double>& seconds, double) {
            return std::ssize(seconds) >= settings.samples ? "count" : nullptr;
        });
    }
    if (settings.effort == Effort::Precise) {
        return until(preciseRule(mostSamples));
    }
    if (hurried) {
        return until(quickRule(hurriedBudgetSeconds));
    }
    Batch batch = until(quickRule(quickBudgetSeconds));
    for (int retakes = 1;
         retakes <= mostRetakes && variationCoefficient(batch.seconds) >= retakeCoefficient;
         ++retakes) {
        batch = until(quickRule(quickBudgetSeconds));
        batch.retakes = retakes;
    }
    return batch;
}

} // namespace stridescope
