#include "ui/status/task_bar.h"

#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace stridescope {

TaskBar::TaskBar(TaskModel& tasks, QWidget* parent)
    : QWidget(parent), m_tasks(tasks), m_title(new QLabel), m_bar(new QProgressBar) {
    setObjectName("task");
    m_title->setObjectName("task-title");
    m_bar->setAccessibleName("Progress of background work");
    m_bar->setTextVisible(false);
    m_bar->setFixedSize(120, 12);
    QPushButton* cancel = pushButton("cancel-task", "Cancel", this, [this] { m_tasks.cancel(); });
    // No taller than the status bar is without it, or the chart would change its size.
    cancel->setFixedHeight(fontMetrics().height() + 2);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 12, 0);
    row->addWidget(m_title);
    row->addWidget(m_bar);
    row->addWidget(cancel);
    hide();

    m_delay.setSingleShot(true);
    m_delay.setInterval(250);
    connect(&m_delay, &QTimer::timeout, this, &QWidget::show);
    connect(&tasks, &TaskModel::changed, this, &TaskBar::refresh);
    connect(&tasks, &TaskModel::progressed, this, &TaskBar::refresh);
}

void TaskBar::refresh() {
    m_title->setText(m_tasks.title());
    m_bar->setValue(m_tasks.percent());
    if (m_tasks.title().isEmpty()) {
        m_delay.stop();
        hide();
    } else if (isHidden() && !m_delay.isActive()) {
        m_delay.start();
    }
}

} // namespace stridescope
