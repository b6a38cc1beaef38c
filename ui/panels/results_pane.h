#pragma once

#include "ui/panels/point_model.h"
#include "ui/plot/plot_builder.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QTableView;

namespace stridescope {

class ChartView;
class RunShelf;

/// The chart, the choice of what it shows, and the table of points.
class ResultsPane : public QWidget {
public:
    explicit ResultsPane(const RunShelf& shelf, QWidget* parent = nullptr);

    void refresh();
    /// What to say while there is no run.
    void setPlaceholder(const std::string& text);
    void showTable(bool visible);
    const PlotSpec& plot() const;

private:
    void showOptions(const RunRecord& record);

    const RunShelf& m_shelf;
    ChartView* m_chart;
    QTableView* m_table;
    QComboBox* m_metric;
    QComboBox* m_view;
    QCheckBox* m_logarithmic;
    PointModel m_points;
    PlotOptions m_options;
    std::string m_experiment; ///< The one that the options were chosen for.
    std::string m_placeholder;
};

} // namespace stridescope
