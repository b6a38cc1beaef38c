#include "core/experiments/patterns/pattern_kit.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

enum class Variant { Global, Local, Tuned };
constexpr ChoiceKey<Variant, 3> variantKey{"variant", {"global", "local", "tuned"}};
constexpr NumberKey radiusKey{"radius"};

/// Past this radius the tuned kernel's window no longer fits in registers.
constexpr std::int64_t widestWindow = 32;

std::vector<Tuning> candidates(const DeviceInfo& device) {
    return everyTuning({{"workgroup", groupSizesFor(device, {256, 1024, 512, 128})}});
}

std::int64_t groupSize(const Scope& scope) {
    const DeviceInfo& device = scope.device();
    return scope[variantKey] == Variant::Tuned
               ? tuningOn(device, "stencil", candidates(device)).at("workgroup")
               : groupSizeFor(device, 256);
}

std::int64_t tileBytes(const Scope& scope) {
    return (groupSize(scope) + 2 * scope[radiusKey]) * wordBytes;
}

/// A wide stencil gets a shorter array, so that a launch does not take minutes.
Value defaultLength(const Scope& scope) {
    return defaultArrayBytes(scope.device()) / wordBytes /
           ceilPow2(ceilDiv(scope[radiusKey], widestWindow));
}

std::string check(const Scope& scope) {
    return scope[variantKey] == Variant::Local
               ? checkLocalMemory(scope.device(), tileBytes(scope),
                                  fmt::format("A radius of {}", scope[radiusKey]))
               : "";
}

/// Past an end, the end element repeats. Verification and the picture rest on it.
std::int64_t inputAt(std::int64_t place, std::int64_t length) {
    return std::clamp<std::int64_t>(place, 0, length - 1);
}

struct Neighbourhood {
    std::int64_t length;
    std::int64_t radius;
    bool onCpu;

    void walkGlobal(std::int64_t i, Walk& walk) const {
        walk.repeat(2 * radius + 1, [&](std::int64_t k) {
            walk.touchIf(i < length, loadFrom("in"), inputAt(i - radius + k, length));
        });
        walk.touchIf(i < length, storeTo("out"), i);
    }

    void walkLocal(std::int64_t i, std::int64_t group, Walk& walk) const {
        const std::int64_t lane = i % group;
        walk.repeat(ceilDiv(group + 2 * radius, group), [&](std::int64_t round) {
            const std::int64_t k = lane + round * group;
            walk.touchIf(k < group + 2 * radius, loadFrom("in"),
                         inputAt(i - lane - radius + k, length));
            walk.touchIf(k < group + 2 * radius, storeTo("tile", Space::Local), k);
        });
        walk.barrier();
        walk.repeat(2 * radius + 1, [&](std::int64_t k) {
            walk.touchIf(i < length, loadFrom("tile", Space::Local), lane + k);
        });
        walk.touchIf(i < length, storeTo("out"), i);
    }

    void walkTuned(std::int64_t first, std::int64_t width, Walk& walk) const {
        const std::int64_t reach = roundUp(radius, width);
        if (radius <= widestWindow && first >= reach && first + reach + width <= length) {
            const std::int64_t side = onCpu ? radius : reach;
            for (std::int64_t at = first - side; at <= first + side; at += onCpu ? 1 : width) {
                walk.touch(loadFrom("in"), at, width);
            }
            walk.touch(storeTo("out"), first, width);
            return;
        }
        walk.diverge();
        walk.repeat(2 * radius + 1, [&](std::int64_t k) {
            walk.touchIf(first < length, loadFrom("in"), inputAt(first - radius + k, length));
        });
        for (std::int64_t i = first; i < std::min(first + width, length); ++i) {
            walk.touch(storeTo("out"), i);
            walk.touch(loadFrom("in"), inputAt(i + radius + 1, length));
            walk.touch(loadFrom("in"), inputAt(i - radius, length));
        }
    }
};

const char* kernelOf(Variant variant) {
    return std::array{"fromGlobal", "fromLocal", "tuned"}.at(static_cast<std::size_t>(variant));
}

AccessPattern accesses(const Scope& scope) {
    const Variant variant = scope[variantKey];
    const Neighbourhood around{scope[lengthKey], scope[radiusKey], scope.device().isCpu()};
    const std::int64_t size = groupSize(scope);
    const std::int64_t width = variant == Variant::Tuned ? bestWidth(scope.device()) : 1;
    const std::int64_t group = around.length > size * width ? 1 : 0;
    // Clamping a neighbour's place takes many instructions, because it has 64 bits.
    const std::int64_t eachNeighbour = variant == Variant::Global ? 24 : width + 1;
    return {.kernel = kernelOf(variant),
            .groups = ceilDiv(around.length, size * width),
            .groupSize = size,
            .group = group,
            .arrayWords = around.length,
            .instructions = (variant == Variant::Local ? 140 : 70) +
                            amount((2 * around.radius + 1) * eachNeighbour),
            .walk = [=](std::int64_t lane, Walk& walk) {
                const std::int64_t item = group * size + lane;
                if (variant == Variant::Global) {
                    around.walkGlobal(item, walk);
                } else if (variant == Variant::Local) {
                    around.walkLocal(item, size, walk);
                } else {
                    around.walkTuned(item * width, width, walk);
                }
            }};
}

Workload prepare(const Scope& scope, const Bench& bench) {
    Session& session = bench.session();
    const std::int64_t length = scope[lengthKey];
    const std::int64_t radius = scope[radiusKey];
    const Variant variant = scope[variantKey];
    const std::int64_t width = bestWidth(scope.device());
    const cl::Program program = session.program(
        "stencil", {{"WIDTH", width},
                    {"RADIUS", variant == Variant::Tuned && radius <= widestWindow ? radius : -1}});
    const Array in = session.input({"in", length}, bench.key);
    const Array out = session.scratch({"out", length});

    const std::int64_t items = ceilDiv(length, variant == Variant::Tuned ? width : 1);
    const auto launch = [&](const auto&... more) {
        return Launch(session.queue(), program, kernelOf(variant),
                      covering(items, groupSize(scope)), in.buffer, out.buffer, length,
                      asUint(radius), more...);
    };
    const auto word = [=, key = bench.key](std::int64_t i) {
        std::uint32_t sum = 0;
        for (std::int64_t at = i - radius; at <= i + radius; ++at) {
            sum += pattern(inputAt(at, length), key);
        }
        return sum;
    };
    // One program checks every variant, so that the check is compiled once.
    const cl::Program checker = session.program("stencil", {{"WIDTH", width}, {"RADIUS", -1}});
    const Reference reference{word,    2 * radius + 1, Data::Words,
                              checker, bench.key,      {length, radius}};
    const Launch kernel =
        variant == Variant::Local ? launch(cl::Local(tileBytes(scope))) : launch();
    return patternWorkload(
        {.outputs = {deviceOutput(session, out, reference)}, .launch = inTurn({kernel})}, bench,
        {in}, out);
}

Work work(const Scope& scope) {
    const double length = amount(scope[lengthKey]);
    const Variant variant = scope[variantKey];
    const std::int64_t items =
        ceilDiv(scope[lengthKey], variant == Variant::Tuned ? bestWidth(scope.device()) : 1);
    // A CPU sums a tile with vector instructions. Elsewhere each neighbour's place is clamped
    // first.
    const double stepsEach =
        (scope.device().isCpu() ? 3 : 24) / (variant == Variant::Local ? 12.0 : 1.0);
    return {.bytes = 2 * wordBytes * length,
            .steps = amount(items) * amount(2 * scope[radiusKey] + 4) * stepsEach,
            .items = items,
            .groupSize = groupSize(scope)};
}

} // namespace

Experiment stencilExperiment() {
    return {
        .id = "stencil",
        .title = "Stencil",
        .topic = patternTopic,
        .summary = "Computes each output as the sum of the inputs around it.",
        .guide = "However wide the stencil is, each element has to come from main memory only "
                 "once, and a cache delivers it to the neighbours. The global variant becomes "
                 "slower mostly because of the instructions that work out each neighbour's index "
                 "and keep it inside the array.\n"
                 "\n"
                 "A tile in ⟦local memory⟧ makes each neighbour cheap to read. Filling the tile "
                 "has a fixed cost, so that variant is slower at the smallest radius. The tuned "
                 "kernel keeps the neighbours in registers, and stays near the speed of a copy.",
        .onCpu = "A CPU's first cache already holds the neighbours. Its slow variants are limited "
                 "by instructions, and not by memory.",
        .bytesCounted = "each element is read once and written once (8 × length).",
        .listing = {"stencil",
                    "fromGlobal and fromLocal get one ⟦work-item⟧ per element, and tuned gets one "
                    "for every WIDTH elements, rounded up to whole ⟦work-group⟧s.",
                    {{"in, out", "The arrays."},
                     {"length", "How many elements each array has."},
                     {"radius", "How many neighbours are added on each side."},
                     {"tile",
                      "⟦Local memory⟧ for a ⟦work-group⟧'s elements and the halo on each side."},
                     {"RADIUS", "The radius as a constant for the kernel tuned, or -1."},
                     {"WIDTH", widthMeaning}}},
        .parameters = {{.key = radiusKey.name,
                        .label = "Radius",
                        .help = "Each output is the sum of 2 × radius + 1 inputs. Beyond an end of "
                                "the array, the element at that end is repeated.",
                        .kind = Kind::Integer,
                        .unit = "elements on each side",
                        .max = pow2(16),
                        .preset = always(2),
                        .sweep =
                            [](const Scope& scope) {
                                return scope.device().isCpu() ? Values{1, 2, 3, 4, 8}
                                                              : Values{1, 2, 3, 4, 6, 8, 12, 16};
                            }},
                       withPreset(lengthParameter(2), defaultLength),
                       choiceParameter(variantKey, "Variant",
                                       "\"global\" reads each neighbour from global memory. "
                                       "\"local\" first copies a tile and its halo to ⟦local "
                                       "memory⟧. \"tuned\" keeps the neighbours in registers.",
                                       always("tuned"))},
        .metrics = patternMetrics(),
        .axes = {radiusKey.name},
        .suggestedSeries = variantKey.name,
        .smallCase = {{radiusKey.name, 5}, {lengthKey.name, 601}},
        .recorded = {{Coverage::Medium, {{"length", "2^20"}}},
                     {Coverage::Full, {{"radius", "0,24,32"}}},
                     {Coverage::Full, {{"length", "2^16,2^24"}}}},
        .search = searchOfTuned(candidates),
        .check = check,
        .work = work,
        .prepare = prepare,
        .derive = deriveKernelTime,
        .accesses = accesses,
    };
}

} // namespace stridescope
