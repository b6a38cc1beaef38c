#pragma once

#include "core/model/catalogue.h"
#include "core/teach/grade.h"

#include <filesystem>

namespace stridescope {

struct GradingOptions {
    std::int64_t salt = 0;
    /// A real device on which correct solutions are also timed. Without one, none runs natively.
    std::optional<int> device;
    /// Is told how many of all the steps are done. Its calls never overlap.
    std::function<void(std::size_t, std::size_t)> onProgress = [](std::size_t, std::size_t) {};
};

/// The files themselves, with those in and below any folders. Throws InputError for one that does
/// not exist.
std::vector<std::filesystem::path> submissionsIn(const std::vector<std::string>& paths);

/// The grade of each starter. Throws InputError if one is not correct, or NoCompiler.
std::vector<Grade> gradeStarters(const Exercise& exercise);

/// One grade for each file, whatever it holds, on as many cores as there are. Throws NoCompiler.
std::vector<Grade> gradeFiles(const SharedCatalogue& catalogue, const Exercise& exercise,
                              const std::vector<std::filesystem::path>& files,
                              const GradingOptions& options);

} // namespace stridescope
