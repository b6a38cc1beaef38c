#include "core/experiments/patterns/pattern_kit.h"
#include "core/experiments/patterns/transposer.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

enum class Variant { Direct, Shuffled, Cooperative };
constexpr ChoiceKey<Variant, 3> variantKey{"variant", {"direct", "shuffled", "cooperative"}};
constexpr NumberKey inputsKey{"inputs"};

std::string check(const Scope& scope) {
    constexpr std::int64_t longestWalk = pow2(22);
    if (!scope.device().isCpu() && scope[variantKey] != Variant::Cooperative &&
        scope[colsKey] > longestWalk) {
        return fmt::format("cols {} is above the limit of {} for one work-item: the launch would "
                           "run so long that a display driver may reset the device.",
                           scope[colsKey], longestWalk);
    }
    return {};
}

/// Verification and the picture rest on it.
std::int64_t elementAt(std::int64_t row, std::int64_t col, std::int64_t cols) {
    return row * cols + col;
}

/// Wide loads must stay aligned from row to row.
std::int64_t widthFor(const Scope& scope) {
    return std::min(bestWidth(scope.device()), scope[colsKey] & -scope[colsKey]);
}

/// The work-items that share a row. A CPU's team is the lanes of one core.
std::int64_t teamFor(const Scope& scope) {
    const std::int64_t wanted =
        std::clamp<std::int64_t>(scope[colsKey] / widthFor(scope) / 4, 32, 256);
    return scope.device().isCpu() ? 1 : groupSizeFor(scope.device(), wanted);
}

Shape shapeFor(const Scope& scope) {
    const DeviceInfo& device = scope.device();
    return scope[variantKey] == Variant::Cooperative
               ? Shape{scope[rowsKey], teamFor(scope)}
               : covering(scope[rowsKey], groupSizeFor(device, device.isCpu() ? 256 : 64));
}

AccessPattern accesses(const Scope& scope) {
    const Variant variant = scope[variantKey];
    const std::int64_t rows = scope[rowsKey];
    const std::int64_t cols = scope[colsKey];
    const std::int64_t inputs = scope[inputsKey];
    const Shape shape = shapeFor(scope);
    const bool cooperates = variant == Variant::Cooperative;
    const bool turned = variant == Variant::Shuffled;
    const std::int64_t width = cooperates ? widthFor(scope) : 1;
    const std::int64_t rounds = cooperates ? ceilDiv(cols / width, shape.groupSize) : cols;
    const auto walkRow = [=, inStep = turned && scope.device().isCpu()](std::int64_t lane,
                                                                        Walk& walk) {
        walk.repeat(rounds, [&](std::int64_t round) {
            const std::int64_t col = cooperates ? (round * shape.groupSize + lane) * width : round;
            const std::int64_t word = turned ? elementAt(col, std::min(lane, rows - 1), rows)
                                             : elementAt(cooperates ? 0 : lane, col, cols);
            for (std::int64_t input = 0; input < inputs; ++input) {
                walk.touchIf(cooperates ? col < cols : turned || lane < rows,
                             loadFrom(input == 0 ? "a" : "b"), word, width);
            }
            if (inStep) {
                walk.barrier();
            }
        });
    };
    return {
        .kernel = plainText(variantKey.word(variant)),
        .groups = shape.groups,
        .groupSize = shape.groupSize,
        .arrayWords = rows * cols,
        .waits = amount(ceilDiv(rounds * inputs * width, 8)),
        .instructions = (cooperates ? 100 : 20) + amount(rounds * inputs * (2 + width)),
        .remark =
            turned
                ? "It shows the loads of the transposed matrix, without the transpose before them."
                : "It shows the loads of the matrix, without the adding up.",
        .walk = walkRow,
        .before =
            std::vector(turned ? inputs : 0,
                        transposeAccesses(scope.device(), TransposeVariant::Tuned, rows, cols))};
}

Reference referenceFor(const Scope& scope, const cl::Program& program, std::uint32_t key) {
    const std::int64_t cols = scope[colsKey];
    const auto word = [cols, key, products = scope[inputsKey] == 2](std::int64_t row) {
        std::uint32_t sum = 0;
        for (std::int64_t col = 0; col < cols; ++col) {
            const std::int64_t i = elementAt(row, col, cols);
            sum += pattern(i, key) * (products ? pattern(i, arrayKey(key, 1)) : 1);
        }
        return sum;
    };
    if (scope[rowsKey] > 16) {
        return {word, cols, Data::Words, program, key, {cols}};
    }
    // The device checks a row with one work-item, so a few long rows are quicker on the host.
    std::vector<std::uint32_t> sums(scope[rowsKey]);
    std::ranges::generate(sums, [&, row = 0]() mutable { return word(row++); });
    return {.word = [sums](std::int64_t row) { return sums[row]; }};
}

void reportShuffle(Point& point) {
    if (const auto shuffle = std::ranges::find(point.phases, "shuffle", &Phase::name);
        shuffle != point.phases.end()) {
        point.metrics.set("shuffle_ms", shuffle->seconds * 1e3);
    }
}

Workload prepare(const Scope& scope, const Bench& bench) {
    Session& session = bench.session();
    const std::int64_t rows = scope[rowsKey];
    const std::int64_t cols = scope[colsKey];
    const Variant variant = scope[variantKey];
    const cl::Program program = session.program(
        "row_sums",
        {{"INPUTS", scope[inputsKey]}, {"WIDTH", widthFor(scope)}, {"GROUP", teamFor(scope)}});

    Workload workload{.report = reportShuffle};
    std::vector<Array> inputs;
    std::array<cl::Buffer, 2> read;
    std::vector<Launch> launches;
    for (std::uint32_t i = 0; i < scope[inputsKey]; ++i) {
        inputs.push_back(
            session.input({fmt::format("in{}", i), rows * cols}, arrayKey(bench.key, i)));
        read.at(i) = inputs.back().buffer;
        if (variant == Variant::Shuffled) {
            const Array turned = session.scratch({fmt::format("turned{}", i), rows * cols});
            launches.push_back(
                transposeLaunch(session, TransposeVariant::Tuned, inputs.back(), turned, rows));
            workload.eventNames.emplace_back("shuffle");
            read.at(i) = turned.buffer;
        }
    }
    const Array sums = session.scratch({"sums", rows});
    launches.emplace_back(session.queue(), program, plainText(variantKey.word(variant)),
                          shapeFor(scope), read[0], read[1], sums.buffer, rows, cols);
    if (variant == Variant::Shuffled) {
        workload.eventNames.emplace_back("kernel");
    }
    workload.launch = inTurn(launches);
    workload.outputs = {deviceOutput(session, sums, referenceFor(scope, program, bench.key))};
    return patternWorkload(workload, bench, inputs, sums);
}

Work work(const Scope& scope) {
    const double terms = amount(scope[rowsKey]) * amount(scope[colsKey] * scope[inputsKey]);
    const Variant variant = scope[variantKey];
    const bool shuffles = variant == Variant::Shuffled;
    const Shape shape = shapeFor(scope);
    // A CPU takes the idle work-items of a shuffled group through the loop too.
    const double stepped =
        shuffles ? terms * amount(shape.items()) / amount(scope[rowsKey]) : terms;
    return {.bytes = (shuffles ? 3 : 1) * wordBytes * terms,
            .steps = (shuffles ? 5 : 1) * stepped,
            .waits = terms / 16,
            .items = shape.items(),
            .groupSize = shape.groupSize};
}

} // namespace

Experiment rowSumsExperiment() {
    Parameters parameters =
        matrixParameters([](const Scope& scope) { return 2 * scope[inputsKey] + 1; });
    parameters.push_back(
        {.key = inputsKey.name,
         .label = "Inputs",
         .help = "1 adds up each row; 2 takes the dot products of two matrices' rows.",
         .kind = Kind::Integer,
         .unit = "to read",
         .min = 1,
         .max = 2,
         .preset = always(1)});
    parameters.push_back(withPreset(
        choiceParameter(
            variantKey, "Variant",
            "direct gives each row a work-item. shuffled transposes first, and its time includes "
            "that. cooperative gives each row a work-group, or on a CPU the lanes of one core."),
        always("cooperative")));
    std::vector<Metric> metrics = patternMetrics();
    metrics.push_back({"shuffle_ms", "Shuffle", "ms", Metric::Follows::Nothing});
    return {
        .id = "row-sums",
        .title = "Row sums",
        .topic = patternTopic,
        .summary = "Chunk to element: each row of a matrix becomes one number.",
        .guide = "Giving each row one work-item has two faults: neighbours read a whole row apart, "
                 "and there are too few work-items to keep the memory busy. Transposing first "
                 "repairs only the order, and moves the matrix twice more; the table shows that "
                 "cost apart. Its sum comes near the peak only when there are many more rows. "
                 "Giving each row a work-group repairs both faults.",
        .onCpu = "A CPU runs one work-item after another, so the direct order is already the right "
                 "one, and the shuffle only costs.",
        .bytesCounted = "each matrix once and the sums once, whatever a shuffle adds.",
        .listing = {"row_sums",
                    "The variant names the kernel. direct and shuffled get a work-item for each "
                    "row, rounded up to whole groups; cooperative gets a group for each row.",
                    {{"a, b",
                      "The matrices; b is null for one input. shuffled gets them transposed."},
                     {"sums", "One word for each row."},
                     {"rows, cols", "The shape before any shuffle."},
                     {"INPUTS", "1 or 2."},
                     {"GROUP", "The work-items in one of cooperative's groups."},
                     {"WIDTH", widthMeaning}}},
        .parameters = parameters,
        .metrics = metrics,
        .axes = {variantKey.name},
        .smallCase = {{rowsKey.name, 37}, {colsKey.name, 48}, {inputsKey.name, 2}},
        .recorded = {{Coverage::Basic, {{"rows", "1024,4096"}, {"cols", "1024,4096"}}},
                     {Coverage::Medium, {{"inputs", "2"}}},
                     {Coverage::Medium,
                      {{"rows", "256,1024,4096,16384"}, {"cols", "256,1024,4096,16384"}}},
                     {Coverage::Full, {{"rows", "2^18"}, {"cols", "1024"}}},
                     {Coverage::Full,
                      {{"rows", "256..65536"}, {"cols", "64,256,1024,4096,16384"}}}},
        .check = check,
        .work = work,
        .prepare = prepare,
        .derive = deriveKernelTime,
        .accesses = accesses,
    };
}

} // namespace stridescope
