#pragma once

#include "core/model/figure.h"
#include "ui/state/exercise_model.h"
#include "ui/state/lesson_model.h"
#include "ui/state/services.h"

namespace stridescope {

/// Reads runs, figures, lessons, exercises, recordings and kernel files in the background, and
/// hands them to the models.
class FileOpener : public QObject {
    Q_OBJECT

public:
    /// `runs` gives the list that the chart shows.
    FileOpener(Services& services, std::function<RunListModel&()> runs, LessonModel& lesson,
               ExerciseModel& exercises);

    /// Opens those that it can, and names the others in a message.
    void open(const QStringList& paths) { read(paths, false); }
    /// Lists the recordings of the last start, and names those that no longer open.
    void reopenRecordings(const QStringList& paths);
    /// Those of them that have not been read yet.
    const QStringList& unopenedRecordings() const { return m_unopenedRecordings; }
    /// Lists the lessons and exercises of the last start. One that no longer opens is left out.
    void relistCourseFiles(const QStringList& paths);
    /// The lessons and exercises that were opened or saved, the newest last.
    const QStringList& courseFiles() const { return m_courseFiles; }
    void addCourseFile(const QString& path);
    /// Puts runs from the history on the chart. `then` is called with the last of them.
    void overlay(std::vector<std::function<SharedRecord()>> loaders,
                 std::function<void(RunId)> then = {});
    /// Offers the points of any run that a crash cut off.
    void offerJournals();

Q_SIGNALS:
    /// The last of them is selected.
    void runsOpened();
    void sourceRead(const stridescope::Source& source, const QString& path);
    void programChosen(const QString& path);
    void figureOpened(const stridescope::Figure& figure, const QString& fileName);

private:
    struct Content;

    static Content contentOf(const QString& path, bool isJournal, const SharedCatalogue& catalogue);
    void read(const QStringList& paths, bool areJournals);
    void reopenRecording(const QString& path);
    void show(const std::vector<Content>& contents);
    RunId overlayOne(const SharedRecord& record);

    SharedCatalogue m_catalogue;
    TaskModel& m_tasks;
    std::function<RunListModel&()> m_runs;
    LessonModel& m_lesson;
    ExerciseModel& m_exercises;
    MachineModel& m_machines;
    MessageModel& m_messages;
    QStringList m_unopenedRecordings;
    QStringList m_courseFiles;
};

} // namespace stridescope
