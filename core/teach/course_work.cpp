#include "core/teach/course_work.h"

#include <fmt/format.h>
#include <utility>

namespace stridescope {
namespace {

/// Release 1.1 worded one answer of the lesson on occupancy differently.
StepWork inTodaysWords(StepWork work, const LessonStep& step) {
    if (work.predictionText == "It rises by less than 15%" && !step.answers.empty() &&
        step.answers.front().text == "It stays about the same") {
        work.predictionText = step.answers.front().text;
    }
    return work;
}

/// Whether its prediction and its run still belong to the step's answers and values.
bool stillHolds(const StepWork& work, const LessonStep& step) {
    const auto* choice = work.prediction ? std::get_if<std::size_t>(&*work.prediction) : nullptr;
    const bool fits =
        !work.prediction || (choice ? !step.number && *choice < step.answers.size() &&
                                          step.answers[*choice].text == work.predictionText
                                    : step.number.has_value());
    return fits && (!work.record || recordingFault(step, *work.record).empty());
}

template <class T>
void takeChange(T& kept, const T& before, const T& after) {
    kept = after == before ? kept : after;
}

} // namespace

std::string LessonWork::summary() const {
    const auto judged = std::ranges::count_if(
        steps, [](const StepWork& step) { return step.match != Match::None; });
    const auto missed = std::ranges::count(steps, Match::No, &StepWork::match);
    const auto asked = std::ranges::count_if(steps, &StepWork::asks);
    const auto open = std::ssize(steps) - std::ranges::count_if(steps, &StepWork::isDone);
    return fmt::format("Questions answered: {} of {}.", asked - open, asked) +
           (judged == 0
                ? ""
                : fmt::format(" Predictions that matched: {} of {}.", judged - missed, judged));
}

LessonWork fittedTo(const Lesson& lesson, const LessonWork& kept) {
    LessonWork fitted{lesson.title, {}, kept.restarts};
    std::vector<StepWork> left = kept.steps;
    for (const LessonStep& step : lesson.steps) {
        StepWork work{step.title, step.question, step.writtenQuestion};
        if (const auto found =
                std::ranges::find_if(left, [&](const StepWork& each) { return each.isOf(step); });
            found != left.end()) {
            work.written = found->written;
            const StepWork saved = inTodaysWords(*found, step);
            work = stillHolds(saved, step) ? saved : work;
            left.erase(found);
        }
        work.plot = {step.metric, step.view, step.logarithmic};
        fitted.steps.push_back(work);
    }
    return fitted;
}

ExerciseWork fittedTo(const Exercise& exercise, const std::vector<ExerciseWork>& kept) {
    ExerciseWork fitted;
    // A file may be moved or corrected, but if both its text and its place are new it is another.
    int bestMatch = 0;
    for (int serial = 1; bestMatch == 0 || serial <= std::ssize(kept); ++serial) {
        const std::string id = exercise.id + (serial > 1 ? fmt::format("-{}", serial) : "");
        const auto work = std::ranges::find(kept, id, &ExerciseWork::id);
        const int match =
            work == kept.end()                                             ? 1
            : exercise.path.empty() || work->checksum == exercise.checksum ? 3
            // Release 1.1 kept no path.
            : work->title == exercise.title && (work->path == exercise.path || work->path.empty())
                ? 2
                : 0;
        if (match > bestMatch) {
            bestMatch = match;
            fitted = work == kept.end() ? ExerciseWork{id} : *work;
        }
    }
    fitted.title = exercise.title;
    fitted.path = exercise.path;
    fitted.checksum = exercise.checksum;
    return fitted;
}

void merge(std::string& kept, const std::string& before, const std::string& after) {
    if (after == before || after == kept) {
        return;
    }
    // Each window's text is a run of whole paragraphs.
    const std::string gap = "\n\n";
    if (const std::size_t own = (gap + kept + gap).rfind(gap + before + gap);
        own != std::string::npos && (!before.empty() || kept.empty())) {
        kept.replace(own, before.size(), after);
    } else if (!after.empty()) {
        kept += (kept.empty() ? "" : gap) + after;
    }
}

void merge(ReportDraft& kept, const ReportDraft& before, const ReportDraft& after) {
    takeChange(kept.title, before.title, after.title);
    takeChange(kept.student, before.student, after.student);
    takeChange(kept.hasTables, before.hasTables, after.hasTables);
    merge(kept.text, before.text, after.text);
    for (const auto& [part, comment] : after.comments) {
        std::string both = kept.commentOn(part);
        merge(both, before.commentOn(part), comment);
        kept.comments.set(part, both);
    }
}

void merge(LessonWork& kept, const LessonWork& before, const LessonWork& after) {
    std::vector<StepWork> left = std::exchange(kept.steps, after.steps);
    for (std::size_t i = 0; i < after.steps.size(); ++i) {
        const StepWork& old = before.steps.at(i);
        const StepWork& own = after.steps[i];
        const auto other =
            std::ranges::find_if(left, [&](const StepWork& each) { return each.isOf(own); });
        if (other != left.end()) {
            merge(other->written, old.written, own.written);
            const bool isAnswered = own.prediction != old.prediction || own.record != old.record;
            kept.steps[i] = isAnswered ? own : *other;
            kept.steps[i].written = other->written;
            left.erase(other);
        }
    }
    std::ranges::remove_copy_if(left, std::back_inserter(kept.steps), &StepWork::isEmpty);
    kept.restarts += after.restarts - before.restarts;
    kept.place = after.place;
}

} // namespace stridescope
