#pragma once

#include "core/model/device_info.h"
#include "core/model/parameter.h"

namespace stridescope {

/// The hardware that the picture and the limit model assume.
struct Assumptions {
    /// For one core of a CPU, how many successive accesses the picture shows at a time.
    std::int64_t lanes = 32;
    std::int64_t sectorBytes = 32;
    std::int64_t lineBytes = 128;
    std::int64_t banks = 32;
};

constexpr std::int64_t pageBytes = 4096;

const Parameters& assumptionParameters();
/// What is not given follows the device's vendor, or NVIDIA where that is unknown. Throws
/// InputError.
Assumptions assumptionsFor(const DeviceInfo& device, const Params& given = {});
/// By the keys of assumptionParameters().
Params valuesOf(const Assumptions& assumed);

} // namespace stridescope
