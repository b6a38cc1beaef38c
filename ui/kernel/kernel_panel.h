#pragma once

#include "ui/state/trace_model.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QSpinBox;

namespace stridescope {

class Versions;
class CodeView;
class FileBar;

/// The Code page's editor. It holds the user's kernel file, or else a built-in kernel or its edit.
class KernelPanel : public QWidget {
    Q_OBJECT

public:
    KernelPanel(const RequestModel& request, CodeModel& code, TraceModel& traces,
                const SelectionModel& selection, Versions& versions, QWidget* parent = nullptr);

Q_SIGNALS:
    void runWanted();
    void openWanted();
    void folderWanted();
    void programWanted();
    void saveWanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeButtons();
    void refresh();
    void showSource(const std::string& source);
    void showOpenedFile();
    void proposeHeader();
    void noticePaste();
    /// The code in the selected point's run, if it is of the chosen experiment.
    Source sourceOfRun() const;

    const RequestModel& m_request;
    CodeModel& m_model;
    const TraceModel& m_traces;
    const SelectionModel& m_selection;
    CodeView* m_code;
    QLabel* m_launch;
    QLabel* m_notice;
    FileBar* m_fileBar;
    QPushButton* m_watch;
    QSpinBox* m_timeout;
    QPushButton* m_begin = nullptr;
    QPushButton* m_adopt = nullptr;
    QPushButton* m_trust = nullptr;
    QPushButton* m_asProgram = nullptr;
    QPushButton* m_propose = nullptr;
    QWidget* m_editing = nullptr;         ///< The buttons that go with the editor.
    std::string m_shown;                  ///< The text in the view.
    std::optional<std::string> m_subject; ///< Names what it is the text of.
    std::string m_kernel;                 ///< The one that the view was scrolled to.
};

} // namespace stridescope
