#include "core/text/warnings.h"

#include "core/system/system.h"
#include "core/text/run_text.h"

#include <cmath>
#include <fmt/format.h>

namespace stridescope {
namespace {

/// An estimate has one digit worth giving.
std::string roughly(double seconds) {
    const bool minutes = seconds >= 120;
    const double count = minutes ? seconds / 60 : seconds;
    const double unit = std::pow(10, std::floor(std::log10(count)));
    return fmt::format("{:.0f} {}", std::round(count / unit) * unit, minutes ? "minutes" : "s");
}

} // namespace

std::string longLaunchText(const Experiment& experiment, const Plan& plan) {
    const PlannedPoint* point = longLaunch(plan);
    if (!point) {
        return {};
    }
    const std::string& x = plan.request.x;
    return fmt::format(
        "This is a long run. One launch is estimated to take about {} at {}, and each point needs "
        "several launches.",
        roughly(point->launchSeconds),
        parameterText(*findParameter(experiment.parameters, x), point->params.at(x)));
}

std::string driverCrashAdvice() {
    if (system::thisSystem == system::System::Linux && system::findProgram("ld").empty()) {
        return "If the driver is PoCL, it needs the linker ld, which is not on the PATH: install "
               "the package binutils. If the computer ran out of memory, choose a smaller size.";
    }
    return fmt::format(
        "If the computer ran out of memory, choose a smaller size. If the driver is PoCL "
        "and this happens every time, its kernel cache is probably damaged: delete the "
        "folder {}, which PoCL will make again.",
        system::poclCacheFolder().string());
}

} // namespace stridescope
