#include "core/experiments/stride_order.h"
#include "core/experiments/toolkit.h"
#include "core/model/even_steps.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

enum class Placement { Device, Host };
enum class Prefetch { Hardware, Software };

constexpr NumberKey indexKey{"index"};
constexpr NumberKey gridKey{"grid"};
constexpr NumberKey strideKey{"stride"};
constexpr ChoiceKey<Placement, 2> placementKey{"placement", {"device", "host"}};
constexpr NumberKey padKey{"pad"};
constexpr ChoiceKey<Prefetch, 2> prefetchKey{"prefetch", {"hardware", "software"}};
constexpr ChoiceKey<Pages, 2> pagesKey{"pages", {"huge", "small"}};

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
    return floorLog2(scope.given(sizeKey).value_or(defaultArrayBytes(scope.device())) /
                     elementBytes(scope));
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
        return {scope[gridKey], "a ⟦work-group⟧ cannot have more ⟦work-item⟧s than the whole grid"};
    }
    return {floorLog2(device.maxWorkgroup), workgroupLimit(device).reason};
}

Parameters parameters() {
    return {
        {.key = indexKey.name,
         .label = "Elements",
         .caption = "Elements (index magnitude)",
         .help = "How many elements the buffer holds. A magnitude is a power of two, so 20 means "
                 "2^20 elements. A small buffer fits in a cache, and a large one shows the speed "
                 "of main memory.",
         .kind = Kind::Magnitude,
         .unit = "elements",
         .max = 40,
         .preset = defaultIndex,
         .ceiling =
             [](const Scope& scope) {
                 const Limit limit = arrayLimit(scope, 1, elementBytes(scope));
                 return Limit{floorLog2(limit.value), limit.reason};
             },
         .sweep =
             [](const Scope& scope) {
                 return valueRange(std::max<std::int64_t>(scope[indexKey] - 10, 0), scope[indexKey],
                                   false);
             }},
        {.key = gridKey.name,
         .label = "⟦Work-item⟧s",
         .caption = "⟦Work-item⟧s (grid magnitude)",
         .help = "How many ⟦work-item⟧s the kernel is launched with, as a power of two. They "
                 "divide the elements equally, so each visits 2^(index - grid) of them. Too few "
                 "⟦work-item⟧s cannot keep a GPU's memory busy.",
         .kind = Kind::Magnitude,
         .unit = "⟦work-item⟧s",
         .max = 40,
         .preset = defaultGrid,
         .floor =
             [](const Scope& scope) {
                 return Limit{scope.device().isCpu() ? 0 : scope[indexKey] - mostVisitsMagnitude,
                              "with fewer ⟦work-item⟧s, a launch takes so long that a display "
                              "driver might reset the device"};
             },
         .ceiling =
             [](const Scope& scope) {
                 return Limit{scope[indexKey],
                              "there cannot be more ⟦work-item⟧s (grid) than elements (index)"};
             },
         .launchShape = true},
        {.key = workgroupKey.name,
         .label = "⟦Work-group size⟧",
         .caption = "⟦Work-group size⟧ (magnitude)",
         .help = "How many ⟦work-item⟧s one ⟦work-group⟧ has, as a power of two, so 8 means 256. A "
                 "⟦work-group⟧ runs on one ⟦compute unit⟧. Very small ⟦work-group⟧s leave part of "
                 "a GPU idle.",
         .kind = Kind::Magnitude,
         .unit = "⟦work-item⟧s",
         .max = 40,
         .preset = [](const Scope& scope) { return std::min<std::int64_t>(8, scope[gridKey]); },
         .ceiling = workgroupCeiling,
         .launchShape = true},
        intVectorParameter([](const Scope& scope) { return scope.device().isCpu() ? 4 : 1; }),
        {.key = sizeKey.name,
         .label = "Buffer size",
         .help = "How much memory the kernel reads or writes: elements × vector width × 4 bytes. "
                 "Changing it changes the number of elements (index).",
         .kind = Kind::Bytes,
         .min = wordBytes,
         .max = pow2(46),
         .preset = bufferBytes,
         .floor =
             [](const Scope& scope) {
                 return Limit{elementBytes(scope), "the buffer must hold at least one element"};
             },
         .ceiling = [](const Scope& scope) { return arrayLimit(scope, 1); },
         .mirrors = indexKey.name},
        {.key = strideKey.name,
         .label = "Stride",
         .caption = "Step between visits (stride)",
         .help = "How far one ⟦work-item⟧ moves from one visit to its next, as a power of two, so "
                 "3 means 8 elements. The larger the stride, the more ⟦work-item⟧s visit "
                 "neighbouring elements at the same time.",
         .kind = Kind::Magnitude,
         .unit = "elements between one ⟦work-item⟧'s visits",
         .max = 40,
         .preset =
             [](const Scope& scope) { return std::min(scope[workgroupKey], lastStride(scope)); },
         .ceiling =
             [](const Scope& scope) {
                 return Limit{
                     lastStride(scope),
                     scope[gridKey] == scope[indexKey]
                         ? "with as many ⟦work-item⟧s as elements, each makes only one visit"
                         : "the stride cannot be larger than the number of ⟦work-item⟧s (grid)"};
             },
         .sweep = [](const Scope& scope) { return valueRange(0, lastStride(scope), false); }},
        choiceParameter(
            placementKey, "Placement",
            "Where the buffer is. \"device\" is the device's own memory. \"host\" asks the "
            "driver for host memory (CL_MEM_ALLOC_HOST_PTR), but the driver may still keep a "
            "copy on the device."),
        accessParameter(),
        {.key = padKey.name,
         .label = "Padding",
         .help = "How many unused elements are added to each step between visits. One cache line "
                 "of padding moves each visit to another set of the cache. A step that is shorter "
                 "than the padding gets none, so the buffer grows to at most twice its size.",
         .kind = Kind::Integer,
         .unit = "elements",
         .max = 1024,
         .preset = always(0),
         .unspoken = 0},
        {.key = prefetchKey.name,
         .label = "Prefetch",
         .help = "With \"software\", each ⟦work-item⟧ first asks the cache for some of the "
                 "elements that "
                 "later ⟦work-item⟧s will visit. This shows whether a CPU waits for lines that "
                 "its own prefetcher does not fetch in time.",
         .kind = Kind::Choice,
         .choices = prefetchKey.choices(),
         .unspoken = prefetchKey.word(Prefetch::Hardware)},
        {.key = pagesKey.name,
         .label = "Pages",
         .help = "Which pages a buffer of 2 MiB or more asks for. Small pages need more entries "
                 "in the TLB, which is the cache of address translations. This has an effect only "
                 "on a CPU under Linux, with transparent huge pages.",
         .kind = Kind::Choice,
         .choices = pagesKey.choices(),
         .unspoken = pagesKey.word(Pages::Huge)},
    };
}

std::string check(const Scope& scope) {
    if (!isPow2(scope[sizeKey])) {
        return fmt::format(
            "The buffer size {} is not a power of two. The nearest smaller one is {}.",
            exactBytes(scope[sizeKey]), exactBytes(floorPow2(scope[sizeKey])));
    }
    if (scope[sizeKey] != bufferBytes(scope)) {
        return fmt::format("The buffer size {} contradicts index {} and vector {}, which make {}. "
                           "Give either size or index.",
                           exactBytes(scope[sizeKey]), scope[indexKey], scope[vectorKey],
                           exactBytes(bufferBytes(scope)));
    }
    return {};
}

StrideOrder orderOf(const Scope& scope) {
    const std::int64_t stride = pow2(scope[strideKey]);
    return {stride, pow2(scope[indexKey] - scope[gridKey]),
            scope[padKey] <= stride ? scope[padKey] : 0};
}

std::int64_t paddedWords(const Scope& scope) {
    return pow2(scope[indexKey] - scope[strideKey]) * orderOf(scope).step() * scope[vectorKey];
}

Defines definesOf(const Scope& scope) {
    Defines defines{{"WIDTH", scope[vectorKey]}};
    if (const std::int64_t pad = orderOf(scope).pad; pad > 0) {
        defines.set("PAD", pad);
    }
    if (scope[prefetchKey] == Prefetch::Software) {
        defines.set("PREFETCH", 1);
    }
    return defines;
}

Workload prepare(const Scope& scope, const Bench& bench) {
    Session& session = bench.session();
    const std::int64_t width = scope[vectorKey];
    const std::int64_t visitsMagnitude = scope[indexKey] - scope[gridKey];
    const StrideOrder order = orderOf(scope);
    const Shape shape{pow2(scope[gridKey] - scope[workgroupKey]), pow2(scope[workgroupKey])};
    const cl::Program program = session.program("stride", definesOf(scope));
    const bool writes = scope[accessKey] == Access::Write;
    const std::uint32_t key = bench.key;
    const ArraySpec spec{
        .name = "data",
        .words = paddedWords(scope),
        .flags = scope[placementKey] == Placement::Host ? cl_mem_flags{CL_MEM_ALLOC_HOST_PTR} : 0,
        .pages = scope[pagesKey]};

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
            return order.isPadding(element) ? 0
                                            : noise(asUint(serial * width + word % width) + key);
        };
        if (order.pad > 0) {
            reference.kept = [=](std::int64_t word) {
                return order.isPadding(word / width) ? ~0U : 0;
            };
        }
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
            .arrayWords = paddedWords(scope),
            .isUsed = order.pad == 0 ? nullptr : std::function([=](std::int64_t word) {
                return !order.isPadding(word / width);
            }),
            .waits = writes ? 0 : amount(ceilDiv(order.granularity, loadsAtOnce)),
            .instructions = 20 + amount(order.granularity * (3 + (writes ? 5 : 1) * width)),
            .leftOut = scope[placementKey] == Placement::Host
                           ? "what the driver does with host memory"
                       : scope[prefetchKey] == Prefetch::Software ? "the prefetches"
                                                                  : "",
            .walk = [=](std::int64_t item, Walk& walk) {
                walk.repeat(order.granularity, [&](std::int64_t visit) {
                    walk.touch({"data", Space::Global, writes}, order.element(item, visit) * width,
                               width);
                });
            }};
}

EvenSteps evenSteps(const Scope& scope) {
    const StrideOrder order = orderOf(scope);
    const std::int64_t bytes = elementBytes(scope);
    // Eight lines fit in one set of most caches.
    const std::int64_t gridOfEightVisits = std::max(scope[indexKey] - 3, scope[gridKey]);
    const auto change = [=](Remedy remedy, std::int64_t lineBytes) -> Params::Entry {
        switch (remedy) {
        case Remedy::Padding:
            return {padKey.name, ceilDiv(lineBytes, bytes)};
        case Remedy::Prefetching:
            return {prefetchKey.name, prefetchKey.word(Prefetch::Software)};
        case Remedy::HugePages:
            return {pagesKey.name, pagesKey.word(Pages::Huge)};
        case Remedy::FewerVisits:
            break;
        }
        return {gridKey.name, gridOfEightVisits};
    };
    return {.visits = order.granularity,
            .stepBytes = order.step() * bytes,
            .elementBytes = bytes,
            .neighbours = std::min(order.stride, pow2(scope[workgroupKey])),
            .bufferBytes = bufferBytes(scope),
            .hasSmallPages = scope[pagesKey] == Pages::Small,
            .isPrefetched = scope[prefetchKey] == Prefetch::Software,
            .change = change};
}

std::vector<Marker> markers(const Scope& scope) {
    if (scope[gridKey] == scope[indexKey]) {
        return {};
    }
    return {{strideKey.name, 0, "serial"},
            {strideKey.name, scope[workgroupKey], "stride = ⟦work-group size⟧"},
            {strideKey.name, scope[gridKey], "grid-stride loop"}};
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
        .summary = "Visits every element once, in different orders.",
        .caution = "For the stride between neighbouring ⟦work-item⟧s, as in CUDA textbooks, choose "
                   "the Coalescing experiment.",
        .guide =
            "The stride is the step from one visit of a ⟦work-item⟧ to its next visit. At stride "
            "2^0, each ⟦work-item⟧ goes through its own range of elements in serial order, so one "
            "request from 32 ⟦work-item⟧s touches up to 32 cache lines. No byte is wasted, because "
            "later "
            "visits use the rest of each line, but the L1 cache needs one pass for every line.\n"
            "\n"
            "Doubling the stride usually halves the number of passes, until main memory is the "
            "limit. The exception is a ⟦work-item⟧ whose whole range is shorter than a cache line. "
            "Its neighbours then share lines with it already, so the first doublings save no "
            "passes. At first, memory is still fetched in scattered pieces, so the curve needs one "
            "or two more steps to become flat.\n"
            "\n"
            "The dashed vertical lines mark two common ways to write a kernel. When the stride "
            "equals the ⟦work-group size⟧, each ⟦work-group⟧ has its own range of elements. When "
            "it equals the number of ⟦work-item⟧s, the kernel is a grid-stride loop.\n"
            "\n"
            "Writes lose more than reads, because the L1 cache does not collect them. With few "
            "⟦work-item⟧s or few ⟦work-group⟧s the whole curve is lower, and the Why panel gives "
            "the reason. With host placement, NVIDIA's driver keeps a copy on the GPU, so the data "
            "never crosses the link, and the points are flagged as implausible.",
        .onCpu = "A CPU core runs one ⟦work-item⟧ after another, so it reads memory in order at "
                 "stride 2^0, and in jumps at larger strides. What that costs differs from CPU to "
                 "CPU, and stride 2^0 is not the fastest on all of them. The Why panel names the "
                 "likely cause of a dip, and offers a measurement that tests it: padding, "
                 "prefetching, huge pages or fewer visits.",
        .bytesCounted = "the whole buffer, once.",
        .listing = {"stride",
                    "There are 2^grid ⟦work-item⟧s, in ⟦work-group⟧s of 2^workgroup. Reads launch "
                    "strideRead, and writes launch strideWrite.",
                    {{"data", "The buffer, of 2^index elements."},
                     {"sums", "One word for each ⟦work-item⟧: the sum of all that it read."},
                     {"strideLog", "The stride magnitude."},
                     {"visits", "How many elements each ⟦work-item⟧ visits."},
                     {"mask, key", gateMeaning},
                     {"WIDTH", widthMeaning},
                     {"PAD", "How many unused elements are added to each step."},
                     {"PREFETCH", "It is defined only for software prefetching."}}},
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
                     // A GPU's default size, so that a CPU's curves can be laid over a GPU's.
                     {Coverage::Basic, {{"index", "26"}, {"vector", "1..8"}, {"grid", "22"}}},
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
        .steps = evenSteps,
        .markers = markers,
    };
}

} // namespace stridescope
