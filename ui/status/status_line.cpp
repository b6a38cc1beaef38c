#include "ui/status/status_line.h"

#include "core/text/run_text.h"
#include "ui/state/strings.h"
#include "ui/status/task_bar.h"

#include <QLabel>
#include <QProgressBar>

namespace stridescope {

StatusLine::StatusLine(const RunController& controller, const RunListModel& runs,
                       const MessageModel& messages, TaskModel& tasks, QWidget* parent)
    : QStatusBar(parent), m_controller(controller), m_state(new QLabel), m_bar(new QProgressBar),
      m_verdict(new QLabel) {
    m_state->setObjectName("state");
    m_state->setContentsMargins(6, 0, 6, 0);
    m_bar->setAccessibleName("Progress");
    m_bar->setTextVisible(false);
    m_bar->setFixedSize(180, 12);
    m_bar->hide();
    addWidget(m_bar);
    addWidget(m_state);
    addPermanentWidget(new TaskBar(tasks));
    m_verdict->setToolTip(
        "A point is verified when the kernel's output was checked and was right.\nIt is flagged "
        "when its time needs care. Method and notes says why, and what to do.");
    addPermanentWidget(m_verdict);

    connect(&controller, &RunController::changed, this, &StatusLine::refresh);
    follow(runs);
    connect(&messages, &MessageModel::confirmed, this,
            [this](const QString& text) { showMessage(text, 8000); });
}

void StatusLine::follow(const RunListModel& runs) {
    m_runs = &runs;
    connect(&runs, &RunListModel::changed, this, &StatusLine::refresh, Qt::UniqueConnection);
    refresh();
}

void StatusLine::refresh() {
    using Activity = RunController::Activity;
    const Progress& progress = m_controller.progress();
    switch (m_controller.activity()) {
    case Activity::Preparing:
        return showBusy("Preparing…");
    case Activity::Choosing:
        return showBusy("Searching for the fastest launch configuration…",
                        progress.searchPercent().value_or(0), 100);
    case Activity::Measuring:
        return showBusy(qt("Measuring " + progress.text()), progress.done(), progress.planned());
    case Activity::Stopping:
        return showBusy("Stopping after this launch…");
    case Activity::Recorded:
    case Activity::Idle:
        return showIdle(m_runs->selectedRecord().get());
    }
}

void StatusLine::showBusy(const QString& text, std::int64_t done, std::int64_t planned) {
    clearMessage();
    m_state->setText(text);
    // Never the endless style of bar, whose animation would run during timed launches.
    m_bar->setRange(0, static_cast<int>(std::max<std::int64_t>(planned, 1)));
    m_bar->setValue(static_cast<int>(done));
    m_bar->show();
    m_verdict->clear();
}

void StatusLine::showIdle(const RunRecord* record) {
    m_bar->hide();
    m_state->clear();
    m_verdict->clear();
    if (!record) {
        return;
    }
    const QString count = QString::number(record->points.size());
    m_state->setText(
        record->start.recording ? "Recorded earlier, not measured now: " + count + " points"
        : record->start.predicted && record->end.complete
            ? "Predicted, not measured: " + count +
                  (record->points.size() == 1 ? " point" : " points")
        : record->end.complete
            ? "Finished: " + count + (record->points.size() == 1 ? " point" : " points")
            : QString("Stopped after %1 of %2 points").arg(count).arg(record->start.plannedPoints));
    const auto verified = std::ranges::count_if(record->points, [](const Point& point) {
        return point.ok() && std::ranges::count(point.flags, flags::unverified.word) == 0;
    });
    const auto flagged = std::ranges::count_if(
        record->points, [](const Point& point) { return point.ok() && point.hasCaveat(); });
    QStringList parts{
        record->start.predicted
            ? "outputs not verified"
            : QString(verified == 1 ? "%1 output verified" : "%1 outputs verified").arg(verified)};
    if (flagged > 0) {
        parts << QString(flagged == 1 ? "%1 timing flagged" : "%1 timings flagged").arg(flagged);
    }
    for (const Status status : {Status::Unsupported, Status::Wrong, Status::Error}) {
        if (record->count(status) > 0) {
            parts << QString("%1 %2").arg(record->count(status)).arg(statusText(*record, status));
        }
    }
    m_verdict->setText(parts.join(", "));
}

} // namespace stridescope
