#include "core/predict/architecture.h"
#include "runtime/library/cuda_calls.h"
#include "runtime/library/units.h"

#include <fmt/format.h>
#include <utility>

namespace stridescope::runtime {
namespace {

constexpr std::int64_t usualSharedBytes = 48 * KiB;

/// What the code of a kernel needs.
struct Needs {
    const ptx::Function* function = nullptr;
    std::int64_t sharedBytes = 0;
    std::int64_t constantBytes = 0;
    std::int64_t mostThreads = 1024;
    bool synchronisesGrid = false;
};

const Needs& needsOf(const Kernel& kernel) {
    static std::map<const Kernel*, Needs> known;
    if (!known.contains(&kernel)) {
        const ptx::Module& module = kernel.code->optimised();
        Needs own{module.function(kernel.symbol)};
        require(own.function != nullptr, "The kernel has no code for the device.",
                cudaErrorInvalidDeviceFunction);
        own.mostThreads = std::min(
            own.mostThreads, volumeOf(own.function->mostThreads.value_or(Extent{1024, 1, 1})));
        for (const std::size_t place : module.variablesFrom(*own.function)) {
            const ptx::Variable& variable = module.variables[place];
            own.sharedBytes += variable.space == ptx::Space::Shared ? variable.bytes : 0;
            own.constantBytes += variable.space == ptx::Space::Constant ? variable.bytes : 0;
            own.synchronisesGrid |=
                variable.name.find("__stridescope_arrivals") != std::string::npos;
        }
        known[&kernel] = own;
    }
    return known[&kernel];
}

std::int64_t dynamicBytesAllowed(const Kernel& kernel) {
    return kernel.mostDynamicBytes.value_or(usualSharedBytes - needsOf(kernel).sharedBytes);
}

/// Registers are not known before NVIDIA's assembler has run, so they are taken to suffice.
std::int64_t blocksOnOneUnit(const Kernel& kernel, std::int64_t threads,
                             std::int64_t dynamicBytes) {
    const Needs& needs = needsOf(kernel);
    const Demand block{.simdGroupsPerGroup = ceilDiv(threads, sim::warpSize),
                       .lanes = sim::warpSize,
                       .localBytes = needs.sharedBytes + dynamicBytes};
    return threads > needs.mostThreads || dynamicBytes > dynamicBytesAllowed(kernel)
               ? 0
               : occupancyOf(architectureOf(gpu().info.capability), block).groups;
}

void checkLaunch(const Kernel& kernel, const sim::Launch& launch, bool isCooperative) {
    using enum Diagnostic::Cause;
    const auto refuse = [&](Diagnostic::Cause cause, Keyed<std::int64_t> figures = {}) {
        throw Mistake{{.cause = cause,
                       .subject = ptx::sourceName(kernel.symbol),
                       .figures = std::move(figures)}};
    };
    if (std::ranges::count(launch.groupSize, 0) > 0) {
        refuse(EmptyLaunch, {{"threads", 1}});
    }
    if (std::ranges::count(launch.groups, 0) > 0) {
        refuse(EmptyLaunch);
    }
    if (launch.sharedBytes > std::max<std::int64_t>(dynamicBytesAllowed(kernel), 0)) {
        refuse(SharedNotAllowed,
               {{"needed", launch.sharedBytes}, {"most", dynamicBytesAllowed(kernel)}});
    }
    if (needsOf(kernel).synchronisesGrid && !isCooperative) {
        refuse(NotCooperative);
    }
    const std::int64_t most =
        isCooperative ? gpu().info.computeUnits *
                            blocksOnOneUnit(kernel, volumeOf(launch.groupSize), launch.sharedBytes)
                      : 0;
    if (most > 0 && volumeOf(launch.groups) > most) {
        refuse(NotResident, {{"needed", volumeOf(launch.groups)}, {"most", most}});
    }
}

struct Configuration {
    dim3 grid;
    dim3 block;
    std::size_t sharedBytes = 0;
    void* stream = nullptr;
    const CallSite* site = nullptr;
};

/// An argument of one launch may make another.
thread_local std::array<Configuration, 16> configurations;
thread_local std::size_t configurationCount = 0;
/// That of the <<<...>>>. Clang's own code then calls cudaLaunchKernel, from the kernel's line.
thread_local const CallSite* siteOfLaunch = nullptr;

} // namespace

std::function<void(Stream&)> launchOf(const void* stub, dim3 grid, dim3 block, void** arguments,
                                      std::size_t sharedBytes, bool isCooperative) {
    const Kernel& kernel = kernelAt(stub);
    // So that their product cannot overflow.
    const auto capped = [](std::size_t size) {
        return std::min<std::int64_t>(size & INT64_MAX, pow2(20));
    };
    sim::Launch launch{kernel.symbol,
                       {grid.x, grid.y, grid.z},
                       {block.x, capped(block.y), std::min<std::int64_t>(block.z, KiB)},
                       static_cast<std::int64_t>(std::min<std::size_t>(sharedBytes, pow2(60)))};
    checkLaunch(kernel, launch, isCooperative);
    for (const std::size_t place : needsOf(kernel).function->parameters) {
        const auto* first = static_cast<const std::byte*>(arguments[launch.arguments.size()]);
        launch.arguments.push_back(
            {{first, first + kernel.code->optimised().variables[place].bytes}});
    }
    return [&kernel, launch](Stream& stream) { runKernel(stream, *kernel.code, launch); };
}

} // namespace stridescope::runtime

using namespace stridescope::runtime;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, void* stream) {
    configurations.at(configurationCount++) = {grid, block, sharedBytes, stream,
                                               &siteOf(stackHere())};
    return 0;
}

extern "C" unsigned __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes,
                                               void** stream) {
    const Configuration& own = configurations.at(--configurationCount);
    std::tie(*grid, *block, *sharedBytes, *stream) =
        std::tie(own.grid, own.block, own.sharedBytes, own.stream);
    siteOfLaunch = own.site;
    return 0;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t sharedBytes, cudaStream_t stream) {
    return cudaCall(
        __func__,
        [=] {
            gpu().enqueue(streamOf(stream),
                          launchOf(kernel, grid, block, arguments, sharedBytes, false));
        },
        std::exchange(siteOfLaunch, nullptr));
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t sharedBytes, cudaStream_t stream) {
    return cudaCall(__func__, [=] {
        gpu().enqueue(streamOf(stream),
                      launchOf(kernel, grid, block, arguments, sharedBytes, true));
    });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
    return cudaCall(__func__, [=] {
        const Needs& needs = needsOf(kernelAt(kernel));
        constexpr int version = 90;
        // As many as leave room for every thread, which the occupancy assumes too.
        constexpr int registers = 32;
        resultAt(attributes) = {static_cast<std::size_t>(needs.sharedBytes),
                                static_cast<std::size_t>(needs.constantBytes),
                                0,
                                static_cast<int>(needs.mostThreads),
                                registers,
                                version,
                                version,
                                0,
                                static_cast<int>(dynamicBytesAllowed(kernelAt(kernel))),
                                cudaSharedmemCarveoutDefault};
    });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
    return cudaCall(__func__, [=] {
        if (Kernel& own = kernelAt(kernel);
            attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
            const std::int64_t most =
                stridescope::architectureOf(gpu().info.capability).mostLocalBytes() -
                needsOf(own).sharedBytes;
            require(
                value >= 0 && value <= most,
                fmt::format("The kernel can have at most {} bytes of dynamic shared memory.", most)
                    .c_str());
            own.mostDynamicBytes = value;
        }
    });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache /*choice*/) {
    return cudaCall(__func__, [=] { kernelAt(kernel); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, size_t sharedBytes) {
    return cudaCall(__func__, [=] {
        require(threads > 0, "A block needs at least one thread.");
        resultAt(blocks) = static_cast<int>(blocksOnOneUnit(
            kernelAt(kernel), threads,
            static_cast<std::int64_t>(std::min<std::size_t>(sharedBytes, INT32_MAX))));
    });
}
