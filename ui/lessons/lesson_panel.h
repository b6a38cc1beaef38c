#pragma once

#include <QStackedWidget>

namespace stridescope {

class LessonWalk;

/// The list of lessons, or the step of the one that is open.
class LessonPanel : public QStackedWidget {
public:
    explicit LessonPanel(LessonWalk& walk, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    LessonWalk& m_walk;
    QWidget* m_list;
};

} // namespace stridescope
