#include "core/simulate/access.h"
#include "core/simulate/families.h"

namespace stridescope::sim {
namespace {

/// The register of one element, from the words that were loaded.
void unpackElement(Warp& warp, const Op& op, const Data& data, int element) {
    const int bytes = op.type.bytes;
    const int word = element * bytes / 4;
    const Ref& into = op.out[element];
    const int above = 32 - 8 * bytes - element * bytes % 4 * 8;
    const Row low = bytes >= 4 ? data.words[word] : rowOf([&](int lane) {
        const Word top = data.words[word][lane] << above;
        return op.type.isSigned()
                   ? static_cast<Word>(static_cast<std::int32_t>(top) >> (32 - 8 * bytes))
                   : top >> (32 - 8 * bytes);
    });
    warp.write(into, 0, low);
    if (into.rows == 2) {
        warp.write(into, 1, bytes == 8 ? data.words[word + 1] : rowOf([&](int lane) {
                       return predicateOf(op.type.isSigned() && low[lane] >> 31 != 0);
                   }));
    }
    for (int row = 0; warp.hasUnset && row < into.rows; ++row) {
        Row origins = data.hasUnset ? data.origins[word + (bytes == 8 ? row : 0)] : Row{};
        // Only a sign passes into the rest of a wider register.
        forEachLane(bytes < into.bytes || bytes < 4 ? nonZeroLanes(origins) : 0, [&](int lane) {
            Patterns& patterns = warp.block->patterns;
            const Word all = bitsOfBytes(bytes);
            const Word bits = patterns.bitsOf(origins[lane]) >> element * bytes % 4 * 8 & all;
            const Word sign = predicateOf(op.type.isSigned() && bits > all / 2);
            origins[lane] = patterns.with(origins[lane], row == 0 ? bits | (sign & ~all) : sign,
                                          std::max<int>(into.bytes, 1));
        });
        warp.setOrigins(into, row, origins);
    }
}

void unpackAll(Warp& warp, const Op& op, const Data& data) {
    if (data.hasUnset && !warp.hasUnset) {
        warp.noticeUnset();
    }
    for (int element = 0; element < op.outs; ++element) {
        unpackElement(warp, op, data, element);
    }
}

/// The elements are the sources after the first.
void packAll(const Warp& warp, const Op& op, Data& data) {
    const int bytes = op.type.bytes;
    data.hasUnset = warp.hasUnset;
    for (int element = 0; element + 1 < op.ins; ++element) {
        const Ref& from = op.in[element + 1];
        for (int row = 0; row < from.rows; ++row) {
            const int word = element * bytes / 4 + row;
            const int shift = element * bytes % 4 * 8;
            const Row& value = warp.read(from)[row];
            data.words[word] = shift == 0 ? value : rowOf([&](int lane) {
                return (data.words[word][lane] & ((Word{1} << shift) - 1)) | value[lane] << shift;
            });
            if (data.hasUnset) {
                const Row& origins = warp.originsOf(from, row);
                data.origins[word] = shift == 0 ? origins : rowOf([&](int lane) {
                    return warp.block->patterns.merged(data.origins[word][lane], origins[lane],
                                                       shift / 8, bytes);
                });
            }
        }
    }
}

void runLoad(Warp& warp, const Op& op) {
    Data data;
    const Address address = Address::of(warp, op);
    load(warp, *op.site, address, warp.active, data);
    unpackAll(warp, op, data);
    if (op.site->isVolatile || op.site->isAtomic) {
        const int lane = firstOf(warp.active);
        warp.poll(op, address.rows[0][lane] * 0x9E3779B1U + data.words[0][lane] + warp.active);
    }
}

void runStore(Warp& warp, const Op& op) {
    Data data;
    packAll(warp, op, data);
    if (op.site->releases) {
        warp.block->observer->fenced(warp.number, warp.active, op.site->isForBlock);
    }
    store(warp, *op.site, Address::of(warp, op), warp.active, data);
}

// Code that is not optimised keeps every variable at a fixed place in its frame, which is `offset`.

void loadFromFrame(Warp& warp, const Op& op) {
    Data data;
    const int shift = static_cast<int>(op.offset % 4) * 8;
    for (int word = 0; word < wordsOf(*op.site); ++word) {
        const std::int64_t row = Routine::firstMemoryRow + op.offset / 4 + word;
        data.words[word] = rowOf([&](int lane) { return warp.frame[row][lane] >> shift; });
        const Row& held = warp.origins[warp.base + row];
        forEachLane(nonZeroLanes(held) & warp.active, [&](int lane) {
            markUnsetVariable(warp, *op.site, held[lane], shift / 8, word, lane, data);
        });
    }
    unpackAll(warp, op, data);
}

void storeToFrame(Warp& warp, const Op& op) {
    Data data;
    packAll(warp, op, data);
    const int bytes = op.site->bytes;
    const int shift = static_cast<int>(op.offset % 4) * 8;
    for (int word = 0; word < wordsOf(*op.site); ++word) {
        const std::int64_t row = Routine::firstMemoryRow + op.offset / 4 + word;
        Row& origins = warp.origins[warp.base + row];
        Row given = data.hasUnset ? data.origins[word] : Row{};
        if (bytes < 4) {
            const Word mask = bitsOfBytes(bytes) << shift;
            data.words[0] = rowOf([&](int lane) {
                return (warp.frame[row][lane] & ~mask &
                        predicateOf(origins[lane] != neverWritten)) |
                       (data.words[0][lane] << shift & mask);
            });
            given = rowOf([&](int lane) {
                return warp.block->patterns.merged(origins[lane], given[lane], shift / 8, bytes);
            });
        }
        blend(warp.frame[row], data.words[word], warp.active);
        blend(origins, given, warp.active);
    }
}

} // namespace

bool decodeLoadOrStore(Decoder& in) {
    if (in.is({"prefetch", "prefetchu"})) {
        in.ignore({"global", "local", "L1", "L2"});
        return true;
    }
    if (!in.is({"ld", "ldu", "st"})) {
        return false;
    }
    Op& op = in.op();
    const bool loads = !in.is({"st"});
    const ptx::Type type = op.type = in.type();
    const int count = in.take("v4") ? 4 : in.take("v2") ? 2 : 1;
    const std::span<const ptx::Operand> elements = in.itemsOf(loads ? 0 : 1);
    const ptx::Operand& address = in.operand(loads ? 1 : 0);
    in.require(std::ssize(elements) == count && !type.isPredicate() && address.isAddress);

    const ptx::Variable* variable = in.frameVariableOf(address);
    const bool isInFrame =
        variable && address.offset >= 0 &&
        address.offset <= variable->bytes - std::int64_t{count} * type.bytes &&
        (variable->offset + address.offset) % std::min(count * type.bytes, 4) == 0;
    Site& site = isInFrame ? in.newSite(ptx::Space::Local, loads ? Motion::Read : Motion::Write)
                           : decodeAddress(in, address, in.instruction().space(),
                                           loads ? Motion::Read : Motion::Write);
    site.bytes = count * type.bytes;
    site.elementBytes = type.bytes;
    site.isVolatile = in.take("volatile");
    site.releases = in.take("release");
    site.isAtomic =
        site.releases || in.instruction().has("relaxed") || in.instruction().has("acquire");
    site.isForBlock = in.take("cta");
    in.ignore({"global",       "shared", "shared::cta", "const",   "local", "param", "param::func",
               "param::entry", "weak",   "relaxed",     "acquire", "gpu",   "sys",   "nc",
               "ca",           "cg",     "cs",          "lu",      "cv",    "wb",    "wt"});
    const bool usesVectors = in.program().launch.usesVectors;
    op.run = loads ? fastest<runLoad>(usesVectors) : fastest<runStore>(usesVectors);
    if (isInFrame) {
        in.constant(0);
        op.site = &site;
        op.offset = variable->offset + address.offset;
        op.spread = Spread::Own;
        op.run = loads ? fastest<loadFromFrame>(usesVectors) : fastest<storeToFrame>(usesVectors);
    }
    for (const ptx::Operand& element : elements) {
        const ptx::Type held = in.typeOf(element, type);
        in.require(held.bytes >= type.bytes || type.bytes == 1);
        loads ? in.result(element, held) : in.source(element, type);
    }
    return true;
}

} // namespace stridescope::sim
