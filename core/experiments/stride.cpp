#include "core/experiments/stride_order.h"
#include "core/experiments/toolkit.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

enum class Placement { Device, Host };

constexpr NumberKey indexKey{"index"};
constexpr NumberKey gridKey{"grid"};
constexpr NumberKey strideKey{"stride"};
constexpr ChoiceKey<Placement, 2> placementKey{"placement", {"device", "host"}};

/// With more visits than 2^this, one launch can outlast a display driver's patience.
constexpr std::int64_t mostVisitsMagnitude = 22;

std::int64_t elementBytes(const Scope& scope) {
    return scope[vectorKey] * wordBytes;
}

std::int64_t bufferBytes(const Scope& scope) {
    return pow2(scope[indexKey]) * elementBytes(scope);
}

std::int64_t lastStride(const Scope& scope) {
    return scope[gridKey] == scope[indexKey] ? 0 : scope[gridKey];
}

Value defaultIndex(const Scope& scope) {
    if (const auto size = scope.given(sizeKey)) {
        return floorLog2(*size / elementBytes(scope));
    }
    return floorLog2(defaultArrayBytes(scope.device()) / elementBytes(scope));
}

Value defaultGrid(const Scope& scope) {
    const std::int64_t visitsMagnitude = scope.device().isCpu() ? 4 : 6;
    const std::int64_t needed =
        std::max(scope.given(workgroupKey).value_or(0), scope.given(strideKey).value_or(0));
    return std::min(std::max(scope[indexKey] - visitsMagnitude, needed), scope[indexKey]);
}

Limit workgroupCeiling(const Scope& scope) {
    const DeviceInfo& device = scope.device();
    if (scope[gridKey] <= floorLog2(device.maxWorkgroup)) {
        return {scope[gridKey], "a work-group cannot be larger than the grid"};
    }
    return {floorLog2(device.maxWorkgroup), workgroupLimit(device).reason};
}

Parameters parameters() {
    return {
        {.key = indexKey.name,
         .label = "Index",
         .caption = "Elements (index magnitude)",
         .help = "The buffer holds 2^index elements.",
         .kind = Kind::Magnitude,
         .unit = "elements",
         .max = 40,
         .preset = defaultIndex,
         .ceiling =
             [](const Scope& scope) {
                 const Limit limit = arrayLimit(scope, 1);
                 return Limit{floorLog2(limit.value / elementBytes(scope)), limit.reason};
             },
         .sweep =
             [](const Scope& scope) {
                 return valueRange(std::max<std::int64_t>(scope[indexKey] - 10, 0), scope[indexKey],
                                   false);
             }},
        {.key = gridKey.name,
         .label = "Grid",
         .caption = "Work-items (grid magnitude)",
         .help = "2^grid work-items share the elements, so each visits 2^(index - grid).",
         .kind = Kind::Magnitude,
         .unit = "work-items",
         .max = 40,
         .preset = defaultGrid,
         .floor =
             [](const Scope& scope) {
                 return Limit{
                     scope.device().isCpu() ? 0 : scope[indexKey] - mostVisitsMagnitude,
                     "with fewer work-items a launch runs so long that a display driver may "
                     "reset the device"};
             },
         .ceiling =
             [](const Scope& scope) {
                 return Limit{scope[indexKey], "grid cannot be larger than index"};
             },
         .launchShape = true},
        {.key = workgroupKey.name,
         .label = "Workgroup",
         .caption = "Work-group size (magnitude)",
         .help = "A work-group has 2^workgroup work-items.",
         .kind = Kind::Magnitude,
         .unit = "work-items",
         .max = 40,
         .preset = [](const Scope& scope) { return std::min<std::int64_t>(8, scope[gridKey]); },
         .ceiling = workgroupCeiling,
         .launchShape = true},
        intVectorParameter([](const Scope& scope) { return scope.device().isCpu() ? 4 : 1; }),
        {.key = sizeKey.name,
         .label = "Buffer",
         .caption = "Buffer size",
         .help = "The buffer's size, 2^index × vector × 4 bytes. It sets index.",
         .kind = Kind::Bytes,
         .min = wordBytes,
         .max = pow2(46),
         .preset = bufferBytes,
         .floor =
             [](const Scope& scope) {
                 return Limit{elementBytes(scope), "the buffer must hold one element"};
             },
         .ceiling = [](const Scope& scope) { return arrayLimit(scope, 1); },
         .mirrors = indexKey.name},
        {.key = strideKey.name,
         .label = "Stride",
         .caption = "Step between visits (stride)",
         .help = "One work-item's successive visits lie 2^stride elements apart.",
         .kind = Kind::Magnitude,
         .unit = "elements",
         .max = 40,
         .preset =
             [](const Scope& scope) { return std::min(scope[workgroupKey], lastStride(scope)); },
         .ceiling =
             [](const Scope& scope) {
                 return Limit{lastStride(scope),
                              scope[gridKey] == scope[indexKey]
                                  ? "with as many work-items as elements, each makes only one visit"
                                  : "stride cannot be larger than grid"};
             },
         .sweep = [](const Scope& scope) { return valueRange(0, lastStride(scope), false); }},
        {.key = placementKey.name,
         .label = "Placement",
         .help = "host asks the driver for host memory (CL_MEM_ALLOC_HOST_PTR). A driver may "
                 "still keep a copy on the device.",
         .kind = Kind::Choice,
         .choices = placementKey.choices()},
        accessParameter(),
    };
}

std::string check(const Scope& scope) {
    if (!isPow2(scope[sizeKey])) {
        return fmt::format("size {} is not a power of two; the nearest below is {}.",
                           exactBytes(scope[sizeKey]), exactBytes(floorPow2(scope[sizeKey])));
    }
    if (scope[sizeKey] != bufferBytes(scope)) {
        return fmt::format("size {} contradicts index {} and vector {}, which make {}. Give size "
                           "or index, not both.",
                           exactBytes(scope[sizeKey]), scope[indexKey], scope[vectorKey],
                           exactBytes(bufferBytes(scope)));
    }
    return {};
}

StrideOrder orderOf(const Scope& scope) {
    return {pow2(scope[strideKey]), pow2(scope[indexKey] - scope[gridKey])};
}

Workload prepare(const Scope& scope, const Bench& bench) {
    Session& session = bench.session();
    const std::int64_t width = scope[vectorKey];
    const std::int64_t visitsMagnitude = scope[indexKey] - scope[gridKey];
    const StrideOrder order = orderOf(scope);
    const Shape shape{pow2(scope[gridKey] - scope[workgroupKey]), pow2(scope[workgroupKey])};
    const cl::Program program = session.program("stride", {{"WIDTH", width}});
    const bool writes = scope[accessKey] == Access::Write;
    const std::uint32_t key = bench.key;
    const ArraySpec spec{
        .name = "data",
        .words = bufferBytes(scope) / wordBytes,
        .flags = scope[placementKey] == Placement::Host ? cl_mem_flags{CL_MEM_ALLOC_HOST_PTR} : 0};

    Workload workload{.bytes = bufferBytes(scope),
                      .footprintBytes = bufferBytes(scope),
                      .readsOnce = !writes,
                      .linkDirections = scope[placementKey] == Placement::Host ? 1 : 0};
    Reference reference{
        .program = program, .key = key, .shape = {scope[strideKey], visitsMagnitude, writes}};
    if (writes) {
        // Each word names the work-item and the visit that wrote it, which shows the order.
        const Array data = session.scratch(spec);
        reference.word = [=](std::int64_t word) {
            const std::int64_t element = word / width;
            const std::int64_t serial =
                order.itemOf(element) * order.granularity + order.visitOf(element);
            return noise(asUint(serial * width + word % width) + key);
        };
        workload.outputs = {deviceOutput(session, data, reference)};
        workload.launch =
            inTurn({Launch(session.queue(), program, "strideWrite", shape, data.buffer,
                           asUint(scope[strideKey]), order.granularity, key)});
        return workload;
    }

    const Array data = session.input(spec, key);
    const Array sums = session.scratch({"sums", shape.items()});
    reference.cost = order.granularity * width;
    reference.word = [=](std::int64_t item) {
        std::uint32_t sum = 0;
        for (std::int64_t visit = 0; visit < order.granularity; ++visit) {
            for (std::int64_t lane = 0; lane < width; ++lane) {
                sum += pattern(order.element(item, visit) * width + lane, key);
            }
        }
        return sum;
    };
    addReading(workload, session, sums, reference,
               [=, queue = session.queue(), stride = asUint(scope[strideKey])](StoreGate gate) {
                   return inTurn(
                       {Launch(queue, program, "strideRead", shape, data.buffer, sums.buffer,
                               stride, order.granularity, gate.mask, gate.key)});
               });
    return workload;
}

AccessPattern accesses(const Scope& scope) {
    const bool writes = scope[accessKey] == Access::Write;
    const StrideOrder order = orderOf(scope);
    const std::int64_t width = scope[vectorKey];
    // The loop is unrolled 8 times, but a compiler spares registers for only about 8 words of
    // loads.
    const std::int64_t loadsAtOnce =
        order.granularity < 8 ? 1 : std::max<std::int64_t>(8 / width, 2);
    return {.kernel = writes ? "strideWrite" : "strideRead",
            .groups = pow2(scope[gridKey] - scope[workgroupKey]),
            .groupSize = pow2(scope[workgroupKey]),
            .arrayWords = bufferBytes(scope) / wordBytes,
            .waits = writes ? 0 : amount(ceilDiv(order.granularity, loadsAtOnce)),
            .instructions = 20 + amount(order.granularity * (3 + (writes ? 5 : 1) * width)),
            .leftOut = scope[placementKey] == Placement::Host
                           ? "what the driver does with host memory"
                           : "",
            .walk = [=](std::int64_t item, Walk& walk) {
                walk.repeat(order.granularity, [&](std::int64_t visit) {
                    walk.touch({"data", Space::Global, writes}, order.element(item, visit) * width,
                               width);
                });
            }};
}

std::vector<Marker> markers(const Scope& scope) {
    if (scope[gridKey] == scope[indexKey]) {
        return {};
    }
    return {{strideKey.name, 0, "serial"},
            {strideKey.name, scope[workgroupKey], "workgroup striding"},
            {strideKey.name, scope[gridKey], "grid striding"}};
}

Work work(const Scope& scope) {
    const double elements = amount(pow2(scope[indexKey]));
    const std::int64_t items = pow2(scope[gridKey]);
    const StrideOrder order = orderOf(scope);
    // On a CPU, a line has left the cache before the next work-item comes for its share.
    const bool refetches = scope.device().isCpu() && order.granularity > pow2(10);
    const bool crosses = scope[placementKey] == Placement::Host && !scope.device().sharesHostMemory;
    const double bytes = amount(bufferBytes(scope));
    const double reach =
        amount(std::min(pow2(scope[strideKey]) * elementBytes(scope), std::int64_t{128}));
    return {.bytes = refetches ? std::max(bytes, elements * reach) : bytes,
            .steps = 3 * elements + 8 * amount(items),
            .waits = elements / 8,
            .copiedBytes = crosses ? bytes : 0,
            .items = items,
            .groupSize = pow2(scope[workgroupKey])};
}

} // namespace

Experiment strideExperiment() {
    return {
        .id = "stride",
        .title = "Stride",
        .topic = "Access order",
        .summary = "Visits every element of a buffer exactly once, changing only the order.",
        .caution = "CUDA textbooks use “stride” for something else, which Coalescing shows.",
        .guide =
            "The stride is the step between one work-item's successive visits. At stride 2^0 each "
            "work-item walks its own run of elements, so one request touches 32 cache lines. No "
            "byte is wasted, because later visits use the rest of each line, but the L1 cache "
            "needs a pass for every line. Each doubling of the stride halves those passes, until "
            "main memory is the limit. Memory is at first still fetched in scattered pieces, so "
            "the curve takes one or two more steps to become flat. Writes lose more than reads, "
            "because the L1 cache does not collect them. With few work-items or few work-groups "
            "the whole curve is lower, and the Why panel says why. With placement host, NVIDIA's "
            "driver keeps a copy on the GPU, so the data never crosses the link and the points are "
            "flagged as implausible.",
        .onCpu = "A CPU core runs one work-item after another, so stride 2^0 is a straight walk. "
                 "The curve often dips where visits lie 256 to 1024 bytes apart (strides 4 to 6 at "
                 "vector 4). The core then crosses each page many times, which probably confuses "
                 "its prefetcher. It recovers once each visit has its own page, unless there are "
                 "too many at once.",
        .bytesCounted = "the buffer, once: 2^index × vector × 4.",
        .listing = {"stride",
                    "2^grid work-items in groups of 2^workgroup. Reads launch strideRead, and "
                    "writes strideWrite.",
                    {{"data", "The buffer, of 2^index elements."},
                     {"sums", "One word for each work-item: the sum of all that it read."},
                     {"strideLog", "The stride magnitude."},
                     {"visits", "The elements that each work-item visits."},
                     {"mask, key", gateMeaning},
                     {"WIDTH", widthMeaning}}},
        .terms = {Term::HostAllocation},
        .parameters = parameters(),
        .metrics = {bandwidthMetric()},
        .axes = {strideKey.name},
        .peak = Peak::FoundByTuning,
        .smallCase = {{indexKey.name, 9},
                      {gridKey.name, 6},
                      {workgroupKey.name, 3},
                      {strideKey.name, 2}},
        .recorded = {{Coverage::Basic, {{"index", "24"}, {"vector", "1..16"}, {"grid", "20"}}},
                     {Coverage::Basic,
                      {{"index", "24"}, {"vector", "4"}, {"grid", "20"}, {"workgroup", "6,10"}}},
                     {Coverage::Basic,
                      {{"index", "24"}, {"vector", "4"}, {"grid", "20"}, {"access", "write"}}},
                     {Coverage::Basic, {{"index", "20,24"}, {"vector", "4"}, {"grid", "16,18"}}},
                     {Coverage::Medium, {{"placement", "host"}}},
                     {Coverage::Medium,
                      {{"index", "26"},
                       {"vector", "1"},
                       {"grid", "12,14,16,18,20,22,24"},
                       {"workgroup", "5,10"}}},
                     {Coverage::Medium,
                      {{"index", "16,18,20,22,24,26,28"},
                       {"vector", "1,4"},
                       {"grid", "12,14,16,18,20,22,24"},
                       {"access", "read,write"}}},
                     {Coverage::Full,
                      {{"index", "28"},
                       {"vector", "1..4"},
                       {"grid", "12,14,16,18,20,22,24"},
                       {"access", "write"}}},
                     {Coverage::Full,
                      {{"index", "16,18,20,22,24,26"},
                       {"vector", "1..16"},
                       {"grid", "12,14,16,18,20,22,24"},
                       {"access", "write"}}},
                     {Coverage::Full,
                      {{"index", "28"},
                       {"vector", "1..4"},
                       {"grid", "12,14,16,18,20,22,24"},
                       {"workgroup", "5..10"}}},
                     {Coverage::Full,
                      {{"index", "16,18,20,22,24,26"},
                       {"vector", "1..16"},
                       {"grid", "12,14,16,18,20,22,24"},
                       {"workgroup", "5..10"}}}},
        .check = check,
        .work = work,
        .prepare = prepare,
        .accesses = accesses,
        .markers = markers,
    };
}

} // namespace stridescope
