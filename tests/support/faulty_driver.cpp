// An OpenCL driver that the real loader loads. It hands out PoCL's platform with some entries of
// its dispatch table replaced. FAULTS lists what goes wrong, as in "gpu,group-limit=12", and is
// read at every call. A number after a launch's fault is how many launches go well first.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace {

cl_icd_dispatch real;
cl_platform_id pocl = nullptr;

std::optional<long> fault(const std::string& name) {
    const char* list = std::getenv("FAULTS");
    const std::string all = "," + std::string(list ? list : "") + ",";
    if (const std::size_t place = all.find("," + name + "="); place != std::string::npos) {
        return std::stol(all.substr(place + name.size() + 2));
    }
    return all.find("," + name + ",") == std::string::npos ? std::nullopt : std::optional(0L);
}

template <class Number>
void replace(void* answer, std::optional<long> value, long unit = 1) {
    if (answer && value) {
        *static_cast<Number*>(answer) = static_cast<Number>(*value) * static_cast<Number>(unit);
    }
}

cl_int answerText(const std::string& text, size_t room, void* answer, size_t* size) {
    if (size) {
        *size = text.size() + 1;
    }
    if (answer) {
        std::strncpy(static_cast<char*>(answer), text.c_str(), room);
    }
    return CL_SUCCESS;
}

cl_int poclInfo(cl_platform_id platform, cl_platform_info what, size_t room, void* answer,
                size_t* size) {
    return what == CL_PLATFORM_NAME && fault("fpga")
               ? answerText("Test FPGA", room, answer, size)
               : real.clGetPlatformInfo(platform, what, room, answer, size);
}

/// As an FPGA, it takes the flags of a memory bank, and prints those of a kernel's four arrays.
std::map<cl_mem, int> banks;

cl_mem createBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* code) {
    if (!fault("fpga")) {
        return real.clCreateBuffer(context, flags, size, host, code);
    }
    cl_mem buffer = real.clCreateBuffer(context, flags & 0xFFFFU, size, host, code);
    banks[buffer] = static_cast<int>(flags >> 16);
    return buffer;
}

void* mapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                size_t offset, size_t size, cl_uint waits, const cl_event* after, cl_event* event,
                cl_int* code) {
    if (fault("map-copies")) {
        std::vector<char> copy(size);
        real.clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, copy.data(), 0, nullptr,
                                 nullptr);
    }
    return real.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, waits, after, event,
                                   code);
}

cl_program createProgram(cl_context context, cl_uint count, const char** texts,
                         const size_t* lengths, cl_int* code) {
    if (fault("no-compiler")) {
        *code = CL_COMPILER_NOT_AVAILABLE;
        return nullptr;
    }
    return real.clCreateProgramWithSource(context, count, texts, lengths, code);
}

cl_int deviceInfo(cl_device_id device, cl_device_info what, size_t room, void* answer,
                  size_t* size) {
    if (what == CL_DEVICE_EXTENSIONS && fault("no-fp64")) {
        return answerText("cl_khr_byte_addressable_store", room, answer, size);
    }
    if (what == CL_DEVICE_VERSION && fault("old")) {
        return answerText("OpenCL 1.1 Mesa", room, answer, size);
    }
    const cl_int code = real.clGetDeviceInfo(device, what, room, answer, size);
    if (what == CL_DEVICE_TYPE && fault("gpu")) {
        replace<cl_device_type>(answer, CL_DEVICE_TYPE_GPU);
    } else if (what == CL_DEVICE_GLOBAL_MEM_SIZE || what == CL_DEVICE_MAX_MEM_ALLOC_SIZE) {
        replace<cl_ulong>(answer, fault("memory-mib"),
                          what == CL_DEVICE_GLOBAL_MEM_SIZE ? 1 << 20 : 1 << 18);
    } else if (what == CL_DEVICE_MAX_WORK_GROUP_SIZE) {
        replace<size_t>(answer, fault("unless-stated"));
    } else if (what == CL_DEVICE_LOCAL_MEM_SIZE) {
        replace<cl_ulong>(answer, fault("local-bytes"));
    } else if (what == CL_DEVICE_GLOBAL_MEM_CACHE_SIZE) {
        replace<cl_ulong>(answer, fault("no-cache"));
    } else if (what == CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE) {
        replace<cl_uint>(answer, fault("no-cache"));
    }
    return code;
}

cl_int groupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what, size_t room,
                 void* answer, size_t* size) {
    const cl_int code = real.clGetKernelWorkGroupInfo(kernel, device, what, room, answer, size);
    replace<size_t>(what == CL_KERNEL_WORK_GROUP_SIZE ? answer : nullptr, fault("group-limit"));
    return code;
}

cl_command_queue createQueue(cl_context context, cl_device_id device,
                             cl_command_queue_properties properties, cl_int* code) {
    if (fault("no-profiling") && (properties & CL_QUEUE_PROFILING_ENABLE) != 0) {
        *code = CL_INVALID_QUEUE_PROPERTIES;
        return nullptr;
    }
    return real.clCreateCommandQueue(context, device, properties, code);
}

cl_int profilingInfo(cl_event event, cl_profiling_info what, size_t room, void* answer,
                     size_t* size) {
    if (fault("reversed-times")) {
        what = what == CL_PROFILING_COMMAND_START ? CL_PROFILING_COMMAND_END
                                                  : CL_PROFILING_COMMAND_START;
    }
    const cl_int code = real.clGetEventProfilingInfo(event, what, room, answer, size);
    replace<cl_ulong>(answer, fault("zero-times"));
    if (answer && fault("small-times")) {
        *static_cast<cl_ulong*>(answer) /= 40;
    }
    return code;
}

cl_int build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
             void(CL_CALLBACK* notify)(cl_program, void*), void* data) {
    const std::string spoilt =
        std::string(options ? options : "") + (fault("no-build") ? " -Dlanes=+" : "");
    return real.clBuildProgram(program, count, devices, spoilt.c_str(), notify, data);
}

/// The second argument of the kernels that "spoil" is tried on is their output.
cl_mem output = nullptr;

std::string nameOf(cl_kernel kernel) {
    std::array<char, 64> letters{};
    real.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, letters.size(), letters.data(), nullptr);
    return letters.data();
}

cl_int setArgument(cl_kernel kernel, cl_uint position, size_t size, const void* value) {
    const std::string name = nameOf(kernel);
    if (fault("spoil") && position == 1 && value && size == sizeof(void*) &&
        (name == "naive" || name == "strideRead" || name == "kernel0")) {
        output = *static_cast<const cl_mem*>(value);
    }
    if (fault("fpga") && position < 4 && value && name == "ndrange") {
        std::fprintf(stderr, "%d", banks[*static_cast<const cl_mem*>(value)]);
    }
    return real.clSetKernelArg(kernel, position, size, value);
}

bool isTimed(cl_kernel kernel) {
    const std::string name = nameOf(kernel);
    return !name.starts_with("fill") && name != "spin" && name != "evict" && name != "check" &&
           name != "link" && name != "digest";
}

bool isOnSecondDevice(cl_command_queue queue) {
    std::array<cl_device_id, 2> devices{};
    std::array<cl_device_id, 1> own{};
    real.clGetDeviceIDs(pocl, CL_DEVICE_TYPE_ALL, 2, devices.data(), nullptr);
    real.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(own), own.data(), nullptr);
    return own[0] == devices[1];
}

void spoilLastWord(cl_command_queue queue) {
    size_t bytes = 0;
    const cl_uint word = 7;
    real.clGetMemObjectInfo(output, CL_MEM_SIZE, sizeof(bytes), &bytes, nullptr);
    real.clEnqueueWriteBuffer(queue, output, CL_TRUE, bytes - sizeof(word), sizeof(word), &word, 0,
                              nullptr, nullptr);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* global, const size_t* local, cl_uint waits, const cl_event* after,
              cl_event* event) {
    static std::atomic<long> launches;
    const bool timed = isTimed(kernel) && (!fault("fail-on-second") || isOnSecondDevice(queue));
    const long serial = timed ? ++launches : 0;
    const auto strikes = [&](const char* name) {
        return timed && fault(name) && serial > fault(name);
    };
    if (fault("group-limit") && static_cast<long>(*local) > fault("group-limit")) {
        return CL_INVALID_WORK_GROUP_SIZE;
    }
    std::array<size_t, 3> stated{};
    real.clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof stated,
                                  stated.data(), nullptr);
    if (fault("unless-stated") && stated[0] == 0 &&
        static_cast<long>(local[0] * (dimensions > 1 ? local[1] : 1)) > fault("unless-stated")) {
        return CL_INVALID_WORK_GROUP_SIZE;
    }
    if (fault("lost") && launches > fault("lost")) {
        return CL_DEVICE_NOT_AVAILABLE;
    }
    if (strikes("fail-on-second")) {
        return CL_OUT_OF_RESOURCES;
    }
    if (strikes("late-allocation")) {
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    }
    if (strikes("crash")) {
        std::raise(SIGKILL);
    }
    while (strikes("hang")) {
        std::this_thread::sleep_for(std::chrono::hours(1));
    }
    if (strikes("jitter") && serial % 2 == 0) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    if (strikes("idle") || fault("all-idle")) {
        return real.clEnqueueMarkerWithWaitList(queue, waits, after, event);
    }
    const cl_int code = real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                                    local, waits, after, event);
    if (strikes("spoil") && output) {
        spoilLastWord(queue);
    }
    return code;
}

/// A platform of our own, which has no device or fails when it is asked for one.
struct BarePlatform {
    const cl_icd_dispatch* dispatch;
    const char* name;
    cl_int answer;
};

const BarePlatform& bare(cl_platform_id platform) {
    return *reinterpret_cast<const BarePlatform*>(platform);
}

cl_int bareInfo(cl_platform_id platform, cl_platform_info what, size_t room, void* answer,
                size_t* size) {
    return answerText(what == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                      : what == CL_PLATFORM_VERSION  ? "OpenCL 1.2 bare"
                                                     : bare(platform).name,
                      room, answer, size);
}

cl_int bareDevices(cl_platform_id platform, cl_device_type /*type*/, cl_uint /*room*/,
                   cl_device_id* /*devices*/, cl_uint* count) {
    replace<cl_uint>(count, 0);
    return bare(platform).answer;
}

cl_platform_id patchedPocl() {
    using Lookup = void* (*)(const char*);
    const auto lookUp = reinterpret_cast<Lookup>(
        dlsym(dlopen(POCL_LIBRARY, RTLD_NOW), "clGetExtensionFunctionAddress"));
    cl_platform_id platform = nullptr;
    reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(lookUp("clIcdGetPlatformIDsKHR"))(1, &platform,
                                                                                  nullptr);
    // Every object of a driver starts with a pointer to its one table.
    cl_icd_dispatch* table = *reinterpret_cast<cl_icd_dispatch**>(platform);
    std::memcpy(&real, table, offsetof(cl_icd_dispatch, clGetExtensionFunctionAddressForPlatform));
    const std::size_t past = reinterpret_cast<std::uintptr_t>(table) % sysconf(_SC_PAGESIZE);
    mprotect(reinterpret_cast<char*>(table) - past, past + sizeof(real), PROT_READ | PROT_WRITE);
    // PoCL 7 puts a tag in these two, with which a newer loader would bypass the table.
    table->clGetPlatformIDs = nullptr;
    table->clUnloadCompiler = nullptr;
    table->clGetPlatformInfo = poclInfo;
    table->clCreateBuffer = createBuffer;
    table->clEnqueueMapBuffer = mapBuffer;
    table->clCreateProgramWithSource = createProgram;
    table->clGetDeviceInfo = deviceInfo;
    table->clGetKernelWorkGroupInfo = groupInfo;
    table->clCreateCommandQueue = createQueue;
    table->clGetEventProfilingInfo = profilingInfo;
    table->clBuildProgram = build;
    table->clSetKernelArg = setArgument;
    table->clEnqueueNDRangeKernel = launch;
    return platform;
}

cl_int listPlatforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    static const cl_icd_dispatch table{.clGetPlatformInfo = bareInfo,
                                       .clGetDeviceIDs = bareDevices};
    static BarePlatform empty{&table, "Empty platform", CL_DEVICE_NOT_FOUND};
    static BarePlatform failing{&table, "Failing platform", CL_OUT_OF_HOST_MEMORY};
    pocl = pocl ? pocl : patchedPocl();
    std::vector all{pocl};
    if (fault("bad-platforms")) {
        all = {reinterpret_cast<cl_platform_id>(&empty), reinterpret_cast<cl_platform_id>(&failing),
               pocl};
    }
    replace<cl_uint>(count, std::ssize(all));
    std::copy_n(all.begin(), platforms ? std::min<std::size_t>(room, all.size()) : 0, platforms);
    return CL_SUCCESS;
}

cl_int platformInfo(cl_platform_id platform, cl_platform_info what, size_t room, void* answer,
                    size_t* size) {
    return bare(platform).dispatch->clGetPlatformInfo(platform, what, room, answer, size);
}

} // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's is not ours
extern "C" void* clGetExtensionFunctionAddress(const char* name) {
    if (std::string_view(name) == "clGetPlatformInfo") {
        return reinterpret_cast<void*>(platformInfo);
    }
    return std::string_view(name) == "clIcdGetPlatformIDsKHR"
               ? reinterpret_cast<void*>(listPlatforms)
               : nullptr;
}
