#include "core/language/scalar.h"

#include "core/model/statistics.h"
#include "core/model/strings.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>

namespace stridescope {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class Number>
Number read(const std::byte* from, std::int64_t bytes = sizeof(Number)) {
    Number number{};
    std::memcpy(&number, from, bytes);
    return number;
}

std::int64_t signedAt(const std::byte* from, std::int64_t bytes) {
    const std::int64_t unused = 64 - 8 * bytes;
    return (read<std::int64_t>(from, bytes) << unused) >> unused;
}

/// C++20 has no type for half precision.
std::uint16_t halfOf(double value) {
    const double size = std::min(std::abs(value), 0x1p16);
    const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
    const auto digits = static_cast<int>(std::nearbyint(std::ldexp(size, 10 - exponent)));
    return static_cast<std::uint16_t>((std::signbit(value) ? 0x8000 : 0) + (exponent + 14) * 1024 +
                                      digits);
}

double valueOfHalf(std::uint16_t bits) {
    const int exponent = bits / 1024 % 32;
    const int digits = bits % 1024;
    const double size = exponent == 31  ? (digits == 0 ? HUGE_VAL : std::nan(""))
                        : exponent == 0 ? std::ldexp(digits, -24)
                                        : std::ldexp(1024 + digits, exponent - 25);
    return bits < 0x8000 ? size : -size;
}

} // namespace

std::string Scalar::name() const {
    constexpr std::array integers{"char", "short", "int", "long"};
    if (isFloat()) {
        return bytes == 2 ? "half" : bytes == 4 ? "float" : "double";
    }
    return std::string(kind == Kind::Unsigned ? "u" : "") + integers.at(floorLog2(bytes));
}

bool Scalar::holds(std::int64_t value) const {
    if (isFloat() || bytes == 8) {
        return kind != Kind::Unsigned || value >= 0;
    }
    const std::int64_t lowest = kind == Kind::Signed ? -pow2(8 * bytes - 1) : 0;
    return value >= lowest && value < lowest + pow2(8 * bytes);
}

void Scalar::store(std::int64_t value, std::byte* into) const {
    if (isFloat()) {
        storeReal(static_cast<double>(value), into);
    } else {
        std::memcpy(into, &value, bytes);
    }
}

void Scalar::storeReal(double value, std::byte* into) const {
    if (bytes == 2) {
        const std::uint16_t bits = std::isnan(value) ? 0x7FFF : halfOf(value);
        std::memcpy(into, &bits, sizeof bits);
    } else if (bytes == 4) {
        const auto narrow = static_cast<float>(value);
        std::memcpy(into, &narrow, sizeof narrow);
    } else {
        std::memcpy(into, &value, sizeof value);
    }
}

double Scalar::load(const std::byte* from) const {
    if (isFloat()) {
        return bytes == 2   ? valueOfHalf(read<std::uint16_t>(from))
               : bytes == 4 ? read<float>(from)
                            : read<double>(from);
    }
    return kind == Kind::Signed ? static_cast<double>(signedAt(from, bytes))
                                : static_cast<double>(read<std::uint64_t>(from, bytes));
}

std::string Scalar::text(const std::byte* from) const {
    if (isFloat()) {
        return bytes == 8 ? fmt::to_string(load(from))
                          : fmt::to_string(static_cast<float>(load(from)));
    }
    return kind == Kind::Signed ? fmt::to_string(signedAt(from, bytes))
                                : fmt::to_string(read<std::uint64_t>(from, bytes));
}

bool Scalar::matches(const std::byte* value, const std::byte* right,
                     const Tolerance& tolerance) const {
    if (!isFloat()) {
        return std::memcmp(value, right, bytes) == 0;
    }
    const double got = load(value);
    const double wanted = load(right);
    // A sum of whole numbers has no error to allow for, and one missing term must show.
    const bool isExact = tolerance.isForUsualInputs && got == std::trunc(got) &&
                         wanted == std::trunc(wanted) && std::abs(wanted) * lastDigit() < 2;
    const double size = std::max(std::abs(wanted), tolerance.typicalSize);
    const double allowed =
        tolerance.relative
            ? *tolerance.relative * (tolerance.isForUsualInputs ? std::abs(wanted) : size)
        : isExact ? lastDigit() * std::abs(wanted)
                  : (bytes == 2   ? 1e-2
                     : bytes == 4 ? 1e-4
                                  : 1e-9) *
                        size;
    return got == wanted || (std::isfinite(wanted) && std::abs(got - wanted) <= allowed) ||
           (std::isnan(got) && std::isnan(wanted));
}

double Scalar::typicalSize(std::span<const std::byte> numbers) const {
    std::vector<double> sizes;
    const std::int64_t count = std::ssize(numbers) / bytes;
    for (std::int64_t i = 0; i < count; i += (count / 1024) | 1) {
        if (const double size = std::abs(load(&numbers[i * bytes]));
            size > 0 && std::isfinite(size)) {
            sizes.push_back(size);
        }
    }
    return sizes.empty() ? 0 : median(sizes);
}

std::optional<Scalar> scalarNamed(std::string_view words) {
    using enum Scalar::Kind;
    static const std::map<std::string_view, Scalar> single{
        {"float", {Float, 4}},       {"double", {Float, 8}},       {"uchar", {Unsigned, 1}},
        {"ushort", {Unsigned, 2}},   {"uint", {Unsigned, 4}},      {"ulong", {Unsigned, 8}},
        {"longlong", {Signed, 8}},   {"ulonglong", {Unsigned, 8}}, {"int8_t", {Signed, 1}},
        {"int16_t", {Signed, 2}},    {"int32_t", {Signed, 4}},     {"int64_t", {Signed, 8}},
        {"uint8_t", {Unsigned, 1}},  {"uint16_t", {Unsigned, 2}},  {"uint32_t", {Unsigned, 4}},
        {"uint64_t", {Unsigned, 8}}, {"size_t", {Unsigned, 8}},    {"uintptr_t", {Unsigned, 8}},
        {"ssize_t", {Signed, 8}},    {"ptrdiff_t", {Signed, 8}},   {"intptr_t", {Signed, 8}}};
    if (const auto found = single.find(words); found != single.end()) {
        return found->second;
    }
    Scalar scalar;
    for (const std::string_view word : split(words, ' ')) {
        if (word == "unsigned") {
            scalar.kind = Unsigned;
        } else if (word == "char" || word == "short" || word == "long") {
            scalar.bytes = word == "char" ? 1 : word == "short" ? 2 : 8;
        } else if (word != "int" && word != "signed") {
            return std::nullopt;
        }
    }
    return scalar;
}

} // namespace stridescope
