#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

namespace stridescope {

/// What a goal can ask of a kernel. Each is a total or is held against the exercise's own data, so
/// adding harmless accesses never improves one.
enum class Measure {
    Sectors,
    BankConflicts,
    Loads,
    Atomics,
    Predicted,
    WorkGroups,
    SpeedUp,
    ActiveLanes,
    Occupancy,
    Bytes
};
inline constexpr std::array measureWords{"sectors",   "bank-conflicts", "loads",    "atomics",
                                         "predicted", "work-groups",    "speed-up", "active-lanes",
                                         "occupancy", "bytes"};

using Measured = std::map<Measure, double>;

/// Whether a goal sets a lower limit for it, and not an upper one.
constexpr bool isBetterHigh(Measure measure) {
    return measure >= Measure::WorkGroups;
}

struct Condition {
    Measure measure = Measure::Sectors;
    double limit = 0;

    bool isMetBy(double value) const {
        return isBetterHigh(measure) ? value >= limit : value <= limit;
    }
};

struct Goal {
    double points = 0;
    std::string text;
    std::vector<Condition> conditions; ///< All must be met.
    std::string hint;
    std::vector<Condition> alternative; ///< Or else all of these, if there are any.
    std::string kernel;                 ///< Of a program. Without it, all of its launches count.

    bool needs(Measure measure) const;
};

/// "It needs at most 1.1 times the ideal number of sectors and no bank conflicts."
std::string needsText(const Goal& goal);
/// What was measured for conditions that are met, in a sentence.
std::string metText(const std::vector<Condition>& conditions, const Measured& measured);
std::string missedText(const Condition& condition, double value);
/// "1 point" or "2.5 points"
std::string pointsText(double points);

} // namespace stridescope
