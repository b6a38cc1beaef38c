#pragma once

#include "core/teach/exercise.h"

// The parts of an exercise's Markdown. All of these throw SourceError.

namespace stridescope::markdown {

struct Line {
    int number = 0;
    std::string text;
};

using Lines = std::vector<Line>;

struct Sections {
    std::string title;
    std::string task;
    std::map<std::string, Lines> named; ///< Each begins with its heading.

    const Lines& required(const std::string& name) const;
};

struct Block {
    int line = 0; ///< That of its opening fence.
    const char* ending = "";
    std::string text;
};

/// The bytes of a file as a user has saved it.
std::string textOf(std::string_view bytes);
Sections sectionsOf(std::string_view text);
/// The lines of each item of a section's list, without the dash.
std::vector<Lines> itemsOf(const Lines& section);
std::vector<Block> blocksOf(const Lines& section);
/// What follows "Word:" on a line, in any case and without backquotes around it.
std::optional<std::string> valueAfter(std::string_view word, std::string_view line);

/// In program_task_file.cpp. `folder` is that of the exercise's file, or empty.
ProgramTask programTaskOf(const Sections& sections, const std::filesystem::path& folder);

} // namespace stridescope::markdown
