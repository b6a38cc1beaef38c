#pragma once

#include "core/teach/lesson.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QTableWidget;
class QTabWidget;

namespace stridescope {

/// The fields of one step of a lesson. What the step runs stays as it is.
class StepForm : public QWidget {
    Q_OBJECT

public:
    StepForm();

    void showStep(const LessonStep& step);
    /// Puts the keyboard on the written question.
    void showWrittenQuestion();
    /// With what has been typed.
    LessonStep step() const;

Q_SIGNALS:
    void edited();

private:
    QPlainTextEdit* textBox(const QString& name, const QString& placeholder);
    QWidget* makeQuestionPage();
    void showAnswers(const std::vector<Answer>& answers);
    void addAnswer();
    void removeAnswer();
    void noticeEdit();
    void showRecorded();

    LessonStep m_step;
    bool m_isFilling = false;
    QLineEdit* m_title;
    QTabWidget* m_pages;
    QPlainTextEdit* m_text = nullptr;
    QPlainTextEdit* m_listing = nullptr;
    QPlainTextEdit* m_question = nullptr;
    QPlainTextEdit* m_written = nullptr;
    QCheckBox* m_needsGpu = nullptr;
    QComboBox* m_kind = nullptr;
    QLineEdit* m_unit = nullptr;
    QDoubleSpinBox* m_within = nullptr;
    QTableWidget* m_answers = nullptr;
    QPushButton* m_remove = nullptr;
    QLabel* m_recorded = nullptr;
};

} // namespace stridescope
