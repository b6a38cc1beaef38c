#pragma once

#include "ui/lessons/lesson_editor.h"
#include "ui/state/app_state.h"
#include "ui/window/actions.h"
#include "ui/window/file_dialogs.h"

#include <QPointer>

namespace stridescope {

class ExercisePane;

/// Writes and saves lessons, hands in solutions, and makes the report.
class CourseCommands : public QObject {
public:
    CourseCommands(const Actions& actions, QWidget& window, FileDialogs& dialogs, AppState& state,
                   SharedCatalogue catalogue);

    void connectHandingIn(const ExercisePane& pane);
    /// False if the editor stays open, to ask about changes that have not been saved.
    bool closeEditor();

private:
    /// Shows the editor. If it is not open yet, it begins with this lesson.
    LessonEditor& edit(Lesson lesson);
    bool isBuiltIn(const Lesson& lesson) const;
    void restoreLesson(const Backup::Abandoned& left);
    void addRunStep();
    void saveEdited();
    void makeReport();

    QWidget& m_window;
    FileDialogs& m_dialogs;
    AppState& m_state;
    SharedCatalogue m_catalogue;
    QPointer<LessonEditor> m_editor;
    std::string m_listedAs; ///< The title under which the edited lesson is in the list.
    QString m_path;         ///< Where it was saved last.
};

} // namespace stridescope
