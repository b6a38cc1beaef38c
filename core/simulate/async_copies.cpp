// cp.async. A copy arrives only when it is waited for, so that a missing wait shows.

#include "core/simulate/access.h"
#include "core/simulate/families.h"

namespace stridescope::sim {
namespace {

/// The operands are the source, the destination and the bytes to read. The rest is zeros.
void startCopy(Warp& warp, const Op& op) {
    const Site& target = warp.block->program.sites[op.target];
    const Row& wanted = *warp.read(op.in[2]);
    const auto bytesOf = [&](int lane) { return op.negates ? ~wanted[lane] : wanted[lane]; };
    const Mask whole = warp.active & lanesWhere([&](int lane) {
                           return bytesOf(lane) >= static_cast<Word>(target.bytes);
                       });
    Data data;
    load(warp, *op.site, Address::of(warp, op), whole, data);
    PendingCopy copy{&op, warp.active, warp.copyGroups,
                     rowOf([&](int lane) { return (*warp.read(op.in[1]))[lane] + op.mode; })};
    for (int word = 0; word < wordsOf(target); ++word) {
        blend(copy.words.at(word), data.words.at(word), whole);
        blend(copy.origins.at(word), data.origins.at(word), data.hasUnset ? whole : 0);
    }
    forEachLane(warp.active & ~whole, [&](int lane) {
        for (Word byte = 0; byte < bytesOf(lane); ++byte) {
            const std::uint64_t address = Address::of(warp, op).at(lane, ptx::Space::Global) + byte;
            copy.words.at(byte / 4)[lane] |=
                Word{static_cast<std::uint8_t>(
                    byteAt(warp, lane, address, op.source->place).value_or(0))}
                << (byte % 4 * 8);
        }
    });
    // Until the copy arrives, nobody can rely on what was there before.
    forEachLane(warp.active, [&](int lane) {
        const Array* array = warp.block->program.sharedAt(copy.address[lane]);
        const auto first =
            static_cast<std::int64_t>(copy.address[lane] - (array ? array->address : 0));
        if (array && first >= 0 && first + target.bytes <= array->bytes) {
            SetBits(warp.block->sharedSetBits.data())
                .clear(array->offset + first, array->offset + first + target.bytes);
        }
    });
    // A thread that never waits would otherwise use up the memory.
    constexpr std::size_t mostPending = 1024;
    if (warp.copies.size() < mostPending) {
        warp.copies.push_back(copy);
    }
}

void commitCopies(Warp& warp, const Op& /*op*/) {
    blend(warp.copyGroups, rowOf([&](int lane) { return warp.copyGroups[lane] + 1; }), warp.active);
}

/// `mode` of the newest groups may stay pending. At -1 even copies that are in no group yet arrive.
void waitForCopies(Warp& warp, const Op& op) {
    for (PendingCopy& copy : warp.copies) {
        const Mask due = copy.lanes & warp.active & lanesWhere([&](int lane) {
                             return static_cast<std::int32_t>(warp.copyGroups[lane] -
                                                              copy.group[lane]) > op.mode;
                         });
        Data data;
        std::ranges::copy(copy.words, data.words.begin());
        std::ranges::copy(copy.origins, data.origins.begin());
        data.hasUnset = std::ranges::any_of(copy.origins,
                                            [](const Row& row) { return nonZeroLanes(row) != 0; });
        store(warp, warp.block->program.sites[copy.op->target], {&copy.address, false}, due, data);
        copy.lanes &= ~due;
    }
    std::erase_if(warp.copies, [](const PendingCopy& copy) { return copy.lanes == 0; });
}

} // namespace

bool decodeAsyncCopy(Decoder& in) {
    if (!in.is({"cp"}) || !in.take("async")) {
        return false;
    }
    Op& op = in.op();
    op.spread = Spread::Own;
    const auto numberAt = [&](std::size_t place) {
        in.require(in.operand(place).is(ptx::Operand::Kind::Integer));
        return static_cast<int>(in.operand(place).value % KiB);
    };
    if (in.take("commit_group")) {
        op.run = commitCopies;
        return true;
    }
    if (const std::optional<std::size_t> wait = in.takeOneOf({"wait_all", "wait_group"})) {
        op.mode = *wait == 0 ? -1 : numberAt(0);
        op.run = waitForCopies;
        return true;
    }
    const bool hasPolicy = in.instruction().has("L2::cache_hint");
    in.ignore({"ca", "cg", "shared", "shared::cta", "global"});
    const int bytes = numberAt(2);
    in.require((bytes == 4 || bytes == 8 || bytes == 16) && in.operand(0).isAddress);
    decodeAddress(in, in.operand(1), ptx::Space::Global, Motion::Read).bytes = bytes;
    Site& target = in.newSite(ptx::Space::Shared, Motion::Write);
    target.bytes = bytes;
    op.target = static_cast<std::int32_t>(target.number);
    op.mode = static_cast<int>(in.operand(0).offset);
    in.source(in.operand(0), wordType);
    if (in.operandCount() > (hasPolicy ? 4U : 3U)) {
        // A predicate says that nothing is to be read.
        op.negates = in.typeOf(in.operand(3), wordType).isPredicate();
        in.source(in.operand(3), wordType);
    } else {
        in.constant(bytes);
    }
    op.run = startCopy;
    return true;
}

} // namespace stridescope::sim
