// Arithmetic on floats, doubles, halves and bfloats. An approximate instruction gives the exact
// result, which may differ from a GPU's in its last bits.

#include "core/model/lists.h"
#include "core/simulate/families.h"
#include "core/simulate/lanewise.h"
#include "core/simulate/numbers.h"

#include <cmath>

namespace stridescope::sim {
namespace {

enum class Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    CopySign,
    Fuse,
    Negate,
    Absolute,
    Root,
    Reciprocal,
    ReciprocalRoot,
    Sine,
    Cosine,
    Log2,
    Exp2,
    Tanh,
    DivideRoughly
};
constexpr std::array<std::string_view, 18> opcodes{"add",      "sub", "mul", "div", "min",  "max",
                                                   "copysign", "fma", "neg", "abs", "sqrt", "rcp",
                                                   "rsqrt",    "sin", "cos", "lg2", "ex2",  "tanh"};

/// A number wins over one that is none, and -0 is below +0.
template <class Real>
Real extreme(Real a, Real b, bool isMax) {
    const bool isBelow = a < b || (a == b && std::signbit(a));
    return std::isnan(b) || (!std::isnan(a) && isBelow != isMax) ? a : b;
}

/// A GPU multiplies by the reciprocal, and takes one that is subnormal for zero.
template <class Real>
Real roughQuotient(Real a, Real b) {
    return a / (std::abs(b) > 0x1p126F ? b * INFINITY : b);
}

/// For a type narrower than a double. The last bit of the result says whether it is exact, so that
/// rounding it again gives the same as rounding once.
double stickySum(double a, double b, Rounding rounding) {
    const double sum = a + b;
    if (sum == 0 && rounding == Rounding::Down) {
        return -(-a - b);
    }
    const double fromB = sum - a;
    const double error = (a - (sum - fromB)) + (b - fromB);
    return std::isfinite(sum) && error != 0 && (std::bit_cast<std::uint64_t>(sum) & 1) == 0
               ? std::nextafter(sum, error * HUGE_VAL)
               : sum;
}

[[gnu::noinline]] double computed(const Op& op, double a, double b, double c) {
    using enum Operation;
    const bool isDouble = op.type.bytes == 8;
    switch (static_cast<Operation>(op.mode)) {
    case Add:
        return isDouble ? a + b : stickySum(a, b, op.rounding);
    case Subtract:
        return isDouble ? a - b : stickySum(a, -b, op.rounding);
    case Multiply:
        return a * b;
    case Divide:
        return a / b;
    case DivideRoughly:
        return roughQuotient(a, b);
    case Min:
    case Max:
        return op.negates && std::isunordered(a, b)
                   ? a + b
                   : extreme(a, b, op.mode == static_cast<int>(Max));
    case CopySign:
        return std::copysign(b, a);
    case Fuse:
        return isDouble ? fused(a, b, c) : stickySum(a * b, c, op.rounding);
    case Negate:
        return -a;
    case Absolute:
        return std::abs(a);
    case Root:
        return std::sqrt(a);
    case Reciprocal:
        return 1 / a;
    case ReciprocalRoot:
        return 1 / std::sqrt(a);
    case Sine:
        return std::sin(a);
    case Cosine:
        return std::cos(a);
    case Log2:
        return std::log2(a);
    case Exp2:
        return std::exp2(a);
    case Tanh:
        break;
    }
    return std::tanh(a);
}

/// `target` is 1 where a negative result becomes zero.
std::array<std::uint64_t, 2> computeAny(const Op& op, const Numbers& in) {
    std::uint64_t bits = 0;
    for (int shift = 0; shift < (op.type.isShortFloat() ? 8 * op.type.bytes : 1); shift += 16) {
        std::array<double, 3> values{};
        for (int i = 0; i < op.ins; ++i) {
            values.at(i) = realOf(in.at(i) >> shift, op.type);
            values.at(i) = op.flushes ? flushed(values.at(i), op.type) : values.at(i);
        }
        // The compiler does not know that the mode of rounding matters, so it must not move this.
        volatile double result = 0;
        {
            const RoundingMode mode(op.type.bytes == 8 ? op.rounding : Rounding::Nearest);
            const volatile double first = values[0];
            result = computed(op, first, values[1], values[2]);
        }
        bits |= finishedReal(op.target == 1 && result <= 0 ? 0 : result, op) << shift;
    }
    return {bits};
}

template <class Real>
void decodePlain(Decoder& in, Operation operation) {
    using enum Operation;
    switch (operation) {
    case Add:
        return lanewise(in, [](Real a, Real b) { return canonical(a + b); });
    case Subtract:
        return lanewise(in, [](Real a, Real b) { return canonical(a - b); });
    case Multiply:
        return lanewise(in, [](Real a, Real b) { return canonical(a * b); });
    case Divide:
        return lanewise(in, [](Real a, Real b) { return canonical(a / b); });
    case DivideRoughly:
        return lanewise(in, [](Real a, Real b) { return canonical(roughQuotient(a, b)); });
    case Min:
        return lanewise(in, [](Real a, Real b) { return canonical(extreme(a, b, false)); });
    case Max:
        return lanewise(in, [](Real a, Real b) { return canonical(extreme(a, b, true)); });
    case CopySign:
        return lanewise(in, [](Real a, Real b) { return std::copysign(b, a); });
    case Fuse:
        // Without the processor's own instruction, the general way is as quick and is certainly
        // exact.
        if (in.program().launch.usesVectors) {
            lanewise(in, [](Real a, Real b, Real c) { return canonical(std::fma(a, b, c)); });
        }
        return;
    case Negate:
        return lanewise(in, [](Real a) { return canonical(-a); });
    case Absolute:
        return lanewise(in, [](Real a) { return canonical(std::abs(a)); });
    case Root:
        return lanewise(in, [](Real a) { return canonical(std::sqrt(a)); });
    case Reciprocal:
        return lanewise(in, [](Real a) { return canonical(1 / a); });
    default:
        return;
    }
}

} // namespace

bool decodeFloat(Decoder& in) {
    using enum Operation;
    const std::optional<ptx::Type> named = in.instruction().type();
    const std::string_view opcode =
        in.is({"mad"}) ? std::string_view("fma") : in.instruction().opcode;
    if (!named || !(named->isFloat() || named->isShortFloat()) || !isAmong(opcode, opcodes)) {
        return false;
    }
    Op& op = in.op();
    const ptx::Type type = op.type = in.type();
    op.mode = static_cast<int>(std::ranges::find(opcodes, opcode) - opcodes.begin());
    auto operation = static_cast<Operation>(op.mode);
    op.rounding = static_cast<Rounding>(in.takeOneOf({"rn", "rz", "rm", "rp"}).value_or(0));
    op.flushes = in.take("ftz");
    op.saturates = in.take("sat");
    op.negates = in.take("NaN");
    op.target = in.take("relu") ? 1 : 0;
    const bool isApproximate = in.takeOneOf({"approx", "full"}).has_value();
    operation < Fuse    ? in.operands(type, {type, type})
    : operation == Fuse ? in.operands(type, {type, type, type})
                        : in.operands(type, {type});
    const bool isLong =
        !isApproximate && (operation == Divide || operation == Root || operation == Reciprocal);
    in.scalar(computeAny, isLong ? 8 : 1);
    if (operation == Divide && in.instruction().has("approx")) {
        operation = DivideRoughly;
        op.mode = static_cast<int>(operation);
    }
    if (type.isFloat() && op.rounding == Rounding::Nearest && !op.flushes && !op.saturates &&
        !op.negates) {
        type.bytes == 4 ? decodePlain<float>(in, operation) : decodePlain<double>(in, operation);
    }
    return true;
}

} // namespace stridescope::sim
