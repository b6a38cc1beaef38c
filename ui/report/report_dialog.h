#pragma once

#include "ui/report/report.h"
#include "ui/state/run_choice.h"

#include <QDialog>

class QLineEdit;
class QListWidget;

namespace stridescope {

/// Asks for a lab report's title, author and runs.
class ReportDialog : public QDialog {
public:
    ReportDialog(std::vector<RunChoice> choices, QWidget* parent);

    /// What writes the report as it has been asked for. Any thread may call it.
    std::function<void(const QString& path, const Task&)> writer() const;

private:
    std::vector<RunChoice> m_choices;
    QLineEdit* m_title;
    QLineEdit* m_author;
    QListWidget* m_runs;
};

} // namespace stridescope
