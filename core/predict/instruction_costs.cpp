// The figures are Nsight Compute's counts for a loop of one operation, on an H100 with CUDA 13.

#include "core/model/lists.h"
#include "core/predict/machine_code.h"

namespace stridescope::predict {
namespace {

using Words = std::initializer_list<std::string_view>;

constexpr UnitCounts logic{.instructions = 1, .logic = 1};
/// The assembler gives these to whichever unit has less to do.
constexpr UnitCounts sum{.instructions = 1, .logic = 0.4, .products = 0.4};
constexpr UnitCounts product{.instructions = 1, .products = 1};
constexpr UnitCounts special{.instructions = 1, .special = 1};

UnitCounts times(double count, const UnitCounts& cost) {
    UnitCounts all;
    all.add(cost, count);
    return all;
}

UnitCounts ofMaths(const ptx::Instruction& each, bool isDouble) {
    struct Function {
        std::string_view names;
        UnitCounts ofFloat;
        UnitCounts ofDouble;
    };
    static constexpr auto functions = std::to_array<Function>({
        {" exp exp10 ", {9, 1.5, 0, 6, 0, 1}, {29, 2, 3, 0, 16}},
        {" exp2 ", {4, 1, 0, 2, 0, 1}, {27, 2, 3, 0, 15}},
        {" log log2 log10 log1p ", {26, 11, 0, 15}, {83, 15, 13, 0, 30, 1}},
        {" sin cos sinpi cospi ", {29, 8, 0, 16, 0, 1}, {43, 5, 5, 0, 16, 2}},
        {" pow ", {75, 25, 0, 39, 0, 3}, {185, 17, 27, 0, 85, 1}},
        {" tanh expm1 sinh cosh ", {16, 4.5, 0, 9, 0, 2}, {50, 8, 6, 0, 25, 1}},
        {" fmod remainder ", {24, 8, 0, 6, 0, 2}, {50, 20, 8, 0, 10, 1}},
        {" atan2 ", {36, 12, 0, 18, 0, 2}, {100, 15, 15, 0, 35, 1}},
        {" round ldexp logb ", {3, 1, 0, 1, 0, 1}, {4, 1, 0, 0, 1, 1}},
        {"", {26, 10, 0, 13, 0, 1}, {70, 10, 10, 0, 30, 1}},
    });
    const auto* found =
        std::find_if(functions.begin(), std::prev(functions.end()), [&](const Function& own) {
            return own.names.find(" " + each.modifiers.front() + " ") != std::string_view::npos;
        });
    return isDouble ? found->ofDouble : found->ofFloat;
}

UnitCounts ofFloats(const ptx::Instruction& each, bool isDouble, bool isSteady) {
    const auto is = [&](Words opcodes) { return isAmong(each.opcode, opcodes); };
    if (is({"neg", "abs"})) {
        return {};
    }
    if (is({"math"})) {
        return ofMaths(each, isDouble);
    }
    if (isDouble) {
        return is({"div", "rcp", "sqrt", "rsqrt"}) ? UnitCounts{17, 2.5, 2.5, 0, 8, 1}
               : is({"min", "max"})                ? UnitCounts{4, 2, 0, 0, 1}
               : is({"selp", "copysign"})          ? times(2, logic)
                                                   : UnitCounts{.instructions = 1, .doubles = 1};
    }
    if (each.has("approx") || each.has("full")) {
        // Most must scale their argument or their result.
        return {.instructions = 2, .floats = 1, .special = 1};
    }
    return is({"div"})           ? UnitCounts{10, 0.5, 0, 5, 0, isSteady ? 1.0 : 2.0}
           : is({"rcp", "sqrt"}) ? UnitCounts{10, 2, 0, 4, 0, 1}
           : is({"add", "sub", "mul", "fma", "mad"}) ? UnitCounts{.instructions = 1, .floats = 1}
                                                     : logic;
}

UnitCounts ofWholeNumbers(const ptx::Instruction& each, ptx::Type type, bool isSteady) {
    const auto is = [&](Words opcodes) { return isAmong(each.opcode, opcodes); };
    const bool isLong = type.bytes == 8;
    if (is({"div", "rem"})) {
        const double sign = type.isSigned() ? 6 : 0;
        return isLong     ? UnitCounts{84, 39, 45, 0, 0, 5}
               : isSteady ? UnitCounts{8 + sign, 4 + sign / 2, 5}
                          : UnitCounts{17 + sign, 6 + sign / 2, 10, 0, 0, 3};
    }
    if (is({"mul", "mad", "mul24", "mad24", "dp4a", "dp2a"})) {
        return isLong           ? (each.has("hi") ? UnitCounts{7, 2, 8} : UnitCounts{4, 1, 4})
               : each.has("lo") ? product
                                : UnitCounts{.instructions = 1, .products = 2};
    }
    return times(isLong ? 2 : 1, is({"popc", "clz", "bfind", "brev"}) ? special
                                 : is({"add", "sub", "shl", "neg"})   ? sum
                                                                      : logic);
}

UnitCounts ofConversion(const ptx::Instruction& each) {
    const ptx::Type from = *each.type();
    const ptx::Type to = *ptx::typeNamed(*std::ranges::find_if(
        each.modifiers, [](const std::string& word) { return ptx::typeNamed(word).has_value(); }));
    if (from.isInteger() && to.isInteger()) {
        return to.bytes > from.bytes && from.isSigned() ? logic : UnitCounts{};
    }
    const bool isDouble =
        from == ptx::Type{ptx::Type::Kind::Float, 8} || to == ptx::Type{ptx::Type::Kind::Float, 8};
    return isDouble ? UnitCounts{.instructions = 1, .doubles = 1, .special = 1}
           : from.isShortFloat() || to.isShortFloat() || each.has("sat") ||
                   (from.isInteger() && from.bytes == 4)
               ? logic
               : special;
}

} // namespace

Step stepFor(const ptx::Instruction& each, bool isSteady) {
    const auto is = [&](Words opcodes) { return isAmong(each.opcode, opcodes); };
    const ptx::Type type = each.type().value_or(ptx::Type{});
    Step step{&each};
    if (is({"mma"})) {
        const double flops = each.flops() * sim::warpSize;
        step.cost = {.instructions = 1, .tensor = each.has("tf32") ? 2 * flops : flops};
    } else if (is({"nop", "mov", "cvta"}) || each.space() == ptx::Space::Param) {
        step.cost.instructions =
            each.operands.size() == 2 && each.operands[1].is(ptx::Operand::Kind::Special) ? 1 : 0;
    } else if (is({"cvt"})) {
        step.cost = ofConversion(each);
    } else if (!each.type() || is({"ld", "ldu", "st", "atom", "red", "ldmatrix", "shfl"})) {
        step.cost.instructions = is({"call"}) ? 4 : 1;
    } else if (type.isFloat() || type.isShortFloat()) {
        step.cost = ofFloats(each, type.bytes == 8, isSteady);
    } else {
        step.cost = ofWholeNumbers(each, type, isSteady);
    }
    const UnitCounts& cost = step.cost;
    // In a long sequence about two of three instructions wait for the one before.
    step.latency = is({"shfl", "mma"}) ? 25
                                       : 4.5 * std::min(cost.instructions, 1.0) +
                                             3 * std::max(cost.instructions - 1, 0.0) +
                                             4 * cost.doubles + 14 * cost.special;
    return step;
}

} // namespace stridescope::predict
