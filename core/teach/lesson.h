#pragma once

#include "core/experiments/file/file_experiment.h"
#include "core/model/stepping.h"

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

/// Makes a question ask for a number. Its answers then only choose the explanation.
struct NumberQuestion {
    std::string unit;
    double within = 1.25; ///< The factor, either way, by which a prediction may miss.

    bool operator==(const NumberQuestion&) const = default;
};

/// Opens the block view. Its kernel runs only in the simulator, so it needs no trust.
struct StepWatch {
    std::string experiment; ///< A lab, or the name of the kernel file in `source`.
    Source source;
    Params values;
    std::int64_t launch = 0;
    std::vector<std::int64_t> block;
    std::vector<std::int64_t> thread;
    std::optional<WarpOrder> order;
    Pace pace = Pace::Line;

    bool operator==(const StepWatch&) const = default;
};

/// It has at least one of a text, a listing, a block to watch, a measured question and a written
/// one.
struct LessonStep {
    std::string title;
    std::string question;
    Request request; ///< Without devices. It has no experiment unless the step measures.
    int devices = 1;
    std::string metric; ///< What to plot, where it is not the usual.
    std::optional<View> view;
    std::optional<bool> logarithmic;
    enum class Pictured { A, B } pictured = Pictured::A;
    Reading a;
    std::optional<Reading> b; ///< Without it, a itself decides.
    std::vector<Answer> answers;
    std::vector<RunRecord> recordings;
    std::optional<NumberQuestion> number;
    bool needsGpu = false;    ///< A CPU cannot show what it is about.
    bool needsNvidia = false; ///< As its experiment does. It is not saved.
    std::string text;         ///< Markdown.
    std::string listing;      ///< Code to read, which never runs.
    std::string writtenQuestion;
    std::optional<StepWatch> watch;

    bool measures() const { return !request.experiment.empty(); }
    bool holdsCode() const { return !request.source.empty(); }
    bool hasReading() const { return !text.empty() || !listing.empty() || holdsCode(); }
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

/// Throws InputError.
inline SharedExperiment experimentOf(const LessonStep& step, const Catalogue& catalogue) {
    return declaredExperiment(catalogue, step.request.experiment, step.request.source);
}

/// Where a step runs: on the chosen device, or on a GPU among `all` if it needs one. It is null
/// where there is no such device.
const DeviceInfo* deviceFor(const LessonStep& step, const DeviceInfo* chosen, const Devices& all);

/// A run as a step keeps it. It is a recording, and no longer the answer of a recorded device.
RunRecord asStepRecording(RunRecord record);

/// How a recording differs from what the step runs, or empty.
std::string recordingFault(const LessonStep& step, const RunRecord& record);

/// The step's request for these devices: the chosen one, then as many others as it needs.
/// Throws InputError where there are too few.
Request requestFor(const LessonStep& step, int chosen, const Devices& all);

} // namespace stridescope
