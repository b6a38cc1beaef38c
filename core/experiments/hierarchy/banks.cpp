#include "core/experiments/hierarchy/levels.h"

#include <limits>

namespace stridescope {
namespace {

constexpr NumberKey readsKey{"reads"};

/// The words that work-items start in: enough for 32 neighbours at the widest gap to differ.
constexpr std::int64_t widestGap = 96;
constexpr std::int64_t span = 32 * widestGap;
/// The successive words that each work-item reads in a round.
constexpr std::int64_t run = 32;

std::int64_t tileWord(std::int64_t lane, std::int64_t gap, std::int64_t read) {
    return lane * gap % span + read;
}

Workload prepare(const Scope& scope, const Bench& bench) {
    Session& session = bench.session();
    const std::int64_t gap = scope[gapKey];
    const std::int64_t rounds = scope[readsKey] / run;
    const Shape shape{8 * scope.device().computeUnits, groupSizeFor(scope.device(), 256)};
    const cl::Program program = session.program("banks", {{"SPAN", span}, {"RUN", run}});
    const Array sums = session.scratch({"sums", shape.items()});
    const auto word = [=, key = bench.key](std::int64_t item) {
        std::uint32_t sum = 0;
        for (std::int64_t i = 0; i < run; ++i) {
            sum += pattern(tileWord(item % shape.groupSize, gap, i), key);
        }
        return sum * asUint(rounds);
    };
    // Nobody would take local memory's figure for main memory's.
    Workload workload{.bytes = shape.items() * scope[readsKey] * wordBytes,
                      .footprintBytes = std::numeric_limits<std::int64_t>::max()};
    const Reference reference{word,    run,       Data::Words,
                              program, bench.key, {gap, rounds, shape.groupSize}};
    addReading(workload, session, sums, reference,
               [=, queue = session.queue(), seed = bench.key](StoreGate gate) {
                   return inTurn({Launch(queue, program, "banks", shape, sums.buffer, asUint(gap),
                                         asUint(rounds), seed, gate.mask, gate.key)});
               });
    return workload;
}

AccessPattern accesses(const Scope& scope) {
    const std::int64_t gap = scope[gapKey];
    const std::int64_t reads = scope[readsKey];
    const std::int64_t group = groupSizeFor(scope.device(), 256);
    return {.kernel = "banks",
            .groups = 8 * scope.device().computeUnits,
            .groupSize = group,
            .waits = 0,
            .instructions = amount(12 * span / group + 2 * reads),
            .remark = "The accesses that fill the tile are not shown.",
            .walk = [=](std::int64_t lane, Walk& walk) {
                walk.repeat(reads, [&](std::int64_t read) {
                    walk.touch(loadFrom("tile", Space::Local), tileWord(lane, gap, read % run));
                });
            }};
}

Work work(const Scope& scope) {
    const std::int64_t group = groupSizeFor(scope.device(), 256);
    const std::int64_t items = 8 * scope.device().computeUnits * group;
    return {.steps = 2 * amount(items * scope[readsKey]), .items = items, .groupSize = group};
}

} // namespace

Experiment banksExperiment() {
    Parameter gap = gapParameter("How many words apart neighbouring ⟦work-item⟧s read. With a gap "
                                 "of 0, they all read the same word.",
                                 "words", valueRange(1, 33, false));
    gap.min = 0;
    gap.max = widestGap;
    return {
        .id = "banks",
        .title = "Bank conflicts",
        .topic = hierarchyTopic,
        .summary = "Reads ⟦local memory⟧ with a gap between ⟦work-item⟧s, to show the cost of bank "
                   "conflicts.",
        .guide = "A GPU's ⟦local memory⟧ is divided into banks, usually 32. ⟦Work-item⟧s that read "
                 "different words of the same bank are served one after another, which is called a "
                 "bank conflict.\n"
                 "\n"
                 "An odd gap uses every bank. Each factor of two in the gap halves the speed, "
                 "until a gap of 32 uses only one bank. That is why the rows of a tile are often "
                 "padded to 33 words.",
        .onCpu = "On a CPU, ⟦local memory⟧ is ordinary cached memory and has no banks. The curve "
                 "is therefore flat, and does not show bank conflicts.",
        .bytesCounted = "4 bytes for every read of ⟦local memory⟧.",
        .listing =
            {"banks",
             "There are eight ⟦work-group⟧s per ⟦compute unit⟧, each with up to 256 ⟦work-item⟧s.",
             {{"sums", "One word for each ⟦work-item⟧: the sum of all that it read."},
              {"gap", "How many words apart neighbouring ⟦work-item⟧s read."},
              {"rounds", "How often a ⟦work-item⟧ reads its RUN words."},
              {"seed", "Chooses the tile's content."},
              {"mask, key", gateMeaning},
              {"SPAN", "The number of words at which ⟦work-item⟧s can start."}}},
        .parameters = {gap,
                       {.key = readsKey.name,
                        .label = "Reads",
                        .help = "How many reads each ⟦work-item⟧ makes.",
                        .kind = Kind::PowerOfTwo,
                        .unit = "reads per ⟦work-item⟧",
                        .min = run,
                        .max = pow2(16),
                        .preset = always(4096)}},
        .metrics = {{figures::bandwidth, "⟦Local memory⟧ bandwidth", "GB/s"}},
        .axes = {gapKey.name},
        .peak = Peak::Unrelated,
        .smallCase = {{gapKey.name, 33}, {readsKey.name, 64}},
        .recorded = {{Coverage::Medium, {{"gap", "0..64"}}},
                     {Coverage::Medium, {{"reads", "128,1024"}}},
                     {Coverage::Full, {{"reads", "32..8192"}}}},
        .check =
            [](const Scope& scope) {
                return checkLocalMemory(scope.device(), (span + run) * wordBytes, "The tile");
            },
        .work = work,
        .prepare = prepare,
        .accesses = accesses,
    };
}

} // namespace stridescope
