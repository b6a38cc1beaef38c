#include "core/experiments/hierarchy/levels.h"

namespace stridescope {
namespace {

constexpr NumberKey offsetKey{"offset"};

std::int64_t elementCount(const Scope& scope) {
    return scope[sizeKey] / wordBytes / scope[vectorKey];
}

Workload prepare(const Scope& scope, const Bench& bench) {
    Session& session = bench.session();
    const std::int64_t width = scope[vectorKey];
    const std::int64_t offset = scope[offsetKey];
    const std::int64_t gap = scope[gapKey];
    const std::int64_t count = ceilDiv(elementCount(scope) - offset, gap);
    // A CPU core would run the neighbours one after another, which one work-item does more cheaply.
    const std::int64_t group = scope.device().isCpu() ? 1 : groupSizeFor(scope.device(), 256);
    const std::int64_t visits = scope.device().isCpu() ? 1024 : 8;
    const Shape shape{ceilDiv(count, group * visits), group};
    const cl::Program program =
        session.program("coalescing", {{"WIDTH", width}, {"GROUP", group}, {"VISITS", visits}});
    const bool writes = scope[accessKey] == Access::Write;
    const std::uint32_t key = bench.key;
    const ArraySpec spec{"data", elementCount(scope) * width};

    Workload workload{.bytes = count * width * wordBytes,
                      .footprintBytes =
                          spacedFootprint(scope.device(), count, width * wordBytes, gap),
                      .readsOnce = !writes};
    Reference reference{.program = program, .key = key, .shape = {count, offset, gap, writes}};
    if (writes) {
        const Array data = session.scratch(spec);
        reference.word = [=](std::int64_t word) {
            const std::int64_t past = word / width - offset;
            return past >= 0 && past % gap == 0
                       ? noise(asUint(past / gap * width + word % width) + key)
                       : poisonWord;
        };
        workload.outputs = {deviceOutput(session, data, reference)};
        workload.launch = inTurn({Launch(session.queue(), program, "gapWrite", shape, data.buffer,
                                         count, offset, gap, key)});
        return workload;
    }

    const Array data = session.input(spec, key);
    const Array sums = session.scratch({"sums", shape.items()});
    reference.cost = visits * width;
    reference.word = [=](std::int64_t item) {
        std::uint32_t sum = 0;
        for (std::int64_t word = 0; word < visits * width; ++word) {
            const std::int64_t access =
                (item / group * visits + word / width) * group + item % group;
            sum +=
                access < count ? pattern((offset + access * gap) * width + word % width, key) : 0;
        }
        return sum;
    };
    const auto reading = [&](StoreGate gate) {
        return inTurn({Launch(session.queue(), program, "gapRead", shape, data.buffer, sums.buffer,
                              count, offset, gap, gate.mask, gate.key)});
    };
    workload.outputs = {deviceOutput(session, sums, reference)};
    workload.launch = reading(storeNever);
    workload.rehearse = reading(storeAlways);
    return workload;
}

} // namespace

Experiment coalescingExperiment() {
    Parameter size = sizeParameter("The bytes that the accesses span.", 2);
    size.floor = [](const Scope& scope) {
        return Limit{scope[vectorKey] * wordBytes, "the buffer must hold one element"};
    };
    return {
        .id = "coalescing",
        .title = "Coalescing",
        .topic = hierarchyTopic,
        .summary = "Useful bandwidth when neighbouring work-items touch elements a gap apart.",
        .guide = "Memory is fetched in whole sectors or lines, and only the elements asked for "
                 "count here. Doubling the gap halves the useful share, until each access has a "
                 "fetch to itself. This gap is between neighbouring work-items; the stride "
                 "experiment's step is between one work-item's own visits.",
        .bytesCounted = "the elements touched, and nothing that lies between them.",
        .parameters = {gapParameter("Access k goes to element offset + k × gap. Neighbouring "
                                    "work-items make neighbouring accesses.",
                                    "elements", valueRange(1, 32, false)),
                       size,
                       {.key = offsetKey.name,
                        .label = "Offset",
                        .help = "The first element touched, which shifts the alignment.",
                        .kind = Kind::Integer,
                        .unit = "elements",
                        .max = pow2(20),
                        .preset = always(0),
                        .ceiling =
                            [](const Scope& scope) {
                                return Limit{std::max<std::int64_t>(elementCount(scope) - 1, 0),
                                             "the offset must lie inside the buffer"};
                            }},
                       intVectorParameter(always(1)),
                       accessParameter()},
        .metrics = {{figures::bandwidth, "Useful bandwidth", "GB/s"}},
        .axes = {gapKey.name},
        .smallCase = {{gapKey.name, 3},
                      {sizeKey.name, 8 * 6421},
                      {offsetKey.name, 5},
                      {vectorKey.name, 2}},
        .check = checkWholeWords,
        .prepare = prepare,
    };
}

} // namespace stridescope
