#include "core/opencl/launch.h"

#include "core/model/errors.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <limits>

namespace stridescope {

std::int64_t groupLimit(const cl::Kernel& kernel, const cl::Device& device) {
    return static_cast<std::int64_t>(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device));
}

void Launch::checkLimits(const std::string& name) const {
    const cl::Device device = m_queue.getInfo<CL_QUEUE_DEVICE>();
    const std::int64_t limit = groupLimit(m_kernel, device);
    if (m_shape.groupSize > limit) {
        throw Unsupported(fmt::format("A work-group of {} is above the limit of {} that the "
                                      "driver sets for the kernel {}.",
                                      m_shape.groupSize, limit, name));
    }
    // OpenCL has no query for this, and drivers count work-groups in 32 bits.
    constexpr std::int64_t mostGroups = std::numeric_limits<std::int32_t>::max();
    if (m_shape.groups > mostGroups) {
        throw Unsupported(fmt::format("{} work-groups are above the limit of {}.",
                                      formatCount(m_shape.groups), formatCount(mostGroups)));
    }
}

cl::Event Launch::operator()(const std::vector<cl::Event>& after) const {
    cl::Event event;
    m_queue.enqueueNDRangeKernel(m_kernel, cl::NullRange, cl::NDRange(m_shape.items()),
                                 cl::NDRange(m_shape.groupSize), &after, &event);
    return event;
}

} // namespace stridescope
