// The limit model's error against every recorded point that it covers.
//
//   bench_model [--points] [DEVICE...]    h100 and h200 by default, or the paths of recordings

#include "core/execute/recorded_device.h"
#include "core/experiments/built_in.h"
#include "core/explain/limit_text.h"
#include "core/model/statistics.h"

#include <fmt/format.h>

#include <cmath>

using namespace stridescope;

namespace {

void printRow(const std::string& name, const std::vector<double>& ratios) {
    std::vector<double> errors(ratios.size());
    std::ranges::transform(ratios, errors.begin(),
                           [](double ratio) { return std::abs(ratio - 1); });
    const auto share = [&](const auto& holds) {
        return 100 * static_cast<double>(std::ranges::count_if(ratios, holds)) /
               static_cast<double>(ratios.size());
    };
    fmt::print("| {} | {} | {:.1f}% | {:.1f}% | {:.1f}% |\n", name, ratios.size(),
               100 * median(errors),
               share([](double ratio) { return std::abs(ratio - 1) <= 0.25; }),
               share([](double ratio) { return std::max(ratio, 1 / ratio) > 1.5; }));
}

void printPoint(const Experiment& experiment, const Point& point, const Prediction& prediction) {
    fmt::print("{}", experiment.id);
    for (const auto& [key, value] : point.params) {
        fmt::print(" {}={}", key, plainText(value));
    }
    fmt::print(" measured_s={:.4g} predicted_s={:.4g} limited_by={}\n", point.medianSeconds,
               prediction.seconds, resourceKey(prediction.limit));
}

void report(const Catalogue& catalogue, const RecordedDevice& recorded, bool everyPoint) {
    constexpr std::array core{"stride", "coalescing", "banks", "transpose", "row-sums"};
    const DeviceInfo& device = recorded.info();
    fmt::print("\n{}\n\n| Experiment | Points | Median error | Within 25% | Not explained "
               "|\n|---|---|---|---|---|\n",
               device.name);
    std::vector<double> together;
    for (const Experiment& experiment : catalogue.all()) {
        if (!isModelled(experiment, device) || device.modelConstants.empty() ||
            !recorded.find(experiment)) {
            continue;
        }
        std::vector<double> ratios;
        for (const Point& point : recorded.pointsOf(experiment).recorded().points) {
            // A lab has none for a point that was too large to trace.
            const auto prediction = predictPoint(experiment, device, point.params);
            if (!prediction) {
                continue;
            }
            ratios.push_back(prediction->seconds / point.medianSeconds);
            if (everyPoint) {
                printPoint(experiment, point, *prediction);
            }
        }
        printRow(experiment.id, ratios);
        if (std::ranges::count(core, experiment.id) > 0) {
            together.insert(together.end(), ratios.begin(), ratios.end());
        }
    }
    if (!together.empty()) {
        printRow("stride, coalescing, banks, transpose and row-sums", together);
    }
}

} // namespace

int main(int argc, char** argv) {
    std::vector<std::string> names(argv + 1, argv + argc);
    const bool everyPoint = std::erase(names, "--points") > 0;
    const SharedCatalogue catalogue = builtInCatalogue();
    for (const std::string& name :
         names.empty() ? std::vector<std::string>{"h100", "h200"} : names) {
        report(*catalogue, *recordedDeviceNamed(catalogue, name), everyPoint);
    }
}
