#pragma once

#include "ui/state/program_notes.h"

#include <QTabWidget>

namespace stridescope {

class CodeView;

/// A tab for each file of a program, with the marks of its last run.
class ProgramEditor : public QTabWidget {
    Q_OBJECT

public:
    ProgramEditor(ProgramModel& program, const ProgramNotes& notes);

    /// It does nothing for a file that has no tab.
    void goTo(const Location& at);

Q_SIGNALS:
    void markChosen(int row);

private:
    void addNewFiles();
    void placeMarks();
    void refresh();

    ProgramModel& m_program;
    const ProgramNotes& m_notes;
    std::vector<CodeView*> m_views; ///< In the order of the program's files.
};

} // namespace stridescope
