#include "core/opencl/kernel_text.h"

#include "core/model/strings.h"
#include "core/text/notes.h"
#include "kernels/embedded.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace stridescope {

namespace {

/// Code that is pasted from slides or web pages brings blanks that no compiler knows.
std::string withPlainBlanks(std::string source) {
    for (const std::string_view blank : {"\u00A0", "\u2002", "\u2003", "\u2007", "\u2009", "\u200B",
                                         "\u202F", "\u3000", "\uFEFF"}) {
        std::string plain;
        std::size_t from = 0;
        for (std::size_t at = source.find(blank); at != std::string::npos;
             at = source.find(blank, from)) {
            plain.append(source, from, at - from).append(" ");
            from = at + blank.size();
        }
        source = plain.append(source, from);
    }
    return source;
}

/// Names a character outside ASCII in the code of a line, which the compiler's own words do not.
std::string oddCharacterHint(std::string_view source, std::int64_t line) {
    const std::vector<std::string_view> lines = split(source, '\n');
    if (line < 1 || line > std::ssize(lines)) {
        return {};
    }
    const std::string code =
        withPlainBlanks(std::string(lines[line - 1].substr(0, lines[line - 1].find("//"))));
    const auto isAscii = [](char byte) { return (byte & 0x80) == 0; };
    const auto first = std::ranges::find_if_not(code, isAscii);
    return first == code.end()
               ? ""
               : fmt::format(
                     " (this line holds {}, which is not plain ASCII; type it again)",
                     inQuotes(std::string(first, std::find_if(first, code.end(), isAscii))));
}

} // namespace

std::string editablePart(std::string_view file) {
    const std::string_view text = kernelFile(file);
    return std::string(trimmed(text.substr(0, text.find("\n// ---- ")))) + "\n";
}

std::string_view preludeText() {
    return kernelFile("prelude");
}

std::string programText(std::string_view file) {
    const std::string_view listing = kernelFile(file);
    const bool checks = listing.find("uint expected(") != std::string_view::npos;
    return editedProgramText(listing) + std::string(checks ? kernelFile("check") : "");
}

std::string editedProgramText(std::string_view source) {
    // No #line, which NVIDIA's log ignores: buildFailure() takes the prelude's lines off instead.
    return fmt::format("{}{}\n", preludeText(), withPlainBlanks(std::string(source)));
}

BuildFailure buildFailure(std::string_view log, std::string_view source) {
    constexpr std::size_t mostErrors = 20;
    constexpr std::size_t longestLine = 600;
    // Clang's own order, and PoCL's, which puts the word "error" first and may name a macro.
    static const std::regex place(
        R"(:(\d{1,9}):(\d{1,9})(?: <Spelling=[^>]*>)?: (?:fatal )?(?:error: )?(.*))");
    std::vector<CompilerError> errors;
    std::string text = "The edited kernel does not compile:";
    for (const std::string_view whole : split(log, '\n')) {
        const std::string line(whole.substr(0, longestLine));
        std::smatch found;
        if (errors.size() < mostErrors && line.find("error: ") != std::string::npos &&
            std::regex_search(line, found, place)) {
            const auto own = std::stoi(found.str(1)) - std::ranges::count(preludeText(), '\n');
            errors.push_back({own > 0 ? static_cast<int>(own) : 0, std::stoi(found.str(2)),
                              found.str(3) + oddCharacterHint(source, own)});
            text += "\n" + errorText(errors.back());
        }
    }
    if (errors.empty()) {
        text.append("\n").append(trimmed(log.substr(0, mostErrors * longestLine)));
    }
    return {text, errors};
}

} // namespace stridescope
