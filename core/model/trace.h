#pragma once

#include "core/model/access.h"
#include "core/model/demand.h"
#include "core/model/device_info.h"
#include "core/model/errors.h"
#include "core/model/source.h"
#include "core/model/value.h"

// What the simulator saw a user's kernel do, line by line.

namespace stridescope {

struct TraceRequest {
    std::string experiment; ///< A kernel file's name, or the id of a built-in experiment.
    Source source;          ///< A built-in kernel file that is not edited has none.
    Params params;          ///< Whatever is left out takes its default.
    std::int64_t seed = 1;
    Assumptions assumed;
    std::int64_t fetchBytes = 32; ///< As in ModelConstants.
    bool whole = false;           ///< Every work-group, at the size that was asked for.
    std::int64_t timeoutSeconds = 20;
    DeviceFacts facts; ///< Of the device whose launches are to be traced.
    /// A kernel file whose result this one must give. Every work-group then runs.
    Source reference;

    bool operator==(const TraceRequest&) const = default;
};

/// All that one line does in one way to one array, in the work-groups that were traced.
struct TracedAccess {
    Location at;
    std::string array;
    Space space = Space::Global;
    Motion motion = Motion::Read;
    std::int64_t requests = 0;
    std::int64_t cost = 0;  ///< Sectors, or passes through the banks of local memory.
    std::int64_t ideal = 0; ///< The least that the same bytes could cost.
    /// The most wasteful request, and the next few of its SIMD group.
    std::vector<std::vector<LaneAccess>> examples;

    double waste() const { return static_cast<double>(cost) / static_cast<double>(ideal); }
};

inline ArrayUse useOf(const TracedAccess& access) {
    return {access.array, access.space, access.motion != Motion::Read};
}

struct Trace {
    Params params;         ///< As traced.
    bool isShrunk = false; ///< They are smaller than those that were asked for.
    bool isStored = false; ///< It came with the program. Its values may then be any others.
    bool isCut = false;    ///< Long loops were ended early.
    std::int64_t groups = 0;
    std::int64_t tracedGroups = 0;
    std::vector<TracedAccess> accesses; ///< In the order of their lines.
    std::vector<Diagnostic> problems;
    std::vector<Demand> demands;     ///< For each launch, or none where a prediction would mislead.
    std::int64_t loadedElements = 0; ///< By the traced work-groups, from global memory.
    std::int64_t atomics = 0;        ///< Their atomic operations on global memory.
    std::string wrongResult;         ///< How the result differs from that of the reference.
    std::string printed;
    /// Why there is no trace, or why it ended early. `errors` has the lines of the cause.
    std::string failure;
    std::vector<Diagnostic> errors;

    /// Gives every place in it this file.
    void placeIn(const std::string& file) {
        std::ranges::for_each(accesses, [&](TracedAccess& access) { access.at.file = file; });
        for (std::vector<Diagnostic>* list : {&problems, &errors}) {
            std::ranges::for_each(*list, [&](Diagnostic& each) { each.placeIn(file); });
        }
    }
    bool isWhole() const {
        return !isShrunk && !isCut && tracedGroups == groups && failure.empty();
    }
};

/// There is no simulator to trace with. The message says what to install.
struct NoTracer : DeviceError {
    using DeviceError::DeviceError;
};

} // namespace stridescope
