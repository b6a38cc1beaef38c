#include "core/model/recorded_points.h"

#include <cmath>
#include <numeric>
#include <set>
#include <span>

namespace stridescope {
namespace {

/// In doublings. Another choice is a larger change than the next value of any slider.
double distanceBetween(const Parameter& parameter, const Value& a, const Value& b) {
    if (!numberIn(a) || !numberIn(b)) {
        return a == b ? 0 : 8;
    }
    const auto place = [&](const Value& value) {
        const auto number = static_cast<double>(*numberIn(value));
        return parameter.kind == Kind::Magnitude ? number : std::log2(std::max(number, 0.5));
    };
    return std::abs(place(a) - place(b));
}

} // namespace

RecordedPoints::RecordedPoints(const Experiment& experiment, RecordedExperiment recorded)
    : m_experiment(&experiment), m_recorded(std::move(recorded)) {
    // Point by point, because a large recording does not fit in a cache. Until they are sorted, the
    // values are numbered as they come.
    m_columns = listOf(experiment.parameters, [](const Parameter& each) { return Column{&each}; });
    std::vector<std::map<Value, std::uint32_t>> numbers(m_columns.size());
    for (const Point& point : m_recorded.points) {
        for (std::size_t i = 0; i < m_columns.size(); ++i) {
            const Value& value = point.params.at(m_columns[i].parameter->key);
            m_columns[i].places.push_back(
                numbers[i].try_emplace(value, numbers[i].size()).first->second);
        }
    }
    for (std::size_t i = 0; i < m_columns.size(); ++i) {
        Column& own = m_columns[i];
        std::vector<std::uint32_t> placeOf(numbers[i].size());
        for (const auto& [value, number] : numbers[i]) {
            placeOf[number] = static_cast<std::uint32_t>(own.values.size());
            own.values.push_back(value);
        }
        own.places = listOf(own.places, [&](std::uint32_t number) { return placeOf[number]; });
    }
    m_sorted.resize(m_recorded.points.size());
    std::iota(m_sorted.begin(), m_sorted.end(), 0);
    std::ranges::sort(m_sorted, [this](std::size_t a, std::size_t b) {
        const auto differing = std::ranges::find_if(
            m_columns, [&](const Column& each) { return each.places[a] != each.places[b]; });
        return differing != m_columns.end() && differing->places[a] < differing->places[b];
    });
}

const RecordedPoints::Column& RecordedPoints::column(std::string_view key) const {
    return *std::ranges::find(
        m_columns, key, [](const Column& each) -> std::string_view { return each.parameter->key; });
}

const Point* RecordedPoints::find(const Params& params) const {
    std::span<const std::size_t> left = m_sorted;
    for (const Column& each : m_columns) {
        left = std::ranges::equal_range(
            left, params.at(each.parameter->key), {},
            [&](std::size_t point) -> const Value& { return each.at(point); });
    }
    return left.empty() ? nullptr : &m_recorded.points[left.front()];
}

std::vector<double> RecordedPoints::distancesFrom(const Params& params) const {
    std::vector<double> distances(m_recorded.points.size());
    for (const auto& [key, wanted] : params) {
        const Column& own = column(key);
        std::vector<double> ofValue;
        for (const Value& value : own.values) {
            ofValue.push_back(distanceBetween(*own.parameter, value, wanted));
        }
        for (std::size_t point = 0; point < distances.size(); ++point) {
            distances[point] += ofValue[own.places[point]];
        }
    }
    return distances;
}

Values RecordedPoints::valuesOf(const std::string& key, const Params& fixed) const {
    const Column& own = column(key);
    const std::vector<double> distances = distancesFrom(fixed);
    std::vector<bool> occurs(own.values.size());
    for (std::size_t point = 0; point < distances.size(); ++point) {
        if (distances[point] == 0) {
            occurs[own.places[point]] = true;
        }
    }
    Values values;
    for (std::size_t place = 0; place < occurs.size(); ++place) {
        if (occurs[place]) {
            values.push_back(own.values[place]);
        }
    }
    const std::vector<std::string>& choices = own.parameter->choices;
    std::ranges::stable_sort(values, {}, [&](const Value& value) {
        return std::ranges::find(choices, plainText(value));
    });
    return values;
}

std::vector<std::uint64_t> RecordedPoints::groupsBy(const std::vector<std::string>& keys) const {
    std::vector<std::uint64_t> groups(m_recorded.points.size());
    for (const std::string& key : keys) {
        const Column& own = column(key);
        for (std::size_t point = 0; point < groups.size(); ++point) {
            groups[point] = groups[point] * own.values.size() + own.places[point];
        }
    }
    return groups;
}

std::map<std::uint64_t, RecordedPoints::Fullness>
RecordedPoints::fullness(const Wish& wish, const std::vector<std::uint64_t>& groups,
                         std::vector<bool> unwanted) const {
    for (const auto& [key, named] : wish.axes) {
        const Column& own = column(key);
        const std::set<Value> wanted(named.begin(), named.end());
        for (std::size_t point = 0; point < groups.size() && !wanted.empty(); ++point) {
            unwanted[point] = unwanted[point] || !wanted.contains(own.at(point));
        }
    }
    std::vector<std::string> series = wish.axes.keys();
    const std::size_t namedPoints = wish.axes.at(series.back()).size();
    series.pop_back();
    const std::vector<std::uint64_t> curves = groupsBy(series);
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> lengths;
    for (std::size_t point = 0; point < groups.size(); ++point) {
        if (!unwanted[point]) {
            ++lengths[{groups[point], curves[point]}];
        }
    }

    // Where no values are named, two points make a curve and four curves make a series.
    const std::size_t enoughPoints = wish.wantsAllCurves && namedPoints > 0 ? namedPoints : 2;
    std::size_t enough = enoughPoints;
    for (const std::string& key : series) {
        const std::size_t named = wish.axes.at(key).size();
        enough *= !wish.wantsAllCurves ? 1 : named > 0 ? named : 4;
    }
    std::map<std::uint64_t, Fullness> filled;
    for (const auto& [curve, length] : lengths) {
        auto& [longest, all] = filled[curve.first];
        longest = std::max(longest, std::min(length, enoughPoints));
        all = std::min(all + std::min(length, enoughPoints), enough);
    }
    return filled;
}

Params RecordedPoints::nearestCurves(const Wish& wish) const {
    const std::vector<double> firmDistances = distancesFrom(wish.fixed.only(wish.firm));
    const std::vector<double> distances = distancesFrom(wish.fixed);
    const std::vector<std::uint64_t> groups = groupsBy(wish.fixed.keys());
    const double least = std::ranges::min(firmDistances);
    const std::vector<bool> tooFar =
        listOf(firmDistances, [&](double distance) { return distance > least; });
    std::map<std::uint64_t, Fullness> filled = fullness(wish, groups, tooFar);
    std::optional<std::size_t> best;
    const auto rank = [&](std::size_t point) {
        return std::pair(filled[groups[point]], -distances[point]);
    };
    for (std::size_t point = 0; point < groups.size(); ++point) {
        if (!tooFar[point] &&
            (!best || (groups[point] != groups[*best] && rank(point) > rank(*best)))) {
            best = point;
        }
    }
    Params nearest;
    for (const auto& [key, wanted] : wish.fixed) {
        nearest.set(key, column(key).at(*best));
    }
    return nearest;
}

std::vector<Params> RecordedPoints::nearestPoints(const Params& params) const {
    Params own = params;
    for (const Parameter& parameter : m_experiment->parameters) {
        if (!parameter.mirrors.empty()) {
            own.erase(parameter.key);
        }
    }
    const std::vector<double> distances = distancesFrom(own);
    const double least = std::ranges::min(distances);
    const auto isNearest = [&](std::size_t point) { return distances[point] < least + 1e-9; };
    // Where several are as near, the first and the last lie on either side.
    std::vector<Params> nearest;
    for (const std::size_t point : {*std::ranges::find_if(m_sorted, isNearest),
                                    *std::find_if(m_sorted.rbegin(), m_sorted.rend(), isNearest)}) {
        Params& differing = nearest.emplace_back();
        for (const auto& [key, value] : own) {
            if (column(key).at(point) != value) {
                differing.set(key, column(key).at(point));
            }
        }
    }
    nearest.erase(std::unique(nearest.begin(), nearest.end()), nearest.end());
    return nearest;
}

} // namespace stridescope
