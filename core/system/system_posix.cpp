// Linux and macOS.
#ifndef _WIN32

#include "core/system/system.h"

#include "core/system/encoding.h"

#include <fmt/format.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <array>
#include <cerrno>
#include <csignal>

#include <dlfcn.h>
#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace stridescope::system {

void prepareStreams() {}

std::string systemText() {
    utsname names{};
    uname(&names);
    return fmt::format("{} {} on {}", names.sysname, names.release, names.machine);
}

std::filesystem::path accountFolder() {
    const passwd* user = getpwuid(getuid());
    return user ? user->pw_dir : "";
}

std::FILE* openFile(const std::filesystem::path& path, const char* mode) {
    // With e, no child inherits the file and keeps its lock.
    return std::fopen(path.c_str(), (std::string(mode) + "e").c_str());
}

std::FILE* createFile(const std::filesystem::path& path) {
    return openFile(path, "wbx");
}

void* openLibrary(const char* name) {
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

void* functionIn(void* library, const char* name) {
    return dlsym(library, name);
}

std::filesystem::path programFolder() {
    std::error_code ignored;
#ifdef __APPLE__
    std::array<char, 4096> path{};
    auto room = static_cast<std::uint32_t>(path.size());
    _NSGetExecutablePath(path.data(), &room);
    return std::filesystem::canonical(path.data(), ignored).parent_path();
#else
    return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
#endif
}

std::string hostName() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

std::FILE* takeStandardOutput() {
    std::signal(SIGPIPE, SIG_IGN);
    const int own = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return fdopen(own, "wb");
}

const char* nullDevice() {
    return "/dev/null";
}

void* loadedFunction(const std::filesystem::path& library, const char* name) {
    void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_NOLOAD);
    return handle ? dlsym(handle, name) : nullptr;
}

void forbidCoreDumps() {
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
}

long processId() {
    return getpid();
}

bool isTerminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

bool syncToDisk(std::FILE* file) {
    // A pipe or a terminal has no disk to reach.
    return std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL);
}

std::string encodingOf(std::string_view bytes) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<int>(bytes.size()), &status);
    const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
    return match ? ucsdet_getName(match, &status) : "UTF-8";
}

std::string converted(std::string_view bytes, const std::string& from, const std::string& to) {
    const icu::UnicodeString wide(bytes.data(), static_cast<int>(bytes.size()), from.c_str());
    std::string text(wide.extract(0, wide.length(), nullptr, 0, to.c_str()), '\0');
    wide.extract(0, wide.length(), text.data(), static_cast<std::uint32_t>(text.size()),
                 to.c_str());
    return text;
}

bool tryLock(std::FILE* file) {
    return flock(fileno(file), LOCK_EX | LOCK_NB) == 0;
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

std::vector<std::int64_t> processorCacheBytes() {
    std::vector<std::int64_t> sizes;
#ifdef _SC_LEVEL1_DCACHE_SIZE
    for (const int level : {_SC_LEVEL1_DCACHE_SIZE, _SC_LEVEL2_CACHE_SIZE, _SC_LEVEL3_CACHE_SIZE}) {
        if (sysconf(level) > 0) {
            sizes.push_back(sysconf(level));
        }
    }
#endif
    return sizes;
}

void adviseLargePages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t skip = (page - reinterpret_cast<std::uintptr_t>(memory) % page) % page;
    if (bytes > skip + page) {
        madvise(static_cast<char*>(memory) + skip, (bytes - skip) / page * page, MADV_HUGEPAGE);
    }
#endif
}

} // namespace stridescope::system

#endif
