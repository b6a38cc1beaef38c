#pragma once

#include "core/language/header.h"
#include "core/language/signature.h"
#include "core/model/terms.h"
#include "core/teach/goal.h"

#include <filesystem>

namespace stridescope {

struct Starter {
    Source source;
    int linesBefore = 0; ///< In the exercise's file.
};

/// One run of a student's program.
struct ProgramCase {
    std::string command; ///< For a shell, in a fresh copy of the built folder.
    bool isHidden = false;
    // The next two are paths from the exercise's folder.
    std::vector<std::string> inputs; ///< Files or folders that only this case gets.
    std::string output;              ///< A file with all that the command must print.
    std::vector<std::string> prints; ///< Each must be somewhere in what it prints.
    int exitCode = 0;
    std::vector<std::string> allowed; ///< Kinds of problem that the skeleton itself has.
};

/// What an exercise has whose solution is a whole program.
struct ProgramTask {
    /// It holds `skeleton`. There is none where the starter is the whole program.
    std::filesystem::path folder;
    std::vector<std::string> files; ///< The only ones that a student's can replace.
    std::vector<std::string> build; ///< Commands. Without any, the usual build is made.
    std::vector<ProgramCase> cases; ///< The goals are measured in the last that is not hidden.
};

/// The times that `predicted` is divided by.
struct Targets {
    std::string device = "h100";
    std::map<std::string, double> seconds; ///< By kernel. That of all launches has no name.
};

struct Exercise {
    std::string id; ///< That of a lecturer's own is the name of its file.
    std::string title;
    std::string task; ///< Markdown.
    std::vector<Params>
        cases; ///< The goals are measured in the last, unless they are at the full size.
    bool countsAtFullSize = false;
    std::optional<ProgramTask> program; ///< With it, there is no reference, data or other case.
    Targets targets;
    std::vector<Goal> goals;
    std::vector<Starter> starters; ///< One for each language that it has.
    Source reference;              ///< Gives the right result, and the time to beat.
    /// The header's statements that say what is computed, which no solution can change.
    std::vector<std::string> data;
    // These two tell lecturers' exercises apart where their files have one name.
    std::string path;
    std::int64_t checksum = 0;

    double maxScore() const;
    bool needs(Measure measure) const;
    bool hasTimedGoal() const { return needs(Measure::SpeedUp); }
    /// The starter in this language, or else the only one.
    const Source& starter(Language language) const;
};

/// Says what the goals' target time is. It is empty where none needs one.
std::string targetText(const Exercise& exercise);
/// The file that a student begins with. With `withTask`, comments give the task and the goals.
std::string starterFile(const Exercise& exercise, Language language, bool withTask);
/// The same source with this name in its author line.
std::string withAuthor(const std::string& source, const std::string& name);

/// The statements of a header that declare its inputs, its outputs and the `needed` names, with
/// those that they depend on.
std::vector<std::string> dataStatements(std::string_view source, std::set<std::string> needed = {});

/// A solution as it is checked. It has the exercise's data in place of its own, and only its last
/// variant. The code keeps its line numbers, and the header comes after it.
class GradedSource {
public:
    /// Throws SourceError.
    GradedSource(const Exercise& exercise, const Source& source);

    const Source& source() const { return m_source; }
    /// The line of the solution that a line of the text came from, or 0.
    int origin(int line) const;

private:
    Source m_source;
    int m_codeLines = 0;
    std::vector<int> m_origins; ///< Of the header's lines.
};

} // namespace stridescope
