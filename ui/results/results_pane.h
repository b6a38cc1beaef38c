#pragma once

#include "ui/plot/plot_builder.h"
#include "ui/results/point_model.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QTableView;

namespace stridescope {

class ChartView;
class PointFocus;
class RunShelf;

/// The chart, the choice of what it shows, and the table of points.
class ResultsPane : public QWidget {
    Q_OBJECT

public:
    explicit ResultsPane(const RunShelf& shelf, PointFocus& focus, QWidget* parent = nullptr);

    void refresh();
    /// What to say while there is no run.
    void setPlaceholder(const std::string& text);
    void showTable(bool visible);
    /// What to plot for this experiment, until the user chooses otherwise.
    void setOptions(const std::string& experiment, const PlotOptions& options);
    /// The chart alone, enlarged. 0 brings the rest back.
    void present(double scale);
    const PlotSpec& plot() const;

private:
    void showOptions(const RunRecord& record);
    void showFocus();

    const RunShelf& m_shelf;
    PointFocus& m_focus;
    QWidget* m_bar;
    ChartView* m_chart;
    QTableView* m_table;
    QComboBox* m_metric;
    QComboBox* m_view;
    QCheckBox* m_logarithmic;
    PointModel m_points;
    PlotOptions m_options;
    std::string m_experiment; ///< The one that the options were chosen for.
    std::string m_placeholder;
    std::vector<PlotSource> m_plotted;
    bool m_wantsTable = true;
    bool m_presenting = false;
};

} // namespace stridescope
