#include "core/experiments/patterns/map.h"
#include "core/experiments/patterns/pattern_kit.h"

namespace stridescope {
namespace {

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

std::int64_t bestPieces(const DeviceInfo& device) {
    return device.isCpu() ? 4 : 1;
}

MapJob jobOf(const Scope& scope) {
    const DeviceInfo& device = scope.device();
    // Several elements only where that still leaves enough groups.
    const bool isWide = scope[lengthKey] >=
                        enoughGroups * scope[workgroupKey] * bestPieces(device) * bestWidth(device);
    return {device, scope[lengthKey], scope[flopsKey], scope[workgroupKey], isWide};
}

Workload prepare(const Scope& scope, const Bench& bench) {
    Session& session = bench.session();
    const std::int64_t flops = scope[flopsKey];
    const MapJob job = jobOf(scope);
    const Array in = session.input({"in", scope[lengthKey]}, bench.key, Data::Floats);
    const Array out = session.scratch({"out", scope[lengthKey]});
    const auto word = [flops, key = bench.key](std::int64_t i) {
        return mappedWord(i, key, flops);
    };
    return patternWorkload(
        {.outputs = {deviceOutput(
             session, out, {word, 1, Data::Floats, job.program(session), bench.key, {flops}})},
         .launch = inTurn({job.launch(session, session.queue(), in.buffer, out.buffer)})},
        bench, {in}, out);
}

void derive(Point& point) {
    deriveKernelTime(point);
    const double flops = point.number(flopsKey.name);
    point.metrics.set(figures::flopRate,
                      flops * point.number(lengthKey.name) / point.medianSeconds / 1e9);
    point.metrics.set(figures::intensity, flops / (2 * wordBytes));
}

} // namespace

MapJob::MapJob(const DeviceInfo& device, std::int64_t length, std::int64_t flops,
               std::int64_t groupSize, bool isWide)
    : m_length(length), m_flops(flops), m_onCpu(device.isCpu()),
      m_pieces(isWide ? bestPieces(device) : 1), m_width(isWide ? bestWidth(device) : 1),
      m_shape(covering(ceilDiv(length, m_pieces * m_width), groupSize)) {}

cl::Program MapJob::program(Session& session) const {
    return session.program("map", {{"WIDTH", m_width}, {"PIECES", m_pieces}});
}

Launch MapJob::launch(Session& session, const cl::CommandQueue& queue, const cl::Buffer& in,
                      const cl::Buffer& out) const {
    return {queue,    program(session), "map", m_shape, in,  out,
            m_length, asUint(m_flops),  2.0F,  0.5F,    1.0F};
}

AccessPattern MapJob::accesses() const {
    return {.kernel = "map",
            .groups = m_shape.groups,
            .groupSize = m_shape.groupSize,
            .arrayWords = m_length,
            .instructions = 30 + amount(m_pieces * m_width * ceilDiv(m_flops, 2)),
            .walk = [*this](std::int64_t item, Walk& walk) {
                for (const ArrayUse& use : {loadFrom("in"), storeTo("out")}) {
                    for (std::int64_t piece = 0; piece < m_pieces; ++piece) {
                        const std::int64_t first = (item * m_pieces + piece) * m_width;
                        walk.touchIf(first < m_length, use, first, m_width);
                    }
                }
            }};
}

Work MapJob::work() const {
    const std::int64_t width = m_onCpu ? 16 : 1;
    return {.bytes = 2 * wordBytes * amount(m_length),
            .steps = amount(m_length) * amount(m_flops) / 2 / amount(width),
            .items = ceilDiv(m_length, 4 * width),
            .groupSize = m_shape.groupSize};
}

std::uint32_t mappedWord(std::int64_t i, std::uint32_t key, std::int64_t flops) {
    // Every value stays a whole number below 2^24, so there is no rounding error.
    const std::int64_t pairs = flops / 4;
    const float x = patternFloat(i, key) + static_cast<float>(pairs);
    return std::bit_cast<std::uint32_t>((flops % 4 >= 2 ? 2 * x + 1 : x) +
                                        static_cast<float>(flops % 2));
}

Parameter flopsParameter() {
    return {.key = flopsKey.name,
            .label = "Operations",
            .help = "How many floating-point operations are done on each element. A multiply-add "
                    "counts as two.",
            .unit = "operations per element",
            .min = 1,
            .max = pow2(16),
            .preset = always(2),
            .sweep = flopsSweep};
}

Listing mapListing() {
    return {"map",
            "There is one ⟦work-item⟧ for every PIECES × WIDTH elements.",
            {{"in, out", "The arrays."},
             {"length", "How many floats each array has."},
             {"flops", "How many operations to do on each element."},
             {"up, down, one", "The values 2, 0.5 and 1. They are arguments so that the compiler "
                               "cannot remove the arithmetic."},
             {"WIDTH", widthMeaning}}};
}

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
        .listing = mapListing(),
        .parameters =
            {flopsParameter(),
             lengthParameter(2),
             {.key = workgroupKey.name,
              .label = "⟦Work-group size⟧",
              .help = "How many ⟦work-item⟧s one ⟦work-group⟧ has. The default is the largest of "
                      "512, 256, 128 and 64 that still gives 64 ⟦work-group⟧s, or else 32.",
              .unit = "⟦work-item⟧s",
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
        .work = [](const Scope& scope) { return jobOf(scope).work(); },
        .prepare = prepare,
        .derive = derive,
        .accesses = [](const Scope& scope) { return jobOf(scope).accesses(); },
    };
}

} // namespace stridescope
