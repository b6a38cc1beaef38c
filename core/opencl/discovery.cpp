#include "core/opencl/discovery.h"

#include "core/model/strings.h"
#include "core/model/units.h"
#include "core/opencl/host_memory.h"
#include "core/system/processor.h"
#include "core/system/resources.h"
#include "core/system/system.h"

#include <fmt/format.h>

#include <algorithm>

namespace stridescope {
namespace {

// Before main, because changing the environment is safe only while there is one thread.
[[maybe_unused]] const bool loopsKeepTheirOrder = (system::keepOrderOfLoops(), true);

DeviceKind kindOf(cl_device_type bits) {
    // Simulators set several bits at once; they stand in for a GPU.
    if ((bits & CL_DEVICE_TYPE_GPU) != 0) {
        return DeviceKind::Gpu;
    }
    if ((bits & CL_DEVICE_TYPE_CPU) != 0) {
        return DeviceKind::Cpu;
    }
    return (bits & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? DeviceKind::Accelerator : DeviceKind::Other;
}

std::string clean(const std::string& text) {
    return printable(trimmed(text));
}

std::int64_t reportedAmount(cl_ulong reported) {
    return static_cast<std::int64_t>(std::min<cl_ulong>(reported, cl_ulong{1} << 60));
}

DeviceInfo inspect(const cl::Device& device, const std::string& platform) {
    const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
    cl_bool unified = CL_FALSE;
    device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &unified);
    cl_uint major = 0;
    cl_uint minor = 0;
    if (extensions.find("cl_nv_device_attribute_query") != std::string::npos) {
        device.getInfo(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &major);
        device.getInfo(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, &minor);
    }
    return {
        .name = clean(device.getInfo<CL_DEVICE_NAME>()),
        .kind = kindOf(device.getInfo<CL_DEVICE_TYPE>()),
        .vendor = clean(device.getInfo<CL_DEVICE_VENDOR>()),
        .platform = platform,
        .driver = clean(device.getInfo<CL_DRIVER_VERSION>()),
        .version = clean(device.getInfo<CL_DEVICE_VERSION>()),
        .computeUnits = std::max<std::int64_t>(1, device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
        .clockMHz = device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>(),
        .memoryBytes = reportedAmount(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()),
        .maxBufferBytes = reportedAmount(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()),
        .localBytes = reportedAmount(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()),
        .cacheBytes = reportedAmount(device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>()),
        .cacheLineBytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE>(),
        .maxWorkgroup =
            reportedAmount(std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                    device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0))),
        .fp64 = extensions.find("cl_khr_fp64") != std::string::npos,
        .sharesHostMemory = unified == CL_TRUE,
        .capability = 10 * major + minor,
    };
}

void addCachesAndPages(DeviceInfo& cpu) {
    for (const system::ProcessorCache& cache : system::processorCaches()) {
        cpu.systemCacheBytes.push_back(cache.bytes);
        cpu.systemCacheWays.push_back(cache.ways);
    }
    cpu.smallPageBytes = system::smallPageBytes();
    cpu.hugePageBytes = system::hugePageBytes();
    cpu.tlbEntries = system::tlbEntries();
}

void addProcessLimits(DeviceInfo& device) {
    const std::optional<std::int64_t> room = hostRoomBytes();
    if (device.sharesHostMemory && room && *room < device.memoryBytes) {
        // In coarse steps, so that the sliders' limits do not move with every other program.
        const std::int64_t step = floorPow2(std::max(*room / 8, MiB));
        device.availableBytes = std::max(*room / step * step, step);
    }
    if (const std::int64_t cores = system::availableCores();
        device.isCpu() && cores < device.computeUnits) {
        device.availableCores = cores;
    }
}

void addPlatform(const cl::Platform& platform, Discovery& found) {
    std::string name = "An OpenCL platform";
    std::vector<cl::Device> devices;
    try {
        name = clean(platform.getInfo<CL_PLATFORM_NAME>());
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    } catch (const cl::Error& error) {
        if (error.err() != CL_DEVICE_NOT_FOUND) {
            found.list.problems.push_back(fmt::format("{}: {}", name, describe(error)));
            return;
        }
    }
    if (devices.empty()) {
        const bool pocl = name == "Portable Computing Language";
        found.list.problems.push_back(fmt::format(
            "{} offers no device.{}", name,
            pocl ? " Check POCL_DEVICES, and that its cache folder (POCL_CACHE_DIR) is writable."
                 : ""));
    }
    for (const cl::Device& device : devices) {
        try {
            DeviceInfo info = inspect(device, name);
            info.number = static_cast<int>(found.handles.size()) + 1;
            if (info.isCpu()) {
                addCachesAndPages(info);
            }
            addProcessLimits(info);
            if (info.isTooOld()) {
                found.list.problems.push_back(
                    fmt::format("{} has only {}, and most experiments need OpenCL 1.2.", info.name,
                                info.version));
            }
            found.list.devices.push_back(std::move(info));
            found.handles.push_back(device);
        } catch (const cl::Error& error) {
            found.list.problems.push_back(fmt::format("A device of {}: {}", name, describe(error)));
        }
    }
}

} // namespace

Discovery discoverDevices() {
    Discovery found;
    std::vector<cl::Platform> platforms;
    try {
        cl::Platform::get(&platforms);
    } catch (const cl::Error& error) {
        if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) {
            found.list.problems.push_back(describe(error));
        }
    }
    std::vector<Devices> offers;
    for (const cl::Platform& platform : platforms) {
        const auto before = std::ssize(found.handles);
        addPlatform(platform, found);
        const Devices offer(found.list.devices.begin() + before, found.list.devices.end());
        const auto isRepeat = [&](const Devices& earlier) {
            return std::ranges::equal(earlier, offer, isSameModel);
        };
        if (!offer.empty() && std::ranges::any_of(offers, isRepeat)) {
            found.list.devices.resize(before);
            found.handles.resize(before);
            found.list.problems.push_back(
                fmt::format("{} is registered more than once, so its devices are listed only once.",
                            offer.front().platform));
        }
        offers.push_back(offer);
    }
    return found;
}

} // namespace stridescope
