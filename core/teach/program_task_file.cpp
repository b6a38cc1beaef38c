#include "core/model/lists.h"
#include "core/model/strings.h"
#include "core/program/project_files.h"
#include "core/system/files.h"
#include "core/teach/exercise_sections.h"

#include <charconv>

namespace stridescope::markdown {
namespace {

namespace fs = std::filesystem;

/// A path from the exercise's folder to something that is there.
std::string checkedPath(const std::string& given, const fs::path& folder, bool isHidden, int line) {
    std::string path = (fs::path(given) / "").lexically_normal().parent_path().generic_string();
    if (folder.empty() || !Source::isNameOfFile(path) || !fs::exists(folder / path)) {
        throw SourceError(line, inQuotes(given) + " is not in the exercise's folder. Give the path "
                                                  "from there, as in \"expected/small.txt\".");
    }
    // A link may lead there too.
    const std::string top = lowerCase(
        fs::canonical(folder / path).lexically_proximate(fs::canonical(folder)).begin()->string());
    if (top == "solution" || top == "." || (top == "hidden" && !isHidden)) {
        throw SourceError(line, "This case would show students " + inQuotes(given) +
                                    ". Hidden cases belong in hidden/cases.md, and no case may use "
                                    "the folder solution.");
    }
    return path;
}

void addLine(const Line& line, const fs::path& folder, ProgramCase& made) {
    if (const auto input = valueAfter("Input", line.text)) {
        made.inputs.push_back(checkedPath(*input, folder, made.isHidden, line.number));
    } else if (const auto output = valueAfter("Output", line.text)) {
        made.output = checkedPath(*output, folder, made.isHidden, line.number);
    } else if (const auto prints = valueAfter("Prints", line.text); prints && !prints->empty()) {
        made.prints.push_back(*prints);
    } else if (const auto code = valueAfter("Exit", line.text)) {
        const char* end = code->data() + code->size();
        if (code->empty() || std::from_chars(code->data(), end, made.exitCode).ptr != end) {
            throw SourceError(line.number, "An exit code is a whole number, as in \"Exit: 1\".");
        }
    } else if (const auto kinds = valueAfter("Allows", line.text)) {
        for (const std::string_view kind : split(*kinds, ',')) {
            if (!isAmong(made.allowed.emplace_back(trimmed(kind)), problemWords)) {
                throw SourceError(line.number,
                                  inQuotes(trimmed(kind)) +
                                      " is not a kind of problem, such as missing-sync.");
            }
        }
    } else {
        throw SourceError(line.number, "After its command, a case has only lines that begin with "
                                       "Prints:, Output:, Exit:, Input: or Allows:.");
    }
}

void addCases(const Lines& section, bool areHidden, ProgramTask& task) {
    for (const Lines& item : itemsOf(section)) {
        const std::string command = valueAfter("Run", item.front().text).value_or("");
        if (command.empty()) {
            throw SourceError(item.front().number,
                              "A case begins with its command, as in \"- Run: ./program 1000\".");
        }
        ProgramCase& made = task.cases.emplace_back(ProgramCase{command, areHidden});
        for (const Line& line : std::span(item).subspan(1)) {
            addLine(line, task.folder, made);
        }
    }
}

bool leadsToSecrets(const fs::path& link, const fs::path& folder) {
    const fs::path target = fs::weakly_canonical(link).lexically_proximate(fs::canonical(folder));
    return isAmong(target.begin()->string(), std::array{"hidden", "solution", "."}) ||
           target.filename() == "..";
}

/// Students and their programs get all of the skeleton.
void checkForSecrets(const ProgramTask& task) {
    const fs::path skeleton = task.folder / "skeleton";
    std::set<std::string> answers;
    for (const fs::path& path : filesBelow(task.folder / "solution")) {
        for (const std::string& name : task.files) {
            if (path.filename() == fs::path(name).filename() &&
                textOfCode(path) != textOfCode(skeleton / name)) {
                answers.insert(textOfCode(path));
            }
        }
    }
    answers.erase("");
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(skeleton)) {
        const bool leadsThere = entry.is_symlink() && leadsToSecrets(entry, task.folder);
        const bool isCopy =
            entry.is_regular_file() && std::ranges::any_of(answers, [&](const std::string& text) {
                return entry.file_size() >= text.size() / 2 &&
                       entry.file_size() <= 3 * text.size() && textOfCode(entry) == text;
            });
        if (leadsThere || isCopy) {
            throw SourceError(
                0, inQuotes(entry.path().lexically_relative(task.folder).generic_string()) +
                       (isCopy ? " is a copy of your solution"
                               : " is a link to what students must not see") +
                       ". Take it out of the skeleton.");
        }
    }
}

void addHiddenCases(const fs::path& file, ProgramTask& task) {
    parsedFile(file, [&](std::string_view bytes) {
        const std::string text = textOf(bytes);
        Lines section{{}};
        int number = 0;
        for (const std::string_view line : split(text, '\n')) {
            section.push_back({++number, std::string(line.starts_with('#') ? "" : line)});
        }
        addCases(section, true, task);
    });
}

} // namespace

ProgramTask programTaskOf(const Sections& sections, const fs::path& folder) {
    const bool hasStarter = sections.named.contains("starter");
    ProgramTask task{hasStarter ? "" : folder};
    const Lines& files = sections.required("Files");
    if (!hasStarter && !fs::is_directory(folder / "skeleton")) {
        throw SourceError(files.front().number,
                          "Beside this file there must be a folder named skeleton, with the "
                          "files that students are given.");
    }
    for (const Lines& item : itemsOf(files)) {
        const std::string name =
            fs::path(*valueAfter("", item.front().text)).lexically_normal().generic_string();
        if (hasStarter && !task.files.empty()) {
            throw SourceError(item.front().number, "A starter is one file. For more, put them "
                                                   "into a folder named skeleton in its place.");
        }
        if (!Source::isNameOfFile(name) ||
            (!hasStarter && !fs::is_regular_file(folder / "skeleton" / name))) {
            throw SourceError(item.front().number,
                              "The folder skeleton has no file " + inQuotes(name) + ".");
        }
        task.files.push_back(name);
    }
    if (sections.named.contains("build")) {
        task.build = listOf(itemsOf(sections.required("Build")), [](const Lines& item) {
            return *valueAfter("", joined(listOf(item, &Line::text), " "));
        });
    }
    addCases(sections.required("Cases"), false, task);
    if (!hasStarter && fs::exists(folder / "hidden/cases.md")) {
        addHiddenCases(folder / "hidden/cases.md", task);
    }
    hasStarter ? void() : checkForSecrets(task);
    return task;
}

} // namespace stridescope::markdown
