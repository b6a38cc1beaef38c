// Boost.Process starts the child and Boost.Asio moves its bytes. Nothing here may use Boost's
// paths, because they would need a compiled library on every system.

#include "core/system/process.h"

#include "core/model/strings.h"
#include "core/system/confinement.h"
#include "core/system/system.h"

#include <boost/version.hpp>
#if defined(_LIBCPP_VERSION) && BOOST_VERSION < 108100
// These versions would use std::result_of and std::unary_function, which libc++ has removed.
#define BOOST_ASIO_HAS_STD_INVOKE_RESULT
#define BOOST_NO_CXX98_FUNCTION_BASE
#endif
#include <boost/asio/io_context.hpp>
#include <boost/asio/write.hpp>
#if BOOST_VERSION >= 108800
#define BOOST_PROCESS_VERSION 1
#include <boost/process/v1/async_pipe.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/cmd.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/extend.hpp>
#include <boost/process/v1/io.hpp>
#else
#if defined(__MINGW32__) && !defined(__kernel_entry)
// Boost 1.74 uses this annotation, which MinGW lacks.
#define __kernel_entry
#endif
#include <boost/process.hpp>
#include <boost/process/extend.hpp>
#endif

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <span>
#include <thread>
#include <utility>

#ifdef __linux__
#include <sys/prctl.h>
#elif defined(__APPLE__)
extern char** environ;
#endif

namespace stridescope::system {
namespace {

namespace process = boost::process;
using Seconds = std::chrono::duration<double>;

/// Gives a child its working folder and its environment.
class Placement : public process::extend::handler {
public:
    explicit Placement(const Process::Surroundings& surroundings)
        : m_folder(surroundings.folder), m_isOffline(surroundings.isOffline),
          m_sharesStreams(surroundings.sharesStreams) {
        for (char** entry = environ; !surroundings.variables.empty() && *entry; ++entry) {
            const std::string own = *entry;
            const std::string name = own.substr(0, own.find('='));
            // Windows writes Path for PATH.
            if (std::ranges::none_of(surroundings.variables, [&](const auto& given) {
                    return isWindows ? lowerCase(given.first) == lowerCase(name)
                                     : given.first == name;
                })) {
                m_block += own + '\0';
            }
        }
        for (const auto& [name, value] : surroundings.variables) {
            m_block.append(name).append("=").append(value).push_back('\0');
        }
        for (std::size_t at = 0; at < m_block.size(); at = m_block.find('\0', at) + 1) {
            m_entries.push_back(&m_block[at]);
        }
        m_entries.push_back(nullptr);
    }
    Placement(const Placement&) = delete;
    Placement& operator=(const Placement&) = delete;

#ifdef _WIN32
    template <class Executor>
    void on_setup(Executor& executor) const {
        executor.work_dir = m_folder.empty() ? nullptr : m_folder.c_str();
        executor.env = m_entries.front();
        if (m_sharesStreams) {
            // A child gets a console's streams by itself, but no pipe and no file.
            const auto shared = [](DWORD stream) {
                SetHandleInformation(GetStdHandle(stream), HANDLE_FLAG_INHERIT,
                                     HANDLE_FLAG_INHERIT);
                return GetStdHandle(stream);
            };
            executor.startup_info.hStdInput = shared(STD_INPUT_HANDLE);
            executor.startup_info.hStdOutput = shared(STD_OUTPUT_HANDLE);
            executor.startup_info.hStdError = shared(STD_ERROR_HANDLE);
            executor.startup_info.dwFlags |= STARTF_USESTDHANDLES;
            executor.inherit_handles = true;
        }
    }
#else
    template <class Executor>
    void on_exec_setup(Executor& executor) const {
        executor.env = m_block.empty() ? executor.env : const_cast<char**>(m_entries.data());
        if ((!m_folder.empty() && chdir(m_folder.c_str()) != 0) ||
            (m_isOffline && !forbidSockets())) {
            _exit(127);
        }
    }
#endif

private:
    std::string m_folder;
    bool m_isOffline;
    [[maybe_unused]] bool m_sharesStreams;
    std::string m_block;
    std::vector<char*> m_entries;
};

#ifdef _WIN32

/// Ties a child's life to ours, with a job that kills it when our last handle to the job closes.
struct Tie : process::extend::handler {
    Tie(const std::vector<std::string>& /*words*/, bool noTerminal) : detached(noTerminal) {
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits,
                                sizeof(limits));
    }

    template <class Executor>
    void on_setup(Executor& executor) const {
        // Without a console of ours to share, the child would open one.
        const bool hides = detached || GetConsoleCP() == 0;
        executor.creation_flags |=
            CREATE_SUSPENDED | (hides ? CREATE_NO_WINDOW : CREATE_NEW_PROCESS_GROUP);
    }

    template <class Executor>
    void on_success(Executor& executor) const {
        AssignProcessToJobObject(job.get(), executor.proc_info.hProcess);
        ResumeThread(executor.proc_info.hThread);
    }

    /// Windows has no polite way to ask.
    void end(const process::child& /*child*/, bool byForce) const {
        if (byForce) {
            TerminateJobObject(job.get(), 1);
        }
    }

    bool detached;
    std::shared_ptr<void> job{CreateJobObjectW(nullptr, nullptr), CloseHandle};
};

/// Windows passes one line, which the child splits by the rules of Microsoft's C library.
auto commandOf(const std::string& program, const std::vector<std::string>& words) {
    std::string line = '"' + program + '"';
    for (const std::string& word : std::span(words).subspan(1)) {
        line += ' ' + windowsWord(word);
    }
    return process::cmd(line);
}

Process::Exit exitOf(const process::child& child) {
    const auto code = static_cast<DWORD>(child.exit_code());
    if (code >= 0xC0000000) {
        return {-1, code == EXCEPTION_ACCESS_VIOLATION ? "a bad memory access" : "an exception"};
    }
    return {child.exit_code()};
}

#else

/// Ties a child's life to ours, and keeps our signals and open files from it.
struct Tie : process::extend::handler {
    /// The words must last until the child has started.
    Tie(const std::vector<std::string>& words, bool noTerminal)
        : arguments(words.size() + 1), detached(noTerminal) {
        std::ranges::transform(words, arguments.begin(), [](const std::string& word) {
            return const_cast<char*>(word.c_str());
        });
        std::signal(SIGPIPE, SIG_IGN);
    }

    /// Runs in the child, between fork and exec, where little is safe to call.
    template <class Executor>
    void on_exec_setup(Executor& executor) const {
        executor.cmd_line = arguments.data();
        if (detached) {
            setsid();
        }
#ifdef __linux__
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (getppid() != parent) {
            _exit(1);
        }
#endif
        // Ctrl-C reaches the whole group. The parent passes it on in good order.
        std::signal(SIGINT, SIG_IGN);
        std::signal(SIGPIPE, SIG_DFL);
        // An inherited journal would stay locked after its writer had crashed.
        for (int file = 3; file < 1024; ++file) {
            fcntl(file, F_SETFD, FD_CLOEXEC);
        }
    }

    /// Unlike the call that Boost makes, execvp also runs a script that has no #! line.
    template <class Executor>
    void on_exec_error(Executor& executor, const std::error_code& /*error*/) const {
        execvp(executor.exe, executor.cmd_line);
    }

    void end(const process::child& child, bool byForce) const {
        kill(detached ? -child.id() : child.id(), byForce ? SIGKILL : SIGTERM);
    }

    std::vector<char*> arguments;
    bool detached;
    pid_t parent = getpid();
};

/// Boost mishandles an empty argument, so the tie passes the words on.
auto commandOf(const std::string& program, const std::vector<std::string>& /*words*/) {
    return process::exe(program);
}

Process::Exit exitOf(const process::child& child) {
    // Apple's macros need a variable.
    int status = child.native_exit_code();
    if (!WIFSIGNALED(status)) {
        return {child.exit_code()};
    }
    switch (const int signal = WTERMSIG(status)) {
    case SIGSEGV:
    case SIGBUS:
        return {-1, "a bad memory access"};
    case SIGABRT:
        return {-1, "an abort, often from damaged memory"};
    case SIGILL:
    case SIGTRAP:
        return {-1, "an illegal instruction, often from undefined behaviour"};
    default:
        return {-1, "signal " + std::to_string(signal)};
    }
}

#endif

/// Collects what the child writes to one of its streams.
struct Reader {
    explicit Reader(boost::asio::io_context& context) : pipe(context) {}

    void listen() {
        pipe.async_read_some(boost::asio::buffer(piece),
                             [this](const boost::system::error_code& error, std::size_t count) {
                                 text.append(piece.data(), count);
                                 closed = error.failed();
                                 if (!closed) {
                                     listen();
                                 }
                             });
    }

    process::async_pipe pipe;
    std::array<char, 65536> piece{};
    std::string text;
    bool closed = false;
};

} // namespace

struct Process::State {
    State(const std::vector<std::string>& words, bool detached) : tie(words, detached) {}

    void write() {
        if (sending.empty() && !unsent.empty()) {
            sending = std::exchange(unsent, {});
            // Where the child has gone, reading says so.
            boost::asio::async_write(in, boost::asio::buffer(sending),
                                     [this](const boost::system::error_code&, std::size_t) {
                                         sending.clear();
                                         write();
                                     });
        } else if (boost::system::error_code ignored; sending.empty() && endsInput) {
            in.close(ignored);
        }
    }

    /// Does the reads and writes that are ready, but not for ever: a child may print without end.
    void poll() {
        context.restart();
        for (int turn = 0; turn < 16 && context.poll_one() > 0; ++turn) {
        }
    }

    /// Boost's own timed wait takes over SIGCHLD for the whole program.
    bool waitForExit(double seconds) {
        const auto deadline = std::chrono::steady_clock::now() + Seconds(seconds);
        for (std::error_code ignored; child.running(ignored);) {
            if (std::chrono::steady_clock::now() >= deadline) {
                return false;
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
        return true;
    }

    Tie tie;
    boost::asio::io_context context;
    process::async_pipe in{context};
    Reader out{context};
    Reader err{context};
    process::child child;
    std::string sending;
    std::string unsent;
    bool endsInput = false;
};

std::string windowsWord(std::string_view word) {
    if (!word.empty() && word.find_first_of(" \t\"") == std::string_view::npos) {
        return std::string(word);
    }
    // A backslash is doubled only before a quote.
    std::string text = "\"";
    std::size_t backslashes = 0;
    for (const char letter : word) {
        text.append(letter == '"' ? backslashes + 1 : 0, '\\').push_back(letter);
        backslashes = letter == '\\' ? backslashes + 1 : 0;
    }
    return text.append(backslashes, '\\') + '"';
}

Process::Process(const std::vector<std::string>& words, bool detached)
    : Process(words, detached, {}) {}

Process::Process(const std::vector<std::string>& words, bool detached,
                 const Surroundings& surroundings)
    : m_state(std::make_unique<State>(words, detached)) {
    const std::string program = findProgram(words.front()).string();
    if (program.empty()) {
        throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory));
    }
    State& state = *m_state;
    Placement placement(surroundings);
    state.child = surroundings.sharesStreams
                      ? process::child(commandOf(program, words), state.tie, placement)
                      : process::child(commandOf(program, words), (process::std_in < state.in),
                                       (process::std_out > state.out.pipe),
                                       (process::std_err > state.err.pipe), state.tie, placement);
    // Boost would wait for it when we let go, which never ends if it is stuck in a driver.
    state.child.detach();
    state.out.listen();
    state.err.listen();
}

Process::~Process() {
    end(0, 0.2);
}

void Process::send(std::string_view bytes) {
    m_state->unsent += bytes;
    m_state->write();
    m_state->poll();
}

void Process::endInput() {
    m_state->endsInput = true;
    send({});
}

Process::Output Process::read(double waitSeconds) {
    State& state = *m_state;
    // Asked first: whatever it wrote before it ended is then in the pipes.
    const bool gone = state.waitForExit(0);
    state.context.restart();
    if (!gone && state.out.text.empty()) {
        state.context.run_one_for(
            std::chrono::ceil<std::chrono::milliseconds>(Seconds(waitSeconds)));
    }
    state.poll();
    Output output{std::exchange(state.out.text, {}), std::exchange(state.err.text, {})};
    output.ended = output.out.empty() && (gone || (state.out.closed && state.err.closed));
    return output;
}

long Process::id() const {
    return static_cast<long>(m_state->child.id());
}

bool Process::hasEnded(double waitSeconds) {
    return m_state->waitForExit(waitSeconds);
}

Process::Exit Process::end(double graceSeconds, double askedSeconds) {
    State& state = *m_state;
    boost::system::error_code ignored;
    state.in.close(ignored);
    if (!state.waitForExit(graceSeconds)) {
        state.tie.end(state.child, false);
        if (!state.waitForExit(askedSeconds)) {
            state.tie.end(state.child, true);
        }
    }
    // A process that is stuck inside a driver survives even that for a while.
    return state.waitForExit(0.5) ? exitOf(state.child) : Exit{-1, "a hang"};
}

} // namespace stridescope::system
