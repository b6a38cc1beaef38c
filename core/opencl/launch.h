#pragma once

#include "core/model/point.h"
#include "core/model/units.h"
#include "core/opencl/api.h"

#include <cstdint>

namespace stridescope {

/// How many work-groups to launch, and how many work-items each has.
struct Shape {
    std::int64_t groups = 1;
    std::int64_t groupSize = 1;

    std::int64_t items() const { return groups * groupSize; }
};

/// A kernel with its arguments and shape, ready to be enqueued again and again. It does not keep
/// its buffers alive: the session's pool does, until the next point.
class Launch {
public:
    /// This and the launch throw Unsupported where the shape is past the device's limits.
    template <class... Arguments>
    Launch(const cl::CommandQueue& queue, const cl::Program& program, const std::string& name,
           Shape shape, const Arguments&... arguments)
        : m_queue(queue), m_kernel(kernelNamed(program, name)), m_name(name), m_shape(shape),
          m_items(shape.items()), m_groupSize(shape.groupSize) {
        cl_uint position = 0;
        try {
            ((m_kernel.setArg(position, arguments), ++position), ...);
        } catch (const cl::Error& error) {
            refuseArgument(position, error);
        }
        checkGroupCount();
    }

    /// A launch of up to three dimensions, whose arguments are known only at run time. The user
    /// knows the kernel as `shownName`.
    Launch(const cl::CommandQueue& queue, const cl::Program& program, const std::string& name,
           std::string shownName, const Extent& groups, const Extent& groupSize,
           const std::function<void(cl::Kernel&)>& setArguments);

    cl::Event operator()(const std::vector<cl::Event>& after = {}) const;

private:
    static cl::Kernel kernelNamed(const cl::Program& program, const std::string& name);
    [[noreturn]] void refuseArgument(cl_uint position, const cl::Error& error) const;
    void checkGroupCount() const;

    cl::CommandQueue m_queue;
    cl::Kernel m_kernel;
    std::string m_name;
    Shape m_shape;
    cl::NDRange m_items;
    cl::NDRange m_groupSize;
};

/// The distinct kernels that `work` launches on this thread.
std::vector<KernelUse> kernelsLaunchedBy(const std::function<void()>& work);

/// The largest work-group that this kernel can have, which may be below the device's limit.
std::int64_t groupLimit(const cl::Kernel& kernel, const cl::Device& device);

/// Enough groups of `groupSize` for `items` work-items.
constexpr Shape covering(std::int64_t items, std::int64_t groupSize) {
    return {ceilDiv(items, groupSize), groupSize};
}

/// Narrows a number that a kernel takes as `uint`.
constexpr cl_uint asUint(std::int64_t number) {
    return static_cast<cl_uint>(number);
}

} // namespace stridescope
