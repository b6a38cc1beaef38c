#pragma once

#include "core/execute/recorded_device.h"
#include "core/execute/route.h"
#include "ui/state/mailbox.h"
#include "ui/state/message_model.h"
#include "ui/state/worker.h"

#include <QAbstractListModel>

namespace stridescope {

enum class MachineId { Local = 0 };

using ExecutorFactory = std::function<std::unique_ptr<Executor>(const Route&)>;

/// This machine, the remote ones, the recordings and the simulated GPUs, with a row for each
/// device. One device is chosen, or several of one machine where the experiment can use them
/// together. Each real machine has its own thread.
class MachineModel : public QAbstractListModel {
    Q_OBJECT

public:
    /// Starts to look for this machine's devices, and will choose the one that `preferred` names.
    MachineModel(SharedCatalogue catalogue, ExecutorFactory factory, std::string preferred,
                 MessageModel& messages);
    ~MachineModel() override;

    /// Lists a recording, in place of any from the same file. Gives its row.
    int addRecorded(const SharedRecordedDevice& device);
    /// The same for a simulated GPU.
    int addSimulated(const DeviceInfo& device);
    /// Those of simulated GPUs are among them.
    QStringList recordingFiles() const;
    bool prefersRecording(const QString& path) const;
    /// Null unless the first run will be on one.
    SharedRecordedDevice preferredRecording() const;
    /// The row of the recorded GPU to offer, or -1 where there is a real one.
    int rowToOffer() const;

    /// The row of the simulated GPU that is like the chosen device, or else of the first.
    int simulatedRow() const;
    int recordedGpuRow() const;

    /// Its best device is chosen once it answers.
    void connectTo(Route route);
    /// Also gives up a log-in or a place in a queue.
    void disconnectAll();
    bool hasRemote() const;
    /// The one that predictions are for where the user has no GPU.
    const DeviceInfo& recordedGpu() const;
    const Route& routeOf(MachineId id) const { return machine(id).route; }
    /// The last one that the user asked for, whether or not it worked.
    const Route& lastRoute() const { return m_lastRoute; }
    void post(MachineId id, Worker::Job job) { machine(id).worker->post(std::move(job)); }

    /// Whether this machine has said what devices it has, if any.
    bool hasLooked() const { return m_looked; }
    /// Takes what a run has measured about a device.
    void updateDevice(MachineId id, const DeviceInfo& device);

    const DeviceInfo& deviceAt(int row) const { return m_rows.at(row).device; }
    int currentRow() const { return m_current; }
    void setCurrentRow(int row);
    bool isSimulated() const { return currentDevice() && currentDevice()->isSimulated(); }
    /// Null until this machine has answered, or the user has chosen a recording.
    const DeviceInfo* currentDevice() const;
    MachineId currentMachine() const;
    /// Null unless the current device is a recorded one.
    const SharedRecordedDevice& currentRecording() const {
        return machine(currentMachine()).recorded;
    }
    /// What names a row's device from one start to the next.
    std::string lastingName(int row) const;
    DeviceList devicesOfCurrentMachine() const;
    void allowSeveral(bool several);
    Devices chosen() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

Q_SIGNALS:
    void changed();
    // These three follow changed().
    void chosenByUser();
    void joined(stridescope::MachineId id);
    void removed(stridescope::MachineId id);

    /// The user wants to correct a connection that failed.
    void retryWanted();

private:
    struct Machine {
        Route route;
        std::unique_ptr<Worker> worker;
        std::stop_source connection; ///< Stopped once it is removed.
        std::vector<std::string> problems;
        SharedRecordedDevice recorded;
        bool hasAnswered = false;

        bool isConnectedRemote() const { return route.isRemote() && !connection.stop_requested(); }
    };

    struct Row {
        MachineId machine;
        DeviceInfo device;
        bool ticked = false;
    };

    Machine& machine(MachineId id) { return m_machines.at(static_cast<std::size_t>(id)); }
    const Machine& machine(MachineId id) const {
        return m_machines.at(static_cast<std::size_t>(id));
    }
    MachineId add(Route route);
    int addRow(const DeviceInfo& device, Machine machine);
    void showWaiting(MachineId id, const QString& said);
    void join(MachineId id, const DeviceList& list);
    void fail(MachineId id, const std::string& reason, bool lacksProgram);
    void remove(MachineId id);
    void tickCurrentAlone();
    std::string rowText(const Row& row) const;
    void rowsChanged();

    SharedCatalogue m_catalogue;
    ExecutorFactory m_factory;
    std::string m_preferred;
    MessageModel& m_messages;
    Mailbox m_mailbox{this};
    std::vector<Machine> m_machines;
    Route m_lastRoute;
    std::vector<Row> m_rows; ///< The real devices come first.
    int m_current = -1;
    bool m_several = false;
    bool m_looked = false;
};

} // namespace stridescope
