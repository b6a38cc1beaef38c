#include "core/opencl/kernel_text.h"

#include "core/model/strings.h"
#include "core/text/notes.h"
#include "kernels/embedded.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace stridescope {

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
    return fmt::format("{}{}\n", preludeText(), source);
}

BuildFailure buildFailure(std::string_view log) {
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
            errors.push_back(
                {own > 0 ? static_cast<int>(own) : 0, std::stoi(found.str(2)), found.str(3)});
            text += "\n" + errorText(errors.back());
        }
    }
    if (errors.empty()) {
        text.append("\n").append(trimmed(log.substr(0, mostErrors * longestLine)));
    }
    return {text, errors};
}

} // namespace stridescope
