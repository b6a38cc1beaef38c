#include "core/program/archive.h"

#include "core/model/strings.h"
#include "core/model/units.h"
#include "core/program/toolkit.h"
#include "core/system/confinement.h"
#include "core/system/files.h"
#include "core/system/system.h"

namespace stridescope {

/// Gives what it has said if it fails.
static std::string failureOfTar(std::vector<std::string> words, const std::function<void()>& check,
                                const std::stop_token& stop = {}) {
    words.insert(words.begin(),
                 findTool(system::thisSystem == system::System::Linux ? "bsdtar" : "tar").string());
    if (words.front().empty()) {
        throw DeviceError("A zip file needs the program bsdtar. Install it with \"sudo apt install "
                          "libarchive-tools\".");
    }
    std::string log;
    const system::Process::Exit exit = runToEnd(
        words, {.variables = {{"LC_ALL", "C.UTF-8"}}},
        [&](system::Process& process, const system::Process::Output& more) {
            process.endInput();
            log += more.err.substr(0, 300 - log.size());
            check();
        },
        stop);
    return exit.code == 0 ? "" : "bsdtar said: " + std::string(split(log, '\n').front());
}

bool namesArchive(const std::filesystem::path& path) {
    const std::string name = lowerCase(path.filename().string());
    return std::ranges::any_of(std::array{".zip", ".tar", ".tar.gz", ".tgz", ".7z", ".rar"},
                               [&](const char* ending) { return name.ends_with(ending); });
}

void unpack(const std::filesystem::path& archive, const std::filesystem::path& into,
            std::int64_t mostBytes) {
    makeFolder(into);
    // With no passphrase it would ask for one.
    const std::string failure = failureOfTar(
        {"-x", "--no-same-owner", "--no-same-permissions", "--passphrase", "none", "-f",
         std::filesystem::absolute(archive).string(), "-C", into.string()},
        [&] {
            if (system::bytesBelow(into) > mostBytes) {
                throw InputError("It holds more than the limit of " + formatBytes(mostBytes) + ".");
            }
        });
    if (!failure.empty()) {
        throw InputError(failure);
    }
}

void pack(const std::filesystem::path& folder, const std::filesystem::path& archive,
          const std::stop_token& stop) {
    std::vector<std::string> words{"-c", "-a", "-f", archive.string(), "-C", folder.string(), "--"};
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        words.push_back(entry.path().filename().string());
    }
    if (const std::string failure = failureOfTar(
            words, [] {}, stop);
        !failure.empty()) {
        throw DeviceError("The archive could not be made. " + failure);
    }
}

} // namespace stridescope
