// PTX has no instruction for most of <math.h>, and NVIDIA's library for them is not ours to ship.
// So our headers write them as instructions of our own, such as `math.exp.f32`.

#include "core/simulate/families.h"
#include "core/simulate/numbers.h"

#include <cmath>
#include <numbers>

namespace stridescope::sim {
namespace {

/// The sine of pi times x, some quarters of a turn further on.
double sineOfHalfTurns(double x, int quarters) {
    const double nearest = std::nearbyint(2 * std::fmod(x, 2));
    const double rest = std::numbers::pi * (std::fmod(x, 2) - nearest / 2);
    const int quarter = std::isfinite(x) ? (static_cast<int>(nearest) + quarters) & 3 : 0;
    return (quarter % 2 == 0 ? std::sin(rest) : std::cos(rest)) * (quarter < 2 ? 1 : -1) + 0.0;
}

double inverseOfErfc(double y) {
    if (y <= 0 || y >= 1 || std::isnan(y)) {
        return y == 0 ? HUGE_VAL : y == 1 ? 0 : y > 1 && y <= 2 ? -inverseOfErfc(2 - y) : NAN;
    }
    // Newton's method, on the logarithm, which is concave.
    double x = std::sqrt(-std::log(y));
    for (int step = 0; step < 12; ++step) {
        x += std::log(std::erfc(x) / y) * std::erfc(x) * std::exp(x * x) /
             (2 * std::numbers::inv_sqrtpi);
    }
    return x;
}

double inverseOfErf(double y) {
    if (!(std::abs(y) < 0.5)) {
        return std::copysign(inverseOfErfc(1 - std::abs(y)), y);
    }
    double x = y;
    for (int step = 0; step < 8; ++step) {
        x -= (std::erf(x) - y) * std::exp(x * x) / (2 * std::numbers::inv_sqrtpi);
    }
    return x;
}

/// The C library's sets a global variable.
double logOfGamma(double x) {
    static std::mutex guard;
    const std::scoped_lock lock(guard);
    return std::lgamma(x);
}

struct MathsFunction {
    std::string_view name;
    double (*of)(double, double);
};

#define OF_ONE(name)                                                                               \
    {                                                                                              \
        #name, [](double x, double) { return std::name(x); }                                       \
    }
#define OF_TWO(name)                                                                               \
    {                                                                                              \
        #name, [](double x, double y) { return std::name(x, y); }                                  \
    }

constexpr auto mathsFunctions = std::to_array<MathsFunction>(
    {OF_ONE(acos),
     OF_ONE(acosh),
     OF_ONE(asin),
     OF_ONE(asinh),
     OF_ONE(atan),
     OF_ONE(atanh),
     OF_ONE(cbrt),
     OF_ONE(cos),
     OF_ONE(cosh),
     OF_ONE(erf),
     OF_ONE(erfc),
     OF_ONE(exp),
     OF_ONE(exp2),
     OF_ONE(expm1),
     OF_ONE(log),
     OF_ONE(log10),
     OF_ONE(log1p),
     OF_ONE(log2),
     OF_ONE(logb),
     OF_ONE(round),
     OF_ONE(sin),
     OF_ONE(sinh),
     OF_ONE(tan),
     OF_ONE(tanh),
     OF_ONE(tgamma),
     OF_TWO(atan2),
     OF_TWO(fmod),
     OF_TWO(hypot),
     OF_TWO(pow),
     OF_TWO(remainder),
     {"exp10", [](double x, double) { return std::pow(10, x); }},
     {"ldexp",
      [](double x, double y) {
          return std::ldexp(x, static_cast<int>(std::fmin(std::fmax(y, -1e4), 1e4)));
      }},
     {"sinpi", [](double x, double) { return sineOfHalfTurns(x, 0); }},
     {"cospi", [](double x, double) { return sineOfHalfTurns(x, 1); }},
     {"lgamma", [](double x, double) { return logOfGamma(x); }},
     {"erfinv", [](double x, double) { return inverseOfErf(x); }},
     {"erfcinv", [](double x, double) { return inverseOfErfc(x); }}});

} // namespace

bool decodeMaths(Decoder& in) {
    if (!in.is({"math"})) {
        return false;
    }
    Op& op = in.op();
    const ptx::Type type = op.type = in.type();
    const auto* found = std::ranges::find_if(
        mathsFunctions, [&](const MathsFunction& each) { return in.take(each.name); });
    in.require(found != mathsFunctions.end() && type.isFloat());
    op.mode = static_cast<int>(found - mathsFunctions.begin());
    in.operandCount() == 2 ? in.operands(type, {type}) : in.operands(type, {type, type});
    in.scalar(
        [](const Op& own, const Numbers& numbers) -> std::array<std::uint64_t, 2> {
            return {bitsOfReal(mathsFunctions.at(own.mode).of(realOf(numbers[0], own.type),
                                                              realOf(numbers[1], own.type)),
                               own.type)};
        },
        5 * type.bytes);
    return true;
}

} // namespace stridescope::sim
