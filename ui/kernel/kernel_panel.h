#pragma once

#include "core/model/experiment.h"

#include <QTimer>
#include <QWidget>

#include <map>

class QLabel;
class QListWidget;
class QPushButton;
class QSpinBox;
class QTabWidget;
class QTextBrowser;

namespace stridescope {

class CodeView;
class PointFocus;

/// The source that ran, with its build options and arguments, and an editor for a copy of it.
class KernelPanel : public QWidget {
    Q_OBJECT

public:
    explicit KernelPanel(PointFocus& focus, QWidget* parent = nullptr);
    ~KernelPanel() override;

    void showExperiment(const Experiment& experiment);
    /// Puts the user's edit into a request, if there is one. Code from a file never gets there
    /// until the user has taken it over.
    void applyEdit(Request& request);
    bool isEditing() const;
    /// Back to what ran. The draft is kept.
    void stopEditing();
    /// Lists a failure, and marks the lines that it names. Empty text clears it.
    void showFailure(const std::string& failure, const std::vector<CompilerError>& errors = {});

Q_SIGNALS:
    void runWanted();
    void said(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeButtons();
    void edit(const std::string& source);
    void replaceDraft(const std::string& source);
    void keepDraft();
    void refresh();
    std::string foreignSource() const;

    PointFocus& m_focus;
    const Experiment* m_experiment = nullptr;
    CodeView* m_code;
    QLabel* m_launch;
    QLabel* m_notice;
    QTabWidget* m_notes;
    QTextBrowser* m_arguments;
    QListWidget* m_errors;
    QSpinBox* m_timeout;
    QPushButton* m_edit = nullptr;
    QPushButton* m_trust = nullptr;
    QWidget* m_editing = nullptr; ///< The buttons that go with the editor.
    QTimer m_keeping;
    std::map<std::string, std::string> m_drafts; ///< Of the experiments that are being edited.
    std::string m_shown;                         ///< The read-only text in the view.
    std::string m_kernel;                        ///< The one that the view was scrolled to.
};

} // namespace stridescope
