#include "core/teach/exercise_file.h"

#include "core/language/header_names.h"
#include "core/language/kernel_file.h"
#include "core/model/planner.h"
#include "core/model/real_number.h"
#include "core/model/strings.h"
#include "core/system/encoding.h"
#include "core/system/files.h"
#include "core/teach/text_key.h"
#include "resources/exercises/embedded.h"

#include <fmt/format.h>

#include <utility>

namespace stridescope {
namespace {

constexpr std::array builtInIds{"copy",   "matrix-add", "row-sums",  "transpose", "padding",
                                "layout", "reduction",  "histogram", "stencil",   "matmul"};
constexpr std::size_t mostItems = 20;

struct Line {
    int number = 0;
    std::string text;
};

using Lines = std::vector<Line>;

struct Sections {
    std::string title;
    std::string task;
    std::map<std::string, Lines> named; ///< Each begins with its heading.

    const Lines& required(const std::string& name) const {
        if (!named.contains(lowerCase(name))) {
            throw SourceError(0, "The exercise has no section \"## " + name + "\".");
        }
        return named.at(lowerCase(name));
    }
};

Sections sectionsOf(std::string_view text) {
    Sections sections;
    Lines* current = nullptr;
    bool inCode = false;
    int number = 0;
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        inCode = inCode != line.starts_with("```");
        if (!inCode && line.starts_with("## ")) {
            const std::string name = lowerCase(trimmed(line.substr(3)));
            if (name != "cases" && name != "goals" && name != "starter" && name != "reference") {
                throw SourceError(number, inQuotes(line) +
                                              " is not one of the sections Cases, Goals, Starter "
                                              "and Reference. Use ### for a heading in the task.");
            }
            if (sections.named.contains(name)) {
                throw SourceError(number, "The section " + inQuotes(line) + " comes twice.");
            }
            current = &sections.named[name];
        }
        if (current) {
            current->push_back({number, std::string(line)});
        } else if (sections.title.empty() && line.starts_with("# ")) {
            sections.title = printable(trimmed(line.substr(2)));
        } else {
            sections.task.append(line).append("\n");
        }
    }
    sections.task = printable(trimmed(sections.task));
    if (sections.title.empty() || sections.task.empty()) {
        throw SourceError(1, "An exercise begins with its title, as in \"# Transpose a matrix\", "
                             "and then the task.");
    }
    return sections;
}

/// The lines of each item of a section's list, without the dash.
std::vector<Lines> itemsOf(const Lines& section) {
    std::vector<Lines> items;
    for (const Line& line : std::span(section).subspan(1)) {
        if (line.text.starts_with("- ") || line.text.starts_with("* ")) {
            items.push_back({{line.number, line.text.substr(2)}});
        } else if (!trimmed(line.text).empty()) {
            if (items.empty()) {
                throw SourceError(line.number, "This section is a list, so each item must begin "
                                               "with a dash and a space.");
            }
            items.back().push_back({line.number, std::string(trimmed(line.text))});
        }
    }
    if (items.empty() || items.size() > mostItems) {
        throw SourceError(section.front().number,
                          fmt::format("This section must list 1 to {} items.", mostItems));
    }
    return items;
}

struct Block {
    int line = 0; ///< That of its opening fence.
    const char* ending = "";
    std::string text;
};

std::vector<Block> blocksOf(const Lines& section) {
    std::vector<Block> blocks;
    bool inCode = false;
    for (const Line& line : section) {
        if (!line.text.starts_with("```")) {
            if (inCode) {
                blocks.back().text += line.text + "\n";
            }
        } else if (!std::exchange(inCode, !inCode)) {
            const std::string word = lowerCase(trimmed(std::string_view(line.text).substr(3)));
            if (word != "cuda" && word != "opencl") {
                throw SourceError(line.number, "Begin the code with ```cuda or ```opencl.");
            }
            blocks.push_back({line.number, word == "cuda" ? ".cu" : ".cl"});
        }
    }
    if (blocks.empty() || inCode) {
        throw SourceError(section.front().number, "This section needs a kernel file between a line "
                                                  "```cuda or ```opencl and a line ```.");
    }
    return blocks;
}

/// Gives a fault the line of the exercise's file that `lineOf` makes of its own.
template <class Work>
auto placed(const std::function<int(int)>& lineOf, const Work& work) {
    try {
        return work();
    } catch (const SourceError& error) {
        throw SourceError(lineOf(error.place.at.line), error.place.message);
    } catch (const InputError& error) {
        throw SourceError(lineOf(0), error.what());
    }
}

std::optional<double> amountFrom(std::string_view text) {
    const std::optional<double> number = realNumberIn(trimmed(text));
    return number >= 0 && number <= 1e9 ? number : std::nullopt;
}

Params caseFrom(const Lines& item, const Header& header) {
    const std::string& text = item.front().text;
    Params params;
    for (const std::string_view part : split(text, ';')) {
        const std::vector<std::string_view> sides = split(part, '=');
        const Parameter* parameter = findParameter(header.parameters, trimmed(sides[0]));
        if (item.size() > 1 || sides.size() != 2 || parameter == &header.parameters.back()) {
            throw InputError("Write a case on one line, as in \"- rows = 33; cols = 47\".");
        }
        if (!parameter) {
            throw InputError("The starter has no param line for " + inQuotes(trimmed(sides[0])) +
                             ".");
        }
        params.set(parameter->key, parseValue(*parameter, trimmed(sides[1])));
    }
    return params;
}

/// The header's own names for the parameters that the cases set.
std::set<std::string> namesIn(const std::vector<Params>& cases, const Header& header) {
    std::set<std::string> names;
    for (const Params& params : cases) {
        for (const auto& [key, value] : params) {
            const auto place = findParameter(header.parameters, key) - header.parameters.data();
            names.insert(header.names.at(factNames.size() + place));
        }
    }
    return names;
}

Condition conditionFrom(std::string_view text, int line) {
    const std::size_t sign = std::min(text.find_first_of("<>"), text.size());
    const auto* word = std::ranges::find(measureWords, trimmed(text.substr(0, sign)));
    if (word == measureWords.end()) {
        throw SourceError(line,
                          fmt::format("{} does not begin with one of {}.", inQuotes(trimmed(text)),
                                      joined({measureWords.begin(), measureWords.end()}, ", ")));
    }
    const auto measure = static_cast<Measure>(word - measureWords.begin());
    const char* wanted = isBetterHigh(measure) ? ">=" : "<=";
    const std::optional<double> limit =
        text.substr(sign).starts_with(wanted) ? amountFrom(text.substr(sign + 2)) : std::nullopt;
    if (!limit) {
        throw SourceError(line, fmt::format("Write this as \"{} {} NUMBER\".", *word, wanted));
    }
    return {measure, *limit};
}

Goal goalFrom(const Lines& item) {
    const std::string_view head = item.front().text;
    const std::size_t colon = head.find(':');
    const std::optional<double> points = amountFrom(head.substr(0, head.find(" point")));
    if (!points || colon == std::string_view::npos || trimmed(head.substr(colon + 1)).empty()) {
        throw SourceError(item.front().number, "A goal begins with its points and its words, as in "
                                               "\"- 5 points: Coalesce the writes.\"");
    }
    Goal goal{*points, printable(trimmed(head.substr(colon + 1)))};
    std::string* prose = &goal.text;
    bool hasNeeds = false;
    for (const auto& [number, text] : std::span(item).subspan(1)) {
        if (const std::string lower = lowerCase(text); lower.starts_with("needs:")) {
            hasNeeds = true;
            for (const std::string_view part : split(std::string_view(lower).substr(6), ',')) {
                if (trimmed(part) != "correct") {
                    goal.conditions.push_back(conditionFrom(part, number));
                }
            }
        } else if (lower.starts_with("hint:")) {
            prose = &(goal.hint = printable(trimmed(std::string_view(text).substr(5))));
        } else {
            prose->append(" ").append(printable(text));
        }
    }
    if (!hasNeeds) {
        throw SourceError(item.front().number,
                          "This goal has no line that says what it needs, such as \"Needs: sectors "
                          "<= 1.1\". For a right result alone, write \"Needs: correct\".");
    }
    return goal;
}

/// Works out its header in every case. Code with no data of its own gets the exercise's.
Starter checkedSource(const Block& block, const Exercise& exercise) {
    const Source own(std::string("starter") + block.ending, block.text);
    const auto inBlock = [&](int line) { return block.line + line; };
    const GradedSource graded = placed(inBlock, [&] { return GradedSource(exercise, own); });
    placed([&](int line) { return inBlock(graded.origin(line)); },
           [&] {
               const Header header = parseHeader(graded.source().text());
               for (const Params& params : exercise.cases) {
                   filePointOf(header, withDefaults(header, params));
               }
           });
    return dataStatements(block.text).empty()
               ? Starter{own.withText("//@ " + joined(exercise.data, "\n//@ ") + "\n" + block.text),
                         std::max(block.line - static_cast<int>(exercise.data.size()), 0)}
               : Starter{own, block.line};
}

} // namespace

bool namesExerciseFile(std::string_view path) {
    return lowerCase(path).ends_with(".md");
}

Exercise parseExercise(std::string_view bytes, const std::string& id) {
    // Text from a web page has no-break spaces.
    const std::string text = replaced(system::decodedText(bytes), "\u00a0", " ");
    Source(id, text).checkSize();
    const Sections sections = sectionsOf(text);
    Exercise exercise{printable(id), sections.title, sections.task};
    const std::vector<Block> starters = blocksOf(sections.required("Starter"));
    const Block& first = starters.front();
    const Header header = placed([&](int line) { return first.line + line; },
                                 [&] { return parseHeader(first.text); });
    if (std::ranges::none_of(header.buffers, &BufferLine::isChecked)) {
        throw SourceError(first.line, "The starter needs an out or inout buffer to be checked.");
    }
    for (const Lines& item : itemsOf(sections.required("Cases"))) {
        exercise.cases.push_back(placed([&](int) { return item.front().number; },
                                        [&] { return caseFrom(item, header); }));
    }
    for (const Lines& item : itemsOf(sections.required("Goals"))) {
        exercise.goals.push_back(goalFrom(item));
    }
    if (exercise.maxScore() == 0) {
        throw SourceError(sections.required("Goals").front().number, "The goals give no points.");
    }
    exercise.data = dataStatements(first.text, namesIn(exercise.cases, header));
    for (const Block& block : starters) {
        if (&block != &first &&
            exercise.starter(*languageOf(block.ending)).language() == languageOf(block.ending)) {
            throw SourceError(block.line, "There is already a starter in this language.");
        }
        exercise.starters.push_back(checkedSource(block, exercise));
    }
    exercise.reference =
        sections.named.contains("reference")
            ? checkedSource(blocksOf(sections.required("Reference")).front(), exercise).source
            : exercise.starters.front().source;
    return exercise;
}

Exercise loadExercise(const std::filesystem::path& path) {
    return parsedFile(path, [&](std::string_view bytes) {
        Exercise exercise = parseExercise(bytes, path.filename().string());
        exercise.path =
            system::validUtf8(std::filesystem::absolute(path).lexically_normal().string());
        exercise.checksum = keyOf(bytes);
        return exercise;
    });
}

std::vector<Exercise> builtInExercises() {
    std::vector<Exercise> all(builtInIds.size());
    std::ranges::transform(builtInIds, all.begin(), exerciseNamed);
    return all;
}

std::string_view builtInExerciseText(const std::string& id) {
    if (embeddedExercise(id).empty()) {
        throw InputError(fmt::format("There is no exercise {}. The built-in ones are {}, and the "
                                     "file of your own ends in .md.",
                                     inQuotes(id),
                                     joined({builtInIds.begin(), builtInIds.end()}, ", ")));
    }
    return embeddedExercise(id);
}

Exercise exerciseNamed(const std::string& name) {
    return namesExerciseFile(name) ? loadExercise(name)
                                   : parseExercise(builtInExerciseText(name), name);
}

} // namespace stridescope
