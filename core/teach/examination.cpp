#include "core/teach/examination.h"

#include "core/explain/trace_text.h"
#include "core/model/work.h"
#include "core/program/build_log.h"
#include "core/text/cost_text.h"

#include <fmt/format.h>

#include <regex>

namespace stridescope {
namespace {

/// Names the access that wastes the most, if any does.
std::string worstAccess(const std::vector<TracedAccess>& accesses, Space space) {
    const TracedAccess* worst = nullptr;
    for (const TracedAccess& access : accesses) {
        if (access.space == space &&
            access.cost - access.ideal > (worst ? worst->cost - worst->ideal : 0)) {
            worst = &access;
        }
    }
    return worst ? fmt::format("{}: {}.", accessTitle(*worst), costText(*worst)) : "";
}

} // namespace

bool isOurLimit(const Diagnostic& failure) {
    // Code for nvcc may use a part of CUDA that our headers lack.
    static const std::regex ofCuda(
        "The simulator (cannot|does not have)|The compiler failed|was not found\\. |"
        "(identifier|type name|template named) '__\\w|"
        "(identifier|in namespace) '(cooperative_groups|nvcuda|cuda|cub|thrust)[':]");
    return failure.cause != Diagnostic::Cause::Message ||
           std::regex_search(withRefusals("error: " + failure.message.substr(0, 500)), ofCuda);
}

void addCounts(const std::vector<TracedAccess>& accesses, std::int64_t idealSectors,
               Examination::Figures& figures) {
    double sectors = 0;
    double bytes = 0;
    double conflicts = 0;
    for (const TracedAccess& access : accesses) {
        sectors += access.space == Space::Global ? amount(access.cost) : 0;
        bytes += access.space == Space::Global ? amount(access.usedBytes) : 0;
        conflicts += access.space == Space::Local && access.motion != Motion::Atomic
                         ? amount(access.cost - access.ideal)
                         : 0;
    }
    figures.measured[Measure::Sectors] = sectors / std::max(amount(idealSectors), 1.0);
    figures.measured[Measure::Bytes] = bytes;
    figures.measured[Measure::BankConflicts] = conflicts;
    figures.details[Measure::Sectors] = worstAccess(accesses, Space::Global);
    figures.details[Measure::BankConflicts] = worstAccess(accesses, Space::Local);
}

void addPrediction(double seconds, double targetSeconds, const std::string& device,
                   Examination::Figures& figures) {
    figures.measured[Measure::Predicted] = seconds / targetSeconds;
    figures.details[Measure::Predicted] =
        fmt::format("It is predicted to take about {} on the {}, and the target is {}.",
                    roughSeconds(seconds), device, roughSeconds(targetSeconds));
}

} // namespace stridescope
