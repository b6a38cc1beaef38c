#include "ui/panels/device_list.h"

#include "ui/strings.h"

namespace stridescope {

DeviceListView::DeviceListView(QWidget* parent) : QListWidget(parent) {
    setObjectName("devices");
    setAccessibleName("Devices");
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    addItem("Looking for devices…");
    setEnabled(false);
    setFixedHeight(sizeHintForRow(0) + 2 * frameWidth() + 6);
    connect(this, &QListWidget::currentRowChanged, this, &DeviceListView::chosenChanged);
    connect(this, &QListWidget::itemChanged, this, &DeviceListView::chosenChanged);
}

void DeviceListView::setDevices(const Devices& devices, const std::string& preferred) {
    const bool same = !devices.empty() && devices.size() == m_devices.size();
    m_devices = devices;
    if (same) {
        return;
    }
    const QSignalBlocker quiet(this);
    clear();
    const int rowHeight = fontMetrics().height() + 6;
    for (const DeviceInfo& device : devices) {
        auto* row = new QListWidgetItem(
            qt(std::to_string(device.number) + "  " + device.type + "  " + device.name), this);
        row->setToolTip(escaped(device.name + "\n" + device.platform));
        row->setSizeHint({0, rowHeight});
    }
    setEnabled(!devices.empty());
    if (devices.empty()) {
        addItem("No OpenCL device");
        return;
    }
    const auto known = std::ranges::find(devices, preferred, &DeviceInfo::name);
    setCurrentRow((known == devices.end() ? bestDevice(devices) : known->number) - 1);
    setFixedHeight(std::min(count(), 4) * rowHeight + 2 * frameWidth());
    showTicks();
}

void DeviceListView::allowSeveral(bool several) {
    if (several != m_several) {
        m_several = several;
        showTicks();
    }
}

void DeviceListView::showTicks() {
    const QSignalBlocker quiet(this);
    for (int row = 0; row < std::ssize(m_devices); ++row) {
        const Qt::CheckState state = row == currentRow() ? Qt::Checked : Qt::Unchecked;
        item(row)->setData(Qt::CheckStateRole, m_several ? QVariant(state) : QVariant());
    }
}

Devices DeviceListView::chosen() const {
    Devices devices;
    for (int row = 0; row < std::ssize(m_devices) && m_several; ++row) {
        if (item(row)->checkState() == Qt::Checked) {
            devices.push_back(m_devices[row]);
        }
    }
    if (const DeviceInfo* current = currentDevice(); devices.empty() && current) {
        devices.push_back(*current);
    }
    return devices;
}

const DeviceInfo* DeviceListView::currentDevice() const {
    return currentRow() >= 0 && currentRow() < std::ssize(m_devices) ? &m_devices[currentRow()]
                                                                     : nullptr;
}

} // namespace stridescope
