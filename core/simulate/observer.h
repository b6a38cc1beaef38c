#pragma once

#include "core/simulate/memory.h"
#include "core/simulate/op.h"

namespace stridescope::sim {

/// How the addresses of a request lie around its first lane's. Successive requests of one
/// instruction usually have the same shape, so whatever follows from it need be worked out only
/// once.
struct Shape {
    Row distances{}; ///< They are signed. A lane that takes no part has 0.
    Mask lanes = 0;
    std::int32_t least = 0;
    std::int32_t most = 0;
    Word allBits = 0;         ///< Of every distance together.
    bool isDense = false;     ///< The lanes are neighbours, and each begins where the last ends.
    std::uint64_t serial = 0; ///< It is new whenever the site's shape is.
};

struct Data;

/// What the lanes of a warp do to one array in one instruction. All of it is within bounds.
struct Request {
    const Site* site = nullptr;
    const Array* array = nullptr;
    const Shape* shape = nullptr;
    std::int64_t first = 0;
    int warp = 0;
    /// For each word of a store, the lanes that did not find their value there already.
    const Mask* changed = nullptr;
    const Data* values = nullptr; ///< What they store, or else what they have found.

    std::int64_t byteOf(int lane) const {
        return first + static_cast<std::int32_t>(shape->distances[lane]);
    }
    /// Those that use this byte of the array.
    Mask lanesAt(std::int64_t byte) const {
        return shape->lanes & lanesWhere([&](int lane) {
                   return byte >= byteOf(lane) && byte < byteOf(lane) + site->bytes;
               });
    }
};

struct Block;

/// Is told what one block after another does. Each is called by one thread at a time.
class Observer {
public:
    virtual ~Observer() = default;

    virtual void begins(Block& block) = 0;
    virtual void accessed(const Request& request) = 0;
    /// The lanes use these bytes of their own stacks, at an address that is computed.
    virtual void accessedPrivate(const Site& /*site*/, int /*warp*/, Mask /*lanes*/,
                                 const Row& /*bytes*/) {}
    /// The whole block has passed a barrier, which orders these kinds of memory.
    virtual void synchronised(bool shared, bool global) = 0;
    /// These lanes of a warp have waited for each other.
    virtual void synchronised(int warp, Mask lanes, bool areAll) = 0;
    /// At a barrier for only some warps, those of `waiting` have waited for those of `arrived`.
    virtual void waitedFor(Mask waiting, Mask arrived) = 0;
    virtual void fenced(int warp, Mask lanes, bool isForBlock) = 0;
    /// The block waits for another, which runs next.
    virtual void pauses() = 0;
    virtual void ends() = 0;
    /// Comes before each instruction, but only if it `followsSteps`, which is much slower.
    virtual void runs(Warp& /*warp*/, const Op& /*op*/) {}

    bool followsSteps = false;
};

} // namespace stridescope::sim
