#pragma once

#include "core/model/value.h"
#include "core/model/wrong_map.h"

#include <algorithm>
#include <array>
#include <optional>

namespace stridescope {

enum class Status { Ok, Unsupported, Wrong, Error };
constexpr std::array<const char*, 4> statusWords{"ok", "unsupported", "wrong", "error"};

constexpr const char* statusWord(Status status) {
    return statusWords.at(static_cast<std::size_t>(status));
}

/// A caveat on a point's figure. Points hold the word, so a file keeps flags that are new to us.
struct Flag {
    const char* word;
    const char* meaning;
    char mark;               ///< Stands beside the point in a chart, unless it is 0.
    const char* advice = ""; ///< How to measure without it.
};

namespace flags {
constexpr Flag noisy{"noisy", "the samples vary by more than 10%", 'n',
                     "close other programs and run it again"};
constexpr Flag cache{
    "cache", "the data may have come from a cache, not from main memory", 'c',
    "make the data at least four times as large as the largest cache (see the Measuring tab)"};
constexpr Flag brief{"short", "the launch is so short that its overhead affects the result", 's',
                     "choose a larger size"};
constexpr Flag unverified{
    "unverified",
    "it was imported, corrected from a file, or had no reference to be checked against", 'u'};
constexpr Flag noCopy{"no-copy", "no data was moved, so there is a time but no bandwidth", 'z'};
constexpr Flag edited{"edited", "it comes from an edited kernel", 0};
constexpr Flag drift{
    "drift", "the machine's speed changed during the run, so a step in the curve may not be real",
    'd', "close other programs, plug in your laptop, and run it again"};
constexpr Flag implausible{
    "implausible", "the result is higher than this hardware can reach, so do not trust it", 'i'};
inline constexpr std::array all{implausible, noisy,      drift,  cache,
                                brief,       unverified, noCopy, edited};
} // namespace flags

/// How an output differs from the right one.
struct Mismatch {
    std::int64_t count = 0;
    std::int64_t first = 0;
    double meanDifference = 0;
    std::optional<WrongMap> map;

    bool operator==(const Mismatch&) const = default;
};

/// The median time of one part of a point's work.
struct Phase {
    std::string name;
    int device = 0;
    double seconds = 0;

    bool operator==(const Phase&) const = default;
};

/// When one command ran, counted from the start of the launch's first.
struct Span {
    std::string stage;
    double startSeconds = 0;
    double endSeconds = 0;

    bool operator==(const Span&) const = default;
};

/// A kernel as it was built and launched.
struct KernelUse {
    std::string name;
    std::string options;
    std::int64_t groups = 0;
    std::int64_t groupSize = 0;

    bool operator==(const KernelUse&) const = default;
};

/// The speed of a fixed read, which tells how fast the machine was around a point.
struct ControlReadings {
    double beforeGbPerS = 0;
    double afterGbPerS = 0;

    double slowest() const { return std::min(beforeGbPerS, afterGbPerS); }
    double fastest() const { return std::max(beforeGbPerS, afterGbPerS); }
    bool operator==(const ControlReadings&) const = default;
};

/// One combination of parameters and what came of it. Only an ok point has figures.
struct Point {
    Params params;
    Status status = Status::Ok;
    std::string reason;
    std::optional<Mismatch> diagnostics;
    std::vector<std::string> flags;
    std::int64_t bytes = 0;
    std::vector<double> samplesSeconds;
    double medianSeconds = 0;
    std::optional<double> cv;
    std::vector<double> rangeSeconds; ///< The likely least and most, where the time is predicted.
    std::string timer;
    std::string stoppedBy; ///< Why sampling ended.
    int retakes = 0;       ///< Batches thrown away as too noisy.
    Keyed<double> metrics;
    std::vector<Phase> phases;
    std::vector<Span> timeline; ///< Of one typical launch, where its commands overlap.
    std::vector<KernelUse> kernels;
    std::optional<ControlReadings> control;

    bool ok() const { return status == Status::Ok; }
    /// The variation coefficient, where there are samples enough to have one.
    std::optional<double> variation() const {
        return samplesSeconds.size() == 1 ? std::nullopt : cv;
    }
    /// The value of a numeric parameter, for working out a figure.
    double number(std::string_view key) const {
        return static_cast<double>(std::get<std::int64_t>(params.at(key)));
    }
    bool has(const Flag& flag) const { return isAmong(std::string_view(flag.word), flags); }
    void addFlag(const Flag& flag) { addIfNew(flags, std::string(flag.word)); }
    /// Whether it has any flag but `edited`, which only says where the figure comes from.
    bool hasCaveat() const { return std::ssize(flags) > (has(flags::edited) ? 1 : 0); }
    bool operator==(const Point&) const = default;
};

} // namespace stridescope
