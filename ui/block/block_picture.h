#pragma once

#include "ui/block/array_sketch.h"
#include "ui/block/code_sketch.h"
#include "ui/chart/export.h"

namespace stridescope {

/// Everything is laid out for this size on a slide and on a projector, and then enlarged.
constexpr QSize slideSize(1056, 594);

/// The two halves of the block view. They remember only what they have scrolled to.
struct BlockPicture {
    /// What has happened, the warps and the arrays.
    void paintState(Sketch& sketch, QRectF area);

    CodeSketch code;
    ArraySketch arrays;
};

/// "out[37] is 5. It should end as 7."
std::string cellText(const BlockModel& model, const Cell& cell);

/// One for the first position, and one for each later step. The model is left where it was.
std::vector<Page> slidesOf(BlockModel& model, BlockPicture picture, std::int64_t first, int count);

} // namespace stridescope
