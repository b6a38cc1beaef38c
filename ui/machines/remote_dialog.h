#pragma once

#include "ui/state/machine_model.h"

class QWidget;

namespace stridescope {

/// Asks for the command that reaches another machine, and connects through it.
void askForRemoteMachine(MachineModel& machines, QWidget* parent);

} // namespace stridescope
