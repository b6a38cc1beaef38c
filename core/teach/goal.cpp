#include "core/teach/goal.h"

#include "core/model/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace stridescope {
namespace {

std::string numberText(double value) {
    return value >= 10'000 && value < 1e18 ? formatCount(std::llround(value))
                                           : fmt::to_string(value);
}

std::string amountOf(Measure measure, double value) {
    constexpr std::array units{"times the ideal number of sectors",
                               "bank conflicts",
                               "global loads per output",
                               "global atomic operations",
                               "times the target time",
                               "working ⟦work-group⟧s at the full size",
                               "times the speed of the reference",
                               "active lanes",
                               "occupancy",
                               "bytes of global reads and writes"};
    const char* unit = units.at(static_cast<std::size_t>(measure));
    return value == 0                      ? fmt::format("no {}", unit)
           : measure == Measure::Occupancy ? fmt::format("{:g}% {}", 100 * value, unit)
                                           : fmt::format("{} {}", numberText(value), unit);
}

const char* boundOf(const Condition& condition) {
    return isBetterHigh(condition.measure) ? "at least " : condition.limit > 0 ? "at most " : "";
}

std::string listed(const std::vector<Condition>& conditions,
                   const std::function<std::string(const Condition&)>& text) {
    std::string all;
    for (const Condition& condition : conditions) {
        all += (all.empty()                        ? ""
                : &condition == &conditions.back() ? " and "
                                                   : ", ") +
               text(condition);
    }
    return all;
}

} // namespace

bool Goal::needs(Measure measure) const {
    return std::ranges::count(conditions, measure, &Condition::measure) +
               std::ranges::count(alternative, measure, &Condition::measure) >
           0;
}

std::string needsText(const Goal& goal) {
    const auto text = [](const Condition& condition) {
        return boundOf(condition) + amountOf(condition.measure, condition.limit);
    };
    return (goal.conditions.empty() ? "It needs only the right result."
                                    : "It needs " + listed(goal.conditions, text) + ".") +
           (goal.alternative.empty()
                ? ""
                : " It is also met by " + listed(goal.alternative, text) + ".");
}

std::string metText(const std::vector<Condition>& conditions, const Measured& measured) {
    const auto text = [&](const Condition& condition) {
        const double value = std::round(measured.at(condition.measure) * 100) / 100;
        return condition.measure == Measure::Sectors && value == 1
                   ? "the ideal number of sectors"
                   : amountOf(condition.measure, value);
    };
    return conditions.empty() ? "The result is right."
                              : "Your kernel has " + listed(conditions, text) + ".";
}

std::string missedText(const Condition& condition, double value) {
    // Rounded away from the limit, so that a miss never reads as a hit.
    const double shown =
        (isBetterHigh(condition.measure) ? std::floor(value * 100) : std::ceil(value * 100)) / 100;
    return fmt::format("Your kernel has {}, and the goal is {}.",
                       amountOf(condition.measure, shown),
                       condition.limit == 0 ? "none"
                       : condition.measure == Measure::Occupancy
                           ? fmt::format("at least {:g}%", 100 * condition.limit)
                           : boundOf(condition) + numberText(condition.limit));
}

std::string pointsText(double points) {
    return fmt::format("{:g} point{}", points, points == 1 ? "" : "s");
}

} // namespace stridescope
