#include "ui/kernel/header_dialog.h"

#include "core/compile/file_builds.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFontDatabase>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>

namespace stridescope {

HeaderDialog::HeaderDialog(Source source, QWidget* parent)
    : QDialog(parent), m_source(std::move(source)), m_proposal(proposeHeader(m_source)),
      m_form(scrolling(new QWidget)), m_preview(new QPlainTextEdit),
      m_problem(plainLabel("header-problem")) {
    setObjectName("header-dialog");
    setWindowTitle("How to launch your kernel");
    setAttribute(Qt::WA_DeleteOnClose);
    QLabel* introduction = plainLabel(
        "header-introduction",
        "To run a kernel by itself, Stridescope needs to know its buffers and its launch. "
        "These values are a guess from your code, so a problem that is found may come from "
        "them. The size is awkward on purpose, to show a missing bounds check. Correct any value "
        "that is wrong.");
    auto* kernels = named(new QComboBox, "header-kernel", "Kernel");
    for (const std::string& kernel : m_proposal.kernels) {
        kernels->addItem("Kernel: " + qt(kernel), qt(kernel));
    }
    kernels->setCurrentIndex(kernels->findData(qt(m_proposal.runs.front().kernel)));
    m_preview->setReadOnly(true);
    m_preview->setAccessibleName("The header");
    m_preview->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_preview->setFixedHeight(7 * m_preview->fontMetrics().lineSpacing());
    m_problem->setStyleSheet(attentionStyle);
    auto* buttons = dialogButtons(this, QDialogButtonBox::Cancel);
    QPushButton* add = buttons->addButton("Add this header", QDialogButtonBox::AcceptRole);
    add->setObjectName("add-header");

    auto* lead =
        new QLabel("These lines go at the top of your file, where you can change them later:");
    setLayout(inColumn({introduction, kernels, {m_form, 1}, lead, m_preview, m_problem, buttons}));
    add->setDefault(true);
    kernels->setVisible(kernels->count() > 1);
    buildForm();
    resize(52 * fontMetrics().height(), 35 * fontMetrics().height());

    connect(kernels, &QComboBox::currentIndexChanged, this,
            [this, kernels] { chooseKernel(kernels->currentData().toString().toStdString()); });
}

void HeaderDialog::chooseKernel(const std::string& kernel) {
    try {
        HeaderProposal proposal = proposeHeader(m_source, kernel);
        // The fields refer to the proposal, so they go first.
        delete m_form->takeWidget();
        m_proposal = std::move(proposal);
        buildForm();
    } catch (const SourceError& error) {
        showOrHide(m_problem, qt(error.what()));
    }
}

QLineEdit* HeaderDialog::fieldFor(std::string& text, const QString& name) {
    auto* field = named(new QLineEdit(qt(text)), "header-" + QString(name).replace(' ', '-'), name);
    field->setCursorPosition(0);
    connect(field, &QLineEdit::textChanged, this, [this, &text](const QString& typed) {
        text = printable(typed.simplified().toStdString());
        showHeader();
    });
    return field;
}

void HeaderDialog::addHeadings(QGridLayout& grid, const QStringList& titles) {
    const int row = grid.rowCount();
    for (int column = 0; column < titles.size(); ++column) {
        auto* heading = new QLabel("<b>" + html(titles[column].toStdString()) + "</b>");
        heading->setContentsMargins(0, row > 1 ? 8 : 0, 0, 0);
        grid.addWidget(heading, row, column);
    }
}

void HeaderDialog::buildForm() {
    auto* sheet = new QWidget;
    auto* grid = new QGridLayout(sheet);
    grid->setVerticalSpacing(3);
    const auto addRow = [grid](std::initializer_list<QWidget*> cells) {
        const int row = grid->rowCount();
        int column = 0;
        for (QWidget* cell : cells) {
            grid->addWidget(cell, row, column++);
        }
    };
    if (!m_proposal.sliders.empty()) {
        addHeadings(*grid, {"Slider", "Starting value", "Possible values"});
    }
    for (HeaderProposal::Slider& slider : m_proposal.sliders) {
        addRow({new QLabel(qt(slider.name)),
                fieldFor(slider.preset, "default of " + qt(slider.name)),
                fieldFor(slider.values, "values of " + qt(slider.name))});
    }
    addHeadings(*grid, {"Buffer", "What the kernel does with it", "Number of elements"});
    for (HeaderProposal::Buffer& buffer : m_proposal.buffers) {
        auto* role = new QComboBox;
        role->setAccessibleName("Use of " + qt(buffer.name));
        role->addItems({"Only reads it (in)", "Writes all of it (out)",
                        "Reads and writes it (inout)", "Uses it as scratch space"});
        role->setCurrentIndex(static_cast<int>(buffer.role));
        connect(role, &QComboBox::currentIndexChanged, this, [this, &buffer](int index) {
            buffer.role = static_cast<BufferLine::Role>(index);
            showHeader();
        });
        addRow({new QLabel(qt(buffer.name + " (" + buffer.type + ")")), role,
                fieldFor(buffer.count, "length of " + qt(buffer.name))});
    }
    addHeadings(*grid, {"Launch", "Number of ⟦work-group⟧s", "⟦Work-item⟧s ⟦per work-group⟧"});
    for (HeaderProposal::Run& run : m_proposal.runs) {
        auto* wanted = new QCheckBox(qt(run.kernel));
        wanted->setToolTip(
            "Tick the kernels that should give the same result. They are compared with the first.");
        wanted->setChecked(run.isWanted);
        connect(wanted, &QCheckBox::toggled, this, [this, &run](bool on) {
            run.isWanted = on;
            showHeader();
        });
        addRow({wanted, fieldFor(run.groups, "groups of " + qt(run.kernel)),
                fieldFor(run.groupSize, "group size of " + qt(run.kernel))});
    }
    addRow({new QLabel("Arguments"), fieldFor(m_proposal.arguments, "arguments")});
    grid->setColumnStretch(1, 3);
    grid->setColumnStretch(2, 2);
    grid->setRowStretch(grid->rowCount(), 1);
    m_form->setWidget(sheet);
    showHeader();
}

void HeaderDialog::showHeader() {
    m_preview->setPlainText(qt(trimmed(header())));
    QString problem;
    try {
        // Below the code, so that a message about the code has the line that the editor shows.
        const KernelFile file(m_source.withText(m_source.text() + "\n" + header()));
        canCompile(file.source) ? checkWithCompiler(file) : void();
    } catch (const SourceError& error) {
        problem = qt(error.place.at.line > std::ranges::count(m_source.text(), '\n') + 1
                         ? error.place.message
                         : error.what());
    } catch (const std::runtime_error& error) {
        problem = qt(error.what());
    }
    showOrHide(m_problem, problem);
}

} // namespace stridescope
