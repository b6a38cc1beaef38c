#pragma once

#include "ui/plot/axes.h"
#include "ui/plot/captions.h"

// The lines that are drawn over the curves to explain them.
namespace stridescope {

/// The two limits of a roofline.
struct Roofs {
    double gbPerS = 0;
    double gflopPerS = 0;
    bool isPeak = false; ///< The bandwidth is the device's peak, and not the run's best.

    double ridge() const { return gflopPerS / gbPerS; }
};

std::optional<Roofs> roofsOf(const RunRecord& record);

/// The experiment's named x values, where they are the same for every point of every source.
std::vector<Tick> markersFor(const std::vector<PlotSource>& sources, const ParameterAxis& x,
                             const std::string& key);
/// The measured peak bandwidth of each device that has a curve in `spec`.
std::vector<Guide> peakGuides(const std::vector<PlotSource>& sources, const Captions& captions,
                              const PlotSpec& spec);
std::vector<Guide> plateauGuides(const RunRecord& record, const std::string& metric);
/// The slope of the best bandwidth seen and the flat of the best arithmetic rate.
std::vector<Guide> roofGuides(const RunRecord& record, const Axis& x);

} // namespace stridescope
