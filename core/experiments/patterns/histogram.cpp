#include "core/experiments/patterns/pattern_kit.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

enum class Variant { Global, Local, Tuned };
constexpr ChoiceKey<Variant, 3> variantKey{"variant", {"global", "local", "tuned"}};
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

std::vector<Tuning> candidates(const DeviceInfo& device) {
    return device.isCpu() ? everyTuning({{"workgroup", {1}}})
                          : everyTuning({{"workgroup", groupSizesFor(device, {1024, 256, 512})}});
}

/// How the tuned kernel divides the bins and the elements.
struct Slicing {
    explicit Slicing(const Scope& scope) {
        const DeviceInfo& device = scope.device();
        const std::int64_t bins = scope[binsKey];
        // A driver keeps a few words of local memory for itself.
        const std::int64_t room = std::min(device.localBytes, 512 * KiB) / wordBytes - 16;
        passes = ceilDiv(bins, room);
        slice = ceilDiv(bins, passes);
        copies = std::clamp<std::int64_t>(
            floorPow2(std::max<std::int64_t>(std::min<std::int64_t>(room, 4096) / slice, 1)), 1,
            device.isCpu() ? 4 : 32);
        const std::int64_t size = tuningOn(device, "histogram", candidates(device)).at("workgroup");
        // A work-group should count more elements than it has counters to clear and add up.
        const std::int64_t worthwhile =
            ceilDiv(scope[lengthKey], std::max(4 * size, slice * copies));
        shape = {
            std::min(worthwhile, device.computeUnits * (device.isCpu() ? 4 : ceilDiv(2048, size))),
            size};
    }

    /// With more passes than this, counting directly in global memory is faster.
    bool pays() const { return passes <= 8; }

    std::int64_t passes;
    std::int64_t slice;
    std::int64_t copies;
    Shape shape;
};

/// The variant whose kernel runs.
Variant kernelOf(const Scope& scope) {
    return scope[variantKey] == Variant::Tuned && !Slicing(scope).pays() ? Variant::Global
                                                                         : scope[variantKey];
}

AccessPattern accesses(const Scope& scope) {
    const Variant variant = kernelOf(scope);
    const bool isTuned = variant == Variant::Tuned;
    const Slicing slicing(scope);
    const std::int64_t width = isTuned ? 4 : 1;
    const std::int64_t count = std::max<std::int64_t>(scope[lengthKey] / width, 1);
    const std::int64_t bins = scope[binsKey];
    const DeviceInfo& device = scope.device();
    const std::int64_t size = device.isCpu() ? 1 : groupSizeFor(device, 256);
    const Shape shape = isTuned
                            ? slicing.shape
                            : Shape{2 * std::min(ceilDiv(count, size),
                                                 (device.isCpu() ? 8 : 4) * device.computeUnits),
                                    size};
    const std::int64_t rounds = ceilDiv(count, shape.items());
    const std::int64_t slice = isTuned ? slicing.slice : bins;
    const std::int64_t copies = isTuned ? slicing.copies : 1;
    const ArrayUse counter =
        variant == Variant::Global ? storeTo("counts") : storeTo("ours", Space::Local);
    return {
        .kernel = std::array{"inGlobal", "inLocal", "tuned"}.at(static_cast<std::size_t>(variant)),
        .groups = shape.groups,
        .groupSize = shape.groupSize,
        .arrayWords = std::max(scope[lengthKey], bins),
        .remark = "The writes are atomic additions, and which bins they go to depends on the data.",
        .walk = [=, step = device.isCpu() ? 1 : shape.items()](std::int64_t item, Walk& walk) {
            walk.repeat(rounds, [&](std::int64_t round) {
                const std::int64_t i = item + round * step;
                walk.touchIf(i < count, loadFrom("in"), i * width, width);
                for (std::int64_t k = 0; k < width; ++k) {
                    const std::int64_t bin = pattern(i * width + k, 0) % bins;
                    walk.touchIf(i < count && bin < slice, counter,
                                 bin * copies + (item + k) % copies);
                }
            });
        }};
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
    const auto tuned = [&] {
        const Slicing slicing(scope);
        return inTurn(
            {Launch(session.queue(), program, "tuned", slicing.shape, in.buffer, counts.buffer,
                    length, asUint(bins), cl::Local(slicing.slice * slicing.copies * wordBytes),
                    asUint(slicing.slice), asUint(slicing.copies))});
    };
    const Variant variant = kernelOf(scope);
    return patternWorkload({.outputs = {output},
                            .launch = variant == Variant::Global ? launch("inGlobal")
                                      : variant == Variant::Local
                                          ? launch("inLocal", cl::Local(bins * wordBytes))
                                          : tuned(),
                            .before = [output, bins] { output->fill(0, bins, 0); }},
                           bench, {in}, counts);
}

Work work(const Scope& scope) {
    const double length = amount(scope[lengthKey]);
    const double queues =
        scope.device().isCpu() ? 1 : amount(std::min<std::int64_t>(scope[binsKey], 8));
    return {.bytes = wordBytes * length,
            .steps = 20 * length,
            .atomics = kernelOf(scope) == Variant::Global ? length / queues : 0,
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
        .guide =
            "With few bins, many ⟦work-item⟧s add to the same counter at once, and have to "
            "wait for each other. More bins help, but not steadily, because counters in the "
            "same or neighbouring cache lines also wait for each other. Between 8 and 256 "
            "bins the rate can even fall, depending on where the counters lie in memory.\n"
            "\n"
            "A private histogram for each ⟦work-group⟧, in ⟦local memory⟧, avoids nearly all "
            "of this waiting, until the bins fill most of the ⟦local memory⟧.\n"
            "\n"
            "\"tuned\" also loads four elements at a time, and on an H100 it counts as fast as "
            "the array can be read. \"local\" reaches about 70% of that. If the bins do not "
            "fit in ⟦local memory⟧, it reads the array once for each part of them. If that "
            "would take more than 8 passes, it counts in global memory.",
        .onCpu = "On a CPU, the waiting comes from a cache line that moves between the cores. A "
                 "private histogram stays in the cache of one core.",
        .bytesCounted = "the array once and the bins once. Setting the bins to zero is not timed.",
        .listing =
            {"histogram",
             "There are enough ⟦work-item⟧s to keep the device busy. FOR_MY_SHARE divides the "
             "elements among them.",
             {{"in", "The array."},
              {"counts", "The bins, which are set to zero before each launch."},
              {"length, bins", "How many elements and bins there are."},
              {"ours", "⟦Local memory⟧ for the ⟦work-group⟧'s own bins."},
              {"slice, copies",
               "How many bins it holds at a time, and how many counters each of them has."}}},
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
             choiceParameter(
                 variantKey, "Variant",
                 "\"global\" counts directly in global memory. \"local\" first counts in ⟦local "
                 "memory⟧, separately for each ⟦work-group⟧. \"tuned\" does that with wide loads, "
                 "and also handles more bins than ⟦local memory⟧ holds.",
                 always("local"))},
        .metrics = patternMetrics(),
        .axes = {binsKey.name},
        .suggestedSeries = variantKey.name,
        .logarithmic = true,
        .smallCase = {{binsKey.name, 13}, {lengthKey.name, 1009}},
        .recorded = {{Coverage::Medium, {{"bins", "1..65536"}}},
                     {Coverage::Full, {{"length", "2^18,2^22"}}}},
        .search = searchOfTuned(candidates),
        .check = check,
        .work = work,
        .prepare = prepare,
        .derive = deriveKernelTime,
        .accesses = accesses,
    };
}

} // namespace stridescope
