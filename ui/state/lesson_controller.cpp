#include "ui/state/lesson_controller.h"

#include "core/explain/access_model.h"
#include "core/model/planner.h"
#include "ui/state/long_launch.h"

namespace stridescope {

LessonController::LessonController(LessonModel& lesson, RequestModel& request,
                                   KernelEditModel& edit, const MachineModel& machines,
                                   RunListModel& runs, SelectionModel& selection,
                                   PlotOptionsModel& plotOptions, RunController& controller,
                                   MessageModel& messages)
    : m_lesson(lesson), m_request(request), m_edit(edit), m_machines(machines), m_runs(runs),
      m_selection(selection), m_plotOptions(plotOptions), m_controller(controller),
      m_messages(messages) {
    connect(&lesson, &LessonModel::moved, this, &LessonController::enterStep);
    connect(&lesson, &LessonModel::exploreWanted, this, [this] {
        const Request step = stepRequest();
        m_lesson.pause();
        m_request.adopt(step);
    });
    connect(&lesson, &LessonModel::runWanted, this, &LessonController::runStep);
    connect(&lesson, &LessonModel::replayWanted, this, [this](const RunRecord& recording) {
        waitFor([&] { return m_controller.replay(recording); });
    });
    connect(&controller, &RunController::runFinished, this, &LessonController::conclude);
    connect(&controller, &RunController::jobEnded, this, [this](JobId job, const QString& problem) {
        if (job == m_job) {
            m_lesson.giveUp(problem.toStdString());
        }
    });
}

void LessonController::putOwnWorkAside() {
    if (!std::exchange(m_inLesson, true) && m_runs.selected()) {
        m_ownWork = {m_request.snapshot(), m_runs.snapshot(), m_plotOptions.options(),
                     m_plotOptions.viewport(), m_edit.isEditing()};
    }
}

void LessonController::bringOwnWorkBack() {
    m_inLesson = false;
    const std::optional<OwnWork> own = std::exchange(m_ownWork, std::nullopt);
    if (!own) {
        return;
    }
    m_controller.abandon();
    m_request.restore(own->request);
    if (own->wasEditing && !m_edit.isEditing()) {
        m_edit.beginEditing();
    }
    m_runs.restore(own->runs);
    if (const SharedRecord record = m_runs.selectedRecord()) {
        m_plotOptions.set(record->start.request.experiment, own->options);
        m_plotOptions.setViewport(own->viewport);
    }
}

Request LessonController::stepRequest() const {
    Request request = m_lesson.step().request;
    const Request resolved =
        planRun(m_request.catalogue().named(request.experiment), {modelGpu()}, request).request;
    request.x = resolved.x;
    request.series = resolved.series;
    return request;
}

void LessonController::enterStep() {
    m_job = JobId::None;
    if (!m_lesson.isOpen()) {
        m_runs.removeRecordings();
        bringOwnWorkBack();
        return;
    }
    const LessonStep& step = m_lesson.step();
    m_controller.abandon();
    putOwnWorkAside();
    // An earlier curve would give the answer away.
    m_runs.clearChart();
    // The offer comes only at the start, which may also open a lesson.
    if (m_messages.topic() != MessageModel::Topic::Recovery) {
        m_messages.clear();
    }
    m_request.adopt(stepRequest());
    m_edit.stopEditing();
    m_plotOptions.set(step.request.experiment, {step.metric, step.view, step.logarithmic});
    if (const SharedRecord record = m_lesson.progress().record) {
        m_runs.add(record, isReplay(record->start) ? Run::Role::Recording : Run::Role::Current);
    }
}

bool LessonController::canAnswer(const LessonStep& step) const {
    if (!m_request.isRecorded()) {
        return true;
    }
    const RecordedPoints* recorded =
        m_machines.currentRecording()->find(m_request.catalogue().named(step.request.experiment));
    try {
        const Plan plan = m_request.plan(step.request);
        return step.devices == 1 &&
               std::ranges::all_of(step.request.settings,
                                   [&](const auto& setting) {
                                       return plan.request.settings.at(setting.first) ==
                                              setting.second;
                                   }) &&
               std::ranges::all_of(plan.points, [&](const PlannedPoint& point) {
                   return recorded->find(point.params);
               });
    } catch (const InputError&) {
        return false;
    }
}

void LessonController::runStep() {
    const LessonStep& step = m_lesson.step();
    const DeviceInfo* device = m_machines.currentDevice();
    if (const RunRecord* own = m_request.isRecorded() ? recordingOn(step, *device) : nullptr) {
        waitFor([&] { return m_controller.replay(*own); });
        return;
    }
    if (!step.recordings.empty() && (!device || !canAnswer(step))) {
        m_lesson.showRecording();
        return;
    }
    try {
        if (!device) {
            throw InputError(
                "There is no device to run this step on, and the lesson has no recording of it.");
        }
        const Request request =
            requestFor(step, device->number, m_machines.devicesOfCurrentMachine().devices);
        const Experiment& experiment = m_request.catalogue().named(request.experiment);
        const Plan plan =
            device->isRecorded()
                ? m_request.plan(request)
                : planRun(experiment,
                          chooseDevices(m_machines.devicesOfCurrentMachine(), request.devices),
                          request);
        const auto agree = [this] {
            if (m_lesson.isOpen()) {
                m_agreed = true;
                m_lesson.run(std::nullopt);
            }
        };
        m_messages.clear();
        if (!std::exchange(m_agreed, false) &&
            askBeforeLongLaunch(experiment, plan, m_messages, "Choose a recorded device", agree)) {
            m_lesson.giveUp({});
            return;
        }
        waitFor([&] { return m_controller.start({request}); });
    } catch (const InputError& error) {
        m_lesson.giveUp(error.what());
    }
}

void LessonController::waitFor(const std::function<JobId()>& start) {
    // Starting ends the job before it, which must not end the new wait.
    m_job = JobId::None;
    m_job = start();
}

void LessonController::conclude(JobId job, RunId run) {
    if (job == m_job && m_lesson.progress().waiting) {
        m_lesson.conclude(m_runs.find(run)->record);
        if (const std::optional<std::size_t> point = m_lesson.progress().outcome->point) {
            m_selection.select(run, *point);
        }
    }
}

} // namespace stridescope
