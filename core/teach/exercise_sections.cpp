#include "core/teach/exercise_sections.h"

#include "core/model/errors.h"
#include "core/model/lists.h"
#include "core/model/strings.h"
#include "core/system/encoding.h"

#include <fmt/format.h>

#include <utility>

namespace stridescope::markdown {

static constexpr std::size_t mostItems = 20;

const Lines& Sections::required(const std::string& name) const {
    if (!named.contains(lowerCase(name))) {
        throw SourceError(0, "The exercise has no section \"## " + name + "\".");
    }
    return named.at(lowerCase(name));
}

std::string textOf(std::string_view bytes) {
    // Text from a web page has no-break spaces.
    return replaced(system::decodedText(bytes), "\u00a0", " ");
}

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
            if (!isAmong(name, std::array{"cases", "goals", "target", "starter", "reference",
                                          "files", "build"})) {
                throw SourceError(
                    number, inQuotes(line) +
                                " is not one of the sections Cases, Goals, Target, Starter, "
                                "Reference, Files and Build. Use ### for a heading in the task.");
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

std::optional<std::string> valueAfter(std::string_view word, std::string_view line) {
    if (!word.empty() && !lowerCase(line).starts_with(lowerCase(word) + ":")) {
        return std::nullopt;
    }
    const std::string_view value = trimmed(line.substr(word.empty() ? 0 : word.size() + 1));
    return std::string(value.size() > 1 && value.starts_with('`') && value.ends_with('`')
                           ? value.substr(1, value.size() - 2)
                           : value);
}

} // namespace stridescope::markdown
