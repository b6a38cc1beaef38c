#pragma once

#include "ui/state/run_controller.h"

#include <QStatusBar>

class QLabel;
class QProgressBar;

namespace stridescope {

/// How far the run is, and how far its figures can be trusted.
class StatusLine : public QStatusBar {
public:
    StatusLine(const RunController& controller, const RunListModel& runs,
               const MessageModel& messages, TaskModel& tasks, QWidget* parent = nullptr);

    void follow(const RunListModel& runs);

private:
    void refresh();
    void showBusy(const QString& text, std::int64_t done = 0, std::int64_t planned = 1);
    void showIdle(const RunRecord* record);

    const RunController& m_controller;
    const RunListModel* m_runs = nullptr;
    QLabel* m_state;
    QProgressBar* m_bar;
    QLabel* m_verdict;
};

} // namespace stridescope
