#include "core/experiments/bandwidth/streams_workload.h"

#include <array>

namespace stridescope {

namespace {

constexpr std::array arrayNames{"a", "b", "c", "d"};

void walkItem(const StreamJob& job, std::int64_t item, Walk& walk) {
    const std::int64_t start = job.blocks.start(item / job.lanes());
    const bool inside = start >= 0 && start + job.blocks.block <= job.blocks.length;
    const auto movePiece = [&](const ArrayUse& use, std::int64_t piece) {
        // A block that hangs over an end of the array goes float by float.
        const std::int64_t words = inside ? job.width : 1;
        for (std::int64_t k = 0; k < job.width; k += words) {
            const std::int64_t i = job.floatOf(item, piece * job.width + k);
            walk.touchIf(i >= 0 && i < job.blocks.length, use, job.pad + i, words);
        }
    };
    const std::int64_t pieces = job.vector / job.width;
    for (std::int64_t piece = 0; piece < pieces; ++piece) {
        for (int array = 0; array < job.reads; ++array) {
            movePiece(loadFrom(arrayNames.at(array)), piece);
        }
    }
    for (std::int64_t piece = 0; piece < pieces; ++piece) {
        for (int array = 4 - job.writes; array < 4; ++array) {
            movePiece(storeTo(arrayNames.at(array)), piece);
        }
    }
}

} // namespace

AccessPattern streamAccesses(const StreamJob& job) {
    const std::int64_t items = job.blocks.count() * job.lanes();
    AccessPattern pattern{.arrayWords = job.pad + job.blocks.length,
                          .isUsed = [pad = job.pad](std::int64_t word) { return word >= pad; },
                          .waits = job.reads > 0 ? 1.0 : 0.0,
                          .instructions = static_cast<double>(
                              30 + job.vector * (job.reads == 0 ? 6 : job.reads + job.writes))};
    if (job.isLone()) {
        pattern.kernel = "single";
        pattern.waits *= static_cast<double>(items);
        pattern.instructions *= static_cast<double>(items);
        pattern.remark = job.model == StreamModel::Single
                             ? "One work-item makes all the accesses."
                             : "One work-item makes all the loads, and another all the stores. The "
                               "channel between them is not shown.";
        pattern.walk = [job, items](std::int64_t, Walk& walk) {
            walk.repeat(items, [&](std::int64_t item) { walkItem(job, item, walk); });
        };
        return pattern;
    }
    pattern.kernel = "ndrange";
    pattern.groups = job.blocks.count();
    pattern.groupSize = job.lanes();
    pattern.group = job.blocks.halo > 0 && job.blocks.count() > 1 ? 1 : 0;
    if (job.model == StreamModel::Staged) {
        pattern.remark = "The staged model makes these accesses in two kernels. The buffer between "
                         "them is not shown.";
        pattern.leftOut = "the time that the two kernels wait for each other";
    } else if (job.pad % job.width != 0 || job.blocks.halo % job.width != 0) {
        pattern.remark = "A compiler may split a misaligned piece into single floats.";
    }
    pattern.walk = [job, first = pattern.group * job.lanes()](std::int64_t lane, Walk& walk) {
        walkItem(job, first + lane, walk);
    };
    return pattern;
}

} // namespace stridescope
