#include "core/model/units.h"

#include "core/model/errors.h"
#include "core/model/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <regex>

namespace stridescope {
namespace {

constexpr std::array<std::string_view, 5> binaryUnits{"B", "KiB", "MiB", "GiB", "TiB"};
constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max();

[[noreturn]] void refuse(std::string_view text, std::string_view why) {
    throw InputError(fmt::format("{} {}", inQuotes(text), why));
}

[[noreturn]] void refuseForm(std::string_view text) {
    refuse(text, "is not a number; write it like 4096, 2^20, 64MiB or 1.5GB");
}

std::int64_t parseDigits(std::string_view digits, std::string_view text) {
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
        refuseForm(text);
    }
    std::int64_t number = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc{}) {
        refuse(text, "has too many digits");
    }
    return number;
}

std::optional<std::int64_t> unitFactor(std::string_view unit) {
    if (unit.empty() || unit == "b") {
        return 1;
    }
    const std::size_t prefix = std::string_view("kmgt").find(unit.front());
    const std::string_view rest = unit.substr(1);
    if (prefix == std::string_view::npos ||
        !(rest.empty() || rest == "i" || rest == "ib" || rest == "b")) {
        return std::nullopt;
    }
    std::int64_t factor = 1;
    for (std::size_t step = 0; step <= prefix; ++step) {
        factor *= rest == "b" ? 1000 : 1024;
    }
    return factor;
}

/// Takes the marks out of a number whose thousands are set apart, as in 1,048,576 or 1 048 576.
std::string withoutSeparators(const std::string& text) {
    // One dot is a decimal point, so it takes two to set thousands apart.
    static const std::regex grouped(
        "[1-9]\\d{0,2}(?:(,| "
        "|'|_|\u00A0|\u202F|\u2009|\u2019)\\d{3}(?:\\1\\d{3}){0,5}|(?:\\.\\d{3}){2,6})(?!\\d)");
    std::smatch found;
    if (!std::regex_search(text, found, grouped, std::regex_constants::match_continuous)) {
        return text;
    }
    std::string digits = found.str();
    std::erase_if(digits, [](char letter) { return letter < '0' || letter > '9'; });
    return digits + found.suffix().str();
}

} // namespace

std::int64_t parseQuantity(std::string_view text) {
    const std::string lower = withoutSeparators(lowerCase(trimmed(text)));
    const std::string_view input = lower;
    if (input.starts_with('-')) {
        refuse(text, "is negative; no value can be below 0");
    }
    if (input.find(',') != std::string_view::npos) {
        refuse(text, "has a comma that does not set thousands apart; write a fraction with a "
                     "point, as in 1.5GB");
    }
    if (input.size() > 4 && input.size() <= 7 && input.ends_with(".000") && input.front() != '0') {
        refuse(text,
               "could have a decimal point or a thousands separator; write it without the dot");
    }
    if (input.starts_with("2^")) {
        const std::int64_t magnitude = parseDigits(input.substr(2), text);
        if (magnitude > 62) {
            refuse(text, "is too large; the limit is 2^62");
        }
        return pow2(magnitude);
    }

    const std::size_t end = std::min(input.find_first_not_of("0123456789."), input.size());
    const std::optional<std::int64_t> factor = unitFactor(trimmed(input.substr(end)));
    if (!factor) {
        refuseForm(text);
    }
    // Whole-number arithmetic throughout, so that 0.1GB is exactly 10^8.
    std::string digits(input.substr(0, end));
    std::int64_t divisor = 1;
    if (const std::size_t point = digits.find('.'); point != std::string::npos) {
        digits.erase(point, 1);
        divisor = parseDigits("1" + std::string(digits.size() - point, '0'), text);
    }
    std::int64_t number = parseDigits(digits, text);
    const std::int64_t common = std::gcd(*factor, divisor);
    const std::int64_t multiplier = *factor / common;
    divisor /= common;
    if (number % divisor != 0) {
        refuse(text, "is not a whole number");
    }
    number /= divisor;
    if (number > largest / multiplier) {
        refuse(text, "is too large; the limit is 2^62");
    }
    return number * multiplier;
}

std::string formatBytes(std::int64_t bytes) {
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < binaryUnits.size(); ++unit) {
        amount /= 1024;
    }
    return fmt::format("{:.4g} {}", amount, binaryUnits[unit]);
}

std::string exactBytes(std::int64_t bytes) {
    std::size_t unit = 0;
    for (; bytes > 0 && bytes % 1024 == 0 && unit + 1 < binaryUnits.size(); ++unit) {
        bytes /= 1024;
    }
    return fmt::format("{}{}", bytes, unit == 0 ? "" : binaryUnits[unit]);
}

std::string formatCount(std::int64_t count) {
    std::string text = std::to_string(count);
    const std::size_t sign = count < 0 ? 1 : 0;
    for (std::size_t end = text.size(); end > 3 + sign; end -= 3) {
        text.insert(end - 3, 1, ',');
    }
    return text;
}

std::string formatSeconds(double seconds) {
    if (seconds >= 1) {
        return formatFigure(seconds) + " s";
    }
    return seconds >= 1e-3 ? formatFigure(seconds * 1e3) + " ms"
                           : formatFigure(seconds * 1e6) + " µs";
}

std::string formatFigure(double figure) {
    const double size = std::abs(figure);
    if (size == 0) {
        return "0";
    }
    if (!std::isfinite(size) || size < 1e-4 || size >= 1e7) {
        return fmt::format("{:.3e}", figure);
    }
    const int decimals = std::max(0, 3 - static_cast<int>(std::floor(std::log10(size))));
    return fmt::format("{:.{}f}", figure, decimals);
}

std::string formatPercent(double fraction) {
    return fmt::format("{:.{}f}%", fraction * 100, fraction < 0.1 ? 2 : 1);
}

} // namespace stridescope
