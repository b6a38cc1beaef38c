#ifdef _WIN32

#include "core/system/process.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <chrono>
#include <filesystem>
#include <system_error>

namespace stridescope::system {

namespace {

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

void require(BOOL succeeded) {
    if (!succeeded) {
        throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
    }
}

/// Gives the child's end. The pipe holds the largest request, so that writing one cannot block.
Handle makePipe(Handle& ours, bool weRead) {
    HANDLE reading = nullptr;
    HANDLE writing = nullptr;
    require(CreatePipe(&reading, &writing, nullptr, 8 << 20));
    ours.reset(weRead ? reading : writing);
    Handle theirs(weRead ? writing : reading);
    require(SetHandleInformation(theirs.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT));
    return theirs;
}

/// Backslashes count double only before a quote.
std::wstring commandLine(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) {
        line += '"';
        std::size_t slashes = 0;
        for (const char letter : word) {
            line.append(letter == '"' ? slashes + 1 : 0, '\\').append(1, letter);
            slashes = letter == '\\' ? slashes + 1 : 0;
        }
        line.append(slashes, '\\').append("\" ");
    }
    return std::filesystem::path(std::u8string(line.begin(), line.end())).wstring();
}

std::string drain(const Handle& pipe) {
    DWORD count = 0;
    PeekNamedPipe(pipe.get(), nullptr, 0, nullptr, &count, nullptr);
    std::string text(count, '\0');
    if (count > 0) {
        ReadFile(pipe.get(), text.data(), count, &count, nullptr);
    }
    return text.substr(0, count);
}

} // namespace

struct Process::State {
    Handle job; ///< Closing it, however this process ends, kills the child.
    Handle process;
    Handle in;
    Handle out;
    Handle err;

    bool waitForExit(double seconds) const {
        return WaitForSingleObject(process.get(), static_cast<DWORD>(seconds * 1000)) ==
               WAIT_OBJECT_0;
    }
};

Process::Process(const std::vector<std::string>& words, bool detached)
    : m_state(std::make_unique<State>()) {
    State& state = *m_state;
    state.job.reset(CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    require(SetInformationJobObject(state.job.get(), JobObjectExtendedLimitInformation, &limits,
                                    sizeof(limits)));
    const Handle in = makePipe(state.in, false);
    const Handle out = makePipe(state.out, true);
    const Handle err = makePipe(state.err, true);
    STARTUPINFOW startup{.cb = sizeof(STARTUPINFOW),
                         .dwFlags = STARTF_USESTDHANDLES,
                         .hStdInput = in.get(),
                         .hStdOutput = out.get(),
                         .hStdError = err.get()};
    PROCESS_INFORMATION started{};
    std::wstring line = commandLine(words);
    require(
        CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE,
                       CREATE_SUSPENDED | (detached ? CREATE_NO_WINDOW : CREATE_NEW_PROCESS_GROUP),
                       nullptr, nullptr, &startup, &started));
    state.process.reset(started.hProcess);
    AssignProcessToJobObject(state.job.get(), started.hProcess);
    ResumeThread(Handle(started.hThread).get());
}

Process::~Process() = default;

void Process::send(std::string_view bytes) {
    DWORD written = 0;
    WriteFile(m_state->in.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr);
}

Process::Output Process::read(double waitSeconds) {
    const auto deadline =
        std::chrono::steady_clock::now() + std::chrono::duration<double>(waitSeconds);
    for (bool gone = m_state->waitForExit(0);; gone = m_state->waitForExit(0.002)) {
        Output output{drain(m_state->out), drain(m_state->err)};
        output.ended = gone && output.out.empty();
        if (gone || !output.out.empty() || !output.err.empty() ||
            std::chrono::steady_clock::now() >= deadline) {
            return output;
        }
    }
}

Process::Exit Process::end(double graceSeconds, double askedSeconds) {
    m_state->in.reset();
    if (!m_state->waitForExit(graceSeconds + askedSeconds)) {
        TerminateJobObject(m_state->job.get(), 1);
        m_state->waitForExit(0.5);
    }
    DWORD code = 0;
    GetExitCodeProcess(m_state->process.get(), &code);
    if (code >= 0xC0000000) {
        return {-1, code == EXCEPTION_ACCESS_VIOLATION ? "a bad memory access" : "an exception"};
    }
    return {static_cast<int>(code)};
}

} // namespace stridescope::system

#endif
