#include "core/experiments/hierarchy/levels.h"

namespace stridescope {
namespace {

constexpr NumberKey loadsKey{"loads"};

Parameter loadsParameter(std::int64_t usual) {
    return {.key = loadsKey.name,
            .label = "Loads",
            .help = "Roughly how many loads each ⟦compute unit⟧ makes in one launch. The working "
                    "set is always read at least once.",
            .unit = "loads per ⟦compute unit⟧",
            .min = 1,
            .max = pow2(28),

            // A CPU's threads take a while to wake, so its launches must be longer.
            .preset = [usual](const Scope& scope) {
                return scope.device().isCpu() ? 4 * usual : usual;
            }};
}

Listing rereadListing() {
    return {
        "reread",
        "The working set is divided into chunks, and each chunk is read by several ⟦work-group⟧s.",
        {{"data", "The working set."},
         {"sums", "Each ⟦work-item⟧ of each chunk adds the sum of what it read to its word here."},
         {"count, gap", "How many elements to read, and the step between them."},
         {"chunks, chunkLength", "How the elements are divided among the ⟦work-group⟧s."},
         {"repeats", "How many times a ⟦work-group⟧ reads its chunk."},
         {"mask, key", gateMeaning},
         {"WIDTH", widthMeaning},
         {"GROUP", groupMeaning},
         {"SPACED", "0 if the gap is 1."}}};
}

/// Reads every `gap`-th element of a set, as many times over as a good timing needs.
struct RereadJob {
    std::int64_t bytes = 0;
    std::int64_t width = 1; ///< The ints in an element.
    std::int64_t gap = 1;
    std::int64_t loadsPerUnit = 0; ///< About how many loads each compute unit is to make.
};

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
    const RereadJob job = JobOf(scope);
    const DeviceInfo& device = scope.device();
    const std::int64_t count = ceilDiv(job.bytes / wordBytes / job.width, job.gap);
    const std::int64_t loads = std::max(count, job.loadsPerUnit * device.computeUnits);
    const double bytes = amount(spacedFootprint(device, loads, job.width * wordBytes, job.gap));
    return {.bytes = job.bytes > MiB ? bytes : 0,
            .steps = 2 * amount(loads),
            .items = loads / 8 + 1,
            .groupSize = 256};
}

template <RereadJob (*JobOf)(const Scope&)>
Workload prepare(const Scope& scope, const Bench& bench) {
    const RereadJob job = JobOf(scope);
    Session& session = bench.session();
    const DeviceInfo& device = session.info();
    const std::int64_t elements = job.bytes / wordBytes / job.width;
    const std::int64_t count = ceilDiv(elements, job.gap);
    // A small set gets a small group, so that each work-item still has a few loads in flight.
    const std::int64_t group =
        device.isCpu() ? 1 : groupSizeFor(device, std::clamp<std::int64_t>(count / 8, 32, 256));

    // Chunks are short. Were all the groups in flight to span more than the set, several would
    // read one chunk at once, and a set too large for a cache would seem to fit.
    const std::int64_t loadsPerGroup = std::min<std::int64_t>(2048, job.loadsPerUnit);
    const std::int64_t chunkLength = roundUp(ceilDiv(count, ceilDiv(count, loadsPerGroup)), group);
    const std::int64_t chunks = ceilDiv(count, chunkLength);
    const std::int64_t repeats = chunks == 1 ? ceilDiv(loadsPerGroup, chunkLength) : 1;
    const std::int64_t passes =
        ceilDiv(job.loadsPerUnit * device.computeUnits, std::max(count, chunkLength) * repeats);
    const std::int64_t reads = passes * repeats;

    const cl::Program program = session.program(
        "reread", {{"WIDTH", job.width}, {"GROUP", group}, {"SPACED", job.gap > 1}});
    const Array data = session.input({"data", elements * job.width}, bench.key);
    const Array sums = session.scratch({"sums", chunks * group});
    const auto word = [=, key = bench.key](std::int64_t item) {
        const std::int64_t first = item / group * chunkLength;
        std::uint32_t sum = 0;
        for (std::int64_t k = first + item % group; k < std::min(first + chunkLength, count);
             k += group) {
            for (std::int64_t lane = 0; lane < job.width; ++lane) {
                sum += pattern(k * job.gap * job.width + lane, key);
            }
        }
        return sum * asUint(repeats);
    };
    const Reference reference{.word = word,
                              .cost = chunkLength / group * job.width,
                              .program = program,
                              .key = bench.key,
                              .shape = {count, job.gap, chunkLength, repeats},
                              .times = passes};
    Workload workload{.bytes = reads * count * job.width * wordBytes,
                      .footprintBytes =
                          spacedFootprint(device, count, job.width * wordBytes, job.gap),
                      .readsOnce = reads == 1};
    addAccumulating(
        workload, session, sums, reference, [=, queue = session.queue()](StoreGate gate) {
            return inTurn({Launch(queue, program, "reread", {passes * chunks, group}, data.buffer,
                                  sums.buffer, count, job.gap, asUint(chunks), asUint(chunkLength),
                                  asUint(repeats), gate.mask, gate.key)});
        });
    return workload;
}

} // namespace

Experiment workingSetExperiment() {
    return {
        .id = "working-set",
        .title = "Working set",
        .topic = hierarchyTopic,
        .summary =
            "Reads the same data many times, to show the size and the bandwidth of each cache.",
        .guide = "The working set is the data that is read again and again. While it fits in a "
                 "cache, it is read at that cache's speed. The curve steps down where it no longer "
                 "fits. Every ⟦compute unit⟧ reads the whole working set, so if each has its own "
                 "cache, the step shows the size of one of them. The first step is gradual, "
                 "because some loads still hit the cache.\n"
                 "\n"
                 "The sizes differ from those in the Latency experiment. A few misses slow down a "
                 "chain of loads a lot, but hardly lower the bandwidth. Also, the two halves of a "
                 "large GPU's L2 cache differ only in latency.\n"
                 "\n"
                 "A small dip in a flat part is a size that does not divide evenly among the "
                 "⟦work-item⟧s. Levels are numbered in the order in which they are found, which "
                 "may not match the manufacturer's names.",
        .onCpu = "A CPU's prefetcher hides much of each step. Its last cache is shared with other "
                 "programs, so the size of that level often stays unclear.",
        .bytesCounted = "every load, which is the size of the working set times the number of "
                        "times that it is read.",
        .listing = rereadListing(),
        .terms = {Term::ComputeUnit},
        .parameters = {levelSizeParameter("The size of the working set."),
                       loadsParameter(pow2(21))},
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
        withSweep(sizeParameter("The size of the working set, including its gaps.", 2),
                  [](const Scope& scope) { return valueRange(16 * KiB, scope[sizeKey], true); });
    size.label = "Size";
    return {
        .id = "mountain",
        .title = "Memory mountain",
        .topic = hierarchyTopic,
        .summary = "Varies both the size of the working set and the gap, to show the two kinds of "
                   "locality.",
        .guide = "Going up the map, the working set becomes too large for one cache after another. "
                 "This shows temporal locality. Going to the right, less of each fetched piece of "
                 "memory is used. This shows spatial locality. In main memory the bandwidth falls "
                 "steeply until the gap is as large as one fetch, and in the L2 cache until it is "
                 "as large as one sector.\n"
                 "\n"
                 "The smallest working sets fit in the L1 cache, which has banks as ⟦local memory⟧ "
                 "does. There, gap 12 is faster than gap 8, because it puts 4 ⟦work-item⟧s in each "
                 "bank and not 8. At the smallest gaps, those working sets are read faster than "
                 "⟦work-group⟧s can be started, so the cells are uneven.",
        .onCpu = "On a CPU, the bandwidth stops falling when the gap is as large as a cache line, "
                 "which is usually 16 ints.",
        .bytesCounted = "4 bytes for every load. The rest of a fetched cache line is not counted.",
        .listing = rereadListing(),
        .terms = {Term::ComputeUnit},
        .parameters = {gapParameter("How many ints apart the reads are. On a GPU, neighbouring "
                                    "⟦work-item⟧s make neighbouring reads.",
                                    "ints", {1, 2, 3, 4, 6, 8, 12, 16, 32}),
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
