#include "core/program/toolkit.h"

#include "core/model/errors.h"
#include "core/model/lists.h"
#include "core/model/strings.h"
#include "core/system/system.h"

#include <regex>

namespace stridescope {

static std::filesystem::path foundToolkit() {
    return system::companion("STRIDESCOPE_TOOLKIT", "cuda");
}

bool hasToolkit() {
    return !foundToolkit().empty();
}

std::filesystem::path toolkitFolder() {
    if (!hasToolkit()) {
        throw DeviceError(
            "This copy of Stridescope cannot run whole programs, because it has no folder "
            "lib/stridescope/cuda. The packages for Windows and Linux have it.");
    }
    return foundToolkit();
}

static std::filesystem::path toolsFolder() {
    return system::companion(nullptr, "bin");
}

std::filesystem::path findTool(const std::string& name) {
    const std::filesystem::path own = toolsFolder() / (name + system::programEnding);
    return own.has_parent_path() && std::filesystem::exists(own) ? own : system::findProgram(name);
}

std::string standIn(const std::string& name) {
    return toolkitFolder().string() + "/" + name + system::programEnding;
}

static std::filesystem::path librariesFolder() {
    return (toolkitFolder() / (system::isWindows ? "../../../bin" : "lib64")).lexically_normal();
}

std::pair<std::string, std::string> pathOfLibraries() {
    const char* name = system::isWindows ? "PATH" : "LD_LIBRARY_PATH";
    const char* given = std::getenv(name);
    return {name,
            librariesFolder().string() + (given ? system::pathSeparator + std::string(given) : "")};
}

std::string pathOfBuild() {
    const char* given = std::getenv("PATH");
    const std::string toolkit = toolkitFolder().string();
    std::vector<std::string> folders{
        toolkit + "/bin", toolkit + "/for-make", toolsFolder().string(),
        // A Makefile may run its program.
        system::isWindows ? librariesFolder().string() : "", given ? given : ""};
    std::erase(folders, "");
    return joined(folders, std::string(1, system::pathSeparator));
}

/// The quote that is open after this part of a shell's command, or nothing.
static std::string quoteAfter(std::string_view start) {
    std::string open;
    for (std::size_t at = 0; at < start.size(); ++at) {
        if (start[at] == '\\' && open != "'") {
            ++at;
        } else if (open.empty() ? start[at] == '"' || start[at] == '\'' : start[at] == open[0]) {
            open.assign(open.empty() ? 1 : 0, start[at]);
        }
    }
    return open;
}

std::string withOurToolkit(const std::string& given, const std::string& toolkit, bool isForShell) {
    // Our own folder needs quotes too, where $(CUDA_HOME) has put it.
    const std::string command = replaced(given, toolkit, usualToolkit);
    static const std::regex usual(
        R"((?:/usr/local|/usr/lib|/opt)/cuda(?:-[0-9.]{1,9})?(?:/targets/\w{1,9}-linux)?(?![\w.+-])|(?:/[\w.+-]{1,99}){1,20}(?=/bin/nvcc\b))");
    std::string text;
    auto rest = command.begin();
    for (std::sregex_iterator found(command.begin(), command.end(), usual);
         found != std::sregex_iterator(); ++found) {
        // It must begin a path, as it does after a blank or after -I.
        const std::string_view before(command.begin(), (*found)[0].first);
        const std::string_view word = before.substr(before.find_last_of(" \t\n\"'=,:;(`") + 1);
        if (word.empty() || (word.starts_with('-') && word.find('/') == std::string_view::npos)) {
            const std::string quote = quoteAfter(before);
            text.append(rest, (*found)[0].first);
            isForShell ? text.append(quote).append(shellWord(toolkit)).append(quote)
                       : text.append(toolkit);
            rest = (*found)[0].second;
        }
    }
    return text.append(rest, command.end());
}

std::vector<std::string> optionsOfBuild() {
    const char* given = std::getenv(optionsVariable);
    std::vector<std::string> words = listOf(
        split(given ? given : "", '\n'), [](std::string_view word) { return std::string(word); });
    std::erase(words, "");
    return words;
}

system::Process::Exit runToEnd(const std::vector<std::string>& words,
                               const system::Process::Surroundings& surroundings,
                               const OutputTaker& take, const std::stop_token& stop) {
    try {
        // A process group of its own lets a stop reach all that it has started.
        system::Process process(words, stop.stop_possible() && !surroundings.sharesStreams,
                                surroundings);
        for (bool hasEnded = false; !hasEnded;) {
            if (stop.stop_requested()) {
                throw Stopped();
            }
            const system::Process::Output output =
                process.read(surroundings.sharesStreams ? 0.002 : 0.02);
            take ? take(process, output) : void();
            // It may close its streams and go on.
            hasEnded = output.ended && process.hasEnded(0.02);
        }
        return process.end(0, 0);
    } catch (const std::system_error& error) {
        throw DeviceError(inQuotes(words.front()) +
                          " cannot be started: " + error.code().message());
    }
}

} // namespace stridescope
