#pragma once

#include "ui/window/parts.h"

namespace stridescope {

class FileCommands;
class RecordingCommands;
class RunCommands;

/// Carries out what a lesson asks for, and saves runs as lesson steps.
class LessonCommands : public QObject {
public:
    LessonCommands(Parts& parts, RunCommands& runs, RecordingCommands& recordings,
                   FileCommands& files);

private:
    void enterStep();
    void runStep();
    void conclude(const std::shared_ptr<const RunRecord>& record);
    void saveStep();

    Parts& m_parts;
    RunCommands& m_runs;
    RecordingCommands& m_recordings;
    FileCommands& m_files;
};

} // namespace stridescope
