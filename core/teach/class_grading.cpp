#include "core/teach/class_grading.h"

#include "core/execute/child_executor.h"
#include "core/system/encoding.h"
#include "core/system/files.h"
#include "core/system/resources.h"

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <mutex>

namespace stridescope {
namespace {

namespace fs = std::filesystem;

/// Throws InputError, with a sentence for the file's row.
Source solutionIn(const fs::path& path) {
    if (!languageOf(path.string())) {
        throw InputError("This is not a kernel file, whose name must end in .cu or .cl.");
    }
    if (fs::is_symlink(path)) {
        throw InputError("This is a link to another file, which need not be the student's. Grade a "
                         "copy of that file instead.");
    }
    std::string text = readFile(path, 2 * limits::sourceBytes);
    try {
        text = system::decodedText(text);
    } catch (const InputError& error) {
        throw InputError(fmt::format("The file cannot be graded: {}.", error.what()));
    }
    return {system::validUtf8(path.filename().string()), text};
}

/// The private arrays of a single work-group can take a gibibyte.
std::int64_t simulatorCount(std::size_t files) {
    const std::int64_t room = system::availableMemoryBytes().value_or(INT64_MAX);
    return std::clamp<std::int64_t>(std::min(system::availableCores(), room / GiB), 1,
                                    static_cast<std::int64_t>(files));
}

} // namespace

std::vector<fs::path> submissionsIn(const std::vector<std::string>& paths) {
    std::vector<fs::path> files;
    for (const std::string& path : paths) {
        if (std::error_code ignored; !fs::exists(fs::symlink_status(path, ignored))) {
            throw InputError("There is no file or folder " + inQuotes(path) + ".");
        }
        if (!fs::is_directory(path)) {
            files.emplace_back(path);
            continue;
        }
        const auto known = std::ssize(files);
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
            if (entry.is_regular_file()) {
                files.push_back(entry.path());
            }
        }
        std::sort(files.begin() + known, files.end());
    }
    if (files.empty()) {
        throw InputError("There are no files to grade in " + inQuotes(paths.front()) + ".");
    }
    return files;
}

std::vector<Grade> gradeStarters(const Exercise& exercise) {
    std::vector<Grade> grades;
    for (const auto& [starter, linesBefore] : exercise.starters) {
        const std::string name = fmt::format("The {} starter", languageName(starter.language()));
        // Blank lines give a fault the number that its line has in the exercise's file.
        const Examination found =
            examine(exercise, starter.withText(std::string(linesBefore, '\n') + starter.text()));
        if (!found.isCorrect()) {
            throw InputError(fmt::format("{} of {} must pass its own cases, which must be small "
                                         "enough for the simulator. {}",
                                         name, inQuotes(exercise.id), found.fault));
        }
        grades.push_back({name, {}, testsOf(exercise, found, termsOf(starter.language()))});
    }
    return grades;
}

std::vector<Grade> gradeFiles(const SharedCatalogue& catalogue, const Exercise& exercise,
                              const std::vector<fs::path>& files, const GradingOptions& options) {
    std::vector<Source> solutions(files.size());
    std::vector<Examination> found(files.size());
    std::mutex telling;
    std::size_t done = 0;
    const auto tell = [&] {
        const std::scoped_lock lock(telling);
        options.onProgress(++done, files.size() * (options.device ? 2 : 1));
    };
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t i = next++; i < files.size(); i = next++) {
            try {
                solutions[i] = solutionIn(files[i]);
                found[i] = examine(exercise, solutions[i], options.salt, {.cores = 1});
            } catch (const InputError& error) {
                found[i] = {error.what()};
            }
            tell();
        }
    };
    std::vector<std::future<void>> workers(simulatorCount(files.size()));
    std::ranges::generate(workers, [&] { return std::async(std::launch::async, work); });
    std::ranges::for_each(workers, [](std::future<void>& worker) { worker.get(); });

    const std::unique_ptr<Executor> native = makeIsolatedExecutor(catalogue);
    std::vector<Grade> grades;
    for (std::size_t i = 0; i < files.size(); ++i) {
        // One at a time and after the simulators, which would disturb the times.
        if (options.device) {
            if (found[i].isCorrect()) {
                timeAgainstReference(found[i], exercise, solutions[i], *native, *options.device,
                                     options.salt);
            }
            tell();
        }
        const std::string named = headerProse(solutions[i].text(), "exercise");
        // A lecturer may have renamed the exercise, so a correct file counts in any case.
        const bool isForAnother = !found[i].isCorrect() && !named.empty() && named != exercise.id;
        if (isForAnother) {
            found[i].fault.insert(0, "The file says that it is for the exercise " +
                                         inQuotes(named) + ". ");
        }
        grades.push_back({files[i].string(), headerProse(solutions[i].text(), "author"),
                          testsOf(exercise, found[i], termsOf(solutions[i].language())),
                          languageOf(files[i].string()) && !isForAnother});
    }
    return grades;
}

} // namespace stridescope
