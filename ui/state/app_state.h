#pragma once

#include "ui/state/explore_controller.h"
#include "ui/state/file_opener.h"
#include "ui/state/history_model.h"
#include "ui/state/lesson_controller.h"
#include "ui/state/preferences.h"
#include "ui/state/trace_model.h"
#include "ui/state/unsaved_offers.h"

namespace stridescope {

/// All the state of one window. It builds the models and connects them. Only the window sees the
/// whole of it; each panel is handed the models that it needs.
class AppState : public QObject {
public:
    /// With an empty `preferencesPath` nothing is remembered. `factory` gives each machine's
    /// executor.
    AppState(const SharedCatalogue& catalogue, const QString& preferencesPath,
             const ExecutorFactory& factory);

    /// Runs the sliders' request as soon as the devices are known.
    void runAtStart() { m_runAtStart = true; }
    /// Whether a run or any background work is under way.
    bool busy() const {
        return controller.busy() || tasks.busy() || traces.busy() || exercises.busy();
    }
    /// Keeps the selected run on the chart, and in the history.
    void pin();
    /// Puts all that was typed on the disk. Gives the reason if some of it is not there.
    QString keepWork();
    /// Writes the models' choices to the preferences.
    void remember();

    // Each may refer only to those above it.
    Preferences preferences;
    MessageModel messages;
    MessageModel hints; ///< For a newcomer. They stay while messages come and go.
    TaskModel tasks;
    RequestModel request;
    CodeModel code;
    UnsavedOffers unsaved;
    MachineModel machines;
    Simulations simulations;
    RunListModel runs;
    SelectionModel selection;
    PlotOptionsModel plotOptions;
    HistoryModel history;
    CourseModel course;
    LessonModel lesson;
    ExerciseModel exercises;
    RunController controller;
    TraceModel traces;
    FileOpener opener;
    ExploreController explore;

private:
    void followDevices();
    void runOnNewMachine(MachineId machine);
    void welcome();
    void offerRecordedGpu();

    LessonController m_lessonController;
    bool m_runAtStart = false;
};

} // namespace stridescope
