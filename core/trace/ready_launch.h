#pragma once

#include "core/trace/attendance.h"
#include "core/watch/array_shapes.h"

namespace stridescope {

/// A launch without optimisation, and the memory as it is just before.
struct ReadyLaunch {
    std::shared_ptr<const ptx::Module> module;
    sim::Launch launch;
    std::shared_ptr<sim::Memory> memory;
    std::vector<Source::File> files;
    std::vector<watch::KnownArray> arrays;
    std::int64_t block = 0;
};

/// A block of one of several launches, or else the last block before it that writes a cell.
struct Whereabouts {
    std::int64_t launch = 0;
    std::int64_t block = 0;
    std::optional<Cell> writerOf;

    bool operator==(const Whereabouts&) const = default;
};

/// Gives nothing if no block writes the cell. Any thread may call it. Throws InputError,
/// DeviceError or Stopped, and what the simulator does.
using LaunchSource =
    std::function<std::optional<ReadyLaunch>(const Whereabouts&, const Attendance&)>;

/// The same source for a block in the user's own coordinates. It also gives the thread's number.
LaunchSource atCoordinates(LaunchSource source, std::vector<std::int64_t> block,
                           std::vector<std::int64_t> thread, std::shared_ptr<int> threadNumber);

/// Runs the launch's blocks in order up to the one that `where` names, and leaves the memory as it
/// was. Gives the last that writes its cell.
std::optional<std::int64_t> lastWriter(const sim::Program& program, sim::Memory& memory,
                                       const Whereabouts& where,
                                       const std::function<void(double)>& check);

} // namespace stridescope
