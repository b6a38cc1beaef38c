#pragma once

#include "core/model/source.h"
#include "core/model/value.h"

#include <algorithm>
#include <array>

namespace stridescope {

enum class Motion { Read, Write, Atomic };
inline constexpr std::array motionWords{"read", "write", "atomic"};

struct Location {
    std::string file;
    int line = 0;   ///< From 1. It is 0 for the whole file, or for one of our helpers.
    int column = 0; ///< It is 0 where it is not known.

    auto operator<=>(const Location&) const = default;
};

inline bool sharesLine(const Location& a, const Location& b) {
    return a.file == b.file && a.line == b.line;
}

/// What one work-item did, and where.
struct Deed {
    Location at;
    Motion motion = Motion::Read;
    std::int64_t group = 0; ///< These two count along x first.
    std::int64_t item = 0;
    /// The same as the user's code sees them, with as many dimensions as the launch has.
    std::vector<std::int64_t> groupId;
    std::vector<std::int64_t> itemId;
    Language language = Language::OpenCl;
    std::int64_t launch = 0; ///< From 0.

    bool operator==(const Deed&) const = default;
};

/// A line of a program's host code, or of a kernel, that a fault concerns.
struct Related {
    enum class Role { Launch, Allocation, Copy, Free, Use, Unfinished, Caller };

    Location at;
    Role role = Role::Launch;

    bool operator==(const Related&) const = default;
};
inline constexpr std::array relatedWords{"launch", "allocation", "copy",  "free",
                                         "use",    "unfinished", "caller"};

/// A fault in a user's code. core/text/diagnostic_text.h puts it into words.
struct Diagnostic {
    /// They stand in the order of their kinds. Each comment names the cause's `figures`.
    enum class Cause {
        Message, ///< A compiler's own words. `compiles` if another compiler would let the mistake
                 ///< pass.
        UnknownInstruction,
        UnknownFunction,
        NotSimulated,  ///< Its subject is a part of CUDA or of OpenCL.
        TooLong,       ///< `most` instructions, and `launch` if that is for all blocks together.
        TooDeep,       ///< Of calls.
        TooMuchMemory, ///< `most` bytes.
        NoArray,       ///< `null` or `private`, if that is what the pointer is.
        Misaligned,    ///< `bytes` and `byte`, and `start` if the array itself is misaligned.
        /// `index` and `count`, `dynamic` if the launch gives the size, and `dimensions` if the
        /// index is the first of so many.
        PastTheEnd,
        HostPastTheEnd, ///< The `byte` of so many `bytes`, and `writes` if it does.
        ReadOnly,
        BadFormat,
        /// The deeds of a race are a write, and the access that races with it. It has `writers` if
        /// several work-items write the element, `fenced` if the code uses fences, `signals` if it
        /// reads atomic flags, `barrier` if one stands between their lines, and `aliased` if the
        /// array has several names.
        RaceInSimdGroup,
        Race,
        RaceOfGroups,
        PartialBarrier, ///< `arrived` and `count`. A second deed is where the others went on.
        TwoBarriers,    ///< Its deeds are at one each.
        UnsetElement,   ///< `index`, and `copies` if the code has asynchronous ones.
        UnsetBuffer,    ///< `index`.
        UnsetArgument,  ///< Of a library's function: the first such `byte`.
        UnsetVariable,  ///< `result`, if it is that of a function.
        Unwritten,      ///< `index` of the first, `missing` and `count`, and any `columns`.
        NotInMask,      ///< `mask`.
        MaskNotMet,     ///< `mask`, and the first `lane` that does not come.
        InactiveLane,   ///< `lane`, and the `count` of work-items if there is no such lane.
        Assertion,
        Trap,
        TooManyGroups, ///< This and the next five have `needed` and `most`, and this the `axis`.
        GroupTooDeep,
        PastLaunchBounds,
        TooMuchShared,
        TooMuchConstant,
        TooMuchPrivate,
        SharedNotAllowed, ///< This and the next two also have `needed` and `most`.
        NotResident,
        UnevenGroups, ///< It also has the `axis`.
        EmptyLaunch,  ///< `threads`, unless it has no blocks.
        NotCooperative,
        NotRequiredSize,
        HostPointer,   ///< `symbol` if it is a __device__ variable, and `call` for no kernel.
        DevicePointer, ///< `writes`, if the host does.
        NotAllocated,  ///< `inside` or `other`, if it points into an allocation or is another kind.
        NotASymbol,
        BadFree,
        DoubleFree,
        FreedArgument,
        HostAfterFree,
        UseAfterFree,
        WrongDirection, ///< `swapped`, or else whether the `target` is wrong, and is on the `host`.
        CopyPastTheEnd, ///< `bytes` and `room`, and `host` for that side.
        /// `bytes`, and the `size` of an element. It has `allocates`, `fills` or `fetches`, unless
        /// it is a copy to the device.
        CountForBytes,
        HostTooEarly, ///< `writes` if the host does, and `written` if the device does.
        StreamsRace,
        EventNotReady,
        Crash,      ///< `null`, `stack`, `memory` or `divides`. Otherwise the message says what.
        FailedCall, ///< The message says why.
        CopiedUnwritten, ///< `byte` of the first, `missing` and `bytes`, and an element's `size`.
        Leak,            ///< `bytes`, in so many allocations as `count`.
        EarlyReturn,     ///< `arrived` and `count`.
        OutsideRow,      ///< `index` and `count`, and the `dimensions` of the row.
        // These only cost time. Their figures are means, in tenths where they are `lanes`, `cost`
        // or `ideal`.
        Uncoalesced,        ///< `cost` and `ideal`, and `writes` if it does.
        BankConflict,       ///< `cost`.
        Divergence,         ///< `lanes`, and `loop` if they leave one at different times.
        IdleLanes,          ///< `threads`.
        AtomicContention,   ///< `shared` for that memory, and `floats` if it adds those there.
        ConstantSerialised, ///< `cost`.
        PrivateArray,       ///< `bytes`.
        DoublePrecision,    ///< `ratio` of the GPU's rates, and `widened` if floats become doubles.
        /// `percent`, and the `threads`, `registers` or shared `bytes` that limit it.
        LowOccupancy,
        TooFewBlocks,   ///< `blocks`, `threads` and `units`.
        CopiesDominate, ///< `percent` of the whole time.
    };

    Location at;
    std::string message;
    Cause cause = Cause::Message;
    std::string subject; ///< The array, the variable, the instruction or the condition.
    std::vector<Deed> deeds;
    Keyed<std::int64_t> figures;
    Location calledAt; ///< The kernel's line, where the fault lies in a function that it calls.
    std::vector<Related> related;
    bool isInternal = false; ///< All of it happens inside Thrust or CUB.
    double gain = 0;         ///< The predicted speed-up if it were mended, where that is known.

    bool operator==(const Diagnostic&) const = default;
};

inline constexpr std::array causeWords{"message",
                                       "unknown-instruction",
                                       "unknown-function",
                                       "not-simulated",
                                       "too-long",
                                       "too-deep",
                                       "too-much-memory",
                                       "no-array",
                                       "misaligned",
                                       "past-the-end",
                                       "host-past-the-end",
                                       "read-only",
                                       "bad-format",
                                       "race-in-simd-group",
                                       "race",
                                       "race-of-groups",
                                       "partial-barrier",
                                       "two-barriers",
                                       "unset-element",
                                       "unset-buffer",
                                       "unset-argument",
                                       "unset-variable",
                                       "unwritten",
                                       "not-in-mask",
                                       "mask-not-met",
                                       "inactive-lane",
                                       "assertion",
                                       "trap",
                                       "too-many-groups",
                                       "group-too-deep",
                                       "past-launch-bounds",
                                       "too-much-shared",
                                       "too-much-constant",
                                       "too-much-private",
                                       "shared-not-allowed",
                                       "not-resident",
                                       "uneven-groups",
                                       "empty-launch",
                                       "not-cooperative",
                                       "not-required-size",
                                       "host-pointer",
                                       "device-pointer",
                                       "not-allocated",
                                       "not-a-symbol",
                                       "bad-free",
                                       "double-free",
                                       "freed-argument",
                                       "host-after-free",
                                       "use-after-free",
                                       "wrong-direction",
                                       "copy-past-the-end",
                                       "count-for-bytes",
                                       "host-too-early",
                                       "streams-race",
                                       "event-not-ready",
                                       "crash",
                                       "failed-call",
                                       "copied-unwritten",
                                       "leak",
                                       "early-return",
                                       "outside-row",
                                       "uncoalesced",
                                       "bank-conflict",
                                       "divergence",
                                       "idle-lanes",
                                       "atomic-contention",
                                       "constant-serialised",
                                       "private-array",
                                       "double-precision",
                                       "low-occupancy",
                                       "too-few-blocks",
                                       "copies-dominate"};

/// The causes as scripts know them, in a few kinds.
enum class ProblemKind {
    Error,
    OutOfBounds,
    Race,
    BarrierDivergence,
    Uninitialised,
    Unwritten,
    WarpMask,
    Assertion,
    LaunchFailed,
    BadPointer,
    UseAfterFree,
    BadCopy,
    MissingSync,
    Crash,
    FailedCall,
    CopiedUnwritten, ///< This and those after it are only findings.
    Leak,
    EarlyReturn,
    OutsideRow,
    Cost ///< From here on, each cause is a kind of its own.
};
inline constexpr std::array problemWords = [] {
    constexpr std::array own{
        "error",         "out-of-bounds", "race",           "barrier-divergence",
        "uninitialised", "unwritten",     "warp-mask",      "assertion",
        "launch-failed", "bad-pointer",   "use-after-free", "bad-copy",
        "missing-sync",  "crash",         "failed-call",    "unwritten",
        "leak",          "early-return",  "outside-row"};
    constexpr auto firstCost = static_cast<std::size_t>(Diagnostic::Cause::Uncoalesced);
    std::array<const char*, own.size() + causeWords.size() - firstCost> all{};
    std::copy(causeWords.begin() + firstCost, causeWords.end(),
              std::ranges::copy(own, all.begin()).out);
    return all;
}();

constexpr ProblemKind kindOf(Diagnostic::Cause cause) {
    using enum Diagnostic::Cause;
    constexpr std::array lastOfEach{
        TooMuchMemory,   BadFormat,     RaceOfGroups,  TwoBarriers,     UnsetVariable,
        Unwritten,       InactiveLane,  Trap,          NotRequiredSize, BadFree,
        UseAfterFree,    CountForBytes, EventNotReady, Crash,           FailedCall,
        CopiedUnwritten, Leak,          EarlyReturn,   OutsideRow};
    return static_cast<ProblemKind>(
        std::ranges::lower_bound(lastOfEach, cause) - lastOfEach.begin() +
        std::max(static_cast<int>(cause) - static_cast<int>(Uncoalesced), 0));
}

constexpr bool isFinding(Diagnostic::Cause cause) {
    return kindOf(cause) >= ProblemKind::CopiedUnwritten;
}

constexpr bool onlyCostsTime(Diagnostic::Cause cause) {
    return kindOf(cause) >= ProblemKind::Cost;
}

/// So is a mistake that a GPU forgives, or that the program has dealt with. Both are `harmless`.
inline bool isFinding(const Diagnostic& diagnostic) {
    return isFinding(diagnostic.cause) || diagnostic.figures.contains("harmless");
}

} // namespace stridescope
