#pragma once

#include "ui/state/program_notes.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QTabWidget;

namespace stridescope {

class ProgramEditor;

/// The Code page while it holds a whole program.
class ProgramView : public QWidget {
    Q_OBJECT

public:
    /// It takes over `banners`, which it shows above the files.
    ProgramView(ProgramModel& program, QWidget* banners);

    /// It takes over the pane, which is a tab while `showExercise` says so.
    void addExercise(QWidget* pane);
    void showExercise(bool shown);
    /// Opens the block view on the launch that is chosen in the timeline.
    void watchLaunch();
    /// The first, unless this names one of the simulated GPUs.
    void chooseGpu(const std::string& name);

Q_SIGNALS:
    void folderWanted();

private:
    QLayout* makeBar();
    void showOpened();
    void listPrograms(const std::string& chosen);
    void showReport();
    void showNote(int row);
    void refresh();

    ProgramModel& m_program;
    ProgramNotes m_notes;
    QLabel* m_name;
    QComboBox* m_programs;
    QLineEdit* m_arguments;
    QWidget* m_watch;
    QLabel* m_status;
    ProgramEditor* m_editor;
    QListWidget* m_problems;
    QTabWidget* m_results;
};

} // namespace stridescope
