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

struct GoalOutcome {
    bool isMet = true;
    std::vector<std::string> sentences;
};

GoalOutcome outcomeOf(const std::vector<Condition>& conditions,
                      const Examination::Figures& figures) {
    GoalOutcome outcome;
    std::vector<std::string> details;
    for (const Condition& condition : conditions) {
        const auto value = figures.measured.find(condition.measure);
        const auto detail = figures.details.find(condition.measure);
        const bool hasDetail = detail != figures.details.end() && !detail->second.empty();
        const bool isMet = value != figures.measured.end() && condition.isMetBy(value->second);
        outcome.isMet = outcome.isMet && isMet;
        if (!isMet && (value != figures.measured.end() || !hasDetail)) {
            outcome.sentences.push_back(value == figures.measured.end()
                                            ? "It was not timed, because that needs a real GPU."
                                            : missedText(condition, value->second));
        }
        if (hasDetail && (!isMet || condition.measure == Measure::SpeedUp ||
                          condition.measure == Measure::Predicted)) {
            addIfNew(details, detail->second);
        }
    }
    if (outcome.isMet) {
        outcome.sentences.push_back(metText(conditions, figures.measured));
    }
    outcome.sentences.insert(outcome.sentences.end(), details.begin(), details.end());
    return outcome;
}

GradedTest testOf(const Goal& goal, const Examination& examination) {
    if (!examination.isCorrect()) {
        return {goal.text, 0, goal.points, false,
                examination.review.empty() ? "This counts only once the result is correct."
                                           : "This was not judged."};
    }
    const auto found = examination.kernels.find(goal.kernel);
    if (found == examination.kernels.end() && (!goal.conditions.empty() || !goal.kernel.empty())) {
        return {goal.text,
                0,
                goal.points,
                false,
                "The program launches no kernel " +
                    (goal.kernel.empty() ? "" : inQuotes(goal.kernel) + " ") +
                    "that writes to global memory.",
                goal.hint};
    }
    const Examination::Figures figures =
        found == examination.kernels.end() ? Examination::Figures() : found->second;
    GoalOutcome outcome = outcomeOf(goal.conditions, figures);
    if (const GoalOutcome other = outcomeOf(goal.alternative, figures);
        !outcome.isMet && !goal.alternative.empty() && other.isMet) {
        outcome = other;
    }
    return {goal.text,     outcome.isMet ? goal.points : 0, goal.points,
            outcome.isMet, joined(outcome.sentences, " "),  outcome.isMet ? "" : goal.hint};
}

} // namespace

double Grade::score() const {
    return sumOf(tests, &GradedTest::score);
}

double Grade::maxScore() const {
    return sumOf(tests, &GradedTest::maxScore);
}

std::string Grade::scoreText() const {
    return review.empty() ? fmt::format("{:g} of {}", score(), pointsText(maxScore()))
                          : "no score until a person has looked at it";
}

std::string Grade::reason() const {
    const auto failed = std::ranges::find(tests, false, &GradedTest::passed);
    return failed == tests.end() ? "Every goal is met." : failed->output;
}

const Grade& bestOf(const std::vector<Grade>& grades) {
    return *std::ranges::max_element(grades, {}, [](const Grade& grade) {
        return std::tuple(grade.score() == grade.maxScore(), !grade.review.empty(), grade.score(),
                          grade.tests.front().passed, grade.isAttempt);
    });
}

Grade gradeOf(const Exercise& exercise, const Examination& examination, Terms terms) {
    std::vector<GradedTest> tests{{.name = "Give the right result.",
                                   .passed = examination.isCorrect(),
                                   .output = examination.isCorrect()      ? examination.passed
                                             : examination.review.empty() ? examination.fault
                                                                          : examination.review,
                                   .hint = examination.hint}};
    for (const Goal& goal : exercise.goals) {
        tests.push_back(testOf(goal, examination));
    }
    if (const auto all = examination.kernels.find("");
        !exercise.hasTimedGoal() && all != examination.kernels.end() &&
        all->second.details.contains(Measure::SpeedUp)) {
        tests.push_back({.name = "Run on a real device.",
                         .passed = all->second.measured.contains(Measure::SpeedUp),
                         .output = all->second.details.at(Measure::SpeedUp)});
    }
    for (GradedTest& test : tests) {
        for (std::string* prose : {&test.name, &test.output, &test.hint}) {
            *prose = inTerms(withPlaceholders(*prose), terms);
        }
    }
    return {.tests = tests, .review = examination.review.empty() ? "" : tests.front().output};
}

} // namespace stridescope
