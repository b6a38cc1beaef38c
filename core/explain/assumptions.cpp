#include "core/explain/assumptions.h"

#include "core/model/errors.h"
#include "core/model/scope.h"
#include "core/model/strings.h"

#include <fmt/format.h>
#include <regex>

namespace stridescope {
namespace {

constexpr NumberKey lanesKey{"lanes"};
constexpr NumberKey sectorKey{"sector"};
constexpr NumberKey lineKey{"line"};
constexpr NumberKey banksKey{"banks"};

/// From the vendors' programming guides.
Assumptions usualFor(const DeviceInfo& device) {
    const std::string vendor = lowerCase(device.vendor);
    const std::int64_t line = device.cacheLineBytes == 128 ? 128 : 64;
    if (device.isCpu()) {
        return {16, line, line};
    }
    if (vendor.starts_with("intel")) {
        return {16, 64, 64, 16};
    }
    if (vendor.starts_with("advanced micro") || vendor.starts_with("amd")) {
        static const std::regex rdna(R"(gfx1\d\d[\da-f]|navi)");
        return std::regex_search(lowerCase(device.name.substr(0, 200)), rdna)
                   ? Assumptions{32, 64, 128, 32}
                   : Assumptions{64, 64, line, 32};
    }
    return {};
}

} // namespace

const Parameters& assumptionParameters() {
    const auto declare = [](NumberKey key, const char* label, const char* help, const char* unit,
                            std::int64_t min, std::int64_t max) {
        return Parameter{.key = key.name,
                         .label = label,
                         .help = help,
                         .kind = Kind::PowerOfTwo,
                         .unit = unit,
                         .min = min,
                         .max = max};
    };
    static const Parameters parameters{
        declare(lanesKey, "⟦SIMD group size⟧",
                "How many ⟦work-item⟧s access memory together: 32 on NVIDIA GPUs, 32 or 64 on AMD "
                "GPUs, and usually 16 on Intel GPUs.",
                "⟦work-item⟧s", 1, 64),
        declare(sectorKey, "Sector size", "The smallest piece of memory that a cache can deliver.",
                "bytes", 4, 256),
        declare(lineKey, "Line size", "The size of a cache line.", "bytes", 16, 256),
        declare(banksKey, "Banks", "How many banks the ⟦local memory⟧ has. Each is 4 bytes wide.",
                "banks", 4, 64),
    };
    return parameters;
}

Assumptions assumptionsFor(const DeviceInfo& device, const Params& given) {
    const Devices none;
    const Scope scope(assumptionParameters(), none, given);
    const Assumptions usual = usualFor(device);
    const std::int64_t line = scope.given(lineKey).value_or(usual.lineBytes);
    const std::int64_t sector = scope.given(sectorKey).value_or(std::min(usual.sectorBytes, line));
    // A CPU always fetches whole lines.
    const Assumptions assumed{scope.given(lanesKey).value_or(usual.lanes),
                              device.isCpu() ? line : sector, line,
                              scope.given(banksKey).value_or(usual.banks)};
    if (assumed.sectorBytes > assumed.lineBytes) {
        throw InputError(fmt::format("A sector of {} bytes cannot be larger than a line of {}.",
                                     assumed.sectorBytes, assumed.lineBytes));
    }
    return assumed;
}

Params valuesOf(const Assumptions& assumed) {
    return {{lanesKey.name, assumed.lanes},
            {sectorKey.name, assumed.sectorBytes},
            {lineKey.name, assumed.lineBytes},
            {banksKey.name, assumed.banks}};
}

} // namespace stridescope
