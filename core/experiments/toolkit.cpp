#include "core/experiments/toolkit.h"

#include <fmt/format.h>

#include <limits>

namespace stridescope {

Parameter accessParameter() {
    return choiceParameter(accessKey, "Access",
                           "Whether the kernel reads the elements or writes them.");
}

Parameter intVectorParameter(std::function<Value(const Scope&)> preset) {
    return {.key = vectorKey.name,
            .label = "Vector width",
            .help = "How many 4-byte ints one element has. With 4, each element is an int4, which "
                    "a ⟦work-item⟧ loads or stores in one access.",
            .kind = Kind::PowerOfTwo,
            .unit = "ints per element",
            .min = 1,
            .max = 16,
            .preset = std::move(preset)};
}

Parameter sizeParameter(std::string help, std::int64_t arrays) {
    return {.key = sizeKey.name,
            .label = "Buffer size",
            .help = std::move(help),
            .kind = Kind::Bytes,
            .min = wordBytes,
            .max = pow2(44),
            .preset = [](const Scope& scope) { return defaultArrayBytes(scope.device()); },
            .ceiling = [arrays](const Scope& scope) { return arrayLimit(scope, arrays); }};
}

Parameter lengthParameter(std::int64_t arrays) {
    return {
        .key = lengthKey.name,
        .label = "Length",
        .help = "How many 4-byte elements each array has.",
        .unit = "elements",
        .min = 1,
        .preset = [](const Scope& scope) { return defaultArrayBytes(scope.device()) / wordBytes; },
        .ceiling = [arrays](const Scope& scope) { return arrayLimit(scope, arrays, wordBytes); }};
}

Parameter gapParameter(std::string help, std::string unit, Values sweep) {
    return {.key = gapKey.name,
            .label = "Gap",
            .help = std::move(help),
            .kind = Kind::Integer,
            .unit = std::move(unit),
            .min = 1,
            .max = pow2(16),
            .preset = always(1),
            .sweep = [sweep = std::move(sweep)](const Scope&) { return sweep; }};
}

Parameter withPreset(Parameter parameter, std::function<Value(const Scope&)> preset) {
    parameter.preset = std::move(preset);
    return parameter;
}

Parameter withSweep(Parameter parameter, std::function<Values(const Scope&)> sweep) {
    parameter.sweep = std::move(sweep);
    return parameter;
}

std::string checkWholeWords(const Scope& scope) {
    return scope[sizeKey] % wordBytes == 0
               ? ""
               : fmt::format("The size {} is not a multiple of 4, which is the size of one element "
                             "in bytes.",
                             scope[sizeKey]);
}

Limit workgroupLimit(const DeviceInfo& device) {
    return {device.maxWorkgroup, fmt::format("{} allows ⟦work-group⟧s of up to {} ⟦work-item⟧s",
                                             device.name, device.maxWorkgroup)};
}

std::int64_t groupSizeFor(const DeviceInfo& device, std::int64_t wanted) {
    return floorPow2(std::min(wanted, device.maxWorkgroup));
}

std::vector<std::int64_t> groupSizesFor(const DeviceInfo& device,
                                        const std::vector<std::int64_t>& wanted) {
    return listOf(wanted, [&](std::int64_t size) { return groupSizeFor(device, size); });
}

std::string checkLocalMemory(const DeviceInfo& device, std::int64_t bytes,
                             const std::string& user) {
    // A driver keeps a few words for itself.
    constexpr std::int64_t reserve = 64;
    return bytes + reserve <= device.localBytes
               ? ""
               : fmt::format("{} needs {} of ⟦local memory⟧, and {} has {}.", user,
                             formatBytes(bytes + reserve), device.name,
                             formatBytes(device.localBytes));
}

std::int64_t bestWidth(const DeviceInfo& device) {
    // A GPU's widest access is 16 bytes; a CPU or an FPGA does best with 64.
    return device.isCpu() || device.isFpga() ? 16 : 4;
}

std::int64_t lineBytes(const DeviceInfo& device) {
    const std::int64_t claimed = device.cacheLineBytes;
    return claimed >= 32 && claimed <= 256 && isPow2(claimed) ? claimed : 64;
}

std::int64_t spacedFootprint(const DeviceInfo& device, std::int64_t accesses,
                             std::int64_t accessBytes, std::int64_t gap) {
    return accesses * std::min(gap * accessBytes, std::max(lineBytes(device), accessBytes));
}

std::int64_t copyFootprint(const DeviceInfo& device, std::int64_t bytes) {
    return device.sharesHostMemory ? 2 * bytes : std::numeric_limits<std::int64_t>::max();
}

Metric bandwidthMetric() {
    return {figures::bandwidth, "Bandwidth", "GB/s"};
}

Limit arrayLimit(const Scope& scope, std::int64_t arrays, std::int64_t elementBytes) {
    Limit limit{std::numeric_limits<std::int64_t>::max()};
    for (const DeviceInfo& device : scope.devices()) {
        // An eighth is left for the driver, the screen and our own small buffers.
        const std::int64_t share = device.usableBytes() / 8 * 7 / arrays / KiB * KiB;
        if (device.maxBufferBytes <= std::min(share, limit.value)) {
            limit = {device.maxBufferBytes,
                     fmt::format("{} allows buffers of up to {}", device.name,
                                 formatBytes(device.maxBufferBytes))};
        } else if (share < limit.value) {
            limit = {share,
                     fmt::format(
                         "{} has {} of memory{}, and this experiment needs {} array{} of that size",
                         device.name, formatBytes(device.usableBytes()),
                         device.availableBytes > 0 ? " free for this program" : "", arrays,
                         arrays == 1 ? "" : "s")};
        }
    }
    return {limit.value / elementBytes, limit.reason};
}

} // namespace stridescope
