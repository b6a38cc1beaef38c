#pragma once

#include "core/model/device_info.h"

#include <QListWidget>

#include <map>

namespace stridescope {

/// The devices of this machine and of remote ones. One is chosen, or several of one machine where
/// the experiment can span them. Only the user's own choice emits chosenChanged().
class DeviceListView : public QListWidget {
    Q_OBJECT

public:
    explicit DeviceListView(QWidget* parent = nullptr);

    /// Chooses the machine's device named `preferred`, else its best one.
    void addMachine(int machine, const DeviceList& list, const std::string& preferred);
    void removeMachine(int machine);
    void updateDevice(int machine, const DeviceInfo& device);
    void allowSeveral(bool several);

    Devices chosen() const;
    /// The row that was last clicked, or null.
    const DeviceInfo* currentDevice() const;
    int currentMachine() const;
    DeviceList listOfMachine() const;

Q_SIGNALS:
    void chosenChanged();

private:
    struct Row {
        int machine = 0;
        DeviceInfo device;
    };

    void showRows(int current);
    void showTicks();

    std::vector<Row> m_rows;
    std::map<int, std::vector<std::string>> m_problems;
    bool m_several = false;
};

} // namespace stridescope
