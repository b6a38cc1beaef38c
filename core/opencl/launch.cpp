#include "core/opencl/launch.h"

#include "core/model/errors.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <limits>

namespace stridescope {

std::int64_t groupLimit(const cl::Kernel& kernel, const cl::Device& device) {
    return static_cast<std::int64_t>(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device));
}

void Launch::checkGroupCount() const {
    // OpenCL has no query for this, and drivers count work-groups in 32 bits.
    constexpr std::int64_t mostGroups = std::numeric_limits<std::int32_t>::max();
    if (m_shape.groups > mostGroups) {
        throw Unsupported(fmt::format("{} work-groups are above the limit of {}.",
                                      formatCount(m_shape.groups), formatCount(mostGroups)));
    }
}

cl::Event Launch::operator()(const std::vector<cl::Event>& after) const {
    cl::Event event;
    try {
        m_queue.enqueueNDRangeKernel(m_kernel, cl::NullRange, cl::NDRange(m_shape.items()),
                                     cl::NDRange(m_shape.groupSize), &after, &event);
    } catch (const cl::Error& error) {
        // The limit is consulted only after a refusal: NVIDIA reports 256 for kernels that run
        // 1024.
        const std::int64_t limit = groupLimit(m_kernel, m_queue.getInfo<CL_QUEUE_DEVICE>());
        const bool refused =
            error.err() == CL_INVALID_WORK_GROUP_SIZE || error.err() == CL_OUT_OF_RESOURCES;
        if (refused && m_shape.groupSize > limit) {
            throw Unsupported(fmt::format("A work-group of {} is above the limit of {} that the "
                                          "driver sets for the kernel {}.",
                                          m_shape.groupSize, limit,
                                          m_kernel.getInfo<CL_KERNEL_FUNCTION_NAME>()));
        }
        throw;
    }
    return event;
}

} // namespace stridescope
