#include "core/text/driver_advice.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

using system::GpuMaker;

struct DriverRemedy {
    GpuMaker maker;
    const char* name;
    const char* onWindows;
    const char* onLinux;
};

constexpr std::array remedies{
    DriverRemedy{
        GpuMaker::Nvidia, "NVIDIA", "Install the graphics driver from nvidia.com/drivers.",
        "Install NVIDIA's own driver with its OpenCL part: nvidia-driver and nvidia-opencl-icd "
        "on Debian, or \"sudo ubuntu-drivers install\" on Ubuntu. In a container, use the "
        "portable stridescope-cli."},
    DriverRemedy{
        GpuMaker::Amd, "AMD", "Install the Adrenalin driver from amd.com/support.",
        "Install the OpenCL driver of ROCm. Or install mesa-opencl-icd, and start Stridescope "
        "with RUSTICL_ENABLE=radeonsi."},
    DriverRemedy{GpuMaker::Intel, "Intel", "Install the graphics driver from intel.com/support.",
                 "Install intel-opencl-icd. Or install mesa-opencl-icd, and start Stridescope with "
                 "RUSTICL_ENABLE=iris."}};

} // namespace

std::vector<std::string> driverAdvice(const Devices& offered, const system::Graphics& graphics) {
    if (std::ranges::count(offered, DeviceKind::Gpu, &DeviceInfo::kind) > 0) {
        return {};
    }
    if (graphics.isWsl) {
        return {
            "NVIDIA's GPUs have no OpenCL in WSL. To use your GPU, run Stridescope for Windows."};
    }
    if (graphics.isInJob && !graphics.makers.empty()) {
        return {"This node has a GPU, but OpenCL does not offer it to this job. Ask Slurm for one, "
                "for example with --gpus=1."};
    }
    std::vector<std::string> advice;
    for (const DriverRemedy& remedy : remedies) {
        if (graphics.makers.contains(remedy.maker)) {
            advice.push_back(fmt::format(
                "This computer has an {} GPU, but no OpenCL driver offers it. {}", remedy.name,
                graphics.system == system::System::Windows ? remedy.onWindows : remedy.onLinux));
        }
    }
    return advice;
}

} // namespace stridescope
