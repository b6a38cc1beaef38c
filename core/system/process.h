#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace stridescope::system {

/// One argument, quoted for the command line of a program on Windows.
std::string windowsWord(std::string_view word);

/// A child process with pipes to its three standard streams. No shell sees its arguments. On Linux
/// it is told to end when the thread that started it does.
class Process {
public:
    /// How it differs from this process.
    struct Surroundings {
        std::string folder;
        std::map<std::string, std::string> variables;
        bool sharesStreams = false; ///< It has ours, and no pipes.
        bool isOffline = false;     ///< It can open no socket, or else it is not started.
    };

    /// A `detached` child has no terminal to ask for a password on. Throws std::system_error.
    Process(const std::vector<std::string>& words, bool detached);
    Process(const std::vector<std::string>& words, bool detached, const Surroundings& surroundings);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    struct Output {
        std::string out;
        std::string err;
        bool ended = false;
    };

    /// Never blocks: what the pipe cannot take goes out during later reads.
    void send(std::string_view bytes);
    /// The child then reads the end of its input, once it has had all that was sent.
    void endInput();
    /// Returns as soon as there is something, and after `waitSeconds` at the latest.
    Output read(double waitSeconds);

    long id() const;
    /// Waits that long at most.
    bool hasEnded(double waitSeconds);

    struct Exit {
        int code = 0;
        std::string crash; ///< What killed it, or empty.
    };

    /// Waits `graceSeconds` for it to end, asks it to, and kills it after `askedSeconds` more.
    Exit end(double graceSeconds, double askedSeconds);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace stridescope::system
