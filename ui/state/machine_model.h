#pragma once

#include "core/execute/route.h"
#include "ui/state/mailbox.h"
#include "ui/state/message_model.h"
#include "ui/state/worker.h"

#include <QAbstractListModel>

namespace stridescope {

enum class MachineId { Local = 0 };

using ExecutorFactory = std::function<std::unique_ptr<Executor>(const Route&)>;

/// This machine and the remote ones, with a row for each device. One device is chosen, or several
/// of one machine where the experiment can use them together. Each machine has its own thread.
class MachineModel : public QAbstractListModel {
    Q_OBJECT

public:
    /// Starts to look for this machine's devices, and will choose the one named `preferred`.
    MachineModel(ExecutorFactory factory, std::string preferred, MessageModel& messages);
    ~MachineModel() override;

    /// Its best device is chosen once it answers.
    void connectTo(Route route);
    /// Also gives up a log-in or a place in a queue.
    void disconnectAll();
    bool hasRemote() const;
    const Route& routeOf(MachineId id) const { return machine(id).route; }
    /// The last one that the user asked for, whether or not it worked.
    const Route& lastRoute() const { return m_machines.back().route; }
    void post(MachineId id, Worker::Job job) { machine(id).worker->post(std::move(job)); }

    /// Whether this machine has said what devices it has, if any.
    bool hasLooked() const { return m_looked; }
    /// Takes what a run has measured about a device.
    void updateDevice(MachineId id, const DeviceInfo& device);

    int currentRow() const { return m_rows.empty() ? -1 : m_current; }
    void setCurrentRow(int row);
    /// Null while there is no device.
    const DeviceInfo* currentDevice() const;
    MachineId currentMachine() const;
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
    void showWaiting(MachineId id, const QString& said);
    void join(MachineId id, const DeviceList& list);
    void fail(MachineId id, const std::string& reason);
    void remove(MachineId id);
    void tickCurrentAlone();
    void rowsChanged();

    ExecutorFactory m_factory;
    std::string m_preferred;
    MessageModel& m_messages;
    Mailbox m_mailbox{this};
    std::vector<Machine> m_machines;
    std::vector<Row> m_rows;
    int m_current = 0;
    bool m_several = false;
    bool m_looked = false;
};

} // namespace stridescope
