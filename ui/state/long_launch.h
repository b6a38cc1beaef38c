#pragma once

#include "core/model/planner.h"
#include "ui/state/message_model.h"

namespace stridescope {

/// Asks the user before a plan with a long launch, and leaves `run` to their answer. False means
/// that there is nothing to ask, and the caller may start at once.
bool askBeforeLongLaunch(const Experiment& experiment, const Plan& plan, MessageModel& messages,
                         const QString& alternative, std::function<void()> run);

} // namespace stridescope
