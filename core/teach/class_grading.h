#pragma once

#include "core/model/catalogue.h"
#include "core/program/sandbox.h"
#include "core/teach/grade.h"
#include "core/teach/submissions.h"

namespace stridescope {

struct GradingOptions {
    std::int64_t salt = 0;
    /// A real device on which correct kernel files are also timed. Without one, none runs natively.
    std::optional<int> device;
    Sandbox sandbox;          ///< For whole programs.
    bool showsHidden = false; ///< A reason may then tell what a hidden case holds.
    /// Is told how many of all the steps are done. Its calls never overlap.
    std::function<void(std::size_t, std::size_t)> onProgress = [](std::size_t, std::size_t) {};
};

/// The grade of each starter, or those of a folder's skeleton and solution. Throws InputError if
/// one that must be correct is not, or NoCompiler.
std::vector<Grade> gradeOwnCode(const Exercise& exercise, const Sandbox& sandbox);

/// One grade for each, whatever it holds, on as many cores as there are. Throws InputError for a
/// broken exercise, or NoCompiler.
std::vector<Grade> gradeClass(const SharedCatalogue& catalogue, const Exercise& exercise,
                              const std::vector<Submission>& submissions,
                              const GradingOptions& options);

} // namespace stridescope
