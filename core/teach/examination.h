#pragma once

#include "core/model/trace.h"
#include "core/teach/exercise.h"

// What a solution does. It holds no marks.

namespace stridescope {

struct Examination {
    std::string fault; ///< Why the solution is not correct, or empty.
    std::string hint;  ///< For that fault.
    /// A limit of ours that keeps it from being graded, or empty. Then nothing else counts.
    std::string review;
    std::string passed; ///< What it was found right in, in sentences.

    struct Figures {
        Measured measured;
        /// For a measure, what explains its value or why it has none, in a sentence.
        std::map<Measure, std::string> details;
    };
    std::map<std::string, Figures> kernels; ///< By a goal's kernel.
    /// The run in which a kernel file has shown its fault, or null.
    std::shared_ptr<const std::pair<TraceRequest, Trace>> failedCase;

    static Examination beyondUs(std::string why) { return {.review = std::move(why)}; }
    bool isCorrect() const { return fault.empty() && review.empty(); }
};

/// Whether this failure of a compiler or of the simulator may be our limit, and no fault of the
/// code.
bool isOurLimit(const Diagnostic& failure);
/// Adds the totals of these accesses, and the worst of each kind. `idealSectors` is that of the
/// data.
void addCounts(const std::vector<TracedAccess>& accesses, std::int64_t idealSectors,
               Examination::Figures& figures);
void addPrediction(double seconds, double targetSeconds, const std::string& device,
                   Examination::Figures& figures);

} // namespace stridescope
