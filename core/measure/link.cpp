#include "core/measure/link.h"

#include "core/measure/sampler.h"

namespace stridescope {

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
