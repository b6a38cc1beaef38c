#include "ui/state/file_opener.h"

#include "core/compile/source_files.h"
#include "core/experiments/calibration.h"
#include "core/explain/simulated_gpus.h"
#include "core/formats/figure_file.h"
#include "core/formats/file_kind.h"
#include "core/formats/run_file.h"
#include "core/program/project_files.h"
#include "core/store/history.h"
#include "core/store/journal.h"
#include "core/system/encoding.h"
#include "core/system/files.h"
#include "core/teach/exercise_file.h"
#include "core/teach/lesson_file.h"
#include "ui/state/strings.h"

#include <QFile>
#include <QFileInfo>

namespace stridescope {

struct FileOpener::Content {
    QString name;
    QString path;
    std::optional<Lesson> lesson;
    std::optional<Exercise> exercise;
    std::optional<Figure> figure;
    std::vector<SharedRecord> runs;
    SharedRecordedDevice device;
    std::optional<DeviceInfo> simulated;
    std::optional<Source> source;
    bool isProgram = false;
    QString problem;
};

FileOpener::Content FileOpener::contentOf(const QString& path, bool isJournal,
                                          const SharedCatalogue& catalogue) {
    Content content{QFileInfo(path).fileName(), path};
    content.isProgram = opensAsProgram(path.toStdString());
    if (content.isProgram) {
        return content;
    }
    content.problem = qt(system::encodingNote(path.toStdString()));
    try {
        if (languageOf(path.toStdString())) {
            content.source = loadSource(path.toStdString());
            return content;
        }
        if (namesExerciseFile(path.toStdString())) {
            content.exercise = loadExercise(path.toStdString());
            if (content.exercise->starters.empty()) {
                const std::filesystem::path folder =
                    std::exchange(content.exercise, {})->program->folder;
                content.isProgram = true;
                content.path = QString::fromStdString((folder / "skeleton").string());
                content.problem = QString::fromStdString(
                    "This is the skeleton of the exercise. To see your score, run this in its "
                    "folder: stridescope-cli grade . skeleton --own");
            }
            return content;
        }
        FileKind kind = FileKind::Runs;
        parsedFile(path.toStdString(), [&](std::string_view bytes) {
            kind = kindOf(bytes);
            if (kind == FileKind::Figure) {
                content.figure = parseFigure(bytes, *catalogue);
            } else if (kind == FileKind::Lesson) {
                content.lesson = parseLesson(bytes, *catalogue);
            } else if (kind == FileKind::Runs) {
                keepInHistory(path.toStdString());
                for (RunRecord& record : parseRuns(bytes, *catalogue)) {
                    content.runs.push_back(std::make_shared<RunRecord>(std::move(record)));
                }
            }
        });
        if (kind == FileKind::Recording) {
            content.device = std::make_shared<RecordedDevice>(
                catalogue, std::filesystem::path(QFileInfo(path).absoluteFilePath().toStdString()));
        }
        if (!isJournal && content.runs.size() == 1 &&
            content.runs[0]->start.request.experiment == calibrationId &&
            !content.runs[0]->end.findings.empty() &&
            content.runs[0]->end.findings[0].figures.contains(figures::launchSeconds)) {
            content.simulated = simulatedGpu(QFileInfo(path).absoluteFilePath().toStdString());
        }
        if (isJournal && kind == FileKind::Runs) {
            // A journal goes only once its points are safe elsewhere.
            addToHistory(*content.runs.front());
            QFile::remove(path);
        }
    } catch (const std::exception& error) {
        content.problem = qt(error.what());
    }
    return content;
}

FileOpener::FileOpener(Services& services, std::function<RunListModel&()> runs, LessonModel& lesson,
                       ExerciseModel& exercises)
    : m_catalogue(services.catalogue), m_tasks(services.tasks), m_runs(std::move(runs)),
      m_lesson(lesson), m_exercises(exercises), m_machines(services.machines),
      m_messages(services.messages) {}

void FileOpener::read(const QStringList& paths, bool areJournals) {
    if (paths.empty()) {
        return;
    }
    const QString title = paths.size() == 1 ? "Opening the file…" : "Opening the files…";
    m_tasks.start(title, this,
                  [this, paths, areJournals, catalogue = m_catalogue](const Task& task) {
                      // Nothing is shown until all are read, so that Cancel leaves the window as it
                      // was.
                      std::vector<Content> contents;
                      for (const QString& path : paths) {
                          task.setProgress(static_cast<double>(contents.size()) /
                                           static_cast<double>(paths.size()));
                          contents.push_back(contentOf(path, areJournals, catalogue));
                      }
                      return [this, contents = std::move(contents)] { show(contents); };
                  });
}

void FileOpener::reopenRecordings(const QStringList& paths) {
    for (const QString& path : paths) {
        // The first run is on the preferred one, so that cannot wait.
        const SharedRecordedDevice device = m_machines.prefersRecording(path)
                                                ? contentOf(path, false, m_catalogue).device
                                                : nullptr;
        if (device) {
            m_machines.addRecorded(device);
        } else {
            m_unopenedRecordings << path;
        }
    }
    // The first run would clear a message about a damaged one.
    connect(
        &m_machines, &MachineModel::joined, this,
        [this] {
            for (const QString& path : m_unopenedRecordings) {
                reopenRecording(path);
            }
        },
        Qt::SingleShotConnection);
}

void FileOpener::reopenRecording(const QString& path) {
    m_tasks.start({}, this, [this, path, catalogue = m_catalogue](const Task&) {
        return [this, path, content = contentOf(path, false, catalogue)] {
            m_unopenedRecordings.removeAll(path);
            if (content.simulated) {
                m_machines.recordingFiles().contains(path)
                    ? void()
                    : void(m_machines.addSimulated(*content.simulated));
            } else if (!content.device) {
                m_messages.add(("The recorded device " + content.name +
                                " has been taken off the list. " + content.problem)
                                   .trimmed(),
                               MessageModel::Topic::General);
            } else if (!m_machines.recordingFiles().contains(path)) {
                m_machines.addRecorded(content.device);
            }
        };
    });
}

void FileOpener::relistCourseFiles(const QStringList& paths) {
    m_courseFiles = paths;
    if (paths.empty()) {
        return;
    }
    m_tasks.start({}, this, [this, paths, catalogue = m_catalogue](const Task&) {
        std::vector<Content> contents;
        for (const QString& path : paths) {
            contents.push_back(contentOf(path, false, catalogue));
        }
        return [this, contents = std::move(contents)] {
            for (const Content& content : contents) {
                if (content.lesson) {
                    m_lesson.list(*content.lesson);
                } else if (content.exercise) {
                    m_exercises.list(*content.exercise);
                }
            }
        };
    });
}

void FileOpener::addCourseFile(const QString& path) {
    constexpr qsizetype mostKept = 50;
    const QString whole = QFileInfo(path).absoluteFilePath();
    m_courseFiles.removeAll(whole);
    m_courseFiles << whole;
    m_courseFiles = m_courseFiles.last(std::min(m_courseFiles.size(), mostKept));
}

void FileOpener::show(const std::vector<Content>& contents) {
    // The runs are listed together, so that their plot is built once.
    std::vector<std::pair<SharedRecord, QString>> named;
    QStringList problems;
    for (const Content& content : contents) {
        if (content.device) {
            m_machines.setCurrentRow(m_machines.addRecorded(content.device));
        }
        if (content.simulated) {
            m_machines.addSimulated(*content.simulated);
            problems << "This calibration is now the last simulated GPU in the list of devices.";
        }
        if (content.lesson) {
            m_runs().addAll(std::exchange(named, {}));
            m_lesson.open(*content.lesson);
        }
        if (content.exercise) {
            m_exercises.list(*content.exercise);
            m_exercises.begin(*content.exercise);
        }
        if (content.lesson || content.exercise) {
            addCourseFile(content.path);
        }
        for (const SharedRecord& record : content.runs) {
            named.emplace_back(record, content.name +
                                           (record->name.empty() ? "" : ", " + qt(record->name)));
        }
        problems << content.problem;
    }
    if (!named.empty()) {
        m_runs().addAll(named);
        Q_EMIT runsOpened();
    }
    for (const Content& content : contents) {
        if (content.source) {
            Q_EMIT sourceRead(*content.source, QFileInfo(content.path).absoluteFilePath());
        }
        if (content.isProgram) {
            Q_EMIT programChosen(content.path);
        }
        if (content.figure) {
            Q_EMIT figureOpened(*content.figure, content.name);
        }
    }

    problems.removeAll("");
    if (problems.empty()) {
        return;
    }
    // The advice on drivers comes only once, so it stays.
    if (m_messages.topic() == MessageModel::Topic::NoDevice) {
        m_messages.add(problems.join('\n'), MessageModel::Topic::General);
    } else {
        m_messages.show(problems.join('\n'));
    }
}

void FileOpener::overlay(std::vector<std::function<SharedRecord()>> loaders,
                         std::function<void(RunId)> then) {
    m_tasks.start("Opening from the history…", this,
                  [this, loaders = std::move(loaders), then = std::move(then)](const Task& task) {
                      RunId last = RunId::None;
                      for (std::size_t i = 0; i < loaders.size(); ++i) {
                          task.setProgress(static_cast<double>(i) /
                                           static_cast<double>(loaders.size()));
                          const SharedRecord record = loaders[i]();
                          task.inWindowThread([&] { last = overlayOne(record); });
                      }
                      return [this, then, last] {
                          if (then && m_runs().find(last)) {
                              then(last);
                          }
                      };
                  });
}

RunId FileOpener::overlayOne(const SharedRecord& record) {
    const Run* listed = m_runs().find(record->start);
    if (!listed) {
        return m_runs().overlay(record,
                                record->name.empty() ? "From the history" : qt(record->name));
    }
    const RunId id = listed->id;
    m_runs().setTicked(id, true);
    m_runs().select(id);
    return id;
}

void FileOpener::offerJournals() {
    QStringList paths;
    for (const std::filesystem::path& path : abandonedJournals()) {
        paths << QString::fromStdString(path.string());
    }
    if (paths.empty()) {
        return;
    }
    const auto discard = [paths] {
        for (const QString& path : paths) {
            QFile::remove(path);
        }
    };
    m_messages.show(
        "An earlier run was cut off before it could be saved. Its finished points were kept.",
        {{"Open them", [this, paths] { read(paths, true); }}, {"Delete them", discard}},
        MessageModel::Topic::Recovery);
}

} // namespace stridescope
