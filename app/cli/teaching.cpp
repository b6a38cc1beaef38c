// The commands that compare runs and walk through lessons.
#include "app/cli/commands.h"
#include "app/cli/target.h"
#include "app/cli/terminal_run.h"
#include "core/compile/file_builds.h"
#include "core/explain/comparison_text.h"
#include "core/formats/run_file.h"
#include "core/model/strings.h"
#include "core/store/history.h"
#include "core/system/files.h"
#include "core/teach/judge.h"
#include "core/teach/lesson_file.h"
#include "core/teach/stand_in.h"

#include <fmt/format.h>

namespace stridescope::cli {

namespace {

std::string outcomeText(const LessonStep& step, const RunRecord& record) {
    const StepOutcome outcome = judge(step, record);
    std::vector<std::string> lines{
        outcome.figures, outcome.answer ? "Answer: " + answerText(step, outcome) : "", outcome.text,
        outcome.answer && !outcome.showsEffect
            ? "This run does not show the effect that the step is about."
            : ""};
    std::erase(lines, "");
    return printable(joined(lines, "\n")) + "\n";
}

std::string stepText(const LessonStep& step, std::size_t number) {
    std::vector<std::string> parts{
        fmt::format("\n{}. {}", number, step.title),
        step.text,
        step.listing,
        step.watch ? "The window steps through " + step.watch->experiment + " here." : "",
        step.question,
        step.writtenQuestion};
    std::erase(parts, "");
    return printable(joined(parts, "\n")) + "\n";
}

void checkCode(const Lesson& lesson) {
    for (const LessonStep& step : lesson.steps) {
        try {
            step.holdsCode() && canCompile(step.request.source)
                ? checkWithCompiler(KernelFile(step.request.source))
                : void();
            if (step.watch && !step.watch->source.empty() && canCompile(step.watch->source)) {
                checkWithCompiler(KernelFile(step.watch->source));
            }
        } catch (const std::runtime_error& error) {
            throw InputError(
                fmt::format("In the kernel file of {}: {}", inQuotes(step.title), error.what()));
        }
    }
}

void printDoubts(const Lesson& lesson, const SharedCatalogue& catalogue) {
    for (const LessonStep& step : lesson.steps) {
        for (const std::string& doubt : doubtsAbout(step, catalogue)) {
            complain("Note on " + inQuotes(step.title) + ": " + doubt);
        }
    }
}

/// Gives the exit code. A complete run takes the place of the step's recording of that device.
int walkStep(const SharedCatalogue& catalogue, LessonStep& step, const Target& target,
             const DeviceList& list) {
    const DeviceInfo chosen = chooseDevices(list, target.devices).front();
    if (chosen.isSimulated()) {
        throw InputError(
            "A lesson asks what a device really does, so it needs a real or a recorded one.");
    }
    // A device that was named is never exchanged for another real one.
    const bool suits = deviceFor(step, &chosen, {}) != nullptr;
    const SharedRecordedDevice standIn = !suits            ? recordedGpuFor(step, catalogue)
                                         : target.recorded ? recordingOn(step, chosen)
                                                           : nullptr;
    if (standIn || !suits) {
        print(standIn ? outcomeText(step, runOn(standIn, step, catalogue))
                      : "Skipped: This step needs a GPU.\n");
        return exitDone;
    }
    const auto deliver = [&](const RunRecord& record) {
        print(outcomeText(step, record));
        if (record.end.complete) {
            std::erase_if(step.recordings, [&](const RunRecord& old) {
                return old.deviceNames() == record.deviceNames();
            });
            step.recordings.push_back(asStepRecording(record));
        }
    };
    try {
        return runInTerminal(*catalogue, *target.executor,
                             requestFor(step, chosen.number, list.devices), deliver);
    } catch (const InputError& error) {
        print(printable(fmt::format("Skipped: {}\n", error.what())));
        return exitDone;
    }
}

} // namespace

int compare(const SharedCatalogue& catalogue, const std::string& first, const std::string& second,
            bool json) {
    RunRecord a = openRun(first, *catalogue);
    RunRecord b = openRun(second, *catalogue);
    print(json ? comparisonJson(compareRuns(a, b))
               : comparisonText(comparisonTable(a, b, Naming::Terminal)));
    a.name = first;
    b.name = second;
    if (const TextRows counts = countRows({&a, &b}); !json && !counts.empty()) {
        print(printable("\n" + alignedText(counts)));
    }
    return exitDone;
}

int walkLesson(const SharedCatalogue& catalogue, const LessonArguments& arguments) {
    Lesson lesson = loadLesson(arguments.file, *catalogue,
                               arguments.checkOnly ? Scrutiny::Strict : Scrutiny::Usual);
    noteEncoding(arguments.file);
    print(printable(fmt::format("{}: {} step{}\n", lesson.title, lesson.steps.size(),
                                lesson.steps.size() == 1 ? "" : "s")));
    if (arguments.checkOnly) {
        checkCode(lesson);
        printDoubts(lesson, catalogue);
        return exitDone;
    }
    if (std::ranges::any_of(lesson.steps, &LessonStep::holdsCode) && !arguments.trustSource) {
        throw InputError("This lesson holds a kernel file, which can do anything that a program "
                         "can. Read it first, and then add --trust-source.");
    }
    for (LessonStep& step : lesson.steps) {
        step.request.source.setTrusted(true);
    }
    if (!arguments.record.empty()) {
        checkWritable(arguments.record);
    }
    const Target target = targetOf(catalogue, arguments.device, arguments.remote);
    const DeviceList list = target.executor->devices();
    int code = exitDone;
    for (std::size_t i = 0; i < lesson.steps.size() && code != exitInterrupted; ++i) {
        print(stepText(lesson.steps[i], i + 1));
        if (lesson.steps[i].measures()) {
            code = std::max(code, walkStep(catalogue, lesson.steps[i], target, list));
        }
    }
    if (!arguments.record.empty()) {
        writeFile(arguments.record, lessonFileText(lesson, *catalogue));
    }
    return code;
}

} // namespace stridescope::cli
