#pragma once

#include <QStackedWidget>
#include <vector>

namespace stridescope {

class ChoiceButton;
class LessonModel;

/// The list of lessons, or the step of the one that is open.
class LessonPanel : public QStackedWidget {
public:
    explicit LessonPanel(LessonModel& lesson, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refreshList();

    LessonModel& m_lesson;
    QWidget* m_list;
    std::vector<ChoiceButton*> m_buttons;
};

} // namespace stridescope
