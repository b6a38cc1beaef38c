#pragma once

#include "core/model/trace.h"
#include "core/watch/footprints.h"

#include <set>

namespace stridescope {

namespace limits {
/// Instructions of warps, and not seconds, so that the limits are the same on every machine.
constexpr std::int64_t blockInstructions = 500'000'000;
constexpr std::int64_t launchInstructions = 1'000'000'000'000;
} // namespace limits

namespace watch {

struct Rules {
    Assumptions assumed;
    std::optional<Hardware> hardware; ///< With it, a trace gets the launch's demand.
    /// A launch that would take more effort than this is sampled.
    std::int64_t mostEffort = INT64_MAX;
    std::int64_t sampleEffort = 0;
    std::int64_t mostOfBlock = limits::blockInstructions;
    std::int64_t mostOfAll = limits::launchInstructions;
    int cores = 1;
    bool counts = true;
    /// Buffers, even if a kernel takes them for constant memory.
    std::set<std::size_t> countedAsGlobal;
    /// The accesses of a build that is not optimised. See placeAsWritten.
    std::vector<TracedAccess> asWritten;
    /// Is called now and then with the share of the launch that is done. It may throw.
    std::function<void(double)> check;
    /// Which buffers' bytes to follow. Without it there are no footprints.
    Footprints::Follows follows;
};

/// What a launch has done besides what the trace says.
struct Ending {
    std::optional<Diagnostic> halt;
    std::int64_t effort = 0;
    std::int64_t instructions = 0;
    std::vector<Footprint> footprints;
    /// The stores of unset values, where the memory follows those.
    std::vector<Diagnostic> spoilings;
};

/// Runs a launch with every check, and adds it to the trace.
Ending run(const sim::Program& program, sim::Memory& memory, const Rules& rules, Trace& trace);

/// Runs a few blocks, without looking for races, and leaves the memory as it was. The trace has
/// their accesses, and all their faults and findings as its problems.
Trace tryOut(const ptx::Module& module, const sim::Launch& launch, sim::Memory& memory,
             const Rules& rules);

/// A library may rely on more than CUDA promises. But it goes outside an array only if it is told
/// to.
std::vector<Diagnostic> usersFaultsAmong(std::vector<Diagnostic> faults);

/// The block that a sample of these takes at this place: the first, the last, the second, and then
/// all the others in an order that spreads them evenly.
std::int64_t sampledGroup(std::int64_t place, std::int64_t groups);

} // namespace watch
} // namespace stridescope
