#include "core/experiments/patterns/pattern_kit.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

enum class Variant { Global, Local };
constexpr ChoiceKey<Variant, 2> variantKey{"variant", {"global", "local"}};
constexpr NumberKey binsKey{"bins"};

using Counts = std::vector<std::uint32_t>;

Counts hostCounts(const Bench& bench, std::int64_t length, std::int64_t bins) {
    Counts counts(bins);
    constexpr std::uint32_t fineBins = 4096;
    if (fineBins % bins != 0) {
        forEachInputWord(bench, length, [&, divisor = asUint(bins)](std::uint32_t word) {
            ++counts[word % divisor];
        });
        return counts;
    }
    // One pass serves the whole default sweep, whose histograms all fold out of a finer one.
    const Counts& fine = bench.once(fmt::format("counts {}", length), [&] {
        Counts tally(fineBins);
        forEachInputWord(bench, length, [&](std::uint32_t word) { ++tally[word % fineBins]; });
        return tally;
    });
    for (std::size_t bin = 0; bin < fine.size(); ++bin) {
        counts[bin % bins] += fine[bin];
    }
    return counts;
}

std::string check(const Scope& scope) {
    return scope[variantKey] == Variant::Local
               ? checkLocalMemory(scope.device(), scope[binsKey] * wordBytes,
                                  fmt::format("A histogram with {} bins", scope[binsKey]))
               : "";
}

Workload prepare(const Scope& scope, const Bench& bench) {
    Session& session = bench.session();
    const std::int64_t length = scope[lengthKey];
    const std::int64_t bins = scope[binsKey];
    const cl::Program program = session.program("histogram");
    const Array in = session.input({"in", length}, bench.key);
    const Array counts = session.scratch({"counts", bins});
    const auto output = deviceOutput(
        session, counts,
        {.word = [want = hostCounts(bench, length, bins)](std::int64_t bin) { return want[bin]; }});

    const auto launch = [&](const char* kernel, const auto&... more) {
        Shape shape = session.shareShape(program, kernel, length);
        shape.groups *= 2;
        return inTurn({Launch(session.queue(), program, kernel, shape, in.buffer, counts.buffer,
                              length, asUint(bins), more...)});
    };
    return patternWorkload({.outputs = {output},
                            .launch = scope[variantKey] == Variant::Global
                                          ? launch("inGlobal")
                                          : launch("inLocal", cl::Local(bins * wordBytes)),
                            .before = [output, bins] { output->fill(0, bins, 0); }},
                           bench, {in}, counts);
}

Work work(const Scope& scope) {
    const double length = amount(scope[lengthKey]);
    const double queues =
        scope.device().isCpu() ? 1 : amount(std::min<std::int64_t>(scope[binsKey], 8));
    return {.bytes = wordBytes * length,
            .steps = 20 * length,
            .atomics = scope[variantKey] == Variant::Global ? length / queues : 0,
            .items = 2048 * scope.device().computeUnits,
            .groupSize = 256};
}

} // namespace

Experiment histogramExperiment() {
    // Atomics on a contended word are so slow that a full-sized array would take seconds a launch.
    const Parameter length = withPreset(lengthParameter(2), [](const Scope& scope) {
        return pow2(scope.device().isCpu() ? 22 : 26);
    });
    return {
        .id = "histogram",
        .title = "Histogram",
        .topic = patternTopic,
        .summary = "Counts the elements of an array into bins, with atomic additions.",
        .guide = "With few bins, many work-items add to the same counter at once, and have to wait "
                 "for each other. More bins help, but not steadily, because counters in the same "
                 "or neighbouring cache lines also wait for each other. Between 8 and 256 bins the "
                 "rate can even fall, depending on where the counters lie in memory.\n\nA private "
                 "histogram for each work-group, in local memory, avoids nearly all of this "
                 "waiting, until the bins fill most of the local memory.",
        .onCpu = "On a CPU, the waiting comes from a cache line that moves between the cores. A "
                 "private histogram stays in the cache of one core.",
        .bytesCounted = "the array once and the bins once. Setting the bins to zero is not timed.",
        .listing = {"histogram",
                    "There are enough work-items to keep the device busy. FOR_MY_SHARE divides the "
                    "elements among them.",
                    {{"in", "The array."},
                     {"counts", "The bins, which are set to zero before each launch."},
                     {"length, bins", "How many elements and bins there are."},
                     {"ours", "Local memory for the work-group's own bins."}}},
        .parameters =
            {{.key = binsKey.name,
              .label = "Bins",
              .help = "How many bins there are. An element is counted in bin value % bins.",
              .unit = "bins",
              .min = 1,
              .max = pow2(24),
              .preset = always(256),
              .sweep = [](const Scope&) { return Values{1, 4, 16, 64, 256, 1024, 4096}; }},
             length,
             withPreset(
                 choiceParameter(variantKey, "Variant",
                                 "\"global\" counts directly in global memory. \"local\" first "
                                 "counts in local memory, separately for each work-group."),
                 always("local"))},
        .metrics = patternMetrics(),
        .axes = {binsKey.name},
        .suggestedSeries = variantKey.name,
        .logarithmic = true,
        .smallCase = {{binsKey.name, 13}, {lengthKey.name, 1009}},
        .recorded = {{Coverage::Medium, {{"bins", "1..65536"}}},
                     {Coverage::Full, {{"length", "2^18,2^22"}}}},
        .check = check,
        .work = work,
        .prepare = prepare,
        .derive = deriveKernelTime,
    };
}

} // namespace stridescope
