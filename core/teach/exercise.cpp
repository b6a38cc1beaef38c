#include "core/teach/exercise.h"

#include "core/explain/simulated_gpus.h"
#include "core/model/strings.h"
#include "core/text/cost_text.h"
#include "core/text/device_names.h"

#include <fmt/format.h>

#include <numeric>
#include <utility>

namespace stridescope {
namespace {

/// The name that a statement declares, or the variant of a run line.
std::string subjectOf(const Tokens& statement) {
    Cursor cursor(statement);
    return cursor.next().is("run") ? spelled(cursor.until({":", "if"})) : cursor.peek().text;
}

bool isBuffer(const Token& keyword) {
    return keyword.isOneOf({"in", "out", "inout", "scratch"});
}

std::string commented(std::string_view text) {
    std::string lines;
    for (const std::string_view line : split(trimmed(text), '\n')) {
        lines.append(line.empty() ? "//" : "// ").append(line).append("\n");
    }
    return lines;
}

/// Breaks one paragraph at blanks, and indents its later lines.
std::string folded(std::string_view text) {
    constexpr std::size_t width = 90;
    std::string lines;
    while (text.size() > width && text.rfind(' ', width) != std::string_view::npos) {
        const std::size_t blank = text.rfind(' ', width);
        lines.append(text.substr(0, blank)).append("\n  ");
        text.remove_prefix(blank + 1);
    }
    return lines.append(text).append("\n");
}

} // namespace

double Exercise::maxScore() const {
    return std::accumulate(goals.begin(), goals.end(), 0.0,
                           [](double sum, const Goal& goal) { return sum + goal.points; });
}

bool Exercise::needs(Measure measure) const {
    return std::ranges::any_of(goals, [&](const Goal& goal) { return goal.needs(measure); });
}

const Source& Exercise::starter(Language language) const {
    const auto found = std::ranges::find(
        starters, language, [](const Starter& each) { return each.source.language(); });
    return (found == starters.end() ? starters.front() : *found).source;
}

std::string targetText(const Exercise& exercise) {
    std::vector<std::string> times;
    times.reserve(exercise.targets.seconds.size());
    for (const auto& [kernel, seconds] : exercise.targets.seconds) {
        times.push_back(roughSeconds(seconds) + (kernel.empty() ? "" : " for " + kernel));
    }
    return !exercise.needs(Measure::Predicted)
               ? ""
               : fmt::format("Times are predicted for the {}, and the target is {}.",
                             shortName(simulatedGpu(exercise.targets.device)),
                             times.empty() ? "the reference's time" : joined(times, " and "));
}

std::string starterFile(const Exercise& exercise, Language language, bool withTask) {
    const Source& starter = exercise.starter(language);
    std::string task;
    if (withTask) {
        task = exercise.title + "\n\n" + exercise.task + "\n\nGoals:\n";
        for (const Goal& goal : exercise.goals) {
            task += folded(
                fmt::format("- {}: {} {}", pointsText(goal.points), goal.text, needsText(goal)));
        }
        task += exercise.needs(Measure::Predicted) ? folded(targetText(exercise)) : "";
        task += exercise.program ? "\nWrite your name in the author line."
                                 : "\nYou may change the kernels and the run line. Write your name "
                                   "in the author line.";
        task = commented(inTerms(withPlaceholders(task), termsOf(starter.language()))) + "\n";
    }
    return fmt::format("{}//@ exercise {}\n//@ author\n{}", task, exercise.id, starter.text());
}

std::string withAuthor(const std::string& source, const std::string& name) {
    // A backslash at its end would join the next line to it.
    const std::string line =
        "//@ author " + printable(name.substr(0, name.find_last_not_of("\\ ") + 1));
    const std::size_t start = ("\n" + source).find("\n//@ author");
    return start == std::string::npos
               ? line + "\n" + source
               : std::string(source).replace(start, source.find('\n', start) - start, line);
}

std::vector<std::string> dataStatements(std::string_view source, std::set<std::string> needed) {
    const Tokens statements = headerStatements(source);
    std::set<std::size_t> taken;
    for (std::size_t known = SIZE_MAX; std::exchange(known, taken.size()) != taken.size();) {
        for (std::size_t i = 0; i < statements.size(); ++i) {
            const Tokens tokens = tokenize(statements[i].text);
            if (tokens[0].isOneOf(
                    {"in", "out", "inout", "expect", "bytes", "flops", "tolerance"}) ||
                (tokens[0].isOneOf({"param", "let"}) && needed.contains(subjectOf(tokens)))) {
                taken.insert(i);
                for (const Token& token : tokens) {
                    needed.insert(token.text);
                }
            }
        }
    }
    std::vector<std::string> data;
    data.reserve(taken.size());
    for (const std::size_t i : taken) {
        data.emplace_back(trimmed(statements[i].text));
    }
    return data;
}

GradedSource::GradedSource(const Exercise& exercise, const Source& source) {
    // A backslash at the end must not join the header to the code.
    std::string text = replaced(source.text(), "//@", "// ") + "\n\n";
    m_codeLines = static_cast<int>(std::ranges::count(text, '\n'));
    const auto append = [&](std::string_view statement, int origin) {
        text.append("//@ ").append(trimmed(statement)).append("\n");
        m_origins.push_back(origin);
    };
    std::set<std::string> given;
    for (const std::string& statement : exercise.data) {
        append(statement, 0);
        if (const Tokens tokens = tokenize(statement);
            isBuffer(tokens[0]) || tokens[0].isOneOf({"param", "let"})) {
            given.insert(subjectOf(tokens));
        }
    }
    const Tokens statements = headerStatements(source.text());
    std::optional<std::string> variant;
    for (const Token& statement : statements) {
        const Tokens tokens = tokenize(statement.text);
        variant = tokens[0].is("run") ? subjectOf(tokens) : variant;
    }
    if (!variant) {
        throw SourceError(0, "The file has no run line, which says how to launch its kernel. "
                             "Begin with the exercise's starter.");
    }
    for (const Token& statement : statements) {
        const Tokens tokens = tokenize(statement.text);
        const bool declares = isBuffer(tokens[0]) || tokens[0].isOneOf({"param", "let"});
        if (declares ? !given.contains(subjectOf(tokens))
                     : tokens[0].is("run") && subjectOf(tokens) == variant) {
            append(statement.text, statement.line);
        }
    }
    // A solution is one file, whatever lies beside it.
    m_source = source.withFiles({{source.name(), std::move(text)}});
}

int GradedSource::origin(int line) const {
    return line <= m_codeLines                           ? line
           : line - m_codeLines <= std::ssize(m_origins) ? m_origins[line - m_codeLines - 1]
                                                         : 0;
}

} // namespace stridescope
