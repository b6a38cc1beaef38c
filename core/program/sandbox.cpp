#include "core/program/sandbox.h"

#include "core/compile/clang.h"
#include "core/measure/sampler.h"
#include "core/model/strings.h"
#include "core/model/units.h"
#include "core/model/work.h"
#include "core/program/project_files.h"
#include "core/program/toolkit.h"
#include "core/system/confinement.h"
#include "core/system/files.h"
#include "core/system/resources.h"
#include "core/system/system.h"

#include <fmt/format.h>

#include <atomic>
#include <random>

namespace stridescope {
namespace {

namespace fs = std::filesystem;

std::string bubblewrap() {
    const char* named = std::getenv("STRIDESCOPE_BWRAP");
    // The system's own comes first, because some systems let no other make a sandbox.
    const fs::path found = system::findProgram(named ? named : "bwrap");
    return (found.empty() && !named ? findTool("bwrap") : found).string();
}

/// Each room has its own, among numbers that no account has.
int freshUser() {
    static std::atomic<unsigned> next = std::random_device()();
    return static_cast<int>(61'000 + next++ % 4000);
}

/// What a build and a program need to read.
std::vector<fs::path> sharedPaths() {
    const fs::path toolkit = toolkitFolder();
    const fs::path compiler = findClang().parent_path().parent_path();
    std::vector<fs::path> paths{
        "/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"};
    for (const fs::path& path : {compiler, toolkit.parent_path().parent_path(), toolkit / "include",
                                 toolkit / "bin/nvcc"}) {
        if (const fs::path real = fs::weakly_canonical(path);
            std::ranges::none_of(paths, std::bind_front(liesIn, real))) {
            paths.push_back(real);
        }
    }
    return paths;
}

/// A program may have closed its own folders, even to their owner.
void openFolders(const fs::path& folder) {
    std::error_code error;
    fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, error);
    for (fs::directory_iterator each(folder, error), end; !error && each != end;
         each.increment(error)) {
        std::error_code ignored;
        fs::is_directory(each->symlink_status(ignored)) ? openFolders(each->path()) : void();
    }
}

void copyNew(const fs::path& from, const fs::path& to) {
    for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
        const fs::path target = to / entry.path().filename();
        std::error_code ignored;
        if (fs::is_directory(entry.symlink_status())) {
            fs::create_directory(target, ignored);
            fs::is_directory(fs::symlink_status(target)) ? copyNew(entry.path(), target) : void();
        } else if (!fs::exists(fs::symlink_status(target))) {
            // It refuses a pipe or a socket.
            fs::copy(entry.path(), target, fs::copy_options::copy_symlinks, ignored);
        }
    }
}

/// Why nothing can be built in it, or nothing.
std::string faultOf(const Sandbox& sandbox) try {
    const Room::Outcome outcome =
        Room(sandbox).run("echo 'int main() {}' > a.cu && nvcc -o a a.cu && ./a", {}, {});
    return outcome.exitCode == 0 ? ""
                                 : "It said: " + std::string(trimmed(outcome.err.substr(0, 300)));
} catch (const DeviceError& error) {
    return error.what();
}

} // namespace

Sandbox Sandbox::forStrangers(std::vector<fs::path> secrets, bool isDisposable) {
    if (system::isWindows) {
        throw DeviceError("Students' programs run only in a sandbox, which needs Linux or WSL. If "
                          "the program is your own, add --own.");
    }
    toolkitFolder();
    clangVersion();
    for (fs::path& secret : secrets) {
        secret = fs::weakly_canonical(fs::absolute(secret));
    }
    std::erase_if(secrets, [](const fs::path& secret) { return !fs::exists(secret); });
    Sandbox sandbox{Kind::Bubblewrap, std::move(secrets)};
    std::string fault = bubblewrap().empty() ? "Install it with \"sudo apt install bubblewrap\"."
                                             : faultOf(sandbox);
    if (fault.empty()) {
        return sandbox;
    }
    if (!isDisposable) {
        throw DeviceError(
            "Students' programs run only in a sandbox, and bubblewrap cannot make one "
            "here. " +
            fault +
            "\nIn a container or a virtual machine that holds "
            "nothing of value, you can grade as root with --disposable.");
    }
    if (!system::isRoot()) {
        throw DeviceError("With --disposable, programs run as another user, so you must be root.");
    }
    for (const fs::path& secret : sandbox.secrets) {
        fs::permissions(secret, fs::perms::others_all, fs::perm_options::remove);
    }
    sandbox.kind = Kind::OtherUser;
    fault = faultOf(sandbox);
    return fault.empty()
               ? sandbox
               : throw DeviceError("Another user cannot build a program here. Stridescope "
                                   "must lie in a folder that all can read. " +
                                   fault);
}

Room::Room(const Sandbox& sandbox) : m_sandbox(sandbox) {
    if (sandbox.kind != Sandbox::Kind::None && system::isRoot()) {
        m_user = freshUser();
        fs::permissions(m_path.parent_path(), fs::perms::others_exec, fs::perm_options::add);
    }
    clear();
}

Room::~Room() {
    openFolders(m_path);
}

std::string Room::inside(const std::string& name) const {
    return ((m_sandbox.kind == Sandbox::Kind::Bubblewrap ? "/room" : m_path) / name)
        .generic_string();
}

std::string Room::read(const std::string& name) const {
    std::error_code ignored;
    return fs::is_regular_file(fs::symlink_status(m_path / name, ignored)) ? readFile(m_path / name)
                                                                           : "";
}

void Room::clear() {
    openFolders(m_path);
    fs::remove_all(m_path);
    fs::create_directories(work());
    fs::create_directory(m_path / "tmp");
    fs::permissions(m_path, fs::perms::owner_all);
}

void Room::keepWork() {
    openFolders(m_path);
    if (fs::is_directory(fs::symlink_status(work()))) {
        fs::rename(work(), m_kept.pathOf("work"));
    }
    fs::create_directory(m_kept.pathOf("work"));
    clear();
}

void Room::restoreWork() {
    copyNew(m_kept.pathOf("work"), work());
}

std::vector<std::string> Room::asUser() const {
    return !m_user ? std::vector<std::string>()
                   : std::vector<std::string>{"setpriv", fmt::format("--reuid={}", *m_user),
                                              fmt::format("--regid={}", *m_user), "--clear-groups",
                                              "--no-new-privs"};
}

std::vector<std::string> Room::confinement() const {
    std::vector<std::string> words;
    const auto add = [&](const std::vector<std::string>& more) {
        words.insert(words.end(), more.begin(), more.end());
    };
    if (m_sandbox.kind == Sandbox::Kind::Bubblewrap) {
        // When the first process of its own ends, Linux ends all the others.
        add({bubblewrap(), "--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts",
             "--as-pid-1", "--die-with-parent", "--proc", "/proc", "--dev", "/dev", "--remount-ro",
             "/dev", "--bind", m_path.string(), "/room", "--bind", (m_path / "tmp").string(),
             "/tmp"});
        const std::vector<fs::path> shared = sharedPaths();
        for (const fs::path& path : shared) {
            // The folders that it makes by itself are closed to another user.
            for (fs::path above; const fs::path& part : path.parent_path()) {
                add({"--dir", (above /= part).string()});
            }
            add({"--ro-bind-try", path.string(), path.string()});
        }
        for (const fs::path& secret : m_sandbox.secrets) {
            if (std::ranges::any_of(shared, std::bind_front(liesIn, secret))) {
                fs::is_directory(secret)
                    ? add({"--tmpfs", secret.string(), "--remount-ro", secret.string()})
                    : add({"--ro-bind", "/dev/null", secret.string()});
            }
        }
        add({"--remount-ro", "/"});
    }
    add(asUser());
    if (m_sandbox.kind != Sandbox::Kind::None) {
        // Threads count too, and the simulator has one for each core.
        add({"prlimit",
             fmt::format("--nproc={}", 2 * limits::sandboxProcesses + 4 * system::availableCores()),
             fmt::format("--fsize={}", limits::sandboxFileBytes + 1), "--nofile=256", "--core=0"});
    }
    return words;
}

Room::Outcome Room::run(const std::string& command,
                        const std::map<std::string, std::string>& variables,
                        const std::stop_token& stop) const {
    const std::string toolkit = toolkitFolder().string();
    const fs::path clang = findClang();
    const char* libraries = std::getenv("LD_LIBRARY_PATH");
    std::map<std::string, std::string> all{{"HOME", inside("tmp")},
                                           {"TMPDIR", inside("tmp")},
                                           {"LC_ALL", "C"},
                                           {"CUDA_HOME", toolkit},
                                           {"CUDA_PATH", toolkit},
                                           {"STRIDESCOPE_CLANG", clang.string()},
                                           // A score must not depend on whether ptxas is there.
                                           {"STRIDESCOPE_NVCC", "/nowhere"}};
    all.insert(variables.begin(), variables.end());
    const bool isOtherUser = m_sandbox.kind == Sandbox::Kind::OtherUser;
    system::Process::Surroundings surroundings{.isOffline = isOtherUser};
    std::vector<std::string> words = confinement();
    if (system::isWindows) {
        // It has no sandbox, and its programs need the system's variables.
        all["PATH"] = pathOfBuild();
        surroundings = {inside("work"), all};
    } else {
        all["PATH"] = fmt::format("{0}/bin:{0}/for-make:{1}:/usr/bin:/bin", toolkit,
                                  clang.parent_path().string());
        all["LD_LIBRARY_PATH"] = libraries ? libraries : "";
        all["MAKEFLAGS"] = "SHELL=" + replaced(standIn("for-make/shell"), " ", "\\\\\\ ");
        words.insert(words.end(), {"env", "-i", "-C", inside("work")});
        for (const auto& [name, value] : all) {
            words.push_back(fmt::format("{}={}", name, value));
        }
    }
    words.insert(words.end(), {standIn("for-make/shell"), "-c", command});
    if (m_user) {
        runToEnd({"chown", "-hR", fmt::format("{0}:{0}", *m_user), m_path.string()}, {});
    }
    const std::shared_ptr<void> tidying(nullptr, [&](void*) {
        // Only as that user may this run, since it ends every process that it can.
        if (isOtherUser && m_user) {
            std::vector<std::string> own = asUser();
            own.insert(own.end(), {"sh", "-c",
                                   "kill -9 -1; find /tmp /var/tmp /dev/shm /run/lock -maxdepth 1 "
                                   "-user $(id -u) -exec rm -rf {} +"});
            runToEnd(own, {});
        }
    });

    Outcome outcome;
    const std::int64_t bytesBefore = system::bytesBelow(m_path);
    const double start = steadySeconds();
    double looked = start;
    const auto passedLimit = [&](const system::Process& process) -> std::string {
        const system::Usage usage =
            system::usageOf(process.id(), isOtherUser ? m_user : std::nullopt);
        // Another program may take the cores for a while, so the clock has the wider limit.
        return usage.processes > limits::sandboxProcesses
                   ? fmt::format("started more than {} processes", limits::sandboxProcesses)
               : usage.memoryBytes > limits::sandboxMemoryBytes
                   ? "took more than " + formatBytes(limits::sandboxMemoryBytes) + " of memory"
               : system::bytesBelow(m_path) - bytesBefore > limits::sandboxFileBytes
                   ? "wrote more than " + formatBytes(limits::sandboxFileBytes) + " of files"
               : std::max(usage.cpuSeconds, (looked - start) / 2) > amount(m_sandbox.seconds)
                   ? fmt::format("took more than {} s", m_sandbox.seconds)
                   : "";
    };
    std::stop_source ending;
    const std::stop_callback passOn(stop, [&] { ending.request_stop(); });
    try {
        const system::Process::Exit exit = runToEnd(
            words, surroundings,
            [&](system::Process& process, const system::Process::Output& more) {
                process.endInput();
                outcome.out += more.out;
                outcome.err += more.err;
                if (std::ssize(outcome.out) + std::ssize(outcome.err) >
                    limits::sandboxOutputBytes) {
                    outcome.passedLimit =
                        "printed more than " + formatBytes(limits::sandboxOutputBytes);
                } else if (steadySeconds() > looked + 0.1) {
                    looked = steadySeconds();
                    outcome.passedLimit = passedLimit(process);
                }
                outcome.passedLimit.empty() ? void() : void(ending.request_stop());
            },
            ending.get_token());
        outcome.exitCode = exit.crash.empty() ? std::optional(exit.code) : std::nullopt;
    } catch (const Stopped&) {
        if (stop.stop_requested()) {
            throw;
        }
    }
    return outcome;
}

} // namespace stridescope
