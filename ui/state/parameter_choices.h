#pragma once

#include "core/model/recorded_points.h"

namespace stridescope {

/// What the user has chosen for one experiment, apart from any widget.
struct ParameterChoices {
    explicit ParameterChoices(const Experiment& declared);

    /// The value of every slider: what is wanted, moved within the limits or to a recorded curve.
    Params shown(const Devices& devices) const;
    /// Throws InputError for a mistyped sweep.
    Request request(const Devices& devices) const;
    /// Whether the parameter, or its mirror, is an axis.
    bool isSwept(const std::string& key) const;

    /// A `strict` choice past a limit throws InputError; any other pushes its neighbours along.
    void choose(const Devices& devices, const std::string& key, const Value& value, bool strict);
    void setAxes(const Devices& devices, const std::string& newX, const std::string& newSeries);
    void setSweep(const Devices& devices, const std::string& key, const std::string& text);
    /// Follows a new header of a kernel file. A slider whose default has changed goes to it.
    void redeclare(const Experiment& declared);
    /// Takes over a run's request, so that Run would repeat it.
    void adopt(const Request& request);
    void adoptAxes(const Request& request);
    /// Moves the sliders to the launch shape that tuning found.
    void adoptLaunchShape(const Devices& devices, const Request& request);

    const Experiment* experiment;
    const RecordedPoints* recorded = nullptr; ///< While the device is a recorded one.
    /// Empty until something is touched, so that each device starts from its own defaults. A value
    /// that a limit pushed aside is remembered here, and returns when the limit does.
    Params wanted;
    Keyed<std::string> sweeps; ///< As typed.
    std::string x;
    std::string series;
};

} // namespace stridescope
