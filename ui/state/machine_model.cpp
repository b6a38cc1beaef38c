#include "ui/state/machine_model.h"

#include "ui/state/strings.h"

namespace stridescope {

MachineModel::MachineModel(ExecutorFactory factory, std::string preferred, MessageModel& messages)
    : m_factory(std::move(factory)), m_preferred(std::move(preferred)), m_messages(messages) {
    add({});
}

MachineModel::~MachineModel() {
    m_mailbox.close();
    for (Machine& each : m_machines) {
        each.connection.request_stop();
    }
}

MachineId MachineModel::add(Route route) {
    const auto id = static_cast<MachineId>(m_machines.size());
    route.detached = true;
    route.onMessage = [this, id, mailbox = m_mailbox](const std::string& text) {
        mailbox.post([this, id, text] { showWaiting(id, qt(text)); });
    };
    m_machines.push_back({route, std::make_unique<Worker>(m_factory(route))});
    post(id, [this, id, mailbox = m_mailbox,
              stop = machine(id).connection.get_token()](std::unique_ptr<Executor>& executor) {
        std::function<void()> answer;
        try {
            answer = [this, id, list = executor->devices(stop)] { join(id, list); };
        } catch (const std::exception& error) {
            answer = [this, id, reason = std::string(error.what())] { fail(id, reason); };
        }
        mailbox.post([answer, stop] {
            if (!stop.stop_requested()) {
                answer();
            }
        });
    });
    return id;
}

void MachineModel::connectTo(Route route) {
    if (route.isRemote()) {
        showWaiting(add(std::move(route)), {});
        Q_EMIT changed();
    }
}

void MachineModel::showWaiting(MachineId id, const QString& said) {
    if (machine(id).isConnectedRemote()) {
        const QString text =
            "Connecting through " + qt(inQuotes(routeOf(id).via)) + "…\n" + said.section('\n', -3);
        m_messages.show(text.trimmed(), {{"Cancel", [this, id] { remove(id); }}},
                        MessageModel::Topic::Connecting);
    }
}

void MachineModel::join(MachineId id, const DeviceList& list) {
    const bool local = id == MachineId::Local;
    if (!local && list.devices.empty()) {
        remove(id);
        m_messages.show("On the remote machine: " + qt(noDeviceAdvice(list)));
        return;
    }
    beginResetModel();
    m_looked = m_looked || local;
    machine(id).problems = list.problems;
    const auto preferred = local ? std::ranges::find(list.devices, m_preferred, &DeviceInfo::name)
                                 : list.devices.end();
    for (const DeviceInfo& device : list.devices) {
        if (device.number ==
            (preferred != list.devices.end() ? preferred->number : bestDevice(list.devices))) {
            m_current = static_cast<int>(m_rows.size());
        }
        m_rows.push_back({id, device});
    }
    tickCurrentAlone();
    endResetModel();

    if (!local) {
        m_messages.clear();
    }
    if (list.devices.empty()) {
        m_messages.add(qt(noDeviceAdvice(list)) + "\nLessons and recordings work without one.",
                       MessageModel::Topic::NoDevice);
    }
    Q_EMIT changed();
    Q_EMIT joined(id);
    // After the first run has been started, which clears the message.
    for (const std::string& notice : list.notices) {
        m_messages.add(qt(notice), MessageModel::Topic::General);
    }
}

void MachineModel::fail(MachineId id, const std::string& reason) {
    join(id, {.problems = {reason}});
    if (id == MachineId::Local) {
        m_messages.show(qt(reason) + "\nLessons and recordings work without a device.", {},
                        MessageModel::Topic::NoDevice);
    } else {
        m_messages.show(qt(reason), {{"Try again…", [this] { Q_EMIT retryWanted(); }}});
    }
}

void MachineModel::remove(MachineId id) {
    machine(id).connection.request_stop();
    post(id, [](std::unique_ptr<Executor>& executor) { executor.reset(); });

    beginResetModel();
    const auto isGone = [id](const Row& row) { return row.machine == id; };
    m_current = currentMachine() == id
                    ? 0
                    : m_current - static_cast<int>(std::count_if(
                                      m_rows.begin(), m_rows.begin() + m_current, isGone));
    std::erase_if(m_rows, isGone);
    tickCurrentAlone();
    endResetModel();
    Q_EMIT changed();
    Q_EMIT removed(id);
}

void MachineModel::disconnectAll() {
    for (std::size_t i = 0; i < m_machines.size(); ++i) {
        if (m_machines[i].isConnectedRemote()) {
            remove(static_cast<MachineId>(i));
        }
    }
    m_messages.clear();
}

bool MachineModel::hasRemote() const {
    return std::ranges::any_of(m_machines, &Machine::isConnectedRemote);
}

void MachineModel::updateDevice(MachineId id, const DeviceInfo& device) {
    for (Row& row : m_rows) {
        if (row.machine == id && row.device.number == device.number) {
            row.device = device;
        }
    }
    rowsChanged();
}

void MachineModel::setCurrentRow(int row) {
    if (row < 0 || row >= std::ssize(m_rows) || row == m_current) {
        return;
    }
    m_current = row;
    // Ticks belong to one machine.
    if (std::ranges::none_of(m_rows, [this](const Row& each) {
            return each.ticked && each.machine == currentMachine();
        })) {
        tickCurrentAlone();
    }
    rowsChanged();
    Q_EMIT chosenByUser();
}

const DeviceInfo* MachineModel::currentDevice() const {
    return m_rows.empty() ? nullptr : &m_rows[m_current].device;
}

MachineId MachineModel::currentMachine() const {
    return m_rows.empty() ? MachineId::Local : m_rows[m_current].machine;
}

DeviceList MachineModel::devicesOfCurrentMachine() const {
    DeviceList list{.problems = machine(currentMachine()).problems};
    for (const Row& row : m_rows) {
        if (row.machine == currentMachine()) {
            list.devices.push_back(row.device);
        }
    }
    return list;
}

void MachineModel::allowSeveral(bool several) {
    if (std::exchange(m_several, several) != several) {
        tickCurrentAlone();
        rowsChanged();
    }
}

Devices MachineModel::chosen() const {
    Devices devices;
    for (const Row& row : m_rows) {
        if (m_several && row.ticked) {
            devices.push_back(row.device);
        }
    }
    if (devices.empty() && currentDevice()) {
        devices.push_back(*currentDevice());
    }
    return devices;
}

void MachineModel::tickCurrentAlone() {
    for (Row& row : m_rows) {
        row.ticked = &row == &m_rows[m_current];
    }
}

void MachineModel::rowsChanged() {
    Q_EMIT dataChanged(index(0), index(rowCount() - 1));
    Q_EMIT changed();
}

int MachineModel::rowCount(const QModelIndex& parent) const {
    // With no device, one row says why.
    return parent.isValid() ? 0 : std::max(static_cast<int>(m_rows.size()), 1);
}

QVariant MachineModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    if (m_rows.empty()) {
        return role != Qt::DisplayRole ? QVariant()
               : m_looked              ? "No OpenCL device"
                                       : "Looking for devices…";
    }
    const Row& row = m_rows.at(index.row());
    const DeviceInfo& device = row.device;
    switch (role) {
    case Qt::DisplayRole:
        return qt((device.host.empty() ? "" : device.host + ":") + std::to_string(device.number) +
                  "  " + deviceKindWord(device.kind) + "  " + device.name);
    case Qt::ToolTipRole:
        return escaped(device.name + "\n" + device.platform +
                       (device.host.empty() ? "" : " on " + device.host));
    case Qt::CheckStateRole:
        return flags(index).testFlag(Qt::ItemIsUserCheckable)
                   ? QVariant(row.ticked ? Qt::Checked : Qt::Unchecked)
                   : QVariant();
    default:
        return {};
    }
}

bool MachineModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::CheckStateRole || !flags(index).testFlag(Qt::ItemIsUserCheckable)) {
        return false;
    }
    m_rows.at(index.row()).ticked = value.toInt() == Qt::Checked;
    rowsChanged();
    Q_EMIT chosenByUser();
    return true;
}

Qt::ItemFlags MachineModel::flags(const QModelIndex& index) const {
    if (!index.isValid() || m_rows.empty()) {
        return {};
    }
    return QAbstractListModel::flags(index).setFlag(
        Qt::ItemIsUserCheckable, m_several && m_rows.at(index.row()).machine == currentMachine());
}

} // namespace stridescope
