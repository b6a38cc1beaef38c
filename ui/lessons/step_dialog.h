#pragma once

#include "core/teach/lesson.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace stridescope {

/// Turns the run on the chart into a step of a lesson.
class StepDialog : public QDialog {
public:
    /// The step may be added to `open`, if there is one.
    StepDialog(const Catalogue& catalogue, RunRecord record, std::optional<Lesson> open,
               QWidget* parent);

    /// With the new step last. It is there once the dialog is accepted.
    const Lesson& lesson() const { return m_lesson; }
    void accept() override;

private:
    LessonStep step() const;
    void preview();

    const Catalogue& m_catalogue;
    RunRecord m_record;
    std::optional<Lesson> m_open;
    Lesson m_lesson;
    QCheckBox* m_append;
    QLineEdit* m_lessonTitle;
    QLineEdit* m_title;
    QComboBox* m_a;
    QComboBox* m_b;
    QPlainTextEdit* m_question;
    QPlainTextEdit* m_explanation;
    QLabel* m_preview;
};

} // namespace stridescope
