#include "core/explain/core_counts.h"

#include "core/model/units.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace stridescope {
namespace {

/// As large as the largest that we know, so that a TLB of unknown size is not blamed wrongly.
constexpr std::int64_t assumedTlbEntries = 4096;
/// A prefetcher follows each piece of this size by itself, whatever the size of the pages.
constexpr std::int64_t prefetcherReachBytes = 4 * KiB;

/// A file may say anything of its device.
bool describesItsCore(const DeviceInfo& device) {
    const auto isSize = [](std::int64_t bytes, std::int64_t least, std::int64_t most) {
        return bytes >= least && bytes <= most && isPow2(bytes);
    };
    const auto isCache = [&](std::size_t level) {
        const std::int64_t bytes = device.systemCacheBytes[level];
        const std::int64_t ways = device.systemCacheWays[level];
        return ways > 0 && ways <= 256 && bytes % ways == 0 && isSize(bytes / ways, KiB, 4 * MiB);
    };
    return device.isCpu() && device.systemCacheBytes.size() >= 2 &&
           device.systemCacheWays.size() >= 2 && isCache(0) && isCache(1) &&
           isSize(device.cacheLineBytes, 16, 256) && isSize(device.smallPageBytes, KiB, MiB) &&
           (device.hugePageBytes == 0 || isSize(device.hugePageBytes, MiB, GiB));
}

/// How many aligned blocks the visits touch.
std::int64_t blocksTouched(const EvenSteps& steps, std::int64_t blockBytes) {
    return std::min(steps.visits, (steps.visits - 1) * steps.stepBytes / blockBytes + 1);
}

SetLoads setLoadsOf(const CoreCounts& counts, const DeviceInfo& device, int level) {
    const std::int64_t ways = device.systemCacheWays.at(level - 1);
    const std::int64_t wayBytes = device.systemCacheBytes.at(level - 1) / ways;
    // An address fixes the set only within its page. Pages are taken to lie as evenly as they can.
    const std::int64_t span = std::min(wayBytes, counts.pageBytes);
    const std::int64_t step = std::max(counts.stepBytes, counts.lineBytes) % span;
    const std::int64_t period = span / std::gcd(step, span);
    std::vector<std::int64_t> inPage(span / counts.lineBytes);
    for (std::int64_t visit = 0; visit < std::min(period, counts.lines); ++visit) {
        inPage[visit * step % span / counts.lineBytes] += ceilDiv(counts.lines - visit, period);
    }
    SetLoads loads{level, ways, {}};
    const std::int64_t parts = wayBytes / span;
    for (std::int64_t part = 0; part < parts; ++part) {
        for (const std::int64_t lines : inPage) {
            loads.lines.push_back(ceilDiv(lines - part, parts));
        }
    }
    return loads;
}

std::pair<std::optional<CpuCause>, int> causeIn(const CoreCounts& counts, const EvenSteps& steps) {
    // The core then goes through the lines in order, or nearly.
    if (steps.neighbours == 1 || steps.stepBytes < counts.lineBytes) {
        return {std::nullopt, 1};
    }
    const bool reuses = counts.sharers > 1;
    const auto& [first, second] = counts.caches;
    if (counts.lines > second.capacity()) {
        return {reuses ? std::optional(CpuCause::CacheSize) : std::nullopt, 2};
    }
    if (second.fullest() > second.ways) {
        return {CpuCause::CacheSets, 2};
    }
    if (counts.pages > counts.tlbEntries) {
        return {CpuCause::Tlb, 1};
    }
    if (first.fullest() > first.ways) {
        // Without reuse, padding was measured to help only where a set gets far too many lines.
        // The size of this cache is not blamed, because fewer visits did not help.
        const bool matters =
            counts.lines <= first.capacity() && (reuses || first.fullest() > 4 * first.ways);
        return {matters ? std::optional(CpuCause::CacheSets) : std::nullopt, 1};
    }
    const bool jumpsInPage = steps.stepBytes < prefetcherReachBytes && steps.visits > 1;
    return {jumpsInPage && !steps.isPrefetched && !counts.fitsInL2
                ? std::optional(CpuCause::Prefetcher)
                : std::nullopt,
            1};
}

} // namespace

std::int64_t SetLoads::fullest() const {
    return std::ranges::max(lines);
}

std::int64_t SetLoads::usedSets() const {
    return std::ssize(lines) - std::ranges::count(lines, 0);
}

std::optional<CoreCounts> countCore(const EvenSteps& steps, const DeviceInfo& device) {
    if (!describesItsCore(device)) {
        return std::nullopt;
    }
    const std::int64_t line = device.cacheLineBytes;
    const bool hasHugePages = !steps.hasSmallPages && device.hugePageBytes > 0 &&
                              steps.bufferBytes >= device.hugePageBytes;
    const std::int64_t page = hasHugePages ? device.hugePageBytes : device.smallPageBytes;
    CoreCounts counts{
        .stepBytes = steps.stepBytes,
        .lineBytes = line,
        .lines = blocksTouched(steps, line),
        .sharers = std::clamp<std::int64_t>(line / steps.elementBytes, 1, steps.neighbours),
        .pageBytes = page,
        .pages = blocksTouched(steps, page),
        .tlbEntries = device.tlbEntries > 0 ? device.tlbEntries : assumedTlbEntries,
        .isTlbAssumed = device.tlbEntries <= 0,
        .fitsInL2 = steps.bufferBytes / std::max<std::int64_t>(device.computeUnits, 1) <=
                    device.systemCacheBytes[1]};
    counts.caches = {setLoadsOf(counts, device, 1), setLoadsOf(counts, device, 2)};
    std::tie(counts.cause, counts.level) = causeIn(counts, steps);
    return counts;
}

} // namespace stridescope
