#include "core/model/commas.h"

#include "core/model/strings.h"
#include "core/model/units.h"

#include <algorithm>
#include <fmt/format.h>
#include <regex>

namespace stridescope {
namespace {

enum class Meaning { Number, LikelyNumber, LikelyList, List };

Meaning meaningOf(const std::vector<std::string>& groups, std::int64_t largest) {
    if (std::ranges::any_of(groups,
                            [](const std::string& group) { return group.front() == '0'; })) {
        return Meaning::Number;
    }
    constexpr std::size_t mostGroups = 6;
    const auto isPower = [](const std::string& digits) { return isPow2(std::stoll(digits)); };
    if (groups.size() > mostGroups || std::ranges::all_of(groups, isPower) ||
        std::stoll(joined(groups, "")) > largest) {
        return Meaning::List;
    }
    return isPower(joined(groups, "")) ? Meaning::LikelyNumber : Meaning::LikelyList;
}

/// No number is long, and the library's matcher overflows its stack on a text that is.
bool matches(const std::string& part, std::smatch& found, const std::regex& form) {
    return part.size() < 100 && std::regex_match(part, found, form);
}

} // namespace

CommaReading readCommas(std::string_view text, std::int64_t largest) {
    static const std::regex first(R"((?:.*\.\.)? *([1-9]\d{0,2}))");
    static const std::regex group(R"((\d{3})(?:[^\d].*)?)");
    static const std::regex fraction(R"(\d{1,2} ?[kKmMgGtT].*)");
    const std::vector<std::string_view> cut = split(text, ',');
    std::vector<std::string> parts(cut.begin(), cut.end());
    CommaReading reading;
    std::vector<std::string> values;
    bool usesSeparators = false;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        std::smatch found;
        if (i + 1 == parts.size() || !matches(parts[i], found, first)) {
            values.push_back(parts[i]);
            continue;
        }
        // The groups that could belong to one number. Only the last may have a unit or a range
        // after it.
        std::vector<std::string> groups{found.str(1)};
        std::size_t last = i;
        while (last + 1 < parts.size() && (last == i || parts[last].size() == 3) &&
               matches(parts[last + 1], found, group)) {
            groups.push_back(found.str(1));
            ++last;
        }
        Meaning meaning = groups.size() > 1 ? meaningOf(groups, largest) : Meaning::List;
        // In 0,8,192 the other values show that these are values too.
        const bool isAlone = values.empty() && (last + 1 == parts.size() ||
                                                parts[last].find("..") != std::string::npos);
        if (meaning == Meaning::LikelyNumber && !isAlone && !usesSeparators) {
            meaning = Meaning::LikelyList;
        }
        usesSeparators = usesSeparators || meaning == Meaning::Number;
        if (meaning == Meaning::LikelyNumber) {
            reading.doubt =
                fmt::format("{} is read as one number. For a list, put a space after each comma.",
                            joined(groups, ","));
        } else if (reading.doubt.empty() &&
                   (meaning == Meaning::LikelyList || matches(parts[i + 1], found, fraction))) {
            reading.doubt = fmt::format("The commas in {} separate several values. For one number, "
                                        "write it without commas, and any fraction with a point.",
                                        inQuotes(text));
        }
        if (meaning == Meaning::Number || meaning == Meaning::LikelyNumber) {
            // Its end may begin the other number of a range, so it is looked at again.
            parts[last] = joined({parts.begin() + static_cast<std::ptrdiff_t>(i),
                                  parts.begin() + static_cast<std::ptrdiff_t>(last) + 1},
                                 "");
        } else {
            last = std::max(last, i + 1);
            values.insert(values.end(), parts.begin() + static_cast<std::ptrdiff_t>(i),
                          parts.begin() + static_cast<std::ptrdiff_t>(last));
        }
        i = last - 1;
    }
    reading.list = joined(values, ",");
    return reading;
}

} // namespace stridescope
