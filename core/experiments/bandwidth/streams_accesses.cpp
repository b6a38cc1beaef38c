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
    if (job.model == StreamModel::Single) {
        return {.kernel = "single",
                .remark = "One work-item does it all, so the other lanes are idle.",
                .walk = [job](std::int64_t, Walk& walk) {
                    for (std::int64_t item = 0;
                         item < walk.rounds(job.blocks.count() * job.lanes()); ++item) {
                        walkItem(job, item, walk);
                    }
                }};
    }
    const std::int64_t group = job.blocks.halo > 0 && job.blocks.count() > 1 ? 1 : 0;
    std::string remark;
    if (job.model == StreamModel::Staged) {
        remark = "The staged model makes these accesses in two kernels. The ring between them is "
                 "left out.";
    } else if (job.pad % job.width != 0 || job.blocks.halo % job.width != 0) {
        remark = "A compiler may split a misaligned piece into single floats.";
    }
    return {.kernel = "ndrange",
            .groupSize = job.lanes(),
            .group = group,
            .remark = remark,
            .walk = [job, group](std::int64_t lane, Walk& walk) {
                walkItem(job, group * job.lanes() + lane, walk);
            }};
}

} // namespace stridescope
