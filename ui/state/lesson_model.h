#pragma once

#include "core/teach/judge.h"

#include <QObject>
#include <deque>

namespace stridescope {

/// The lessons, and where a student stands in the open one. It asks for runs, and is told what came
/// of them.
class LessonModel : public QObject {
    Q_OBJECT

public:
    struct Progress {
        std::optional<std::size_t> prediction;
        std::shared_ptr<const RunRecord> record; ///< What the outcome is about.
        std::optional<StepOutcome> outcome;
        bool waiting = false;
    };

    struct Listed {
        Lesson lesson;
        QString score; ///< How many predictions matched. It is empty until one has met an answer.
    };

    explicit LessonModel(const Catalogue& catalogue) : m_catalogue(catalogue) {}

    /// The built-in lessons, then any that were opened from files.
    const std::deque<Listed>& listed();

    void open(Lesson lesson);
    void close();
    /// A paused lesson counts as closed, but resume() returns to the same step and answers.
    void pause();
    void resume();
    void exploreStep() {
        Q_EMIT exploreWanted();
        Q_EMIT explored();
    }
    bool isOpen() const { return m_open && !m_paused; }

    // These need an open lesson.
    const Lesson& lesson() const { return *m_open; }
    std::size_t index() const { return m_index; }
    const LessonStep& step() const { return m_open->steps[m_index]; }
    const Progress& progress() const { return m_progress[m_index]; }
    /// The recording to offer when the outcome does not show the step's effect, or null.
    const RunRecord* recordingWithEffect() const;

    /// Runs the step. A prediction can be made once, and may be left out.
    void run(std::optional<std::size_t> prediction);
    void showRecording();
    void goTo(std::size_t step);
    /// Runs a step that has not run, and otherwise goes to the next.
    void forward();
    void back();

    void conclude(const std::shared_ptr<const RunRecord>& record);
    /// The run could not start, or gave way to another. With no reason the step just waits again.
    void giveUp(const std::string& reason);

Q_SIGNALS:
    /// Another step, or another lesson, or none.
    void moved();
    void changed();
    void runWanted();
    void exploreWanted();
    /// The lesson has been put aside, and the sliders hold its step.
    void explored();
    void replayWanted(const stridescope::RunRecord& recording);

private:
    QString score() const;

    const Catalogue& m_catalogue;
    std::deque<Listed> m_listed;
    std::size_t m_place = 0; ///< Of the open lesson in that list.
    std::optional<Lesson> m_open;
    std::vector<Progress> m_progress;
    std::size_t m_index = 0;
    bool m_paused = false;
};

} // namespace stridescope
