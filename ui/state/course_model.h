#pragma once

#include "core/teach/work_folder.h"
#include "ui/state/message_model.h"

#include <QTimer>

namespace stridescope {

/// What the student has done. It is read when it is first needed, and saved a moment after each
/// change.
class CourseModel : public QObject {
    Q_OBJECT

public:
    /// With an empty `folder` nothing is kept.
    CourseModel(SharedCatalogue catalogue, std::filesystem::path folder, MessageModel& messages);
    ~CourseModel() override;

    const CourseWork& work();
    /// Takes in what other windows have saved. It is for the moment before a part is edited.
    void refresh();
    /// Fitted to the lesson as it is now.
    LessonWork workOn(const Lesson& lesson);
    ExerciseWork workOn(const Exercise& exercise) { return fittedTo(exercise, work().exercises); }

    void keep(const WorkEdit& edit);
    void setStudent(const std::string& name);
    void addFigure(const Figure& figure);
    /// Does not wait for the changes to rest. Gives the reason if some of them are not on the disk.
    QString save();

Q_SIGNALS:
    void changed();

private:
    void report(const std::vector<std::string>& problems);

    SharedCatalogue m_catalogue;
    std::filesystem::path m_folder;
    MessageModel& m_messages;
    std::optional<CourseWork> m_work;
    std::map<std::string, std::vector<WorkEdit>> m_unsaved; ///< By their file.
    QTimer m_resting;
};

} // namespace stridescope
