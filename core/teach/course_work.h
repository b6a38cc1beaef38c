#pragma once

#include "core/model/figure.h"
#include "core/teach/grade.h"
#include "core/teach/judge.h"

// What a student has done. It holds its own words, so that a report needs no lesson's file.

namespace stridescope {

struct StepWork {
    /// These three name the step, so that its work follows it when a lesson is reordered.
    std::string title;
    std::string question;
    std::string writtenQuestion;

    std::optional<StepPrediction> prediction;
    std::string predictionText;
    Match match = Match::None;
    std::string answer;  ///< As the run gave it.
    std::string figures; ///< That it was decided by.
    std::shared_ptr<const RunRecord> record;
    std::string written;
    PlotOptions plot; ///< The metric, view and scale in which the step shows its run.

    bool isOf(const auto& step) const {
        return title == step.title && question == step.question &&
               writtenQuestion == step.writtenQuestion;
    }
    bool asks() const { return !question.empty() || !writtenQuestion.empty(); }
    bool isEmpty() const { return !prediction && !record && trimmed(written).empty(); }
    bool isDone() const {
        return (question.empty() || record) &&
               (writtenQuestion.empty() || !trimmed(written).empty());
    }
};

struct LessonWork {
    std::string title;
    /// As it is kept, the lesson's steps are followed by those of any other that had its title.
    std::vector<StepWork> steps;
    std::int64_t restarts = 0;
    std::int64_t place = 0; ///< In the list of lessons, whose order a report follows.

    bool isEmpty() const { return std::ranges::all_of(steps, &StepWork::isEmpty); }
    bool isDone() const { return std::ranges::all_of(steps, &StepWork::isDone); }
    /// "Questions answered: 2 of 3. Predictions that matched: 1 of 2."
    std::string summary() const;
};

/// The work that is kept, fitted to the lesson as it is now.
LessonWork fittedTo(const Lesson& lesson, const LessonWork& kept);

/// An exercise that was begun, and the latest check of its solution.
struct ExerciseWork {
    std::string id; ///< The exercise's, with a number after it where another had that first.
    std::string title;
    std::string source;
    Grade grade;
    std::int64_t place = 0; ///< As in LessonWork.
    std::string path;       ///< This and the checksum are the exercise's.
    std::int64_t checksum = 0;

    bool isChecked() const { return !grade.tests.empty(); }
};

/// The exercise's own among the work that is kept, or else new work with an id that none has.
ExerciseWork fittedTo(const Exercise& exercise, const std::vector<ExerciseWork>& kept);

struct KeptFigure {
    std::int64_t number = 0; ///< Names it, and gives its place among the others.
    Figure figure;
};

/// The student's own part of the report.
struct ReportDraft {
    std::string title = "Lab report";
    std::string student;
    std::string text;
    Keyed<std::string> comments; ///< On its parts, by their keys.
    bool hasTables = false;

    std::string commentOn(const std::string& part) const {
        return comments.contains(part) ? comments.at(part) : "";
    }
    bool operator==(const ReportDraft&) const = default;
};

/// Another window may have changed a part since this one read it. These make the change from
/// `before` to `after` in the part as it is kept now, and so keep both windows' work.
void merge(std::string& kept, const std::string& before, const std::string& after);
void merge(ReportDraft& kept, const ReportDraft& before, const ReportDraft& after);
/// `before` and `after` are fitted to one lesson.
void merge(LessonWork& kept, const LessonWork& before, const LessonWork& after);

struct CourseWork {
    ReportDraft report;
    std::vector<LessonWork> lessons;
    std::vector<ExerciseWork> exercises;
    std::vector<KeptFigure> figures;
};

} // namespace stridescope
