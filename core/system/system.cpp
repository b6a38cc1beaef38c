#include "core/system/system.h"

#include "core/model/strings.h"

#include <fmt/chrono.h>

#include <cstdlib>
#include <ctime>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace stridescope::system {
namespace {

std::filesystem::path folderIn(const char* variable) {
    const char* value = std::getenv(variable);
    return value ? value : "";
}

/// Never empty, or the state would land in whatever folder the program was started in.
std::filesystem::path homeFolder() {
    if (auto folder = folderIn("HOME"); !folder.empty()) {
        return folder;
    }
    if (auto folder = accountFolder(); !folder.empty()) {
        return folder;
    }
    return std::filesystem::temp_directory_path();
}

} // namespace

std::filesystem::path stateFolder() {
    if (auto folder = folderIn("STRIDESCOPE_STATE_DIR"); !folder.empty()) {
        return folder;
    }
    for (const char* variable : {"XDG_STATE_HOME", "LOCALAPPDATA"}) {
        if (const auto folder = folderIn(variable); !folder.empty()) {
            return folder / "stridescope";
        }
    }
    return homeFolder() / ".local" / "state" / "stridescope";
}

std::filesystem::path poclCacheFolder() {
    if (auto folder = folderIn("POCL_CACHE_DIR"); !folder.empty()) {
        return folder;
    }
    const std::filesystem::path caches = folderIn("XDG_CACHE_HOME");
    const std::filesystem::path home = folderIn("HOME");
    return (!caches.empty() ? caches : home.empty() ? "/tmp" : home / ".cache") / "pocl";
}

std::string utcNow() {
    return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
}

std::filesystem::path findProgram(const std::string& name) {
    if (name.find_first_of("/\\") != std::string::npos) {
        return name;
    }
    const std::string file = name + (lowerCase(name).ends_with(programEnding) ? "" : programEnding);
    const char* folders = std::getenv("PATH");
    for (const std::string_view folder : split(folders ? folders : "", pathSeparator)) {
        std::filesystem::path path = std::filesystem::path(folder) / file;
        std::error_code ignored;
        const std::filesystem::file_status status = std::filesystem::status(path, ignored);
        if (!folder.empty() && is_regular_file(status) &&
            (isWindows || (status.permissions() & std::filesystem::perms::owner_exec) !=
                              std::filesystem::perms::none)) {
            return path;
        }
    }
    return {};
}

std::filesystem::path companion(const char* variable, const char* name) {
    const char* named = variable ? std::getenv(variable) : nullptr;
    std::error_code ignored;
    // Shells and compilers take a backslash for an escape.
    return std::filesystem::canonical(named ? named : programFolder() / "../lib/stridescope" / name,
                                      ignored)
        .generic_string();
}

#ifdef O_TMPFILE

std::FILE* openUnnamed(const std::filesystem::path& folder) {
    const int descriptor =
        access("/proc/self/fd", X_OK) == 0
            ? open((folder / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
            : -1;
    return descriptor < 0 ? nullptr : fdopen(descriptor, "wb");
}

bool nameFile(std::FILE* file, const std::filesystem::path& path) {
    const std::string own = fmt::format("/proc/self/fd/{}", fileno(file));
    return linkat(AT_FDCWD, own.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

#else

std::FILE* openUnnamed(const std::filesystem::path& /*folder*/) {
    return nullptr;
}

bool nameFile(std::FILE* /*file*/, const std::filesystem::path& /*path*/) {
    return false;
}

#endif

#ifdef MADV_HUGEPAGE

namespace {

void adviseWholePages(void* memory, std::size_t bytes, int advice) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t skip = (page - reinterpret_cast<std::uintptr_t>(memory) % page) % page;
    if (bytes > skip + page) {
        madvise(static_cast<char*>(memory) + skip, (bytes - skip) / page * page, advice);
    }
}

} // namespace

void adviseLargePages(void* memory, std::size_t bytes) {
    adviseWholePages(memory, bytes, MADV_HUGEPAGE);
}

void adviseSmallPages(void* memory, std::size_t bytes) {
    adviseWholePages(memory, bytes, MADV_NOHUGEPAGE);
}

void discardPages(void* memory, std::size_t bytes) {
    adviseWholePages(memory, bytes, MADV_DONTNEED);
}

#else

void adviseLargePages(void* /*memory*/, std::size_t /*bytes*/) {}

void adviseSmallPages(void* /*memory*/, std::size_t /*bytes*/) {}

void discardPages(void* /*memory*/, std::size_t /*bytes*/) {}

#endif

} // namespace stridescope::system
