#pragma once

#include "core/model/device_info.h"
#include "core/model/point.h"

namespace stridescope {

/// The verified points of one experiment. Each has a value for every parameter.
struct RecordedExperiment {
    std::string id;
    std::string date; ///< When its first point was measured.
    std::string programVersion;
    Params settings;
    std::vector<Point> points;

    bool operator==(const RecordedExperiment&) const = default;
};

/// Measurements of one device, from which it can be explored where it is not present.
struct Recording {
    DeviceInfo device;
    std::vector<RecordedExperiment> experiments;

    bool operator==(const Recording&) const = default;
};

} // namespace stridescope
