#pragma once

#include "ui/report/report.h"
#include "ui/runs/runs_panel.h"

#include <QDialog>

class QLineEdit;
class QListWidget;

namespace stridescope {

/// Asks for a lab report's title, author and runs.
class ReportDialog : public QDialog {
public:
    ReportDialog(std::vector<RunChoice> choices, QWidget* parent);

    /// Throws InputError.
    Report report() const;

private:
    std::vector<RunChoice> m_choices;
    QLineEdit* m_title;
    QLineEdit* m_author;
    QListWidget* m_runs;
};

} // namespace stridescope
