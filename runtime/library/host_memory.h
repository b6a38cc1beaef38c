#pragma once

#include "runtime/library/call_site.h"

// The host's memory that we allocate. Each block has unused addresses on both sides, and a freed
// one gives its addresses up, so the processor notices an access to either.

namespace stridescope::runtime {

constexpr std::uint64_t pageBytes = 4096;

struct HostBlock {
    std::uint64_t address = 0;
    std::int64_t bytes = 0;
    std::int64_t margin = 0;
    bool isOfMalloc = false;
    Stack made{};
    std::optional<Stack> freed;
};

inline std::uint64_t addressOf(const void* pointer) {
    return std::bit_cast<std::uint64_t>(pointer);
}

inline std::byte* pointerTo(std::uint64_t address) {
    return std::bit_cast<std::byte*>(address);
}

/// One for malloc ends with its last page, and any other begins with its first. It is zeroed.
std::optional<HostBlock> allocateBlock(std::int64_t bytes, bool isOfMalloc);
void freeBlock(std::uint64_t address);
/// It needs no lock.
bool isAmongBlocks(std::uint64_t address);
/// The one that this address is in, or was meant for.
std::optional<HostBlock> blockNear(std::uint64_t address);
/// "h_a", or "the array of line 12".
std::string nameOf(const HostBlock& block);

enum class Protection { None, FromWrites, FromAll };

/// Both ends are rounded outwards to whole pages.
void protect(std::uint64_t first, std::uint64_t end, Protection protection);
/// Lets the program go on after it has used an address near a block.
void fillPageAt(std::uint64_t address);
/// Whether the process has any memory there.
bool isMapped(std::uint64_t address);

/// From now on the larger arrays that the program itself gets from malloc and new are blocks too.
void guardHeap();

} // namespace stridescope::runtime
