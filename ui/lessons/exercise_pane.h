#pragma once

#include "ui/state/exercise_model.h"

#include <QWidget>

class QLineEdit;
class QPushButton;

namespace stridescope {

class MarkdownView;

/// The task and the goals of the exercise that is being solved, and the result of its last check.
class ExercisePane : public QWidget {
    Q_OBJECT

public:
    ExercisePane(ExerciseModel& exercises, CourseModel& course);

Q_SIGNALS:
    void handInWanted();

private:
    QString resultHtml(const ExerciseWork& work) const;
    void refresh();

    ExerciseModel& m_exercises;
    CourseModel& m_course;
    MarkdownView* m_view;
    QPushButton* m_check;
    QPushButton* m_hints;
    QPushButton* m_watch;
    QLineEdit* m_name;
    QString m_shown; ///< The view is not filled again with the same, which would scroll it.
};

} // namespace stridescope
