#pragma once

#include "ui/state/code_model.h"
#include "ui/state/course_model.h"
#include "ui/state/program_model.h"
#include "ui/state/simulations.h"

#include <deque>

namespace stridescope {

/// The exercises, and the check of the one that the open kernel file is a solution to. A solution
/// that is begun here is a file among the drafts, which is saved as it is typed.
class ExerciseModel : public QObject {
    Q_OBJECT

public:
    ExerciseModel(CodeModel& code, BlockModel& block, ProgramModel& program, CourseModel& course,
                  MachineModel& machines, MessageModel& messages, Simulations& simulations);
    ~ExerciseModel() override { m_stop.request_stop(); }

    /// The built-in exercises, then any others.
    const std::deque<Exercise>& listed();
    /// Takes the place of any from the same file.
    void list(const Exercise& exercise);
    /// Opens the student's solution in the language of `language()`, or else the starter.
    void begin(const Exercise& exercise);
    Language language() const { return m_language; }
    void setLanguage(Language language);

    /// Of the exercise that the open kernel file belongs to, or empty.
    const std::string& currentId() const { return m_id; }
    /// Null too where that exercise is not listed.
    const Exercise* current() const { return m_current; }
    Source solution() const { return programFile() ? programFile()->source() : m_code.source(); }
    /// The solution to a whole program, while it is shown as one. Otherwise it is null.
    Document* programFile() const;
    /// Puts the starter in the editor, and keeps the text before it among the drafts.
    void startAgain();

    void check();
    bool busy() const { return m_isChecking; }
    /// Whether the present text has failed a case that can be stepped through.
    bool canWatchFailure() const;
    void watchFailure();
    /// The real GPU on which a check would time the current exercise, or null.
    const DeviceInfo* timingDevice();

Q_SIGNALS:
    void listChanged();
    void changed();

private:
    std::string starterOf(const Exercise& exercise, Language language);
    std::filesystem::path solutionPath(const Exercise& exercise, Language language);
    void followFile();
    void showProgram();
    void endCheck();

    CodeModel& m_code;
    BlockModel& m_block;
    ProgramModel& m_program;
    CourseModel& m_course;
    MachineModel& m_machines;
    MessageModel& m_messages;
    Simulations& m_simulations;
    std::deque<Exercise> m_listed;
    bool m_hasBuiltIn = false;
    Language m_language = Language::Cuda;
    std::string m_id;
    const Exercise* m_current = nullptr;
    std::optional<std::pair<Source, BlockSubject>> m_failure; ///< Of the last check.
    bool m_isChecking = false;
    std::stop_source m_stop;
};

} // namespace stridescope
