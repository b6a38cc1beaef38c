#include "ui/state/lesson_controller.h"

#include "core/explain/access_model.h"
#include "core/model/planner.h"
#include "ui/state/long_launch.h"

namespace stridescope {

LessonController::LessonController(SharedCatalogue catalogue, LessonModel& lesson,
                                   RequestModel& request, CodeModel& code,
                                   const MachineModel& machines, RunListModel& runs,
                                   SelectionModel& selection, PlotOptionsModel& plotOptions,
                                   RunController& controller, MessageModel& messages)
    : m_catalogue(std::move(catalogue)), m_lesson(lesson), m_request(request), m_code(code),
      m_machines(machines), m_runs(runs), m_selection(selection), m_plotOptions(plotOptions),
      m_controller(controller), m_messages(messages) {
    connect(&lesson, &LessonModel::moved, this, &LessonController::enterStep);
    connect(&machines, &MachineModel::chosenByUser, this, &LessonController::pictureStepsDevice);
    connect(&lesson, &LessonModel::exploreWanted, this, [this] {
        const Request step = stepRequest();
        m_lesson.pause();
        if (!step.source.empty()) {
            m_code.open(step.source);
        }
        m_request.adopt(step);
        if (step.source.empty()) {
            Q_EMIT m_lesson.explored();
        }
    });
    connect(&lesson, &LessonModel::runWanted, this, &LessonController::runStep);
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
                     m_plotOptions.viewport(), !m_code.source().original().empty()};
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
    if (own->wasEditing && !m_code.document()) {
        m_code.edit();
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
        planRun(*experimentOf(m_lesson.step(), *m_catalogue), {modelGpu()}, request).request;
    request.x = resolved.x;
    request.series = resolved.series;
    return request;
}

void LessonController::pictureStepsDevice() {
    const DeviceInfo* chosen = m_machines.currentDevice();
    const bool differs = m_lesson.isOpen() && deviceFor(m_lesson.step(), chosen, {}) != chosen;
    m_selection.planFor(differs ? std::optional(m_machines.recordedGpu()) : std::nullopt);
}

void LessonController::enterStep() {
    m_job = JobId::None;
    pictureStepsDevice();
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
    if (!m_code.source().original().empty()) {
        m_code.stopEditing();
    }
    if (!step.measures()) {
        return;
    }
    if (!step.holdsCode()) {
        m_request.adopt(stepRequest());
    }
    m_plotOptions.set(step.request.experiment, {step.metric, step.view, step.logarithmic});
    if (const SharedRecord record = m_lesson.progress().record) {
        m_runs.add(record, record->start.recording ? Run::Role::Recording : Run::Role::Current);
    }
}

void LessonController::runStep(SharedRecordedDevice recorded) {
    const LessonStep& step = m_lesson.step();
    const Devices all = m_machines.devicesOfCurrentMachine().devices;
    const DeviceInfo* device = deviceFor(step, m_machines.currentDevice(), all);
    try {
        if (!recorded && device && !device->isRecorded()) {
            measure(step, *device);
            return;
        }
        recorded = recorded ? recorded
                            : standInFor(step, device ? m_machines.currentRecording() : nullptr,
                                         m_catalogue);
        if (!recorded) {
            throw InputError(std::string("This step needs a real ") +
                             (step.needsGpu ? "GPU" : "device") +
                             ", because the lesson has no recording of it.");
        }
        const Request request = recorded->onlyRun()
                                    ? step.request
                                    : requestFor(step, recorded->info().number, {recorded->info()});
        waitFor([&] { return m_controller.start({request}, recorded); });
    } catch (const InputError& error) {
        m_lesson.giveUp(error.what());
    }
}

void LessonController::measure(const LessonStep& step, const DeviceInfo& device) {
    const DeviceList list = m_machines.devicesOfCurrentMachine();
    Request request = requestFor(step, device.number, list.devices);
    request.source.setTrusted(m_lesson.isTrusted());
    const SharedExperiment experiment = experimentOf(step, *m_catalogue);
    const Plan plan = planRun(*experiment, chooseDevices(list, request.devices), request);
    const auto thenRun = [this](const std::function<void()>& agree) {
        return [this, agree] {
            if (m_lesson.isOpen()) {
                agree();
                m_lesson.run(std::nullopt);
            }
        };
    };
    m_messages.clear();
    if (!request.source.isTrusted()) {
        std::vector<MessageModel::Offer> offers{
            {"Trust this lesson, and run it", thenRun([this] { m_lesson.trust(); })}};
        if (!step.recordings.empty()) {
            offers.push_back({"Use its recording", [this] {
                                  if (m_lesson.isOpen()) {
                                      m_lesson.showRecording();
                                  }
                              }});
        }
        m_messages.show("This step runs a kernel that came with the lesson, and a kernel can do "
                        "anything that a program can. Its code is on the Text tab.",
                        offers);
        m_lesson.giveUp({});
    } else if (!std::exchange(m_agreed, false) &&
               askBeforeLongLaunch(*experiment, plan, m_messages, "Choose a recorded device",
                                   thenRun([this] { m_agreed = true; }))) {
        m_lesson.giveUp({});
    } else {
        waitFor([&] { return m_controller.start({request}); });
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
