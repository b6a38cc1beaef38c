#include "ui/machines/device_list.h"

#include "ui/state/strings.h"

namespace stridescope {

DeviceListView::DeviceListView(QWidget* parent) : QListWidget(parent) {
    setObjectName("devices");
    setAccessibleName("Devices");
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    addItem("Looking for devices…");
    setEnabled(false);
    setFixedHeight(sizeHintForRow(0) + 2 * frameWidth() + 6);
    connect(this, &QListWidget::currentRowChanged, this, [this] {
        // Ticks belong to one machine.
        if (m_several && std::ranges::none_of(m_rows, [this](const Row& row) {
                return row.machine == currentMachine() &&
                       item(static_cast<int>(&row - m_rows.data()))->checkState() == Qt::Checked;
            })) {
            showTicks();
        }
        Q_EMIT chosenChanged();
    });
    connect(this, &QListWidget::itemChanged, this, &DeviceListView::chosenChanged);
}

void DeviceListView::addMachine(int machine, const DeviceList& list, const std::string& preferred) {
    m_problems[machine] = list.problems;
    int current = currentRow();
    const auto known = std::ranges::find(list.devices, preferred, &DeviceInfo::name);
    for (const DeviceInfo& device : list.devices) {
        if (device.number ==
            (known == list.devices.end() ? bestDevice(list.devices) : known->number)) {
            current = static_cast<int>(m_rows.size());
        }
        m_rows.push_back({machine, device});
    }
    showRows(current);
}

void DeviceListView::removeMachine(int machine) {
    const auto before =
        m_rows.begin() + std::clamp(currentRow(), 0, static_cast<int>(m_rows.size()));
    const auto current = currentMachine() == machine
                             ? 0
                             : std::count_if(m_rows.begin(), before, [&](const Row& row) {
                                   return row.machine != machine;
                               });
    std::erase_if(m_rows, [&](const Row& row) { return row.machine == machine; });
    showRows(static_cast<int>(current));
}

void DeviceListView::updateDevice(int machine, const DeviceInfo& device) {
    for (Row& row : m_rows) {
        if (row.machine == machine && row.device.number == device.number) {
            row.device = device;
        }
    }
}

void DeviceListView::showRows(int current) {
    const QSignalBlocker quiet(this);
    clear();
    const int rowHeight = fontMetrics().height() + 6;
    for (const auto& [machine, device] : m_rows) {
        const std::string place = device.host.empty() ? "" : device.host + ":";
        auto* row = new QListWidgetItem(qt(place + std::to_string(device.number) + "  " +
                                           deviceKindWord(device.kind) + "  " + device.name),
                                        this);
        row->setToolTip(escaped(device.name + "\n" + device.platform +
                                (place.empty() ? "" : " on " + device.host)));
        row->setSizeHint({0, rowHeight});
    }
    setEnabled(!m_rows.empty());
    if (m_rows.empty()) {
        addItem("No OpenCL device");
    } else {
        setCurrentRow(current);
    }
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
    for (int row = 0; row < std::ssize(m_rows); ++row) {
        const Qt::CheckState state = row == currentRow() ? Qt::Checked : Qt::Unchecked;
        const bool offered = m_several && m_rows[row].machine == currentMachine();
        item(row)->setData(Qt::CheckStateRole, offered ? QVariant(state) : QVariant());
    }
}

Devices DeviceListView::chosen() const {
    Devices devices;
    for (int row = 0; row < std::ssize(m_rows) && m_several; ++row) {
        if (item(row)->checkState() == Qt::Checked && m_rows[row].machine == currentMachine()) {
            devices.push_back(m_rows[row].device);
        }
    }
    if (const DeviceInfo* current = currentDevice(); devices.empty() && current) {
        devices.push_back(*current);
    }
    return devices;
}

const DeviceInfo* DeviceListView::currentDevice() const {
    return currentRow() >= 0 && currentRow() < std::ssize(m_rows) ? &m_rows[currentRow()].device
                                                                  : nullptr;
}

int DeviceListView::currentMachine() const {
    return currentDevice() ? m_rows[currentRow()].machine : 0;
}

DeviceList DeviceListView::listOfMachine() const {
    const auto problems = m_problems.find(currentMachine());
    DeviceList list{.problems = problems == m_problems.end() ? std::vector<std::string>{}
                                                             : problems->second};
    for (const Row& row : m_rows) {
        if (row.machine == currentMachine()) {
            list.devices.push_back(row.device);
        }
    }
    return list;
}

} // namespace stridescope
