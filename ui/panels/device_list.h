#pragma once

#include "core/model/device_info.h"

#include <QListWidget>

namespace stridescope {

/// The devices of this machine. One is chosen, or several where the experiment can span them.
class DeviceListView : public QListWidget {
    Q_OBJECT
public:
    explicit DeviceListView(QWidget* parent = nullptr);

    /// Chooses the device named `preferred`, else the best one. It does not emit chosenChanged().
    void setDevices(const Devices& devices, const std::string& preferred);
    void allowSeveral(bool several);
    Devices chosen() const;
    /// The row that was last clicked, or null.
    const DeviceInfo* currentDevice() const;

Q_SIGNALS:
    void chosenChanged();

private:
    void showTicks();

    Devices m_devices;
    bool m_several = false;
};

} // namespace stridescope
