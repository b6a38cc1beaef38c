#pragma once

#include "ui/state/parameter_choices.h"

#include <QWidget>

#include <map>

class QComboBox;
class QVBoxLayout;

namespace stridescope {

class ParameterRow;

/// The choice of experiment, its axes and its parameters, all made from the declarations.
class ExperimentForm : public QWidget {
    Q_OBJECT
public:
    explicit ExperimentForm(QWidget* parent = nullptr);

    /// The devices that bound the sliders. Until there are some, the sliders are not shown.
    void setDevices(const Devices& devices);
    const Experiment& experiment() const { return *m_state->experiment; }
    /// Throws InputError.
    Request request() const { return m_state->request(m_devices); }

    /// Moves a slider as the user would.
    void choose(const std::string& key, const Value& value, bool typed);
    const ParameterChoices& state() const { return *m_state; }
    const Devices& devices() const { return m_devices; }

    /// None of these emits changed().
    ParameterChoices& stateOf(const Experiment& experiment);
    void select(const Experiment& experiment);
    void refresh();

Q_SIGNALS:
    void experimentChanged();
    /// The values on show may be others, whoever changed them.
    void refreshed();
    void changed();
    void mistyped(const QString& reason);

private:
    void fillExperiments();
    void addRow(const Parameter& parameter);
    void readAxes();

    std::map<std::string, ParameterChoices> m_states;
    ParameterChoices* m_state = nullptr;
    Devices m_devices;
    QComboBox* m_experiments;
    QComboBox* m_x;
    QComboBox* m_series;
    QWidget* m_body;
    QVBoxLayout* m_rowLayout;
    std::vector<ParameterRow*> m_rows;
};

} // namespace stridescope
