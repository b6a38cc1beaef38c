#include "core/execute/route.h"

#include "core/model/strings.h"

#include <utility>

namespace stridescope {

namespace {

std::string localProgram() {
    if (const char* named = std::getenv("STRIDESCOPE_CLI")) {
        return named;
    }
    std::filesystem::path beside = system::programFolder() / defaultProgram;
    beside += system::isWindows ? ".exe" : "";
    std::error_code ignored;
    return beside.is_absolute() && std::filesystem::exists(beside, ignored) ? beside.string()
                                                                            : defaultProgram;
}

} // namespace

bool Route::needsShell() const {
    return isRemote() && (copiesProgram || program.find(' ') != std::string::npos);
}

std::vector<std::string> Route::words(system::System here) const {
    if (!isRemote()) {
        return {localProgram(), "serve", "--expendable"};
    }
    std::vector<std::string> all = splitCommand(via);
    if (all.empty() || trimmed(program).empty()) {
        throw InputError("Give a command that reaches the other machine, such as \"ssh gpu-node\", "
                         "and the program to start there.");
    }
    // There, ssh would ask for a password on a console that nobody can see, and wait for ever.
    if (detached && here == system::System::Windows &&
        lowerCase(std::filesystem::path(all.front()).stem().string()) == "ssh") {
        all.insert(all.begin() + 1, "-oBatchMode=yes");
    }
    if (needsShell()) {
        all.emplace_back("sh");
    } else {
        all.insert(all.end(), {program, "serve"});
    }
    return all;
}

std::vector<std::string> splitCommand(std::string_view command) {
    std::vector<std::string> words;
    bool inWord = false;
    char quote = 0;
    for (std::size_t i = 0; i < command.size(); ++i) {
        const char letter = command[i];
        if (quote == 0 && trimmed({&letter, 1}).empty()) {
            inWord = false;
            continue;
        }
        if (!std::exchange(inWord, true)) {
            words.emplace_back();
        }
        // Before any other letter a backslash stays, as in a Windows path.
        const bool escapes =
            letter == '\\' && quote != '\'' && i + 1 < command.size() &&
            std::string_view(quote == 0 ? "\"'\\ " : "\"\\").find(command[i + 1]) !=
                std::string_view::npos;
        if (escapes) {
            words.back() += command[++i];
        } else if (letter == quote || (quote == 0 && (letter == '"' || letter == '\''))) {
            quote = quote == 0 ? letter : '\0';
        } else {
            words.back() += letter;
        }
    }
    if (quote != 0) {
        throw InputError("The command " + inQuotes(command) + " has a quote that is not closed.");
    }
    return words;
}

} // namespace stridescope
