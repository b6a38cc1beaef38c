#pragma once

#include "ui/state/history_model.h"

#include <QWidget>

class QListView;

namespace stridescope {

class RunShelf;

/// A run that a comparison or a report may take.
struct RunChoice {
    QString label;
    std::string experiment;
    bool onChart = false;
    bool leads = false;
    std::function<RunRecord()> load; ///< Throws InputError.
};

/// The runs on the chart, and below them the history.
class RunsPanel : public QWidget {
    Q_OBJECT

public:
    explicit RunsPanel(RunShelf& shelf, QWidget* parent = nullptr);

    void reload();
    /// The shelf's runs, then the rest of the history.
    std::vector<RunChoice> choices();

Q_SIGNALS:
    /// The run is the shelf's lead by then.
    void repeatWanted();
    void failed(const QString& reason);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeHistoryButtons();
    bool overlay(bool beside);

    RunShelf& m_shelf;
    HistoryModel m_history;
    QListView* m_runs;
    QListView* m_saved;
};

} // namespace stridescope
