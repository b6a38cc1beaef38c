// The platform, its device and its context, and the calls that the simulator lacks.

#include "runtime/library/opencl_calls.h"

using namespace stridescope;
using namespace stridescope::runtime;

namespace {

constexpr const char* openClVersion = "OpenCL 1.2 Stridescope";

template <class Handle>
cl_int listOnly(cl_uint room, Handle* into, cl_uint* count) {
    const Call call("");
    count ? void(*count = 1) : void();
    into&& room > 0 ? void(*into = theOnly<Handle>()) : void();
    return CL_SUCCESS;
}

bool isGpuAmong(cl_device_type types) {
    return (types & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)) != 0;
}

std::optional<std::string> deviceText(cl_uint what) {
    const std::map<cl_uint, std::string> texts{
        {CL_DEVICE_NAME, gpu().info.name + " (simulated)"},
        {CL_DEVICE_VENDOR, gpu().info.vendor},
        {CL_DRIVER_VERSION, "1.0"},
        {CL_DEVICE_PROFILE, "FULL_PROFILE"},
        {CL_DEVICE_VERSION, openClVersion},
        {CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 "},
        {CL_DEVICE_BUILT_IN_KERNELS, ""},
        {CL_DEVICE_EXTENSIONS,
         "cl_khr_fp64 cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "
         "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
         "cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics "
         "cl_khr_int64_extended_atomics"}};
    return texts.contains(what) ? std::optional(texts.at(what)) : std::nullopt;
}

cl_int answerAboutDevice(cl_uint what, const InfoAnswer& answer) {
    const DeviceInfo& info = gpu().info;
    constexpr std::int64_t exact =
        CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA;
    const std::map<cl_uint, std::int64_t> narrow{
        {CL_DEVICE_VENDOR_ID, 0x10DE},
        {CL_DEVICE_MAX_COMPUTE_UNITS, info.computeUnits},
        {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 3},
        {CL_DEVICE_MAX_CLOCK_FREQUENCY, info.clockMHz},
        {CL_DEVICE_ADDRESS_BITS, 64},
        {CL_DEVICE_IMAGE_SUPPORT, 0},
        {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 4096},
        {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, 128},
        {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, CL_READ_WRITE_CACHE},
        {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, info.cacheLineBytes},
        {CL_DEVICE_MAX_CONSTANT_ARGS, 9},
        {CL_DEVICE_LOCAL_MEM_TYPE, CL_LOCAL},
        {CL_DEVICE_ERROR_CORRECTION_SUPPORT, 1},
        {CL_DEVICE_ENDIAN_LITTLE, 1},
        {CL_DEVICE_AVAILABLE, 1},
        {CL_DEVICE_COMPILER_AVAILABLE, 1},
        {CL_DEVICE_LINKER_AVAILABLE, 0},
        {CL_DEVICE_HOST_UNIFIED_MEMORY, 0},
        {CL_DEVICE_REFERENCE_COUNT, 1},
        {CL_DEVICE_MAX_READ_IMAGE_ARGS, 0},
        {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 0},
        {CL_DEVICE_MAX_SAMPLERS, 0}};
    const std::map<cl_uint, std::int64_t> wide{
        {CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, info.maxWorkgroup},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, info.maxBufferBytes},
        {CL_DEVICE_MAX_PARAMETER_SIZE, 4096},
        {CL_DEVICE_SINGLE_FP_CONFIG, exact},
        {CL_DEVICE_DOUBLE_FP_CONFIG, exact},
        {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, info.cacheBytes},
        {CL_DEVICE_GLOBAL_MEM_SIZE, info.memoryBytes},
        {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 64 * KiB},
        {CL_DEVICE_LOCAL_MEM_SIZE, info.localBytes},
        {CL_DEVICE_PROFILING_TIMER_RESOLUTION, 1},
        {CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL},
        {CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE},
        {CL_DEVICE_PRINTF_BUFFER_SIZE, MiB},
        {CL_DEVICE_PARENT_DEVICE, 0}};
    const bool isVectorWidth = (what >= CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR &&
                                what <= CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE) ||
                               (what >= CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR &&
                                what <= CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE);
    const bool isImageSize =
        what >= CL_DEVICE_IMAGE2D_MAX_WIDTH && what <= CL_DEVICE_IMAGE3D_MAX_DEPTH;
    return narrow.contains(what)        ? answer.with(static_cast<cl_uint>(narrow.at(what)))
           : wide.contains(what)        ? answer.with(wide.at(what))
           : deviceText(what)           ? answer.withText(*deviceText(what))
           : isVectorWidth              ? answer.with<cl_uint>(1)
           : isImageSize                ? answer.with<std::size_t>(0)
           : what == CL_DEVICE_PLATFORM ? answer.with(theOnly<void*>())
           : what == CL_DEVICE_MAX_WORK_ITEM_SIZES
               ? answer.with(std::array<std::size_t, 3>{1024, 1024, 64})
               : CL_INVALID_VALUE;
}

cl_int refuse(const char* function) {
    return openClCall(function, [=]() -> cl_int {
        throw Mistake{{.cause = Diagnostic::Cause::NotSimulated, .subject = function}};
    });
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* into, cl_uint* count) {
    return listOnly(room, into, count);
}

cl_int clGetPlatformInfo(cl_platform_id /*platform*/, cl_uint what, size_t room, void* into,
                         size_t* size) {
    const std::array texts{"FULL_PROFILE", openClVersion, "Stridescope's simulator", "Stridescope",
                           ""};
    const std::size_t place = what - CL_PLATFORM_PROFILE;
    return place < texts.size() ? InfoAnswer{room, into, size}.withText(texts.at(place))
                                : CL_INVALID_VALUE;
}

cl_int clGetDeviceIDs(cl_platform_id /*platform*/, cl_device_type types, cl_uint room,
                      cl_device_id* into, cl_uint* count) {
    count ? void(*count = 0) : void();
    return isGpuAmong(types) ? listOnly(room, into, count) : CL_DEVICE_NOT_FOUND;
}

cl_int clGetDeviceInfo(cl_device_id /*device*/, cl_uint what, size_t room, void* into,
                       size_t* size) {
    return openClCall(__func__, [=] { return answerAboutDevice(what, {room, into, size}); });
}

using ContextCallback = void (*)(const char*, const void*, size_t, void*);

cl_context clCreateContext(const cl_context_properties* /*properties*/, cl_uint count,
                           const cl_device_id* devices, ContextCallback /*callback*/,
                           void* /*data*/, cl_int* error) {
    return openClMaking(__func__, error, [=] {
        return count > 0 && devices && devices[0] == theOnly<cl_device_id>()
                   ? theOnly<cl_context>()
                   : throw failedCall(CL_INVALID_DEVICE,
                                      "It needs a device from clGetDeviceIDs. The "
                                      "simulator has only one, of the type CL_DEVICE_TYPE_GPU.");
    });
}

cl_context clCreateContextFromType(const cl_context_properties* /*properties*/,
                                   cl_device_type types, ContextCallback /*callback*/,
                                   void* /*data*/, cl_int* error) {
    error ? void(*error = isGpuAmong(types) ? CL_SUCCESS : CL_DEVICE_NOT_FOUND) : void();
    return isGpuAmong(types) ? theOnly<cl_context>() : nullptr;
}

cl_int clGetContextInfo(cl_context /*context*/, cl_uint what, size_t room, void* into,
                        size_t* size) {
    const InfoAnswer answer{room, into, size};
    return what == CL_CONTEXT_DEVICES      ? answer.with(theOnly<void*>())
           : what == CL_CONTEXT_PROPERTIES ? answer.withBytes("", 0)
                                           : answer.with<cl_uint>(1);
}

cl_int clRetainDevice(cl_device_id /*device*/) {
    return CL_SUCCESS;
}

cl_int clReleaseDevice(cl_device_id /*device*/) {
    return CL_SUCCESS;
}

cl_int clRetainContext(cl_context /*context*/) {
    return CL_SUCCESS;
}

cl_int clReleaseContext(cl_context /*context*/) {
    return CL_SUCCESS;
}

cl_int clUnloadPlatformCompiler(cl_platform_id /*platform*/) {
    return CL_SUCCESS;
}

cl_int clUnloadCompiler() {
    return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// A program that only names one of these must still link. None of them looks at its arguments.
#define REFUSED(name)                                                                              \
    extern "C" cl_int refused##name() __asm__(#name);                                              \
    cl_int refused##name() {                                                                       \
        return refuse(#name);                                                                      \
    }
#define REFUSED_MAKING(name)                                                                       \
    extern "C" void* refused##name() __asm__(#name);                                               \
    void* refused##name() {                                                                        \
        refuse(#name);                                                                             \
        return nullptr;                                                                            \
    }

REFUSED(clCreateSubDevices)
REFUSED(clGetSupportedImageFormats)
REFUSED(clGetImageInfo)
REFUSED(clEnqueueReadImage)
REFUSED(clEnqueueWriteImage)
REFUSED(clEnqueueFillImage)
REFUSED(clEnqueueCopyImage)
REFUSED(clEnqueueCopyImageToBuffer)
REFUSED(clEnqueueCopyBufferToImage)
REFUSED(clRetainSampler)
REFUSED(clReleaseSampler)
REFUSED(clCompileProgram)
REFUSED(clSetUserEventStatus)
REFUSED(clEnqueueNativeKernel)
REFUSED(clSetMemObjectDestructorCallback)
REFUSED_MAKING(clCreateImage)
REFUSED_MAKING(clCreateImage2D)
REFUSED_MAKING(clCreateImage3D)
REFUSED_MAKING(clEnqueueMapImage)
REFUSED_MAKING(clCreateSampler)
REFUSED_MAKING(clCreateProgramWithBinary)
REFUSED_MAKING(clCreateProgramWithBuiltInKernels)
REFUSED_MAKING(clLinkProgram)
REFUSED_MAKING(clCreateUserEvent)
REFUSED_MAKING(clSVMAlloc)
