#pragma once

#include "ui/state/task_model.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QProgressBar;

namespace stridescope {

/// The progress of background work, and a button to cancel it. It appears only for work that takes
/// long enough to notice.
class TaskBar : public QWidget {
public:
    explicit TaskBar(TaskModel& tasks, QWidget* parent = nullptr);

private:
    void refresh();

    TaskModel& m_tasks;
    QLabel* m_title;
    QProgressBar* m_bar;
    QTimer m_delay;
};

} // namespace stridescope
