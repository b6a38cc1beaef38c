#include "core/experiments/patterns/pattern_kit.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

enum class Variant { Global, Local, Tuned };
constexpr ChoiceKey<Variant, 3> variantKey{"variant", {"global", "local", "tuned"}};
constexpr NumberKey radiusKey{"radius"};

/// Past this radius the tuned kernel's window no longer fits in registers.
constexpr std::int64_t widestWindow = 32;

std::int64_t groupSize(const Scope& scope) {
    return groupSizeFor(scope.device(), 256);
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
                                  fmt::format("radius {}", scope[radiusKey]))
               : "";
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

    const auto launch = [&](const char* kernel, std::int64_t items, const auto&... more) {
        return Launch(session.queue(), program, kernel, covering(items, groupSize(scope)),
                      in.buffer, out.buffer, length, asUint(radius), more...);
    };
    const auto word = [=, key = bench.key](std::int64_t i) {
        std::uint32_t sum = 0;
        for (std::int64_t at = i - radius; at <= i + radius; ++at) {
            sum += pattern(std::clamp<std::int64_t>(at, 0, length - 1), key);
        }
        return sum;
    };
    // One program checks every variant, so that the check is compiled once.
    const cl::Program checker = session.program("stencil", {{"WIDTH", width}, {"RADIUS", -1}});
    Workload workload{
        .outputs = {deviceOutput(
            session, out,
            {word, 2 * radius + 1, Data::Words, checker, bench.key, {length, radius}})}};
    if (variant == Variant::Local) {
        workload.launch = inTurn({launch("fromLocal", length, cl::Local(tileBytes(scope)))});
    } else {
        workload.launch =
            inTurn({variant == Variant::Global ? launch("fromGlobal", length)
                                               : launch("tuned", ceilDiv(length, width))});
    }
    return patternWorkload(workload, bench, {in}, out);
}

} // namespace

Experiment stencilExperiment() {
    return {
        .id = "stencil",
        .title = "Stencil",
        .topic = patternTopic,
        .summary = "Neighbourhood to element: each output adds the inputs around it.",
        .guide = "However wide the stencil, the job needs each element only once, so a falling "
                 "curve shows the cost of fetching neighbours again. A tile in local memory shares "
                 "them within a group, though a cache already does much of that. The tuned kernel "
                 "keeps a window in registers and stays near a copy's speed.",
        .bytesCounted = "each element read once and written once: 8 × length.",
        .parameters = {{.key = radiusKey.name,
                        .label = "Radius",
                        .help = "An output adds 2 × radius + 1 inputs. Past an end of the array, "
                                "the end element repeats.",
                        .kind = Kind::Integer,
                        .unit = "elements each side",
                        .max = pow2(16),
                        .preset = always(2),
                        .sweep =
                            [](const Scope& scope) {
                                return scope.device().isCpu() ? Values{1, 2, 3, 4, 8}
                                                              : Values{1, 2, 3, 4, 6, 8, 12, 16};
                            }},
                       withPreset(lengthParameter(2), defaultLength),
                       withPreset(
                           choiceParameter(
                               variantKey, "Variant",
                               "global reads each neighbour from global memory. local shares a "
                               "tile and its halo. tuned keeps a window in registers."),
                           always("tuned"))},
        .metrics = patternMetrics(),
        .axes = {radiusKey.name},
        .suggestedSeries = variantKey.name,
        .smallCase = {{radiusKey.name, 5}, {lengthKey.name, 601}},
        .check = check,
        .prepare = prepare,
    };
}

} // namespace stridescope
