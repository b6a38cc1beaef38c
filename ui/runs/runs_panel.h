#pragma once

#include "ui/state/file_opener.h"
#include "ui/state/history_model.h"

#include <QWidget>

class QListView;

namespace stridescope {

/// The runs on the chart, and below them the history.
class RunsPanel : public QWidget {
    Q_OBJECT

public:
    RunsPanel(RunListModel& runs, HistoryModel& history, FileOpener& opener,
              QWidget* parent = nullptr);

    /// Does nothing while the panel is hidden.
    void reloadHistory();

Q_SIGNALS:
    /// The run is selected by then.
    void repeatWanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeHistoryButtons();
    void overlay(const std::function<void(RunId)>& then = {});

    RunListModel& m_runs;
    HistoryModel& m_history;
    FileOpener& m_opener;
    QListView* m_listed;
    QListView* m_saved;
};

} // namespace stridescope
