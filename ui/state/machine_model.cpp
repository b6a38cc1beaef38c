#include "ui/state/machine_model.h"

#include "core/execute/remote_start.h"
#include "core/execute/simulated_executor.h"
#include "core/explain/simulated_gpus.h"
#include "core/text/device_names.h"
#include "ui/state/strings.h"

namespace stridescope {
namespace {

constexpr const char* recordedPrefix = "recorded ";

} // namespace

MachineModel::MachineModel(SharedCatalogue catalogue, ExecutorFactory factory,
                           std::string preferred, MessageModel& messages)
    : m_catalogue(std::move(catalogue)), m_factory(std::move(factory)),
      m_preferred(std::move(preferred)), m_messages(messages) {
    add({});
    for (const SharedRecordedDevice& device : builtInRecordedDevices(m_catalogue)) {
        addRecorded(device);
    }
    for (const DeviceInfo& device : builtInSimulatedGpus()) {
        addSimulated(device);
    }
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
            answer = [this, id, reason = std::string(error.what()),
                      lacksProgram = dynamic_cast<const ProgramMissing*>(&error) != nullptr] {
                fail(id, reason, lacksProgram);
            };
        }
        mailbox.post([answer, stop] {
            if (!stop.stop_requested()) {
                answer();
            }
        });
    });
    return id;
}

int MachineModel::addRecorded(const SharedRecordedDevice& device) {
    const auto older = std::ranges::find_if(m_rows, [&](const Row& row) {
        const SharedRecordedDevice& listed = machine(row.machine).recorded;
        return listed && !device->file().empty() && listed->file() == device->file();
    });
    if (older != m_rows.end()) {
        remove(older->machine);
    }
    return addRow(device->info(), {.recorded = device});
}

int MachineModel::addSimulated(const DeviceInfo& device) {
    if (const auto older = std::ranges::find(m_rows, device.simulatedAs,
                                             [](const Row& row) { return row.device.simulatedAs; });
        older != m_rows.end()) {
        remove(older->machine);
    }
    return addRow(device,
                  {.worker = std::make_unique<Worker>(makeSimulatedExecutor(m_catalogue, device))});
}

int MachineModel::addRow(const DeviceInfo& device, Machine machine) {
    const int row = rowCount();
    beginInsertRows({}, row, row);
    m_rows.push_back({static_cast<MachineId>(m_machines.size()), device});
    m_machines.push_back(std::move(machine));
    endInsertRows();
    Q_EMIT changed();
    return row;
}

QStringList MachineModel::recordingFiles() const {
    QStringList files;
    for (const Row& row : m_rows) {
        if (const SharedRecordedDevice& recorded = machine(row.machine).recorded;
            recorded && !recorded->file().empty()) {
            files << qt(recorded->file().string());
        } else if (row.device.isSimulated() && !isBuiltInSimulatedGpu(row.device.simulatedAs)) {
            files << qt(row.device.simulatedAs.substr(simulatedPrefix.size()));
        }
    }
    return files;
}

int MachineModel::rowToOffer() const {
    const auto gpu = std::ranges::find_if(m_rows, [](const Row& row) {
        return row.device.kind == DeviceKind::Gpu && !row.device.isSimulator();
    });
    return gpu->device.isRecorded() ? static_cast<int>(gpu - m_rows.begin()) : -1;
}

int MachineModel::simulatedRow() const {
    const auto like = std::ranges::max_element(m_rows, {}, [this](const Row& row) {
        return std::pair(row.device.isSimulated(),
                         currentDevice() && currentDevice()->name == row.device.name);
    });
    return static_cast<int>(like - m_rows.begin());
}

std::string MachineModel::lastingName(int row) const {
    const SharedRecordedDevice& recorded = machine(m_rows.at(row).machine).recorded;
    const DeviceInfo& device = m_rows.at(row).device;
    return !recorded ? (device.isSimulated() ? device.simulatedAs : device.name)
                     : recordedPrefix + (recorded->file().empty() ? recorded->info().recordedAs
                                                                  : recorded->file().string());
}

SharedRecordedDevice MachineModel::preferredRecording() const {
    for (int row = 0; row < rowCount(); ++row) {
        if (lastingName(row) == m_preferred) {
            return machine(m_rows[row].machine).recorded;
        }
    }
    return nullptr;
}

bool MachineModel::prefersRecording(const QString& path) const {
    return m_preferred == recordedPrefix + path.toStdString();
}

void MachineModel::connectTo(Route route) {
    if (route.isRemote()) {
        m_lastRoute = route;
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
    machine(id).hasAnswered = true;
    if (!local && list.devices.empty()) {
        remove(id);
        m_messages.show(
            "On the remote machine: " +
            qt(noDeviceAdvice(list) + "\n" + stridescope::joined(list.notices, "\n")).trimmed());
        return;
    }
    beginResetModel();
    m_looked = m_looked || local;
    machine(id).problems = list.problems;
    const auto first = static_cast<int>(
        std::ranges::count_if(m_rows, [](const Row& row) { return row.device.isReal(); }));
    int best = first;
    int place = first;
    for (const DeviceInfo& device : list.devices) {
        best = device.number == bestDevice(list.devices) ? place : best;
        m_rows.insert(m_rows.begin() + place++, {id, device});
    }
    if (local && m_current >= 0) {
        // The user did not wait for this machine.
        m_current += m_current >= first ? place - first : 0;
    } else {
        m_current = best;
        for (int row = rowCount() - 1; local && row >= 0; --row) {
            m_current = lastingName(row) == m_preferred ? row : m_current;
        }
    }
    tickCurrentAlone();
    endResetModel();

    if (!local) {
        m_messages.clear();
    }
    Q_EMIT changed();
    Q_EMIT joined(id);
    // After the first run has been started, which clears the message.
    if (list.devices.empty()) {
        m_messages.add(qt(noDeviceAdvice(list)) +
                           "\nUntil then you can use the recorded and the simulated devices.",
                       MessageModel::Topic::NoDevice);
    }
    for (const std::string& notice : list.notices) {
        m_messages.add(qt(notice), MessageModel::Topic::General);
    }
}

void MachineModel::fail(MachineId id, const std::string& reason, bool lacksProgram) {
    if (id == MachineId::Local) {
        join(id, {.problems = {reason}});
        m_messages.show(qt(reason) + "\nYou can still use the recorded devices.", {},
                        MessageModel::Topic::NoDevice);
        return;
    }
    remove(id);
    std::vector<MessageModel::Offer> offers{{"Try again…", [this] { Q_EMIT retryWanted(); }}};
    if (lacksProgram && !portableProgram().empty()) {
        const Route copying{.via = routeOf(id).via, .copiesProgram = true};
        offers.insert(offers.begin(),
                      {"Copy Stridescope there", [this, copying] { connectTo(copying); }});
    }
    m_messages.show(qt(reason), offers);
}

void MachineModel::remove(MachineId id) {
    machine(id).connection.request_stop();
    if (machine(id).worker) {
        post(id, [](std::unique_ptr<Executor>& executor) { executor.reset(); });
    }

    beginResetModel();
    const auto isGone = [id](const Row& row) { return row.machine == id; };
    if (m_current >= 0) {
        m_current = currentMachine() == id
                        ? 0
                        : m_current - static_cast<int>(std::count_if(
                                          m_rows.begin(), m_rows.begin() + m_current, isGone));
    }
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

int MachineModel::recordedGpuRow() const {
    const auto row = std::ranges::find_if(m_rows, [](const Row& each) {
        return each.device.recordedAs == builtInRecordingIds.front();
    });
    return static_cast<int>(row - m_rows.begin());
}

const DeviceInfo& MachineModel::recordedGpu() const {
    return m_rows.at(recordedGpuRow()).device;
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
    return m_current < 0 ? nullptr : &m_rows[m_current].device;
}

MachineId MachineModel::currentMachine() const {
    return m_current < 0 ? MachineId::Local : m_rows[m_current].machine;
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
        row.ticked = &row.device == currentDevice();
    }
}

void MachineModel::rowsChanged() {
    Q_EMIT dataChanged(index(0), index(rowCount() - 1));
    Q_EMIT changed();
}

int MachineModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

std::string MachineModel::rowText(const Row& row) const {
    const DeviceInfo& device = row.device;
    const std::string kind = deviceKindWord(device.kind);
    if (device.isSimulated()) {
        return "Simulated GPU: " + shortName(device) +
               (isBuiltInSimulatedGpu(device.simulatedAs)
                    ? ""
                    : ", " +
                          std::filesystem::path(device.simulatedAs.substr(simulatedPrefix.size()))
                              .filename()
                              .string());
    }
    if (device.isRecorded()) {
        return "Recorded " + kind + ": " +
               (machine(row.machine).recorded->file().empty()
                    ? shortName(device)
                    : device.recordedAs + ", " + readableName(device));
    }
    const bool hasTwin =
        std::ranges::count_if(m_rows, [&](const Row& other) {
            return other.machine == row.machine && other.device.name == device.name;
        }) > 1;
    return (device.host.empty() ? "Your " + kind : kind + " on " + device.host) +
           (hasTwin ? " (device " + std::to_string(device.number) + "): " : ": ") +
           readableName(device);
}

QVariant MachineModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Row& row = m_rows.at(index.row());
    const DeviceInfo& device = row.device;
    switch (role) {
    case Qt::DisplayRole:
        return qt(rowText(row));
    case Qt::ToolTipRole:
        if (device.isSimulated()) {
            return escaped(
                device.name +
                "\nA model predicts its times, for your own kernels too. It was described from " +
                (device.isFromPublicFigures ? "public figures, so its ranges are wider."
                                            : "measurements of a real one."));
        }
        if (device.isRecorded()) {
            return escaped(device.name +
                           "\nThese measurements were made earlier, on another computer.");
        }
        return escaped(device.name + "\n" + device.platform +
                       (device.host.empty() ? "" : " on " + device.host) +
                       "\nOn the command line, this is device " + std::to_string(device.number) +
                       ".");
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
    if (!index.isValid()) {
        return {};
    }
    return QAbstractListModel::flags(index).setFlag(
        Qt::ItemIsUserCheckable, m_several && m_rows.at(index.row()).device.isReal() &&
                                     m_rows.at(index.row()).machine == currentMachine());
}

} // namespace stridescope
