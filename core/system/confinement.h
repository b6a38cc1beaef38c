#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

// What a sandbox needs of Linux. On other systems these find nothing and do nothing.

namespace stridescope::system {

bool isRoot();
/// From now on this process and its children can open no socket. It may be called between fork and
/// exec, and gives whether it worked.
bool forbidSockets();

struct Usage {
    std::int64_t processes = 0;
    std::int64_t memoryBytes = 0;
    double cpuSeconds = 0;
};

/// Of a process with all that it has started, and of all processes of `user`.
Usage usageOf(long process, std::optional<int> user);
/// It follows no link. Whatever cannot be looked into counts as huge, and each entry as 4 KiB more.
std::int64_t bytesBelow(const std::filesystem::path& folder);

} // namespace stridescope::system
