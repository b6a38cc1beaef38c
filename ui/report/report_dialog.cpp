#include "ui/report/report_dialog.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

namespace stridescope {

ReportDialog::ReportDialog(std::vector<RunChoice> choices, QWidget* parent)
    : QDialog(parent), m_choices(std::move(choices)),
      m_title(new QLineEdit(QString::fromStdString(Report().title))), m_author(new QLineEdit),
      m_runs(new QListWidget) {
    setWindowTitle("Lab report");
    setObjectName("report-dialog");
    m_title->setObjectName("report-title");
    m_author->setObjectName("report-author");
    m_runs->setObjectName("report-runs");
    m_runs->setAlternatingRowColors(true);
    m_runs->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (const RunChoice& choice : m_choices) {
        (new QListWidgetItem(choice.label, m_runs))
            ->setCheckState(choice.plotted ? Qt::Checked : Qt::Unchecked);
    }
    auto* heading = new QLabel(
        "Tick the &runs to include. Runs with the same experiment and x axis share one plot.");
    heading->setBuddy(m_runs);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Save)->setText("Save as PDF…");
    auto* form = new QFormLayout(this);
    form->addRow("&Title", m_title);
    form->addRow("&Author", m_author);
    form->addRow(heading);
    form->addRow(m_runs);
    form->addRow(buttons);
    resize(620, 480);

    const auto enable = [this, buttons] {
        bool any = false;
        for (int row = 0; row < m_runs->count(); ++row) {
            any = any || m_runs->item(row)->checkState() == Qt::Checked;
        }
        buttons->button(QDialogButtonBox::Save)->setEnabled(any);
    };
    enable();
    connect(m_runs, &QListWidget::itemChanged, this, enable);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

std::function<void(const QString&, const Task&)> ReportDialog::writer() const {
    std::vector<RunChoice> ticked;
    for (int row = 0; row < m_runs->count(); ++row) {
        if (m_runs->item(row)->checkState() == Qt::Checked) {
            ticked.push_back(m_choices[row]);
        }
    }
    return [ticked, head = Report{m_title->text().toStdString(), m_author->text().toStdString()}](
               const QString& path, const Task& task) {
        Report report = head;
        for (const RunChoice& choice : ticked) {
            task.setProgress(0);
            report.runs.push_back({.record = choice.load(), .colours = choice.colours});
        }
        writeReport(report, path, task);
    };
}

} // namespace stridescope
