#include "ui/state/explore_controller.h"

#include "core/execute/recorded_executor.h"
#include "core/experiments/calibration.h"
#include "core/model/tuning.h"
#include "core/text/notes.h"
#include "core/text/run_text.h"
#include "ui/state/long_launch.h"
#include "ui/state/strings.h"

#include <QTimer>

namespace stridescope {

ExploreController::ExploreController(RequestModel& request, CodeModel& code, MachineModel& machines,
                                     RunListModel& runs, RunController& controller,
                                     MessageModel& messages)
    : m_request(request), m_code(code), m_machines(machines), m_runs(runs),
      m_controller(controller), m_messages(messages) {
    // The question was about other values, or another device.
    connect(&request, &RequestModel::changed, this,
            [this] { m_messages.clear(MessageModel::Topic::LongLaunch); });
    connect(&request, &RequestModel::edited, this, &ExploreController::runIfLive);
    connect(&runs, &RunListModel::selectionMoved, this, &ExploreController::followSelection);
    connect(&controller, &RunController::runStarted, this, &ExploreController::followTuning);
    connect(&controller, &RunController::runFinished, this, [this](JobId job, RunId id) {
        if (const Run* run = m_runs.find(id); run && run->role != Run::Role::Recording) {
            reportEnd(job, *run->record);
            followSearch(*run->record);
        }
    });
    connect(&controller, &RunController::jobEnded, this, [this](JobId, const QString& problem) {
        if (!problem.isEmpty()) {
            m_messages.show(problem);
        }
    });
    connect(&controller, &RunController::silenceChanged, this, &ExploreController::reportSilence);
}

void ExploreController::reportSilence(bool silent) {
    if (!silent) {
        m_messages.clear(MessageModel::Topic::Waiting);
        return;
    }
    // The user's own code is never run at the start.
    m_wentWrong = m_wentWrong || !m_code.document();
    m_messages.show(
        "The device has not answered for 10 s. Either it is busy with a long launch, or its driver "
        "has stopped responding. You can wait, or press Stop and choose smaller values.",
        {}, MessageModel::Topic::Waiting);
}

void ExploreController::resume(bool wentWrong) {
    m_wentWrong = wentWrong;
    if (!wentWrong) {
        runIfLive();
    } else {
        m_messages.show(
            "Your last run crashed or did not finish, so it has not been repeated. Choose smaller "
            "values or another device, or go back to the defaults.",
            {{"Use the defaults", [this] { m_request.reset(); }},
             {"Run it again", [this] { run(); }}});
    }
}

void ExploreController::runIfLive() {
    if (m_request.isLive() &&
        (!m_code.document() ||
         ((m_code.source().isTrusted() || m_machines.isSimulated()) && !m_code.source().empty()))) {
        start(Purpose::FollowControls);
    }
}

void ExploreController::followEdit() {
    const auto current = std::ranges::find(m_runs.runs(), Run::Role::Current, &Run::role);
    if (m_machines.isSimulated() && current != m_runs.runs().end() &&
        current->record->start.request.experiment == m_request.experiment().id &&
        m_startedText != m_code.source().text()) {
        runIfLive();
    }
}

void ExploreController::start(Purpose purpose) {
    if (!m_machines.currentDevice()) {
        return;
    }
    m_startedText = m_code.source().text();
    try {
        m_code.checkNow();
        const Request request = m_request.request();
        std::vector<Request> requests{request};
        m_code.applyTo(requests.back());
        if (m_code.document() && m_request.isRecorded()) {
            m_messages.show(qt(recordedRefusalText(requests.back())) +
                                " The devices are in the left panel.",
                            {{"Use a simulated GPU", [this] {
                                  m_machines.setCurrentRow(m_machines.simulatedRow());
                                  run();
                              }}});
            return;
        }
        // Planned here as well, so that a bad value is refused without ending the run under way.
        const Plan plan = m_request.plan(request);
        requests.back().source.checkSize();
        requests.back().tune = purpose == Purpose::Tune;
        // Code is measured just as the original that it is drawn over.
        const bool isCompared = !m_code.source().original().empty();
        requests.back().hurried = purpose == Purpose::FollowControls && !isCompared;
        if (isCompared && !hasOriginalOf(plan.request)) {
            requests.insert(requests.begin(), request);
        }
        if (purpose == Purpose::Calibrate) {
            requests.insert(requests.begin(), {calibrationId, request.devices});
        }
        submit(plan, [this, requests, purpose] {
            m_code.setLastRun({});
            const JobId job = m_controller.start(m_runs, requests);
            m_tuning = purpose == Purpose::Tune ? job : JobId::None;
            m_calibrating = purpose == Purpose::Calibrate ? job : JobId::None;
        });
    } catch (const InputError& error) {
        m_messages.show(qt(error.what()));
    }
}

void ExploreController::submit(const Plan& plan, const std::function<void()>& begin) {
    m_messages.clear();
    if (m_machines.isSimulated() || !askBeforeLongLaunch(m_request.experiment(), plan, m_messages,
                                                         "Choose smaller values", begin)) {
        begin();
    } else if (m_controller.isMeasuring()) {
        // It is for values that the controls no longer show.
        m_controller.stop();
    }
}

bool ExploreController::hasOriginalOf(const Request& resolved) const {
    const Run* original = m_runs.original();
    return original && original->record->start.request == resolved &&
           std::ranges::equal(original->record->start.devices, m_request.devices(), {},
                              &DeviceInfo::host, &DeviceInfo::host);
}

void ExploreController::adoptSelected() {
    const Request request = m_runs.selectedRecord()->start.request;
    if (m_request.catalogue().find(request.experiment) || request.source == m_code.source()) {
        m_request.adopt(request);
    }
    if (!request.source.empty() && request.source != m_code.source()) {
        const auto open = [this, request] {
            m_request.adopt(request);
            m_code.open(request.source, {}, [request](Document& document) {
                document.replaceText(request.source.text());
            });
            m_request.adopt(request);
        };
        m_messages.show(QString("This run was made with the %1 %2, whose text it holds. That text "
                                "does not run until you open it and press Run.")
                            .arg(request.source.noun(), qt(request.source.name())),
                        {{"Open the text", open}});
    }
}

void ExploreController::repeatSelected() {
    Request request = m_runs.selectedRecord()->start.request;
    adoptSelected();
    request.devices.clear();
    for (const DeviceInfo& device : m_machines.chosen()) {
        request.devices.push_back(device.number);
    }
    if (m_request.isRecorded()) {
        request.settings = {};
    }
    if (!request.source.empty() && request.source == m_code.source()) {
        run();
    }
    if (!request.source.empty() || request.devices.empty()) {
        return;
    }
    try {
        submit(m_request.plan(request), [this, request] { m_controller.start(m_runs, {request}); });
    } catch (const InputError& error) {
        m_messages.show(qt(error.what()));
    }
}

void ExploreController::followSelection() {
    const SharedRecord record = m_runs.selectedRecord();
    if (!record || (record->start.request.experiment == m_request.experiment().id &&
                    record->start.request.x == m_request.choices().x)) {
        return;
    }
    m_request.adopt(record->start.request);
}

void ExploreController::followTuning(JobId job, RunId run) {
    // The original, which runs before an edit, is not tuned.
    const Run* started = m_runs.find(run);
    if (!started) {
        return;
    }
    const SharedRecord record = started->record;
    m_tuningAtStart = tuningOf(*record);
    if (job == m_tuning && record->start.request.source == m_code.source()) {
        m_request.adoptLaunchShape(record->start.request);
    }
}

Tuning ExploreController::tuningOf(const RunRecord& record) const {
    const Experiment* experiment = m_request.catalogue().find(record.start.request.experiment);
    if (!experiment || !experiment->search || record.start.devices.empty()) {
        return {};
    }
    const DeviceInfo& device = record.start.devices.front();
    return tuningOn(device, experiment->id, experiment->search->candidates(device));
}

void ExploreController::followSearch(const RunRecord& record) {
    if (tuningOf(record) != m_tuningAtStart) {
        // Later, so that this run is saved and is not taken for one that was replaced.
        QTimer::singleShot(0, this, &ExploreController::runIfLive);
    }
}

void ExploreController::reportEnd(JobId job, const RunRecord& record) {
    const bool isOwnCode = !record.start.request.source.empty();
    if (!isOwnCode && (record.end.complete || !record.end.failure.empty())) {
        m_wentWrong = !record.end.complete;
    }
    const std::string failure = failureText(record);
    if (!failure.empty()) {
        m_messages.show(qt(failure));
    } else if (const std::int64_t missing = record.count(Status::Unsupported);
               missing > 0 && record.start.recording) {
        m_messages.show(
            QString("This recording has no result for %1 of these %2 points, so they are drawn as "
                    "red crosses. It may have these curves with other values on the sliders.")
                .arg(missing)
                .arg(record.points.size()),
            {{"Use the nearest recorded values", [this] { m_request.moveToRecordedCurves(); }}});
    } else if (job == m_calibrating && record.start.request.experiment == calibrationId) {
        // The run that follows takes its place on the chart.
        for (const Finding& finding : record.end.findings) {
            m_messages.show(qt(finding.text));
        }
    }
    const bool isUnchecked = std::ranges::count(record.notes, Note(NoReference{})) > 0;
    // A lone time is likely to be compared with the one before a change.
    const bool isLoneTimeOnCpu = isOwnCode && record.start.request.source.original().empty() &&
                                 (isUnchecked || (record.points.size() == 1 &&
                                                  record.points.front().status == Status::Ok)) &&
                                 record.start.devices.front().isCpu();
    if (failure.empty() && (isUnchecked || isLoneTimeOnCpu)) {
        m_messages.show(
            qt(trimmed((isLoneTimeOnCpu ? "This time was measured on a CPU, so the gain on a GPU "
                                          "can be very different. "
                                        : "") +
                       (isUnchecked ? noteText(NoReference{}) : ""))));
    }
    if (isOwnCode) {
        m_code.setLastRun(record);
    }
}

} // namespace stridescope
