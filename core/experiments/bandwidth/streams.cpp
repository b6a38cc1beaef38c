#include "core/experiments/bandwidth/streams_workload.h"
#include "core/experiments/toolkit.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

enum class Kernel { R1W0, R0W1, R1W1, R2W1, R3W1, R2W2 };

constexpr ChoiceKey<Kernel, 6> kernelKey{"kernel",
                                         {"R1W0", "R0W1", "R1W1", "R2W1", "R3W1", "R2W2"}};
constexpr ChoiceKey<StreamModel, 3> modelKey{"model", {"ndrange", "single", "staged"}};
constexpr NumberKey blockKey{"block"};
constexpr NumberKey padKey{"pad"};
constexpr NumberKey haloKey{"halo"};

Value defaultSize(const Scope& scope) {
    const bool lone = scope[modelKey] == StreamModel::Single && !scope.device().isCpu();
    const std::int64_t usual = lone ? MiB : defaultArrayBytes(scope.device());
    // A halo near half the block multiplies the traffic hundreds of times.
    const std::int64_t step = std::max<std::int64_t>(scope[blockKey] - 2 * scope[haloKey], 1);
    return std::max(usual / ceilPow2(ceilDiv(scope[blockKey], 4 * step)), KiB);
}

Value defaultVector(const Scope& scope) {
    const std::int64_t tuned = scope.device().isCpu() ? 64 : 4;
    const auto block = scope.given(blockKey);
    if (!block) {
        return tuned;
    }
    // The largest power of two that divides the block bounds it; the work-group's limit pushes it.
    const std::int64_t needed = ceilPow2(ceilDiv(*block, scope.device().maxWorkgroup));
    return std::min(std::max(tuned, needed), *block & -*block);
}

Parameters parameters() {
    return {
        withPreset(
            choiceParameter(
                kernelKey, "Kernel",
                "How many arrays are read and written: R1W0 reads A, R0W1 writes D, R1W1 is D = A, "
                "R2W1 is D = A + B, R3W1 is D = A + B + C, and R2W2 is C = A with D = B."),
            always("R1W1")),
        withPreset(sizeParameter("The bytes in each of the float arrays A, B, C and D.", 4),
                   defaultSize),
        {.key = blockKey.name,
         .label = "Block",
         .help = "The floats that one work-group moves. It has block / vector work-items.",
         .unit = "floats",
         .min = 1,
         .max = pow2(22),
         .preset =
             [](const Scope& scope) {
                 return scope[vectorKey] * groupSizeFor(scope.device(), 1024);
             },
         .floor =
             [](const Scope& scope) {
                 return Limit{scope[vectorKey], "a block must hold one vector"};
             },
         .ceiling =
             [](const Scope& scope) {
                 const Limit group = workgroupLimit(scope.device());
                 return scope[modelKey] == StreamModel::Single
                            ? Limit{pow2(22), "no block is larger"}
                            : Limit{group.value * scope[vectorKey],
                                    group.reason + ", and one has block / vector work-items"};
             },
         .launchShape = true},
        {.key = vectorKey.name,
         .label = "Vector",
         .help = "The floats that one work-item moves, in pieces of up to 4 (16 on a CPU) that lie "
                 "side by side with its neighbours'.",
         .kind = Kind::PowerOfTwo,
         .unit = "floats a work-item",
         .min = 1,
         .max = 256,
         .preset = defaultVector,
         .launchShape = true},
        {.key = padKey.name,
         .label = "Pad",
         .help = "Unused floats before each array, which shift its alignment.",
         .kind = Kind::Integer,
         .unit = "floats",
         .max = pow2(20),
         .preset = always(0)},
        {.key = haloKey.name,
         .label = "Halo",
         .help = "The floats at each end of a block that its neighbour moves too.",
         .kind = Kind::Integer,
         .unit = "floats",
         .max = pow2(21),
         .preset = always(0),
         .ceiling =
             [](const Scope& scope) {
                 return Limit{(scope[blockKey] - 1) / 2,
                              "the halo must be less than half the block"};
             }},
        choiceParameter(modelKey, "Model",
                        "ndrange gives each block a work-group. single loops over the blocks in "
                        "one work-item, as an FPGA does. staged hands chunks from a reading kernel "
                        "to a writing kernel on another queue."),
    };
}

std::string check(const Scope& scope) {
    if (scope[blockKey] % scope[vectorKey] != 0) {
        return fmt::format("block {} is not a multiple of vector {}.", scope[blockKey],
                           scope[vectorKey]);
    }
    return checkWholeWords(scope);
}

StreamJob jobOf(const Scope& scope) {
    const std::string kernel = plainText(scope.value(kernelKey.name));
    return {.reads = kernel[1] - '0',
            .writes = kernel[3] - '0',
            .blocks = {scope[sizeKey] / wordBytes, scope[blockKey], scope[haloKey]},
            .vector = scope[vectorKey],
            .pad = scope[padKey],
            .model = scope[modelKey],
            .width = std::min(scope[vectorKey], bestWidth(scope.device()))};
}

AccessPattern accesses(const Scope& scope) {
    return streamAccesses(jobOf(scope));
}

Workload prepare(const Scope& scope, const Bench& bench) {
    const StreamJob job = jobOf(scope);
    Workload workload = streamWorkload(job, bench);
    workload.report = [redundancy = job.blocks.redundancyPercent()](Point& point) {
        point.metrics.set("redundancy_percent", redundancy);
    };
    return workload;
}

void derive(Point& point) {
    const double bytesPerSecond = static_cast<double>(point.bytes) / point.medianSeconds;
    if (const double* redundancy = point.metrics.find("redundancy_percent")) {
        point.metrics.set("useful_gb_per_s", bytesPerSecond / 1e9 * (1 - *redundancy / 100));
    }
    point.metrics.set("gib_per_s", bytesPerSecond / GiB);
}

Work work(const Scope& scope) {
    const StreamJob job = jobOf(scope);
    const double floats = amount(job.blocks.count()) * amount(job.blocks.block);
    const double pieces = floats * (job.reads + job.writes) / amount(job.width);
    const bool lone = job.model == StreamModel::Single;
    return {.bytes = amount(scope[sizeKey]) * (job.reads + job.writes),
            .steps = 2 * pieces,
            .waits = floats / amount(job.vector) / 2,
            .items = lone ? 1 : job.blocks.count() * job.lanes(),
            .groupSize = lone ? 1 : job.lanes()};
}

} // namespace

Experiment streamsExperiment() {
    return {
        .id = "streams",
        .title = "Streams",
        .topic = "Bandwidth",
        .summary = "The most that the device can move, and what misalignment and overlap cost.",
        .caution =
            "These streams are arrays that are read or written in order, and not CUDA streams.",
        .guide =
            "Each bar reads and writes whole arrays in the best order, so the tallest is the "
            "device's practical peak. Mixing reads with writes costs a little, because the memory "
            "bus has to turn round. Make pad the x axis to see misalignment, or halo to see the "
            "overlap that a blocked stencil pays; useful bandwidth leaves the repeated floats out.",
        .onCpu = "A CPU reads a line before it writes to it, unless the store is aligned and "
                 "marked as streaming. A pad therefore costs a CPU's writes far more than a GPU's.",
        .bytesCounted = "arrays moved × floats covered × 4, with overlaps counted each time.",
        .listing = {"streams",
                    "ndrange, feed and drain get a group of block / vector work-items for each "
                    "block. single is one work-item.",
                    {{"a, b, c, d", "The arrays. Those that the point does not use are null."},
                     {"ring", "The staged model's buffer between its two kernels."},
                     {"sums", "One word for each work-item of a kernel that only reads."},
                     {"pad, n, halo",
                      "The floats before an array, in it, and shared at each end of a block."},
                     {"lanes", "The work-items for one block."},
                     {"seed", "Chooses what R0W1 writes."},
                     {"mask, key", gateMeaning},
                     {"first, count", "The blocks of this launch."},
                     {"READS, WRITES", "How many arrays are read and written."},
                     {"PIECES, WIDTH", "A work-item moves PIECES vectors of WIDTH floats."},
                     {"ALIGNED", "1 where pad and halo keep the vectors aligned."}}},
        .parameters = parameters(),
        .metrics = {bandwidthMetric(),
                    {"useful_gb_per_s", "Useful", "GB/s"},
                    {"gib_per_s", "Bandwidth", "GiB/s"},
                    {"redundancy_percent", "Redundancy", "%", Metric::Follows::Nothing}},
        .axes = {kernelKey.name},
        .peak = Peak::FoundByDefaults,
        .smallCase = {{sizeKey.name, 4 * 307},
                      {blockKey.name, 32},
                      {vectorKey.name, 8},
                      {padKey.name, 1},
                      {haloKey.name, 3}},
        .recorded =
            {{Coverage::Basic, {{"size", "1MiB,32MiB"}}},
             {Coverage::Basic, {{"kernel", "R1W1"}, {"pad", "0,1,2,4,8,16"}}},
             {Coverage::Medium,
              {{"kernel", "R1W1"}, {"block", "256"}, {"vector", "4"}, {"halo", "0,16,32,64,96"}}},
             {Coverage::Medium, {{"size", "4KiB..1GiB"}}},
             {Coverage::Medium, {{"size", "1MiB"}, {"model", "ndrange,single,staged"}}},
             {Coverage::Medium, {{"vector", "4"}, {"block", "128..4096"}}},
             {Coverage::Full, {{"model", "staged"}}},
             {Coverage::Full, {{"pad", "0..16,32"}}},
             {Coverage::Full, {{"halo", "0,1,2,4,8,16,32,64,128,256,512,1024"}}},
             {Coverage::Full, {{"vector", "1..16"}, {"block", "1024"}}},
             {Coverage::Full, {{"kernel", "R1W1"}, {"vector", "1..64"}, {"block", "256..4096"}}}},
        .check = check,
        .work = work,
        .prepare = prepare,
        .derive = derive,
        .accesses = accesses,
    };
}

} // namespace stridescope
