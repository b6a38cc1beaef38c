#include "core/teach/goal.h"

#include <fmt/format.h>

#include <cmath>
#include <functional>

namespace stridescope {
namespace {

std::string amountOf(Measure measure, double value) {
    constexpr std::array units{
        "times the ideal number of sectors", "bank conflicts",
        "global loads per output",           "global atomic operations",
        "⟦work-group⟧s at the full size",    "times the speed of the reference"};
    const char* unit = units.at(static_cast<std::size_t>(measure));
    return value == 0 ? fmt::format("no {}", unit) : fmt::format("{} {}", value, unit);
}

const char* boundOf(const Condition& condition) {
    return isBetterHigh(condition.measure) ? "at least " : condition.limit > 0 ? "at most " : "";
}

std::string listed(const Goal& goal, const std::function<std::string(const Condition&)>& text) {
    std::string all;
    for (const Condition& condition : goal.conditions) {
        all += (all.empty()                             ? ""
                : &condition == &goal.conditions.back() ? " and "
                                                        : ", ") +
               text(condition);
    }
    return all;
}

} // namespace

std::string needsText(const Goal& goal) {
    return goal.conditions.empty()
               ? "It needs only the right result."
               : "It needs " + listed(goal, [](const Condition& condition) {
                     return boundOf(condition) + amountOf(condition.measure, condition.limit);
                 }) + ".";
}

std::string metText(const Goal& goal, const Measured& measured) {
    const auto text = [&](const Condition& condition) {
        const double value = std::round(measured.at(condition.measure) * 100) / 100;
        return condition.measure == Measure::Sectors && value == 1
                   ? "the ideal number of sectors"
                   : amountOf(condition.measure, value);
    };
    return goal.conditions.empty() ? "The result is right."
                                   : "Your kernel has " + listed(goal, text) + ".";
}

std::string missedText(const Condition& condition, double value) {
    // Rounded away from the limit, so that a miss never reads as a hit.
    const double shown =
        (isBetterHigh(condition.measure) ? std::floor(value * 100) : std::ceil(value * 100)) / 100;
    return fmt::format(
        "Your kernel has {}, and the goal is {}.", amountOf(condition.measure, shown),
        condition.limit == 0 ? "none" : fmt::format("{}{}", boundOf(condition), condition.limit));
}

std::string pointsText(double points) {
    return fmt::format("{:g} point{}", points, points == 1 ? "" : "s");
}

} // namespace stridescope
