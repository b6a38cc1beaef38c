#include "core/opencl/kernel_text.h"

#include "core/language/plain_code.h"
#include "core/model/strings.h"
#include "core/text/diagnostic_text.h"
#include "kernels/embedded.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace stridescope {

namespace {

constexpr std::size_t mostMessages = 20;
constexpr std::size_t longestLine = 600;

/// The first lines of a compiler's log that hold these words, with their places in the program.
std::vector<Diagnostic> messagesIn(std::string_view log, std::string_view words) {
    // Clang's own order, and PoCL's, which puts the word "error" first and may name a macro.
    static const std::regex place(
        R"(:(\d{1,9}):(\d{1,9})(?: <Spelling=[^>]*>)?: (?:fatal )?(?:error: )?(.*))");
    std::vector<Diagnostic> messages;
    for (const std::string_view whole : split(log, '\n')) {
        const std::string line(whole.substr(0, longestLine));
        std::smatch found;
        if (messages.size() < mostMessages && line.find(words) != std::string::npos &&
            std::regex_search(line, found, place)) {
            messages.push_back(
                {{{}, std::stoi(found.str(1)), std::stoi(found.str(2))}, found.str(3)});
        }
    }
    return messages;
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
    // No #line, which NVIDIA's log ignores: editedLine() takes the prelude's lines off instead.
    return fmt::format("{}{}\n", preludeText(), plainCode(source));
}

int editedLine(int programLine) {
    static const auto preludeLines = static_cast<int>(std::ranges::count(preludeText(), '\n'));
    return std::max(programLine - preludeLines, 0);
}

BuildFailure buildFailure(std::string_view log, std::string_view source,
                          std::optional<int> linesBefore) {
    std::vector<Diagnostic> errors = messagesIn(log, "error: ");
    std::string text =
        linesBefore ? "The kernel does not compile:" : "The edited kernel does not compile:";
    for (Diagnostic& error : errors) {
        error.at.line =
            linesBefore ? std::max(error.at.line - *linesBefore, 0) : editedLine(error.at.line);
        error.message += oddCharacterHint(source, error.at.line);
        text += "\n" + diagnosticText(error);
    }
    if (errors.empty()) {
        text.append("\n").append(trimmed(log.substr(0, mostMessages * longestLine)));
    }
    return {text, errors};
}

} // namespace stridescope
