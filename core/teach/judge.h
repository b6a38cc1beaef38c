#pragma once

#include "core/teach/lesson.h"

namespace stridescope {

/// What a run says to a step's question. It claims only what its own figures show.
struct StepOutcome {
    /// Nothing where a figure is missing, or the spread reaches into two answers.
    std::optional<std::size_t> answer;
    /// The answers that the figures leave possible.
    std::vector<std::size_t> possible;
    bool showsEffect = false;
    std::string figures;              ///< What was measured, in a sentence.
    std::string text;                 ///< The explanation, or why there is none.
    std::optional<std::size_t> point; ///< The one to picture.
};

StepOutcome judge(const LessonStep& step, const RunRecord& record);

} // namespace stridescope
