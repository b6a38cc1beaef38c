#include "core/language/parameter_lines.h"

#include "core/model/scope.h"
#include "core/model/strings.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <algorithm>

namespace stridescope {
namespace {

/// A range with more values than this doubles.
constexpr std::int64_t mostSteps = 256;

/// Gives an error in a value the line that holds it.
template <class Read>
auto onLine(int line, const Read& read) {
    try {
        return read();
    } catch (const InputError& error) {
        const std::string message = error.what();
        throw SourceError(line, message + (message.ends_with('.') ? "" : "."));
    }
}

std::int64_t quantity(TokenSpan tokens, int line) {
    return onLine(line, [&] { return parseQuantity(spelled(tokens)); });
}

void readChoices(Parameter& parameter, TokenSpan values, int line) {
    parameter.kind = Kind::Choice;
    for (const TokenSpan word : splitAtCommas(values)) {
        if (word.size() != 1 || !word[0].isWord() || word[0].text != lowerCase(word[0].text) ||
            std::ranges::count(parameter.choices, word[0].text) > 0) {
            throw SourceError(line,
                              "A list of choices must hold different words in small letters.");
        }
        parameter.choices.push_back(word[0].text);
    }
}

void readNumbers(Parameter& parameter, TokenSpan values, int line) {
    Cursor cursor(values, line);
    if (const TokenSpan first = cursor.until({".."}); cursor.accept("..")) {
        parameter.min = quantity(first, line);
        parameter.max = quantity(cursor.rest(), line);
    } else {
        for (const TokenSpan value : splitAtCommas(values)) {
            parameter.listed.emplace_back(quantity(value, line));
        }
        std::ranges::sort(parameter.listed);
        if (parameter.listed.empty() ||
            std::ranges::adjacent_find(parameter.listed) != parameter.listed.end()) {
            cursor.fail("The list must name at least one value, and each only once.");
        }
        parameter.min = *numberIn(parameter.listed.front());
        parameter.max = *numberIn(parameter.listed.back());
    }
    if (parameter.min > parameter.max || parameter.max > pow2(60)) {
        cursor.fail("A range must begin with its smaller end, and no value may be above 2^60.");
    }
    parameter.kind = parameter.listed.empty() && parameter.max - parameter.min < mostSteps
                         ? Kind::Integer
                         : Kind::Count;
}

std::function<Value(const Scope&)> presetOf(const Parameter& parameter, TokenSpan tokens, int line,
                                            const Abbreviations& abbreviations) {
    const auto isFact = [](const Token& token) {
        return std::ranges::count(factNames, token.text) > 0;
    };
    if (std::ranges::any_of(tokens, isFact) && parameter.listed.empty() &&
        parameter.kind != Kind::Choice) {
        return
            [formula = abbreviations.formula(tokens, line, {factNames.begin(), factNames.end()})](
                const Scope& scope) { return formula(valuesOf(factsOf(scope))); };
    }
    const Value usual =
        parameter.kind == Kind::Choice ? Value(spelled(tokens)) : Value(quantity(tokens, line));
    try {
        return always(checkedValue(parameter, usual));
    } catch (const InputError&) {
        throw SourceError(line, fmt::format("The default of {} must be {}.", parameter.key,
                                            domainText(parameter)));
    }
}

Parameter& declared(Parameters& parameters, std::string_view key, int line) {
    const auto found = std::ranges::find(parameters, trimmed(key), &Parameter::key);
    if (found == parameters.end()) {
        throw SourceError(line, inQuotes(trimmed(key)) + " is not a parameter.");
    }
    return *found;
}

/// The text before the first `mark`, and that after it.
std::pair<std::string_view, std::string_view> splitOnce(std::string_view text,
                                                        std::string_view mark) {
    const std::size_t place = text.find(mark);
    return {trimmed(text.substr(0, place)),
            place == std::string_view::npos ? "" : trimmed(text.substr(place + mark.size()))};
}

/// Reads "rows = 1,2; cols = 4..64", and keeps the values as they were typed.
Keyed<std::string> assignments(std::string_view prose, int line, Parameters& parameters) {
    Keyed<std::string> texts;
    for (const std::string_view part : split(prose, ';')) {
        const auto assignment = splitOnce(part, "=");
        const Parameter& parameter = declared(parameters, assignment.first, line);
        onLine(line, [&] { return parseValues(parameter, assignment.second); });
        texts.set(parameter.key, std::string(assignment.second));
    }
    return texts;
}

} // namespace

std::int64_t numberOf(const Parameter& parameter, const Value& value) {
    return numberIn(value)
               ? *numberIn(value)
               : std::ranges::find(parameter.choices, plainText(value)) - parameter.choices.begin();
}

DeviceFacts factsOf(const Scope& scope) {
    return scope.devices().empty() ? DeviceFacts{} : factsOf(scope.device());
}

Parameter readParameter(const std::string& name, Cursor& cursor, const Header& header,
                        const Abbreviations& abbreviations) {
    const int line = cursor.peek().line;
    Parameter parameter{.key = cursor.accept("as") ? spelled(cursor.until({"="})) : name};
    const auto isPlain = [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '-' ||
               letter == '_';
    };
    if (parameter.key.empty() || parameter.key.starts_with('-') ||
        (parameter.key != name && !std::ranges::all_of(parameter.key, isPlain))) {
        cursor.fail("After \"as\" comes the name of the flag, as in \"param TILE as tile-size\".");
    }
    if (isReservedName(name) || isReservedName(parameter.key) ||
        findParameter(header.parameters, parameter.key)) {
        cursor.fail(inQuotes(isReservedName(name) ? name : parameter.key) +
                    " already has a meaning in Stridescope. Choose another name for this "
                    "parameter.");
    }
    cursor.expect("=");
    const TokenSpan preset = cursor.until({"in"});
    if (!cursor.accept("in")) {
        cursor.fail("A parameter needs its values, as in \"n = 256 in 32..4096\" or \"TILE = 16 in "
                    "8,16,32\".");
    }
    const TokenSpan values = cursor.until({"upto"});
    !values.empty() && values.front().isWord() ? readChoices(parameter, values, line)
                                               : readNumbers(parameter, values, line);
    parameter.label = parameter.key;
    parameter.help = fmt::format("The parameter {} of the kernel file.", parameter.key);
    parameter.preset = presetOf(parameter, preset, line, abbreviations);
    if (cursor.accept("upto")) {
        if (!parameter.listed.empty() || parameter.kind == Kind::Choice) {
            cursor.fail("Only a range can have a limit with \"upto\".");
        }
        parameter.ceiling = [formula = abbreviations.formula(cursor.rest(), line, header.names),
                             above = header.parameters.size()](const Scope& scope) {
            std::vector<std::int64_t> known = valuesOf(factsOf(scope));
            for (const Parameter& other : std::span(scope.parameters()).first(above)) {
                known.push_back(numberOf(other, scope.value(other.key)));
            }
            return Limit{formula(known), "it cannot be more than " + formula.text()};
        };
    }
    return parameter;
}

void readAbout(std::string_view prose, int line, Parameters& parameters) {
    const auto [key, text] = splitOnce(prose, ":");
    Parameter& parameter = declared(parameters, key, line);
    const std::vector<std::string_view> parts = split(text, '|');
    if (parts.size() < 2 || parts.size() > 3 || trimmed(parts.front()).empty()) {
        throw SourceError(line, "An about line is written as \"about NAME: LABEL | HELP\", or as "
                                "\"about NAME: LABEL | UNIT | HELP\".");
    }
    parameter.label = trimmed(parts.front());
    parameter.unit = parts.size() == 3 ? trimmed(parts[1]) : "";
    parameter.help = trimmed(parts.back());
}

void readSweep(std::string_view prose, int line, Header& header) {
    const auto [axis, series] = splitOnce(prose, " by ");
    const auto assignment = splitOnce(axis, "=");
    Parameter& parameter = declared(header.parameters, assignment.first, line);
    header.axis = parameter.key;
    header.series = series.empty() ? "" : declared(header.parameters, series, line).key;
    if (header.series == header.axis) {
        throw SourceError(line, header.axis + " cannot be both the x axis and the series.");
    }
    if (!assignment.second.empty()) {
        parameter.sweep = [values = onLine(line, [&] {
                               return parseValues(parameter, assignment.second);
                           })](const Scope&) { return values; };
    }
}

void readSmallCase(std::string_view prose, int line, Header& header) {
    for (const auto& [key, text] : assignments(prose, line, header.parameters)) {
        header.smallCase.set(key,
                             parseValues(*findParameter(header.parameters, key), text).front());
    }
}

void readRecordedSweep(std::string_view prose, int line, Header& header) {
    header.recorded.push_back({Coverage::Full, assignments(prose, line, header.parameters)});
}

} // namespace stridescope
