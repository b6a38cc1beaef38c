#include "core/experiments/patterns/pattern_kit.h"
#include "core/experiments/patterns/transposer.h"
#include "core/model/errors.h"

namespace stridescope {
namespace {

using Variant = TransposeVariant;
constexpr ChoiceKey<Variant, 5> variantKey{"variant",
                                           {"copy", "naive", "tiled", "padded", "tuned"}};

std::int64_t groupSize(const DeviceInfo& device) {
    return groupSizeFor(device, 256);
}

std::int64_t tunedSide(const DeviceInfo& device) {
    return device.localBytes >= 32 * KiB ? 64 : 32;
}

Workload prepare(const Scope& scope, const Bench& bench) {
    Session& session = bench.session();
    const std::int64_t length = scope[rowsKey] * scope[colsKey];
    const Array in = session.input({"in", length}, bench.key);
    const Array out = session.scratch({"out", length});
    const Launch launch = transposeLaunch(session, scope[variantKey], in, out, scope[rowsKey]);

    const std::int64_t rows = scope[variantKey] == Variant::Copy ? 1 : scope[rowsKey];
    const std::int64_t cols = length / rows;
    const Reference reference{.word =
                                  [=, key = bench.key](std::int64_t i) {
                                      return pattern(i % rows * cols + i / rows, key);
                                  },
                              .program = transposeProgram(session),
                              .key = bench.key,
                              .shape = {rows, cols}};
    return patternWorkload(
        {.outputs = {deviceOutput(session, out, reference)}, .launch = inTurn({launch})}, bench,
        {in}, out);
}

} // namespace

cl::Program transposeProgram(Session& session) {
    const DeviceInfo& device = session.info();
    return session.program(
        "transpose",
        {{"GROUP", groupSize(device)}, {"WIDTH", bestWidth(device)}, {"SIDE", tunedSide(device)}});
}

Launch transposeLaunch(Session& session, Variant variant, const Array& in, const Array& out,
                       std::int64_t rows) {
    const DeviceInfo& device = session.info();
    if (const std::string problem = checkLocalMemory(device, wordBytes * 32 * 33, "A tile");
        !problem.empty()) {
        throw Unsupported(problem);
    }
    const std::int64_t cols = in.words / rows;
    const std::int64_t group = groupSize(device);
    const auto tiles = [&](std::int64_t side) { return ceilDiv(rows, side) * ceilDiv(cols, side); };
    Shape shape{tiles(32), group};
    if (variant == Variant::Copy) {
        shape = covering(ceilDiv(in.words, bestWidth(device)), group);
    } else if (variant == Variant::Naive) {
        shape.groups = rows * ceilDiv(cols, group);
    } else if (variant == Variant::Tuned) {
        shape =
            device.isCpu() ? covering(tiles(16), group) : Shape{tiles(tunedSide(device)), group};
    }
    return {session.queue(),
            transposeProgram(session),
            plainText(variantKey.word(variant)),
            shape,
            in.buffer,
            out.buffer,
            rows,
            cols};
}

Experiment transposeExperiment() {
    Parameters parameters = matrixParameters([](const Scope&) { return 2; });
    parameters.push_back(withPreset(
        choiceParameter(variantKey, "Variant",
                        "copy is the ceiling. naive writes a row apart. tiled turns squares in "
                        "local memory. padded removes the tile's bank conflicts. tuned takes "
                        "larger tiles in a better order, or on a CPU turns them in registers."),
        always("tuned")));
    return {
        .id = "transpose",
        .title = "Transpose",
        .topic = patternTopic,
        .summary = "A matrix turned on its side, from naive to nearly as fast as a copy.",
        .guide = "A transpose moves the same bytes as a copy, but a naive one scatters its writes. "
                 "Each later bar adds one idea: go through a tile in local memory, pad the tile "
                 "against bank conflicts, then enlarge it. A CPU has no local memory and no banks, "
                 "so its middle rungs gain less and its last one works in registers.",
        .bytesCounted = "the matrix read once and written once: 8 × rows × cols.",
        .parameters = parameters,
        .metrics = patternMetrics(),
        .axes = {variantKey.name},
        .smallCase = {{rowsKey.name, 67}, {colsKey.name, 37}},
        .prepare = prepare,
    };
}

} // namespace stridescope
