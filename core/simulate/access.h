#pragma once

#include "core/simulate/block.h"
#include "core/simulate/decoder.h"

#include <cstring>

// What every instruction that uses memory has in common. The usual case is inline, so that each
// instruction gets it with the processor's vector instructions.

namespace stridescope::sim {

struct Address {
    const Row* rows = nullptr;
    bool isLong = true;
    std::int64_t offset = 0;

    static Address of(const Warp& warp, const Op& op, int operand = 0) {
        return {warp.read(op.in.at(operand)), op.in.at(operand).rows == 2, op.offset};
    }
    /// The generic address of one lane.
    std::uint64_t at(int lane, ptx::Space space) const {
        if (space == ptx::Space::Shared) {
            return startOf(Window::Shared) | static_cast<Word>(rows[0][lane] + offset);
        }
        return (isLong ? laneOf<std::uint64_t>(rows, lane) : rows[0][lane]) + offset;
    }
};

/// Up to 32 bytes for each lane. Fewer than four stand at the low end of the first word.
struct Data {
    std::array<Row, 8> words;
    std::array<Row, 8> origins; ///< They mean something only if `hasUnset`.
    bool hasUnset = false;
};

/// The lanes of an access that use one array, or else their private memory.
struct Part : Request {
    Mask lanes = 0;
    std::byte* data = nullptr;
    SetBits setBits;
    Buffer* buffer = nullptr;
};

/// Reports the lanes whose addresses are bad, and takes them out of `left`. Of the others it gives
/// those that belong together with the first.
Mask sortOutLanes(Warp& warp, const Site& site, const Address& address, Mask& left);
void markUnset(Warp& warp, const Part& part, Data& data);
void noteStoredOrigins(Warp& warp, const Part& part, const Data& data);
/// One lane has loaded from a word of its own that has the origin `held`.
void markUnsetVariable(Warp& warp, const Site& site, Origin held, int firstByte, int word, int lane,
                       Data& data);
void loadPrivate(Warp& warp, const Site& site, const Address& address, Mask lanes, Data& data);
void storePrivate(Warp& warp, const Site& site, const Address& address, Mask lanes,
                  const Data& data);
/// One byte for the simulator's own functions, or nothing where the address is bad.
std::optional<char> byteAt(Warp& warp, int lane, std::uint64_t address, const ptx::Place& use);
/// Where one lane's address leads.
struct Target {
    const Array* array = nullptr;
    bool isPrivate = false;
    std::int64_t byte = 0; ///< Within the array.
    std::int64_t bytes = 0;
    std::int64_t stackByte = 0; ///< For private memory, among the lane's own bytes of the stack.
};

Target targetOf(const Warp& warp, std::uint64_t address);
/// The address that Block::unsetBytes knows a byte by.
inline std::uint64_t keyOf(const Array& array, std::int64_t byte) {
    return (array.address + byte) | (array.isShared() ? startOf(Window::Shared) : 0);
}
/// Takes the Op's next source from an address, and gives it a site.
Site& decodeAddress(Decoder& in, const ptx::Operand& address, ptx::Space space, Motion motion);

inline int wordsOf(const Site& site) {
    return (site.bytes + 3) / 4;
}

inline void reshape(Shape& shape, const Row& distances, Mask lanes, int bytes) {
    shape = {.distances = distances, .lanes = lanes, .serial = shape.serial + 1};
    for (const Word distance : distances) {
        shape.least = std::min(shape.least, static_cast<std::int32_t>(distance));
        shape.most = std::max(shape.most, static_cast<std::int32_t>(distance));
        shape.allBits |= distance;
    }
    const int first = firstOf(lanes);
    const Mask inStep = lanesWhere(
        [&](int lane) { return distances[lane] == static_cast<Word>((lane - first) * bytes); });
    shape.isDense = (lanes & ~inStep) == 0 && ((lanes >> first) & ((lanes >> first) + 1)) == 0;
}

/// Gives false unless all these lanes use one array, within its bounds.
inline bool tryPart(Warp& warp, const Site& site, const Address& address, Mask lanes, Part& part) {
    Block& block = *warp.block;
    const int first = firstOf(lanes);
    const std::uint64_t start = address.at(first, site.space);
    const bool isShared = windowOf(start) == Window::Shared;
    part.buffer = isShared ? nullptr : block.memory.find(start);
    part.array = isShared ? block.program.sharedAt(static_cast<Word>(start)) : part.buffer;
    if (!part.array || (isShared && site.space == ptx::Space::Global)) {
        return false;
    }
    const Row& low = address.rows[0];
    const auto takesPart = [lanes](int lane) { return predicateOf((laneBits[lane] & lanes) != 0); };
    const Row distances =
        rowOf([&, own = low[first]](int lane) { return (low[lane] - own) & takesPart(lane); });
    Word strays = 0;
    if (address.isLong && site.space != ptx::Space::Shared) {
        // Each lane's whole distance must be its low word with the sign extended.
        const Row& high = address.rows[1];
        for (int lane = 0; lane < warpSize; ++lane) {
            strays |= (high[lane] - high[first] + predicateOf(low[lane] < low[first]) +
                       (distances[lane] >> 31)) &
                      takesPart(lane);
        }
    }
    Shape& shape = block.shapes[site.number];
    Word differences = shape.lanes ^ lanes;
    for (int lane = 0; lane < warpSize; ++lane) {
        differences |= distances[lane] ^ shape.distances[lane];
    }
    if (differences != 0) {
        reshape(shape, distances, lanes, site.bytes);
    }
    part.first = static_cast<std::int64_t>((start & ~startOf(Window::Code)) - part.array->address);
    const std::int64_t least = part.first + shape.least;
    const std::int64_t most = part.first + shape.most;
    const bool writes = site.motion != Motion::Read;
    if (strays != 0 || least < 0 || most + site.bytes > part.array->bytes ||
        ((start | shape.allBits) & (site.bytes - 1)) != 0 ||
        (!isShared &&
         (part.buffer->isFreed() || (writes && part.array->space != ptx::Space::Global)))) {
        return false;
    }
    part.site = &site;
    part.shape = &shape;
    part.warp = warp.number;
    part.lanes = lanes;
    block.outcome.effort += shape.isDense ? 4 : 12;
    if (isShared) {
        part.data = block.shared.data() + part.array->offset;
        part.setBits = SetBits(block.sharedSetBits.data());
        return true;
    }
    part.data = part.buffer->data();
    part.setBits = block.memory.takesAllAsSet ? SetBits() : part.buffer->setBits();
    if (most - least <= pow2(Buffer::pageShift)) {
        part.buffer->prepare(least, writes);
        part.buffer->prepare(most, writes);
    } else if (writes || !part.buffer->isFilled()) {
        forEachLane(lanes, [&](int lane) { part.buffer->prepare(part.byteOf(lane), writes); });
    }
    return true;
}

/// Takes lanes out of `left`. The part has no array if they use private memory, and may have no
/// lanes.
inline Part nextPart(Warp& warp, const Site& site, const Address& address, Mask& left) {
    Part part;
    if (!tryPart(warp, site, address, left, part)) {
        const Mask lanes = sortOutLanes(warp, site, address, left);
        if (lanes == 0 || !tryPart(warp, site, address, lanes, part)) {
            part.array = nullptr;
            part.lanes = lanes;
        }
    }
    left &= ~part.lanes;
    return part;
}

inline bool mayBeUnset(const Block& block, const Part& part) {
    if (!block.unsetBytes.empty() || !part.setBits) {
        return !block.unsetBytes.empty();
    }
    const std::int64_t first = part.array->offset + part.first;
    const int bytes = part.site->bytes;
    if (part.shape->most - part.shape->least < 1024 &&
        part.setBits.holdsAll(first + part.shape->least, first + part.shape->most + bytes)) {
        return false;
    }
    std::uint64_t common = ~std::uint64_t{0};
    for (const Word distance : part.shape->distances) {
        common &= part.setBits.of(first + static_cast<std::int32_t>(distance), bytes);
    }
    return std::popcount(common) < bytes;
}

template <class Piece>
Row gathered(const Part& part, int word) {
    const std::byte* first = part.data + part.first + word * wordBytes;
    Row row;
    if (sizeof(Piece) == 4 && part.site->bytes == 4 && part.shape->isDense &&
        part.lanes == allLanes) {
        std::memcpy(row.data(), first, sizeof row);
        return row;
    }
    const auto pieceAt = [first](Word distance) {
        Piece piece = 0;
        std::memcpy(&piece, first + static_cast<std::int32_t>(distance), sizeof piece);
        return piece;
    };
    return part.shape->allBits == 0
               ? rowFilledWith(pieceAt(0))
               : rowOf([&](int lane) { return pieceAt(part.shape->distances[lane]); });
}

/// A lane with a bad address gets zeros.
inline void load(Warp& warp, const Site& site, const Address& address, Mask lanes, Data& data) {
    for (Mask left = lanes; left != 0;) {
        const bool isFirst = left == lanes;
        Part part = nextPart(warp, site, address, left);
        part.values = &data;
        if (isFirst && part.lanes != lanes) {
            data.words = {};
        }
        if (!part.array) {
            loadPrivate(warp, site, address, part.lanes, data);
            continue;
        }
        for (int word = 0; word < wordsOf(site); ++word) {
            blend(data.words[word],
                  site.bytes >= 4   ? gathered<Word>(part, word)
                  : site.bytes == 2 ? gathered<std::uint16_t>(part, word)
                                    : gathered<std::uint8_t>(part, word),
                  part.lanes == lanes ? allLanes : part.lanes);
        }
        if (mayBeUnset(*warp.block, part)) {
            markUnset(warp, part, data);
        }
        warp.block->observer->accessed(part);
    }
}

/// Gives the lanes that changed what was there.
template <class Piece>
Mask scatter(const Part& part, int word, const Row& values) {
    std::byte* first = part.data + part.first + word * wordBytes;
    if (sizeof(Piece) == 4 && part.site->bytes == 4 && part.shape->isDense &&
        part.lanes == allLanes) {
        Row before;
        std::memcpy(before.data(), first, sizeof before);
        std::memcpy(first, values.data(), sizeof values);
        return lanesWhere([&](int lane) { return before[lane] != values[lane]; });
    }
    Mask changed = 0;
    forEachLane(part.lanes, [&](int lane) {
        std::byte* at = first + static_cast<std::int32_t>(part.shape->distances[lane]);
        const auto piece = static_cast<Piece>(values[lane]);
        changed |= std::memcmp(at, &piece, sizeof piece) != 0 ? laneBits[lane] : 0;
        std::memcpy(at, &piece, sizeof piece);
    });
    return changed;
}

inline void markSet(Warp& warp, const Part& part) {
    // A function's store may be reached from several calls.
    if (warp.block->program.hasBarrier && warp.base == 0) {
        blend(warp.lastStore, rowFilledWith(static_cast<Word>(part.site->number + 1)), part.lanes);
    }
    const auto set = [&](std::int64_t first, std::int64_t last) {
        part.setBits.set(part.array->offset + first, part.array->offset + last + part.site->bytes,
                         !part.buffer);
    };
    if (part.setBits && part.shape->isDense) {
        set(part.first, part.first + part.shape->most);
    } else if (part.setBits) {
        forEachLane(part.lanes, [&](int lane) { set(part.byteOf(lane), part.byteOf(lane)); });
    }
}

inline void store(Warp& warp, const Site& site, const Address& address, Mask lanes,
                  const Data& data) {
    for (Mask left = lanes; left != 0;) {
        Part part = nextPart(warp, site, address, left);
        if (!part.array) {
            storePrivate(warp, site, address, part.lanes, data);
            continue;
        }
        std::array<Mask, 8> changed{};
        for (int word = 0; word < wordsOf(site); ++word) {
            changed[word] = site.bytes >= 4   ? scatter<Word>(part, word, data.words[word])
                            : site.bytes == 2 ? scatter<std::uint16_t>(part, word, data.words[word])
                                              : scatter<std::uint8_t>(part, word, data.words[word]);
        }
        part.changed = changed.data();
        part.values = &data;
        markSet(warp, part);
        if (data.hasUnset || !warp.block->unsetBytes.empty()) {
            noteStoredOrigins(warp, part, data);
        }
        warp.block->observer->accessed(part);
    }
}

} // namespace stridescope::sim
