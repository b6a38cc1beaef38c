#include "core/experiments/hierarchy/levels.h"
#include "core/experiments/hierarchy/reread.h"

namespace stridescope {
namespace {

constexpr NumberKey loadsKey{"loads"};

Parameter loadsParameter(std::int64_t usual) {
    return {.key = loadsKey.name,
            .label = "Loads",
            .help = "About how many loads each compute unit makes in a launch. The set is read at "
                    "least once.",
            .unit = "a compute unit",
            .min = 1,
            .max = pow2(28),

            // A CPU's threads take a while to wake, so its launches must be longer.
            .preset = [usual](const Scope& scope) {
                return scope.device().isCpu() ? 4 * usual : usual;
            }};
}

Listing rereadListing() {
    return {"reread",
            "A group for each chunk of the set, several times over.",
            {{"data", "The set."},
             {"sums", "What each work-item of each chunk read, added to what is there."},
             {"count, gap", "How many elements to read, and the step between them."},
             {"chunks, chunkLength", "How the elements are shared among groups."},
             {"repeats", "How often a group reads its chunk."},
             {"mask, key", gateMeaning},
             {"WIDTH", widthMeaning},
             {"GROUP", groupMeaning},
             {"SPACED", "0 where the gap is 1."}}};
}

RereadJob workingSetJob(const Scope& scope) {
    const std::int64_t words = scope[sizeKey] / wordBytes;
    return {scope[sizeKey], std::min(bestWidth(scope.device()), words & -words), 1,
            scope[loadsKey]};
}

RereadJob mountainJob(const Scope& scope) {
    // A wide gap makes every load a cache line, so fewer of them take as long.
    const std::int64_t loads = ceilDiv(scope[loadsKey], std::min<std::int64_t>(scope[gapKey], 8));
    return {scope[sizeKey], 1, scope[gapKey], loads};
}

template <RereadJob (*JobOf)(const Scope&)>
Work work(const Scope& scope) {
    return rereadWork(JobOf(scope), scope.device());
}

template <RereadJob (*JobOf)(const Scope&)>
Workload prepare(const Scope& scope, const Bench& bench) {
    return rereadWorkload(JobOf(scope), bench);
}

} // namespace

Experiment workingSetExperiment() {
    return {
        .id = "working-set",
        .title = "Working set",
        .topic = hierarchyTopic,
        .summary = "Read bandwidth over a set that is read again and again.",
        .guide = "While the set fits in a cache, it is read at that cache's speed; each step down "
                 "is a cache that it has outgrown. Every compute unit reads the whole set, so a "
                 "level that each has to itself shows the size of one. The first step is gradual, "
                 "because part of the loads still hit. The sizes differ from those of the latency "
                 "experiment: a few misses ruin a chain of loads but hardly lower the bandwidth, "
                 "and the two halves of a large GPU's L2 differ only in latency. A small dip "
                 "inside a plateau is a size that does not divide evenly among the work-items. "
                 "Levels are numbered as they are found, which may not match the maker's names.",
        .onCpu = "A CPU's prefetcher hides much of each step, and its last cache is shared with "
                 "other programs, so that level's size often stays unclear.",
        .bytesCounted = "every load: the set, times the number of times that it is read.",
        .listing = rereadListing(),
        .terms = {Term::ComputeUnit},
        .parameters = {levelSizeParameter("The bytes in the set."), loadsParameter(pow2(21))},
        .metrics = {bandwidthMetric()},
        .axes = {sizeKey.name},
        .logarithmic = true,
        .peak = Peak::Unrelated,
        .smallCase = {{sizeKey.name, 64 * 263}, {loadsKey.name, 600}},
        .recorded = {{Coverage::Medium, {{"loads", "2^19"}}},
                     {Coverage::Full, {{"loads", "2^17,2^23"}}}},
        .check = checkWholeWords,
        .work = work<workingSetJob>,
        .prepare = prepare<workingSetJob>,
        .analyse =
            [](const RunStarted& start, const std::vector<Point>& points) {
                return levelFindings(start, points, bandwidthMetric());
            },
    };
}

Experiment mountainExperiment() {
    Parameter size =
        withSweep(sizeParameter("The bytes that the set spans.", 2),
                  [](const Scope& scope) { return valueRange(16 * KiB, scope[sizeKey], true); });
    size.label = "Size";
    return {
        .id = "mountain",
        .title = "Memory mountain",
        .topic = hierarchyTopic,
        .summary = "Useful read bandwidth over both the size of the set and the gap within it.",
        .guide = "Going up the map, the set outgrows one cache after another: that is locality in "
                 "time. Going right, less of each fetched piece is used: that is locality in "
                 "space. In main memory the slope is steep until the gap reaches the size of a "
                 "fetch, and in the L2 cache until it reaches a sector. The smallest sets lie in "
                 "the L1 cache, which has banks as local memory does. There gap 12 beats gap 8, "
                 "because it puts 4 work-items in a bank and not 8. At the smallest gaps those "
                 "sets are read faster than work-groups can be started, so the cells are uneven.",
        .onCpu = "A CPU's slope ends where the gap reaches a cache line, usually at 16 ints.",
        .bytesCounted = "4 for every load. The rest of a fetched line is not counted.",
        .listing = rereadListing(),
        .terms = {Term::ComputeUnit},
        .parameters = {gapParameter(
                           "Every gap-th int is read, by neighbouring work-items on a GPU.", "ints",
                           {1, 2, 3, 4, 6, 8, 12, 16, 32}),
                       size, loadsParameter(pow2(22))},
        .metrics = {bandwidthMetric()},
        .axes = {gapKey.name, sizeKey.name},
        .view = View::HeatMap,
        .logarithmic = true,
        .peak = Peak::Unrelated,
        .smallCase = {{gapKey.name, 3}, {sizeKey.name, 4 * 307}, {loadsKey.name, 3000}},
        .recorded = {{Coverage::Full, {{"loads", "2^20"}}}},
        .check = checkWholeWords,
        .work = work<mountainJob>,
        .prepare = prepare<mountainJob>,
    };
}

} // namespace stridescope
