#include "core/teach/class_grading.h"

#include "core/compile/clang.h"
#include "core/execute/child_executor.h"
#include "core/system/encoding.h"
#include "core/system/files.h"
#include "core/system/resources.h"
#include "core/teach/device_timing.h"
#include "core/teach/kernel_examiner.h"
#include "core/teach/program_examiner.h"

#include <fmt/format.h>

#include <atomic>
#include <future>

namespace stridescope {
namespace {

namespace fs = std::filesystem;

/// Throws InputError, with a sentence for the file's row.
std::string codeIn(const HandedFile& file) {
    if (fs::is_symlink(file.path)) {
        throw InputError("This is a link to another file, which need not be the student's. Grade a "
                         "copy of that file instead.");
    }
    std::string bytes;
    try {
        bytes = readFile(file.path, 2 * limits::sourceBytes);
    } catch (const InputError& error) {
        throw InputError(replaced(error.what(), file.path.string(), file.shown));
    }
    try {
        return system::decodedText(bytes);
    } catch (const InputError& error) {
        throw InputError(fmt::format("The file cannot be graded: {}.", error.what()));
    }
}

/// One try at the exercise. A student may have handed in several.
struct Candidate {
    std::string shown;
    Source source; ///< A folder has none.
    Examination found;
    bool isCode = true;
};

Examination examineFolder(const Exercise& exercise, const Submission& submission,
                          const Sandbox& sandbox) {
    const ProgramTask& task = exercise.program.value();
    std::vector<Source::File> files;
    std::string notes;
    for (const std::string& name : task.files) {
        const std::vector<const HandedFile*> found = filesFor(name, submission, task);
        if (found.empty()) {
            notes += " It has no " + inQuotes(name) + ", so the skeleton's was used.";
            continue;
        }
        files.push_back({name, codeIn(*found.front())});
        for (const HandedFile* other : found) {
            if (codeIn(*other) != files.back().text) {
                return Examination::beyondUs(fmt::format("Both {} and {} could be its {}.",
                                                         inQuotes(found.front()->name),
                                                         inQuotes(other->name), name));
            }
        }
    }
    if (files.empty()) {
        return {"It has none of the files to hand in: " + joined(task.files, ", ") + "."};
    }
    Examination found = examineProgram(exercise, files, sandbox);
    (!found.review.empty() ? found.review
     : found.fault.empty() ? found.passed
                           : found.fault) += notes;
    return found;
}

std::vector<Candidate> examineAll(const Exercise& exercise, const Submission& submission,
                                  KernelExaminer* kernels, const Sandbox& sandbox) {
    std::vector<Candidate> all;
    const auto add = [&](const std::string& shown,
                         const std::function<Examination(Source&)>& examine) {
        Candidate& own = all.emplace_back(Candidate{shown});
        try {
            own.found = examine(own.source);
        } catch (const InputError& error) {
            own.found = {error.what()};
        }
    };
    const bool isFolder = exercise.starters.empty();
    if (isFolder) {
        add(submission.shown,
            [&](Source&) { return examineFolder(exercise, submission, sandbox); });
    }
    for (const HandedFile& file : submission.files) {
        if (!isFolder && languageOf(file.name)) {
            add(file.shown, [&](Source& source) {
                source = {fs::path(file.name).filename().string(), codeIn(file)};
                return kernels ? kernels->examine(source, {.cores = 1})
                               : examineProgram(exercise,
                                                {{exercise.program->files.front(), source.text()}},
                                                sandbox);
            });
        }
    }
    if (!submission.unopened.empty()) {
        all.push_back({submission.shown, {}, Examination::beyondUs(submission.unopened)});
    }
    if (all.empty()) {
        all.push_back({submission.shown,
                       {},
                       {submission.files.empty() ? "No file was handed in."
                        : kernels ? "This is not a kernel file, whose name must end in .cu or .cl."
                                  : "This is not a program, whose name must end in .cu."},
                       false});
    }
    return all;
}

Grade gradeOfCandidate(const Exercise& exercise, Candidate candidate) {
    const std::string named = headerProse(candidate.source.text(), "exercise");
    // A lecturer may have renamed the exercise, so a correct file counts in any case.
    const bool isForAnother =
        !candidate.found.fault.empty() && !named.empty() && named != exercise.id;
    if (isForAnother) {
        candidate.found.fault.insert(0, "The file says that it is for the exercise " +
                                            inQuotes(named) + ". ");
    }
    Grade grade = gradeOf(exercise, candidate.found,
                          exercise.program ? Terms::Cuda : termsOf(candidate.source.language()));
    grade.file = candidate.shown;
    grade.student = headerProse(candidate.source.text(), "author");
    grade.isAttempt = candidate.isCode && !isForAnother;
    return grade;
}

/// A simulation at the full size can take a gibibyte, and a program its sandbox's limit.
std::int64_t simulatorCount(const Exercise& exercise, std::size_t submissions) {
    const std::int64_t room = system::availableMemoryBytes().value_or(INT64_MAX);
    return std::clamp<std::int64_t>(
        std::min(system::availableCores(),
                 room / (exercise.program ? limits::sandboxMemoryBytes : 2 * GiB)),
        1, static_cast<std::int64_t>(submissions));
}

std::vector<Grade> gradeStarters(const Exercise& exercise, KernelExaminer::Reach reach) {
    KernelExaminer examiner(exercise);
    std::vector<Grade> grades;
    for (const auto& [starter, linesBefore] : exercise.starters) {
        const std::string name = fmt::format("The {} starter", languageName(starter.language()));
        // Blank lines give a fault the number that its line has in the exercise's file.
        const Examination found = examiner.examine(
            starter.withText(std::string(linesBefore, '\n') + starter.text()), {}, reach);
        grades.push_back(gradeOf(exercise, found, termsOf(starter.language())));
        grades.back().file = name;
        if (!found.isCorrect()) {
            throw InputError(fmt::format("{} of {} must pass its own cases, which must be small "
                                         "enough for the simulator. {}",
                                         name, inQuotes(exercise.id), grades.back().reason()));
        }
    }
    return grades;
}

Grade gradeOwnFolder(const Exercise& exercise, const std::string& name, const Sandbox& sandbox) {
    const JobFolder scratch;
    const Submission own =
        submissionsIn({(exercise.program->folder / name).string()}, exercise, scratch, true)
            .front();
    return gradeOfCandidate(exercise, {"The " + name, {}, examineFolder(exercise, own, sandbox)});
}

/// Nothing where the exercise has none.
std::vector<Grade> gradeOwnSolution(const Exercise& exercise, const Sandbox& sandbox) {
    if (exercise.program->folder.empty() ||
        !fs::is_directory(exercise.program->folder / "solution")) {
        return {};
    }
    const Grade grade = gradeOwnFolder(exercise, "solution", sandbox);
    return grade.tests.front().passed
               ? std::vector{grade}
               : throw InputError(fmt::format("The solution of {} must pass its own cases. {}",
                                              inQuotes(exercise.id), grade.reason()));
}

} // namespace

std::vector<Grade> gradeOwnCode(const Exercise& exercise, const Sandbox& sandbox) {
    if (!exercise.program) {
        return gradeStarters(exercise, KernelExaminer::Reach::FullSize);
    }
    std::vector<Grade> grades = gradeOwnSolution(exercise, sandbox);
    grades.insert(
        grades.begin(),
        exercise.starters.empty()
            ? gradeOwnFolder(exercise, "skeleton", sandbox)
            : gradeOfCandidate(
                  exercise,
                  {"The starter",
                   {},
                   examineProgram(exercise, exercise.starters.front().source.files(), sandbox)}));
    return grades;
}

std::vector<Grade> gradeClass(const SharedCatalogue& catalogue, const Exercise& exercise,
                              const std::vector<Submission>& submissions,
                              const GradingOptions& options) {
    const std::string compiler = clangVersion();
    // A broken exercise or simulator must not pass for a class of wrong solutions.
    exercise.program ? gradeOwnSolution(exercise, options.sandbox)
                     : gradeStarters(exercise, KernelExaminer::Reach::Cases);
    const auto kernels =
        exercise.program ? nullptr : std::make_unique<KernelExaminer>(exercise, options.salt);
    std::vector<std::vector<Candidate>> found(submissions.size());
    std::mutex telling;
    std::size_t done = 0;
    const auto tell = [&] {
        const std::scoped_lock lock(telling);
        options.onProgress(++done, submissions.size() * (options.device ? 2 : 1));
    };
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t i = next++; i < submissions.size(); i = next++) {
            found[i] = examineAll(exercise, submissions[i], kernels.get(), options.sandbox);
            tell();
        }
    };
    std::vector<std::future<void>> workers(simulatorCount(exercise, submissions.size()));
    std::ranges::generate(workers, [&] { return std::async(std::launch::async, work); });
    std::ranges::for_each(workers, [](std::future<void>& worker) { worker.get(); });

    const std::unique_ptr<Executor> native = makeIsolatedExecutor(catalogue);
    std::vector<Grade> grades;
    for (std::size_t i = 0; i < submissions.size(); ++i) {
        std::vector<Grade> own;
        for (Candidate& candidate : found[i]) {
            // One at a time and after the simulators, which would disturb the times.
            if (options.device && candidate.found.isCorrect()) {
                timeAgainstReference(candidate.found, exercise, candidate.source, *native,
                                     *options.device, options.salt);
            }
            own.push_back(gradeOfCandidate(exercise, candidate));
        }
        options.device ? tell() : void();
        Grade& grade = grades.emplace_back(bestOf(own));
        grade.student = submissions[i].student.empty() ? grade.student : submissions[i].student;
        grade.studentId = submissions[i].studentId;
        grade.isLate = submissions[i].isLate;
        grade.compiler = compiler;
    }
    return grades;
}

} // namespace stridescope
