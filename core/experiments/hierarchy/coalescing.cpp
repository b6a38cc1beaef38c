#include "core/experiments/hierarchy/levels.h"

namespace stridescope {
namespace {

constexpr NumberKey offsetKey{"offset"};

std::int64_t elementCount(const Scope& scope) {
    return scope[sizeKey] / wordBytes / scope[vectorKey];
}

/// Which element each work-item's visits go to. Verification and the picture rest on it.
struct GapOrder {
    explicit GapOrder(const Scope& scope)
        : offset(scope[offsetKey]), gap(scope[gapKey]),
          count(ceilDiv(elementCount(scope) - offset, gap)),
          // A CPU core would run the neighbours in turn, which one work-item does more cheaply.
          group(scope.device().isCpu() ? 1 : groupSizeFor(scope.device(), 256)),
          visits(scope.device().isCpu() ? 1024 : 8) {}

    /// Nothing for a visit past the last access.
    std::optional<std::int64_t> element(std::int64_t item, std::int64_t visit) const {
        const std::int64_t access = (item / group * visits + visit) * group + item % group;
        return access < count ? std::optional(offset + access * gap) : std::nullopt;
    }

    bool touches(std::int64_t element) const {
        return element >= offset && (element - offset) % gap == 0;
    }

    std::int64_t offset;
    std::int64_t gap;
    std::int64_t count;
    std::int64_t group;
    std::int64_t visits;
};

Workload prepare(const Scope& scope, const Bench& bench) {
    Session& session = bench.session();
    const std::int64_t width = scope[vectorKey];
    const GapOrder order(scope);
    const std::int64_t offset = order.offset;
    const std::int64_t gap = order.gap;
    const std::int64_t count = order.count;
    const Shape shape{ceilDiv(count, order.group * order.visits), order.group};
    const cl::Program program = session.program(
        "coalescing", {{"WIDTH", width}, {"GROUP", order.group}, {"VISITS", order.visits}});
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
        const auto isWritten = [=](std::int64_t word) { return order.touches(word / width); };
        reference.kept = [=](std::int64_t word) { return isWritten(word) ? 0 : ~0U; };
        reference.word = [=](std::int64_t word) {
            const std::int64_t access = (word / width - offset) / gap;
            return isWritten(word) ? noise(asUint(access * width + word % width) + key) : 0;
        };
        workload.outputs = {deviceOutput(session, data, reference)};
        workload.launch = inTurn({Launch(session.queue(), program, "gapWrite", shape, data.buffer,
                                         count, offset, gap, key)});
        return workload;
    }

    const Array data = session.input(spec, key);
    const Array sums = session.scratch({"sums", shape.items()});
    reference.cost = order.visits * width;
    reference.word = [=](std::int64_t item) {
        std::uint32_t sum = 0;
        for (std::int64_t word = 0; word < order.visits * width; ++word) {
            const std::optional<std::int64_t> element = order.element(item, word / width);
            sum += element ? pattern(*element * width + word % width, key) : 0;
        }
        return sum;
    };
    addReading(workload, session, sums, reference, [=, queue = session.queue()](StoreGate gate) {
        return inTurn({Launch(queue, program, "gapRead", shape, data.buffer, sums.buffer, count,
                              offset, gap, gate.mask, gate.key)});
    });
    return workload;
}

AccessPattern accesses(const Scope& scope) {
    const bool writes = scope[accessKey] == Access::Write;
    const GapOrder order(scope);
    const std::int64_t width = scope[vectorKey];
    return {.kernel = writes ? "gapWrite" : "gapRead",
            .groups = ceilDiv(order.count, order.group * order.visits),
            .groupSize = order.group,
            .arrayWords = elementCount(scope) * width,
            .isUsed = [=](std::int64_t word) { return order.touches(word / width); },
            .waits = writes ? 0.0 : 1.0,
            .instructions = 20 + amount(order.visits * (4 + (writes ? 5 : 1) * width)),
            .walk =
                [=](std::int64_t item, Walk& walk) {
                    walk.repeat(order.visits, [&](std::int64_t visit) {
                        const std::optional<std::int64_t> element = order.element(item, visit);
                        walk.touchIf(element.has_value(), {"data", Space::Global, writes},
                                     element.value_or(0) * width, width);
                    });
                }};
}

Work work(const Scope& scope) {
    const GapOrder order(scope);
    return {.bytes = amount(spacedFootprint(scope.device(), order.count,
                                            scope[vectorKey] * wordBytes, order.gap)),
            .steps = 2 * amount(order.count),
            .items = ceilDiv(order.count, order.visits),
            .groupSize = order.group};
}

} // namespace

Experiment coalescingExperiment() {
    Parameter size = sizeParameter("The size of the buffer over which the accesses are spread.", 2);
    size.floor = [](const Scope& scope) {
        return Limit{scope[vectorKey] * wordBytes, "the buffer must hold at least one element"};
    };
    return {
        .id = "coalescing",
        .title = "Coalescing",
        .topic = hierarchyTopic,
        .summary = "Leaves a gap between the elements of neighbouring ⟦work-item⟧s, to show the "
                   "cost of uncoalesced accesses.",
        .guide =
            "Memory is always fetched in whole pieces, but this plot counts only the elements that "
            "the kernel asked for. Doubling the gap halves the useful part of each piece, until "
            "every access needs a piece of its own. An H100's caches hold 32-byte sectors, but its "
            "main memory is read 64 bytes at a time, so the curve falls steeply until gap 16. "
            "After that it falls slowly, because the pieces lie further and further apart.\n"
            "\n"
            "With a gap, a write costs about twice as much as a read, because a sector that is "
            "only partly written must be read first.\n"
            "\n"
            "This gap is between neighbouring ⟦work-item⟧s, and CUDA textbooks call it the stride. "
            "The Stride experiment instead changes the step between the accesses of a single "
            "⟦work-item⟧.",
        .onCpu = "A CPU has no ⟦SIMD group⟧s, so one ⟦work-item⟧ makes the neighbouring accesses "
                 "one after another. The CPU still fetches whole cache lines, so its curve falls "
                 "for the same reason as a GPU's.",
        .bytesCounted =
            "only the elements that are read or written, and not the gaps between them.",
        .listing = {"coalescing",
                    "Each ⟦work-item⟧ makes VISITS accesses, and a ⟦work-group⟧ has GROUP "
                    "⟦work-item⟧s. Reads launch gapRead, and writes launch gapWrite.",
                    {{"data", "The buffer."},
                     {"sums", "One word for each ⟦work-item⟧: the sum of all that it read."},
                     {"count", "How many accesses to make."},
                     {"offset, gap", "Access k goes to element offset + k × gap."},
                     {"mask, key", gateMeaning},
                     {"WIDTH", widthMeaning},
                     {"GROUP", groupMeaning}}},
        .parameters = {gapParameter("How many elements apart the accesses of neighbouring "
                                    "⟦work-item⟧s are. Access k goes to element offset + k × gap.",
                                    "elements", valueRange(1, 32, false)),
                       size,
                       {.key = offsetKey.name,
                        .label = "Offset",
                        .help = "The first element that is accessed. It changes the alignment.",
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
        .recorded =
            {{Coverage::Basic, {{"gap", "64,128"}}},
             {Coverage::Basic, {{"gap", "1"}, {"offset", "0..8"}}},
             {Coverage::Basic, {{"size", "1MiB"}}},
             {Coverage::Medium,
              {{"gap", "1..32,64,128"}, {"vector", "1,4"}, {"access", "read,write"}}},
             {Coverage::Medium, {{"size", "16MiB,256MiB"}}},
             {Coverage::Full,
              {{"gap", "1..32,64,128"}, {"vector", "1..16"}, {"access", "read,write"}}},
             {Coverage::Full, {{"size", "64KiB..1GiB"}}},
             {Coverage::Full,
              {{"gap", "1,2,4,8,16,32"}, {"size", "64KiB..1GiB"}, {"access", "write"}}},
             {Coverage::Full, {{"offset", "1,2,4,8,16"}}},
             {Coverage::Full,
              {{"gap", "1"}, {"offset", "0..32"}, {"vector", "1..4"}, {"access", "read,write"}}}},
        .check = checkWholeWords,
        .work = work,
        .prepare = prepare,
        .accesses = accesses,
    };
}

} // namespace stridescope
