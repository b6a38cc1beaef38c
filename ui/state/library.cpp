#include "ui/state/library.h"

#include "core/teach/lesson_file.h"

#include <QDir>

namespace stridescope {

namespace {

std::string resource(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
}

} // namespace

std::vector<Lesson> builtInLessons(const Catalogue& catalogue) {
    std::vector<Lesson> all;
    QFileInfoList files = QDir(":/lessons").entryInfoList(QDir::Files);
    std::ranges::sort(files, {}, [](const QFileInfo& file) {
        return file.fileName().section('-', 0, 0).toInt();
    });
    for (const QFileInfo& file : files) {
        all.push_back(parseLesson(resource(file.filePath()), catalogue));
    }
    return all;
}

} // namespace stridescope
