#include "ui/state/lesson_controller.h"

#include "core/explain/access_model.h"
#include "core/model/planner.h"
#include "ui/state/long_launch.h"

namespace stridescope {

LessonController::LessonController(Services& services, LessonModel& lesson, Workspace& work,
                                   Workspace& own)
    : m_shared(services), m_lesson(lesson), m_work(work), m_own(own) {
    connect(&lesson, &LessonModel::moved, this, &LessonController::enterStep);
    connect(&services.machines, &MachineModel::changed, this, &LessonController::followDevice);
    connect(&lesson, &LessonModel::exploreWanted, this, [this] {
        const Request step = stepRequest();
        const DeviceInfo* device = m_shared.machines.currentDevice();
        if (m_lesson.step().needsNvidia && !(device && device->isNvidia())) {
            m_shared.machines.setCurrentRow(m_shared.machines.recordedGpuRow());
        }
        m_lesson.pause();
        if (!step.source.empty()) {
            m_own.code.open(step.source);
        }
        m_own.request.adopt(step);
        if (step.source.empty()) {
            Q_EMIT m_lesson.explored();
        }
    });
    connect(&lesson, &LessonModel::runWanted, this, &LessonController::runStep);
    connect(&services.controller, &RunController::runFinished, this, &LessonController::conclude);
    connect(&services.controller, &RunController::jobEnded, this,
            [this](JobId job, const QString& problem) {
                if (job == m_job) {
                    m_lesson.giveUp(problem.toStdString());
                }
            });
}

Request LessonController::stepRequest() const {
    Request request = m_lesson.step().request;
    const Request resolved =
        planRun(*experimentOf(m_lesson.step(), *m_shared.catalogue), {modelGpu()}, request).request;
    request.x = resolved.x;
    request.series = resolved.series;
    return request;
}

void LessonController::followDevice() {
    if (m_lesson.isOpen()) {
        const DeviceInfo* chosen = m_shared.machines.currentDevice();
        m_work.request.setDevices(m_shared.machines.chosen(), m_shared.machines.currentRecording());
        m_work.selection.planFor(deviceFor(m_lesson.step(), chosen, {}) != chosen
                                     ? std::optional(m_shared.machines.recordedGpu())
                                     : std::nullopt);
    }
}

void LessonController::enterStep() {
    m_job = JobId::None;
    m_work.block.close();
    if (std::exchange(m_wasOpen, m_lesson.isOpen()) || m_lesson.isOpen()) {
        m_shared.controller.abandon();
    }
    if (!m_lesson.isOpen()) {
        m_own.runs.takeKeptRuns(m_work.runs);
        return;
    }
    const LessonStep& step = m_lesson.step();
    // An earlier curve would give the answer away.
    m_work.runs.clearChart();
    // The offer comes only at the start, which may also open a lesson.
    if (m_shared.messages.topic() != MessageModel::Topic::Recovery) {
        m_shared.messages.clear();
    }
    m_work.code.stopEditing();
    followDevice();
    if (const std::optional<StepWatch>& watch = step.watch) {
        m_work.block.open({subjectOf(
            *declaredExperiment(*m_shared.catalogue, watch->experiment, watch->source)->file,
            {.params = watch->values})});
        m_work.block.begin({watch->launch, watch->block, watch->thread, watch->order, watch->pace});
    }
    if (!step.measures()) {
        return;
    }
    if (!step.holdsCode()) {
        m_work.request.adopt(stepRequest());
    }
    m_work.plotOptions.set(step.request.experiment, {step.metric, step.view, step.logarithmic});
    if (const SharedRecord record = m_lesson.progress().record) {
        m_work.runs.add(record,
                        record->start.recording ? Run::Role::Recording : Run::Role::Current);
    }
}

void LessonController::runStep(SharedRecordedDevice recorded) {
    const LessonStep& step = m_lesson.step();
    const Devices all = m_shared.machines.devicesOfCurrentMachine().devices;
    const DeviceInfo* device = deviceFor(step, m_shared.machines.currentDevice(), all);
    try {
        if (!recorded && device && device->isReal()) {
            measure(step, *device);
            return;
        }
        recorded = recorded
                       ? recorded
                       : standInFor(step, device ? m_shared.machines.currentRecording() : nullptr,
                                    m_shared.catalogue);
        if (!recorded) {
            throw InputError(std::string("This step needs a real ") +
                             (step.needsGpu ? "GPU" : "device") +
                             ", because the lesson has no recording of it.");
        }
        start(requestOn(*recorded, step), recorded);
    } catch (const InputError& error) {
        m_lesson.giveUp(error.what());
    }
}

void LessonController::measure(const LessonStep& step, const DeviceInfo& device) {
    const DeviceList list = m_shared.machines.devicesOfCurrentMachine();
    Request request = requestFor(step, device.number, list.devices);
    request.source.setTrusted(m_lesson.isTrusted());
    const SharedExperiment experiment = experimentOf(step, *m_shared.catalogue);
    const Plan plan = planRun(*experiment, chooseDevices(list, request.devices), request);
    const auto thenRun = [this](const std::function<void()>& agree) {
        return [this, agree] {
            if (m_lesson.isOpen()) {
                agree();
                m_lesson.run(std::nullopt);
            }
        };
    };
    m_shared.messages.clear();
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
        m_shared.messages.show(
            "This step runs a kernel that came with the lesson, and a kernel can do "
            "anything that a program can. Its code is on the Text tab.",
            offers);
        m_lesson.giveUp({});
    } else if (!std::exchange(m_agreed, false) &&
               askBeforeLongLaunch(*experiment, plan, m_shared.messages, "Choose a recorded device",
                                   thenRun([this] { m_agreed = true; }))) {
        m_lesson.giveUp({});
    } else {
        start(request);
    }
}

void LessonController::start(const Request& request, const SharedRecordedDevice& recorded) {
    // Starting ends the job before it, which must not end the new wait.
    m_job = JobId::None;
    m_job = m_shared.controller.start(m_work.runs, {request}, recorded);
}

void LessonController::conclude(JobId job, RunId run) {
    if (job == m_job && m_lesson.progress().waiting) {
        m_lesson.conclude(m_work.runs.find(run)->record);
        if (const std::optional<std::size_t> point = m_lesson.progress().outcome->point) {
            m_work.selection.select(run, *point);
        }
    }
}

} // namespace stridescope
