#pragma once

#include "core/execute/route.h"
#include "core/text/progress.h"
#include "ui/state/worker.h"

#include <QObject>
#include <QTimer>

#include <atomic>
#include <map>

namespace stridescope {

/// Runs requests on worker threads: one for each machine, and one run at a time. Only the newest
/// request waits, and the events of a run that it replaced are dropped. Signals arrive on the
/// window's thread.
class ShelfController : public QObject {
    Q_OBJECT

public:
    explicit ShelfController(QObject* parent = nullptr);
    ~ShelfController() override;

    /// Looks for a machine's devices, and gives its number. The first is 0.
    int addMachine(Route route);
    /// Also gives up a log-in or a place in a queue.
    void removeMachine(int machine);
    const Route& routeOf(int machine) const { return m_machines.at(machine).route; }

    /// Replaces whatever is running or waiting. A burst of calls starts one job, the last. Its
    /// requests run in turn, until one fails.
    void start(int machine, std::vector<Request> requests);
    /// Ends the run, which keeps its finished points.
    void stop();
    /// Ends the run, and drops whatever it still has to say.
    void abandon();
    bool busy() const { return m_working || m_waiting.has_value(); }
    const Progress& progress() const { return m_progress; }

Q_SIGNALS:
    void devicesFound(int machine, const stridescope::DeviceList& list);
    /// A run has measured something new about a device.
    void deviceMeasured(int machine, const stridescope::DeviceInfo& device);
    void machineSaid(int machine, const QString& text);
    void machineFailed(int machine, const QString& reason);
    /// Emitted between timed launches, a few times a second at most. The worker waits for the
    /// receivers, so what they repaint here cannot disturb a measurement.
    void eventsArrived(const std::vector<stridescope::Event>& events);
    void refused(const QString& reason);
    /// The run was told to stop long ago, and has not.
    void stuck();
    void busyChanged();

private:
    struct Mailbox;
    class Job;

    struct Machine {
        Route route;
        std::unique_ptr<Worker> worker;
        std::stop_source connecting;
    };

    struct Order {
        int machine = 0;
        std::vector<Request> requests;
    };

    void launch();
    void finish(int run, const QString& refusal);

    std::shared_ptr<Mailbox> m_mailbox;
    std::vector<Machine> m_machines;
    QTimer m_debounce;
    QTimer m_patience;
    std::stop_source m_stop;
    std::stop_source m_replaced;
    std::optional<Order> m_waiting;
    Progress m_progress;
    int m_run = 0;
    int m_machine = 0; ///< That of the latest order.
    bool m_working = false;
};

} // namespace stridescope
