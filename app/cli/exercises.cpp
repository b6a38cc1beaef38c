// The commands that hand out exercises and grade them.
#include "app/cli/commands.h"
#include "app/cli/interruption.h"
#include "app/cli/target.h"
#include "core/model/settings.h"
#include "core/program/project_files.h"
#include "core/system/encoding.h"
#include "core/system/files.h"
#include "core/system/signals.h"
#include "core/system/system.h"
#include "core/teach/class_grading.h"
#include "core/teach/exercise_file.h"
#include "core/teach/exercise_packs.h"
#include "core/teach/grade_files.h"

#include <fmt/format.h>

#include <map>

namespace stridescope::cli {
namespace {

/// A log gets a line for every tenth, where a terminal rewrites one line.
void showProgress(std::size_t done, std::size_t all) {
    const std::string text = fmt::format("Grading: {} of {} steps done", done, all);
    if (system::isTerminal(stderr)) {
        printAside(fmt::format("\r{:<50}\r", done < all ? text : ""));
    } else if (all > 1 && done * 10 / all != (done - 1) * 10 / all) {
        printAside(text + "\n");
    }
}

int realDevice(const SharedCatalogue& catalogue, const std::string& name) {
    const Target target = targetOf(catalogue, name, {});
    if (!target.isReal() || target.devices.size() != 1) {
        throw InputError("To time solutions, --device needs the number of one real device. Leave "
                         "it out to grade in the simulator alone.");
    }
    const DeviceInfo device = target.device();
    if (device.kind != DeviceKind::Gpu) {
        complain("Warning: " + device.name + " is not a GPU, so its times say little about one.");
    }
    return device.number;
}

Sandbox sandboxFor(const Exercise& exercise, const GradeArguments& arguments,
                   std::size_t submissions, const std::vector<std::string>& outputs) {
    if (!arguments.device.empty()) {
        throw InputError("A whole program runs only in the simulator, so leave --device out.");
    }
    if (arguments.isOwn && submissions > 1) {
        throw InputError(
            "--own is for one program of your own, and there are several submissions.");
    }
    std::vector<std::filesystem::path> secrets{exercise.program->folder, arguments.feedback};
    secrets.insert(secrets.end(), arguments.submissions.begin(), arguments.submissions.end());
    secrets.insert(secrets.end(), outputs.begin(), outputs.end());
    std::erase_if(secrets,
                  [](const std::filesystem::path& path) { return path.empty() || path == "-"; });
    Sandbox sandbox =
        arguments.isOwn ? Sandbox() : Sandbox::forStrangers(secrets, arguments.isDisposable);
    sandbox.seconds = arguments.timeoutSeconds > 0 ? arguments.timeoutSeconds : sandbox.seconds;
    return sandbox;
}

void noteRepeatedNames(const std::vector<Grade>& grades) {
    std::map<std::string, int> counts;
    for (const Grade& grade : grades) {
        if (grade.isAttempt && !grade.student.empty() && ++counts[grade.student] == 2) {
            complain("Note: More than one solution has the name " + inQuotes(grade.student) + ".");
        }
    }
}

} // namespace

int listExercises(bool json) {
    const std::vector<Exercise> exercises = builtInExercises();
    std::string text;
    for (const Exercise& exercise : exercises) {
        text += fmt::format("  {:<12}{} ({})\n", exercise.id, exercise.title,
                            pointsText(exercise.maxScore()));
    }
    print(json ? exercisesJson(exercises) : text);
    return exitDone;
}

int printExercise(const ExerciseArguments& arguments) {
    if (arguments.definition) {
        print(builtInExerciseText(arguments.name));
        return exitDone;
    }
    const Exercise exercise = exerciseNamed(arguments.name);
    noteEncoding(arguments.name);
    if (arguments.check) {
        const std::vector<Grade> grades = gradeOwnCode(exercise, {});
        for (const Grade& grade : grades) {
            print(gradeText(grade) + "\n");
        }
        const bool hasSolution = exercise.starters.empty() && grades.size() > 1;
        if (hasSolution && grades.back().score() < grades.back().maxScore()) {
            throw InputError("Your own solution does not get full marks. Check the names of the "
                             "kernels and the targets.");
        }
        print(hasSolution ? "The exercise is ready.\n"
              : exercise.starters.empty()
                  ? "The exercise can be read. Put your own files into a folder named solution, to "
                    "see that it builds and that its goals can be met.\n"
                  : "The exercise is ready. Grade a solution too, to see that its goals can be "
                    "met.\n");
    }
    arguments.handout.empty() ? void() : writeHandout(exercise, arguments.handout);
    if (!arguments.gradescopeZip.empty()) {
        complain("Packing the autograder can take a minute.");
        const Interruption interruption([] { system::exitAtOnce(exitInterrupted); });
        try {
            writeGradescopeZip(exercise, arguments.gradescopeZip, interruption.stop());
        } catch (const Stopped&) {
            return exitInterrupted;
        }
    }
    if (arguments.check || !arguments.handout.empty() || !arguments.gradescopeZip.empty()) {
        return exitDone;
    }
    if (exercise.starters.empty()) {
        throw InputError(
            "This exercise has no starter to print. Its files are in its folder skeleton.");
    }
    const Language wanted = arguments.cuda ? Language::Cuda : Language::OpenCl;
    if (const Language own = exercise.starter(wanted).language(); own != wanted) {
        complain(fmt::format("Note: This exercise has only a starter in {}. Save it with a name "
                             "that ends in {}.",
                             languageName(own), endingOf(own)));
    }
    print(starterFile(exercise, wanted, true));
    return exitDone;
}

int grade(const SharedCatalogue& catalogue, const GradeArguments& arguments) {
    const Exercise exercise = exerciseNamed(arguments.exercise);
    const JobFolder scratch;
    const std::vector<Submission> submissions = submissionsIn(
        arguments.submissions, exercise, scratch, !arguments.gradescope.empty() || arguments.isOwn);
    const Destinations& to = arguments.destinations;
    const std::vector<std::string> outputs{to.json, to.csv, arguments.gradescope, arguments.plot};
    if (!arguments.plot.empty() && arguments.plot != "-" &&
        !lowerCase(arguments.plot).ends_with(".svg")) {
        throw InputError("The plot is an SVG file, so its name must end in .svg.");
    }
    checkDestinations(outputs);
    arguments.feedback.empty() ? void() : makeFolder(arguments.feedback);
    GradingOptions options{.showsHidden = arguments.showsHidden, .onProgress = showProgress};
    if (exercise.program) {
        options.sandbox = sandboxFor(exercise, arguments, submissions.size(), outputs);
    }
    if (!arguments.seed.empty()) {
        options.salt = *numberIn(
            parseValue(*findParameter(settingParameters(), seedKey.name), arguments.seed));
    }
    if (!arguments.device.empty()) {
        options.device = realDevice(catalogue, arguments.device);
    } else if (exercise.hasTimedGoal()) {
        complain(
            "Note: A goal of this exercise needs a time, and gets no points without --device.");
    }

    const std::vector<Grade> grades = gradeClass(catalogue, exercise, submissions, options);
    noteEncoding(arguments.exercise);
    for (const Submission& submission : submissions) {
        for (const HandedFile& file : submission.files) {
            const std::string note = isCodeFile(file.name) ? system::encodingNote(file.path) : "";
            note.empty() ? void()
                         : complain("Note: " + replaced(note, file.path.string(), file.shown));
        }
    }
    noteRepeatedNames(grades);
    writeEach({{to.json, [&] { return gradesJson(grades); }},
               {to.csv, [&] { return gradesCsv(grades); }},
               {arguments.gradescope, [&] { return gradescopeJson(grades); }},
               {arguments.plot, [&] { return classPlotSvg(exercise.title, grades); }},
               {std::ranges::count(outputs, "-") > 0 ? "" : "-", [&] {
                    return grades.size() == 1 ? gradeText(grades.front()) : gradesText(grades);
                }}});
    for (std::size_t i = 0; i < grades.size() && !arguments.feedback.empty(); ++i) {
        Grade own = grades[i];
        // The lecturer's folders are not the student's business.
        own.file = exercise.title + ", " + std::filesystem::path(own.file).filename().string();
        writeFile(std::filesystem::path(arguments.feedback) / submissions[i].feedbackName,
                  gradeText(own));
    }
    if (const auto open =
            std::ranges::count_if(grades, [](const Grade& each) { return !each.review.empty(); });
        open > 0 && grades.size() > 1) {
        complain(fmt::format("Note: {} of the {} rows need your review, and have no score.", open,
                             grades.size()));
    }
    return exitDone;
}

} // namespace stridescope::cli
