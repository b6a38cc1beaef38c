#include "ui/state/lesson_model.h"

#include "ui/state/library.h"

namespace stridescope {

const std::deque<LessonModel::Listed>& LessonModel::listed() {
    // Not before they are wanted, since their recordings would slow the start.
    if (m_listed.empty()) {
        for (Lesson& lesson : builtInLessons(m_catalogue)) {
            m_listed.push_back({std::move(lesson)});
        }
    }
    return m_listed;
}

void LessonModel::open(Lesson lesson) {
    const auto known = std::ranges::find_if(listed(), [&](const Listed& each) {
        return each.lesson.title == lesson.title && each.lesson.steps.size() == lesson.steps.size();
    });
    m_place = known - m_listed.cbegin();
    if (m_place == m_listed.size()) {
        m_listed.push_back({lesson});
    }
    for (LessonStep& each : lesson.steps) {
        sortRecordings(each.recordings);
    }
    m_progress.assign(lesson.steps.size(), {});
    m_open = std::move(lesson);
    m_index = 0;
    goTo(0);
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

QString LessonModel::score() const {
    int judged = 0;
    int matched = 0;
    for (const Progress& each : m_progress) {
        if (each.prediction && each.outcome && each.outcome->answer) {
            ++judged;
            matched += each.prediction == each.outcome->answer ? 1 : 0;
        }
    }
    return judged == 0 ? ""
                       : QString("Predictions that matched: %1 of %2.").arg(matched).arg(judged);
}

const RunRecord* LessonModel::recordingWithEffect() const {
    const auto found = std::ranges::find_if(step().recordings, [this](const RunRecord& recording) {
        return judge(step(), recording).showsEffect;
    });
    return found == step().recordings.end() ? nullptr : &*found;
}

void LessonModel::run(std::optional<std::size_t> prediction) {
    Progress& own = m_progress[m_index];
    if (own.waiting || (prediction && (own.outcome || *prediction >= step().answers.size()))) {
        return;
    }
    own = {prediction ? prediction : own.prediction, nullptr, std::nullopt, true};
    Q_EMIT changed();
    Q_EMIT runWanted();
}

void LessonModel::showRecording() {
    const RunRecord* best = recordingWithEffect();
    if (!step().recordings.empty()) {
        m_progress[m_index].waiting = true;
        Q_EMIT changed();
        Q_EMIT replayWanted(best ? *best : step().recordings.front());
    }
}

void LessonModel::goTo(std::size_t step) {
    m_paused = false;
    m_progress[m_index].waiting = false;
    m_index = std::min(step, m_progress.size() - 1);
    Q_EMIT moved();
    Q_EMIT changed();
}

void LessonModel::forward() {
    if (!progress().outcome) {
        run(std::nullopt);
    } else if (m_index + 1 < m_progress.size()) {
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
        m_progress[m_index] = {progress().prediction, record, judge(step(), *record)};
        if (!score().isEmpty()) {
            m_listed[m_place].score = score();
        }
        Q_EMIT changed();
    }
}

void LessonModel::giveUp(const std::string& reason) {
    if (isOpen() && progress().waiting) {
        Progress& own = m_progress[m_index];
        own.waiting = false;
        own.outcome = reason.empty() ? own.outcome : StepOutcome{.text = reason};
        Q_EMIT changed();
    }
}

} // namespace stridescope
