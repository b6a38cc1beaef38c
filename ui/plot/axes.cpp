#include "ui/plot/axes.h"

#include "core/model/units.h"

#include <fmt/format.h>

#include <cmath>

namespace stridescope {
namespace {

/// The smallest of 1, 2 and 5 times a power of ten that is at least `rough`.
double roundStep(double rough) {
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (factor * decade >= rough * (1 - 1e-9)) {
            return factor * decade;
        }
    }
    return 10 * decade;
}

Tick tickAt(double value) {
    return {value, fmt::format("{:.6g}", value)};
}

/// A few sorted numbers with very uneven steps. A line to scale would crowd most of them, and
/// suggest values between the others.
bool isHandPicked(Values values) {
    values.erase(std::unique(values.begin(), values.end()), values.end());
    std::vector<std::int64_t> steps;
    for (std::size_t i = 1; i < values.size(); ++i) {
        steps.push_back(*numberIn(values[i]) - *numberIn(values[i - 1]));
    }
    return steps.size() > 2 && steps.size() < 12 &&
           std::ranges::max(steps) / 5 >= std::ranges::min(steps);
}

std::string titleOf(const Parameter& parameter) {
    if (parameter.kind == Kind::Magnitude) {
        return fmt::format("{} magnitude (log₂ of {})", parameter.label, parameter.unit);
    }
    return parameter.unit.empty() || parameter.unit == parameter.key
               ? parameter.label
               : fmt::format("{} ({})", parameter.label, parameter.unit);
}

} // namespace

double Axis::fraction(double value) const {
    return logarithmic ? std::log(std::max(value, min / 2) / min) / std::log(max / min)
                       : (value - min) / (max - min);
}

Axis figureAxis(std::string title, double lowest, double highest, bool logarithmic, int ticks) {
    Axis axis{.title = std::move(title),
              .logarithmic = logarithmic && lowest > 0 && highest >= lowest};
    if (axis.logarithmic) {
        axis.min = lowest / 1.4;
        axis.max = highest * 1.5;
        const bool wide = axis.max / axis.min > 2000;
        for (auto power = static_cast<int>(std::floor(std::log10(axis.min)));
             power <= std::log10(axis.max); ++power) {
            for (const double factor : {1.0, 2.0, 5.0}) {
                const double value = factor * std::pow(10, power);
                if (value >= axis.min && value <= axis.max && (!wide || factor == 1)) {
                    axis.ticks.push_back(tickAt(value));
                }
            }
        }
        return axis;
    }
    const double top = highest > 0 ? highest * 1.08 : 1;
    const double step = roundStep(top / (ticks + 1));
    axis.max = top;
    for (int i = 0; i * step <= top; ++i) {
        axis.ticks.push_back(tickAt(i * step));
    }
    return axis;
}

ParameterAxis::ParameterAxis(const Parameter& parameter, Values values, bool evenly)
    : m_axis{.title = titleOf(parameter)} {
    const bool numeric =
        std::ranges::all_of(values, [](const Value& value) { return numberIn(value) != nullptr; });
    if (numeric) {
        std::sort(values.begin(), values.end());
    }
    if (values.empty()) {
        return;
    }
    if (evenly || !numeric || (parameter.kind == Kind::Integer && isHandPicked(values)) ||
        values.front() == values.back()) {
        for (const Value& value : values) {
            const auto place = static_cast<double>(m_places.size());
            if (m_places.emplace(value, place).second) {
                m_axis.ticks.push_back({place, displayText(parameter, value)});
            }
        }
        m_axis.min = -0.5;
        m_axis.max = static_cast<double>(m_places.size()) - 0.5;
        return;
    }

    const std::int64_t first = *numberIn(values.front());
    const std::int64_t last = *numberIn(values.back());
    const auto addTick = [&](std::int64_t number) {
        m_axis.ticks.push_back({static_cast<double>(number), displayText(parameter, number)});
    };
    constexpr double margin = 0.025;
    m_axis.logarithmic = parameter.doubles() && first > 0 && last / 4 >= first;
    if (m_axis.logarithmic) {
        const double room =
            std::pow(static_cast<double>(last) / static_cast<double>(first), margin);
        m_axis.min = static_cast<double>(first) / room;
        m_axis.max = static_cast<double>(last) * room;
        for (std::int64_t power = floorLog2(ceilPow2(first)); power <= floorLog2(last); ++power) {
            addTick(pow2(power));
        }
    } else {
        const double span = static_cast<double>(last) - static_cast<double>(first);
        m_axis.min = static_cast<double>(first) - margin * span;
        m_axis.max = static_cast<double>(last) + margin * span;
        const auto step = static_cast<std::int64_t>(roundStep(std::max(1.0, span / 40)));
        for (std::int64_t number = first / step * step; number <= last; number += step) {
            if (number >= first) {
                addTick(number);
            }
        }
    }
}

double ParameterAxis::place(const Value& value) const {
    return isEven() ? m_places.at(value) : static_cast<double>(std::get<std::int64_t>(value));
}

} // namespace stridescope
