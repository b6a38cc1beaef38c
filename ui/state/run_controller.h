#pragma once

#include "core/text/progress.h"
#include "ui/state/machine_model.h"
#include "ui/state/run_list_model.h"
#include "ui/state/task_model.h"

#include <QSemaphore>
#include <QTimer>
#include <map>

namespace stridescope {

/// Names one call of start(), so that its caller can tell its runs from any others.
enum class JobId { None = 0 };

/// The one place that knows which run is under way. It hands jobs to the machines' threads, and
/// puts their events into their run list. A new job replaces the one before it.
class RunController : public QObject {
    Q_OBJECT

public:
    enum class Activity { Idle, Preparing, Choosing, Measuring, Stopping, Recorded };

    RunController(SharedCatalogue catalogue, MachineModel& machines, const TaskModel& tasks);
    ~RunController() override;

    /// Runs requests on the chosen machine, in turn, until one fails. A burst of calls starts one
    /// job, the last. The runs of a `standIn` for that machine are drawn beside the others.
    JobId start(RunListModel& runs, std::vector<Request> requests,
                const SharedRecordedDevice& standIn = {});
    /// Ends the job. Its run keeps the finished points.
    void stop();
    /// Ends the job, and ignores whatever it still measures.
    void abandon();

    Activity activity() const;
    bool busy() const { return m_job != nullptr; }
    bool isMeasuring() const { return busy() && activity() != Activity::Recorded; }
    const Progress& progress() const { return m_progress; }

Q_SIGNALS:
    /// The activity or the progress may be another.
    void changed();
    void runStarted(stridescope::JobId job, stridescope::RunId run);
    void runFinished(stridescope::JobId job, stridescope::RunId run);
    /// Comes once for every job, however it ends. `problem` says why it could not start, or could
    /// not be saved.
    void jobEnded(stridescope::JobId job, const QString& problem);
    /// A job's runs are in the history by now, even if it was abandoned earlier.
    void runsSaved();
    /// The machine's thread waits for the receivers, so a repaint here cannot disturb a
    /// measurement.
    void eventsApplied();
    /// A run has sent nothing for a long while, or does so again.
    void silenceChanged(bool silent);

private:
    struct Job;

    void launch();
    void receive(const std::shared_ptr<Job>& job, std::span<const Event> events,
                 const Progress& progress);
    void finish(const std::shared_ptr<Job>& job, const QString& problem);
    void end(const QString& problem);
    void releaseWorkers();
    /// Starts the wait for the next sign of life, or ends it where none is due.
    void watchForSilence();

    SharedCatalogue m_catalogue;
    MachineModel& m_machines;
    const TaskModel& m_tasks;
    Mailbox m_mailbox{this};
    Worker m_player{nullptr};   ///< The thread of all recorded devices, which no driver can block.
    std::shared_ptr<Job> m_job; ///< The newest, until it has ended.
    /// What each thread is doing, which may be a job that was replaced. The player has no machine.
    std::map<std::optional<MachineId>, std::shared_ptr<Job>> m_working;
    std::optional<MachineId> m_machine; ///< That of the newest job.
    std::vector<std::shared_ptr<QSemaphore>> m_paused;
    Progress m_progress;
    QTimer m_debounce;
    QTimer m_silenceTimer;
    bool m_silent = false;
    int m_lastId = 0;
};

} // namespace stridescope
