#pragma once

#include "core/simulate/memory.h"
#include "core/simulate/op.h"
#include "core/simulate/vectors.h"

#include <deque>

namespace stridescope::sim {

struct Argument {
    std::vector<std::byte> bytes;
    /// In OpenCL, an argument can instead be an array in local memory.
    std::optional<Array> shared;

    static Argument of(const Buffer& buffer);
};

struct Launch {
    std::string kernel; ///< As the PTX names it.
    Extent groups{1, 1, 1};
    Extent groupSize{1, 1, 1};
    std::int64_t sharedBytes = 0;
    std::vector<Argument> arguments;
    Language language = Language::Cuda;
    Location at; ///< Of the launch itself.
    bool usesVectors = hasWideVectors();
    std::int64_t registers = 0; ///< Of a thread on a real GPU, where that is known.
    std::int64_t number =
        0; ///< Among all the launches of a kernel file's variant, or of a program.
};

/// A function's frame. Each lane has its own word of every row, in memory as in registers.
struct Routine {
    static constexpr std::uint32_t returnRow = 0;
    static constexpr std::uint32_t carryRow = 1;
    static constexpr std::uint32_t sinkRow = 2;
    static constexpr std::uint32_t firstMemoryRow = 4;

    ptx::Function function;
    std::uint64_t address = 0;
    std::int32_t start = 0;
    std::uint32_t firstRegisterRow = firstMemoryRow;
    std::uint32_t unsetRows = 0;
    std::uint32_t rows = 0;
};

/// The bytes of a frame's memory that one pointer may reach.
struct PrivateArray {
    // The high word of a private address holds the window, the array's number and its frame's first
    // row. The low word holds the offset in the frame's memory, from the middle of its range.
    static constexpr int baseBits = 18;
    static constexpr std::size_t most = 1 << (29 - baseBits);
    static constexpr Word zeroOffset = 1U << 31;

    std::int64_t first = 0;
    std::int64_t end = 0;
};

/// What a launch may do to an array, as far as its code tells.
struct ArrayUse {
    bool isWritten = false;
    int narrowestBytes = 16;
};

/// One launch of a kernel, decoded. Its arguments and the addresses of its variables are constants.
struct Program {
    /// The module must outlive it. Throws Halt for what no GPU would launch, and for an instruction
    /// that the simulator lacks.
    Program(const ptx::Module& of, Launch given, Memory& memory);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    Location locationOf(const ptx::Place& place) const;
    Deed deedOf(const ptx::Place& place, Motion motion, std::int64_t block,
                std::int64_t thread) const;
    /// The array that a shared address belongs to, even if it lies outside that, or null.
    const Array* sharedAt(Word address) const {
        const std::size_t place = (address >> sharedShift) - std::size_t{1};
        return place < shared.size() ? &shared[place] : nullptr;
    }
    ArrayUse useOf(const Array& array) const {
        return array.isShared()                   ? sharedUses[array.number]
               : array.number < globalUses.size() ? globalUses[array.number]
                                                  : ArrayUse{true, 1};
    }

    const ptx::Module& module;
    Launch launch;
    int threads = 0; ///< Of a block.
    bool hasBarrier = false;
    std::deque<Routine> routines; ///< The first is the kernel.
    std::vector<Op> ops;
    std::deque<Site> sites;
    std::vector<Row> constants{2};
    std::vector<std::array<Row, 3>> threadIds; ///< For each warp.
    std::vector<PrivateArray> privateArrays;
    std::vector<Array> shared;
    int sharedShift = 0;
    std::int64_t sharedBytes = 0;
    std::vector<ArrayUse> sharedUses;
    std::vector<ArrayUse> globalUses;
    Buffer* argumentBuffer = nullptr; ///< Where the kernel takes the address of an argument.
};

Extent coordinatesOf(std::int64_t number, const Extent& extent);

} // namespace stridescope::sim
