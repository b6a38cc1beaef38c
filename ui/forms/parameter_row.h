#pragma once

#include "core/model/parameter.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QSlider;

namespace stridescope {

class RequestModel;

/// The control for one declared parameter: a slider with a field, a list of choices, or, while
/// the parameter is an axis, a field for the values to sweep.
class ParameterRow : public QWidget {
    Q_OBJECT
public:
    explicit ParameterRow(const Parameter& parameter, QWidget* parent = nullptr);

    const Parameter& parameter() const { return m_parameter; }
    /// Just the name, the value and the slider, for a projector.
    void showSliderAlone();
    /// With `recorded` values, the slider stops at those alone, and marks each.
    void showValue(const Value& value, std::int64_t lowest, std::int64_t highest,
                   const Values& recorded = {});
    /// Shows its value in `scope`, with the limits there.
    void showValue(const RequestModel& request, const Scope& scope);
    /// Says so if the value follows a sweep, and is therefore not the same at every point.
    void showSpan(const Values& values);
    void showSweep(const QString& role, const std::string& typed, const std::string& usual);
    /// Puts the cause of a move before the value, until the value is shown again.
    void showMove(const std::string& cause);
    /// A sentence below the control, or none.
    void showRemark(const QString& text);

Q_SIGNALS:
    /// `typed` values were not bounded by the slider, so they may be past a limit.
    void chosen(const stridescope::Value& value, bool typed);
    void sweepTyped(const std::string& text);
    void mistyped(const QString& reason);

private:
    void readField();
    void showControls(bool sweeping);

    const Parameter& m_parameter;
    QString m_amount;
    bool m_varies = false;
    QLabel* m_label;
    QLabel* m_meaning;
    QLabel* m_remark;
    QSlider* m_slider;
    QLineEdit* m_field;
    QComboBox* m_choices;
    QLineEdit* m_sweep;
    std::vector<std::int64_t> m_stops; ///< The value at each position of the slider.
};

} // namespace stridescope
