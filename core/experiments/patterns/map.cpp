#include "core/experiments/patterns/pattern_kit.h"

namespace stridescope {
namespace {

constexpr NumberKey flopsKey{"flops"};
constexpr std::int64_t enoughGroups = 64;

Value automaticWorkgroup(const Scope& scope) {
    std::int64_t size = 512;
    while (size > 32 && ceilDiv(scope[lengthKey], size) < enoughGroups) {
        size /= 2;
    }
    return groupSizeFor(scope.device(), size);
}

Values flopsSweep(const Scope& scope) {
    // Far enough past the ridge for the roof to be flat, and no further.
    const DeviceInfo& device = scope.device();
    return valueRange(1, device.sharesHostMemory ? 512 : 4096, true);
}

/// What one work-item takes.
struct Share {
    explicit Share(const Scope& scope)
        : pieces(scope.device().isCpu() ? 4 : 1), width(bestWidth(scope.device())) {
        // Several elements only where that still leaves enough groups.
        if (scope[lengthKey] < enoughGroups * scope[workgroupKey] * pieces * width) {
            pieces = width = 1;
        }
        shape = covering(ceilDiv(scope[lengthKey], pieces * width), scope[workgroupKey]);
    }

    std::int64_t pieces;
    std::int64_t width;
    Shape shape;
};

AccessPattern accesses(const Scope& scope) {
    const Share share(scope);
    const std::int64_t length = scope[lengthKey];
    return {.kernel = "map",
            .groups = share.shape.groups,
            .groupSize = share.shape.groupSize,
            .arrayWords = length,
            .instructions = 30 + amount(share.pieces * share.width * ceilDiv(scope[flopsKey], 2)),
            .walk = [=](std::int64_t item, Walk& walk) {
                for (const ArrayUse& use : {loadFrom("in"), storeTo("out")}) {
                    for (std::int64_t piece = 0; piece < share.pieces; ++piece) {
                        const std::int64_t first = (item * share.pieces + piece) * share.width;
                        walk.touchIf(first < length, use, first, share.width);
                    }
                }
            }};
}

Workload prepare(const Scope& scope, const Bench& bench) {
    Session& session = bench.session();
    const std::int64_t length = scope[lengthKey];
    const std::int64_t flops = scope[flopsKey];
    const Share share(scope);
    const cl::Program program =
        session.program("map", {{"WIDTH", share.width}, {"PIECES", share.pieces}});
    const Array in = session.input({"in", length}, bench.key, Data::Floats);
    const Array out = session.scratch({"out", length});

    // Every value stays a whole number below 2^24, so the bound on rounding error is zero.
    const auto word = [flops, key = bench.key](std::int64_t i) {
        float x = patternFloat(i, key);
        for (std::int64_t step = 0; step < flops / 2; ++step) {
            x = step % 2 == 0 ? x * 2 + 1 : x * 0.5F + 0.5F;
        }
        return std::bit_cast<std::uint32_t>(x + static_cast<float>(flops % 2));
    };
    return patternWorkload(
        {.outputs = {deviceOutput(
             session, out, {word, ceilDiv(flops, 16), Data::Floats, program, bench.key, {flops}})},
         .launch = inTurn({Launch(session.queue(), program, "map", share.shape, in.buffer,
                                  out.buffer, length, asUint(flops), 2.0F, 0.5F, 1.0F)})},
        bench, {in}, out);
}

void derive(Point& point) {
    deriveKernelTime(point);
    const double flops = point.number(flopsKey.name);
    point.metrics.set(figures::flopRate,
                      flops * point.number(lengthKey.name) / point.medianSeconds / 1e9);
    point.metrics.set(figures::intensity, flops / (2 * wordBytes));
}

Work work(const Scope& scope) {
    const double length = amount(scope[lengthKey]);
    const std::int64_t width = scope.device().isCpu() ? bestWidth(scope.device()) : 1;
    return {.bytes = 2 * wordBytes * length,
            .steps = length * amount(scope[flopsKey]) / 2 / amount(width),
            .items = ceilDiv(scope[lengthKey], 4 * width),
            .groupSize = scope[workgroupKey]};
}

} // namespace

Experiment mapExperiment() {
    std::vector<Metric> metrics = patternMetrics();
    metrics.insert(metrics.begin(), {figures::flopRate, "Arithmetic", "GFLOP/s"});
    metrics.push_back(
        {figures::intensity, "Arithmetic intensity", "FLOP/byte", Metric::Follows::Nothing});
    return {
        .id = "map",
        .title = "Map and the roofline",
        .topic = patternTopic,
        .summary = "Does more and more arithmetic on each element, to show when memory stops being "
                   "the limit.",
        .guide = "On the sloping part of the roofline, memory is the limit, and extra arithmetic "
                 "costs no time. On the flat part, the multiply-add units are the limit. The "
                 "corner between them shows how many operations per byte a kernel needs before its "
                 "arithmetic matters on this device. The two straight lines are the best bandwidth "
                 "and the best arithmetic rate of this run.",
        .onCpu =
            "A CPU has much less bandwidth and much less arithmetic power than a GPU. The height "
            "of the flat part depends on how well the driver's compiler uses the vector units.",
        .bytesCounted = "each float is read once and written once (8 × length).",
        .listing = {"map",
                    "There is one work-item for every PIECES × WIDTH elements.",
                    {{"in, out", "The arrays."},
                     {"length", "How many floats each array has."},
                     {"flops", "How many operations to do on each element."},
                     {"up, down, one", "The values 2, 0.5 and 1. They are arguments so that the "
                                       "compiler cannot remove the arithmetic."},
                     {"WIDTH", widthMeaning}}},
        .parameters =
            {{.key = flopsKey.name,
              .label = "Operations",
              .help = "How many floating-point operations are done on each element. A multiply-add "
                      "counts as two.",
              .unit = "operations per element",
              .min = 1,
              .max = pow2(16),
              .preset = always(2),
              .sweep = flopsSweep},
             lengthParameter(2),
             {.key = workgroupKey.name,
              .label = "Work-group size",
              .help = "How many work-items one work-group has. The default is the largest of 512, "
                      "256, 128 and 64 that still gives 64 work-groups, or else 32.",
              .unit = "work-items",
              .min = 1,
              .max = pow2(16),
              .preset = automaticWorkgroup,
              .ceiling = [](const Scope& scope) { return workgroupLimit(scope.device()); },
              .sweep =
                  [](const Scope& scope) {
                      return valueRange(1, groupSizeFor(scope.device(), 1024), true);
                  },
              .launchShape = true}},
        .metrics = metrics,
        .axes = {flopsKey.name},
        .view = View::Roofline,
        .smallCase = {{flopsKey.name, 7}, {lengthKey.name, 4099}, {workgroupKey.name, 1}},
        .recorded = {{Coverage::Medium, {{"length", "2^16,2^20,2^24"}}},
                     {Coverage::Full, {{"workgroup", "32..1024"}}}},
        .work = work,
        .prepare = prepare,
        .derive = derive,
        .accesses = accesses,
    };
}

} // namespace stridescope
