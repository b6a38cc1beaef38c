// The unusual cases of an access: bad addresses, unset values and private memory.

#include "core/simulate/access.h"

#include <utility>

namespace stridescope::sim {
namespace {

using Cause = Diagnostic::Cause;

std::optional<Cause> faultOf(Warp& warp, const Site& site, std::uint64_t address,
                             const Target& target) {
    if (!target.isPrivate &&
        (!target.array || (target.array->isShared() && site.space == ptx::Space::Global))) {
        return Cause::NoArray;
    }
    if (target.array && !target.array->isShared() && warp.block->memory.find(address)->isFreed()) {
        return Cause::UseAfterFree;
    }
    if (target.byte < 0 || target.byte + site.bytes > target.bytes) {
        return Cause::PastTheEnd;
    }
    if ((address & (site.bytes - 1)) != 0) {
        return Cause::Misaligned;
    }
    return site.motion != Motion::Read && target.array &&
                   target.array->space != ptx::Space::Global && !target.array->isShared()
               ? std::optional(Cause::ReadOnly)
               : std::nullopt;
}

std::int64_t elementBytesOf(const Array* array, const Site& site) {
    return array && array->elementBytes > 0 ? array->elementBytes : site.elementBytes;
}

void reportAddress(Warp& warp, const Site& site, int lane, std::uint64_t address,
                   const Target& target, Cause cause) {
    // Of a vector that only ends outside, the first element that does.
    const std::int64_t inside =
        cause == Cause::PastTheEnd && target.byte >= 0
            ? std::clamp<std::int64_t>(target.bytes - target.byte, 0, site.bytes - 1)
            : 0;
    Diagnostic& fault =
        warp.block->report(cause, site.placeOf(inside), site.motion, warp.threadOf(lane));
    fault.subject = target.array ? target.array->name : "";
    const std::int64_t size = elementBytesOf(target.array, site);
    if (cause == Cause::PastTheEnd) {
        const std::int64_t byte = target.byte + inside;
        fault.figures = {{"index", byte >= 0 ? byte / size : -ceilDiv(-byte, size)},
                         {"count", target.bytes / size}};
        if (target.array && target.array->isDynamic) {
            fault.figures.set("dynamic", target.bytes);
        }
    } else if (cause == Cause::Misaligned) {
        fault.figures = {{"bytes", site.bytes}, {"byte", target.byte}};
        if (target.byte % site.bytes == 0) {
            fault.figures.set("start", target.array ? target.array->offset : 0);
        }
    } else if (cause == Cause::NoArray && address < MiB) {
        fault.figures = {{"null", 1}};
    } else if (cause == Cause::NoArray && address < Memory::highAddresses) {
        fault.figures = {{"address", static_cast<std::int64_t>(address)}};
    }
    warp.block->nameBuffer(fault, target.array);
}

void beginOrigins(Data& data) {
    if (!std::exchange(data.hasUnset, true)) {
        data.origins = {};
    }
}

/// The lanes that use the same private array as the first, if all of them stay within it.
Mask soundPrivateLanes(Warp& warp, const Site& site, const Address& address, Mask lanes) {
    const int first = firstOf(lanes);
    const Target target = targetOf(warp, address.at(first, site.space));
    if (!target.isPrivate || !address.isLong || target.byte < 0 || target.byte >= target.bytes ||
        target.bytes < site.bytes) {
        return 0;
    }
    const Row& low = address.rows[0];
    const Row& high = address.rows[1];
    const Word start = low[first] - static_cast<Word>(target.byte);
    const auto last = static_cast<Word>(target.bytes - site.bytes);
    const auto offset = static_cast<Word>(address.offset);
    const Mask strays = lanesWhere([&](int lane) {
        return ((high[lane] ^ high[first]) | ((low[lane] + offset) & (site.bytes - 1)) |
                predicateOf(low[lane] - start > last)) != 0;
    });
    return (lanes & strays) == 0 ? lanes : 0;
}

/// Where each of these lanes has its bytes in the stack. They must use one private array.
Row stackBytesOf(Warp& warp, const Site& site, const Address& address, Mask lanes) {
    const int first = firstOf(lanes | laneBits.back());
    const Word shift = static_cast<Word>(targetOf(warp, address.at(first, site.space)).stackByte) -
                       address.rows[0][first];
    return rowOf([&](int lane) { return address.rows[0][lane] + shift; });
}

} // namespace

Target targetOf(const Warp& warp, std::uint64_t address) {
    Block& block = *warp.block;
    const auto high = static_cast<Word>((address & ~startOf(Window::Code)) >> 32);
    if (windowOf(address) != Window::Private) {
        const Array* array = windowOf(address) == Window::Shared && high == 0
                                 ? block.program.sharedAt(static_cast<Word>(address))
                                 : block.memory.find(address);
        return !array ? Target{}
                      : Target{array, false,
                               static_cast<std::int64_t>((address & ~startOf(Window::Code)) -
                                                         array->address),
                               array->bytes};
    }
    const std::size_t number = high >> PrivateArray::baseBits;
    if (number >= block.program.privateArrays.size()) {
        return {};
    }
    const PrivateArray& array = block.program.privateArrays[number];
    const std::int64_t offset = std::int64_t{static_cast<Word>(address)} - PrivateArray::zeroOffset;
    const std::int64_t frame =
        wordBytes * (high % pow2(PrivateArray::baseBits) + Routine::firstMemoryRow);
    return frame + array.end > wordBytes * std::ssize(warp.stack)
               ? Target{}
               : Target{nullptr, true, offset - array.first, array.end - array.first,
                        frame + offset};
}

[[gnu::noinline]] Mask sortOutLanes(Warp& warp, const Site& site, const Address& address,
                                    Mask& left) {
    Mask together = soundPrivateLanes(warp, site, address, left);
    if (together != 0) {
        warp.block->usesPrivate[site.number] = 1;
        return together;
    }
    Target first;
    forEachLane(left, [&](int lane) {
        const std::uint64_t own = address.at(lane, site.space);
        const Target target = targetOf(warp, own);
        if (const std::optional<Cause> cause = faultOf(warp, site, own, target)) {
            left &= ~laneBits[lane];
            if (warp.block->isNew(*cause, &site)) {
                reportAddress(warp, site, lane, own, target, *cause);
            }
            return;
        }
        first = together == 0 ? target : first;
        together |=
            target.array == first.array &&
                    (!target.isPrivate ||
                     own >> 32 ==
                         address.at(firstOf(together | laneBits[lane]), site.space) >> 32) &&
                    std::abs(target.byte - first.byte) < GiB
                ? laneBits[lane]
                : 0;
    });
    return together;
}

[[gnu::noinline]] void markUnset(Warp& warp, const Part& part, Data& data) {
    Block& block = *warp.block;
    const Site& site = *part.site;
    const int pieceBytes = std::min(site.bytes, 4);
    forEachLane(part.lanes, [&](int lane) {
        for (int word = 0; word < wordsOf(site); ++word) {
            const std::int64_t byte = part.byteOf(lane) + word * wordBytes;
            const std::uint64_t written =
                part.setBits ? part.setBits.of(part.array->offset + byte, pieceBytes) : allLanes;
            Origin origin = 0;
            Word bits = 0;
            for (int own = 0; own < pieceBytes; ++own) {
                if ((written >> own & 1) == 0) {
                    bits |= 255U << 8 * own;
                } else if (const auto found = block.unsetBytes.find(keyOf(*part.array, byte + own));
                           found != block.unsetBytes.end()) {
                    origin = found->second.first;
                    bits |= (block.patterns.bitsOf(origin) & 255) << 8 * own;
                }
            }
            if (origin == 0 && bits != 0) {
                origin = block.originOf(
                    {part.buffer ? Cause::UnsetBuffer : Cause::UnsetElement,
                     &site.placeOf(word * wordBytes), warp.threadOf(lane), part.array,
                     (byte + std::countr_zero(bits) / 8) / elementBytesOf(part.array, site),
                     site.motion});
            }
            origin = block.patterns.with(origin, bits, pieceBytes);
            if (origin != 0) {
                beginOrigins(data);
                data.origins.at(word)[lane] = origin;
            }
        }
    });
}

[[gnu::noinline]] void noteStoredOrigins(Warp& warp, const Part& part, const Data& data) {
    auto& unsetBytes = warp.block->unsetBytes;
    Patterns& patterns = warp.block->patterns;
    // To store some components of an OpenCL vector, code loads the others and stores them again.
    const bool mayKeep = warp.block->program.launch.language == Language::OpenCl && part.buffer &&
                         part.setBits && part.site->bytes > part.site->elementBytes;
    forEachLane(part.lanes, [&](int lane) {
        for (int byte = 0; byte < part.site->bytes; ++byte) {
            const std::uint64_t key = keyOf(*part.array, part.byteOf(lane) + byte);
            const Origin ofWord = data.hasUnset ? data.origins.at(byte / 4)[lane] : 0;
            const Origin origin = patterns.pieceOf(ofWord, byte % 4, 1);
            if (const std::int64_t at = part.byteOf(lane) + byte;
                mayKeep && warp.block->comesFrom(origin, part.array,
                                                 at / elementBytesOf(part.array, *part.site))) {
                part.setBits.clear(at, at + 1);
            } else if (origin != 0) {
                // A struct may also be copied byte by byte.
                const bool isInside = part.site->bytes == 1 && part.array->elementBytes >= 4 &&
                                      at % 4 != 0 && (ofWord & computedMark) == 0;
                const bool isPadding = part.site->motion == Motion::Write &&
                                       (isInside || patterns.isPadding(ofWord, part.site->bytes));
                unsetBytes[key] = {origin, isPadding ? nullptr : &part.site->placeOf(byte)};
            } else if (!unsetBytes.empty()) {
                unsetBytes.erase(key);
            }
        }
    });
}

[[gnu::noinline]] void markUnsetVariable(Warp& warp, const Site& site, Origin held, int firstByte,
                                         int word, int lane, Data& data) {
    Origin origin = warp.block->patterns.pieceOf(held, firstByte, site.bytes);
    if (held == neverWritten) {
        // An earlier warp has left its own value there.
        data.words.at(word)[lane] = 0;
    }
    if (whole(origin) == neverWritten) {
        origin +=
            warp.block->originOf({Cause::UnsetVariable, &site.source->place, warp.threadOf(lane)}) -
            neverWritten;
    }
    if (origin != 0) {
        beginOrigins(data);
        data.origins.at(word)[lane] = origin;
    }
}

[[gnu::noinline]] void loadPrivate(Warp& warp, const Site& site, const Address& address, Mask lanes,
                                   Data& data) {
    warp.block->outcome.effort += 12;
    const Row bytes = stackBytesOf(warp, site, address, lanes);
    warp.block->observer->accessedPrivate(site, warp.number, lanes, bytes);
    forEachLane(lanes, [&](int lane) {
        for (int word = 0; word < wordsOf(site); ++word) {
            const Word row = bytes[lane] / 4 + word;
            data.words.at(word)[lane] = warp.stack[row][lane] >> (bytes[lane] % 4 * 8);
            if (const Origin origin = warp.origins[row][lane]; origin != 0) {
                markUnsetVariable(warp, site, origin, static_cast<int>(bytes[lane] % 4), word, lane,
                                  data);
            }
        }
    });
}

[[gnu::noinline]] void storePrivate(Warp& warp, const Site& site, const Address& address,
                                    Mask lanes, const Data& data) {
    warp.block->outcome.effort += 12;
    const Row bytes = stackBytesOf(warp, site, address, lanes);
    warp.block->observer->accessedPrivate(site, warp.number, lanes, bytes);
    forEachLane(lanes, [&](int lane) {
        const std::int64_t byte = bytes[lane];
        for (int word = 0; word < wordsOf(site); ++word) {
            Word& held = warp.stack[byte / wordBytes + word][lane];
            Origin& origin = warp.origins[byte / wordBytes + word][lane];
            const Origin given = data.hasUnset ? data.origins.at(word)[lane] : 0;
            const auto shift = static_cast<int>(byte % wordBytes * 8);
            const Word mask = bitsOfBytes(site.bytes) << shift;
            held = (origin == neverWritten ? 0 : held & ~mask) |
                   (data.words.at(word)[lane] << shift & mask);
            origin = site.bytes < 4
                         ? warp.block->patterns.merged(origin, given, shift / 8, site.bytes)
                         : given;
        }
    });
}

std::optional<char> byteAt(Warp& warp, int lane, std::uint64_t address, const ptx::Place& use) {
    const Target target = targetOf(warp, address);
    if (faultOf(warp, {.bytes = 1}, address, target)) {
        return std::nullopt;
    }
    if (target.isPrivate) {
        const Origin origin = warp.origins[target.stackByte / wordBytes][lane];
        if (warp.block->patterns.pieceOf(origin, static_cast<int>(target.stackByte % wordBytes),
                                         1) != 0) {
            warp.block->reportUnset(origin, use, Motion::Read);
        }
        return static_cast<char>(origin == neverWritten
                                     ? 0
                                     : warp.stack[target.stackByte / wordBytes][lane] >>
                                           (target.stackByte % wordBytes * 8));
    }
    return static_cast<char>(target.array->isShared()
                                 ? warp.block->shared[target.array->offset + target.byte]
                                 : warp.block->memory.find(address)->read(target.byte, 1)[0]);
}

Site& decodeAddress(Decoder& in, const ptx::Operand& address, ptx::Space space, Motion motion) {
    in.require(address.isAddress);
    in.source(address, space == ptx::Space::Shared ? wordType : longType);
    in.op().offset = address.offset;
    in.op().spread = Spread::Decides;
    Site& site = in.newSite(space, motion);
    in.op().site = &site;
    return site;
}

} // namespace stridescope::sim
