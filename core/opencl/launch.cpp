#include "core/opencl/launch.h"

#include "core/model/errors.h"
#include "core/model/strings.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace stridescope {

namespace {

thread_local std::vector<KernelUse>* launchLog = nullptr;

cl::NDRange rangeOf(const Extent& groups, const Extent& groupSize, const Extent& sizes) {
    const auto uses = [&](std::size_t axis) { return groups.at(axis) * groupSize.at(axis) > 1; };
    return uses(2)   ? cl::NDRange(sizes[0], sizes[1], sizes[2])
           : uses(1) ? cl::NDRange(sizes[0], sizes[1])
                     : cl::NDRange(sizes[0]);
}

void logLaunch(const cl::Kernel& kernel, const std::string& name, const cl::Device& device,
               Shape shape) {
    if (std::ranges::count(*launchLog, name, &KernelUse::name) == 0) {
        const std::string options =
            kernel.getInfo<CL_KERNEL_PROGRAM>().getBuildInfo<CL_PROGRAM_BUILD_OPTIONS>(device);
        launchLog->push_back({name, std::string(trimmed(options)), shape.groups, shape.groupSize});
    }
}

} // namespace

std::vector<KernelUse> kernelsLaunchedBy(const std::function<void()>& work) {
    std::vector<KernelUse> kernels;
    launchLog = &kernels;
    try {
        work();
    } catch (...) {
        launchLog = nullptr;
        throw;
    }
    launchLog = nullptr;
    return kernels;
}

Launch::Launch(const cl::CommandQueue& queue, const cl::Program& program, const std::string& name,
               std::string shownName, const Extent& groups, const Extent& groupSize,
               const std::function<void(cl::Kernel&)>& setArguments)
    : m_queue(queue), m_kernel(kernelNamed(program, name)), m_name(std::move(shownName)),
      m_shape{volumeOf(groups), volumeOf(groupSize)},
      m_items(
          rangeOf(groups, groupSize,
                  {groups[0] * groupSize[0], groups[1] * groupSize[1], groups[2] * groupSize[2]})),
      m_groupSize(rangeOf(groups, groupSize, groupSize)) {
    setArguments(m_kernel);
    const cl::Device device = m_queue.getInfo<CL_QUEUE_DEVICE>();
    const auto needed =
        static_cast<std::int64_t>(m_kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device));
    // NVIDIA counts a few bytes of its own, which do not come out of the limit.
    if (const auto room = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>());
        needed > room + 256) {
        throw Unsupported(fmt::format("The kernel {} needs {} of ⟦local memory⟧, and OpenCL allows "
                                      "a ⟦work-group⟧ {} on this device.",
                                      m_name, formatBytes(needed), formatBytes(room)));
    }
}

cl::Kernel Launch::kernelNamed(const cl::Program& program, const std::string& name) {
    try {
        return {program, name.c_str()};
    } catch (const cl::Error& error) {
        if (error.err() == CL_INVALID_KERNEL_NAME) {
            throw DeviceError(
                fmt::format("The source has no kernel named {}, which this point launches.", name));
        }
        throw;
    }
}

void Launch::refuseArgument(cl_uint position, const cl::Error& error) const {
    throw DeviceError(fmt::format("The kernel {} has the wrong arguments: number {} is missing, or "
                                  "its type is not the one that the experiment passes. {}",
                                  m_kernel.getInfo<CL_KERNEL_FUNCTION_NAME>(), position + 1,
                                  describe(error)));
}

std::int64_t groupLimit(const cl::Kernel& kernel, const cl::Device& device) {
    return static_cast<std::int64_t>(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device));
}

void Launch::checkGroupCount() const {
    // OpenCL has no query for this, and drivers count work-groups in 32 bits.
    constexpr std::int64_t mostGroups = std::numeric_limits<std::int32_t>::max();
    if (m_shape.groups > mostGroups) {
        throw Unsupported(fmt::format("The launch needs {} ⟦work-group⟧s, and the limit is {}.",
                                      formatCount(m_shape.groups), formatCount(mostGroups)));
    }
}

cl::Event Launch::operator()(const std::vector<cl::Event>& after) const {
    if (launchLog) {
        logLaunch(m_kernel, m_name, m_queue.getInfo<CL_QUEUE_DEVICE>(), m_shape);
    }
    cl::Event event;
    try {
        m_queue.enqueueNDRangeKernel(m_kernel, cl::NullRange, m_items, m_groupSize, &after, &event);
    } catch (const cl::Error& error) {
        // The limit is consulted only after a refusal: NVIDIA reports 256 for kernels that run
        // 1024.
        const std::int64_t limit = groupLimit(m_kernel, m_queue.getInfo<CL_QUEUE_DEVICE>());
        const bool refused =
            error.err() == CL_INVALID_WORK_GROUP_SIZE || error.err() == CL_OUT_OF_RESOURCES;
        if (refused && m_shape.groupSize > limit) {
            throw Unsupported(fmt::format("A ⟦work-group⟧ of {} ⟦work-item⟧s is above the limit of "
                                          "{} that the driver sets for the kernel {}.",
                                          m_shape.groupSize, limit, m_name));
        }
        throw;
    }
    return event;
}

} // namespace stridescope
