#pragma once

#include "core/explain/access_model.h"

// Which cells the picture of a request has, and what is in each. Nothing here draws.

namespace stridescope {

struct MemoryGrid {
    struct Cell {
        int lane = -1;          ///< The first that touches this word now, or -1.
        bool fetched = false;   ///< Its sector moves, whether or not the word is wanted.
        bool neverUsed = false; ///< It moves, and no access of the whole launch wants it.
        bool earlier = false;   ///< An earlier request touched it.
    };

    struct Row {
        std::int64_t line = 0; ///< In local memory, one round of the banks.
        std::vector<Cell> words;
    };

    /// The same for neighbouring requests, so that stepping shows movement and not a new map.
    std::vector<Row> rows;
    std::int64_t wordsPerRow = 0;
    std::int64_t wordsPerSector = 0;
};

MemoryGrid gridOf(const AccessPicture& picture, std::size_t request);

} // namespace stridescope
