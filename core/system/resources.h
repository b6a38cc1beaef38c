#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

// How much of the machine this process may really use. Tests give `root` a tree of their own.
namespace stridescope::system {

/// The bytes that it can still take without swapping or meeting a limit of ulimit or a cgroup.
/// Nothing where the system does not say.
std::optional<std::int64_t> availableMemoryBytes(const std::filesystem::path& root = "/");

/// The cores that it may keep busy, under taskset, a job scheduler or a cgroup's quota.
std::int64_t availableCores(const std::filesystem::path& root = "/");

/// Asks PoCL to pin its threads, two of which otherwise share a core for long spells and halve a
/// figure. The user's own setting stands, and so does a job's confinement to some of the cores.
void preferPinnedThreads();

/// PoCL 7.1 swaps a kernel's loops with its own loop over the work-items, unless this asks it not
/// to. That changes the order of the accesses, and gives wrong results for some correct kernels.
void keepOrderOfLoops();

} // namespace stridescope::system
