#pragma once

#include "core/model/diagnostic.h"

// What someone sees who watches one work-group run, step by step.

namespace stridescope {

/// A GPU may run the SIMD groups of a work-group in any order. These are the two extremes.
enum class WarpOrder { SideBySide, OneAfterAnother };
inline constexpr std::array orderWords{"side-by-side", "one-after-another"};

/// How far one step forwards or back goes.
enum class Pace { Line, Warp, Barrier, Thread };
inline constexpr std::array paceWords{"line", "warp", "barrier", "thread"};

/// The value of a variable or of an array's cell.
struct Datum {
    enum class Kind { Unset, Whole, Real, Truth, Pointer, List, Struct };

    Kind kind = Kind::Unset;
    std::string text; ///< A list or a struct has "..." if some of its parts are left out.
    std::string name; ///< Of a variable or a member.
    std::vector<Datum> parts;

    bool operator==(const Datum&) const = default;
};

/// A place in global, constant or shared memory.
struct Cell {
    bool isShared = false;
    std::size_t array = 0; ///< Its number in the simulator.
    std::int64_t byte = 0;

    auto operator<=>(const Cell&) const = default;
};

/// One thread reads or writes one cell. An atomic operation does both.
struct Touch {
    std::int64_t step = 0;
    Location at;
    bool writes = false;
    Cell cell;
    std::string array;
    std::int64_t index = 0; ///< Of the element, counted through all dimensions.
    std::string member;     ///< ".x", where an element has several numbers.
    std::string name;       ///< "tile[2][5]"
    Datum value;

    bool operator==(const Touch&) const = default;
};

struct ThreadStep {
    Location at;
    std::uint32_t lanes = 0;
    std::vector<Datum> variables; ///< After it.
    std::vector<Touch> touches;

    bool operator==(const ThreadStep&) const = default;
};

/// Where a SIMD group stands. Each number has a bit for each lane.
struct WarpState {
    Location at; ///< The line that it ran last. It has none before it begins.
    bool hasJustRun = false;
    std::uint32_t lanes = 0; ///< Those that exist.
    std::uint32_t active = 0;
    std::uint32_t waiting = 0; ///< At a barrier.
    std::uint32_t ended = 0;

    bool operator==(const WarpState&) const = default;
};

/// Which data a kernel file's buffers hold where its header gives them none. The usual whole
/// numbers from 0 to 7 hide many mistakes, so variants are compared on others too.
struct Inputs {
    enum class Kind { Usual, Mixed, Negative, Fractions, Outliers, Varied };

    Kind kind = Kind::Usual;
    bool keepsWholeNumbers = false; ///< Their buffers stay as usual, since they may hold indices.
};

/// What it takes to watch a result go wrong.
struct Evidence {
    static constexpr std::size_t mostCells = 1 << 20;

    Inputs inputs;
    std::vector<Diagnostic> problems;
    /// The first elements that are wrong in one buffer, and what they should be.
    std::size_t buffer = 0;
    std::string name;
    std::int64_t elementBytes = 0;
    std::vector<std::int64_t> wrong;
    std::vector<std::byte> right;
};

} // namespace stridescope
