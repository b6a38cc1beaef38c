#pragma once

#include "core/model/keyed.h"

#include <cstdint>
#include <set>
#include <string>
#include <variant>
#include <vector>

namespace stridescope {

/// A parameter's value: a whole number, or the word of a choice.
using Value = std::variant<std::int64_t, std::string>;
using Values = std::vector<Value>;
using Params = Keyed<Value>;

/// The number that a value holds, or null for a word.
inline const std::int64_t* numberIn(const Value& value) {
    return std::get_if<std::int64_t>(&value);
}

/// The value as files hold it: no unit, no grouping.
inline std::string plainText(const Value& value) {
    const std::int64_t* number = numberIn(value);
    return number ? std::to_string(*number) : std::get<std::string>(value);
}

/// The values that a parameter takes, in the order in which they first occur.
Values distinctValues(const auto& points, const std::string& key) {
    Values values;
    std::set<Value> seen;
    for (const auto& point : points) {
        if (seen.insert(point.params.at(key)).second) {
            values.push_back(point.params.at(key));
        }
    }
    return values;
}

} // namespace stridescope
