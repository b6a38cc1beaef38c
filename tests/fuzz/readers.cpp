#include "tests/fuzz/readers.h"

#include "core/compile/device_code.h"
#include "core/compile/source_files.h"
#include "core/execute/route.h"
#include "core/experiments/file/file_experiment.h"
#include "core/explain/access_text.h"
#include "core/explain/comparison_text.h"
#include "core/explain/limit_text.h"
#include "core/formats/csv_export.h"
#include "core/formats/recording_file.h"
#include "core/formats/run_file.h"
#include "core/formats/serve_protocol.h"
#include "core/language/contents.h"
#include "core/language/proposal.h"
#include "core/measure/conclusions.h"
#include "core/model/errors.h"
#include "core/model/recorded_planner.h"
#include "core/system/encoding.h"
#include "core/teach/judge.h"
#include "core/teach/lesson_file.h"
#include "core/text/run_text.h"
#include "tests/support/built_in.h"

namespace stridescope::test {

namespace {

void require(bool holds, const char* what) {
    if (!holds) {
        throw std::logic_error(what);
    }
}

template <class Work>
bool accepts(const Work& work) {
    try {
        work();
        return true;
    } catch (const InputError&) {
        return false;
    }
}

void useRun(const RunRecord& record) {
    terminalText(record);
    csvText(record);
    commandText(record);
    accepts([&] { comparisonText(comparisonTable(record, record)); });
    const Experiment* experiment = catalogue()->find(record.start.request.experiment);
    if (experiment && !record.points.empty()) {
        const DeviceInfo device =
            record.start.devices.empty() ? DeviceInfo{} : record.start.devices.front();
        accepts([&] {
            explanationText(pictureOf(*experiment, device, record.points.back().params,
                                      assumptionsFor(device)));
        });
        if (const auto prediction =
                predictPoint(*experiment, record.start, record.points.back().params)) {
            causeText(*prediction);
        }
    }
}

bool readValues(std::string_view bytes) {
    accepts([&] { splitCommand(bytes); });
    bool any = false;
    for (const Parameter& parameter : experimentNamed("streams").parameters) {
        Values values;
        if (accepts([&] { values = parseValues(parameter, bytes); })) {
            any = true;
            require(parseValues(parameter, valuesText(parameter, values)) == values,
                    "values changed on a round trip");
        }
    }
    return any;
}

bool readRuns(std::string_view bytes) {
    std::vector<RunRecord> records;
    const bool accepted = accepts([&] { records = parseRuns(bytes); });
    for (const RunRecord& record : records) {
        useRun(record);
        RunRecord again;
        require(accepts([&] { again = parseRun(runFileText(record)); }),
                "a run that was read cannot be saved and opened");
        require(
            std::ranges::equal(again.points, record.points, {}, &Point::metrics, &Point::metrics),
            "figures changed on a round trip");
    }
    return accepted;
}

bool readLesson(std::string_view bytes) {
    Lesson lesson;
    if (!accepts([&] { lesson = parseLesson(bytes); })) {
        return false;
    }
    for (const LessonStep& step : lesson.steps) {
        for (const RunRecord& record : step.recordings) {
            judge(step, record);
        }
    }
    Lesson again;
    require(accepts([&] { again = parseLesson(lessonFileText(lesson, *catalogue())); }),
            "a lesson that was read cannot be saved and opened");
    require(std::ranges::equal(again.steps, lesson.steps, {}, &LessonStep::request,
                               &LessonStep::request),
            "a lesson changed on a round trip");
    return true;
}

bool readRecording(std::string_view bytes) {
    Recording recording;
    // Hardly any change would get past the checksum, and someone can work one out.
    if (!accepts([&] {
            recording = parseUncheckedRecording(system::decodedText(bytes), *catalogue());
        })) {
        return false;
    }
    Recording again;
    require(accepts([&] { again = parseRecording(recordingFileText(recording), *catalogue()); }),
            "a recording that was read cannot be saved and opened");
    for (const RecordedExperiment& recorded : recording.experiments) {
        if (const Experiment* experiment = catalogue()->find(recorded.id)) {
            const RecordedPoints points(*experiment, recorded);
            require(points.find(recorded.points.back().params), "a recorded point cannot be found");
            for (const Parameter& x : experiment->parameters) {
                accepts([&] {
                    const Plan plan = planRecordedRun(points, recording.device,
                                                      {.experiment = recorded.id, .x = x.key});
                    points.nearestPoints(plan.points.front().params);
                });
            }
            RunRecord run{
                .start = {.request = {.experiment = recorded.id, .x = experiment->axes.front()},
                          .devices = {recording.device},
                          .labels = labelsOf(*experiment)},
                .points = recorded.points};
            run.end.findings = findingsOf(*experiment, run);
            useRun(run);
        }
    }
    return true;
}

bool readEvents(std::string_view bytes) {
    accepts([&] { parseOrder(bytes); });
    ReplyReader reader(*catalogue());
    // In two pieces, as a pipe may deliver it.
    const bool accepted = accepts([&] {
        reader.feed(bytes.substr(0, bytes.size() / 3));
        reader.feed(bytes.substr(bytes.size() / 3));
    });
    RunRecord record;
    while (const std::optional<Reply> reply = reader.next()) {
        if (const auto* event = std::get_if<Event>(&*reply)) {
            record.apply(*event);
        }
    }
    useRun(record);
    return accepted;
}

bool readHeader(std::string_view bytes) {
    return accepts([&] {
        const Header header = parseHeader(bytes);
        const SharedExperiment experiment = fileExperiment({"fuzzed.cu", std::string(bytes)});
        const Devices devices{modelGpu()};
        const FilePoint point =
            filePointOf(header, Scope(experiment->parameters, devices, {}).all());
        for (std::size_t i = 0; i < point.buffers.size(); ++i) {
            std::vector<std::byte> start(std::min<std::int64_t>(point.buffers[i].bytes(), 64));
            Content::initial(point, i, 1).write(0, start);
            if (point.buffers[i].line->expected) {
                Content::expected(point, i, 1).write(0, start);
            }
        }
    });
}

bool readCuda(std::string_view bytes) {
    for (const Language language : {Language::Cuda, Language::OpenCl}) {
        const Source source(std::string("fuzzed") + endingOf(language), std::string(bytes));
        DeviceCode(source, {{"TILE", 1}}).files(false);
        accepts([&] {
            proposeHeader(source, {}, [](const KernelChoice&) { return KernelSignature(); }).text();
        });
    }
    return accepts([&] { fileExperiment(unpacked({"fuzzed.cu", std::string(bytes)})); });
}

} // namespace

bool exercise(std::string_view reader, std::string_view bytes) {
    if (reader == "header") {
        return readHeader(bytes);
    }
    if (reader == "cuda") {
        return readCuda(bytes);
    }
    if (reader == "ptx") {
        return readAndRunPtx(bytes);
    }
    if (reader == "values") {
        return readValues(bytes);
    }
    if (reader == "lesson") {
        return readLesson(bytes);
    }
    if (reader == "recording") {
        return readRecording(bytes);
    }
    return reader == "events" ? readEvents(bytes) : readRuns(bytes);
}

} // namespace stridescope::test
