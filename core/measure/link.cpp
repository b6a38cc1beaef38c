#include "core/measure/link.h"

#include "core/measure/sampler.h"

namespace stridescope {

std::shared_ptr<std::uint32_t> pinnedWords(Session& session, const std::string& name,
                                           std::int64_t words) {
    // The mapping of such a buffer is OpenCL's way to ask for pinned memory. Not every driver
    // starts it on a page, so it has a page to spare.
    constexpr std::size_t page = 4096;
    std::size_t room = words * wordBytes + page;
    BufferPool::Slot& slot =
        session.pool().claim(name, static_cast<std::int64_t>(room), CL_MEM_ALLOC_HOST_PTR);
    slot.hostOnly = true;
    const cl::Buffer buffer = slot.buffer;
    const cl::CommandQueue queue = session.queue();
    void* const mapping =
        queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, room);
    void* start = mapping;
    std::align(page, words * wordBytes, start, room);
    return {static_cast<std::uint32_t*>(start), [=](std::uint32_t*) {
                // The C calls, because a deleter must not throw.
                clEnqueueUnmapMemObject(queue(), buffer(), mapping, 0, nullptr, nullptr);
                clFinish(queue());
            }};
}

double linkGbPerS(Session& session) {
    const std::int64_t bytes = std::min(32 * MiB, session.info().memoryBytes / 64);
    const cl::CommandQueue& queue = session.queue();
    const cl::Buffer pinned = session.pool().allocate(bytes, CL_MEM_ALLOC_HOST_PTR);
    const cl::Buffer onDevice = session.pool().allocate(bytes, 0);
    void* const host =
        queue.enqueueMapBuffer(pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
    double best = 0;
    for (int copy = 0; copy < 8; ++copy) {
        const double start = steadySeconds();
        if (copy % 2 == 0) {
            queue.enqueueWriteBuffer(onDevice, CL_TRUE, 0, bytes, host);
        } else {
            queue.enqueueReadBuffer(onDevice, CL_TRUE, 0, bytes, host);
        }
        queue.finish();
        best = std::max(best, static_cast<double>(bytes) / (steadySeconds() - start) / 1e9);
    }
    queue.enqueueUnmapMemObject(pinned, host);
    queue.finish();
    return best;
}

} // namespace stridescope
