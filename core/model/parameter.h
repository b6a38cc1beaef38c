#pragma once

#include "core/model/value.h"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace stridescope {

class Scope;

/// A typed name for a numeric parameter, so that a misspelt one does not compile.
struct NumberKey {
    const char* name;
};

/// A typed name for a choice. The words stand in the order of the enumerators.
template <class Enum, std::size_t Count>
struct ChoiceKey {
    const char* name;
    std::array<const char*, Count> words;

    std::vector<std::string> choices() const { return {words.begin(), words.end()}; }
    Value word(Enum choice) const { return words.at(static_cast<std::size_t>(choice)); }
    Enum read(const Value& value) const {
        return static_cast<Enum>(std::ranges::find(words, std::get<std::string>(value)) -
                                 words.begin());
    }
};

enum class Kind {
    Magnitude,  ///< A base-2 logarithm. Ranges step by 1.
    Integer,    ///< Ranges step by 1.
    Bytes,      ///< Ranges double.
    Count,      ///< Ranges double.
    PowerOfTwo, ///< Ranges double, and no other value is allowed.
    Choice,
};
inline constexpr std::array kindWords{"magnitude", "integer",      "bytes",
                                      "count",     "power-of-two", "choice"};

/// A bound that comes from the device or from another parameter.
struct Limit {
    std::int64_t value = 0;
    std::string reason; ///< Completes "...: " in a message.
};

/// One declaration gives a slider, a flag, its help, a CSV column and a row of the reference.
struct Parameter {
    std::string key;
    std::string label;
    std::string caption; ///< For its slider, where the label alone would not say what it means.
    std::string help;
    Kind kind = Kind::Count;
    std::string unit; ///< A plural noun: what is counted.
    std::int64_t min = 0;
    std::int64_t max = std::int64_t{1} << 40;
    std::vector<std::string> choices;
    Values listed; ///< The only numbers that it can take, in order, where it cannot take all.
    /// The default, which is then held within the limits. A choice may leave it out for its first.
    std::function<Value(const Scope&)> preset;
    std::function<Limit(const Scope&)> floor;
    std::function<Limit(const Scope&)> ceiling;
    /// The values of a sweep that names none. Left out, they are taken from around the default.
    std::function<Values(const Scope&)> sweep;
    /// The parameter that this one restates in other units. Setting either sets both.
    std::string mirrors;
    /// A word that stands for 0, outside the range: "auto".
    std::string zeroWord;
    /// It changes how the work is launched and not what is computed, so tuning may search it.
    bool launchShape = false;
    /// The default of a parameter that few runs need. Captions and tables leave this value out, and
    /// a file that lacks the parameter has it.
    std::optional<Value> unspoken;

    bool doubles() const {
        return kind == Kind::Bytes || kind == Kind::Count || kind == Kind::PowerOfTwo;
    }
};

using Parameters = std::vector<Parameter>;

/// A preset that is the same everywhere.
inline std::function<Value(const Scope&)> always(Value value) {
    return [value = std::move(value)](const Scope&) { return value; };
}

const Parameter* findParameter(const Parameters& parameters, std::string_view key);

/// From `first` to at most `last`, doubling or stepping by 1. Throws InputError for too many.
Values valueRange(std::int64_t first, std::int64_t last, bool doubling);

/// Throws InputError unless the value is one that some device could run.
Value checkedValue(const Parameter& parameter, const Value& value);
Value parseValue(const Parameter& parameter, std::string_view text);
/// Reads one value, a list or a range, and lists of ranges. Throws InputError.
Values parseValues(const Parameter& parameter, std::string_view text);

/// The shortest text that parseValues reads back.
std::string valuesText(const Parameter& parameter, const Values& values);
/// For labels: "64 MiB", "22".
std::string displayText(const Parameter& parameter, const Value& value);
/// For beside a slider: "2^22 = 4,194,304 work-items".
std::string meaningText(const Parameter& parameter, const Value& value);
/// "work-group size", but "L2 size".
std::string labelInSentence(const Parameter& parameter);
/// For help: "0 to 40", "read or write".
std::string domainText(const Parameter& parameter);

} // namespace stridescope
