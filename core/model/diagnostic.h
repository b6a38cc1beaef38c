#pragma once

#include "core/model/value.h"
#include "tracer/probe.h"

namespace stridescope {

using probe::Motion;
inline constexpr std::array motionWords{"read", "write", "atomic"};

struct Location {
    std::string file;
    int line = 0;   ///< From 1. It is 0 for the whole file, or for one of our helpers.
    int column = 0; ///< It is 0 where it is not known.

    bool operator==(const Location&) const = default;
};

/// What one work-item did, and where.
struct Deed {
    Location at;
    Motion motion = Motion::Read;
    std::int64_t group = 0;
    std::int64_t item = 0;

    bool operator==(const Deed&) const = default;
};

/// A fault in a user's code. core/text/diagnostic_text.h puts it into words.
struct Diagnostic {
    enum class Cause {
        Message, ///< A compiler's own words.
        NoArray,
        Misaligned, ///< Its figures are `bytes`, `byte` and `alignment`.
        PastTheEnd, ///< `index` and `count`.
        Race,       ///< Its deeds are a write, and the access that races with it.
        RaceOfGroups,
        PartialBarrier, ///< `arrived` and `count`.
        UnsetElement,   ///< `index`.
        UnsetBuffer,    ///< `index`.
        UnsetVariable,
    };

    Location at;
    std::string message;
    Cause cause = Cause::Message;
    std::string subject; ///< The array or the variable.
    std::vector<Deed> deeds;
    Keyed<std::int64_t> figures;
    Params foundWith; ///< Where these are not the values that were asked for.

    /// Gives its places this file.
    void placeIn(const std::string& file) {
        at.file = file;
        for (Deed& deed : deeds) {
            deed.at.file = file;
        }
    }
    bool operator==(const Diagnostic&) const = default;
};

inline constexpr std::array causeWords{
    "message",        "no-array",        "misaligned",    "past-the-end", "race",
    "race-of-groups", "partial-barrier", "unset-element", "unset-buffer", "unset-variable"};

/// The causes as scripts know them, in a few kinds.
enum class ProblemKind { Error, OutOfBounds, Race, BarrierDivergence, Uninitialised };
inline constexpr std::array problemWords{"error", "out-of-bounds", "race", "barrier-divergence",
                                         "uninitialised"};

constexpr ProblemKind kindOf(Diagnostic::Cause cause) {
    using enum Diagnostic::Cause;
    return cause == Message          ? ProblemKind::Error
           : cause <= PastTheEnd     ? ProblemKind::OutOfBounds
           : cause <= RaceOfGroups   ? ProblemKind::Race
           : cause == PartialBarrier ? ProblemKind::BarrierDivergence
                                     : ProblemKind::Uninitialised;
}

} // namespace stridescope
