#pragma once

#include "core/model/parameter.h"

namespace stridescope {

// What the reader of a run's figures must know. core/text/notes.h puts each into words.

/// The device was too small for a parameter's default value, or for the end of its default sweep.
struct ReducedDefault {
    std::string key;
    Kind kind = Kind::Count;
    bool ofSweep = false;
    std::int64_t wanted = 0;
    std::int64_t used = 0;
    std::string reason; ///< That of the limit.

    bool operator==(const ReducedDefault&) const = default;
};

/// What is wrong with a driver's event times.
enum class ClockFault { Missing, Zero, Reversed, TooLong, TooShort };

struct HostClockUsed {
    ClockFault fault = ClockFault::Missing;

    bool operator==(const HostClockUsed&) const = default;
};

/// A file held figures that its own samples contradict, and the samples were believed.
struct CorrectedFigures {
    std::int64_t points = 0;

    bool operator==(const CorrectedFigures&) const = default;
};

/// The process may not use all of a CPU, so its figures are not the whole device's.
struct FewerCores {
    std::int64_t available = 0;
    std::int64_t all = 0;

    bool operator==(const FewerCores&) const = default;
};

/// The stored peak was contradicted by the run that is meant to measure it.
struct PeakForgotten {
    bool operator==(const PeakForgotten&) const = default;
};

struct SimulatedDevice {
    bool operator==(const SimulatedDevice&) const = default;
};

/// The device imitates an FPGA on the CPU.
struct EmulatedFpga {
    bool operator==(const EmulatedFpga&) const = default;
};

/// The kernels came from a program that was built offline.
struct OfflineBinary {
    std::string name; ///< Of its file.

    bool operator==(const OfflineBinary&) const = default;
};

/// A kernel file has one variant, and the simulator could not give its result either.
struct NoReference {
    bool operator==(const NoReference&) const = default;
};

/// A user's kernel was not checked in the simulator, at some point or at all.
struct NotTraced {
    bool hasCompiler = false;

    bool operator==(const NotTraced&) const = default;
};

/// A result differs from the simulator's, and the kernel is one that need not always give the same.
struct NotAsSimulated {
    std::string difference; ///< A sentence on the first element.

    bool operator==(const NotAsSimulated&) const = default;
};

/// The device has no doubles, so floats stood in for them.
struct DoublesNarrowed {
    std::int64_t line = 0;

    bool operator==(const DoublesNarrowed&) const = default;
};

/// A note of which only the words are known, as in a file from release 1.0.
struct PlainNote {
    std::string text;

    bool operator==(const PlainNote&) const = default;
};

using Note = std::variant<PlainNote, ReducedDefault, HostClockUsed, CorrectedFigures, FewerCores,
                          PeakForgotten, SimulatedDevice, EmulatedFpga, OfflineBinary, NoReference,
                          NotTraced, NotAsSimulated, DoublesNarrowed>;

} // namespace stridescope
