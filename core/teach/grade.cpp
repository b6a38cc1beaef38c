#include "core/teach/grade.h"

#include "core/explain/trace_text.h"

#include <fmt/format.h>

#include <numeric>

namespace stridescope {
namespace {

double sumOf(const std::vector<GradedTest>& tests, double GradedTest::*part) {
    return std::accumulate(tests.begin(), tests.end(), 0.0,
                           [part](double sum, const GradedTest& test) { return sum + test.*part; });
}

GradedTest testOf(const Goal& goal, const Examination& examination) {
    if (!examination.isCorrect()) {
        return {goal.text, 0, goal.points, false, "This counts only once the result is correct."};
    }
    std::vector<std::string> misses;
    std::vector<std::string> details;
    for (const Condition& condition : goal.conditions) {
        const auto value = examination.measured.find(condition.measure);
        const auto detail = examination.details.find(condition.measure);
        const bool hasDetail = detail != examination.details.end();
        if (value == examination.measured.end()) {
            misses.push_back(hasDetail ? detail->second
                                       : "It was not timed, because that needs a real GPU.");
            continue;
        }
        const bool isMet = condition.isMetBy(value->second);
        if (!isMet) {
            misses.push_back(missedText(condition, value->second));
        }
        if (hasDetail && !detail->second.empty() &&
            (!isMet || condition.measure == Measure::SpeedUp)) {
            details.push_back(detail->second);
        }
    }
    const bool passed = misses.empty();
    details.insert(details.begin(),
                   passed ? metText(goal, examination.measured) : joined(misses, " "));
    return {goal.text, passed ? goal.points : 0, goal.points,
            passed,    joined(details, " "),     passed ? "" : goal.hint};
}

} // namespace

double Grade::score() const {
    return sumOf(tests, &GradedTest::score);
}

double Grade::maxScore() const {
    return sumOf(tests, &GradedTest::maxScore);
}

std::string Grade::scoreText() const {
    return fmt::format("{:g} of {}", score(), pointsText(maxScore()));
}

std::string Grade::reason() const {
    const auto failed = std::ranges::find(tests, false, &GradedTest::passed);
    return failed == tests.end() ? "Every goal is met." : failed->output;
}

std::vector<GradedTest> testsOf(const Exercise& exercise, const Examination& examination,
                                Terms terms) {
    std::vector<GradedTest> tests{
        {.name = "Give the right result.",
         .passed = examination.isCorrect(),
         .output = examination.isCorrect()
                       ? fmt::format("It is right in every case, with no race and no access out of "
                                     "bounds. The goals are measured with {}.",
                                     differingValues(exercise.cases.back(), {}))
                       : examination.fault,
         .hint = examination.hint}};
    for (const Goal& goal : exercise.goals) {
        tests.push_back(testOf(goal, examination));
    }
    if (!exercise.hasTimedGoal() && examination.details.contains(Measure::SpeedUp)) {
        tests.push_back({.name = "Run on a real device.",
                         .passed = examination.measured.contains(Measure::SpeedUp),
                         .output = examination.details.at(Measure::SpeedUp)});
    }
    for (GradedTest& test : tests) {
        for (std::string* prose : {&test.name, &test.output, &test.hint}) {
            *prose = inTerms(withPlaceholders(*prose), terms);
        }
    }
    return tests;
}

} // namespace stridescope
