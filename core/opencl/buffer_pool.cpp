#include "core/opencl/buffer_pool.h"

#include "core/model/errors.h"
#include "core/model/units.h"
#include "core/opencl/host_memory.h"
#include "core/system/system.h"

#include <fmt/format.h>
#include <utility>

namespace stridescope {
namespace {

/// A buffer this much larger than asked for is used again, while memory is not short.
constexpr std::int64_t slackBytes = 128 * MiB;

/// A whole large page, so that an array is aligned as it would be without one.
constexpr std::int64_t guardZoneBytes = 2 * MiB;

} // namespace

BufferPool::BufferPool(cl::CommandQueue queue, DeviceInfo device)
    : m_queue(std::move(queue)), m_device(std::move(device)) {}

BufferPool::Slot& BufferPool::claim(const std::string& name, std::int64_t bytes, cl_mem_flags flags,
                                    Pages pages) {
    const auto found = m_slots.find(name);
    if (found != m_slots.end()) {
        Slot& slot = found->second;
        const bool hasRoom = !m_guarded && heldBytes() <= m_device.usableBytes() / 2;
        if (slot.flags == flags && slot.pages == pages && slot.bytes >= bytes &&
            slot.bytes <= bytes + (hasRoom ? slackBytes : 0)) {
            slot.claimed = true;
            return slot;
        }
    }
    if (bytes > m_device.maxBufferBytes) {
        throw Unsupported(fmt::format("A buffer of {} is above the device's limit of {}.",
                                      formatBytes(bytes), formatBytes(m_device.maxBufferBytes)));
    }

    // When one array changes size its siblings are about to, so they make room first.
    const bool resized = found != m_slots.end() && found->second.bytes > MiB;
    m_queue.finish();
    m_slots.erase(name);
    if (resized || heldBytes() + bytes > m_device.usableBytes() / 2) {
        std::erase_if(m_slots, [](const auto& entry) { return !entry.second.claimed; });
    }
    if (heldBytes() + bytes > m_device.usableBytes()) {
        throw Unsupported(
            fmt::format("The buffers need {}, above the {} of memory that the device can use.",
                        formatBytes(heldBytes() + bytes), formatBytes(m_device.usableBytes())));
    }
    Slot slot{.bytes = bytes, .flags = flags, .claimed = true, .pages = pages};
    m_hasHadSmallPages = m_hasHadSmallPages || pages == Pages::Small;
    const bool guarded = m_guarded && bytes + 2 * guardZoneBytes <= m_device.maxBufferBytes;
    slot.guardBytes = guarded ? guardZoneBytes : 0;
    slot.buffer = slot.whole = allocate(bytes + 2 * slot.guardBytes, flags, pages);
    if (guarded) {
        const cl_buffer_region region{guardZoneBytes, static_cast<std::size_t>(bytes)};
        slot.buffer =
            slot.whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
    }
    return m_slots.emplace(name, std::move(slot)).first->second;
}

void BufferPool::startPoint() {
    for (auto& [name, slot] : m_slots) {
        slot.claimed = false;
    }
}

void BufferPool::clear() {
    m_queue.finish();
    m_slots.clear();
}

void BufferPool::useGuardZones(bool guarded) {
    if (std::exchange(m_guarded, guarded) != guarded) {
        clear();
    }
}

cl::Buffer BufferPool::allocate(std::int64_t bytes, cl_mem_flags flags, Pages pages) const {
    if (m_device.sharesHostMemory || (flags & CL_MEM_ALLOC_HOST_PTR) != 0) {
        demandHostMemory(bytes);
    }
    cl::Buffer buffer(m_queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE | flags, bytes);
    if (m_device.isCpu() && bytes >= 2 * MiB) {
        // On a CPU the mapping is the buffer itself, and none of its pages exists yet.
        void* memory = m_queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, 0, bytes);
        (pages == Pages::Huge ? system::adviseLargePages : system::adviseSmallPages)(memory, bytes);
        if (m_hasHadSmallPages) {
            // The driver may reuse the memory of a buffer with the other kind of pages.
            system::discardPages(memory, bytes);
        }
        m_queue.enqueueUnmapMemObject(buffer, memory);
    }
    return buffer;
}

std::int64_t BufferPool::heldBytes() const {
    std::int64_t total = 0;
    for (const auto& [name, slot] : m_slots) {
        total += slot.bytes;
    }
    return total;
}

} // namespace stridescope
