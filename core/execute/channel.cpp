#include "core/execute/channel.h"

#include "core/model/errors.h"
#include "core/model/strings.h"
#include "core/text/warnings.h"

#include <fmt/format.h>
#include <regex>

namespace stridescope {

namespace {

std::string lastLines(std::string_view text, std::size_t count) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(text, '\n')) {
        if (!trimmed(line).empty()) {
            lines.push_back(printable(trimmed(line)));
        }
    }
    lines.erase(lines.begin(),
                lines.end() - static_cast<std::ptrdiff_t>(std::min(count, lines.size())));
    return joined(lines, "\n");
}

/// "1.2" of "1.2.3". Releases that share it have the same experiments and kernels.
std::string_view featureRelease(std::string_view version) {
    return version.substr(0, version.rfind('.'));
}

/// The command that a shell or srun says that it could not find, or else our program if the exit
/// code means that.
std::string missingCommand(const Route& route, const std::string& said, int code) {
    static const std::regex named(
        R"(command not found: (\S+)|([^\s:]+): (?:[Cc]ommand )?not found)");
    std::smatch found;
    const bool isNamed = std::regex_search(said, found, named);
    if (std::string command = found.str(1) + found.str(2);
        isNamed && route.via.find(command) != std::string::npos && command != route.program) {
        return command;
    }
    return code == 127 || code == 126 || said.find("execve(") != std::string::npos ? route.program
                                                                                   : "";
}

std::string adviceFor(const Route& route, const std::string& said, int code) {
    const auto mentions = [&](std::string_view words) {
        return said.find(words) != std::string_view::npos;
    };
    if (code == 255 && (mentions("Permission denied") || mentions("authentication failures"))) {
        // OpenSSH for Windows cannot share a connection.
        return fmt::format(
            "The login was refused. Check that the command works in a terminal. If it asks for "
            "a password, set up an SSH key{}.",
            system::isWindows ? "" : " or a shared connection");
    }
    if (mentions("IDENTIFICATION HAS CHANGED") || mentions("has changed and you have requested") ||
        mentions("REVOKED HOST KEY")) {
        return "The other machine's SSH key has changed, so someone may be pretending to be that "
               "machine. Ask its administrators before you connect again.";
    }
    if (mentions("Host key verification failed")) {
        return "The other machine's SSH key is not known yet. Run the command once in a terminal, "
               "to check the key and accept it.";
    }
    const std::string missing = missingCommand(route, said, code);
    if (!missing.empty() && missing != route.program) {
        return fmt::format("The command {} was not found there. Check its name, and whether a "
                           "module must be loaded first.",
                           inQuotes(missing));
    }
    // Our script gives 3, and a shell gives 126 for a copy that cannot run.
    if (route.copiesProgram && (code == 3 || code == 126 || mentions(RemoteStart::request))) {
        return "Stridescope could not be copied there, or its copy cannot run.";
    }
    if (!route.copiesProgram && !missing.empty()) {
        return fmt::format("{} was not found there, or cannot run. Install it on the other "
                           "machine, or give its path as the remote program.",
                           inQuotes(route.program));
    }
    return !route.copiesProgram && (code == 0 || code == 2)
               ? fmt::format("{} on the other machine does not answer as Stridescope {} does.",
                             inQuotes(route.program), programVersion())
               : "Check that the command works in a terminal.";
}

} // namespace

Channel::Channel(Route route, const Catalogue& catalogue)
    : m_route(std::move(route)), m_start(remoteStartOf(m_route)), m_reader(catalogue) {
    const std::vector<std::string> words = m_route.words();
    try {
        m_process = std::make_unique<system::Process>(words, m_route.detached);
    } catch (const std::system_error& error) {
        throw DeviceError(
            fmt::format("Cannot start {}: {}.", inQuotes(words.front()), error.code().message()));
    }
    m_process->send(m_start.script);
}

void Channel::waitUntilReady(const std::stop_token& stop) {
    while (!m_greeted) {
        if (stop.stop_requested()) {
            throw Stopped();
        }
        const std::optional<Reply> reply = receive();
        if (m_printed.find(RemoteStart::request) != std::string::npos) {
            m_process->send(std::exchange(m_start.program, {}));
        }
        if (const auto* greeting = reply ? std::get_if<Greeting>(&*reply) : nullptr) {
            checkGreeting(*greeting);
            m_host = greeting->host;
            m_greeted = true;
            m_printed.clear();
            m_start = {};
        }
    }
}

Channel::~Channel() {
    if (!m_greeted) {
        // srun needs a moment to take its job out of the queue.
        m_process->end(0, 0.7);
        return;
    }
    send({Order::Kind::Stop});
    // A remote command that ends by itself gives back its allocation in good order.
    m_process->end(m_route.isRemote() ? 0.5 : 0, m_route.isRemote() ? 0.5 : 0.1);
}

void Channel::checkGreeting(const Greeting& greeting) const {
    if (greeting.protocol != protocolVersion ||
        featureRelease(greeting.programVersion) != featureRelease(programVersion())) {
        throw ProgramMissing(
            fmt::format("The versions do not match: {} is version {} (protocol {}), and this is {} "
                        "(protocol {}). Install the same release on both sides.",
                        m_route.isRemote() ? "the remote program" : defaultProgram,
                        inQuotes(greeting.programVersion), greeting.protocol, programVersion(),
                        protocolVersion));
    }
}

void Channel::send(const Order& order) {
    m_ranEdit = m_ranEdit || order.request.runsUsersCode();
    m_process->send(orderLine(order));
}

std::optional<Reply> Channel::receive(double waitSeconds) {
    if (std::optional<Reply> reply = m_reader.next()) {
        return reply;
    }
    const system::Process::Output output = m_process->read(waitSeconds);
    try {
        m_reader.feed(output.out);
    } catch (const InputError& error) {
        throw DeviceError(
            fmt::format("The child process sent something that cannot be read: {}.", error.what()));
    }
    keepPrinted(m_reader.takeOtherOutput() + output.err);
    if (output.ended) {
        explainEnd();
    }
    return m_reader.next();
}

void Channel::keepPrinted(const std::string& text) {
    constexpr std::size_t kept = 2000;
    constexpr std::size_t keptFirst = 16384;
    m_firstPrinted += text.substr(0, keptFirst - m_firstPrinted.size());
    m_printed += text;
    m_printed.erase(0, m_printed.size() - std::min(m_printed.size(), kept));
    if (!m_greeted && m_route.onMessage && !trimmed(text).empty()) {
        m_route.onMessage(lastLines(text, 40));
    }
}

void Channel::explainEnd() {
    const system::Process::Exit exit = m_process->end(0.3, 0.1);
    const std::string said = lastLines(m_printed, 3);
    const std::string quote = said.empty() ? "" : "\nIt said: " + said;
    if (!m_route.isRemote()) {
        const std::string cause =
            exit.crash.empty() ? fmt::format("exit code {}", exit.code) : exit.crash;
        // PoCL aborts when it cannot link, before the kernel has run.
        const bool ranEdit = m_ranEdit && said.find("Final linking of kernel") == std::string::npos;
        throw DeviceError(
            ranEdit ? fmt::format("The kernel crashed its process ({}). Look for an index "
                                  "that is out of range.{}",
                                  cause, quote)
                    : fmt::format("The measuring process ended unexpectedly ({}). {}{}", cause,
                                  driverCrashAdvice(), quote));
    }
    if (m_greeted) {
        throw DeviceError(
            fmt::format("The connection through {} was lost. The next run connects again.{}",
                        inQuotes(m_route.via), quote));
    }
    const std::string text = fmt::format("Cannot connect through {}. {}{}", inQuotes(m_route.via),
                                         adviceFor(m_route, m_printed, exit.code), quote);
    if (!m_route.copiesProgram &&
        missingCommand(m_route, m_printed, exit.code) == m_route.program) {
        throw ProgramMissing(text);
    }
    throw DeviceError(text);
}

} // namespace stridescope
