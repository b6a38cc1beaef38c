#pragma once

#include <QWidget>

class QBoxLayout;
class QLabel;
class QPushButton;

namespace stridescope {

class LessonModel;

/// Lets a digit choose an answer while `owner` is shown. A field being typed in keeps its digits.
void addAnswerKeys(QWidget& owner, LessonModel& lesson);

/// One step of a lesson: the question, the predictions, and what the run said.
class LessonCard : public QWidget {
public:
    /// A `wide` card is a strip across a projected screen, and is worked by keys.
    LessonCard(LessonModel& lesson, bool wide, QWidget* parent = nullptr);

private:
    QBoxLayout* makeNavigation();
    void refresh();
    void showAnswers();

    LessonModel& m_lesson;
    bool m_wide;
    QLabel* m_heading;
    QLabel* m_question;
    QLabel* m_result;
    QBoxLayout* m_answers;
    QPushButton* m_offer;
    QPushButton* m_back = nullptr;
    QPushButton* m_again = nullptr;
    QPushButton* m_next = nullptr;
};

} // namespace stridescope
