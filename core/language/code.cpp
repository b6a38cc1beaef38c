#include "core/language/code.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <regex>

namespace stridescope {
namespace {

constexpr char lineByte = '\x01';
constexpr char spaceByte = '\x02';

bool isNamed(SpaceId space) {
    return space <= SpaceId::Constant;
}

} // namespace

SpaceId Spaces::unknown() {
    return m_parents.emplace_back(static_cast<SpaceId>(m_parents.size()));
}

SpaceId Spaces::root(SpaceId space) const {
    while (m_parents[static_cast<std::size_t>(space)] != space) {
        space = m_parents[static_cast<std::size_t>(space)];
    }
    return space;
}

void Spaces::unify(SpaceId first, SpaceId second, int line) {
    const auto [older, newer] = std::minmax({root(first), root(second)});
    if (older != newer && isNamed(newer)) {
        constexpr std::array names{"a thread's own variables", "global memory", "shared memory",
                                   "constant memory"};
        throw SourceError(line,
                          fmt::format("Stridescope cannot translate a pointer that is used both "
                                      "for {} and for {}. Use a separate pointer for each.",
                                      names.at(static_cast<std::size_t>(older)),
                                      names.at(static_cast<std::size_t>(newer))));
    }
    m_parents[static_cast<std::size_t>(newer)] = older;
}

SpaceId Spaces::settle(SpaceId space) {
    if (!isNamed(root(space))) {
        unify(space, SpaceId::Global, 0);
    }
    return root(space);
}

Fragment lineMark(int line) {
    return fmt::format("{}{};", lineByte, line);
}

Fragment spaceMark(SpaceId space) {
    return fmt::format("{}{};", spaceByte, static_cast<int>(space));
}

int ProgramText::sourceLine(std::int64_t line) const {
    return line >= 1 && line <= std::ssize(sourceLines) ? sourceLines[line - 1] : 0;
}

ProgramText resolved(const Fragment& code, Spaces& spaces) {
    constexpr std::array qualifiers{"", "global ", "local ", "constant "};
    ProgramText program{.sourceLines = {0}, .isTranslated = true};
    const char* end = code.data() + code.size();
    for (const char* at = code.data(); at < end; ++at) {
        const char byte = *at;
        int number = program.sourceLines.back();
        if (byte == lineByte || byte == spaceByte) {
            at = std::from_chars(at + 1, end, number).ptr;
        }
        if (byte == spaceByte) {
            program.text += qualifiers.at(
                static_cast<std::size_t>(spaces.settle(static_cast<SpaceId>(number))));
        } else if (byte == '\n' || number != program.sourceLines.back()) {
            program.text += '\n';
            program.sourceLines.push_back(number);
        } else if (byte != lineByte) {
            program.text += byte;
        }
    }
    return program;
}

std::string translatedName(std::string_view name, int number) {
    return number == 0 ? fmt::format("cu_{}", name) : fmt::format("cu{}_{}", number, name);
}

std::string withOwnNames(const std::string& text) {
    static const std::regex prefix(R"(\bcu\d{0,9}_)");
    return std::regex_replace(text, prefix, "");
}

} // namespace stridescope
