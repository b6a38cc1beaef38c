#pragma once

#include "ui/state/machine_model.h"

#include <QListView>

namespace stridescope {

/// The devices of this machine and of remote ones.
class DeviceListView : public QListView {
public:
    explicit DeviceListView(MachineModel& machines);
};

} // namespace stridescope
