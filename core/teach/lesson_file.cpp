#include "core/teach/lesson_file.h"

#include "core/explain/access_model.h"
#include "core/formats/file_kind.h"
#include "core/formats/json.h"
#include "core/model/coordinates.h"
#include "core/model/planner.h"
#include "core/model/settings.h"
#include "core/model/strings.h"
#include "core/system/encoding.h"
#include "core/system/files.h"

#include <fmt/format.h>

namespace stridescope {

static void fields(const Field& field, Answer& answer) {
    field("text", answer.text);
    field("below", answer.below, Sparse);
    field("effect", answer.effect);
    field("explain", answer.explanation);
    field("explain_cpu", answer.cpuExplanation, Sparse);
}

static void fields(const Field& field, NumberQuestion& number) {
    field("unit", number.unit);
    field("within", number.within);
}

static void fields(const Field& field, Reading& reading) {
    field("at", reading.at);
    field("metric", reading.metric, Sparse);
}

namespace {

constexpr int newestVersion = 3;
constexpr std::size_t mostSteps = 100;
constexpr std::size_t mostAnswers = 9;

/// Gives a fault that was found elsewhere its place in the file.
template <class Work>
auto at(const Field& field, const Work& work) {
    try {
        return work();
    } catch (const InputError& error) {
        field.refuse(std::string("is wrong: ") + error.what());
    }
}

const Parameter& parameterFor(const Parameters& parameters, const std::string& key,
                              const Field& field) {
    const Parameter* parameter = findParameter(parameters, key);
    if (!parameter) {
        std::vector<std::string> keys(parameters.size());
        std::ranges::transform(parameters, keys.begin(), &Parameter::key);
        field.refuse("is not one of " + joined(keys, ", "));
    }
    return *parameter;
}

/// Values as on the command line. A number or a list may stand for that text.
struct TypedValues {
    std::string text;
};

void fields(const Field& field, TypedValues& typed) {
    if (!field.isRead()) {
        field.pass(typed.text);
        return;
    }
    for (const Value& value :
         field.json().is_array() ? readFrom<Values>(field) : Values{readFrom<Value>(field)}) {
        typed.text += (typed.text.empty() ? "" : ", ") + plainText(value);
    }
}

/// `Held` is a list of values for a parameter, and one value for a setting.
template <class Held>
void typedFields(const Field& field, const Parameters& parameters, Keyed<Held>& values,
                 Held (*parse)(const Parameter&, std::string_view)) {
    Keyed<TypedValues> typed;
    for (const auto& [key, held] : values) {
        typed.set(key, {valuesText(*findParameter(parameters, key), {held})});
    }
    field.pass(typed);
    for (const auto& entry : field.isRead() ? typed : Keyed<TypedValues>()) {
        const Field member = field[entry.first.c_str()];
        const Parameter& parameter = parameterFor(parameters, entry.first, member);
        values.set(entry.first, at(member, [&] { return parse(parameter, entry.second.text); }));
    }
}

void runFields(const Field& field, LessonStep& step, int version) {
    Request& request = step.request;
    field("experiment", request.experiment, Required);
    field("devices", step.devices, Range{1, 16});
    field("x", request.x);
    field("series", request.series);
    sourceField(field, "source", request.experiment, request.source, AsLines);
    if (field.has("source") && (version == 1 || !languageOf(request.experiment))) {
        field["source"].refuse(
            version == 1 ? "is not allowed: a lesson of version 1 cannot hold code"
                         : "needs a kernel file's name, such as mine.cu, as the experiment");
    }
    if (field.isRead() && languageOf(request.experiment)) {
        field.required("source");
    }
    const SharedExperiment experiment = at(field[request.source.empty() ? "experiment" : "source"],
                                           [&] { return experimentOf(step, field.catalogue()); });
    typedFields(field["settings"], settingParameters(), request.settings, parseValue);
    typedFields(field["values"], experiment->parameters, request.values, parseValues);
    if (field.isRead()) {
        request.experiment = experiment->id;
        at(field, [&] { return planRun(*experiment, {modelGpu()}, request); });
        if (step.devices > 1 && !experiment->spansDevices) {
            field["devices"].refuse("must be 1 for " + experiment->id);
        }
    }
}

void watchFields(const Field& field, StepWatch& watch) {
    constexpr Range aCoordinate{0, INT32_MAX};
    field("experiment", watch.experiment, Required);
    sourceField(field, "source", watch.experiment, watch.source, AsLines);
    if (field.isRead() && languageOf(watch.experiment)) {
        field.required("source");
    }
    const SharedExperiment experiment =
        at(field[watch.source.empty() ? "experiment" : "source"],
           [&] { return declaredExperiment(field.catalogue(), watch.experiment, watch.source); });
    if (!experiment->file) {
        field["experiment"].refuse("must be a lab, or the name of a kernel file such as mine.cu");
    }
    typedFields(field["values"], experiment->parameters, watch.values, parseValue);
    launchField(field, watch.launch);
    field("block", watch.block, aCoordinate, MostItems{3}, Sparse);
    field("thread", watch.thread, aCoordinate, MostItems{3}, Sparse);
    field("order", watch.order, orderWords, Strict, Sparse);
    field("by", watch.pace, paceWords, Strict, Sparse);
    at(field, [&] {
        const Header& header = experiment->file->header;
        const std::vector<PlannedLaunch> launches =
            filePointOf(header, withDefaults(header, watch.values)).launches;
        if (watch.launch >= std::ssize(launches)) {
            throw InputError(fmt::format("its launch must be at most {}", launches.size()));
        }
        numberOf(watch.block, launches[watch.launch].groups, "the block");
        numberOf(watch.thread, launches[watch.launch].groupSize, "the thread");
    });
}

void stepFields(const Field& field, LessonStep& step, int version) {
    field("title", step.title, Required);
    if (version > 1) {
        field("text", step.text, AsLines, Sparse);
        field("listing", step.listing, AsLines, Sparse);
    }
    if (step.measures() || version == 1 || field.has("run") || field.has("question") ||
        field.has("answers")) {
        field("question", step.question, Required);
        runFields(field.required("run"), step, version);
        if (field.isRead()) {
            const Experiment* experiment = field.catalogue().find(step.request.experiment);
            step.needsNvidia = experiment && experiment->needsNvidia;
        }
        field("a", step.a, Required);
        field("answers", step.answers, Required);
    }
    const auto plot = [&](const Field& inner) {
        inner("metric", step.metric, Sparse);
        inner("view", step.view, viewWords, Strict, Sparse);
        inner("logarithmic", step.logarithmic, Sparse);
        inner("picture", step.pictured, std::array{"a", "b"}, Strict, Sparse);
    };
    field("b", step.b, Sparse);
    field("plot", plot, Sparse);
    if (version > 1) {
        field("gpu", step.needsGpu, Sparse);
        field("number", step.number, Sparse);
        field("write", step.writtenQuestion, AsLines, Sparse);
    }
    if (field.isRead() && field.has("watch") && version > 1) {
        if (version < 3 || step.measures()) {
            field["watch"].refuse(version < 3 ? "needs \"version\": 3 at the top of the file"
                                              : "cannot stand in a step that has a run");
        }
        step.watch.emplace();
    }
    if (step.watch) {
        field("watch", [&](const Field& inner) { watchFields(inner, *step.watch); });
    }
    field("recordings", step.recordings, Loose, Sparse);
}

void lessonFields(const Field& field, Lesson& lesson) {
    // A lesson that watches no block still opens in release 1.1.
    const bool isPlain =
        !field.isRead() && std::ranges::none_of(lesson.steps, [](const LessonStep& each) {
            return each.watch.has_value();
        });
    const int version = field.format(lessonFormat, isPlain ? 2 : newestVersion);
    field("title", lesson.title, Required);
    field("summary", lesson.summary);
    if (field.isRead()) {
        lesson.steps.resize(field["steps"].size({mostSteps}));
    }
    for (std::size_t i = 0; i < lesson.steps.size(); ++i) {
        stepFields(field["steps"].item(i), lesson.steps[i], version);
    }
}

void checkWords(const Field& field, const std::string& text) {
    if (trimmed(text).empty()) {
        field.refuse("is empty");
    }
}

void checkMetric(const Field& field, const std::string& metric, const Experiment& experiment,
                 std::vector<std::string> keys = {}) {
    for (const Metric& each : experiment.metrics) {
        keys.push_back(each.key);
    }
    if (!metric.empty() && std::ranges::count(keys, metric) == 0) {
        field["metric"].refuse("must be one of " + joined(keys, ", "));
    }
}

/// Also reads values such as "64KiB".
void settleReading(const Field& field, Reading& reading, const Experiment& experiment,
                   const Request& request) {
    checkMetric(field, reading.metric, experiment, {sampleFigures.begin(), sampleFigures.end()});
    for (const auto& [key, given] : Params(reading.at)) {
        const Field member = field["at"][key.c_str()];
        const Parameter& parameter = parameterFor(experiment.parameters, key, member);
        if (const std::string text = plainText(given); text != "smallest" && text != "largest") {
            reading.at.set(key, at(member, [&] { return parseValue(parameter, text); }));
            const Values* swept = request.values.find(key);
            if (swept && std::ranges::count(*swept, reading.at.at(key)) == 0) {
                member.refuse("is not among the values that the step runs");
            }
        }
    }
}

void checkExplanation(const Field& field, std::string_view text) {
    for (std::size_t open = text.find('{'); open != std::string::npos;
         open = text.find('{', open + 1)) {
        const std::string_view rest = text.substr(open);
        // Other braces are the lecturer's own text.
        const std::size_t end = rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", 1);
        if (end != std::string_view::npos && end > 1 && rest[end] == '}' &&
            std::ranges::count(placeholders, rest.substr(0, end + 1)) == 0) {
            field.refuse(fmt::format("holds {}, which is not one of {}",
                                     inQuotes(rest.substr(0, end + 1)),
                                     joined({placeholders.begin(), placeholders.end()}, ", ")));
        }
    }
}

void checkAnswers(const Field& field, const LessonStep& step) {
    const std::vector<Answer>& answers = step.answers;
    if (const std::size_t fewest = step.number ? 1 : 2;
        answers.size() < fewest || answers.size() > mostAnswers) {
        field.refuse(fmt::format("must hold {} to {} answers", fewest, mostAnswers));
    }
    for (std::size_t i = 0; i < answers.size(); ++i) {
        const Field item = field.item(i);
        if (!step.number) {
            checkWords(item.required("text"), answers[i].text);
        }
        checkExplanation(item["explain"], answers[i].explanation);
        checkExplanation(item["explain_cpu"], answers[i].cpuExplanation);
        if (i + 1 == answers.size() && answers[i].below) {
            item["below"].refuse("must be left out: the last answer takes all that is higher");
        } else if (i + 1 < answers.size() &&
                   answers[i].below <= (i == 0 ? 0 : answers[i - 1].below)) {
            item.required("below").refuse("must be above 0, and above that of the answer before");
        }
    }
}

void settleStep(const Field& field, LessonStep& step, Scrutiny scrutiny) {
    checkWords(field["title"], step.title);
    if (!step.measures()) {
        if (!step.watch && trimmed(step.text + step.listing + step.writtenQuestion).empty()) {
            field.refuse("is empty. It needs a text, a listing or a question");
        }
        return;
    }
    const SharedExperiment experiment = experimentOf(step, field.catalogue());
    checkWords(field["question"], step.question);
    checkMetric(field["plot"], step.metric, *experiment);
    settleReading(field["a"], step.a, *experiment, step.request);
    if (step.b) {
        settleReading(field["b"], *step.b, *experiment, step.request);
    }
    if (step.number && step.number->within <= 1) {
        field["number"]["within"].refuse("must be a factor above 1, such as 1.25");
    }
    checkAnswers(field["answers"], step);
    for (std::size_t i = 0; i < step.recordings.size(); ++i) {
        step.recordings[i] = asStepRecording(std::move(step.recordings[i]));
        if (const std::string fault = recordingFault(step, step.recordings[i]);
            !fault.empty() && scrutiny == Scrutiny::Strict) {
            field["recordings"].item(i).refuse(
                "was made with " + fault + " than the step runs. Record it again, or delete it");
        }
    }
}

} // namespace

std::string lessonFileText(const Lesson& lesson, const Catalogue& catalogue) {
    Json json;
    Lesson written = lesson;
    lessonFields(Field::into(json, &catalogue), written);
    // Indented for editing, but with each recording on one line, out of the way.
    std::vector<std::string> steps;
    for (Json& step : json["steps"]) {
        std::vector<std::string> lines;
        for (const Json& recording : step.value("recordings", Json())) {
            lines.push_back(jsonText(recording, false));
        }
        step.erase("recordings");
        std::string& text = steps.emplace_back(jsonText(step, true));
        if (!lines.empty()) {
            text.insert(text.size() - 2, ",\n  \"recordings\": [\n" + joined(lines, ",\n") + "]");
        }
    }
    json["steps"] = Json::array();
    std::string text = jsonRows(json, "steps");
    return text.insert(text.rfind("\n]"), joined(steps, ",\n"));
}

Lesson parseLesson(std::string_view bytes, const Catalogue& catalogue, Scrutiny scrutiny) {
    const Json json = parseJson(system::decodedText(bytes));
    const Field root(json, &catalogue);
    const int version = root.format(lessonFormat, newestVersion);
    for (std::size_t i = 0;
         version == 1 && scrutiny == Scrutiny::Strict && i < root["steps"].size(); ++i) {
        for (const char* key : {"text", "listing", "write", "gpu", "number"}) {
            if (const Field step = root["steps"].item(i); step.has(key)) {
                step[key].refuse("needs \"version\": 2 at the top of the file");
            }
        }
    }
    Lesson lesson;
    const auto read = [&](const Field& field) { lessonFields(field, lesson); };
    version > 1 || scrutiny == Scrutiny::Strict ? root.strictly(read) : read(root);
    if (scrutiny == Scrutiny::Draft) {
        return lesson;
    }
    checkWords(root["title"], lesson.title);
    if (lesson.steps.empty()) {
        root["steps"].refuse(fmt::format("must hold 1 to {} steps", mostSteps));
    }
    for (std::size_t i = 0; i < lesson.steps.size(); ++i) {
        settleStep(root["steps"].item(i), lesson.steps[i], scrutiny);
    }
    return lesson;
}

Lesson loadLesson(const std::filesystem::path& path, const Catalogue& catalogue,
                  Scrutiny scrutiny) {
    return parsedFile(
        path, [&](std::string_view bytes) { return parseLesson(bytes, catalogue, scrutiny); });
}

} // namespace stridescope
