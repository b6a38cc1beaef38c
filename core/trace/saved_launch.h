#pragma once

#include "core/trace/ready_launch.h"

#include <iosfwd>

// How a user's program hands one of its launches to the window. Both are of one build, so this is
// no format that lasts.

namespace stridescope {

/// Without a module it says that the launch has no lines of the user's.
void saveLaunch(std::ostream& out, const ptx::Module* module, const sim::Launch& launch,
                sim::Memory& memory, const std::vector<Source::File>& files, std::int64_t block);
/// Throws InputError.
ReadyLaunch loadLaunch(const std::shared_ptr<const std::string>& bytes);

/// What a program is asked for, in `captureVariable`. The file's path is the rest of the line.
std::string captureText(const Whereabouts& where, const std::string& path);
std::pair<Whereabouts, std::string> parseCapture(const std::string& text);

} // namespace stridescope
