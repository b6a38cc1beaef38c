#include "core/system/resources.h"

#include "core/model/strings.h"
#include "core/model/units.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <thread>

#ifdef _WIN32
#include <windows.h>
#elif defined(__linux__)
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace stridescope::system {

#ifdef __linux__

namespace {

namespace fs = std::filesystem;

/// The number after the word `key`, or with no key the file's first. "max" gives nothing.
std::optional<std::int64_t> numberIn(const fs::path& path, std::string_view key = {}) {
    std::ifstream file(path);
    for (std::string word; word != key && file >> word;) {
    }
    std::int64_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

/// The folders of this process's cgroup and of those above it, in either version of cgroups.
std::vector<fs::path> cgroupFolders(const fs::path& root, std::string_view controller) {
    std::vector<fs::path> folders;
    std::ifstream file(root / "proc/self/cgroup");
    for (std::string line; std::getline(file, line);) {
        const std::vector<std::string_view> parts = split(line, ':');
        if (parts.size() < 3 ||
            (!parts[1].empty() && std::ranges::count(split(parts[1], ','), controller) == 0)) {
            continue;
        }
        folders.push_back(root / "sys/fs/cgroup" / parts[1]);
        for (const fs::path& step : fs::path(parts[2]).relative_path()) {
            folders.push_back(folders.back() / step);
        }
    }
    return folders;
}

cpu_set_t allowedCores() {
    cpu_set_t allowed{};
    sched_getaffinity(0, sizeof(allowed), &allowed);
    return allowed;
}

} // namespace

std::optional<std::int64_t> availableMemoryBytes(const fs::path& root) {
    std::vector<std::int64_t> rooms;
    if (const auto kib = numberIn(root / "proc/meminfo", "MemAvailable:")) {
        rooms.push_back(*kib * KiB);
    }
    for (const auto& [resource, usage] :
         {std::pair(RLIMIT_AS, "VmSize:"), {RLIMIT_DATA, "VmData:"}}) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
            rooms.push_back(static_cast<std::int64_t>(limit.rlim_cur) -
                            numberIn(root / "proc/self/status", usage).value_or(0) * KiB);
        }
    }
    struct Names {
        const char* limit;
        const char* usage;
        const char* prefix;
    };
    for (const fs::path& folder : cgroupFolders(root, "memory")) {
        for (const Names& names :
             {Names{"memory.max", "memory.current", ""}, Names{"memory.high", "memory.current", ""},
              Names{"memory.limit_in_bytes", "memory.usage_in_bytes", "total_"}}) {
            if (const auto limit = numberIn(folder / names.limit)) {
                // Cached files count as used, but give way.
                std::int64_t used = numberIn(folder / names.usage).value_or(0);
                for (const char* cached : {"active_file", "inactive_file"}) {
                    used -= numberIn(folder / "memory.stat", std::string(names.prefix) + cached)
                                .value_or(0);
                }
                rooms.push_back(*limit - std::max<std::int64_t>(used, 0));
            }
        }
    }
    return rooms.empty() ? std::nullopt
                         : std::optional(std::max<std::int64_t>(std::ranges::min(rooms), 0));
}

std::int64_t availableCores(const fs::path& root) {
    const cpu_set_t allowed = allowedCores();
    std::int64_t cores =
        CPU_COUNT(&allowed) > 0 ? CPU_COUNT(&allowed) : std::thread::hardware_concurrency();
    for (const fs::path& folder : cgroupFolders(root, "cpu")) {
        std::int64_t quota = numberIn(folder / "cpu.cfs_quota_us").value_or(0);
        std::int64_t period = numberIn(folder / "cpu.cfs_period_us").value_or(0);
        std::ifstream(folder / "cpu.max") >> quota >> period;
        if (quota > 0 && period > 0) {
            cores = std::min(cores, ceilDiv(quota, period));
        }
    }
    return cores;
}

void preferPinnedThreads() {
    // PoCL pins thread n to core n, and aborts the program where there is no such core for it.
    std::int64_t threads = std::thread::hardware_concurrency();
    for (const char* variable : {"POCL_MAX_PTHREAD_COUNT", "POCL_PTHREAD_MIN_THREADS",
                                 "POCL_CPU_MAX_CU_COUNT", "POCL_CPU_MIN_CU_COUNT"}) {
        if (const char* count = std::getenv(variable)) {
            threads = std::max<std::int64_t>(threads, std::strtol(count, nullptr, 10));
        }
    }
    const cpu_set_t allowed = allowedCores();
    for (std::int64_t core = 0; core < std::max(threads, sysconf(_SC_NPROCESSORS_ONLN)); ++core) {
        if (!CPU_ISSET(core, &allowed)) {
            return;
        }
    }
    setenv("POCL_AFFINITY", "1", 0);
}

void keepOrderOfLoops() {
    setenv("POCL_FORCE_PARALLEL_OUTER_LOOP", "0", 0);
}

#else

std::optional<std::int64_t> availableMemoryBytes(const std::filesystem::path& /*root*/) {
#ifdef _WIN32
    if (MEMORYSTATUSEX status{sizeof(status)}; GlobalMemoryStatusEx(&status)) {
        return static_cast<std::int64_t>(std::min(status.ullAvailPhys, status.ullAvailPageFile));
    }
#endif
    return std::nullopt;
}

std::int64_t availableCores(const std::filesystem::path& /*root*/) {
    return std::thread::hardware_concurrency();
}

void preferPinnedThreads() {}

void keepOrderOfLoops() {}

#endif

} // namespace stridescope::system
