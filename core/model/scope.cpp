#include "core/model/scope.h"

#include "core/model/units.h"

#include <fmt/format.h>

namespace stridescope {

Scope::Scope(const Parameters& parameters, const Devices& devices, Params given)
    : m_parameters(&parameters), m_devices(&devices), m_given(std::move(given)) {}

std::optional<std::int64_t> Scope::given(NumberKey key) const {
    const Value* value = m_given.find(key.name);
    return value ? std::optional(std::get<std::int64_t>(*value)) : std::nullopt;
}

Value Scope::value(std::string_view key) const {
    if (const Value* given = m_given.find(key)) {
        return *given;
    }
    if (const Value* known = m_defaults.find(key)) {
        return *known;
    }
    const Parameter* parameter = findParameter(*m_parameters, key);
    if (!parameter) {
        throw std::logic_error("undeclared parameter " + std::string(key));
    }
    Value value = parameter->preset ? parameter->preset(*this) : Value(parameter->choices.at(0));
    const std::int64_t* number = numberIn(value);
    // A mirror must tell the truth about its partner, even past a limit.
    if (number && parameter->mirrors.empty() && parameter->zeroWord.empty()) {
        const std::int64_t limit = highest(*parameter);
        const std::int64_t fitting = parameter->doubles() ? floorPow2(limit) : limit;
        value = std::max(*number > limit ? fitting : *number, lowest(*parameter));
    }
    m_defaults.set(key, value);
    return value;
}

Params Scope::all() const {
    Params params;
    for (const Parameter& parameter : *m_parameters) {
        params.set(parameter.key, value(parameter.key));
    }
    return params;
}

std::int64_t Scope::lowest(const Parameter& parameter) const {
    return parameter.floor ? std::max(parameter.min, parameter.floor(*this).value) : parameter.min;
}

std::int64_t Scope::highest(const Parameter& parameter) const {
    const std::int64_t highest =
        parameter.ceiling ? std::min(parameter.max, parameter.ceiling(*this).value) : parameter.max;
    return parameter.kind == Kind::PowerOfTwo ? floorPow2(highest) : highest;
}

std::string Scope::limitProblem() const {
    // Values that the user gave come first: a default past a limit is only their consequence.
    for (const bool wasGiven : {true, false}) {
        for (const Parameter& parameter : *m_parameters) {
            std::string problem =
                m_given.contains(parameter.key) == wasGiven ? limitProblem(parameter) : "";
            if (!problem.empty()) {
                return problem;
            }
        }
    }
    return {};
}

std::string Scope::limitProblem(const Parameter& parameter) const {
    const Value current = value(parameter.key);
    const auto sentence = [&](std::string_view side, const Limit& limit) {
        return fmt::format("{} {} is {} the limit of {}: {}.", parameter.key,
                           valuesText(parameter, {current}), side,
                           valuesText(parameter, {limit.value}), limit.reason);
    };
    if (parameter.ceiling && current > Value(parameter.ceiling(*this).value)) {
        return sentence("above", parameter.ceiling(*this));
    }
    if (parameter.floor && current < Value(parameter.floor(*this).value)) {
        return sentence("below", parameter.floor(*this));
    }
    return {};
}

std::vector<Note> Scope::reducedDefaults() const {
    std::vector<Note> notes;
    for (const Parameter& parameter : *m_parameters) {
        if (!parameter.ceiling || m_given.contains(parameter.key)) {
            continue;
        }
        const auto used = std::get<std::int64_t>(value(parameter.key));
        const auto wanted = std::get<std::int64_t>(parameter.preset(*this));
        if (used < wanted) {
            notes.emplace_back(ReducedDefault{parameter.key, parameter.kind, false, wanted, used,
                                              parameter.ceiling(*this).reason});
        }
    }
    return notes;
}

} // namespace stridescope
