#include "core/explain/model_constants.h"

#include "core/model/experiment.h"

#include <algorithm>
#include <array>

namespace stridescope {
namespace {

constexpr std::array<std::pair<const char*, double ModelConstants::*>, 15> members{{
    {figures::launchSeconds, &ModelConstants::launchSeconds},
    {"group_start_s", &ModelConstants::groupSeconds},
    {"group_turnover_s", &ModelConstants::turnoverSeconds},
    {"instruction_s", &ModelConstants::instructionSeconds},
    {"bank_pass_s", &ModelConstants::passSeconds},
    {"l1_line_s", &ModelConstants::lineSeconds},
    {"link_sector_s", &ModelConstants::linkSectorSeconds},
    {"l2_bytes", &ModelConstants::cacheBytes},
    {"l2_read_byte_s", &ModelConstants::cacheReadByteSeconds},
    {"l2_write_sector_s", &ModelConstants::cacheWriteSectorSeconds},
    {"l2_wait_s", &ModelConstants::cacheWaitSeconds},
    {"memory_byte_s", &ModelConstants::memoryByteSeconds},
    {"memory_visit_s", &ModelConstants::memoryVisitSeconds},
    {"memory_wait_s", &ModelConstants::memoryWaitSeconds},
    {"fetch_bytes", &ModelConstants::fetchBytes},
}};

} // namespace

Keyed<double> figuresOf(const ModelConstants& constants) {
    Keyed<double> figures;
    for (const auto& [key, member] : members) {
        figures.set(key, constants.*member);
    }
    return figures;
}

std::optional<ModelConstants> constantsFrom(const Keyed<double>& figures) {
    ModelConstants constants;
    for (const auto& [key, member] : members) {
        if (!figures.contains(key)) {
            return std::nullopt;
        }
        constants.*member = figures.at(key);
    }
    // It sizes blocks, and a file may say anything.
    constants.fetchBytes = std::clamp(constants.fetchBytes, 16.0, 256.0);
    return constants;
}

} // namespace stridescope
