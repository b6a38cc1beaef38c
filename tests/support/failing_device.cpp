// Loaded ahead of the OpenCL loader, this makes vectorAdd fail on the second device from its
// FAIL_AFTER-th launch there on. Everything else goes to the real driver.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <dlfcn.h>
#include <string_view>

namespace {

bool isOnSecondDevice(cl_command_queue queue) {
    cl_platform_id platform = nullptr;
    std::array<cl_device_id, 2> devices{};
    std::array<cl_device_id, 1> own{};
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices.data(), nullptr);
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(own), own.data(), nullptr);
    return own[0] == devices[1];
}

} // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's are not ours
extern "C" cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel,
                                         cl_uint dimensions, const size_t* offset,
                                         const size_t* global, const size_t* local, cl_uint waits,
                                         const cl_event* after, cl_event* event) {
    static std::atomic<int> launches;
    std::array<char, 64> name{};
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
    if (std::string_view(name.data()) == "vectorAdd" && isOnSecondDevice(queue) &&
        ++launches > std::atoi(std::getenv("FAIL_AFTER"))) {
        return CL_OUT_OF_RESOURCES;
    }
    const auto real = reinterpret_cast<decltype(&clEnqueueNDRangeKernel)>(
        dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel"));
    return real(queue, kernel, dimensions, offset, global, local, waits, after, event);
}
