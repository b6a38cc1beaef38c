#include "core/experiments/patterns/pattern_kit.h"
#include "core/model/errors.h"

namespace stridescope {
namespace {

using Variant = TransposeVariant;
constexpr ChoiceKey<Variant, 5> variantKey{"variant",
                                           {"copy", "naive", "tiled", "padded", "tuned"}};

std::vector<Tuning> candidates(const DeviceInfo& device) {
    const std::int64_t largestSide = device.localBytes >= 32 * KiB ? 64 : 32;
    return device.isCpu()
               ? everyTuning({{"side", {16}}, {"workgroup", groupSizesFor(device, {256, 64})}})
               : everyTuning({{"side", {largestSide, 32}},
                              {"workgroup", groupSizesFor(device, {256, 512})}});
}

std::int64_t groupSize(const DeviceInfo& device, Variant variant) {
    return variant == Variant::Tuned
               ? tuningOn(device, "transpose", candidates(device)).at("workgroup")
               : groupSizeFor(device, 256);
}

std::int64_t tunedSide(const DeviceInfo& device) {
    return tuningOn(device, "transpose", candidates(device)).at("side");
}

/// The input that belongs at a place in the output. Verification and the picture rest on it.
std::int64_t sourceOf(std::int64_t place, std::int64_t rows, std::int64_t cols) {
    return place % rows * cols + place / rows;
}

struct Tiling {
    std::int64_t rows;
    std::int64_t cols;
    std::int64_t group;
    std::int64_t side;
    std::int64_t pitch;

    void walkFirstTile(std::int64_t lane, Walk& walk) const {
        walk.repeat(side * side / group, [&](std::int64_t round) {
            const std::int64_t y = (round * group + lane) / side;
            const std::int64_t x = (round * group + lane) % side;
            walk.touch(loadFrom("in"),
                       sourceOf(std::min(x, cols - 1) * rows + std::min(y, rows - 1), rows, cols));
            walk.touch(storeTo("tile", Space::Local), y * pitch + x);
        });
        walk.barrier();
        walk.repeat(side * side / group, [&](std::int64_t round) {
            const std::int64_t x = (round * group + lane) / side;
            const std::int64_t y = (round * group + lane) % side;
            walk.touchIf(y < rows && x < cols, loadFrom("tile", Space::Local), y * pitch + x);
            walk.touchIf(y < rows && x < cols, storeTo("out"), x * rows + y);
        });
    }

    /// A CPU's tuned kernel, which turns 16 rows of 16 in its registers.
    void walkRegisterTile(std::int64_t item, Walk& walk) const {
        const std::int64_t top = item / ceilDiv(cols, 16) * 16;
        const std::int64_t left = item % ceilDiv(cols, 16) * 16;
        if (top + 16 <= rows && left + 16 <= cols) {
            walk.repeat(16, [&](std::int64_t i) {
                walk.touch(loadFrom("in"), (top + i) * cols + left, 16);
            });
            walk.repeat(16, [&](std::int64_t i) {
                walk.touch(storeTo("out"), (left + i) * rows + top, 16);
            });
            return;
        }
        walk.diverge();
        for (std::int64_t row = top; row < std::min(top + 16, rows); ++row) {
            for (std::int64_t col = left; col < std::min(left + 16, cols); ++col) {
                walk.touch(loadFrom("in"), row * cols + col);
                walk.touch(storeTo("out"), col * rows + row);
            }
        }
    }
};

void walkCopy(std::int64_t first, std::int64_t width, std::int64_t length, Walk& walk) {
    const bool whole = first + width <= length;
    if (!whole) {
        walk.diverge();
    }
    for (std::int64_t i = first; i < std::min(first + width, length); i += whole ? width : 1) {
        walk.touch(loadFrom("in"), i, whole ? width : 1);
        walk.touch(storeTo("out"), i, whole ? width : 1);
    }
}

Shape shapeFor(const DeviceInfo& device, Variant variant, std::int64_t rows, std::int64_t cols) {
    const std::int64_t group = groupSize(device, variant);
    const auto tiles = [&](std::int64_t side) { return ceilDiv(rows, side) * ceilDiv(cols, side); };
    switch (variant) {
    case Variant::Copy:
        return covering(ceilDiv(rows * cols, bestWidth(device)), group);
    case Variant::Naive:
        return {rows * ceilDiv(cols, group), group};
    case Variant::Tuned:
        return device.isCpu() ? covering(tiles(16), group) : Shape{tiles(tunedSide(device)), group};
    default:
        return {tiles(32), group};
    }
}

AccessPattern accesses(const Scope& scope) {
    return transposeAccesses(scope.device(), scope[variantKey], scope[rowsKey], scope[colsKey]);
}

cl::Program transposeProgram(Session& session, Variant variant) {
    const DeviceInfo& device = session.info();
    return session.program("transpose", {{"GROUP", groupSize(device, variant)},
                                         {"WIDTH", bestWidth(device)},
                                         {"SIDE", tunedSide(device)}});
}

Workload prepare(const Scope& scope, const Bench& bench) {
    Session& session = bench.session();
    const std::int64_t length = scope[rowsKey] * scope[colsKey];
    const Array in = session.input({"in", length}, bench.key);
    const Array out = session.scratch({"out", length});
    const Launch launch = transposeLaunch(session, scope[variantKey], in, out, scope[rowsKey]);

    const std::int64_t rows = scope[variantKey] == Variant::Copy ? 1 : scope[rowsKey];
    const std::int64_t cols = length / rows;
    const Reference reference{
        .word = [=,
                 key = bench.key](std::int64_t i) { return pattern(sourceOf(i, rows, cols), key); },
        .program = transposeProgram(session, Variant::Copy),
        .key = bench.key,
        .shape = {rows, cols}};
    return patternWorkload(
        {.outputs = {deviceOutput(session, out, reference)}, .launch = inTurn({launch})}, bench,
        {in}, out);
}

Work work(const Scope& scope) {
    const double length = amount(scope[rowsKey]) * amount(scope[colsKey]);
    const Variant variant = scope[variantKey];
    const bool tiles = variant == Variant::Tiled || variant == Variant::Padded;
    // A tile, or a row's last group, costs as much when it hangs over the edge.
    const std::int64_t items =
        variant == Variant::Naive ? scope[rowsKey] * roundUp(scope[colsKey], 256)
        : tiles                   ? ceilDiv(scope[rowsKey], 32) * ceilDiv(scope[colsKey], 32) * 256
                                  : scope[rowsKey] * scope[colsKey] / 16 + 1;
    return {.bytes = 2 * wordBytes * length,
            .scattered = variant == Variant::Naive ? length : 0,
            .steps = amount(items) * (variant == Variant::Naive ? 1 : 80),
            .items = items,
            .groupSize = groupSize(scope.device(), variant)};
}

} // namespace

AccessPattern transposeAccesses(const DeviceInfo& device, Variant variant, std::int64_t rows,
                                std::int64_t cols) {
    const std::int64_t side = variant == Variant::Tuned ? tunedSide(device) : 32;
    const Shape shape = shapeFor(device, variant, rows, cols);
    const Tiling tiling{rows, cols, shape.groupSize, side,
                        variant == Variant::Tiled ? side : side + 1};
    const bool tiles = variant != Variant::Copy && variant != Variant::Naive;
    return {.kernel = plainText(variantKey.word(variant)),
            .groups = shape.groups,
            .groupSize = shape.groupSize,
            .arrayWords = rows * cols,
            .instructions = 50 + (tiles ? amount(20 * side * side / shape.groupSize) : 0),
            .walk = [=, width = bestWidth(device), onCpu = device.isCpu()](std::int64_t lane,
                                                                           Walk& walk) {
                if (variant == Variant::Copy) {
                    walkCopy(lane * width, width, rows * cols, walk);
                } else if (variant == Variant::Tuned && onCpu) {
                    tiling.walkRegisterTile(lane, walk);
                } else if (tiles) {
                    tiling.walkFirstTile(lane, walk);
                } else if (lane < cols) {
                    walk.touch(loadFrom("in"), sourceOf(lane * rows, rows, cols));
                    walk.touch(storeTo("out"), lane * rows);
                }
            }};
}

Launch transposeLaunch(Session& session, Variant variant, const Array& in, const Array& out,
                       std::int64_t rows) {
    const DeviceInfo& device = session.info();
    if (const std::string problem = checkLocalMemory(device, wordBytes * 32 * 33, "A tile");
        !problem.empty()) {
        throw Unsupported(problem);
    }
    const std::int64_t cols = in.words / rows;
    return {session.queue(),
            transposeProgram(session, variant),
            plainText(variantKey.word(variant)),
            shapeFor(device, variant, rows, cols),
            in.buffer,
            out.buffer,
            rows,
            cols};
}

Experiment transposeExperiment() {
    Parameters parameters = matrixParameters([](const Scope&) { return 2; });
    parameters.push_back(choiceParameter(
        variantKey, "Variant",
        "\"copy\" does not transpose, and shows the best possible speed. \"naive\" writes elements "
        "that are a whole row apart. \"tiled\" transposes square tiles in ⟦local memory⟧. "
        "\"padded\" also removes the tile's bank conflicts. \"tuned\" uses larger tiles in a "
        "better order, or on a CPU transposes them in registers.",
        always("tuned")));
    return {
        .id = "transpose",
        .title = "Transpose",
        .topic = patternTopic,
        .summary =
            "Transposes a matrix, from a naive kernel to one that is nearly as fast as a copy.",
        .guide = "A transpose moves the same bytes as a copy, but the writes of a naive transpose "
                 "are scattered. Each later bar adds one improvement: use a tile in ⟦local "
                 "memory⟧, pad the tile to avoid bank conflicts, and then make the tile larger.",
        .onCpu = "A CPU has no separate ⟦local memory⟧ and no banks. Tiles help because they fit "
                 "in its caches, and padding changes little. On a CPU, the tuned kernel transposes "
                 "in registers.",
        .bytesCounted = "the matrix is read once and written once (8 × rows × columns).",
        .listing =
            {"transpose",
             "Each variant launches the kernel with its name. naive gets ceil(cols / GROUP) "
             "⟦work-group⟧s per row. tiled and padded get one ⟦work-group⟧ per 32 × 32 tile. tuned "
             "gets one ⟦work-group⟧ per SIDE × SIDE tile, or on a CPU one ⟦work-item⟧ per 16 × 16 "
             "tile. copy gets one ⟦work-item⟧ for every WIDTH elements.",
             {{"in", "The matrix, row after row."},
              {"out", "Its transpose, row after row."},
              {"rows, cols", "The shape of the input matrix."},
              {"GROUP", groupMeaning},
              {"WIDTH", widthMeaning}}},
        .parameters = parameters,
        .metrics = patternMetrics(),
        .axes = {variantKey.name},
        .smallCase = {{rowsKey.name, 67}, {colsKey.name, 37}},
        .recorded = {{Coverage::Basic, {{"rows", "1024,4096"}, {"cols", "1024,4096"}}},
                     {Coverage::Medium,
                      {{"rows", "256,1024,4096,16384"}, {"cols", "256,1024,4096,16384"}}},
                     {Coverage::Full, {{"rows", "1000,10000"}, {"cols", "1000,10000"}}},
                     {Coverage::Full, {{"rows", "256..16384"}, {"cols", "256..16384"}}}},
        .search = searchOfTuned(candidates),
        .work = work,
        .prepare = prepare,
        .derive = deriveKernelTime,
        .accesses = accesses,
    };
}

} // namespace stridescope
