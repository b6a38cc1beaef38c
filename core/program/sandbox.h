#pragma once

#include "core/compile/job.h"

#include <optional>

namespace stridescope {

namespace limits {
/// Of each command in a sandbox.
constexpr std::int64_t sandboxSeconds = 120;
constexpr std::int64_t sandboxProcesses = 64;
constexpr std::int64_t sandboxMemoryBytes = std::int64_t{4} << 30;
constexpr std::int64_t sandboxFileBytes = std::int64_t{512} << 20;
constexpr std::int64_t sandboxOutputBytes = std::int64_t{8} << 20;
} // namespace limits

/// How a program and its build are kept from this machine.
struct Sandbox {
    enum class Kind {
        None,       ///< For a user's own code. Only the limits hold.
        Bubblewrap, ///< It sees the system's programs, ours, and its own room.
        OtherUser   ///< It sees what any user can, and the secrets are closed to all others.
    };

    /// The best that works here. OtherUser changes the permissions of the secrets, so it needs a
    /// disposable machine. Throws DeviceError.
    static Sandbox forStrangers(std::vector<std::filesystem::path> secrets, bool isDisposable);

    Kind kind = Kind::None;
    std::vector<std::filesystem::path> secrets;    ///< Files and folders that it must not reach.
    std::int64_t seconds = limits::sandboxSeconds; ///< Of all cores together.
};

/// The only folder in which a program can write. Its members throw DeviceError.
class Room {
public:
    /// The sandbox must outlive it.
    explicit Room(const Sandbox& sandbox);
    ~Room();
    Room(const Room&) = delete;
    Room& operator=(const Room&) = delete;

    /// Where commands begin. Once one has run, nothing in it can be trusted, and no link followed.
    std::filesystem::path work() const { return m_path / "work"; }
    /// What a command calls a file of the room.
    std::string inside(const std::string& name) const;
    /// Empty unless that is a plain file.
    std::string read(const std::string& name) const;
    void clear();
    /// Moves the working folder to where no command can reach it, and clears the room.
    void keepWork();
    /// Copies that back. Whatever is there by now stays.
    void restoreWork();

    struct Outcome {
        std::string out;
        std::string err;
        std::optional<int> exitCode; ///< There is none after a crash.
        std::string passedLimit;     ///< Completes "It was stopped because it ...".
    };

    /// Runs a shell's command with our toolkit, and ends all that it has started. Throws Stopped
    /// too.
    Outcome run(const std::string& command, const std::map<std::string, std::string>& variables,
                const std::stop_token& stop) const;

private:
    std::vector<std::string> confinement() const;
    std::vector<std::string> asUser() const;

    const Sandbox& m_sandbox;
    JobFolder m_outer;
    JobFolder m_kept;
    std::filesystem::path m_path = m_outer.pathOf("room");
    std::optional<int> m_user; ///< Root lets another user run it, whose processes can be counted.
};

} // namespace stridescope
