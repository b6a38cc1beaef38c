#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace stridescope {

/// Where a matrix is wrong. Each cell covers a square of elements, and is marked if any of them is.
struct WrongMap {
    static constexpr std::int64_t mostCells = 64; ///< Along each side.
    static constexpr char wrong = '#';

    std::string buffer;
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::vector<std::string> cells; ///< A text for each row of cells.

    static WrongMap blank(std::string buffer, std::int64_t rows, std::int64_t columns) {
        WrongMap map{std::move(buffer), rows, columns};
        map.cells.assign((rows - 1) / map.side() + 1,
                         std::string((columns - 1) / map.side() + 1, '.'));
        return map;
    }

    /// How many elements a cell has along each side.
    std::int64_t side() const { return (std::max(rows, columns) - 1) / mostCells + 1; }
    void mark(std::int64_t index) {
        cells[index / columns / side()][index % columns / side()] = wrong;
    }

    bool operator==(const WrongMap&) const = default;
};

} // namespace stridescope
