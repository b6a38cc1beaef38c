#include "core/teach/work_folder.h"

#include "core/formats/figure_file.h"
#include "core/formats/json.h"
#include "core/system/files.h"
#include "core/teach/grade_files.h"
#include "core/teach/text_key.h"

#include <fmt/format.h>

namespace stridescope {

static void fields(const Field& field, StepWork& step) {
    field("title", step.title);
    field("question", step.question);
    field("write", step.writtenQuestion);
    field("written", step.written);
    field("prediction", step.predictionText);
    field("match", step.match, std::array{"none", "yes", "no", "on-gpu"});
    field("answer", step.answer);
    field("figures", step.figures);
    if (step.prediction || field.has("choice") || field.has("number")) {
        const bool isNumber = step.prediction ? step.prediction->index() == 1 : field.has("number");
        passAlternative(step.prediction ? *step.prediction : step.prediction.emplace(),
                        isNumber ? 1 : 0,
                        [&](auto& held) { field(isNumber ? "number" : "choice", held); });
    }
    field("run", step.record, Sparse);
}

static void fields(const Field& field, LessonWork& lesson) {
    field("title", lesson.title);
    field("place", lesson.place);
    field("restarts", lesson.restarts);
    field("steps", lesson.steps);
}

static void fields(const Field& field, ExerciseWork& exercise) {
    field("id", exercise.id);
    field("title", exercise.title);
    field("place", exercise.place);
    field("source", exercise.source);
    field("grade", exercise.grade);
}

static void fields(const Field& field, Keyed<std::string>::Entry& comment) {
    field("on", comment.first);
    field("text", comment.second);
}

static void fields(const Field& field, ReportDraft& report) {
    field("title", report.title);
    field("student", report.student);
    field("text", report.text);
    field("tables", report.hasTables);
    std::vector comments(report.comments.begin(), report.comments.end());
    field("comments", comments);
    for (std::size_t i = report.comments.size(); i < comments.size(); ++i) {
        report.comments.set(comments[i].first, comments[i].second);
    }
}

namespace {

namespace fs = std::filesystem;

constexpr std::string_view figurePrefix = "figure-";

/// A file holds one of these.
struct WorkFile {
    std::optional<ReportDraft> report;
    std::optional<LessonWork> lesson;
    std::optional<ExerciseWork> exercise;
};

void fields(const Field& field, WorkFile& file) {
    field.format("stridescope-work", 1);
    field("report", file.report, Sparse);
    field("lesson", file.lesson, Sparse);
    field("exercise", file.exercise, Sparse);
}

std::string fileText(const WorkFile& file) {
    return jsonText(toJson(file), false) + "\n";
}

/// A title may hold anything, so it cannot be the name of a file.
std::string fileName(const char* kind, std::string_view title) {
    return fmt::format("{}-{:08x}.json", kind, keyOf(title));
}

std::string fileName(const KeptFigure& figure) {
    return fmt::format("{}{}.json", figurePrefix, figure.number);
}

void readInto(CourseWork& work, std::string_view bytes, const Catalogue& catalogue) {
    const auto file = readFrom<WorkFile>(Field(parseJson(bytes), &catalogue));
    work.report = file.report.value_or(work.report);
    if (file.lesson) {
        work.lessons.push_back(*file.lesson);
    }
    if (file.exercise) {
        work.exercises.push_back(*file.exercise);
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
    write("report.json", fileText({.report = report}));
}

void WorkFolder::save(const LessonWork& lesson) const {
    write(fileName("lesson", lesson.title), fileText({.lesson = lesson}));
}

void WorkFolder::save(const ExerciseWork& exercise) const {
    write(fileName("exercise", exercise.id), fileText({.exercise = exercise}));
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
