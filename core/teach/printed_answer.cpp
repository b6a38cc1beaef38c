#include "core/teach/printed_answer.h"

#include "core/model/real_number.h"
#include "core/model/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace stridescope {
namespace {

using Pieces = std::vector<std::string_view>;

/// Numbers, words and single signs.
Pieces piecesOf(std::string_view text) {
    const auto is = [&](std::size_t at, std::string_view letters) {
        return at < text.size() && letters.find(text[at]) != std::string_view::npos;
    };
    constexpr std::string_view digits = "0123456789";
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
    const auto after = [&](std::size_t at, std::string_view kind) {
        return std::min(text.find_first_not_of(kind, at), text.size());
    };
    Pieces pieces;
    for (std::size_t at = 0, end = 0; (at = after(end, " \t\r\n")) < text.size();) {
        end = is(at, letters) ? after(at, letters) : at + 1;
        if (is(at, digits) || (is(at, "-") && is(at + 1, digits))) {
            end = after(at + 1, digits);
            end = is(end, ".") && is(end + 1, digits) ? after(end + 1, digits) : end;
            end = is(end, "eE") && is(end + 1, "+-") && is(end + 2, digits) ? after(end + 2, digits)
                                                                            : end;
        }
        pieces.push_back(text.substr(at, end - at));
    }
    return pieces;
}

bool isAsExpected(std::string_view own, std::string_view expected) {
    if (own == expected) {
        return true;
    }
    const std::optional<double> got = realNumberIn(own);
    const std::optional<double> wanted = realNumberIn(expected);
    const std::size_t exponent = std::min(expected.find_first_of("eE"), expected.size());
    const std::size_t point = std::min(expected.find('.'), exponent);
    if (!got || !wanted || point == expected.size()) {
        return got && wanted && own.find_first_of(".eE") != std::string_view::npos &&
               *got == *wanted;
    }
    const double lastDigit =
        std::pow(10, (exponent < expected.size()
                          ? std::strtod(std::string(expected.substr(exponent + 1)).c_str(), nullptr)
                          : 0) -
                         static_cast<double>(point < exponent ? exponent - point - 1 : 0));
    // Rounding turns 1.005 into 1.00 or 1.01, but 1.1 is no rounded 1.0.
    const bool isFine = lastDigit <= 0.0101 * std::abs(*wanted) || lastDigit < 0.00101;
    return std::abs(*got - *wanted) <=
           std::max(1e-4 * std::abs(*wanted), isFine ? 1.01 * lastDigit : 0);
}

std::string lineAround(std::string_view text, std::string_view piece) {
    const auto at = static_cast<std::size_t>(piece.data() - text.data());
    const std::size_t start =
        std::max(text.rfind('\n', at) + 1, at - std::min<std::size_t>(at, 20));
    return inQuotes(trimmed(text.substr(start, text.find('\n', at) - start)));
}

} // namespace

std::string printedDifference(std::string_view printed, std::string_view expected) {
    const Pieces own = piecesOf(printed);
    const Pieces right = piecesOf(expected);
    const auto [got, wanted] = std::ranges::mismatch(own, right, isAsExpected);
    if (got == own.end()) {
        return wanted == right.end()
                   ? ""
                   : "Its output ends before " + lineAround(expected, *wanted) + ".";
    }
    return fmt::format("Line {} of its output has {}, and should {}.",
                       1 + std::count(printed.data(), got->data(), '\n'), lineAround(printed, *got),
                       wanted == right.end() ? "not be there"
                                             : "have " + lineAround(expected, *wanted));
}

bool printsWords(std::string_view printed, std::string_view words) {
    const Pieces own = piecesOf(printed);
    return !std::ranges::search(own, piecesOf(words), isAsExpected).empty();
}

} // namespace stridescope
