#pragma once

#include "core/model/record.h"

#include <QStatusBar>

class QLabel;
class QProgressBar;

namespace stridescope {

/// How far the run is, and how far its figures can be trusted.
class StatusLine : public QStatusBar {
public:
    explicit StatusLine(QWidget* parent = nullptr);

    void showBusy(const QString& text, std::int64_t done = 0, std::int64_t planned = 1);
    void showIdle(const RunRecord* record);

private:
    QLabel* m_state;
    QProgressBar* m_bar;
    QLabel* m_verdict;
};

} // namespace stridescope
