#pragma once

#include "core/teach/lesson.h"

#include <QStackedWidget>

#include <deque>

namespace stridescope {

class ChoiceButton;
class LessonModel;

/// The list of lessons, or the step of the one that is open.
class LessonPanel : public QStackedWidget {
public:
    explicit LessonPanel(LessonModel& walk, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void listBuiltIn();
    void list(const Lesson& lesson);
    void followWalk();

    LessonModel& m_lesson;
    QWidget* m_list;
    std::deque<std::pair<Lesson, ChoiceButton*>> m_listed;
};

} // namespace stridescope
