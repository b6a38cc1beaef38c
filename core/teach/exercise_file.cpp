#include "core/teach/exercise_file.h"

#include "core/explain/simulated_gpus.h"
#include "core/language/header_names.h"
#include "core/language/kernel_file.h"
#include "core/model/planner.h"
#include "core/model/real_number.h"
#include "core/model/strings.h"
#include "core/system/encoding.h"
#include "core/system/files.h"
#include "core/teach/exercise_sections.h"
#include "core/teach/text_key.h"
#include "resources/exercises/embedded.h"

#include <fmt/format.h>

#include <regex>

namespace stridescope {
namespace {

using namespace markdown;

constexpr std::array builtInIds{"copy",       "matrix-add", "row-sums",  "transpose", "padding",
                                "layout",     "reduction",  "histogram", "stencil",   "matmul",
                                "divergence", "occupancy",  "scan",      "host-bugs", "race-bugs"};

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
    return number >= 0 && number <= 1e15 ? number : std::nullopt;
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
    if (measure == Measure::Occupancy && *limit > 1) {
        throw SourceError(line, "The occupancy is a share, as in \"occupancy >= 0.5\".");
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
        const std::optional<std::string> needs = valueAfter("Needs", text);
        if (const std::optional<std::string> list = needs ? needs : valueAfter("Or", text)) {
            hasNeeds = hasNeeds || needs;
            const std::string lower = lowerCase(*list);
            for (const std::string_view part : split(lower, ',')) {
                if (trimmed(part) != "correct") {
                    (needs ? goal.conditions : goal.alternative)
                        .push_back(conditionFrom(part, number));
                }
            }
        } else if (const auto hint = valueAfter("Hint", text)) {
            prose = &(goal.hint = printable(*hint));
        } else if (const auto kernel = valueAfter("Kernel", text)) {
            goal.kernel = printable(*kernel);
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

Targets targetsFrom(const Lines& section) {
    static const std::regex time(R"((?:(\S+): +)?([0-9.]+) *(s|ms|us|µs|μs))");
    Targets targets;
    for (const Lines& item : itemsOf(section)) {
        const std::string text(trimmed(item.front().text).substr(0, 200));
        if (std::smatch found;
            std::regex_match(text, found, time) && amountFrom(found.str(2)) > 0) {
            targets.seconds[found[1]] = *amountFrom(found.str(2)) * (found[3] == "s"    ? 1
                                                                     : found[3] == "ms" ? 1e-3
                                                                                        : 1e-6);
        } else if (const auto device = valueAfter("Device", text);
                   device && isBuiltInSimulatedGpu(lowerCase(*device))) {
            targets.device = lowerCase(*device);
        } else {
            throw SourceError(item.front().number,
                              "A target is a time, as in \"- 48 µs\" or \"- myKernel: 2 ms\", or a "
                              "built-in simulated GPU, as in \"- Device: t4\".");
        }
    }
    return targets;
}

void addGoals(const Sections& sections, Exercise& exercise) {
    using enum Measure;
    if (sections.named.contains("target")) {
        exercise.targets = targetsFrom(sections.required("Target"));
    }
    for (const Lines& item : itemsOf(sections.required("Goals"))) {
        const Goal& goal = exercise.goals.emplace_back(goalFrom(item));
        const char* fault =
            !exercise.program
                ? (goal.kernel.empty() ? nullptr
                                       : "Only a goal of a whole program can name a kernel.")
            : goal.needs(Loads) || goal.needs(WorkGroups) || goal.needs(SpeedUp)
                ? "A whole program has no loads, work-groups or speed-up. Use bytes or predicted."
            : goal.needs(Predicted) && !exercise.targets.seconds.contains(goal.kernel)
                ? "This goal needs a time in the section \"## Target\", as in \"- 2 ms\", or \"- "
                  "myKernel: 2 ms\" if it names a kernel. Begin with any time, because --check "
                  "shows that of your solution."
                : nullptr;
        if (fault) {
            throw SourceError(item.front().number, fault);
        }
    }
    if (exercise.maxScore() == 0) {
        throw SourceError(sections.required("Goals").front().number, "The goals give no points.");
    }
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

Exercise parseExercise(std::string_view bytes, const std::string& id,
                       const std::filesystem::path& folder) {
    const std::string text = textOf(bytes);
    Source(id, text).checkSize();
    const Sections sections = sectionsOf(text);
    Exercise exercise{printable(id), sections.title, sections.task};
    if (sections.named.contains("files") ||
        (!sections.named.contains("starter") && !folder.empty() &&
         std::filesystem::exists(folder / "skeleton"))) {
        exercise.program = programTaskOf(sections, folder);
        if (exercise.program->folder.empty()) {
            const Block block = blocksOf(sections.required("Starter")).front();
            exercise.starters = {
                {Source().withFiles({{exercise.program->files.front(), block.text}}), block.line}};
        }
        addGoals(sections, exercise);
        return exercise;
    }
    const std::vector<Block> starters = blocksOf(sections.required("Starter"));
    const Block& first = starters.front();
    const Header header = placed([&](int line) { return first.line + line; },
                                 [&] { return parseHeader(first.text); });
    if (std::ranges::none_of(header.buffers, &BufferLine::isChecked)) {
        throw SourceError(first.line, "The starter needs an out or inout buffer to be checked.");
    }
    for (const Lines& item : itemsOf(sections.required("Cases"))) {
        if (exercise.countsAtFullSize) {
            throw SourceError(item.front().number, "The case \"full size\" must be the last.");
        }
        exercise.countsAtFullSize =
            !exercise.cases.empty() && lowerCase(trimmed(item.front().text)) == "full size";
        if (!exercise.countsAtFullSize) {
            exercise.cases.push_back(placed([&](int) { return item.front().number; },
                                            [&] { return caseFrom(item, header); }));
        }
    }
    addGoals(sections, exercise);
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
    const std::filesystem::path file =
        std::filesystem::is_directory(path) ? path / "exercise.md" : path;
    return parsedFile(file, [&](std::string_view bytes) {
        const std::filesystem::path whole = std::filesystem::absolute(file).lexically_normal();
        Exercise exercise = parseExercise(bytes, file.filename().string(), whole.parent_path());
        if (exercise.program && !exercise.program->folder.empty()) {
            exercise.id = printable(system::validUtf8(whole.parent_path().filename().string()));
        }
        exercise.path = system::validUtf8(whole.string());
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
        throw InputError(
            fmt::format("There is no exercise {}. The built-in ones are {}, and the "
                        "file of your own ends in .md. A folder must hold a file exercise.md.",
                        inQuotes(id), joined({builtInIds.begin(), builtInIds.end()}, ", ")));
    }
    return embeddedExercise(id);
}

Exercise exerciseNamed(const std::string& name) {
    // A folder of solutions may well be named after a built-in exercise.
    std::error_code ignored;
    return namesExerciseFile(name) ||
                   std::filesystem::exists(std::filesystem::path(name) / "exercise.md", ignored)
               ? loadExercise(name)
               : parseExercise(builtInExerciseText(name), name);
}

} // namespace stridescope
