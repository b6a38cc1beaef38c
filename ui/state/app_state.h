#pragma once

#include "ui/state/file_opener.h"
#include "ui/state/history_model.h"
#include "ui/state/lesson_controller.h"
#include "ui/state/unsaved_offers.h"

namespace stridescope {

/// All the state of one window. It builds the models and connects them. Only the window sees the
/// whole of it; each panel is handed the models that it needs.
class AppState : public QObject, public Services {
public:
    AppState(const SharedCatalogue& experiments, const QString& preferencesPath,
             const ExecutorFactory& factory);

    /// The one that the window shows.
    Workspace& active() { return lesson.isOpen() ? ofLesson : own; }
    const Workspace& active() const { return lesson.isOpen() ? ofLesson : own; }
    /// Runs the sliders' request as soon as the devices are known.
    void runAtStart() { m_runAtStart = true; }
    /// Whether a run or any background work is under way.
    bool busy() const {
        return controller.busy() || tasks.busy() || active().traces.busy() || exercises.busy() ||
               program.busy() || active().block.busy();
    }
    /// Runs the text of the open kernel file as a whole program from now on.
    void openAsProgram();
    /// Keeps the selected run on the chart, and in the history.
    void pin();
    /// Puts all that was typed on the disk. Gives the reason if some of it is not there.
    QString keepWork();
    /// Writes the models' choices to the preferences.
    void remember();

    // Each may refer only to those above it.
    MessageModel hints; ///< For a newcomer. They stay while messages come and go.
    Workspace own{*this};
    Workspace ofLesson{*this, &own};
    ProgramModel program{simulations, messages, own.block};
    UnsavedOffers unsaved{own.code, program};
    HistoryModel history{catalogue, tasks};
    CourseModel course;
    LessonModel lesson{*catalogue, course};
    ExerciseModel exercises{own.code, own.block, program, course, machines, messages, simulations};
    FileOpener opener;

private:
    void runOnNewMachine(MachineId machine);
    void connectProgram();
    void welcome();
    void offerRecordedGpu();

    LessonController m_lessonController{*this, lesson, ofLesson, own};
    bool m_runAtStart = false;
};

} // namespace stridescope
