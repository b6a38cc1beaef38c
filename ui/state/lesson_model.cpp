#include "ui/state/lesson_model.h"

#include "ui/state/library.h"

namespace stridescope {

const std::deque<LessonModel::Listed>& LessonModel::listed() {
    // Not before they are wanted, since their recordings would slow the start.
    if (m_listed.empty() || !m_listed.front().isBuiltIn) {
        std::vector<Lesson> builtIn = builtInLessons(m_catalogue);
        for (; !builtIn.empty(); builtIn.pop_back()) {
            m_listed.push_front({std::move(builtIn.back()), true});
        }
    }
    return m_listed;
}

void LessonModel::list(const Lesson& lesson, const std::string& formerly) {
    if (std::ranges::count(m_listed, lesson, &Listed::lesson) > 0) {
        return;
    }
    const auto known = std::ranges::find_if(m_listed, [&](const Listed& each) {
        return !each.isBuiltIn &&
               (each.lesson.title == lesson.title || each.lesson.title == formerly);
    });
    (known == m_listed.end() ? m_listed.emplace_back() : *known).lesson = lesson;
    Q_EMIT listChanged();
}

void LessonModel::open(Lesson lesson) {
    // A saved copy of a built-in lesson must be known as one.
    listed();
    list(lesson);
    m_course.refresh();
    const LessonWork work = m_kept = m_course.workOn(lesson);
    m_restarts = work.restarts;
    m_progress.clear();
    for (const StepWork& each : work.steps) {
        m_progress.push_back(
            {each, each.record ? std::optional(judge(lesson.steps[m_progress.size()], *each.record))
                               : std::nullopt});
    }
    m_open = std::move(lesson);
    m_trusted = false;
    m_index = 0;
    goTo(work.isEmpty() || work.isDone()
             ? 0
             : std::ranges::find_if_not(work.steps, &StepWork::isDone) - work.steps.begin());
}

void LessonModel::restart() {
    if (std::ranges::any_of(m_progress,
                            [](const Progress& each) { return each.record != nullptr; })) {
        ++m_restarts;
    }
    for (Progress& each : m_progress) {
        each = {{.title = each.title,
                 .question = each.question,
                 .writtenQuestion = each.writtenQuestion,
                 .written = each.written,
                 .plot = each.plot}};
    }
    keepProgress();
    goTo(0);
}

void LessonModel::keepProgress() {
    const auto listed = std::ranges::find(m_listed, m_open->title,
                                          [](const Listed& each) { return each.lesson.title; });
    const LessonWork now{m_open->title,
                         {m_progress.begin(), m_progress.end()},
                         m_restarts,
                         listed - m_listed.begin()};
    m_course.keep(editOf(std::exchange(m_kept, now), now));
}

void LessonModel::close() {
    m_open.reset();
    Q_EMIT moved();
    Q_EMIT changed();
}

void LessonModel::pause() {
    if (isOpen()) {
        m_paused = true;
        Q_EMIT moved();
        Q_EMIT changed();
    }
}

void LessonModel::resume() {
    if (m_open && m_paused) {
        goTo(m_index);
    }
}

void LessonModel::run(std::optional<StepPrediction> prediction) {
    Progress& own = m_progress[m_index];
    if (!step().measures() || own.waiting) {
        return;
    }
    if (prediction) {
        const auto* choice = std::get_if<std::size_t>(&*prediction);
        if (own.outcome || step().number.has_value() == (choice != nullptr) ||
            (choice && *choice >= step().answers.size())) {
            return;
        }
        own.prediction = prediction;
        own.predictionText = predictionText(step(), *prediction);
    }
    own.outcome.reset();
    own.waiting = true;
    Q_EMIT changed();
    Q_EMIT runWanted(nullptr);
}

void LessonModel::write(const std::string& answer) {
    if (std::exchange(m_progress[m_index].written, answer) != answer) {
        keepProgress();
    }
}

void LessonModel::showRecording() {
    if (const SharedRecordedDevice best = bestRecording(step())) {
        m_progress[m_index].waiting = true;
        Q_EMIT changed();
        Q_EMIT runWanted(best);
    }
}

void LessonModel::goTo(std::size_t step) {
    m_paused = false;
    m_progress[m_index].waiting = false;
    m_index = std::min(step, m_open->steps.size() - 1);
    Q_EMIT moved();
    Q_EMIT changed();
}

void LessonModel::forward() {
    if (step().measures() && !progress().outcome) {
        run(std::nullopt);
    } else if (m_index + 1 < m_open->steps.size()) {
        goTo(m_index + 1);
    }
}

void LessonModel::back() {
    if (m_index > 0) {
        goTo(m_index - 1);
    }
}

void LessonModel::conclude(const std::shared_ptr<const RunRecord>& record) {
    if (isOpen() && progress().waiting) {
        Progress& own = m_progress[m_index];
        const StepOutcome outcome = judge(step(), *record);
        own.waiting = false;
        own.record = record;
        own.outcome = outcome;
        own.match = own.prediction ? matchOf(step(), *own.prediction, *record) : Match::None;
        own.answer = outcome.answer ? answerText(step(), outcome) : "";
        own.figures = outcome.figures;
        keepProgress();
        Q_EMIT changed();
    }
}

void LessonModel::giveUp(const std::string& reason) {
    if (isOpen() && progress().waiting) {
        Progress& own = m_progress[m_index];
        own.waiting = false;
        if (!reason.empty() || own.record) {
            own.outcome = reason.empty() ? judge(step(), *own.record) : StepOutcome{.text = reason};
        }
        Q_EMIT changed();
    }
}

} // namespace stridescope
