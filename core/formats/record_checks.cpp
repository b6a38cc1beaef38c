#include "core/formats/record_checks.h"

#include "core/model/errors.h"
#include "core/model/limits.h"
#include "core/model/plausibility.h"
#include "core/model/statistics.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace stridescope {

namespace {

void checkValue(const Experiment* experiment, const std::string& key, const Value& value) {
    const Parameter* parameter = experiment ? findParameter(experiment->parameters, key) : nullptr;
    const std::int64_t* number = numberIn(value);
    // A choice may be one that a later version added.
    if (parameter && (parameter->kind != Kind::Choice || number)) {
        checkedValue(*parameter, value);
    } else if (number && (*number < -pow2(60) || *number > pow2(60))) {
        throw InputError(fmt::format("{} is beyond the limit of 2^60", key));
    }
}

void checkStart(const Experiment* experiment, const RunStarted& start) {
    checkPointCount(start.xValues.size());
    for (const Value& value : start.xValues) {
        checkValue(experiment, start.request.x, value);
    }
    for (const auto& [key, values] : start.request.values) {
        checkPointCount(values.size());
        for (const Value& value : values) {
            checkValue(experiment, key, value);
        }
    }
}

Point workedOutAgain(const Point& saved, const Experiment* experiment) {
    Point point{.params = saved.params, .bytes = saved.bytes, .medianSeconds = saved.medianSeconds};
    if (!saved.samplesSeconds.empty()) {
        point.medianSeconds = median(saved.samplesSeconds);
        point.cv = variationCoefficient(saved.samplesSeconds);
    }
    if (point.bytes <= 0) {
        return point;
    }
    point.metrics = saved.metrics;
    point.metrics.set(figures::bandwidth,
                      static_cast<double>(point.bytes) / point.medianSeconds / 1e9);
    const auto isGiven = [&](const Parameter& parameter) {
        return point.params.contains(parameter.key) || parameter.unspoken;
    };
    if (experiment && experiment->derive && std::ranges::all_of(experiment->parameters, isGiven)) {
        experiment->derive(point);
    }
    return point;
}

/// True where a figure had to be replaced. A script may have rounded them, so 1% is let pass.
bool correct(Point& saved, const Point& right) {
    bool changed = false;
    const auto agreed = [&](double figure, double truth, double slack = 0) {
        const bool agrees = std::abs(figure - truth) <= 0.01 * std::abs(truth) + slack;
        changed = changed || !agrees;
        return agrees ? figure : std::clamp(truth, 1e-30, 1e30);
    };
    saved.medianSeconds = agreed(saved.medianSeconds, right.medianSeconds);
    if (saved.cv && right.cv) {
        saved.cv = agreed(*saved.cv, *right.cv, 0.005);
    }
    for (const auto& [key, truth] : right.metrics) {
        if (const double* figure = saved.metrics.find(key)) {
            saved.metrics.set(key, agreed(*figure, truth));
        }
    }
    return changed;
}

} // namespace

void checkPointCount(std::size_t count) {
    if (count > limits::pointsPerRun) {
        throw InputError(fmt::format("it has more points than the limit of {}",
                                     formatCount(limits::pointsPerRun)));
    }
}

void EventChecker::check(const Event& event) {
    if (std::holds_alternative<Searching>(event)) {
        return;
    }
    const auto* started = std::get_if<RunStarted>(&event);
    if ((started != nullptr) == m_head.has_value()) {
        throw InputError(started ? "the run starts twice"
                                 : "an event comes before the run's start");
    }
    if (started) {
        checkStart(m_catalogue->find(started->request.experiment), *started);
        m_head = RunRecord{.start = *started};
        m_axes = m_head->axisKeys();
    } else if (const auto* point = std::get_if<Point>(&event)) {
        checkPoint(*point);
    }
}

void EventChecker::checkPoint(const Point& point) {
    const std::size_t place = m_points;
    checkPointCount(++m_points);
    m_samples += std::ssize(point.samplesSeconds);
    if (m_samples > limits::samplesPerRun) {
        throw InputError(fmt::format("it has more samples than the limit of {}",
                                     formatCount(limits::samplesPerRun)));
    }
    const Experiment* experiment = m_catalogue->find(m_head->start.request.experiment);
    try {
        for (const auto& [key, value] : point.params) {
            checkValue(experiment, key, value);
        }
    } catch (const InputError& error) {
        throw InputError(fmt::format("points[{}]: {}", place, error.what()));
    }
    if (place == 0) {
        m_head->points.push_back(point);
    }
    const Params& first = m_head->points.front().params;
    const auto lacks = [&](const std::string& key) { return !point.params.contains(key); };
    if (point.params.size() != first.size() || std::ranges::any_of(m_axes, lacks) ||
        std::ranges::any_of(first, lacks, &Params::Entry::first)) {
        throw InputError(
            fmt::format("points[{}].params does not hold the run's parameters", place));
    }
}

void checkRecord(const RunRecord& record, const Catalogue& catalogue) {
    EventChecker checker(catalogue);
    checker.check(record.start);
    for (const Point& point : record.points) {
        checker.check(point);
    }
}

void checkFigures(RunRecord& record, const Catalogue& catalogue) {
    const Experiment* experiment = catalogue.find(record.start.request.experiment);
    std::int64_t corrected = 0;
    for (Point& point : record.points) {
        if (!point.ok()) {
            continue;
        }
        if (correct(point, workedOutAgain(point, experiment))) {
            ++corrected;
            point.addFlag(flags::unverified);
        }
        flagIfBeyondDevice(record.start, point);
    }
    if (corrected > 0) {
        record.notes.emplace_back(CorrectedFigures{corrected});
    }
}

void inferRequest(RunRecord& record) {
    Request& request = record.start.request;
    if (!request.x.empty() || record.points.empty() || record.points.front().params.empty()) {
        return;
    }
    const std::string& usual = record.start.labels.defaultAxis;
    const Params& first = record.points.front().params;
    for (const auto& [key, ignored] : first) {
        Values values;
        std::set<Value> seen;
        for (const Point& point : record.points) {
            const Value* value = point.params.find(key);
            if (value && seen.insert(*value).second) {
                values.push_back(*value);
            }
        }
        if (values.size() > 1 && (request.x.empty() || key == usual)) {
            request.x = key;
        }
        if (describeParameter(record, key).mirrors.empty()) {
            request.values.set(key, values);
        }
    }
    if (request.x.empty()) {
        request.x = first.contains(usual) ? usual : first.begin()->first;
    }
    record.start.plannedPoints = std::ssize(record.points);
}

} // namespace stridescope
