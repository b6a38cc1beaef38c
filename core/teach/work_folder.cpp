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
    field("metric", step.plot.metric, Sparse);
    field("view", step.plot.view, viewWords, Sparse);
    field("logarithmic", step.plot.logarithmic, Sparse);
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
    field("path", exercise.path, Sparse);
    field("checksum", exercise.checksum, Sparse);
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

/// A title may hold anything, so it cannot be the name of a file.
std::string fileName(const char* kind, std::string_view title) {
    return fmt::format("{}-{:08x}.json", kind, keyOf(title));
}

void readInto(CourseWork& work, const fs::path& path, const Catalogue& catalogue,
              std::vector<std::string>& problems) {
    const auto read = [&](std::string_view bytes) {
        if (const std::string name = path.filename().string(); name.starts_with(figurePrefix)) {
            work.figures.push_back({std::strtoll(&name[figurePrefix.size()], nullptr, 10),
                                    parseFigure(bytes, catalogue)});
            return;
        }
        const auto file = readFrom<WorkFile>(Field(parseJson(bytes), &catalogue));
        work.report = file.report.value_or(work.report);
        if (file.lesson) {
            work.lessons.push_back(*file.lesson);
        }
        if (file.exercise) {
            work.exercises.push_back(*file.exercise);
        }
    };
    try {
        parsedFile(path, read);
    } catch (const InputError& error) {
        // Otherwise the next save would replace it.
        const fs::path aside = path.string() + ".unread";
        std::error_code ignored;
        fs::rename(path, aside, ignored);
        problems.push_back(fmt::format("Some of your saved work is missing. {} It is kept as {}.",
                                       error.what(), aside.filename().string()));
    }
}

/// It is added if there is none.
template <class Work>
Work& entryOf(std::vector<Work>& all, const std::string& name, std::string Work::*key) {
    const auto known = std::ranges::find(all, name, key);
    return known == all.end() ? all.emplace_back(Work{name}) : *known;
}

} // namespace

WorkEdit editOf(const ReportDraft& before, const ReportDraft& after) {
    return {"report.json", [=](CourseWork& work) { merge(work.report, before, after); }};
}

WorkEdit editOf(const LessonWork& before, const LessonWork& after) {
    return {fileName("lesson", after.title), [=](CourseWork& work) {
                merge(entryOf(work.lessons, after.title, &LessonWork::title), before, after);
            }};
}

WorkEdit editOf(const ExerciseWork& exercise) {
    return {fileName("exercise", exercise.id), [=](CourseWork& work) {
                entryOf(work.exercises, exercise.id, &ExerciseWork::id) = exercise;
            }};
}

WorkEdit editOf(std::int64_t number, const std::optional<Figure>& figure) {
    return {fmt::format("{}{}.json", figurePrefix, number), [=](CourseWork& work) {
                std::erase_if(work.figures,
                              [&](const KeptFigure& kept) { return kept.number == number; });
                if (figure) {
                    work.figures.push_back({number, *figure});
                }
            }};
}

CourseWork loadWork(const fs::path& folder, const Catalogue& catalogue,
                    std::vector<std::string>& problems) {
    std::error_code ignored;
    std::vector<fs::path> paths(fs::directory_iterator(folder, ignored), fs::directory_iterator());
    std::erase_if(paths, [](const fs::path& path) { return path.extension() != ".json"; });
    std::ranges::sort(paths);
    CourseWork work;
    for (const fs::path& path : paths) {
        readInto(work, path, catalogue, problems);
    }
    std::ranges::sort(work.figures, {}, &KeptFigure::number);
    return work;
}

void saveWork(const fs::path& folder, const std::vector<WorkEdit>& edits,
              const Catalogue& catalogue, std::vector<std::string>& problems) {
    const File lock = lockedFolder(folder);
    const fs::path path = folder / edits.front().file;
    std::error_code ignored;
    CourseWork part;
    if (fs::exists(path, ignored)) {
        readInto(part, path, catalogue, problems);
    }
    for (const WorkEdit& edit : edits) {
        edit.apply(part);
    }
    if (!edits.front().file.starts_with(figurePrefix)) {
        const WorkFile file = !part.lessons.empty() ? WorkFile{.lesson = part.lessons.back()}
                              : !part.exercises.empty()
                                  ? WorkFile{.exercise = part.exercises.back()}
                                  : WorkFile{.report = part.report};
        writeFile(path, jsonText(toJson(file), false) + "\n");
    } else if (part.figures.empty()) {
        fs::remove(path, ignored);
    } else {
        writeFile(path, figureFileText(part.figures.back().figure));
    }
}

} // namespace stridescope
