#include "ui/window/lesson_commands.h"

#include "core/explain/access_model.h"
#include "core/model/planner.h"
#include "core/system/files.h"
#include "core/teach/lesson_file.h"
#include "ui/catalogue.h"
#include "ui/forms/experiment_form.h"
#include "ui/kernel/kernel_panel.h"
#include "ui/lessons/step_dialog.h"
#include "ui/machines/device_list.h"
#include "ui/results/results_pane.h"
#include "ui/status/banner.h"
#include "ui/window/file_commands.h"
#include "ui/window/recording_commands.h"
#include "ui/window/run_commands.h"
#include "ui/window/side_panel.h"

#include <QAction>
#include <QMainWindow>

namespace stridescope {

LessonCommands::LessonCommands(Parts& parts, RunCommands& runs, RecordingCommands& recordings,
                               FileCommands& files)
    : QObject(&parts.window), m_parts(parts), m_runs(runs), m_recordings(recordings),
      m_files(files) {
    LessonModel& walk = parts.walk;
    connect(&walk, &LessonModel::moved, this, &LessonCommands::enterStep);
    connect(&walk, &LessonModel::runWanted, this, &LessonCommands::runStep);
    connect(&walk, &LessonModel::replayWanted, &recordings,
            qOverload<const RunRecord&>(&RecordingCommands::replay));
    connect(&runs, &RunCommands::finished, this, &LessonCommands::conclude);
    connect(&recordings, &RecordingCommands::replayed, this, &LessonCommands::conclude);
    connect(&runs, &RunCommands::started, &walk, [&walk] { walk.giveUp({}); });
    connect(&parts.controller, &ShelfController::refused, &walk,
            [&walk](const QString& reason) { walk.giveUp(reason.toStdString()); });
    const auto giveUpIfIdle = [this] {
        if (!m_parts.controller.busy() && !m_recordings.isReplaying()) {
            m_parts.walk.giveUp({});
        }
    };
    connect(&parts.controller, &ShelfController::busyChanged, this, giveUpIfIdle);
    connect(&recordings, &RecordingCommands::replayingChanged, this, giveUpIfIdle);
    connect(parts.actions.saveStep, &QAction::triggered, this, &LessonCommands::saveStep);
    connect(parts.actions.saveLesson, &QAction::triggered, this, [this] {
        m_files.askToSave("Save the lesson", "lesson", "json",
                          [text = lessonFileText(m_parts.walk.lesson(), *windowCatalogue())](
                              const QString& path) { writeFile(path.toStdString(), text); });
    });
}

void LessonCommands::enterStep() {
    if (m_parts.walk.isOpen()) {
        const LessonStep& step = m_parts.walk.step();
        const Experiment& experiment = windowCatalogue()->named(step.request.experiment);
        const Request resolved = planRun(experiment, {modelGpu()}, step.request).request;
        Request request = step.request;
        request.x = resolved.x;
        request.series = resolved.series;
        // An earlier curve would give the answer away.
        m_parts.controller.abandon();
        m_parts.shelf.clearChart();
        m_parts.banner->hide();
        m_parts.form->stateOf(experiment).adopt(request);
        m_parts.form->select(experiment);
        m_parts.side->kernel().stopEditing();
        m_parts.results->setOptions(experiment.id, {step.metric, step.view, step.logarithmic});
    }
    m_recordings.follow();
    if (const auto record = m_parts.walk.isOpen() ? m_parts.walk.progress().record : nullptr) {
        m_parts.shelf.restore(record);
    }
}

void LessonCommands::runStep() {
    const LessonStep& step = m_parts.walk.step();
    const DeviceInfo* device = m_parts.devices->currentDevice();
    if (!device && !step.recordings.empty()) {
        m_parts.walk.showRecording();
        return;
    }
    try {
        if (!device) {
            throw InputError(
                "There is no device to run this step on, and the lesson has no recording of it.");
        }
        m_runs.start(requestFor(step, device->number, m_parts.devices->listOfMachine().devices));
    } catch (const InputError& error) {
        m_parts.walk.giveUp(error.what());
    }
}

void LessonCommands::conclude(const std::shared_ptr<const RunRecord>& record) {
    if (m_parts.walk.isOpen() && m_parts.walk.progress().waiting) {
        m_parts.walk.conclude(record);
        if (const std::optional<std::size_t> point = m_parts.walk.progress().outcome->point) {
            m_parts.focus.select(record, *point);
        }
    }
}

void LessonCommands::saveStep() {
    auto* dialog =
        new StepDialog(*m_parts.shelf.lead(),
                       m_parts.walk.isOpen() ? std::optional(m_parts.walk.lesson()) : std::nullopt,
                       &m_parts.window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        const Lesson lesson = dialog->lesson();
        // Opened first, so that a cancelled or failed save loses nothing.
        m_parts.walk.open(lesson);
        m_parts.walk.goTo(lesson.steps.size() - 1);
        m_parts.actions.saveLesson->trigger();
    });
    dialog->open();
}

} // namespace stridescope
