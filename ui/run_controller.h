#pragma once

#include "core/run/executor.h"
#include "core/run/progress.h"

#include <QObject>
#include <QThreadPool>
#include <QTimer>

namespace stridescope {

/// Runs requests on one worker thread. Only the newest request waits, and the events of a run
/// that it replaced are dropped. Signals arrive on the window's thread.
class RunController : public QObject {
    Q_OBJECT
public:
    explicit RunController(QObject* parent = nullptr);
    ~RunController() override;

    void discover();
    /// Replaces whatever is running or waiting. A burst of calls starts one run, the last.
    void start(const Request& request);
    /// Ends the run, which keeps its finished points.
    void stop();
    bool busy() const { return m_working || m_waiting.has_value(); }
    const Progress& progress() const { return m_progress; }

Q_SIGNALS:
    void devicesFound(const stridescope::DeviceList& list);
    /// Emitted between timed launches, a few times a second at most. The worker waits for the
    /// receivers, so what they repaint here cannot disturb a measurement.
    void eventsArrived(const std::vector<stridescope::Event>& events);
    void refused(const QString& reason);
    void busyChanged();

private:
    void launch();
    void work(const Request& request, int run, const std::stop_token& stop);
    void deliver(std::vector<Event> events, const Progress& progress, int run,
                 const std::stop_token& stop);

    QThreadPool m_pool;
    QTimer m_debounce;
    std::unique_ptr<Executor> m_executor; ///< Touched by the worker alone.
    std::stop_source m_stop;
    std::optional<Request> m_waiting;
    Progress m_progress;
    int m_run = 0;
    bool m_working = false;
};

} // namespace stridescope
