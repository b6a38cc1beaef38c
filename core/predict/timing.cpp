// The plain numbers here were fitted to kernels on an H100, and hold for every GPU. docs/limits.md
// explains the formula.

#include "core/predict/timing.h"

#include "core/model/units.h"
#include "core/model/work.h"

#include <cmath>

namespace stridescope {
namespace {

constexpr double usualPower = 3.5;

/// Between the longest of some times and their sum. The higher the power, the better they overlap.
double overlapped(std::initializer_list<double> times, double power = usualPower) {
    double sum = 0;
    const double longest = std::max(times);
    for (const double each : times) {
        sum += longest > 0 ? std::pow(each / longest, power) : 0;
    }
    return longest * std::pow(sum, 1 / power);
}

/// For one SIMD group, in the order of LaunchTime::Unit.
std::array<double, 6> unitSeconds(const Demand& demand, const GpuModel& gpu) {
    const UnitCounts& each = demand.each;
    const Architecture& own = gpu.architecture();
    const double cycle = gpu.cycleSeconds();
    // The probe's instructions are floats, which some GPUs issue only in every second cycle.
    const double issue = gpu.constants.instructionSeconds * own.floatLanes / 128;
    const double floats =
        each.floats + (own.floatLanes < 128 && own.capability > 75 ? each.products : 0);
    return {each.instructions *
                (demand.isSimulated ? 0.91 * issue : gpu.constants.instructionSeconds),
            std::max(each.logic, each.products) * cycle / 2,
            floats * 32 / own.floatLanes * cycle,
            each.doubles * 32 / own.doubleLanes * cycle,
            each.special * 2 * cycle,
            each.tensor / own.tensorFlops * cycle};
}

/// The needs of all resources that serve one request after another.
LaunchTime throughputOf(const Demand& demand, const GpuModel& gpu, std::int64_t groupsOnUnit,
                        double missed) {
    using enum Resource;
    const ModelConstants& c = gpu.constants;
    const auto& each = demand.each;
    const double cycle = gpu.cycleSeconds();
    const double all = amount(demand.groups) * amount(demand.simdGroupsPerGroup);
    const double onUnit = amount(groupsOnUnit) * amount(demand.simdGroupsPerGroup);
    LaunchTime timing;
    ResourceTimes& needs = timing.needs;
    needs.of(Memory) =
        missed * (demand.movedBytes * c.memoryByteSeconds + scatterSeconds(demand, c));

    // The cache needs as long for one sector of a line as for two. A compute unit's link brings in
    // two sectors in the time in which it sends one.
    const double read = std::max(each.readSectors, 2 * each.readLines);
    const double written = each.writtenSectors + each.partlyWrittenLines;
    needs.of(Cache) =
        std::max(all * overlapped({read * sectorBytes * c.cacheReadByteSeconds,
                                   written * c.cacheWriteSectorSeconds},
                                  1.2),
                 onUnit * std::max(read / 2, written + each.atomicSectors) * c.linkSectorSeconds);
    needs.of(Atomics) = std::max(demand.atomicTurns * 1.45 * cycle,
                                 all * each.atomicSectors * 1.4 * c.cacheWriteSectorSeconds);

    const double access = 32 / gpu.architecture().accessLanes * cycle;
    needs.of(Lines) = onUnit * std::max({each.cachePasses * c.passSeconds,
                                         each.lines * c.lineSeconds, each.globalRequests * access});
    needs.of(Banks) =
        onUnit * (std::max(each.localPasses * c.passSeconds, each.localAccesses * access) +
                  each.otherPasses * access);
    needs.of(Constants) = onUnit * each.constantPasses * 2 * cycle;
    const std::array units = unitSeconds(demand, gpu);
    timing.busiestUnit =
        static_cast<LaunchTime::Unit>(std::ranges::max_element(units) - units.begin());
    needs.of(Arithmetic) =
        onUnit * overlapped({units[0], units[1], units[2], units[3], units[4], units[5]});
    needs.of(Groups) = amount(groupsOnUnit) * c.groupSeconds;
    needs.of(Launch) = c.launchSeconds;
    return timing;
}

/// How long a work-group that runs alone waits for the second cache and for main memory.
double loadSeconds(const Demand& demand, const GpuModel& gpu, double missed) {
    const ModelConstants& c = gpu.constants;
    // The small probe finds its data in the nearer half of a cache that has two.
    const double cache = (gpu.architecture().hasTwoHalves() ? 1.45 : 1.15) * c.cacheWaitSeconds;
    const double waits = demand.path.waits * cache + missed * demand.path.memoryWaits *
                                                         std::max(c.memoryWaitSeconds - cache, 0.0);
    // The probes wait for several loads at once, which takes longer than one does.
    return demand.isSimulated ? 0.8 * waits + 10 * demand.each.readLines * gpu.cycleSeconds()
                              : 0.94 * waits;
}

} // namespace

double GpuModel::flopsPerSecond() const {
    return 2 * architecture().floatLanes * amount(computeUnits) / cycleSeconds();
}

double GpuModel::latencySeconds(double bytes) const {
    const Architecture& unit = architecture();
    const double near = 0.8 * constants.cacheWaitSeconds;
    const double far = 0.74 * constants.memoryWaitSeconds;
    return bytes < 0.85 * amount(unit.firstCacheBytes)               ? 41 * cycleSeconds()
           : bytes > constants.cacheBytes                            ? far
           : unit.hasTwoHalves() && bytes > constants.cacheBytes / 2 ? std::min(1.85 * near, far)
                                                                     : near;
}

double GpuModel::firstCacheBytesPerSecond() const {
    return 4 * sectorBytes * amount(computeUnits) / constants.passSeconds;
}

double cachedShareOf(double footprintBytes, const ModelConstants& constants) {
    // On an H100 it is all up to 28 MB, and nothing from 62 MB.
    return std::clamp((1.3 - footprintBytes / constants.cacheBytes) / 0.7, 0.0, 1.0);
}

double scatterSeconds(const Demand& demand, const ModelConstants& c) {
    // The constants time a full visit and one with a single fetch. Other sizes are interpolated.
    const double bytes = demand.movedBytes / std::max(demand.memoryVisits, 1.0);
    const double full = amount(demand.visitBytes);
    const double share =
        std::clamp((bytes - c.fetchBytes) / std::max(full - c.fetchBytes, 1.0), 0.0, 1.0);
    const double visit = std::lerp(c.memoryVisitSeconds, full * c.memoryByteSeconds, share);
    return std::max(demand.memoryVisits * visit - demand.movedBytes * c.memoryByteSeconds, 0.0);
}

LaunchTime timingOf(const Demand& demand, const GpuModel& gpu, double cachedShare) {
    using enum Resource;
    const ModelConstants& c = gpu.constants;
    const auto& path = demand.path;
    const double missed = 1 - cachedShare;
    // The busiest compute unit ends last.
    const std::int64_t groupsOnUnit = ceilDiv(demand.groups, gpu.computeUnits);
    const std::int64_t resident =
        std::clamp<std::int64_t>(occupancyOf(gpu.architecture(), demand).groups, 1, groupsOnUnit);
    LaunchTime timing = throughputOf(demand, gpu, groupsOnUnit, missed);
    ResourceTimes& needs = timing.needs;

    const double loads = loadSeconds(demand, gpu, missed);
    const double alone = loads + (demand.isSimulated ? 0.75 : 1) * path.cycles * gpu.cycleSeconds();
    if (alone > 0) {
        // The longest work-group may begin in any wave, and so is half done on average.
        const double waves = amount(ceilDiv(groupsOnUnit, resident));
        timing.loadShare = loads / alone;
        needs.of(Waiting) = (waves + (path.longest - 1) * (waves > 1 ? 0.5 : 1)) * alone +
                            (waves - 1) * c.turnoverSeconds / 2 +
                            4 * path.codeInstructions * gpu.cycleSeconds();
    }

    // What main memory's probe reads has passed through the cache too.
    const double busy = overlapped({overlapped({needs.of(Memory), needs.of(Cache)}, 8),
                                    needs.of(Lines) + needs.of(Banks), needs.of(Constants),
                                    needs.of(Atomics), needs.of(Arithmetic)});
    // A work-group's own work is not done while it waits, and a load waits behind stores.
    const double crowd = amount(resident * demand.simdGroupsPerGroup);
    const double outOfStep =
        amount(resident) *
        (path.barriers > 0 ? 2 : std::clamp(path.waits, 1.0, amount(demand.simdGroupsPerGroup)));
    const double own = alone > 0 && crowd > 4 ? busy / outOfStep : 0;
    const double behind = path.waits > 0 ? missed * demand.storedBytes * c.memoryByteSeconds : 0;
    // A few SIMD groups hardly get in each other's way, and their waiting holds their own work.
    const double running = overlapped({busy, needs.of(Waiting) + (own + behind) / 2},
                                      usualPower + (1 - timing.loadShare) * 24 / crowd);
    timing.seconds = c.launchSeconds + overlapped({running, needs.of(Groups)}, 12);
    return timing;
}

} // namespace stridescope
