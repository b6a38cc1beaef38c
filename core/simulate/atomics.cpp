// Atomic operations and fences. The lanes of a warp take their turns in order.

#include "core/simulate/access.h"
#include "core/simulate/families.h"
#include "core/simulate/numbers.h"

#include <cmath>

namespace stridescope::sim {
namespace {

enum class Change { Add, Min, Max, And, Or, Xor, Exchange, Increment, Decrement, Swap };

std::uint64_t realSum(const Op& op, std::uint64_t old, std::uint64_t operand, bool isGlobal) {
    if (op.type.bytes == 4 && op.type.isFloat()) {
        // Only global memory's adder takes subnormal floats for zero.
        const auto real = [isGlobal](float value) {
            return isGlobal && std::abs(value) < 0x1p-126F ? std::copysign(0.0F, value) : value;
        };
        return std::bit_cast<Word>(
            canonical(real(real(std::bit_cast<float>(static_cast<Word>(old))) +
                           real(std::bit_cast<float>(static_cast<Word>(operand))))));
    }
    const auto sum = [&](int shift) {
        return bitsOfReal(realOf(old >> shift, op.type) + realOf(operand >> shift, op.type),
                          op.type)
               << shift;
    };
    return sum(0) | (op.type.bytes == 4 ? sum(16) : 0);
}

std::uint64_t changed(const Op& op, std::uint64_t old, std::uint64_t operand, std::uint64_t swapped,
                      bool isGlobal) {
    using enum Change;
    old = extended(old, op.type);
    operand = extended(operand, op.type);
    const bool isBelow = op.type.isSigned()
                             ? static_cast<std::int64_t>(old) < static_cast<std::int64_t>(operand)
                             : old < operand;
    switch (static_cast<Change>(op.mode)) {
    case Add:
        return op.type.isInteger() ? old + operand : realSum(op, old, operand, isGlobal);
    case Min:
        return isBelow ? old : operand;
    case Max:
        return isBelow ? operand : old;
    case And:
        return old & operand;
    case Or:
        return old | operand;
    case Xor:
        return old ^ operand;
    case Exchange:
        return operand;
    case Increment:
        return isBelow ? old + 1 : 0;
    case Decrement:
        return old == 0 || old > operand ? operand : old - 1;
    case Swap:
        break;
    }
    return old == operand ? swapped : old;
}

template <class Bits>
std::uint64_t changeAs(std::byte* at, const Op& op, std::uint64_t operand, std::uint64_t swapped,
                       bool isGlobal) {
    Bits old = 0;
    std::memcpy(&old, at, sizeof old);
    const auto now = static_cast<Bits>(changed(op, old, operand, swapped, isGlobal));
    std::memcpy(at, &now, sizeof now);
    return old;
}

/// Gives what was there before.
std::uint64_t change(std::byte* at, const Op& op, std::uint64_t operand, std::uint64_t swapped,
                     bool isGlobal) {
    return op.type.bytes == 4   ? changeAs<Word>(at, op, operand, swapped, isGlobal)
           : op.type.bytes == 8 ? changeAs<std::uint64_t>(at, op, operand, swapped, isGlobal)
                                : changeAs<std::uint16_t>(at, op, operand, swapped, isGlobal);
}

/// An `and` or an `or` settles some bits, whatever they were. The lanes may share a word.
void settleBits(Warp& warp, const Op& op, Part part) {
    Patterns& patterns = warp.block->patterns;
    const Word keeping = predicateOf(static_cast<Change>(op.mode) == Change::And);
    forEachLane(part.lanes, [&](int lane) {
        part.lanes = laneBits[lane];
        Data data;
        markUnset(warp, part, data);
        for (int word = 0; data.hasUnset && word < wordsOf(*op.site); ++word) {
            Origin& origin = data.origins[word][lane];
            origin = patterns.with(origin, patterns.bitsOf(origin) &
                                               ~(warp.read(op.in[1])[word][lane] ^ keeping));
        }
        noteStoredOrigins(warp, part, data);
    });
}

/// What memory holds afterwards is unset if an operand is, or if it was and still matters.
void followOrigins(Warp& warp, const Op& op, const Part& part, const Data& before) {
    Data after;
    after.hasUnset = true;
    const bool keeps = before.hasUnset && static_cast<Change>(op.mode) != Change::Exchange;
    after.origins.fill(rowOf([&](int lane) {
        return std::max(keeps ? before.origins[0][lane] : 0,
                        warp.hasUnset ? warp.originsOf(op.in[1])[lane] : 0);
    }));
    // A lane with a set operand must not make the element set again after one without.
    Part own = part;
    own.lanes &= nonZeroLanes(after.origins[0]) |
                 (static_cast<Change>(op.mode) == Change::Exchange ? allLanes : 0);
    noteStoredOrigins(warp, own, after);
    if (op.mode == static_cast<int>(Change::And) || op.mode == static_cast<int>(Change::Or)) {
        own.lanes &= warp.hasUnset ? ~nonZeroLanes(warp.originsOf(op.in[1])) : allLanes;
        settleBits(warp, op, own);
    }
}

void runAtomic(Warp& warp, const Op& op) {
    Block& block = *warp.block;
    const Site& site = *op.site;
    const Address address = Address::of(warp, op);
    const auto operandOf = [&](int place, int lane) -> std::uint64_t {
        const Row* rows = warp.read(op.in.at(place));
        return site.bytes == 8 ? laneOf<std::uint64_t>(rows, lane) : rows[0][lane];
    };
    if (site.releases) {
        block.observer->fenced(warp.number, warp.active, site.isForBlock);
    }
    Data old;
    old.words[0] = old.words[1] = {};
    for (Mask left = warp.active; left != 0;) {
        Part part = nextPart(warp, site, address, left);
        part.values = &old;
        if (!part.array) {
            if (part.lanes != 0 && block.isNew(Diagnostic::Cause::NoArray, &site)) {
                block
                    .report(Diagnostic::Cause::NoArray, op.source->place, Motion::Atomic,
                            warp.threadOf(firstOf(part.lanes)))
                    .figures = {{"private", 1}};
            }
            continue;
        }
        if (mayBeUnset(block, part)) {
            markUnset(warp, part, old);
        }
        const bool isLate = part.buffer && !block.rules.isOrdered;
        if (isLate && (op.outs > 0 || old.hasUnset || op.mode == static_cast<int>(Change::Swap))) {
            throw NeedsOrder();
        }
        forEachLane(part.lanes, [&](int lane) {
            std::byte* at = part.data + part.byteOf(lane);
            if (isLate) {
                block.outcome.atomics.push_back({at, operandOf(1, lane), &op});
            } else {
                setLane(
                    old.words.data(), lane,
                    change(at, op, operandOf(1, lane), operandOf(2, lane), part.buffer != nullptr));
            }
        });
        markSet(warp, part);
        if (old.hasUnset || warp.hasUnset) {
            followOrigins(warp, op, part, old);
        }
        block.outcome.effort += std::popcount(part.lanes);
        block.observer->accessed(part);
    }
    if (op.outs == 0) {
        return;
    }
    if (old.hasUnset) {
        warp.noticeUnset();
    }
    for (int row = 0; row < op.out[0].rows; ++row) {
        warp.write(op.out[0], row, old.words.at(row));
        if (warp.hasUnset) {
            warp.setOrigins(op.out[0], row, old.hasUnset ? old.origins.at(row) : Row{});
        }
    }
    const int lane = firstOf(warp.active);
    warp.poll(op, address.rows[0][lane] * 0x9E3779B1U + old.words[0][lane] + warp.active);
}

} // namespace

void LateAtomic::apply() const {
    change(at, *op, operand, 0, true);
}

bool decodeAtomic(Decoder& in) {
    Op& op = in.op();
    if (in.is({"membar", "fence"})) {
        op.mode = static_cast<int>(in.choose({"cta", "gl", "gpu", "sys"}));
        in.ignore({"sc", "acq_rel", "acquire", "release"});
        op.run = [](Warp& warp, const Op& own) {
            warp.block->observer->fenced(warp.number, warp.active, own.mode == 0);
        };
        return true;
    }
    if (!in.is({"atom", "red"})) {
        return false;
    }
    const ptx::Type type = op.type = in.type();
    op.mode = static_cast<int>(
        in.choose({"add", "min", "max", "and", "or", "xor", "exch", "inc", "dec", "cas"}));
    in.require(type.bytes > 1 &&
               (type.isInteger() || (op.mode == 0 && (type.isFloat() || type.isShortFloat()))));
    const std::size_t first = in.is({"atom"}) ? 1 : 0;
    if (first == 1 && in.isRead(in.operand(0))) {
        in.result(in.operand(0), type);
    }
    Site& site = decodeAddress(in, in.operand(first), in.instruction().space(), Motion::Atomic);
    site.bytes = site.elementBytes = type.bytes;
    site.isAtomic = true;
    site.releases = in.takeOneOf({"release", "acq_rel"}).has_value();
    site.isForBlock = in.take("cta");
    in.ignore({"global", "shared", "shared::cta", "relaxed", "acquire", "gpu", "sys", "noftz"});
    in.source(in.operand(first + 1), type);
    in.source(in.operand(first + (op.mode == static_cast<int>(Change::Swap) ? 2 : 1)), type);
    op.run = fastest<runAtomic>(in.program().launch.usesVectors);
    return true;
}

} // namespace stridescope::sim
