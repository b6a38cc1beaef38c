#include "tests/simulator/gpu.h"

#include "core/system/system.h"

#include <array>
#include <fmt/core.h>

namespace stridescope::simtest {

template <class... Arguments>
int Gpu::attempt(const char* function, Arguments... arguments) const {
    void* found = m_driver ? system::functionIn(m_driver, function) : nullptr;
    if (!found) {
        throw std::runtime_error(fmt::format("There is no NVIDIA driver with {}.", function));
    }
    return reinterpret_cast<int (*)(Arguments...)>(found)(arguments...);
}

template <class... Arguments>
void Gpu::call(const char* function, Arguments... arguments) const {
    if (const int status = attempt(function, arguments...); status != 0) {
        throw std::runtime_error(fmt::format("{} gave error {}.", function, status));
    }
}

Gpu::Gpu() : m_driver(system::openLibrary("libcuda.so.1")) {
    void* context = nullptr;
    call("cuInit", 0U);
    call("cuDeviceGet", &m_device, 0);
    call("cuDevicePrimaryCtxRetain", &context, m_device);
    call("cuCtxSetCurrent", context);
}

std::string Gpu::name() const {
    std::array<char, 256> text{};
    call("cuDeviceGetName", text.data(), static_cast<int>(text.size()), m_device);
    return text.data();
}

Words Gpu::run(const Job& job) const {
    constexpr int invalidPtx = 218;
    constexpr int errorLog = 5;
    constexpr int errorLogBytes = 6;
    constexpr int optimisation = 7;
    std::array<char, 1024> log{};
    std::array options{errorLog, errorLogBytes, optimisation};
    std::array<std::uintptr_t, 3> values{reinterpret_cast<std::uintptr_t>(log.data()),
                                         log.size() - 1, job.isOptimised ? 4U : 0U};
    void* module = nullptr;
    const int status =
        attempt("cuModuleLoadDataEx", &module, job.ptx.c_str(), 3U, options.data(), values.data());
    if (status == invalidPtx) {
        throw NotPtx(log.data());
    }
    if (status != 0) {
        throw std::runtime_error(fmt::format("Loading a kernel gave error {}.", status));
    }
    void* kernel = nullptr;
    call("cuModuleGetFunction", &kernel, module, "test");

    const std::array bytes{8 * job.input->size(), 8 * job.outputWords, 8 * job.scratchWords};
    std::array<std::uint64_t, 3> buffers{};
    std::array<void*, 3> arguments{};
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        call("cuMemAlloc_v2", &buffers.at(i), bytes.at(i));
        call("cuMemsetD32_v2", buffers.at(i), 0U, bytes.at(i) / 4);
        arguments.at(i) = &buffers.at(i);
    }
    call("cuMemcpyHtoD_v2", buffers[0], job.input->data(), bytes[0]);
    void* const none = nullptr;
    call("cuLaunchKernel", kernel, static_cast<unsigned>(job.blocks), 1U, 1U,
         static_cast<unsigned>(job.threads), 1U, 1U, 0U, none, arguments.data(), none);
    Words output(job.outputWords);
    call("cuMemcpyDtoH_v2", output.data(), buffers[1], bytes[1]);
    for (const std::uint64_t buffer : buffers) {
        call("cuMemFree_v2", buffer);
    }
    call("cuModuleUnload", module);
    return output;
}

} // namespace stridescope::simtest
