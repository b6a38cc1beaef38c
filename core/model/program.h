#pragma once

#include "core/model/trace.h"
#include "core/model/units.h"

// What a user's whole program has done on the simulated GPU.

namespace stridescope {

/// What a launch was given for one of its kernel's parameters.
struct RanArgument {
    std::string name;
    std::int64_t bits = 0;   ///< Those of a number, or the place of an earlier argument's buffer.
    std::int64_t bytes = -1; ///< Of a buffer, from where it points. A number has none.
    bool isShared = false;   ///< An earlier argument has the same buffer.
    bool isWritten = false;
    bool isFilled = false; ///< The launch wrote all of it, and read none.
    bool isRead = true;
};

/// What the launches and the copies of a program have in common. Each stands for all its repeats.
struct ProgramStep {
    Location at;
    std::int64_t order = 0; ///< Of its first time, among both.
    std::int64_t count = 0;
    double predictedSeconds = 0; ///< The mean of one.
};

struct ProgramLaunch : ProgramStep {
    std::string kernel; ///< With its scopes and its template's arguments.
    Location definedAt; ///< A library's kernel has no line, and no accesses.
    Language language = Language::Cuda;
    Extent groups{1, 1, 1};
    Extent groupSize{1, 1, 1};
    std::int64_t sharedBytes = 0;
    std::int64_t number = 0; ///< Of the first, among all the program's launches.
    bool varies = false;     ///< It also stands for launches of other sizes.
    bool isSample = false;
    std::vector<TracedAccess> accesses; ///< Of all repeats together.
    std::string cause;                  ///< What limits it, in the model's words.
    std::optional<Summary> summary;     ///< Of the first.
    std::vector<RanArgument> arguments; ///< Of the first.
};

struct ProgramCopy : ProgramStep {
    enum class Kind { ToDevice, ToHost, OnDevice, OnHost, Fill };

    Kind kind = Kind::ToDevice;
    std::string array;
    std::int64_t bytes = 0; ///< The mean of one.
};
inline constexpr std::array copyWords{"host-to-device", "device-to-host", "device-to-device",
                                      "host-to-host", "fill"};

/// A launch that is going to take long.
struct LongLaunch {
    std::string kernel;
    Location at;
    double share = 0;
    double secondsLeft = 0; ///< It is 0 until a work-group has ended.
};

struct ProgramReport {
    std::string device; ///< The one that the times are predicted for.
    std::vector<ProgramLaunch> launches;
    std::int64_t launchCount = 0; ///< With every repeat.
    std::vector<ProgramCopy> copies;
    std::vector<Diagnostic> problems; ///< In the order in which they happened.
    std::vector<Diagnostic> findings;
    std::optional<LongLaunch> underWay;
    std::optional<int> exitCode; ///< There is none after a crash or a stop.

    bool isSound() const { return problems.empty() && exitCode == 0; }
};

// How a program is told what it needs from whoever runs it.
constexpr const char* reportVariable = "STRIDESCOPE_REPORT";
constexpr const char* deviceVariable = "STRIDESCOPE_DEVICE";
/// The program is to print at once, because someone reads it through a pipe.
constexpr const char* watchedVariable = "STRIDESCOPE_WATCHED";
/// The program is to save one of its launches, and then to end.
constexpr const char* captureVariable = "STRIDESCOPE_CAPTURE";
/// A Makefile that also runs its program must not do so while it is only being built.
constexpr const char* buildingVariable = "STRIDESCOPE_BUILDING";

/// The alignment by which runtime/include marks a __managed__ variable.
constexpr std::int64_t managedAlignment = 4096;

} // namespace stridescope
