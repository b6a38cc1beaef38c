#pragma once

#include "ui/state/program_notes.h"

#include <QSplitter>

class QLabel;
class QPushButton;
class QTreeWidget;

namespace stridescope {

/// A program's copies and launches in their order, and why the chosen access costs what it does.
class TimelinePanel : public QSplitter {
    Q_OBJECT

public:
    TimelinePanel(ProgramModel& program, ProgramNotes& notes);

Q_SIGNALS:
    void placeChosen(const stridescope::Location& at);

private:
    class Picture;

    void listSteps();
    void chooseStep(int row);
    void explain();

    ProgramModel& m_program;
    ProgramNotes& m_notes;
    std::vector<ProgramStep> m_steps; ///< One for each row.
    QTreeWidget* m_list;
    QLabel* m_why;
    QPushButton* m_experiment;
    QPushButton* m_watch;
    QPushButton* m_next;
    Picture* m_picture;
};

} // namespace stridescope
