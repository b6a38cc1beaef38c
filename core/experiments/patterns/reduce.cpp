#include "core/experiments/patterns/pattern_kit.h"

namespace stridescope {
namespace {

enum class Variant { Atomic, Tree, Tuned };
constexpr ChoiceKey<Variant, 3> variantKey{"variant", {"atomic", "tree", "tuned"}};

std::vector<Tuning> candidates(const DeviceInfo& device) {
    // A CPU core does best alone on a long run.
    return device.isCpu() ? everyTuning({{"workgroup", {1}}, {"pieces", {512, 4096}}})
                          : everyTuning({{"pieces", {8, 16}},
                                         {"workgroup", groupSizesFor(device, {256, 512, 128})}});
}

Workload prepare(const Scope& scope, const Bench& bench) {
    Session& session = bench.session();
    const DeviceInfo& device = scope.device();
    const std::int64_t length = scope[lengthKey];
    const bool tuned = scope[variantKey] == Variant::Tuned;
    const Tuning tuning = tuningOn(device, "reduce", candidates(device));
    const std::int64_t group = tuned ? tuning.at("workgroup") : groupSizeFor(device, 256);
    const std::int64_t pieces = tuning.at("pieces");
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
        .summary = "Adds up an array, with atomic additions, with a tree, and with a tuned kernel.",
        .guide = "When every ⟦work-item⟧ adds to the same word, they have to wait for each other. "
                 "NVIDIA's compiler sees that they all use one address, and first adds up the "
                 "values of each ⟦SIMD group⟧. That leaves 32 times fewer atomic additions. A "
                 "histogram with one bin shows the full cost.\n"
                 "\n"
                 "A tree in each ⟦work-group⟧ leaves one atomic addition ⟦per work-group⟧, but "
                 "spends its time waiting at barriers. If each ⟦work-item⟧ first adds up many "
                 "elements alone, memory is the only limit that remains.",
        .onCpu = "On a CPU, an atomic addition must take a cache line from another core. A barrier "
                 "is only a loop there, so the tree costs instructions and not waiting.",
        .bytesCounted = "the array once, and the total. Setting the total to zero is not timed.",
        .listing = {"reduce",
                    "Each variant launches the kernel with its name. atomic and tree get one "
                    "⟦work-item⟧ per element, and tuned gets one for every PIECES × WIDTH "
                    "elements, rounded up to whole ⟦work-group⟧s.",
                    {{"in", "The array."},
                     {"total", "One word, which is set to zero before each launch."},
                     {"length", "How many elements the array has."},
                     {"GROUP", groupMeaning},
                     {"WIDTH", widthMeaning}}},
        .parameters = {lengthParameter(1),
                       choiceParameter(variantKey, "Variant",
                                       "\"atomic\" adds each element to the total. \"tree\" first "
                                       "adds up the elements of each ⟦work-group⟧. \"tuned\" adds "
                                       "up many elements in each ⟦work-item⟧ before the tree.",
                                       always("tuned"))},
        .metrics = patternMetrics(),
        .axes = {variantKey.name},
        .smallCase = {{lengthKey.name, 8209}},
        .recorded = {{Coverage::Basic, {{"length", "2^16,2^20"}}},
                     {Coverage::Medium, {{"length", "2^10..2^28"}}}},
        .search = searchOfTuned(candidates),
        .work = work,
        .prepare = prepare,
        .derive = deriveKernelTime,
    };
}

} // namespace stridescope
