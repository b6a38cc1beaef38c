#include "core/formats/imported_runs.h"

#include "core/formats/record_checks.h"
#include "core/model/limits.h"

#include <fmt/format.h>

namespace stridescope {

bool figuresAgree(double bytes, RoundedFigure gbPerS, RoundedFigure time, double secondsPerUnit) {
    const auto product = [&](double side) {
        return std::max(gbPerS.value + side * gbPerS.slack, 0.0) * 1e9 *
               std::max(time.value + side * time.slack, 0.0) * secondsPerUnit;
    };
    return bytes >= product(-1) * 0.99 && bytes <= product(1) * 1.01;
}

void beginRun(std::vector<RunRecord>& runs, std::size_t line, const std::string& experiment,
              const std::string& device) {
    if (runs.size() == limits::runsPerFile) {
        throw RowError(line, fmt::format("the file holds more runs than the limit of {}",
                                         limits::runsPerFile));
    }
    runs.push_back({.start = {.request = {.experiment = experiment}},
                    .end = {.complete = true},
                    .name = fmt::format("from line {}", line)});
    if (!device.empty()) {
        runs.back().start.devices.push_back({.name = device});
    }
}

void finishRuns(std::vector<RunRecord>& runs, const Catalogue& catalogue) {
    for (RunRecord& run : runs) {
        catalogue.label(run.start);
        if (Labels& labels = run.start.labels; labels.metrics.empty()) {
            labels = {.title = run.start.request.experiment, .metrics = fileMetrics()};
        }
        inferRequest(run);
        checkRecord(run, catalogue);
    }
    if (runs.size() == 1) {
        runs.front().name.clear();
    }
}

} // namespace stridescope
