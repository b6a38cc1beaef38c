#include "core/model/parameter.h"

#include "core/model/commas.h"
#include "core/model/errors.h"
#include "core/model/limits.h"
#include "core/model/strings.h"
#include "core/model/terms.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <set>

namespace stridescope {
namespace {

std::int64_t successor(std::int64_t number, bool doubling) {
    return doubling && number > 0 ? 2 * number : number + 1;
}

[[noreturn]] void refuseLength() {
    throw InputError(
        fmt::format("A run may have at most {} points.", formatCount(limits::pointsPerRun)));
}

std::string alternatives(std::vector<std::string> words) {
    const std::string last = words.back();
    words.pop_back();
    return words.empty() ? last : joined(words, ", ") + " or " + last;
}

std::string valueText(const Parameter& parameter, const Value& value) {
    const std::int64_t* number = numberIn(value);
    if (number && *number == 0 && !parameter.zeroWord.empty()) {
        return parameter.zeroWord;
    }
    if (number && parameter.kind == Kind::Bytes) {
        return exactBytes(*number);
    }
    if (number && parameter.kind == Kind::Count && *number > 65536 && isPow2(*number)) {
        return fmt::format("2^{}", floorLog2(*number));
    }
    return plainText(value);
}

[[noreturn]] void refuseValue(const Parameter& parameter, const std::string& text) {
    const std::string advice =
        parameter.kind == Kind::Magnitude
            ? fmt::format(" It is an exponent: for 256 {}, give 8.", parameter.unit)
            : "";
    throw InputError(fmt::format("{} {} is not allowed: it must be {}.{}", parameter.key, text,
                                 domainText(parameter), advice));
}

} // namespace

const Parameter* findParameter(const Parameters& parameters, std::string_view key) {
    const auto found = std::ranges::find(parameters, key, &Parameter::key);
    return found == parameters.end() ? nullptr : &*found;
}

Values valueRange(std::int64_t first, std::int64_t last, bool doubling) {
    Values values;
    for (std::int64_t number = first; number <= last; number = successor(number, doubling)) {
        if (std::ssize(values) == limits::pointsPerRun) {
            refuseLength();
        }
        values.emplace_back(number);
    }
    return values;
}

Value checkedValue(const Parameter& parameter, const Value& value) {
    const std::int64_t* number = numberIn(value);
    if (parameter.kind == Kind::Choice) {
        const std::string word = lowerCase(trimmed(plainText(value)));
        for (const std::string& choice : parameter.choices) {
            if (lowerCase(choice) == word) {
                return choice;
            }
        }
    } else if (number) {
        const bool inRange =
            *number >= parameter.min && *number <= parameter.max &&
            (parameter.kind != Kind::PowerOfTwo || isPow2(*number)) &&
            (parameter.listed.empty() || std::ranges::binary_search(parameter.listed, value));
        if (inRange || (*number == 0 && !parameter.zeroWord.empty())) {
            return value;
        }
    }
    refuseValue(parameter, number ? valueText(parameter, value) : inQuotes(plainText(value)));
}

Value parseValue(const Parameter& parameter, std::string_view text) {
    if (parameter.kind == Kind::Choice) {
        return checkedValue(parameter, std::string(text));
    }
    if (!parameter.zeroWord.empty() && lowerCase(trimmed(text)) == parameter.zeroWord) {
        return 0;
    }
    std::int64_t number = 0;
    try {
        number = parseQuantity(text);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{} {}. It must be {}.", parameter.key, error.what(),
                                     domainText(parameter)));
    }
    if (number < parameter.min) {
        refuseValue(parameter, std::to_string(number));
    }
    return checkedValue(parameter, number);
}

Values parseValues(const Parameter& parameter, std::string_view text) {
    Values values;
    std::set<Value> seen;
    const std::string list = readCommas(text, parameter.max).list;
    for (const std::string_view item : split(list, ',')) {
        Values part;
        const std::size_t dots = item.find("..");
        if (dots == std::string_view::npos || parameter.kind == Kind::Choice) {
            part.push_back(parseValue(parameter, item));
        } else {
            const auto first = std::get<std::int64_t>(parseValue(parameter, item.substr(0, dots)));
            const auto last = std::get<std::int64_t>(parseValue(parameter, item.substr(dots + 2)));
            if (first > last) {
                throw InputError(fmt::format("{} {} runs backwards. Put the smaller end first.",
                                             parameter.key, inQuotes(item)));
            }
            part = parameter.listed.empty() ? valueRange(first, last, parameter.doubles())
                                            : parameter.listed;
            std::erase_if(part, [&](const Value& value) {
                return value < Value(first) || value > Value(last);
            });
        }
        for (const Value& value : part) {
            if (!seen.insert(value).second) {
                throw InputError(fmt::format("{} {} names {} twice. Commas separate values.",
                                             parameter.key, inQuotes(text), plainText(value)));
            }
            values.push_back(value);
        }
        if (std::ssize(values) > limits::pointsPerRun) {
            refuseLength();
        }
    }
    return values;
}

std::string valuesText(const Parameter& parameter, const Values& values) {
    const auto follows = [&](std::size_t i) {
        const std::int64_t* before = numberIn(values[i - 1]);
        return before && *before <= parameter.max && parameter.listed.empty() &&
               values[i] == Value(successor(*before, parameter.doubles()));
    };
    std::vector<std::string> parts;
    for (std::size_t first = 0; first < values.size();) {
        std::size_t end = first + 1;
        while (end < values.size() && follows(end)) {
            ++end;
        }
        parts.push_back(valueText(parameter, values[first]));
        if (end - first >= 4) {
            parts.back() += ".." + valueText(parameter, values[end - 1]);
            first = end;
        } else {
            ++first;
        }
    }
    // 8,192 would be read back as one number.
    const std::string text = joined(parts, ",");
    return readCommas(text, parameter.max).list == text ? text : joined(parts, ", ");
}

std::string displayText(const Parameter& parameter, const Value& value) {
    const std::int64_t* number = numberIn(value);
    return number && parameter.kind == Kind::Bytes ? formatBytes(*number)
                                                   : valueText(parameter, value);
}

std::string meaningText(const Parameter& parameter, const Value& value) {
    const std::int64_t* number = numberIn(value);
    const bool hasUnit = parameter.kind == Kind::Bytes || !parameter.unit.empty();
    if (!number || !hasUnit || (*number == 0 && !parameter.zeroWord.empty())) {
        return {};
    }
    const bool isMagnitude = parameter.kind == Kind::Magnitude;
    const std::int64_t count = isMagnitude ? pow2(*number) : *number;
    const std::string unit = parameter.kind == Kind::Bytes ? "bytes" : parameter.unit;
    return (isMagnitude ? fmt::format("2^{} = ", *number) : "") + formatCount(count) + " " +
           (count == 1 ? singular(unit) : unit);
}

std::string labelInSentence(const Parameter& parameter) {
    const std::string& label = parameter.label;
    const std::size_t first = label.starts_with(placeholderStart) ? placeholderStart.size() : 0;
    const bool isWord =
        label.size() > first + 1 && label[first + 1] >= 'a' && label[first + 1] <= 'z';
    return isWord ? lowerCase(label.substr(0, first + 1)) + label.substr(first + 1) : label;
}

std::string domainText(const Parameter& parameter) {
    if (parameter.kind == Kind::Choice) {
        return alternatives(parameter.choices);
    }
    if (!parameter.listed.empty() ||
        (parameter.kind == Kind::PowerOfTwo && parameter.max <= 16 * parameter.min)) {
        const Values values = parameter.listed.empty()
                                  ? valueRange(parameter.min, parameter.max, true)
                                  : parameter.listed;
        return alternatives(listOf(values, plainText));
    }
    return fmt::format("{}from {} to {}{}",
                       parameter.kind == Kind::PowerOfTwo ? "a power of two " : "",
                       displayText(parameter, parameter.min), displayText(parameter, parameter.max),
                       parameter.zeroWord.empty() ? "" : ", or " + parameter.zeroWord);
}

} // namespace stridescope
