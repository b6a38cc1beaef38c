#pragma once

#include "core/language/header.h"
#include "core/language/signature.h"
#include "core/model/terms.h"
#include "core/teach/goal.h"

namespace stridescope {

struct Starter {
    Source source;
    int linesBefore = 0; ///< In the exercise's file.
};

struct Exercise {
    std::string id; ///< That of a lecturer's own is the name of its file.
    std::string title;
    std::string task;          ///< Markdown.
    std::vector<Params> cases; ///< The goals are measured in the last.
    std::vector<Goal> goals;
    std::vector<Starter> starters; ///< One for each language that it has.
    Source reference;              ///< Gives the right result, and the time to beat.
    /// The header's statements that say what is computed, which no solution can change.
    std::vector<std::string> data;
    // These two tell lecturers' exercises apart where their files have one name.
    std::string path;
    std::int64_t checksum = 0;

    double maxScore() const;
    bool hasTimedGoal() const;
    /// The starter in this language, or else the only one.
    const Source& starter(Language language) const;
};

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
