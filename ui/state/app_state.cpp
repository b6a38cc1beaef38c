#include "ui/state/app_state.h"

#include "core/system/system.h"
#include "core/text/device_names.h"
#include "ui/state/strings.h"

namespace stridescope {

AppState::AppState(const SharedCatalogue& experiments, const QString& preferencesPath,
                   const ExecutorFactory& factory)
    : Services(experiments, preferencesPath, factory),
      course(catalogue, preferences.hasFile() ? system::stateFolder() / "course" : "", messages),
      opener(
          *this, [this]() -> RunListModel& { return active().runs; }, lesson, exercises) {
    const auto show = [this](const QString& text) { messages.show(text); };
    connect(&history, &HistoryModel::failed, this, show);
    connect(&tasks, &TaskModel::failed, this, show);

    const auto allowSeveral = [this] {
        machines.allowSeveral(active().request.experiment().spansDevices);
    };
    allowSeveral();
    connect(&own.request, &RequestModel::experimentChanged, this, allowSeveral);
    connect(&own.request, &RequestModel::liveChanged, &ofLesson.request, &RequestModel::setLive);
    connect(&lesson, &LessonModel::moved, this, allowSeveral);
    connect(&machines, &MachineModel::changed, this,
            [this] { own.request.setDevices(machines.chosen(), machines.currentRecording()); });
    connect(&machines, &MachineModel::chosenByUser, this,
            [this] { active().selection.followRequest(); });
    connect(&machines, &MachineModel::joined, this, &AppState::runOnNewMachine);
    connect(&controller, &RunController::runStarted, this, [this] {
        // A connection that had to be made again is ready by now.
        if (controller.isMeasuring() && machines.currentMachine() != MachineId::Local) {
            messages.clear(MessageModel::Topic::Connecting);
        }
    });
    connect(&opener, &FileOpener::runsOpened, this, [this] { active().explore.adoptSelected(); });
    connect(&opener, &FileOpener::sourceRead, this,
            [this](const Source& source, const QString& path) {
                own.code.open(source, path.toStdString());
            });
    connect(&own.code, &CodeModel::opened, &unsaved, &UnsavedOffers::offer);
    connect(&own.code, &CodeModel::opening, this, [this] {
        lesson.pause();
        own.block.close();
        controller.abandon();
        own.runs.clearChart();
        hints.clear();
        messages.clear(MessageModel::Topic::General);
    });
    connect(&history, &HistoryModel::renamed, this, [this](const RunRecord& head) {
        RunListModel& runs = active().runs;
        if (const Run* run = runs.find(head.start)) {
            runs.rename(run->id, head.name);
        }
    });
    connectProgram();
    own.request.restore(preferences);
    if (const SharedRecordedDevice recorded = machines.preferredRecording()) {
        // It is read while the window is being built.
        tasks.start({}, this, [recorded, &experiment = own.request.experiment()](const Task&) {
            recorded->find(experiment);
            return [] {};
        });
    }
    opener.reopenRecordings(preferences.get(preference::recordings));
    opener.relistCourseFiles(preferences.get(preference::courseFiles));
    exercises.setLanguage(preferences.get(preference::solvesInCuda) ? Language::Cuda
                                                                    : Language::OpenCl);
}

void AppState::connectProgram() {
    connect(&opener, &FileOpener::programChosen, this, [this](const QString& path) {
        lesson.pause();
        own.block.close();
        program.open(path.toStdString());
    });
    connect(&program, &ProgramModel::opened, &unsaved, &UnsavedOffers::offer);
    connect(&program, &ProgramModel::experimentMade, this, [this](const QString& path) {
        // The GPU that was chosen for the program is meant for its kernel too.
        for (int row = 0; row < machines.rowCount() && !program.device().empty(); ++row) {
            machines.deviceAt(row).simulatedAs == program.device() ? machines.setCurrentRow(row)
                                                                   : void();
        }
        opener.open({path});
    });
    connect(&own.code, &CodeModel::opened, this, [this] { program.setInFront(false); });
}

void AppState::openAsProgram() {
    if (!own.code.findings().isProgram) {
        return;
    }
    Document& document = *own.code.document();
    if (const std::filesystem::path path = document.path(); !path.empty()) {
        document.saveAs(path);
        document.isModified() ? void() : program.open(path);
    } else if (program.openText(document.source())) {
        document.setText("");
    }
}

void AppState::runOnNewMachine(MachineId machine) {
    const bool atStart = std::exchange(m_runAtStart, false);
    if (lesson.isOpen()) {
        return;
    }
    if (machine != MachineId::Local) {
        own.explore.runIfLive();
    } else if (atStart && messages.topic() != MessageModel::Topic::Recovery) {
        // Not over an offer to recover a run: this may be the very run that crashed.
        own.explore.resume(preferences.get(preference::lastRunWentWrong));
        offerRecordedGpu();
        welcome();
    }
}

void AppState::welcome() {
    if (!preferences.get(preference::experiment).isEmpty()) {
        return;
    }
    hints.show(
        "Each point shows how fast the same data is read in a different order, and higher is "
        "faster. Click a point to see why, or move a slider and watch the curve change.");
    // It describes the first experiment alone.
    connect(&own.request, &RequestModel::experimentChanged, &hints, [this] { hints.clear(); });
    connect(&lesson, &LessonModel::moved, &hints, [this] { hints.clear(); });
}

void AppState::offerRecordedGpu() {
    const int row = machines.rowToOffer();
    if (row >= 0 && !own.request.isRecorded() && preferences.get(preference::device).isEmpty() &&
        messages.text().isEmpty()) {
        messages.show("No GPU was found, so this curve is measured on your CPU. To see how a GPU "
                      "behaves, explore a recording of a real one.",
                      {{"Use the recorded " + qt(shortName(machines.deviceAt(row))),
                        [this] { machines.setCurrentRow(machines.rowToOffer()); }}});
    }
}

void AppState::pin() {
    RunListModel& runs = active().runs;
    if (!runs.canPin()) {
        return;
    }
    const auto keep = [this, start = runs.selectedRecord()->start] { history.keep(start); };
    if (!runs.selectedRecord()->start.recording) {
        // A run reaches the history only when its job ends.
        controller.busy() ? void(connect(&controller, &RunController::runsSaved, this, keep,
                                         Qt::SingleShotConnection))
                          : keep();
    }
    runs.pinSelected();
}

QString AppState::keepWork() {
    return (own.code.keep() + program.keep() + ofLesson.code.keep() + "\n" + course.save())
        .trimmed();
}

void AppState::remember() {
    own.request.save(preferences);
    preferences.set(preference::courseFiles, opener.courseFiles());
    preferences.set(preference::solvesInCuda, exercises.language() == Language::Cuda);
    preferences.set(preference::lastRunWentWrong, own.explore.wentWrong());
    if (const DeviceInfo* device = machines.currentDevice(); device && device->host.empty()) {
        preferences.set(preference::device, qt(machines.lastingName(machines.currentRow())));
    }
    preferences.set(preference::recordings,
                    machines.recordingFiles() + opener.unopenedRecordings());
}

} // namespace stridescope
