#include "core/model/coordinates.h"

#include "core/model/errors.h"
#include "core/model/strings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

namespace stridescope {

std::vector<std::int64_t> coordinatesIn(std::string_view text, const std::string& name) {
    std::vector<std::int64_t> all;
    for (const std::string_view part : split(text, ',')) {
        const std::string_view digits = trimmed(part);
        const auto [end, error] =
            std::from_chars(digits.data(), digits.data() + digits.size(), all.emplace_back());
        if (error != std::errc() || end != digits.data() + digits.size() || all.back() < 0 ||
            all.size() > 3) {
            throw InputError(fmt::format(
                "{} takes one to three whole numbers, such as 3 or 3,1, and {} is not that.", name,
                inQuotes(text)));
        }
    }
    return all;
}

std::int64_t numberOf(const std::vector<std::int64_t>& coordinates, const Extent& extent,
                      const std::string& name) {
    std::int64_t number = 0;
    for (std::size_t axis = coordinates.size(); axis-- > 0;) {
        if (coordinates[axis] >= extent.at(axis)) {
            throw InputError(fmt::format("{} is {}, and its {} must be from 0 to {}.", name,
                                         fmt::join(coordinates, ","), "xyz"[axis],
                                         extent.at(axis) - 1));
        }
        number = number * extent.at(axis) + coordinates[axis];
    }
    return number;
}

} // namespace stridescope
