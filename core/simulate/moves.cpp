// Moves, selections, special registers and the conversion of addresses.

#include "core/simulate/block.h"
#include "core/simulate/families.h"
#include "core/simulate/lanewise.h"

namespace stridescope::sim {
namespace {

using Kind = ptx::Operand::Kind;

void copyRows(Warp& warp, const Op& op) {
    const bool joins = op.ins == 2;
    const bool splits = op.outs == 2;
    const Row* first = warp.read(op.in[0]);
    if (joins || splits || op.in[0].rows == 2) {
        warp.write(op.out[splits ? 1 : 0], splits ? 0 : 1, joins ? *warp.read(op.in[1]) : first[1]);
    }
    warp.write(op.out[0], 0, *first);
}

/// Splits a value into pieces of `mode` bits.
void unpack(Warp& warp, const Op& op) {
    const Row* whole = warp.read(op.in[0]);
    for (int piece = 0; piece < op.outs; ++piece) {
        const int bit = piece * op.mode;
        warp.write(op.out.at(piece), 0,
                   rowOf([&](int lane) { return whole[bit / 32][lane] >> bit % 32; }));
    }
}

void decodePieces(Decoder& in, ptx::Type type) {
    Op& op = in.op();
    const bool joins = in.operand(1).is(Kind::List);
    const std::span<const ptx::Operand> pieces = in.itemsOf(joins ? 1 : 0);
    in.require(pieces.size() == 2 || pieces.size() == 4);
    op.mode = 8 * type.bytes / static_cast<int>(pieces.size());
    joins ? in.result(in.operand(0), type) : in.source(in.operand(1), type);
    for (const ptx::Operand& piece : pieces) {
        joins ? in.source(piece, wordType) : in.result(piece, wordType);
    }
    if (op.mode == 32) {
        return;
    }
    op.spread = joins ? Spread::Masks : Spread::Shifts;
    op.run = unpack;
    if (joins) {
        in.scalar([](const Op& own, const Numbers& numbers) -> std::array<std::uint64_t, 2> {
            std::uint64_t whole = 0;
            for (int piece = 0; piece < own.ins; ++piece) {
                whole |= (numbers.at(piece) & (pow2(own.mode) - 1)) << (piece * own.mode);
            }
            return {whole};
        });
    }
}

template <Row (*Value)(const Warp&, int)>
void readSpecial(Warp& warp, const Op& op) {
    warp.write(op.out[0], 0, Value(warp, op.mode));
    if (op.out[0].rows == 2) {
        warp.write(op.out[0], 1, Row{});
    }
}

Row threadId(const Warp& warp, int axis) {
    return warp.block->program.threadIds[warp.number][axis];
}

Row blockId(const Warp& warp, int axis) {
    return rowFilledWith(static_cast<Word>(warp.block->id[axis]));
}

constexpr std::array otherSpecials{"%laneid",      "%lanemask_eq", "%lanemask_lt", "%lanemask_le",
                                   "%lanemask_gt", "%lanemask_ge", "%warpid",      "%smid",
                                   "%nsmid",       "%clock",       "%clock64",     "%globaltimer"};

Row otherSpecial(const Warp& warp, int which) {
    constexpr Word computeUnits = 132; // As an H100 has.
    return rowOf([&](int lane) {
        const Word own = laneBits[lane];
        // A clock counts instructions, so that a run does not depend on the real one.
        const auto time = static_cast<Word>(warp.block->instructions);
        return std::array<Word, otherSpecials.size()>{
            static_cast<Word>(lane),
            own,
            own - 1,
            own | (own - 1),
            ~(own | (own - 1)),
            ~(own - 1),
            static_cast<Word>(warp.number),
            static_cast<Word>(warp.block->number % computeUnits),
            computeUnits,
            time,
            time,
            time}
            .at(which);
    });
}

void decodeSpecial(Decoder& in, const std::string& name) {
    Op& op = in.op();
    const bool usesVectors = in.program().launch.usesVectors;
    op.spread = Spread::Mixes;
    op.mode = name.empty() ? -1 : name.back() - 'x';
    if (op.mode >= 0 && op.mode < 3 && name.size() > 2 &&
        name.substr(0, name.size() - 1) == "%tid.") {
        op.run = fastest<readSpecial<threadId>>(usesVectors);
    } else if (op.mode >= 0 && op.mode < 3 && name.substr(0, name.size() - 1) == "%ctaid.") {
        op.run = fastest<readSpecial<blockId>>(usesVectors);
    } else {
        op.mode = static_cast<int>(std::ranges::find(otherSpecials, name) - otherSpecials.begin());
        in.require(op.mode < std::ssize(otherSpecials));
        op.run = [](Warp& warp, const Op& own) {
            readSpecial<otherSpecial>(warp, own);
            // The count of instructions is brought up to date when the lanes stop.
            warp.stop = 0;
        };
    }
    op.weight = 1;
}

void takePrivateAddress(Warp& warp, const Op& op) {
    warp.write(op.out[0], 0,
               rowFilledWith(static_cast<Word>(PrivateArray::zeroOffset + op.offset)));
    warp.write(op.out[0], 1,
               rowFilledWith(static_cast<Word>(startOf(Window::Private) >> 32) |
                             op.target << PrivateArray::baseBits | warp.base));
}

bool decodePrivateAddress(Decoder& in) {
    const bool adds = in.is({"add"}) && in.operandCount() == 3 && in.operand(2).is(Kind::Integer);
    const ptx::Variable* variable =
        adds || (in.is({"mov", "cvta"}) && in.operand(1).is(Kind::Variable))
            ? in.frameVariableOf(in.operand(1))
            : nullptr;
    if (!variable) {
        return false;
    }
    Op& op = in.op();
    in.ignore({"local", "param"});
    in.require(in.type().bytes == 8);
    in.result(in.operand(0), longType);
    const std::int64_t offset = adds ? in.operand(2).value : in.operand(1).offset;
    op.target = adds ? in.privateArrayAt(*variable, offset)
                     : in.privateArray(variable->offset, variable->offset + variable->bytes);
    op.offset = variable->offset + offset % GiB;
    op.run = takePrivateAddress;
    op.weight = 0;
    return true;
}

ptx::Space takeSpace(Decoder& in) {
    in.choose({"global", "shared", "shared::cta", "const", "local", "param"});
    return in.instruction().space();
}

} // namespace

bool decodeMove(Decoder& in) {
    Op& op = in.op();
    if (decodePrivateAddress(in)) {
        return true;
    }
    if (in.is({"selp"})) {
        const ptx::Type type = in.type();
        in.operands(type, {type, type, predicateType});
        op.spread = Spread::Selects;
        if (type.bytes == 8) {
            lanewise(in, [](Halves a, Halves b, Word first) {
                return Halves{(a.low & first) | (b.low & ~first),
                              (a.high & first) | (b.high & ~first)};
            });
        } else {
            lanewise(in, [](Word a, Word b, Word first) { return (a & first) | (b & ~first); });
        }
        return true;
    }
    if (in.is({"isspacep"})) {
        const ptx::Space space = takeSpace(in);
        op.mode = static_cast<int>(space == ptx::Space::Shared  ? Window::Shared
                                   : space == ptx::Space::Local ? Window::Private
                                                                : Window::Global);
        in.require(space != ptx::Space::Constant && space != ptx::Space::Param);
        in.operands(predicateType, {longType});
        in.scalar([](const Op& own, const Numbers& numbers) -> std::array<std::uint64_t, 2> {
            return {predicateOf(windowOf(numbers[0]) == static_cast<Window>(own.mode))};
        });
        return true;
    }
    if (in.is({"cvt"}) && in.operand(1).is(Kind::Special)) {
        const ptx::Type type = in.type();
        in.require(type.isInteger() && type.bytes > 1 && in.take("u32"));
        in.result(in.operand(0), type);
        decodeSpecial(in, in.operand(1).name);
        return true;
    }
    if (!in.is({"mov", "cvta"})) {
        return false;
    }
    const ptx::Type type = in.type();
    op.spread = Spread::Copies;
    op.weight = 0;
    op.run = fastest<copyRows>(in.program().launch.usesVectors);
    const bool leavesGeneric = in.take("to");
    // Only a shared address differs from the generic one.
    if (in.is({"cvta"}) && takeSpace(in) == ptx::Space::Shared) {
        in.operands(longType, {wordType});
        in.constant(leavesGeneric ? 0 : startOf(Window::Shared) >> 32);
    } else if (in.operand(0).is(Kind::List) || in.operand(1).is(Kind::List)) {
        decodePieces(in, type);
    } else if (in.operand(1).is(Kind::Special)) {
        in.result(in.operand(0), type);
        decodeSpecial(in, in.operand(1).name);
    } else {
        in.operands(type, {type});
    }
    return true;
}

} // namespace stridescope::sim
