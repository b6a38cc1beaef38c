#pragma once

#include "core/language/proposal.h"

#include <QDialog>

class QGridLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QScrollArea;

namespace stridescope {

/// A form that completes the header that is proposed for a kernel.
class HeaderDialog : public QDialog {
public:
    /// Throws SourceError where no header can be proposed.
    HeaderDialog(Source source, QWidget* parent);

    std::string header() const { return m_proposal.text(); }
    const std::string& kernel() const { return m_proposal.runs.front().kernel; }

private:
    void buildForm();
    void addHeadings(QGridLayout& grid, const QStringList& titles);
    QLineEdit* fieldFor(std::string& text, const QString& name);
    void chooseKernel(const std::string& kernel);
    void showHeader();

    Source m_source;
    HeaderProposal m_proposal;
    QScrollArea* m_form;
    QPlainTextEdit* m_preview;
    QLabel* m_problem;
};

} // namespace stridescope
