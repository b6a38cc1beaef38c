#pragma once

#include "core/model/parameter.h"
#include "ui/plot/plot_spec.h"

#include <map>

namespace stridescope {

/// An axis for measured figures. A linear one starts at 0, so that heights compare truthfully.
Axis figureAxis(std::string title, double lowest, double highest, bool logarithmic, int ticks = 6);

/// An axis for a parameter, and where each of its values lies on it.
class ParameterAxis {
public:
    /// With `evenly`, or for words, each value gets a place of equal width.
    ParameterAxis(const Parameter& parameter, Values values, bool evenly);

    const Axis& axis() const { return m_axis; }
    bool isEven() const { return !m_places.empty(); }
    double place(const Value& value) const;

private:
    Axis m_axis;
    std::map<Value, double> m_places;
};

} // namespace stridescope
