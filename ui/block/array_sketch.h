#pragma once

#include "ui/block/sketch.h"

namespace stridescope {

/// What is worth looking at: the cursor, or else what the chosen thread or any other has just used.
std::optional<std::int64_t> byteOfInterest(const BlockModel& model, const watch::ArrayShape& shape);

/// The arrays as grids. Of a large one it shows the part in which something happens.
class ArraySketch {
public:
    void paint(Sketch& sketch, QRectF area);
    /// For another block.
    void forget() { m_windows.clear(); }
    /// The cell that lies so far from this one on the screen.
    Cell moved(const SteppedBlock& block, const Cell& cell, QPoint by) const;

    bool showsAll = false; ///< All that the block uses, even if that leaves no room for numbers.

private:
    struct Window {
        std::int64_t perRow = 1;          ///< Cells.
        std::optional<std::int64_t> byte; ///< It stays in view until another is of interest.
        std::size_t letters = 1;          ///< It only grows, so that the grid stays still.
    };
    class Grid;

    using Shapes = std::vector<const watch::ArrayShape*>;

    Grid gridOf(const watch::ArrayShape& shape, double width);
    /// In rows. Shared memory gets its own unless all is small.
    std::vector<std::vector<Grid>> arranged(const Shapes& shapes, QSizeF room);

    std::map<Cell, Window> m_windows;
};

} // namespace stridescope
