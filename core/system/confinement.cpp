#include "core/system/confinement.h"

#include "core/model/units.h"

#include <array>
#include <fstream>
#include <iterator>
#include <map>
#include <sstream>
#include <vector>

#ifdef __linux__
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

namespace stridescope::system {

namespace fs = std::filesystem;

std::int64_t bytesBelow(const fs::path& folder) {
    std::int64_t bytes = 0;
    std::error_code error;
    for (fs::recursive_directory_iterator each(folder, error), end; !error && each != end;
         each.increment(error)) {
        std::error_code gone;
        const bool isFile = fs::is_regular_file(each->symlink_status(gone));
        const auto size = static_cast<std::int64_t>(isFile ? each->file_size(gone) : 0);
        bytes += 4 * KiB + (gone ? 0 : size);
    }
    return error && error != std::errc::no_such_file_or_directory ? INT64_MAX : bytes;
}

#ifdef __linux__

bool isRoot() {
    return geteuid() == 0;
}

bool forbidSockets() {
#ifdef __aarch64__
    constexpr unsigned ours = AUDIT_ARCH_AARCH64;
#else
    constexpr unsigned ours = AUDIT_ARCH_X86_64;
#endif
    // io_uring opens sockets too, and the calls of other instruction sets have other numbers.
    constexpr unsigned ioUringSetup = 425;
    constexpr unsigned firstOfX32 = 1U << 30;
    std::array<sock_filter, 8> filter{
        {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ours, 0, 5),
         BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
         BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, firstOfX32, 3, 0),
         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 2, 0),
         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ioUringSetup, 1, 0),
         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES)}};
    const sock_fprog program{filter.size(), filter.data()};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

static bool belongsTo(const fs::path& process, int user) {
    std::ifstream status(process / "status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("Uid:")) {
            return std::strtol(&line[4], nullptr, 10) == user;
        }
    }
    return false;
}

Usage usageOf(long process, std::optional<int> user) {
    std::multimap<long, std::pair<long, Usage>> children;
    std::error_code error;
    for (fs::directory_iterator each("/proc", error), end; !error && each != end;
         each.increment(error)) {
        const long own = std::strtol(each->path().filename().c_str(), nullptr, 10);
        std::ostringstream whole;
        if (own == 0 || !(whole << std::ifstream(each->path() / "stat").rdbuf())) {
            continue;
        }
        // A name may hold anything. The places of the words after it are in proc(5).
        std::istringstream rest(whole.str().substr(whole.str().rfind(')') + 1));
        const std::vector<std::string> words{std::istream_iterator<std::string>(rest), {}};
        const auto number = [&](std::size_t place) {
            return place - 3 < words.size() ? std::strtol(words[place - 3].c_str(), nullptr, 10)
                                            : 0;
        };
        const bool isFirst = own == process || (user && belongsTo(each->path(), *user));
        children.insert({isFirst ? -1 : number(4),
                         {own,
                          {1, number(24) * sysconf(_SC_PAGESIZE),
                           static_cast<double>(number(14) + number(15) + number(16) + number(17)) /
                               static_cast<double>(sysconf(_SC_CLK_TCK))}}});
    }
    Usage all;
    for (std::vector<long> parents{-1}; !parents.empty();) {
        const auto child = children.extract(parents.back());
        if (!child) {
            parents.pop_back();
            continue;
        }
        const auto& [own, usage] = child.mapped();
        parents.push_back(own);
        all = {all.processes + 1, all.memoryBytes + usage.memoryBytes,
               all.cpuSeconds + usage.cpuSeconds};
    }
    return all;
}

#else

bool isRoot() {
    return false;
}

bool forbidSockets() {
    return false;
}

Usage usageOf(long /*process*/, std::optional<int> /*user*/) {
    return {};
}

#endif

} // namespace stridescope::system
