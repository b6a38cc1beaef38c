#include "ui/state/library.h"

#include "core/formats/run_file.h"
#include "core/teach/lesson_file.h"
#include "ui/state/strings.h"

#include <QDir>
#include <QRegularExpression>

namespace stridescope {

namespace {

std::string resource(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
}

} // namespace

std::vector<Lesson> builtInLessons(const Catalogue& catalogue) {

    std::vector<Lesson> all;
    for (const QFileInfo& file : QDir(":/lessons").entryInfoList(QDir::Files, QDir::Name)) {
        all.push_back(parseLesson(resource(file.filePath()), catalogue));
    }
    return all;
}

std::vector<RunRecord> recordingsOf(const Experiment& experiment, const Catalogue& catalogue) {
    std::vector<RunRecord> recordings;
    for (const QFileInfo& folder : QDir(":/reference").entryInfoList(QDir::Dirs)) {
        if (const std::string text =
                resource(folder.filePath() + "/" + qt(experiment.id) + ".json");
            !text.empty()) {
            recordings.emplace_back(parseRun(text, catalogue)).start.recording = true;
        }
    }
    sortRecordings(recordings);
    return recordings;
}

QString shortName(const RunRecord& recording) {
    if (isFromCpu(recording)) {
        return "CPU";
    }
    // A model's number says the most.
    const QString name = qt(recording.deviceNames());
    const QString model = QRegularExpression(R"(\S*\d\S*)").match(name).captured();
    return (model.isEmpty() ? name : model).left(12);
}

void sortRecordings(std::vector<RunRecord>& recordings) {
    std::ranges::stable_sort(recordings, {}, [](const RunRecord& recording) {
        return std::pair(isFromCpu(recording), shortName(recording).toStdString());
    });
}

} // namespace stridescope
