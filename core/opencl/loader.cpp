// Takes the place of the OpenCL library, so that the program starts on a machine that has none. On
// Linux it loads the drivers itself, as the extension cl_khr_icd describes.

#include "core/model/strings.h"
#include "core/system/system.h"

#include <CL/cl_icd.h>
#include <CL/opencl.h>
#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#ifdef __linux__
#include <dlfcn.h>
#endif

#include <algorithm>
#include <fstream>
#include <set>
#include <tuple>

namespace stridescope {
namespace {

#ifdef __linux__

/// Oclgrind has its library loaded before the program starts.
void* openClLibrary() {
    static void* const library = dlsym(RTLD_NEXT, "clGetPlatformIDs") ? RTLD_NEXT : nullptr;
    return library;
}

std::vector<std::string> driverNames() {
    const char* folder = std::getenv("OCL_ICD_VENDORS");
    std::error_code ignored;
    const std::set<std::filesystem::path> files(
        std::filesystem::directory_iterator(folder ? folder : "/etc/OpenCL/vendors", ignored), {});
    std::vector<std::string> names;
    for (const std::filesystem::path& file : files) {
        if (std::string line;
            file.extension() == ".icd" && std::getline(std::ifstream(file), line)) {
            names.emplace_back(trimmed(line));
        }
    }
    const char* listed = std::getenv("OCL_ICD_FILENAMES");
    for (const std::string_view name : split(listed ? listed : "", ':')) {
        names.emplace_back(name);
    }
    // Containers often have this library, and no file that names it.
    names.emplace_back("libnvidia-opencl.so.1");
    std::erase(names, "");
    return names;
}

std::vector<cl_platform_id> driverPlatforms() {
    std::vector<cl_platform_id> platforms;
    std::set<void*> drivers{nullptr};
    for (const std::string& name : driverNames()) {
        void* driver = system::openLibrary(name.c_str());
        const auto lookUp = reinterpret_cast<void* (*)(const char*)>(
            drivers.insert(driver).second
                ? system::functionIn(driver, "clGetExtensionFunctionAddress")
                : nullptr);
        const auto list = reinterpret_cast<decltype(&clGetPlatformIDs)>(
            lookUp ? lookUp("clIcdGetPlatformIDsKHR") : nullptr);
        if (cl_uint count = 0; list && list(0, nullptr, &count) == CL_SUCCESS && count > 0) {
            platforms.resize(platforms.size() + count);
            list(count, &platforms[platforms.size() - count], nullptr);
        }
    }
    return platforms;
}

#else

void* openClLibrary() {
    static void* const library = system::openLibrary(
        system::isWindows ? "OpenCL.dll" : "/System/Library/Frameworks/OpenCL.framework/OpenCL");
    return library;
}

std::vector<cl_platform_id> driverPlatforms() {
    return {};
}

#endif

// Every object of a driver begins with a pointer to the driver's table of functions.
#define DRIVERS_OWN(name, object)                                                                  \
    ((object) ? (*reinterpret_cast<cl_icd_dispatch* const*>(object))->name : nullptr)

template <class Function>
Function* inLibrary(const char* name) {
    return reinterpret_cast<Function*>(openClLibrary() ? system::functionIn(openClLibrary(), name)
                                                       : nullptr);
}

template <class Function>
struct Signature;

template <class Returned, class... Parameters>
struct Signature<Returned(Parameters...)> {
    using Result = Returned;
    template <std::size_t Place>
    using Parameter = std::tuple_element_t<Place, std::tuple<Parameters...>>;

    static Result call(Result (*function)(Parameters...), Parameters... arguments) {
        if constexpr (std::is_pointer_v<Result>) {
            return function ? function(arguments...) : nullptr;
        } else {
            return function ? function(arguments...) : CL_INVALID_VALUE;
        }
    }
};

} // namespace
} // namespace stridescope

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)
extern "C" cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    if (const auto own = stridescope::inLibrary<decltype(clGetPlatformIDs)>("clGetPlatformIDs")) {
        return own(room, platforms, count);
    }
    static const std::vector<cl_platform_id> all = stridescope::driverPlatforms();
    std::copy_n(all.begin(), platforms ? std::min<std::size_t>(room, all.size()) : 0, platforms);
    if (count) {
        *count = static_cast<cl_uint>(all.size());
    }
    return all.empty() ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

#define SIGNATURE(name) stridescope::Signature<decltype(name)>
#define PARAMETER(unused, place, name) SIGNATURE(name)::Parameter<place> p##place
/// Defines a function of `count` parameters, p0 and so on, which calls that of `object`'s driver.
#define FORWARD_FOR(name, count, object)                                                           \
    extern "C" SIGNATURE(name)::Result name(BOOST_PP_ENUM(count, PARAMETER, name)) {               \
        static const auto own = stridescope::inLibrary<decltype(name)>(#name);                     \
        return SIGNATURE(name)::call(own ? own : DRIVERS_OWN(name, object),                        \
                                     BOOST_PP_ENUM_PARAMS(count, p));                              \
    }
#define FORWARD(name, count) FORWARD_FOR(name, count, p0)
#define COUNTED(kind) FORWARD(clRetain##kind, 1) FORWARD(clRelease##kind, 1)

// The linker names any function that is missing here.
FORWARD_FOR(clCreateContext, 6, *p2)
FORWARD_FOR(clWaitForEvents, 2, *p1)
FORWARD(clBuildProgram, 6)
FORWARD(clCreateBuffer, 5)
FORWARD(clCreateCommandQueue, 4)
FORWARD(clCreateKernel, 3)
FORWARD(clCreateProgramWithBinary, 7)
FORWARD(clCreateProgramWithSource, 5)
FORWARD(clCreateSubBuffer, 5)
FORWARD(clEnqueueCopyBuffer, 9)
FORWARD(clEnqueueFillBuffer, 9)
FORWARD(clEnqueueMapBuffer, 10)
FORWARD(clEnqueueNDRangeKernel, 9)
FORWARD(clEnqueueReadBuffer, 9)
FORWARD(clEnqueueUnmapMemObject, 6)
FORWARD(clEnqueueWriteBuffer, 9)
FORWARD(clFinish, 1)
FORWARD(clFlush, 1)
FORWARD(clGetCommandQueueInfo, 5)
FORWARD(clGetDeviceIDs, 5)
FORWARD(clGetDeviceInfo, 5)
FORWARD(clGetEventProfilingInfo, 5)
FORWARD(clGetKernelArgInfo, 6)
FORWARD(clGetKernelInfo, 5)
FORWARD(clGetKernelWorkGroupInfo, 6)
FORWARD(clGetMemObjectInfo, 5)
FORWARD(clGetPlatformInfo, 5)
FORWARD(clGetProgramBuildInfo, 6)
FORWARD(clGetProgramInfo, 5)
FORWARD(clSetKernelArg, 4)
COUNTED(CommandQueue)
COUNTED(Context)
COUNTED(Device)
COUNTED(Event)
COUNTED(Kernel)
COUNTED(MemObject)
COUNTED(Program)
// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)
