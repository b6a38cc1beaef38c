#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace stridescope {

/// How far a floating-point result may be from the right one.
struct Tolerance {
    std::optional<double> relative; ///< As the header gives it. Otherwise rounding is allowed for.
    double typicalSize =
        0; ///< Of the right results. A small one may be a difference of large ones.
    bool isForUsualInputs = true; ///< Those are whole numbers, whose sums are exact.
};

/// One of the eleven types of number that a buffer or an argument can have.
struct Scalar {
    enum class Kind { Signed, Unsigned, Float };

    Kind kind = Kind::Signed;
    std::int64_t bytes = 4;

    bool isFloat() const { return kind == Kind::Float; }
    /// As OpenCL C has it: "uchar".
    std::string name() const;
    /// Whether a whole number keeps its value in this type, rounding apart.
    bool holds(std::int64_t value) const;
    /// For a floating-point type: the step from 1 to the next number.
    double lastDigit() const { return bytes == 2 ? 0x1p-10 : bytes == 4 ? 0x1p-23 : 0x1p-52; }
    /// Converts as C does.
    void store(std::int64_t value, std::byte* into) const;
    /// For a floating-point type alone.
    void storeReal(double value, std::byte* into) const;
    double load(const std::byte* from) const;
    std::string text(const std::byte* from) const;
    bool matches(const std::byte* value, const std::byte* right, const Tolerance& tolerance) const;
    /// The median size of some of these numbers that are not zero.
    double typicalSize(std::span<const std::byte> numbers) const;

    bool operator==(const Scalar&) const = default;
};

/// Takes one word, such as "uint" or "int64_t", or several, such as "unsigned long long".
std::optional<Scalar> scalarNamed(std::string_view words);

} // namespace stridescope
