#pragma once

#include "ui/state/kernel_edit_model.h"
#include "ui/state/selection_model.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QPushButton;
class QSpinBox;
class QTabWidget;
class QTextBrowser;

namespace stridescope {

class CodeView;

/// The source that ran, with its build options and arguments, and an editor for a copy of it.
class KernelPanel : public QWidget {
    Q_OBJECT

public:
    KernelPanel(const RequestModel& request, KernelEditModel& edit, const SelectionModel& selection,
                QWidget* parent = nullptr);

Q_SIGNALS:
    void runWanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeButtons();
    void refresh();
    void showSource(const std::string& source);
    void showFailure();
    /// The edit in the selected point's run, if it is of the chosen experiment.
    std::string sourceOfRun() const;

    const RequestModel& m_request;
    KernelEditModel& m_edit;
    const SelectionModel& m_selection;
    CodeView* m_code;
    QLabel* m_launch;
    QLabel* m_notice;
    QTabWidget* m_notes;
    QTextBrowser* m_arguments;
    QListWidget* m_errors;
    QSpinBox* m_timeout;
    QPushButton* m_begin = nullptr;
    QPushButton* m_trust = nullptr;
    QWidget* m_editing = nullptr; ///< The buttons that go with the editor.
    std::string m_shown;          ///< The text in the view.
    std::string m_kernel;         ///< The one that the view was scrolled to.
};

} // namespace stridescope
