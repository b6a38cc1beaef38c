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

#include <fstream>

namespace stridescope {

namespace {

constexpr int formatVersion = 1;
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
    if (field.has("source")) {
        field["source"].refuse("is not allowed: a lesson cannot hold code");
    }
    Request request{
        .experiment = experiment.id, .x = field["x"].text(), .series = field["series"].text()};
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

std::vector<Answer> answersFrom(const Field& field) {
    const std::vector<Field> items = field.items();
    if (items.size() < 2 || items.size() > mostAnswers) {
        field.refuse(fmt::format("must hold 2 to {} answers", mostAnswers));
    }
    std::vector<Answer> answers;
    for (const Field& item : items) {
        Answer answer{wordsFrom(item, "text"), std::nullopt, item["effect"].flag(),
                      explanationFrom(item["explain"]), explanationFrom(item["explain_cpu"])};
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

LessonStep stepIn(const Field& field, const Catalogue& catalogue) {
    const Field run = field.required("run");
    const std::string id = run.required("experiment").text();
    const Experiment& experiment = *at(run["experiment"], [&] { return &catalogue.named(id); });
    LessonStep step{.title = wordsFrom(field, "title"),
                    .question = wordsFrom(field, "question"),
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
    step.answers = answersFrom(field.required("answers"));
    for (const Field& recording : field["recordings"].items()) {
        step.recordings.push_back(at(recording, [&] { return recordFrom(recording, catalogue); }));
        step.recordings.back().start.recording = true;
    }
    return step;
}

Json readingJson(const Reading& reading) {
    Json json{{"at", toJson(reading.at)}};
    if (!reading.metric.empty()) {
        json["metric"] = reading.metric;
    }
    return json;
}

Json stepJson(const LessonStep& step, const Catalogue& catalogue) {
    const Request& request = step.request;
    Json run{{"experiment", request.experiment},
             {"devices", step.devices},
             {"x", request.x},
             {"series", request.series},
             {"settings", Json::object()}};
    for (const auto& [key, values] : request.values) {
        run["values"][key] =
            valuesText(*findParameter(catalogue.named(request.experiment).parameters, key), values);
    }
    for (const auto& [key, value] : request.settings) {
        run["settings"][key] = valuesText(*findParameter(settingParameters(), key), {value});
    }
    Json json{{"title", step.title}, {"question", step.question}, {"run", run}};
    if (!step.metric.empty()) {
        json["plot"]["metric"] = step.metric;
    }
    if (step.view) {
        json["plot"]["view"] = viewWords.at(static_cast<std::size_t>(*step.view));
    }
    if (step.logarithmic) {
        json["plot"]["logarithmic"] = *step.logarithmic;
    }
    if (step.picturesB) {
        json["plot"]["picture"] = "b";
    }
    json["a"] = readingJson(step.a);
    if (step.b) {
        json["b"] = readingJson(*step.b);
    }
    for (const Answer& answer : step.answers) {
        Json entry{{"text", answer.text}};
        if (answer.below) {
            entry["below"] = *answer.below;
        }
        entry.update({{"effect", answer.effect}, {"explain", answer.explanation}});
        if (!answer.cpuExplanation.empty()) {
            entry["explain_cpu"] = answer.cpuExplanation;
        }
        json["answers"].push_back(entry);
    }
    return json;
}

} // namespace

std::string lessonFileText(const Lesson& lesson, const Catalogue& catalogue) {
    // Indented for editing, but with each recording on one line, out of the way.
    std::vector<std::string> steps;
    for (const LessonStep& step : lesson.steps) {
        std::string text = jsonText(stepJson(step, catalogue), true);
        std::vector<std::string> lines(step.recordings.size());
        std::ranges::transform(step.recordings, lines.begin(), [](const RunRecord& record) {
            return jsonText(toJson(record), false);
        });
        if (!lines.empty()) {
            text.insert(text.size() - 2, ",\n  \"recordings\": [\n" + joined(lines, ",\n") + "]");
        }
        steps.push_back(text);
    }
    return fmt::format("{{\"format\": \"{}\", \"version\": {},\n\"title\": {},\n\"summary\": "
                       "{},\n\"steps\": [\n{}\n]}}\n",
                       lessonFormat, formatVersion, jsonText(lesson.title, false),
                       jsonText(lesson.summary, false), joined(steps, ",\n"));
}

Lesson parseLesson(std::string_view bytes, const Catalogue& catalogue) {
    const Json json = parseJson(system::decodedText(bytes));
    const Field root(json);
    checkFormat(root, lessonFormat, formatVersion);
    Lesson lesson{wordsFrom(root, "title"), root["summary"].text()};
    const std::vector<Field> steps = root.required("steps").items();
    if (steps.empty() || steps.size() > mostSteps) {
        root["steps"].refuse(fmt::format("must hold 1 to {} steps", mostSteps));
    }
    for (const Field& step : steps) {
        lesson.steps.push_back(stepIn(step, catalogue));
    }
    return lesson;
}

Lesson loadLesson(const std::filesystem::path& path, const Catalogue& catalogue) {
    return parsedFile(path, [&](std::string_view bytes) { return parseLesson(bytes, catalogue); });
}

} // namespace stridescope
