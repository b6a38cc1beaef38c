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
        if (x.axis().isEven || !x.axis().contains(place)) {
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

std::vector<Guide> peakGuides(const std::vector<PlotSource>& sources, const Captions& captions,
                              const PlotSpec& spec) {
    std::map<std::string, std::pair<double, int>> peaks;
    for (const Curve& curve : spec.curves) {
        const double peak = peakGbPerS(*sources[curve.source].record);
        if (peak > 0 && !curve.muted && !curve.hidden) {
            double& known = peaks.try_emplace(captions.deviceName(curve.source), peak, curve.style)
                                .first->second.first;
            known = std::max(known, peak);
        }
    }
    std::vector<Guide> guides;
    for (const auto& [device, found] : peaks) {
        const auto [peak, style] = found;
        guides.push_back({fmt::format("{} memory peak: {} GB/s",
                                      device.empty() ? "measured" : device, formatFigure(peak)),
                          spec.x.min, peak, spec.x.max, peak, true,
                          device.empty() ? std::nullopt : std::optional(style)});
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

std::optional<Roofs> roofsOf(const RunRecord& record) {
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
    // A run whose every point is limited by arithmetic says nothing of the memory.
    const double peak = peakGbPerS(record);
    return peak > 2 * bandwidth ? Roofs{peak, rate, true} : Roofs{bandwidth, rate};
}

std::vector<Guide> roofGuides(const RunRecord& record, const Axis& x) {
    const std::optional<Roofs> roofs = roofsOf(record);
    if (!roofs) {
        return {};
    }
    const double ridge = std::clamp(roofs->ridge(), x.min, x.max);
    return {{fmt::format("{} bandwidth: {} GB/s", roofs->isPeak ? "peak" : "best",
                         formatFigure(roofs->gbPerS)),
             x.min, x.min * roofs->gbPerS, ridge, ridge * roofs->gbPerS},
            {fmt::format("best rate: {} GFLOP/s", formatFigure(roofs->gflopPerS)), ridge,
             roofs->gflopPerS, x.max, roofs->gflopPerS}};
}

} // namespace stridescope
