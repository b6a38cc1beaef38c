#pragma once

#include "ui/state/request_model.h"

#include <QWidget>
#include <set>

class QComboBox;
class QLabel;
class QVBoxLayout;

namespace stridescope {

class ParameterRow;

/// The choice of experiment, its axes and its parameters, all made from the declarations.
class ExperimentForm : public QWidget {
public:
    explicit ExperimentForm(RequestModel& request, QWidget* parent = nullptr);

private:
    void fillExperiments();
    void buildRows();
    void addRow(const Parameter& parameter);
    void choose(const Parameter& parameter, const Value& value, bool typed);
    /// Remembers the values, and which of them a change of device has moved.
    void noteMoves(const Params& shown);
    void refresh();

    RequestModel& m_request;
    const Experiment* m_shown = nullptr; ///< The one that the rows were built for.
    QComboBox* m_experiments;
    QComboBox* m_x;
    QComboBox* m_series;
    QLabel* m_summary;
    QWidget* m_body;
    QVBoxLayout* m_rowLayout;
    std::vector<ParameterRow*> m_rows;
    std::string m_device;
    Params m_values; ///< As they are shown.
    /// What last moved other sliders, as the start of a sentence, and those that it moved.
    std::string m_cause;
    std::set<std::string> m_moved;
};

} // namespace stridescope
