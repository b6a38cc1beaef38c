#pragma once

#include "ui/state/machine_model.h"
#include "ui/state/request_model.h"

class QWidget;

namespace stridescope {

// Pages of text that follow a model.

/// How to read the chosen experiment's plot.
QWidget* makeGuidePage(const RequestModel& request);
/// What is known of the chosen device, and any problems in finding devices.
QWidget* makeDevicePage(const MachineModel& machines);

} // namespace stridescope
