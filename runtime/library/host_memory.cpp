#include "runtime/library/host_memory.h"

#include "core/simulate/memory.h"

#include <fmt/format.h>

#include <sys/mman.h>

namespace stridescope::runtime {
namespace {

// Linux puts a program and its libraries above these.
constexpr std::uint64_t firstAddress = sim::Memory::hostAddresses;
constexpr std::uint64_t endAddress = std::uint64_t{84} << 40;

struct Blocks {
    std::mutex guard;
    std::map<std::uint64_t, HostBlock> all; ///< By the end of its margin.
    std::deque<std::uint64_t> freed;
    std::uint64_t next = firstAddress;
};

Blocks& blocks() {
    static Blocks own;
    return own;
}

std::uint64_t pageOf(std::uint64_t address) {
    return address / pageBytes * pageBytes;
}

bool mapAt(std::uint64_t address, std::uint64_t bytes) {
    return mmap(pointerTo(address), bytes, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == pointerTo(address);
}

} // namespace

std::optional<HostBlock> allocateBlock(std::int64_t bytes, bool isOfMalloc) {
    if (bytes < 0 || bytes > 512 * GiB) {
        return std::nullopt;
    }
    const std::int64_t pages = roundUp(bytes, pageBytes);
    // Enough for an array whose size was given in elements.
    const std::int64_t margin = std::min(16 * pages, GiB) + MiB;
    const Stack stack = stackHere();
    Blocks& own = blocks();
    const std::scoped_lock lock(own.guard);
    const std::uint64_t room = pages + 2 * margin;
    own.next = own.next + room > endAddress ? firstAddress : own.next;
    for (auto other = own.all.upper_bound(own.next);
         other != own.all.end() &&
         pageOf(other->second.address) - other->second.margin < own.next + room;
         ++other) {
        own.next = other->first;
    }
    const std::uint64_t start = own.next + margin;
    if (own.next + room > endAddress || !mapAt(start, pages)) {
        return std::nullopt;
    }
    madvise(pointerTo(start), pages, MADV_HUGEPAGE);
    own.next += room;
    return own.all[own.next] = {start + (isOfMalloc ? pages - roundUp(bytes, 16) : 0), bytes,
                                margin, isOfMalloc, stack};
}

void freeBlock(std::uint64_t address) {
    constexpr std::size_t mostRemembered = 256;
    const Stack stack = stackHere();
    Blocks& own = blocks();
    const std::scoped_lock lock(own.guard);
    const auto unmap = [](const auto& entry) {
        const std::uint64_t first = pageOf(entry->second.address) - entry->second.margin;
        munmap(pointerTo(first), entry->first - first);
    };
    const auto found = own.all.upper_bound(address);
    unmap(found);
    found->second.freed = stack;
    own.freed.push_back(found->first);
    if (own.freed.size() > mostRemembered) {
        unmap(own.all.find(own.freed.front()));
        own.all.erase(own.freed.front());
        own.freed.pop_front();
    }
}

bool isAmongBlocks(std::uint64_t address) {
    return address >= firstAddress && address < endAddress;
}

std::optional<HostBlock> blockNear(std::uint64_t address) {
    if (!isAmongBlocks(address)) {
        return std::nullopt;
    }
    const std::scoped_lock lock(blocks().guard);
    const auto found = blocks().all.upper_bound(address);
    return found != blocks().all.end() && found->second.address - found->second.margin <= address
               ? std::optional(found->second)
               : std::nullopt;
}

std::string nameOf(const HostBlock& block) {
    const CallSite& site = siteOf(block.made);
    const std::string name = block.isOfMalloc ? site.assignedName() : "";
    return !name.empty()      ? name
           : site.at.line > 0 ? fmt::format("the array of line {}", site.at.line)
                              : "an array of the host";
}

void protect(std::uint64_t first, std::uint64_t end, Protection protection) {
    constexpr std::array rights{PROT_READ | PROT_WRITE, PROT_READ, PROT_NONE};
    mprotect(pointerTo(pageOf(first)), end - pageOf(first),
             rights.at(static_cast<std::size_t>(protection)));
}

void fillPageAt(std::uint64_t address) {
    mapAt(pageOf(address), pageBytes);
}

bool isMapped(std::uint64_t address) {
    return msync(pointerTo(pageOf(address)), pageBytes, MS_ASYNC) == 0;
}

} // namespace stridescope::runtime
