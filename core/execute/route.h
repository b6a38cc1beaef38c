#pragma once

#include "core/model/errors.h"
#include "core/system/system.h"

#include <functional>
#include <string>
#include <vector>

namespace stridescope {

constexpr const char* defaultProgram = "stridescope-cli";

/// How to reach a child process. It comes from the user alone, and no file holds one.
struct Route {
    std::string via; ///< "ssh gpu-node". Empty: on this machine, to run an edited kernel.
    std::string program = defaultProgram;
    bool detached = false; ///< There is no terminal for a password prompt.
    /// Gets what the command says while it connects, such as a place in a queue.
    std::function<void(const std::string&)> onMessage;
    /// Starts our portable program there in place of `program`, and first copies it if need be.
    bool copiesProgram = false;

    bool isRemote() const { return !via.empty(); }
    /// Whether the command starts a shell, which needs the script of core/execute/remote_start.h.
    bool needsShell() const;
    /// Throws InputError.
    std::vector<std::string> words(system::System here = system::thisSystem) const;
};

/// The other machine lacks the program, or has another version of it.
struct ProgramMissing : DeviceError {
    using DeviceError::DeviceError;
};

/// Splits at blanks, minding quotes and backslashes, and expands nothing. Throws InputError.
std::vector<std::string> splitCommand(std::string_view command);

} // namespace stridescope
