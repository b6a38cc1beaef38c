#include "core/text/findings.h"

#include "core/model/strings.h"
#include "core/model/units.h"
#include "core/text/run_text.h"

#include <fmt/format.h>

namespace stridescope {

std::string findingText(const RunRecord& record, const Finding& finding) {
    const double* latency = finding.figures.find("latency_s");
    const double* rate = finding.figures.find("peak_gb_per_s");
    const double* error = finding.figures.find("worst_error_percent");
    if (!latency || !rate || !error) {
        return finding.text;
    }
    std::vector<std::string> curve;
    for (const auto& [key, value] : finding.series) {
        curve.push_back(parameterText(describeParameter(record, key), value));
    }
    constexpr double mostErrorPercent = 25;
    return fmt::format("{} copy takes about {} to start, and then moves up to {} GB/s.",
                       curve.empty() ? "A" : "With " + joined(curve, " and ") + ", a",
                       formatSeconds(*latency), formatFigure(*rate)) +
           (*error > mostErrorPercent
                ? fmt::format(" This is a rough rule, which misses some points by {:.0f}%.", *error)
                : "");
}

} // namespace stridescope
