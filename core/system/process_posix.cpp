#ifndef _WIN32

#include "core/system/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>

namespace stridescope::system {

namespace {

struct Pipe {
    Pipe() {
        if (pipe(ends.data()) != 0) {
            throw std::system_error(errno, std::generic_category());
        }
        for (const int end : ends) {
            fcntl(end, F_SETFD, FD_CLOEXEC);
        }
    }
    ~Pipe() {
        close(0);
        close(1);
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;

    void close(std::size_t end) {
        if (ends.at(end) >= 0) {
            ::close(std::exchange(ends.at(end), -1));
        }
    }

    /// Appends what has arrived, and closes the pipe at its end.
    void drainInto(std::string& text) {
        std::array<char, 65536> piece{};
        const ssize_t count = ends[0] < 0 ? -1 : ::read(ends[0], piece.data(), piece.size());
        if (count > 0) {
            text.append(piece.data(), count);
        } else if (count == 0) {
            close(0);
        }
    }

    std::array<int, 2> ends{-1, -1};
};

std::string crashName(int signal) {
    switch (signal) {
    case SIGSEGV:
    case SIGBUS:
        return "a bad memory access";
    case SIGABRT:
        return "an abort, often from damaged memory";
    case SIGILL:
    case SIGTRAP:
        return "an illegal instruction, often from undefined behaviour";
    default:
        return "signal " + std::to_string(signal);
    }
}

} // namespace

struct Process::State {
    Pipe in;
    Pipe out;
    Pipe err;
    pid_t pid = -1;
    bool detached = false;
    std::string unsent;
    std::optional<Exit> exit;

    bool waitForExit(double seconds) {
        const auto deadline =
            std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
        while (!exit) {
            int status = 0;
            if (const pid_t found = waitpid(pid, &status, WNOHANG); found != 0) {
                exit = WIFSIGNALED(status) ? Exit{-1, crashName(WTERMSIG(status))}
                                           : Exit{WEXITSTATUS(status)};
            } else if (std::chrono::steady_clock::now() >= deadline) {
                return false;
            } else {
                std::this_thread::sleep_for(std::chrono::milliseconds(2));
            }
        }
        return true;
    }

    /// Runs in the child, between fork and exec, where little is safe to call.
    [[noreturn]] void become(char* const* words, int failures,
                             [[maybe_unused]] pid_t parent) const {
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
        dup2(in.ends[0], STDIN_FILENO);
        dup2(out.ends[1], STDOUT_FILENO);
        dup2(err.ends[1], STDERR_FILENO);
        // An inherited journal would stay locked after its writer had crashed.
        for (int file = 3; file < 1024; ++file) {
            fcntl(file, F_SETFD, FD_CLOEXEC);
        }
        execvp(words[0], words);
        const int cause = errno;
        _exit(write(failures, &cause, sizeof(cause)) > 0 ? 127 : 126);
    }
};

Process::Process(const std::vector<std::string>& words, bool detached)
    : m_state(std::make_unique<State>()) {
    std::signal(SIGPIPE, SIG_IGN);
    std::vector<char*> pointers(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) {
        pointers[i] = const_cast<char*>(words[i].c_str());
    }
    State& state = *m_state;
    state.detached = detached;
    Pipe failures;
    const pid_t parent = getpid();
    state.pid = fork();
    if (state.pid == 0) {
        state.become(pointers.data(), failures.ends[1], parent);
    }
    int cause = errno;
    failures.close(1);
    if (state.pid < 0 || ::read(failures.ends[0], &cause, sizeof(cause)) > 0) {
        if (state.pid > 0) {
            state.waitForExit(1);
        }
        throw std::system_error(cause, std::generic_category());
    }
    state.in.close(0);
    state.out.close(1);
    state.err.close(1);
    for (const int file : {state.in.ends[1], state.out.ends[0], state.err.ends[0]}) {
        fcntl(file, F_SETFL, O_NONBLOCK);
    }
}

Process::~Process() {
    end(0, 0.2);
}

void Process::send(std::string_view bytes) {
    State& state = *m_state;
    state.unsent += bytes;
    if (!state.unsent.empty()) {
        const ssize_t count = write(state.in.ends[1], state.unsent.data(), state.unsent.size());
        // Where the child has gone, reading says so.
        state.unsent.erase(0, count >= 0 ? count : errno == EAGAIN ? 0 : state.unsent.size());
    }
}

Process::Output Process::read(double waitSeconds) {
    State& state = *m_state;
    // Asked first: whatever it wrote before it ended is then in the pipes.
    const bool gone = state.waitForExit(0);
    std::array<pollfd, 3> files{{{state.out.ends[0], POLLIN, 0},
                                 {state.err.ends[0], POLLIN, 0},
                                 {state.unsent.empty() ? -1 : state.in.ends[1], POLLOUT, 0}}};
    poll(files.data(), files.size(), gone ? 0 : static_cast<int>(waitSeconds * 1000));
    send({});
    Output output;
    state.out.drainInto(output.out);
    state.err.drainInto(output.err);
    output.ended = output.out.empty() && (gone || (state.out.ends[0] < 0 && state.err.ends[0] < 0));
    return output;
}

Process::Exit Process::end(double graceSeconds, double askedSeconds) {
    State& state = *m_state;
    state.in.close(1);
    const pid_t target = state.detached ? -state.pid : state.pid;
    if (!state.waitForExit(graceSeconds)) {
        kill(target, SIGTERM);
        if (!state.waitForExit(askedSeconds)) {
            kill(target, SIGKILL);
        }
    }
    // A process that is stuck inside a driver survives even that for a while.
    return state.waitForExit(0.5) ? *state.exit : Exit{-1, "a hang"};
}

} // namespace stridescope::system

#endif
