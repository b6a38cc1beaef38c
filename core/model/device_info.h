#pragma once

#include "core/model/keyed.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace stridescope {

enum class DeviceKind { Unknown, Gpu, Cpu, Accelerator, Other };
/// As files hold them.
inline constexpr std::array deviceKindWords{"", "GPU", "CPU", "accelerator", "other"};

constexpr const char* deviceKindWord(DeviceKind kind) {
    return deviceKindWords.at(static_cast<std::size_t>(kind));
}

/// The numbers that say how a kernel is launched, such as "workgroup", by their names.
using Tuning = Keyed<std::int64_t>;

/// What is known of a device, as a plain value that any thread may hold.
struct DeviceInfo {
    int number = 0; ///< From 1, across platforms.
    std::string name;
    DeviceKind kind = DeviceKind::Unknown;
    std::string vendor;
    std::string platform;
    std::string driver;
    std::string version;
    std::string host; ///< The name of the remote machine, or empty for this one.
    /// For a recorded device, what --device calls it: "h100", or the name of its file.
    std::string recordedAs;
    std::int64_t computeUnits = 0;
    std::int64_t clockMHz = 0;
    std::int64_t memoryBytes = 0;
    std::int64_t maxBufferBytes = 0;
    std::int64_t localBytes = 0;
    std::int64_t cacheBytes = 0; ///< The driver's claim.
    std::int64_t cacheLineBytes = 0;
    std::int64_t maxWorkgroup = 0;
    bool fp64 = false;
    bool sharesHostMemory = false;
    std::vector<std::int64_t> systemCacheBytes; ///< For a CPU, the operating system's figures.
    std::vector<std::int64_t> systemCacheWays;  ///< Of those caches; 0 where it does not say.
    std::int64_t smallPageBytes = 0;            ///< For a CPU; 0 in the files of older releases.
    std::int64_t hugePageBytes = 0;             ///< 0 where the system gives none.
    std::int64_t tlbEntries = 0;                ///< Of a CPU's largest TLB, where it says.
    std::int64_t capability = 0; ///< NVIDIA's compute capability, as 90 for 9.0, where it is known.
    /// For a simulated device, what --device calls it: "sim:t4", or "sim:" and its file's name.
    std::string simulatedAs;
    bool isFromPublicFigures = false; ///< Its constants were not measured with our probes.

    // What this process may use, where that is less than the device has. Otherwise they are 0.
    std::int64_t availableBytes = 0;
    std::int64_t availableCores = 0;

    // What earlier runs on this device measured.
    double peakGbPerS = 0;        ///< From main memory; 0 where it has not been measured.
    double peakControlGbPerS = 0; ///< The speed of the control when the peak was measured, or 0.
    std::vector<std::int64_t> measuredCacheBytes; ///< Smallest first.
    Keyed<double> modelConstants;                 ///< Those of the limit model, or none.
    Keyed<Tuning> tunings;                        ///< What each experiment's search found.

    bool isCpu() const { return kind == DeviceKind::Cpu; }
    std::int64_t usableBytes() const {
        return availableBytes > 0 ? std::min(availableBytes, memoryBytes) : memoryBytes;
    }
    bool isRecorded() const { return !recordedAs.empty(); }
    bool isSimulated() const { return !simulatedAs.empty(); }
    /// Whether it is in a machine, where it can measure.
    bool isReal() const { return !isRecorded() && !isSimulated(); }
    /// What --device calls one that is not real.
    const std::string& standInName() const { return isRecorded() ? recordedAs : simulatedAs; }
    bool isSimulator() const { return platform == "Oclgrind"; }
    /// The kernels need OpenCL 1.2.
    bool isTooOld() const {
        return version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1");
    }
    bool isNvidia() const { return platform == "NVIDIA CUDA"; }
    bool isFpga() const { return platform.find("FPGA") != std::string::npos; }
    bool isEmulator() const { return platform.find("FPGA Emulation") != std::string::npos; }
    bool operator==(const DeviceInfo&) const = default;
};

using Devices = std::vector<DeviceInfo>;

/// All that a kernel file can know of its device. The defaults are those of a large GPU.
struct DeviceFacts {
    bool isCpu = false;
    bool isNvidia = false;
    std::int64_t computeUnits = 128;
    std::int64_t arrayBytes = std::int64_t{1} << 30; ///< As defaultArrayBytes gives it.
    Keyed<Tuning> tunings;

    bool operator==(const DeviceFacts&) const = default;
};

DeviceFacts factsOf(const DeviceInfo& device);

/// The result of discovery. A platform that fails gives a problem and hides no other.
struct DeviceList {
    Devices devices;
    std::vector<std::string> problems;
    std::vector<std::string> notices; ///< What the user should be told even where a device works.
};

/// Not by number: the nodes of a cluster share a home folder and number their devices alike.
bool isSameModel(const DeviceInfo& a, const DeviceInfo& b);
/// Copies what earlier runs measured.
void takeMeasurements(DeviceInfo& device, const DeviceInfo& measured);
/// As cacheReachBytes, leaving out anything that was measured.
std::int64_t assumedCacheReach(const DeviceInfo& device);
/// Data smaller than this may have come from a cache.
std::int64_t cacheReachBytes(const DeviceInfo& device);
/// A power of two that leaves the caches and is still quick to run through.
std::int64_t defaultArrayBytes(const DeviceInfo& device);
/// The number of the strongest GPU, else of the first device, and of a simulator or a device
/// that is too old only where there is nothing else. There must be one.
int bestDevice(const Devices& devices);
/// The devices with these numbers, or the best one for none. Throws InputError or DeviceError.
Devices chooseDevices(const DeviceList& list, const std::vector<int>& numbers);
/// Says what to install.
std::string noDeviceAdvice(const DeviceList& list);

} // namespace stridescope
