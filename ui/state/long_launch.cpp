#include "ui/state/long_launch.h"

#include "core/text/warnings.h"
#include "ui/state/strings.h"

namespace stridescope {

bool askBeforeLongLaunch(const Experiment& experiment, const Plan& plan, MessageModel& messages,
                         const QString& alternative, std::function<void()> run) {
    const std::string warning = longLaunchText(experiment, plan);
    if (!warning.empty()) {
        messages.show(qt(warning) + " " + alternative +
                          ", or run it anyway. Stop ends it at any time.",
                      {{"Run anyway", std::move(run)}}, MessageModel::Topic::LongLaunch);
    }
    return !warning.empty();
}

} // namespace stridescope
