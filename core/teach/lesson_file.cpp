#include "core/teach/lesson_file.h"

#include "core/explain/access_model.h"
#include "core/formats/file_kind.h"
#include "core/formats/json.h"
#include "core/model/planner.h"
#include "core/model/settings.h"
#include "core/model/strings.h"
#include "core/system/encoding.h"
#include "core/system/files.h"

#include <fmt/format.h>

namespace stridescope {

namespace {

constexpr int lessonVersion = 2;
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

std::string wordsFrom(const Field& owner, const char* key) {
    std::string text = owner.required(key).text();
    if (trimmed(text).empty()) {
        owner[key].refuse("is empty");
    }
    return text;
}

/// Text, or a list of its lines.
std::string linesFrom(const Field& field) {
    std::vector<std::string> lines;
    for (const Field& line : field.isList() ? field.items() : std::vector{field}) {
        lines.push_back(line.text());
    }
    return joined(lines, "\n");
}

void allowOnly(const Field& field, const std::vector<std::string>& keys) {
    for (const auto& [key, member] : field.members()) {
        if (std::ranges::count(keys, key) == 0) {
            member.refuse("is not one of " + joined(keys, ", "));
        }
    }
}

void checkKeys(const Field& root, bool isVersionOne) {
    allowOnly(root, {"format", "version", "title", "summary", "steps"});
    for (const Field& step : root["steps"].items()) {
        for (const char* key : {"text", "listing", "write", "gpu", "number"}) {
            if (isVersionOne && step.has(key)) {
                step[key].refuse("needs \"version\": 2 at the top of the file");
            }
        }
        allowOnly(step, {"title", "text", "listing", "question", "gpu", "run", "plot", "a", "b",
                         "number", "answers", "write", "recordings"});
        allowOnly(step["run"],
                  {"experiment", "source", "values", "settings", "x", "series", "devices"});
        allowOnly(step["plot"], {"metric", "view", "logarithmic", "picture"});
        allowOnly(step["a"], {"at", "metric"});
        allowOnly(step["b"], {"at", "metric"});
        allowOnly(step["number"], {"unit", "within"});
        for (const Field& answer : step["answers"].items()) {
            allowOnly(answer, {"text", "below", "effect", "explain", "explain_cpu"});
        }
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

/// A number, a list, or text as on the command line.
Values valuesFrom(const Parameter& parameter, const Field& field) {
    std::vector<std::string> parts;
    for (const Field& item : field.isList() ? field.items() : std::vector{field}) {
        parts.push_back(plainText(item.value()));
    }
    return at(field, [&] { return parseValues(parameter, joined(parts, ", ")); });
}

Value valueFrom(const Parameter& parameter, const Field& field) {
    const std::string text = plainText(field.value());
    return at(field, [&] { return parseValue(parameter, text); });
}

Request runFrom(const Experiment& experiment, const Field& field) {
    Request request{.experiment = experiment.id,
                    .x = field["x"].text(),
                    .series = field["series"].text(),
                    .source = linesFrom(field["source"])};
    for (const auto& [key, member] : field["values"].members()) {
        request.values.set(key,
                           valuesFrom(parameterFor(experiment.parameters, key, member), member));
    }
    for (const auto& [key, member] : field["settings"].members()) {
        request.settings.set(key,
                             valueFrom(parameterFor(settingParameters(), key, member), member));
    }
    at(field, [&] { return planRun(experiment, {modelGpu()}, request); });
    return request;
}

std::string metricFrom(const Experiment& experiment, const Field& field,
                       std::vector<std::string> keys) {
    for (const Metric& metric : experiment.metrics) {
        keys.push_back(metric.key);
    }
    if (!field.text().empty() && std::ranges::count(keys, field.text()) == 0) {
        field.refuse("must be one of " + joined(keys, ", "));
    }
    return field.text();
}

Reading readingFrom(const Experiment& experiment, const Request& request, const Field& field) {
    Reading reading{.metric = metricFrom(experiment, field["metric"],
                                         {sampleFigures.begin(), sampleFigures.end()})};
    for (const auto& [key, member] : field["at"].members()) {
        const Parameter& parameter = parameterFor(experiment.parameters, key, member);
        const bool isEnd =
            member.value() == Value("smallest") || member.value() == Value("largest");
        reading.at.set(key, isEnd ? member.value() : valueFrom(parameter, member));
        const Values* swept = request.values.find(key);
        if (!isEnd && swept && std::ranges::count(*swept, reading.at.at(key)) == 0) {
            member.refuse("is not among the values that the step runs");
        }
    }
    return reading;
}

std::string explanationFrom(const Field& field) {
    std::string text = field.text();
    for (std::size_t open = text.find('{'); open != std::string::npos;
         open = text.find('{', open + 1)) {
        const std::string_view rest = std::string_view(text).substr(open);
        // Other braces are the lecturer's own text.
        const std::size_t end = rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", 1);
        if (end != std::string_view::npos && end > 1 && rest[end] == '}' &&
            std::ranges::count(placeholders, rest.substr(0, end + 1)) == 0) {
            field.refuse(fmt::format("holds {}, which is not one of {}",
                                     inQuotes(rest.substr(0, end + 1)),
                                     joined({placeholders.begin(), placeholders.end()}, ", ")));
        }
    }
    return text;
}

std::vector<Answer> answersFrom(const Field& field, bool asksNumber) {
    const std::vector<Field> items = field.items();
    if (const std::size_t fewest = asksNumber ? 1 : 2;
        items.size() < fewest || items.size() > mostAnswers) {
        field.refuse(fmt::format("must hold {} to {} answers", fewest, mostAnswers));
    }
    std::vector<Answer> answers;
    for (const Field& item : items) {
        Answer answer{asksNumber ? item["text"].text() : wordsFrom(item, "text"), std::nullopt,
                      item["effect"].flag(), explanationFrom(item["explain"]),
                      explanationFrom(item["explain_cpu"])};
        if (&item != &items.back()) {
            answer.below = item.required("below").number();
            if (answer.below <= (answers.empty() ? 0 : *answers.back().below)) {
                item["below"].refuse("must be above 0, and above that of the answer before");
            }
        } else if (item.has("below")) {
            item["below"].refuse("must be left out: the last answer takes all that is higher");
        }
        answers.push_back(answer);
    }
    return answers;
}

NumberQuestion numberFrom(const Field& field) {
    NumberQuestion number{field["unit"].text()};
    number.within = field.has("within") ? field["within"].number() : number.within;
    if (number.within <= 1) {
        field["within"].refuse("must be a factor above 1, such as 1.25");
    }
    return number;
}

SharedExperiment experimentIn(const Field& run, const Catalogue& catalogue, bool isVersionOne) {
    const std::string id = run.required("experiment").text();
    if (run.has("source") && (isVersionOne || !namesKernelFile(id))) {
        run["source"].refuse(
            isVersionOne ? "is not allowed: a lesson of version 1 cannot hold code"
                         : "needs a kernel file's name, such as mine.cu, as the experiment");
    }
    const std::string source = namesKernelFile(id) ? linesFrom(run.required("source")) : "";
    return at(run[source.empty() ? "experiment" : "source"],
              [&] { return experimentFor(catalogue, id, source); });
}

LessonStep measuringStepIn(const Field& field, const Catalogue& catalogue, bool isVersionOne) {
    const Field run = field.required("run");
    const SharedExperiment declared = experimentIn(run, catalogue, isVersionOne);
    const Experiment& experiment = *declared;
    LessonStep step{.question = wordsFrom(field, "question"),
                    .request = runFrom(experiment, run),
                    .metric = metricFrom(experiment, field["plot"]["metric"], {})};
    if (run.has("devices")) {
        const std::int64_t count = run["devices"].integer();
        if (count < 1 || count > (experiment.spansDevices ? 16 : 1)) {
            run["devices"].refuse(experiment.spansDevices ? "must be from 1 to 16"
                                                          : "must be 1 for " + experiment.id);
        }
        step.devices = static_cast<int>(count);
    }
    const Field plot = field["plot"];
    if (plot.has("view")) {
        const auto* word = std::ranges::find(viewWords, plot["view"].text());
        if (word == viewWords.end()) {
            plot["view"].refuse("must be one of " +
                                joined({viewWords.begin(), viewWords.end()}, ", "));
        }
        step.view = static_cast<View>(word - viewWords.begin());
    }
    if (plot.has("logarithmic")) {
        step.logarithmic = plot["logarithmic"].flag();
    }
    step.picturesB = plot["picture"].text() == "b";
    if (plot.has("picture") && !step.picturesB && plot["picture"].text() != "a") {
        plot["picture"].refuse("must be a or b");
    }
    step.a = readingFrom(experiment, step.request, field.required("a"));
    if (field.has("b")) {
        step.b = readingFrom(experiment, step.request, field["b"]);
    }
    if (!isVersionOne) {
        step.needsGpu = field["gpu"].flag();
        step.number =
            field.has("number") ? std::optional(numberFrom(field["number"])) : std::nullopt;
    }
    step.answers = answersFrom(field.required("answers"), step.number.has_value());
    for (const Field& recording : field["recordings"].items()) {
        step.recordings.push_back(
            asStepRecording(at(recording, [&] { return recordFrom(recording, catalogue); })));
    }
    return step;
}

LessonStep stepIn(const Field& field, const Catalogue& catalogue, bool isVersionOne) {
    const bool measures =
        isVersionOne || field.has("run") || field.has("question") || field.has("answers");
    LessonStep step = measures ? measuringStepIn(field, catalogue, isVersionOne) : LessonStep{};
    step.title = wordsFrom(field, "title");
    if (!isVersionOne) {
        step.text = linesFrom(field["text"]);
        step.listing = linesFrom(field["listing"]);
        step.writtenQuestion = linesFrom(field["write"]);
    }
    if (!measures && trimmed(step.text + step.listing + step.writtenQuestion).empty()) {
        field.refuse("is empty. It needs a text, a listing or a question");
    }
    return step;
}

void checkRecordings(const LessonStep& step, const Field& field) {
    for (std::size_t i = 0; i < step.recordings.size(); ++i) {
        if (const std::string fault = recordingFault(step, step.recordings[i]); !fault.empty()) {
            field["recordings"].items().at(i).refuse(
                "was made with " + fault + " than the step runs. Record it again, or delete it");
        }
    }
}

} // namespace

Lesson parseLesson(std::string_view bytes, const Catalogue& catalogue, Scrutiny scrutiny) {
    const Json json = parseJson(system::decodedText(bytes));
    const Field root(json);
    checkFormat(root, lessonFormat, lessonVersion);
    const bool isVersionOne = root["version"].integer() == 1;
    Lesson lesson{wordsFrom(root, "title"), root["summary"].text()};
    const std::vector<Field> steps = root.required("steps").items();
    if (steps.empty() || steps.size() > mostSteps) {
        root["steps"].refuse(fmt::format("must hold 1 to {} steps", mostSteps));
    }
    for (const Field& step : steps) {
        lesson.steps.push_back(stepIn(step, catalogue, isVersionOne));
        if (scrutiny == Scrutiny::Strict) {
            checkRecordings(lesson.steps.back(), step);
        }
    }
    if (scrutiny == Scrutiny::Strict || !isVersionOne) {
        checkKeys(root, isVersionOne);
    }
    return lesson;
}

Lesson loadLesson(const std::filesystem::path& path, const Catalogue& catalogue,
                  Scrutiny scrutiny) {
    return parsedFile(
        path, [&](std::string_view bytes) { return parseLesson(bytes, catalogue, scrutiny); });
}

} // namespace stridescope
