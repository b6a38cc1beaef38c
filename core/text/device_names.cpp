#include "core/text/device_names.h"

#include <regex>

namespace stridescope {
namespace {

/// A name from a file can have any length, and std::regex needs stack in proportion to it.
std::string without(const std::string& name, const std::regex& clutter) {
    const std::string rest = name.size() > 200 ? name : std::regex_replace(name, clutter, "");
    return rest.empty() ? name : rest;
}

} // namespace

std::string readableName(const DeviceInfo& device) {
    // PoCL puts its driver and the instruction set before the processor's own name.
    static const std::regex clutter(
        R"(^(pthread|basic|cpu)-([a-z0-9_]+-)*(?=[A-Z]|\d+th )|\d+th Gen |\((R|TM)\))"
        R"(| CPU\b| +@.*| \d+-Core| Processor| with Radeon.*)");
    return without(device.name, clutter);
}

std::string shortName(const DeviceInfo& device) {
    const std::string name = readableName(device);
    if (!device.isCpu()) {
        static const std::regex clutter(R"(^(NVIDIA|AMD|Intel) |GeForce | \d+GB.*| Laptop GPU)");
        return without(name, clutter);
    }
    static const std::regex brand(R"(Xeon|EPYC|Ryzen|Core (i\d|Ultra))");
    std::smatch found;
    return std::regex_search(name, found, brand) ? found.str() : "CPU";
}

} // namespace stridescope
