// The commands that compare runs and walk through lessons.
#include "app/cli/commands.h"
#include "app/cli/target.h"
#include "app/cli/terminal_run.h"
#include "core/explain/comparison_text.h"
#include "core/formats/run_file.h"
#include "core/model/strings.h"
#include "core/system/files.h"
#include "core/teach/judge.h"
#include "core/teach/lesson_file.h"

#include <fmt/format.h>

namespace stridescope::cli {

namespace {

std::string outcomeText(const LessonStep& step, const RunRecord& record) {
    const StepOutcome outcome = judge(step, record);
    std::vector<std::string> lines{
        outcome.figures, outcome.answer ? "Answer: " + step.answers[*outcome.answer].text : "",
        outcome.text,
        outcome.answer && !outcome.showsEffect
            ? "This run does not show the effect that the step is about."
            : ""};
    std::erase(lines, "");
    return printable(joined(lines, "\n")) + "\n";
}

} // namespace

int compare(const SharedCatalogue& catalogue, const std::string& first, const std::string& second,
            bool json) {
    const RunRecord a = loadRun(first, *catalogue);
    const RunRecord b = loadRun(second, *catalogue);
    print(json ? comparisonJson(compareRuns(a, b))
               : comparisonText(comparisonTable(a, b, Naming::Terminal)));
    return exitDone;
}

int walkLesson(const SharedCatalogue& catalogue, const LessonArguments& arguments) {
    Lesson lesson = loadLesson(arguments.file, *catalogue);
    print(printable(fmt::format("{}: {} step{}\n", lesson.title, lesson.steps.size(),
                                lesson.steps.size() == 1 ? "" : "s")));
    if (arguments.checkOnly) {
        return exitDone;
    }
    if (!arguments.record.empty()) {
        checkWritable(arguments.record);
    }
    const Target target = targetOf(catalogue, arguments.device, arguments.remote);
    const DeviceList list = target.executor->devices();
    const DeviceInfo chosen = chooseDevices(list, target.devices).front();
    int code = exitDone;
    for (std::size_t i = 0; i < lesson.steps.size() && code != exitInterrupted; ++i) {
        LessonStep& step = lesson.steps[i];
        print(printable(fmt::format("\n{}. {}\n{}\n", i + 1, step.title, step.question)));
        if (const RunRecord* own = target.recorded ? recordingOn(step, chosen) : nullptr) {
            print(outcomeText(step, *own));
            continue;
        }
        const auto deliver = [&](const RunRecord& record) {
            print(outcomeText(step, record));
            if (record.end.complete) {
                std::erase_if(step.recordings, [&](const RunRecord& old) {
                    return old.deviceNames() == record.deviceNames();
                });
                step.recordings.emplace_back(record).start.recording = true;
            }
        };
        try {
            code = std::max(code,
                            runInTerminal(*catalogue, *target.executor,
                                          requestFor(step, chosen.number, list.devices), deliver));
        } catch (const InputError& error) {
            print(printable(fmt::format("Skipped: {}\n", error.what())));
        }
    }
    if (!arguments.record.empty()) {
        writeFile(arguments.record, lessonFileText(lesson, *catalogue));
    }
    return code;
}

} // namespace stridescope::cli
