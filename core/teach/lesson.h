#pragma once

#include "core/model/catalogue.h"

namespace stridescope {

/// One figure of a step's run.
struct Reading {
    /// Picks the point. A value may be the word "smallest" or "largest".
    Params at;
    /// One of the experiment's metrics or of `sampleFigures`. Empty: the experiment's first.
    std::string metric;

    bool operator==(const Reading&) const = default;
};

/// Figures that every point has, beside its metrics.
inline constexpr std::array sampleFigures{"median_s", "fastest_s", "slowest_s", "cv"};

/// A prediction that a student can make. It is right where a ÷ b lies between the last answer's
/// bound and its own.
struct Answer {
    std::string text;
    std::optional<double> below; ///< The last answer has none.
    bool effect = false;         ///< It is what the step sets out to show.
    std::string explanation;
    std::string cpuExplanation; ///< Where a CPU's reason is another.

    bool operator==(const Answer&) const = default;
};

struct LessonStep {
    std::string title;
    std::string question;
    Request request; ///< Without devices.
    int devices = 1;
    std::string metric; ///< What to plot, where it is not the usual.
    std::optional<View> view;
    std::optional<bool> logarithmic;
    bool picturesB = false; ///< Otherwise the picture is of point a.
    Reading a;
    std::optional<Reading> b; ///< Without it, a itself decides.
    std::vector<Answer> answers;
    std::vector<RunRecord> recordings;

    bool operator==(const LessonStep&) const = default;
};

struct Lesson {
    std::string title;
    std::string summary;
    std::vector<LessonStep> steps;

    bool operator==(const Lesson&) const = default;
};

/// What an explanation may hold in braces.
inline constexpr std::array placeholders{"{a}", "{b}", "{ratio}", "{device}", "{findings}"};

/// A step that repeats a run, and asks how two of its points compare. `explanation` goes with the
/// answer that this run gave, and the run itself becomes the recording. Throws InputError.
LessonStep stepFrom(const RunRecord& record, std::size_t a, std::size_t b,
                    const std::string& explanation, const Catalogue& catalogue);

/// The step's own recording of this model of device, or null.
const RunRecord* recordingOn(const LessonStep& step, const DeviceInfo& device);

/// The step's request for these devices: the chosen one, then as many others as it needs.
/// Throws InputError where there are too few.
Request requestFor(const LessonStep& step, int chosen, const Devices& all);

} // namespace stridescope
