#include "core/teach/work_folder.h"

#include "core/formats/figure_file.h"
#include "core/system/files.h"
#include "core/teach/grade_json.h"
#include "core/teach/text_key.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

namespace fs = std::filesystem;

constexpr const char* workFormat = "stridescope-work";
constexpr int workVersion = 1;
constexpr std::string_view figurePrefix = "figure-";
constexpr std::array matchWords{"none", "yes", "no", "on-gpu"};

std::string fileText(const char* kind, const Json& content) {
    return jsonText({{"format", workFormat}, {"version", workVersion}, {kind, content}}, false) +
           "\n";
}

/// A title may hold anything, so it cannot be the name of a file.
std::string fileName(const char* kind, std::string_view title) {
    return fmt::format("{}-{:08x}.json", kind, keyOf(title));
}

std::string fileName(const KeptFigure& figure) {
    return fmt::format("{}{}.json", figurePrefix, figure.number);
}

Json stepWorkJson(const StepWork& step) {
    Json json{{"title", step.title},
              {"question", step.question},
              {"write", step.writtenQuestion},
              {"written", step.written},
              {"prediction", step.predictionText},
              {"match", matchWords.at(static_cast<std::size_t>(step.match))},
              {"answer", step.answer},
              {"figures", step.figures}};
    if (step.prediction) {
        std::visit(
            [&](auto value) { json[step.prediction->index() == 0 ? "choice" : "number"] = value; },
            *step.prediction);
    }
    if (step.record) {
        json["run"] = toJson(*step.record);
    }
    return json;
}

StepWork stepFrom(const Field& field, const Catalogue& catalogue) {
    StepWork step{.title = field["title"].text(),
                  .question = field["question"].text(),
                  .writtenQuestion = field["write"].text(),
                  .predictionText = field["prediction"].text(),
                  .match = field["match"].oneOf(matchWords, Match::None),
                  .answer = field["answer"].text(),
                  .figures = field["figures"].text(),
                  .written = field["written"].text()};
    if (field.has("choice")) {
        step.prediction = static_cast<std::size_t>(field["choice"].integer());
    } else if (field.has("number")) {
        step.prediction = field["number"].number();
    }
    if (field.has("run")) {
        step.record = std::make_shared<RunRecord>(recordFrom(field["run"], catalogue));
    }
    return step;
}

void readInto(CourseWork& work, std::string_view bytes, const Catalogue& catalogue) {
    const Json json = parseJson(bytes);
    const Field root(json);
    checkFormat(root, workFormat, workVersion);
    if (const Field field = root["lesson"]; root.has("lesson")) {
        LessonWork lesson{
            field["title"].text(), {}, field["restarts"].integer(), field["place"].integer()};
        for (const Field& step : field["steps"].items()) {
            lesson.steps.push_back(stepFrom(step, catalogue));
        }
        work.lessons.push_back(lesson);
    }
    if (const Field field = root["exercise"]; root.has("exercise")) {
        work.exercises.push_back({field["id"].text(), field["title"].text(), field["source"].text(),
                                  gradeFrom(field["grade"]), field["place"].integer()});
    }
    if (const Field field = root["report"]; root.has("report")) {
        ReportDraft report{field["title"].text(),
                           field["student"].text(),
                           field["text"].text(),
                           {},
                           field["tables"].flag()};
        for (const Field& comment : field["comments"].items()) {
            report.comments.set(comment["on"].text(), comment["text"].text());
        }
        work.report = report;
    }
}

} // namespace

CourseWork WorkFolder::load(const Catalogue& catalogue, std::vector<std::string>& problems) const {
    std::error_code ignored;
    std::vector<fs::path> paths(fs::directory_iterator(m_path, ignored), fs::directory_iterator());
    std::erase_if(paths, [](const fs::path& path) { return path.extension() != ".json"; });
    std::ranges::sort(paths);
    CourseWork work;
    for (const fs::path& path : paths) {
        try {
            parsedFile(path, [&](std::string_view bytes) {
                if (const std::string name = path.filename().string();
                    name.starts_with(figurePrefix)) {
                    work.figures.push_back({std::strtoll(&name[figurePrefix.size()], nullptr, 10),
                                            parseFigure(bytes, catalogue)});
                } else {
                    readInto(work, bytes, catalogue);
                }
            });
        } catch (const InputError& error) {
            // Otherwise the next save would replace it.
            const fs::path aside = path.string() + ".unread";
            fs::rename(path, aside, ignored);
            problems.push_back(
                fmt::format("Some of your saved work is missing. {} It is kept as {}.",
                            error.what(), aside.filename().string()));
        }
    }
    std::ranges::sort(work.figures, {}, &KeptFigure::number);
    return work;
}

void WorkFolder::write(const std::string& name, const std::string& text) const {
    if (!m_path.empty()) {
        makeFolder(m_path);
        writeFile(m_path / name, text);
    }
}

void WorkFolder::save(const ReportDraft& report) const {
    Json comments = Json::array();
    for (const auto& [key, text] : report.comments) {
        comments.push_back({{"on", key}, {"text", text}});
    }
    write("report.json", fileText("report", {{"title", report.title},
                                             {"student", report.student},
                                             {"text", report.text},
                                             {"tables", report.hasTables},
                                             {"comments", comments}}));
}

void WorkFolder::save(const LessonWork& lesson) const {
    Json steps = Json::array();
    for (const StepWork& step : lesson.steps) {
        steps.push_back(stepWorkJson(step));
    }
    write(fileName("lesson", lesson.title), fileText("lesson", {{"title", lesson.title},
                                                                {"place", lesson.place},
                                                                {"restarts", lesson.restarts},
                                                                {"steps", steps}}));
}

void WorkFolder::save(const ExerciseWork& exercise) const {
    write(fileName("exercise", exercise.id),
          fileText("exercise", {{"id", exercise.id},
                                {"title", exercise.title},
                                {"place", exercise.place},
                                {"source", exercise.source},
                                {"grade", toJson(exercise.grade)}}));
}

void WorkFolder::save(const KeptFigure& figure) const {
    write(fileName(figure), figureFileText(figure.figure));
}

void WorkFolder::remove(const KeptFigure& figure) const {
    if (std::error_code ignored; !m_path.empty()) {
        fs::remove(m_path / fileName(figure), ignored);
    }
}

} // namespace stridescope
