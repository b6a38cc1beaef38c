#pragma once

#include "core/execute/route.h"

namespace stridescope {

/// The command line as one file for any x86-64 Linux, or an empty path if this copy lacks it.
std::filesystem::path portableProgram();

/// What a shell on the other machine is given on its standard input. A command line would pass
/// through an unknown number of other shells on its way, each of which would split it again.
struct RemoteStart {
    /// The script prints this when it wants the bytes of `program`.
    static constexpr std::string_view request = "Stridescope is being copied to";

    std::string script;
    std::string program;
};

/// It is empty for a route that needs no shell. Throws InputError.
RemoteStart remoteStartOf(const Route& route);

} // namespace stridescope
