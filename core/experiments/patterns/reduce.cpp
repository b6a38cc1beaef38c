#include "core/experiments/patterns/pattern_kit.h"

namespace stridescope {
namespace {

enum class Variant { Atomic, Tree, Tuned };
constexpr ChoiceKey<Variant, 3> variantKey{"variant", {"atomic", "tree", "tuned"}};

Workload prepare(const Scope& scope, const Bench& bench) {
    Session& session = bench.session();
    const DeviceInfo& device = scope.device();
    const std::int64_t length = scope[lengthKey];
    const bool tuned = scope[variantKey] == Variant::Tuned;
    // A CPU core does best alone on a long run.
    const std::int64_t group = tuned && device.isCpu() ? 1 : groupSizeFor(device, 256);
    const std::int64_t pieces = device.isCpu() ? 512 : 8;
    const cl::Program program = session.program(
        "reduce", {{"GROUP", group}, {"WIDTH", bestWidth(device)}, {"PIECES", pieces}});
    const Array in = session.input({"in", length}, bench.key);
    const Array total = session.scratch({"total", 1});

    const std::uint32_t sum = bench.once("sum " + std::to_string(length), [&] {
        std::uint32_t running = 0;
        forEachInputWord(bench, length, [&](std::uint32_t word) { running += word; });
        return running;
    });
    const auto output = deviceOutput(session, total, {.word = [sum](std::int64_t) { return sum; }});
    const Shape shape =
        covering(tuned ? ceilDiv(length, pieces * bestWidth(device)) : length, group);
    return patternWorkload(
        {.readsOnce = true,
         .outputs = {output},
         .launch = inTurn({Launch(session.queue(), program, plainText(scope.value(variantKey.name)),
                                  shape, in.buffer, total.buffer, length)}),
         .before = [output] { output->fill(0, 1, 0); }},
        bench, {in}, total);
}

Work work(const Scope& scope) {
    const double length = amount(scope[lengthKey]);
    const Variant variant = scope[variantKey];
    // A GPU's compiler merges the additions of a SIMD group.
    const double merged = scope.device().isCpu() ? 1 : 32;
    return {.bytes = wordBytes * length,
            .steps = variant == Variant::Tree ? 60 * length : 0,
            .atomics = variant == Variant::Atomic ? length / merged : 0,
            .items = ceilDiv(scope[lengthKey], variant == Variant::Tuned ? 32 : 1),
            .groupSize = 256};
}

} // namespace

Experiment reduceExperiment() {
    return {
        .id = "reduce",
        .title = "Reduction",
        .topic = patternTopic,
        .summary = "Element to one shared value: the sum of an array.",
        .guide =
            "When every work-item adds to one word, they queue. NVIDIA's compiler sees that they "
            "all use one address and first adds up each SIMD group, which makes the queue 32 times "
            "shorter; a histogram with one bin shows the full cost. A tree in each group shortens "
            "the queue to one work-item per group, but spends its time at barriers. Letting each "
            "work-item add many elements first leaves the memory as the only limit.",
        .onCpu = "On a CPU an atomic add takes a cache line from another core, and a barrier is "
                 "only a loop, so the tree costs instructions instead of waiting.",
        .bytesCounted = "the array once, and the total. Zeroing the total is not timed.",
        .listing = {"reduce",
                    "The variant names the kernel. atomic and tree get a work-item for each "
                    "element, and tuned one for every PIECES × WIDTH, rounded up to whole groups.",
                    {{"in", "The array."},
                     {"total", "One word, zeroed before each launch."},
                     {"length", "The elements in the array."},
                     {"GROUP", groupMeaning},
                     {"WIDTH", widthMeaning}}},
        .parameters = {lengthParameter(1),
                       withPreset(
                           choiceParameter(
                               variantKey, "Variant",
                               "atomic adds each element to the total. tree adds up each group "
                               "first. tuned adds many elements in each work-item before that."),
                           always("tuned"))},
        .metrics = patternMetrics(),
        .axes = {variantKey.name},
        .smallCase = {{lengthKey.name, 8209}},
        .recorded = {{Coverage::Basic, {{"length", "2^16,2^20"}}},
                     {Coverage::Medium, {{"length", "2^10..2^28"}}}},
        .work = work,
        .prepare = prepare,
        .derive = deriveKernelTime,
    };
}

} // namespace stridescope
