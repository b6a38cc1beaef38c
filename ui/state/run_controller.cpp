#include "ui/state/run_controller.h"

#include "core/execute/recorded_executor.h"
#include "ui/state/run_job.h"
#include "ui/state/strings.h"

namespace stridescope {

struct RunController::Job {
    RunListModel& runs;
    std::optional<MachineId> machine; ///< Nothing for a recorded device.
    std::vector<Request> requests;
    SharedRecordedDevice recorded;
    Run::Role role = Run::Role::Current;
    JobId id = JobId::None;
    RunId run = RunId::None; ///< The latest that it has started.
    bool launched = false;
    std::stop_source stop;
    std::stop_source replaced;
};

RunController::RunController(SharedCatalogue catalogue, MachineModel& machines,
                             const TaskModel& tasks)
    : m_catalogue(std::move(catalogue)), m_machines(machines), m_tasks(tasks) {
    m_debounce.setSingleShot(true);
    m_debounce.setInterval(15);
    m_silenceTimer.setSingleShot(true);
    m_silenceTimer.setInterval(10'000);
    connect(&m_debounce, &QTimer::timeout, this, &RunController::launch);
    connect(&m_silenceTimer, &QTimer::timeout, this, [this] {
        // A worker that we are holding up is not silent of its own accord.
        if (!m_paused.empty()) {
            m_silenceTimer.start();
            return;
        }
        m_silent = true;
        Q_EMIT silenceChanged(true);
    });
    connect(&tasks, &TaskModel::changed, this, &RunController::releaseWorkers);
    connect(&machines, &MachineModel::removed, this, [this](MachineId machine) {
        if (machine == m_machine) {
            stop();
        }
    });
}

RunController::~RunController() {
    m_mailbox.close();
    if (m_job) {
        m_job->stop.request_stop();
    }
}

JobId RunController::start(RunListModel& runs, std::vector<Request> requests,
                           const SharedRecordedDevice& standIn) {
    const SharedRecordedDevice recorded = standIn ? standIn : m_machines.currentRecording();
    const auto job = std::make_shared<Job>(
        Job{runs, recorded ? std::nullopt : std::optional(m_machines.currentMachine()),
            std::move(requests), recorded, standIn ? Run::Role::Recording : Run::Role::Current});
    m_debounce.start();
    job->id = static_cast<JobId>(++m_lastId);
    m_machine = job->machine;
    m_progress = {};
    if (const std::shared_ptr<Job> old = std::exchange(m_job, job)) {
        old->replaced.request_stop();
        old->stop.request_stop();
        Q_EMIT jobEnded(old->id, {});
    }
    launch();
    watchForSilence();
    Q_EMIT changed();
    return job->id;
}

void RunController::stop() {
    if (m_job && m_job->launched) {
        m_job->stop.request_stop();
        Q_EMIT changed();
    } else {
        abandon();
    }
}

void RunController::abandon() {
    if (m_job) {
        m_job->stop.request_stop();
        end({});
    }
}

RunController::Activity RunController::activity() const {
    if (!m_job) {
        return Activity::Idle;
    }
    if (m_job->recorded) {
        return Activity::Recorded;
    }
    if (m_job->stop.stop_requested()) {
        return Activity::Stopping;
    }
    if (m_progress.searchPercent()) {
        return Activity::Choosing;
    }
    if (m_job->run != RunId::None) {
        return Activity::Measuring;
    }
    return m_job->requests.back().tune ? Activity::Choosing : Activity::Preparing;
}

void RunController::launch() {
    // Only the job's own machine can hold it up.
    if (!m_job || m_debounce.isActive() || !m_working.emplace(m_job->machine, m_job).second) {
        return;
    }
    const std::shared_ptr<Job> job = m_job;
    job->launched = true;
    RunJob work{job->requests, job->recorded != nullptr, job->stop.get_token(),
                job->replaced.get_token()};
    work.deliver = [this, job, mailbox = m_mailbox, stop = work.stop](std::vector<Event> events,
                                                                      const Progress& progress) {
        const auto mayGoOn = std::make_shared<QSemaphore>();
        mailbox.post([this, job, events = std::move(events), progress, mayGoOn] {
            receive(job, events, progress);
            if (job->machine == MachineId::Local) {
                m_paused.push_back(mayGoOn);
                releaseWorkers();
            } else {
                mayGoOn->release();
            }
        });
        // A window that is closing will never answer, and it stops the job first.
        const std::stop_callback wake(stop, [mayGoOn] { mayGoOn->release(); });
        mayGoOn->acquire();
    };
    const auto carryOut = [this, job, work, catalogue = m_catalogue,
                           mailbox = m_mailbox](std::unique_ptr<Executor>& executor) {
        if (job->recorded) {
            executor = makeRecordedExecutor(catalogue, job->recorded);
        }
        // A machine that was disconnected meanwhile has no executor.
        const QString problem = executor ? qt(work.runOn(*executor)) : QString();
        mailbox.post([this, job, problem] { finish(job, problem); });
    };
    if (job->machine) {
        m_machines.post(*job->machine, carryOut);
    } else {
        m_player.post(carryOut);
    }
}

void RunController::releaseWorkers() {
    // Background work takes a core and memory bandwidth from a measurement on this machine, so
    // the measurement waits for it between two points.
    if (!m_tasks.busy()) {
        for (const std::shared_ptr<QSemaphore>& mayGoOn : std::exchange(m_paused, {})) {
            mayGoOn->release();
        }
    }
}

void RunController::receive(const std::shared_ptr<Job>& job, std::span<const Event> events,
                            const Progress& progress) {
    if (const auto* device = std::get_if<DeviceInfo>(&events.back()); device && job->machine) {
        m_machines.updateDevice(*job->machine, *device);
    }
    if (job != m_job) {
        return;
    }
    m_progress = progress;
    if (const auto* start = std::get_if<RunStarted>(&events.front())) {
        job->run = job->runs.begin(*start, job->role);
        events = events.subspan(1);
        Q_EMIT runStarted(job->id, job->run);
    }
    watchForSilence();
    job->runs.apply(job->run, events);
    if (!events.empty() && std::holds_alternative<RunFinished>(events.back()) &&
        job->runs.find(job->run)) {
        Q_EMIT runFinished(job->id, job->run);
    }
    Q_EMIT changed();
    Q_EMIT eventsApplied();
}

void RunController::finish(const std::shared_ptr<Job>& job, const QString& problem) {
    m_working.erase(job->machine);
    if (job == m_job) {
        end(problem);
    }
    launch();
    watchForSilence();
    Q_EMIT runsSaved();
}

void RunController::end(const QString& problem) {
    const std::shared_ptr<Job> job = std::exchange(m_job, nullptr);
    job->runs.settle();
    Q_EMIT jobEnded(job->id, problem);
    Q_EMIT changed();
}

void RunController::watchForSilence() {
    // Before its first event a run may be tuning, or waiting in a cluster's queue.
    const auto working = m_working.find(m_machine);
    if (m_machine && working != m_working.end() && working->second->run != RunId::None) {
        m_silenceTimer.start();
    } else {
        m_silenceTimer.stop();
    }
    if (std::exchange(m_silent, false)) {
        Q_EMIT silenceChanged(false);
    }
}

} // namespace stridescope
