#pragma once

#include "core/teach/stand_in.h"
#include "ui/state/course_model.h"

#include <deque>

namespace stridescope {

/// The lessons, and where a student stands in the open one. It asks for runs, and is told what came
/// of them.
class LessonModel : public QObject {
    Q_OBJECT

public:
    struct Progress : StepWork {
        std::optional<StepOutcome> outcome; ///< Of the record, or the reason why there is none.
        bool waiting = false;
    };

    struct Listed {
        Lesson lesson;
        bool isBuiltIn = false;
    };

    LessonModel(const Catalogue& catalogue, CourseModel& course)
        : m_catalogue(catalogue), m_course(course) {}

    /// The built-in lessons, then any others.
    const std::deque<Listed>& listed();
    /// Takes the place of one that is not built in and has its title, or the title `formerly`.
    void list(const Lesson& lesson, const std::string& formerly = {});

    /// Lists it, and goes to the first step that is still to do.
    void open(Lesson lesson);
    void close();
    /// A paused lesson counts as closed, but resume() returns to the same step and answers.
    void pause();
    void resume();
    /// Forgets the open lesson's predictions and results, but not what was written.
    void restart();
    void exploreStep() { Q_EMIT exploreWanted(); }
    bool isOpen() const { return m_open && !m_paused; }
    /// The one that is open or paused.
    const std::optional<Lesson>& latest() const { return m_open; }

    // These need an open lesson.
    const Lesson& lesson() const { return *m_open; }
    std::size_t index() const { return m_index; }
    const LessonStep& step() const { return m_open->steps[m_index]; }
    const Progress& progress() const { return m_progress[m_index]; }
    /// Whether the user has allowed the kernel files in it to run.
    bool isTrusted() const { return m_trusted; }
    void trust() { m_trusted = true; }

    /// Runs the step. A prediction can be made once, and may be left out.
    void run(std::optional<StepPrediction> prediction);
    void write(const std::string& answer);
    void showRecording();
    void goTo(std::size_t step);
    /// Runs a step that has not run, and otherwise goes to the next.
    void forward();
    void back();

    void conclude(const std::shared_ptr<const RunRecord>& record);
    /// The run could not start, or gave way to another. With no reason the step just waits again.
    void giveUp(const std::string& reason);

Q_SIGNALS:
    void listChanged();
    /// Another step, or another lesson, or none.
    void moved();
    void changed();
    /// On this device, or else on the one that suits the step.
    void runWanted(const stridescope::SharedRecordedDevice& device);
    void exploreWanted();
    /// The lesson has been put aside, and the sliders hold its step.
    void explored();

private:
    void keepProgress();

    const Catalogue& m_catalogue;
    CourseModel& m_course;
    std::deque<Listed> m_listed;
    std::optional<Lesson> m_open;
    std::vector<Progress> m_progress;
    LessonWork m_kept; ///< The progress as it was last handed to the course.
    std::int64_t m_restarts = 0;
    std::size_t m_index = 0;
    bool m_paused = false;
    bool m_trusted = false;
};

} // namespace stridescope
