#include "ui/plot/annotations.h"

#include "core/model/units.h"
#include "core/text/run_text.h"

#include <fmt/format.h>

namespace stridescope {

std::vector<Tick> markersFor(const std::vector<PlotSource>& sources, const ParameterAxis& x,
                             const std::string& key) {
    std::optional<std::vector<Marker>> shared;
    for (const PlotSource& source : sources) {
        for (const Point& point : source.record->points) {
            if (source.previous || !point.ok()) {
                continue;
            }
            const std::vector<Marker> own = markersOf(source.record->start, point);
            shared = shared.value_or(own);
            std::erase_if(*shared, [&](const Marker& marker) {
                return marker.key != key || std::ranges::find(own, marker) == own.end();
            });
        }
    }
    std::vector<Tick> ticks;
    for (const Marker& marker : shared.value_or(std::vector<Marker>{})) {
        const auto place = static_cast<double>(marker.value);
        if (x.isEven() || place < x.axis().min || place > x.axis().max) {
            continue;
        }
        const auto same = std::ranges::find(ticks, place, &Tick::value);
        if (same == ticks.end()) {
            ticks.push_back({place, marker.label});
        } else {
            same->label += ", " + marker.label;
        }
    }
    return ticks;
}

std::vector<Guide> peakGuides(const std::vector<PlotSource>& sources, const Axis& x) {
    std::map<std::string, double> peaks;
    for (const PlotSource& source : sources) {
        if (const double peak = peakGbPerS(*source.record); peak > 0 && !source.previous) {
            double& known = peaks[source.record->deviceNames()];
            known = std::max(known, peak);
        }
    }
    std::vector<Guide> guides;
    guides.reserve(peaks.size());
    for (const auto& [device, peak] : peaks) {
        guides.push_back(
            {fmt::format("measured memory peak{}: {} GB/s",
                         sources.size() > 1 ? " of " + device : "", formatFigure(peak)),
             x.min, peak, x.max, peak, true});
    }
    return guides;
}

std::vector<Guide> plateauGuides(const RunRecord& record, const std::string& metric) {
    std::vector<Guide> guides;
    for (const Finding& finding : record.end.findings) {
        const double* from = finding.figures.find(figures::plateauFrom);
        const double* to = finding.figures.find(figures::plateauTo);
        const double* level = finding.figures.find(metric);
        if (from && to && level) {
            guides.push_back({finding.label, *from, *level, *to, *level});
        }
    }
    return guides;
}

std::vector<Guide> roofGuides(const RunRecord& record, const Axis& x) {
    double bandwidth = 0;
    double rate = 0;
    for (const Point& point : record.points) {
        const double* moved = point.metrics.find(figures::bandwidth);
        const double* computed = point.metrics.find(figures::flopRate);
        if (moved && computed) {
            bandwidth = std::max(bandwidth, *moved);
            rate = std::max(rate, *computed);
        }
    }
    if (bandwidth <= 0 || rate <= 0) {
        return {};
    }
    const double ridge = std::clamp(rate / bandwidth, x.min, x.max);
    return {{fmt::format("best bandwidth: {} GB/s", formatFigure(bandwidth)), x.min,
             x.min * bandwidth, ridge, ridge * bandwidth},
            {fmt::format("best rate: {} GFLOP/s", formatFigure(rate)), ridge, rate, x.max, rate}};
}

} // namespace stridescope
