#include "core/teach/class_grading.h"

#include "core/compile/clang.h"
#include "core/execute/child_executor.h"
#include "core/model/lists.h"
#include "core/program/project_files.h"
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

/// The student's different versions of one file. One that they have not changed counts only alone.
std::vector<Source::File> versionsOf(const std::string& name, const Submission& submission,
                                     const ProgramTask& task) {
    std::vector<Source::File> versions;
    for (const HandedFile* file : filesFor(name, submission, task)) {
        if (Source::File own{file->name, codeIn(*file)};
            std::ranges::count(versions, own.text, &Source::File::text) == 0) {
            versions.push_back(std::move(own));
        }
    }
    if (versions.size() > 1) {
        const std::string given = textOfCode(task.folder / "skeleton" / name);
        std::erase_if(versions, [&](const Source::File& each) { return each.text == given; });
    }
    return versions;
}

/// There is one for each version, where only one file has several.
std::vector<Candidate> examineFolder(const Exercise& exercise, const Submission& submission,
                                     const GradingOptions& options) try {
    constexpr std::size_t mostVersions = 4;
    struct Choice {
        std::vector<Source::File> files;
        std::string notes;
    };
    const ProgramTask& task = exercise.program.value();
    std::vector<Choice> choices(1);
    for (const std::string& name : task.files) {
        const std::vector<Source::File> versions = versionsOf(name, submission, task);
        if (versions.size() > (choices.size() > 1 ? 1 : mostVersions)) {
            return {{submission.shown,
                     {},
                     Examination::beyondUs(fmt::format("Both {} and {} could be its {}.",
                                                       inQuotes(versions[0].name),
                                                       inQuotes(versions[1].name), name))}};
        }
        choices.resize(std::max(choices.size(), versions.size()), Choice(choices.front()));
        for (std::size_t i = 0; i < choices.size(); ++i) {
            if (versions.empty()) {
                choices[i].notes +=
                    "\nIt has no " + inQuotes(name) + ", so the skeleton's was used.";
                continue;
            }
            const Source::File& own = versions[i % versions.size()];
            choices[i].files.push_back({name, own.text});
            choices[i].notes +=
                fs::path(own.name).filename() == fs::path(name).filename() && versions.size() == 1
                    ? ""
                    : fmt::format("\n{} was used as {}.", inQuotes(own.name), name);
            choices[i].notes +=
                trimmed(own.text).empty() ? "\n" + inQuotes(own.name) + " is empty." : "";
        }
    }
    if (choices.front().files.empty()) {
        return {{submission.shown,
                 {},
                 {"It has none of the files to hand in: " + joined(task.files, ", ") + "."},
                 false}};
    }
    return listOf(choices, [&](const Choice& choice) {
        Examination found =
            examineProgram(exercise, choice.files, options.sandbox, options.showsHidden);
        (!found.review.empty() ? found.review
         : found.fault.empty() ? found.passed
                               : found.fault) += choice.notes;
        return Candidate{submission.shown, {}, found};
    });
} catch (const InputError& error) {
    return {{submission.shown, {}, {error.what()}}};
}

Candidate examineFile(const Exercise& exercise, const HandedFile& file, KernelExaminer* kernels,
                      const Sandbox& sandbox) try {
    const Source source(fs::path(file.name).filename().string(), codeIn(file));
    if (trimmed(source.text()).empty()) {
        throw InputError("The file is empty.");
    }
    return {file.shown, source,
            kernels ? kernels->examine(source, {.cores = 1})
                    : examineProgram(exercise, {{exercise.program->files.front(), source.text()}},
                                     sandbox)};
} catch (const InputError& error) {
    return {file.shown, {}, {error.what()}};
}

std::vector<Candidate> examineAll(const Exercise& exercise, const Submission& submission,
                                  KernelExaminer* kernels, const GradingOptions& options) {
    std::vector<Candidate> all;
    if (exercise.starters.empty()) {
        all = examineFolder(exercise, submission, options);
    } else {
        for (const HandedFile& file : submission.files) {
            if (languageOf(file.name)) {
                all.push_back(examineFile(exercise, file, kernels, options.sandbox));
            }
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

Grade gradeOwnFolder(const Exercise& exercise, const std::string& name, const Sandbox& sandbox,
                     bool showsHidden) {
    const JobFolder scratch;
    const Submission own =
        submissionsIn({(exercise.program->folder / name).string()}, exercise, scratch, true)
            .front();
    Grade grade = bestOf(
        listOf(examineFolder(exercise, own, {.sandbox = sandbox, .showsHidden = showsHidden}),
               std::bind_front(gradeOfCandidate, std::cref(exercise))));
    grade.file = "The " + name;
    return grade;
}

/// Nothing where the exercise has none.
std::vector<Grade> gradeOwnSolution(const Exercise& exercise, const Sandbox& sandbox,
                                    bool showsHidden) {
    if (exercise.program->folder.empty() ||
        !fs::is_directory(exercise.program->folder / "solution")) {
        return {};
    }
    const Grade grade = gradeOwnFolder(exercise, "solution", sandbox, showsHidden);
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
    std::vector<Grade> grades = gradeOwnSolution(exercise, sandbox, true);
    grades.insert(
        grades.begin(),
        exercise.starters.empty()
            ? gradeOwnFolder(exercise, "skeleton", sandbox, true)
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
    exercise.program ? gradeOwnSolution(exercise, options.sandbox, options.showsHidden)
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
            found[i] = examineAll(exercise, submissions[i], kernels.get(), options);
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
        grade.student = !submissions[i].student.empty() ? submissions[i].student
                        : grade.student.empty()         ? submissions[i].ownerName
                                                        : grade.student;
        grade.studentId = submissions[i].studentId;
        grade.isLate = submissions[i].isLate;
        grade.compiler = compiler;
    }
    return grades;
}

} // namespace stridescope
