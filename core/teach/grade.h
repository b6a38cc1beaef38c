#pragma once

#include "core/teach/examination.h"

namespace stridescope {

/// One line of a grade: the check of the result, or a goal.
struct GradedTest {
    std::string name;
    double score = 0;
    double maxScore = 0;
    bool passed = false;
    std::string output;
    std::string hint; ///< Only where it failed.

    bool operator==(const GradedTest&) const = default;
};

struct Grade {
    std::string file;
    std::string
        student; ///< As the course's site names the file, or else as its author line has it.
    std::vector<GradedTest> tests; ///< The first says whether the result is correct.
    bool isAttempt = true; ///< It is not for a report, or for a solution to another exercise.
    /// Why a person must look at it, or empty. It then has no score.
    std::string review;
    std::string studentId;
    bool isLate = false;
    std::string compiler;

    double score() const;
    double maxScore() const;
    /// "6 of 10 points"
    std::string scoreText() const;
    /// What the first test that failed says, or that none did.
    std::string reason() const;
    bool operator==(const Grade&) const = default;
};

/// Of one student's tries. One that needs a review may be better than any without full marks.
const Grade& bestOf(const std::vector<Grade>& grades);

/// A solution that is not correct gets no points.
Grade gradeOf(const Exercise& exercise, const Examination& examination,
              Terms terms = Terms::OpenCl);

} // namespace stridescope
