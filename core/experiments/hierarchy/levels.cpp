#include "core/experiments/hierarchy/levels.h"

#include "core/model/statistics.h"

#include <fmt/format.h>

#include <cmath>

namespace stridescope {
namespace {

/// The costs on a plateau lie within this ratio of each other.
constexpr double flatness = 1.2;
/// Plateaus nearer than this are one. A GPU's smallest real step that we know of is 1.28; on a
/// CPU, address translation alone makes larger ones within a level.
constexpr double leastGpuStep = 1.22;
constexpr double leastCpuStep = 1.5;
constexpr std::size_t fewestPoints = 3;
/// A step spread over a wider range of sizes than this may hide a level.
constexpr double widestStep = 6;
/// A step that takes a wider range of sizes than this to get that far has no edge to place.
constexpr double widestEdge = 3;

using Stretch = std::span<const SizeCost>;

double levelOf(Stretch stretch) {
    std::vector<double> costs(stretch.size());
    std::ranges::transform(stretch, costs.begin(), &SizeCost::cost);
    return median(costs);
}

Stretch longestFlat(Stretch curve) {
    Stretch longest;
    double spread = flatness;
    for (std::size_t first = 0; first < curve.size(); ++first) {
        double low = curve[first].cost;
        double high = low;
        std::size_t end = first;
        while (end < curve.size() &&
               std::max(high, curve[end].cost) <= flatness * std::min(low, curve[end].cost)) {
            low = std::min(low, curve[end].cost);
            high = std::max(high, curve[end].cost);
            ++end;
        }
        if (std::pair(end - first, spread) > std::pair(longest.size(), high / low)) {
            longest = curve.subspan(first, end - first);
            spread = high / low;
        }
    }
    return longest;
}

/// Drops end points that already belong to a step.
Stretch withoutShoulders(Stretch flat) {
    const auto strays = [level = levelOf(flat)](const SizeCost& point) {
        return std::abs(std::log(point.cost / level)) > std::log(flatness) * 2 / 3;
    };
    const std::size_t front = flat.size() > fewestPoints && strays(flat.front()) ? 1 : 0;
    const std::size_t back = flat.size() > fewestPoints + front && strays(flat.back()) ? 1 : 0;
    return flat.subspan(front, flat.size() - front - back);
}

/// Takes the longest flat stretch, then does the same on each side of it.
void collectFlats(Stretch curve, double leastStep, std::vector<Stretch>& flats) {
    const Stretch longest = longestFlat(curve);
    if (longest.size() < fewestPoints) {
        return;
    }
    const Stretch flat = withoutShoulders(longest);
    collectFlats({curve.begin(), flat.begin()}, leastStep, flats);
    if (!flats.empty() &&
        std::abs(std::log(levelOf(flat) / levelOf(flats.back()))) < std::log(leastStep)) {
        flats.back() = {flats.back().begin(), flat.end()};
    } else {
        flats.push_back(flat);
    }
    collectFlats({flat.end(), curve.end()}, leastStep, flats);
}

/// On a ramp, a stretch climbs about as steeply as the whole curve does.
bool isLevel(Stretch stretch, Stretch curve) {
    const auto slope = [](Stretch part) {
        const std::size_t half = part.size() / 2;
        const double rise = std::log(levelOf(part.last(half)) / levelOf(part.first(half)));
        return 2 * rise / std::log(part.back().bytes / part.front().bytes);
    };
    return slope(stretch) < 0.7 * slope(curve);
}

/// A curve that steps up never comes far down again. Noise does.
bool isNoisy(Stretch curve) {
    std::size_t falls = 0;
    for (std::size_t i = 1; i < curve.size(); ++i) {
        falls += curve[i].cost * 1.3 < curve[i - 1].cost ? 1 : 0;
    }
    return falls * 10 > curve.size();
}

/// The usual ratio between neighbours. Most of them share a plateau, so this is the noise.
double jitterOf(Stretch curve) {
    std::vector<double> ratios{1};
    for (std::size_t i = 1; i < curve.size(); ++i) {
        ratios.push_back(
            std::max(curve[i].cost / curve[i - 1].cost, curve[i - 1].cost / curve[i].cost));
    }
    return median(ratios);
}

/// A CPU's caches are known to its system. One that is shared with other threads or machines
/// measures smaller, and a size that is out by more than a factor of two is not worth stating.
bool isPlausible(const DeviceInfo& device, double bytes, bool isLast) {
    const auto isNear = [bytes](std::int64_t known) {
        return bytes * 2 >= static_cast<double>(known) && bytes <= static_cast<double>(known) * 2;
    };
    if (!device.isCpu()) {
        return true;
    }
    const std::vector<std::int64_t>& known = device.systemCacheBytes;
    if (isLast) {
        return device.cacheBytes == 0 || isNear(device.cacheBytes);
    }
    return known.empty() || std::ranges::any_of(known, isNear);
}

} // namespace

std::vector<Plateau> findPlateaus(std::span<const SizeCost> curve, bool onCpu,
                                  double edgeFraction) {
    const double leastStep = onCpu ? leastCpuStep : leastGpuStep;
    std::vector<Stretch> flats;
    collectFlats(curve, leastStep, flats);
    std::erase_if(flats, [&](Stretch flat) { return !isLevel(flat, curve); });

    std::vector<Plateau> plateaus;
    std::size_t covered = 0;
    for (std::size_t i = 0; i < flats.size(); ++i) {
        // Stretches that were joined may enclose points that belong to neither.
        const auto [low, high] = std::ranges::minmax(flats[i], {}, &SizeCost::cost);
        if (high.cost > low.cost * leastStep * flatness) {
            return {};
        }
        covered += flats[i].size();
        plateaus.push_back({flats[i].front().bytes, flats[i].back().bytes, levelOf(flats[i])});
        if (i == 0) {
            continue;
        }
        Plateau& before = plateaus[i - 1];
        if (plateaus[i].cost < before.cost * std::max(leastStep, std::pow(jitterOf(curve), 6))) {
            return {};
        }
        const double limit = before.cost * std::pow(plateaus[i].cost / before.cost, edgeFraction);
        double edge = before.toBytes;
        for (const SizeCost& point : Stretch(flats[i - 1].end(), flats[i].begin())) {
            edge = point.cost <= limit ? point.bytes : edge;
        }
        before.edgeBytes = edge <= widestEdge * before.toBytes ? edge : 0;
    }
    const bool clear = plateaus.size() >= 2 && covered * 2 >= curve.size() && !isNoisy(curve);
    return clear ? plateaus : std::vector<Plateau>{};
}

std::vector<Finding> levelFindings(const RunStarted& start, const std::vector<Point>& points,
                                   const Metric& metric) {
    // The points of a recording come from a file, which may lack the figure.
    const auto hasFigure = [&](const Point& point) { return point.metrics.contains(metric.key); };
    if (start.request.x != sizeKey.name || points.size() < 2 ||
        !std::ranges::all_of(points, hasFigure)) {
        return {};
    }
    const auto flip = [&](double figure) {
        return metric.follows == Metric::Follows::Rate ? 1 / figure : figure;
    };
    std::vector<SizeCost> curve;
    curve.reserve(points.size());
    for (const Point& point : points) {
        curve.push_back({point.number(sizeKey.name), flip(point.metrics.at(metric.key))});
    }
    const DeviceInfo& device = start.devices.front();
    // A GPU's other loads hide the first misses, so its bandwidth falls later than its latency
    // rises.
    const double edgeFraction =
        metric.follows == Metric::Follows::Rate && !device.isCpu() ? 0.1 : usualEdgeFraction;
    std::vector<Plateau> plateaus = findPlateaus(curve, device.isCpu(), edgeFraction);
    if (plateaus.empty()) {
        return {{.label = "unclear",
                 .text = "The steps in this curve are unclear, so no level is labelled."}};
    }

    const bool reachesMemory =
        plateaus.back().toBytes >=
        static_cast<double>(std::min(assumedCacheReach(device), defaultArrayBytes(device)));
    const std::size_t caches = plateaus.size() - (reachesMemory ? 1 : 0);
    for (std::size_t i = 0; i < caches; ++i) {
        if (!isPlausible(device, plateaus[i].edgeBytes, reachesMemory && i + 1 == caches)) {
            plateaus[i].edgeBytes = 0;
        }
    }
    // Levels can be counted only from the first, and only until a step could have hidden one.
    std::size_t counted = plateaus.front().fromBytes <= 16 * KiB ? 1 : 0;
    while (counted > 0 && counted < plateaus.size() &&
           plateaus[counted].fromBytes <= widestStep * plateaus[counted - 1].toBytes) {
        ++counted;
    }
    const bool whole = reachesMemory && counted == plateaus.size() &&
                       std::ranges::count(plateaus, 0.0, &Plateau::edgeBytes) == 1;

    std::vector<Finding> findings;
    for (std::size_t i = 0; i < plateaus.size(); ++i) {
        const Plateau& plateau = plateaus[i];
        const std::string name = i < counted ? fmt::format("level {}", i + 1) : "a cache";
        const std::string size = plateau.edgeBytes > 0
                                     ? formatBytes(static_cast<std::int64_t>(plateau.edgeBytes))
                                     : "size unclear";
        const std::string label =
            i == caches ? "main memory"
                        : fmt::format("{}: {}",
                                      reachesMemory && i + 1 == caches ? "last level" : name, size);
        Finding finding{.label = label,
                        .text = fmt::format("{}, at {} {}.", label,
                                            formatFigure(flip(plateau.cost)), metric.unit),
                        .figures = {{figures::plateauFrom, plateau.fromBytes},
                                    {figures::plateauTo, plateau.toBytes},
                                    {metric.key, flip(plateau.cost)}}};
        if (whole && i < caches) {
            finding.figures.set(figures::cacheLevel, plateau.edgeBytes);
        }
        findings.push_back(finding);
    }
    return findings;
}

Parameter levelSizeParameter(std::string help) {
    Parameter size = sizeParameter(std::move(help), 2);
    size.label = "Size";
    size.max = 16 * GiB;
    size.preset = [](const Scope& scope) {
        return std::min(2 * assumedCacheReach(scope.device()), 2 * GiB);
    };
    size.sweep = [](const Scope& scope) {
        Values sizes;
        for (std::int64_t octave = 4 * KiB; octave <= scope[sizeKey]; octave *= 2) {
            // A large GPU's last levels lie close together, so the steps are finer there.
            const std::int64_t steps =
                !scope.device().isCpu() && octave >= 16 * MiB && octave < 64 * MiB ? 4 : 2;
            for (std::int64_t bytes = octave; bytes < 2 * octave && bytes <= scope[sizeKey];
                 bytes += octave / steps) {
                sizes.emplace_back(bytes);
            }
        }
        return sizes;
    };
    return size;
}

} // namespace stridescope
