#include "core/teach/judge.h"

#include "core/explain/comparison.h"
#include "core/explain/run_variation.h"
#include "core/model/strings.h"
#include "core/model/units.h"
#include "core/teach/stand_in.h"
#include "core/text/findings.h"
#include "core/text/run_text.h"

#include <fmt/format.h>

namespace stridescope {

namespace {

struct Found {
    std::size_t point = 0;
    Estimate estimate;
    std::string figure; ///< With its unit.
    std::string label;
};

std::optional<std::size_t> pointAt(const RunRecord& record, const Params& at) {
    std::vector<std::size_t> left;
    for (std::size_t i = 0; i < record.points.size(); ++i) {
        left.push_back(i);
    }
    for (const auto& [key, wanted] : at) {
        const auto valueAt = [&, name = key](std::size_t i) {
            const Value* value = record.points[i].params.find(name);
            return value ? *value : Value("");
        };
        Value value = wanted;
        if (!left.empty() && (wanted == Value("smallest") || wanted == Value("largest"))) {
            const auto ends = std::ranges::minmax(left, {}, valueAt);
            value = valueAt(wanted == Value("smallest") ? ends.min : ends.max);
        }
        std::erase_if(left, [&](std::size_t i) { return valueAt(i) != value; });
    }
    return left.empty() ? std::nullopt : std::optional(left.front());
}

std::optional<Found> sampleFigure(const Point& point, const std::string& key) {
    if (key == "median_s") {
        return Found{0, estimateOf(point, point.medianSeconds, Metric::Follows::Time),
                     formatSeconds(point.medianSeconds), "median time"};
    }
    if (point.samplesSeconds.size() < 2 || !point.cv) {
        return std::nullopt;
    }
    // These describe the very samples that were taken, so they have no spread of their own.
    const auto exactly = [](double value) { return Estimate{value, value, value, true}; };
    if (key == "cv") {
        return Found{0, exactly(*point.cv), formatPercent(*point.cv), "variation"};
    }
    const auto ends = std::ranges::minmax(point.samplesSeconds);
    const double seconds = key == "fastest_s" ? ends.min : ends.max;
    return Found{0, exactly(seconds), formatSeconds(seconds),
                 key == "fastest_s" ? "fastest sample" : "slowest sample"};
}

/// Throws the reason, as a sentence, where the run lacks the figure.
Found read(const RunRecord& record, const Reading& reading) {
    const std::optional<std::size_t> place = pointAt(record, reading.at);
    if (!place) {
        throw std::domain_error("The run does not have the point that this step asks about.");
    }
    const Point& point = record.points[*place];
    if (!point.ok()) {
        throw std::domain_error(
            fmt::format("There is no result at {}. {}", placeText(record, point), point.reason));
    }
    const std::vector<Metric>& metrics = record.start.labels.metrics;
    const Metric metric = reading.metric.empty() && !metrics.empty()
                              ? metrics.front()
                              : describeMetric(record, reading.metric);
    std::optional<Found> found;
    if (std::ranges::count(sampleFigures, metric.key) > 0) {
        found = sampleFigure(point, metric.key);
    } else if (const double* figure = point.metrics.find(metric.key)) {
        found = {0, estimateOf(point, *figure, metric.follows),
                 formatFigure(*figure) + " " + metric.unit, lowerCase(metric.label)};
    }
    if (!found || found->estimate.value <= 0) {
        throw std::domain_error(fmt::format("The run has no {} above 0 at {}.",
                                            lowerCase(metric.label), placeText(record, point)));
    }
    found->point = *place;
    return *found;
}

std::string filled(std::string_view text,
                   const std::array<std::string, placeholders.size()>& values) {
    // In one pass, so that a device's name is never taken for a placeholder.
    std::string result;
    while (!text.empty()) {
        const auto* name = std::ranges::find_if(
            placeholders, [&](const char* each) { return text.starts_with(each); });
        const bool found = name != placeholders.end();
        result +=
            found ? std::string_view(values.at(name - placeholders.begin())) : text.substr(0, 1);
        text.remove_prefix(found ? std::string_view(*name).size() : 1);
    }
    return std::string(trimmed(result));
}

std::string brief(double number) {
    return number >= 100 && number < 1e7 ? fmt::format("{:.0f}", number)
                                         : fmt::format("{:.3g}", number);
}

std::string figuresText(const RunRecord& record, const Found& a, const std::optional<Found>& b,
                        const Estimate& ratio) {
    const auto one = [&](const Found& found) {
        const Point& point = record.points[found.point];
        std::vector<std::string> parts;
        if (b && a.point != b->point) {
            parts.push_back(placeText(record, point));
        }
        if (!b || a.label != b->label) {
            parts.push_back(found.label);
        }
        for (const std::string& flag : point.flags) {
            parts.push_back("flagged " + inQuotes(flag));
        }
        return fmt::format("{} ({})", found.figure, joined(parts, "; "));
    };
    const std::string spread =
        brief(ratio.low) != brief(ratio.high)
            ? fmt::format(", and could be from {} to {} given how much the samples vary",
                          brief(ratio.low), brief(ratio.high))
            : "";
    return fmt::format(
        "{} on {}: {}{}{}.", record.start.recording ? "Recorded" : "Measured", devicesText(record),
        one(a), b ? fmt::format(" and {}. The ratio is {}", one(*b), brief(ratio.value)) : "",
        spread);
}

std::vector<std::size_t> possibleAnswers(const LessonStep& step, const Estimate& ratio) {
    std::vector<std::size_t> possible;
    double from = 0;
    for (std::size_t i = 0; i < step.answers.size(); ++i) {
        const double below =
            step.answers[i].below.value_or(std::numeric_limits<double>::infinity());
        if (!ratio.hasSpread || (ratio.high >= from && ratio.low < below)) {
            possible.push_back(i);
        }
        from = below;
    }
    return possible;
}

/// The factor, either way, by which a change in the machine's speed may have moved a ratio.
Estimate driftBetween(const RunRecord& record, const Found& a, const Found& b) {
    const Point& first = record.points[a.point];
    const Point& second = record.points[b.point];
    if (a.point == b.point || !(first.has(flags::drift) || second.has(flags::drift))) {
        return {1, 1, 1, true};
    }
    const Estimate machine = RunVariation(record, record).machineRatio(first, second);
    const double factor = std::max(machine.high, 1 / machine.low);
    return {1, 1 / factor, factor, true};
}

} // namespace

StepOutcome judge(const LessonStep& step, const RunRecord& record) {
    // "largest" would name another point than the step means.
    if (!record.end.complete) {
        return {.text = "The run did not finish, so there is no answer. Run it again."};
    }
    Found a;
    std::optional<Found> b;
    try {
        a = read(record, step.a);
        b = step.b ? std::optional(read(record, *step.b)) : std::nullopt;
    } catch (const std::domain_error& reason) {
        return {.text = reason.what()};
    }
    const Estimate ratio = b ? a.estimate / b->estimate / driftBetween(record, a, *b) : a.estimate;
    StepOutcome outcome{.possible = possibleAnswers(step, ratio),
                        .figures = figuresText(record, a, b, ratio),
                        .point =
                            step.pictured == LessonStep::Pictured::B && b ? b->point : a.point};
    if (outcome.possible.empty()) {
        return {.text = "The results do not match any of the answers."};
    }
    if (outcome.possible.size() > 1) {
        const std::string between =
            step.number ? ""
                        : fmt::format(" between {} and {}",
                                      inQuotes(step.answers[outcome.possible.front()].text),
                                      inQuotes(step.answers[outcome.possible.at(1)].text));
        outcome.text =
            ratio.hasSpread
                ? fmt::format("The measurements vary too much to decide{}.{}", between,
                              record.start.recording ? ""
                                                     : " Close other programs, and run it again.")
                : "There are too few samples to decide.";
        return outcome;
    }
    const Answer& answer = step.answers[outcome.possible.front()];
    outcome.answer = outcome.possible.front();
    outcome.showsEffect = answer.effect;
    outcome.value = ratio.value;
    std::vector<std::string> findings;
    findings.reserve(record.end.findings.size());
    for (const Finding& finding : record.end.findings) {
        findings.push_back(findingText(record, finding));
    }
    const bool onCpu = isFromCpu(record);
    outcome.text =
        filled(onCpu && !answer.cpuExplanation.empty() ? answer.cpuExplanation : answer.explanation,
               {a.figure, b ? b->figure : "", brief(ratio.value), devicesText(record),
                joined(findings, " ")});
    return outcome;
}

Match matchOf(const LessonStep& step, const StepPrediction& prediction, const RunRecord& record) {
    const auto agrees = [&](const StepOutcome& outcome) {
        const double* number = std::get_if<double>(&prediction);
        return outcome.answer &&
               (number && step.number ? std::max(*number / outcome.value,
                                                 outcome.value / *number) <= step.number->within
                                      : prediction == StepPrediction(*outcome.answer));
    };
    const StepOutcome outcome = judge(step, record);
    if (!outcome.answer || agrees(outcome)) {
        return outcome.answer ? Match::Yes : Match::None;
    }
    const bool isRightOnGpu = std::ranges::any_of(step.recordings, [&](const RunRecord& other) {
        return !isFromCpu(other) && agrees(judge(step, other));
    });
    return isFromCpu(record) && isRightOnGpu ? Match::OnGpu : Match::No;
}

std::string predictionText(const LessonStep& step, const StepPrediction& prediction) {
    const double* number = std::get_if<double>(&prediction);
    return number ? std::string(trimmed(brief(*number) + " " + step.number.value().unit))
                  : step.answers.at(std::get<std::size_t>(prediction)).text;
}

std::string answerText(const LessonStep& step, const StepOutcome& outcome) {
    return predictionText(step,
                          step.number ? StepPrediction(outcome.value) : outcome.answer.value());
}

std::vector<std::string> doubtsAbout(const LessonStep& step, const SharedCatalogue& catalogue) {
    std::vector<std::string> doubts;
    if (step.measures() && !step.number && step.answers.size() < 3) {
        doubts.emplace_back("It has only two answers, so it is easy to guess.");
    }
    if (!step.recordings.empty() && !recordingWithEffect(step)) {
        doubts.emplace_back("No recording of it gives an intended answer.");
    }
    if (step.measures() && step.needsGpu && !recordedGpuFor(step, catalogue)) {
        doubts.emplace_back("It needs a GPU and has no recording of one, so a student without a "
                            "GPU cannot answer it.");
    }
    return doubts;
}

} // namespace stridescope
