#include "ui/kernel/kernel_panel.h"

#include "core/model/limits.h"
#include "core/model/units.h"
#include "core/opencl/kernel_text.h"
#include "core/text/notes.h"
#include "ui/kernel/code_view.h"
#include "ui/state/strings.h"
#include "ui/state/terms_choice.h"
#include "ui/widgets/controls.h"

#include <fmt/format.h>

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QSpinBox>
#include <QSplitter>
#include <QTabWidget>
#include <QTextBrowser>

namespace stridescope {

namespace {

constexpr int errorsTab = 2;

QString argumentsPage(const Listing& listing) {
    if (listing.shape.empty()) {
        return "The driver does this experiment's work, so there is no kernel to edit.";
    }
    QString page = "<b>Launch.</b> " + html(worded(listing.shape)) + "<table cellspacing='3'>";
    for (const auto& [names, meaning] : listing.arguments) {
        page += "<tr><td style='white-space:pre'><code>" + html(names) + " </code></td><td>" +
                html(worded(meaning)) + "</td></tr>";
    }
    return page + "</table>An edit must keep the kernel's name and arguments. The names in capital "
                  "letters are macros, which the build options define.";
}

std::string launchText(const SelectedPoint& selected) {
    if (!selected.point || selected.record->points[*selected.point].kernels.empty()) {
        return selected.point
                   ? "This run does not say how the kernel was launched at " + selected.place + "."
                   : "The launch configuration and build options appear here after the point has "
                     "run.";
    }
    std::vector<std::string> lines;
    for (const KernelUse& kernel : selected.record->points[*selected.point].kernels) {
        lines.push_back(
            fmt::format("At {}, the kernel {} ran in {} work-groups of {}.\nBuild options: {}",
                        selected.place, kernel.name, formatCount(kernel.groups),
                        formatCount(kernel.groupSize), kernel.options));
    }
    if (selected.record->start.programVersion != programVersion() && !selected.record->isEdited()) {
        lines.push_back(fmt::format("It ran in version {}, whose kernel may differ from this one.",
                                    selected.record->start.programVersion));
    }
    return joined(lines, "\n");
}

} // namespace

KernelPanel::KernelPanel(const RequestModel& request, KernelEditModel& edit,
                         const SelectionModel& selection, QWidget* parent)
    : QWidget(parent), m_request(request), m_edit(edit), m_selection(selection),
      m_code(new CodeView), m_launch(plainLabel("launch")), m_notice(plainLabel("notice")),
      m_notes(new QTabWidget), m_arguments(textPage("Arguments")), m_errors(new QListWidget),
      m_timeout(new QSpinBox) {
    setObjectName("kernel");
    m_notice->setText("This run holds an edited kernel, which is shown below. A kernel can do "
                      "anything that a program can, so it will not run until you trust it.");
    m_notice->setStyleSheet("background: rgba(230, 159, 0, 50); padding: 5px");
    m_launch->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_errors->setObjectName("errors");
    m_errors->setAccessibleName("Problems");
    m_errors->setWordWrap(true);
    m_errors->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* helpers = new CodeView;
    helpers->setObjectName("helpers");
    helpers->setReadOnly(true);
    helpers->setPlainText(qt(preludeText()));
    m_notes->setAccessibleName("About the kernel");
    m_notes->addTab(m_arguments, "Arguments");
    m_notes->addTab(helpers, "Helpers");
    m_notes->addTab(m_errors, "Problems");
    m_notes->setTabVisible(errorsTab, false);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_code);
    splitter->addWidget(m_notes);
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({400, 175});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->addWidget(m_notice);
    layout->addWidget(makeButtons());
    layout->addWidget(m_launch);
    layout->addWidget(splitter, 1);

    connect(m_code, &CodeView::textChanged, this, [this] {
        if (!m_code->isReadOnly()) {
            m_shown = m_code->toPlainText().toStdString();
            m_edit.setSource(m_shown);
        }
    });
    connect(m_errors, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        m_code->goToLine(item ? item->data(Qt::UserRole).toInt() : 0);
    });
    const auto showArguments = [this] {
        m_arguments->setHtml(argumentsPage(m_request.experiment().listing));
    };
    connect(&request, &RequestModel::experimentChanged, this, showArguments);
    connect(&selection, &SelectionModel::changed, this, &KernelPanel::refresh);
    connect(&edit, &KernelEditModel::changed, this, &KernelPanel::refresh);
    connect(&edit, &KernelEditModel::failureChanged, this, &KernelPanel::showFailure);
    whenTermsChange(this, showArguments);
    whenTermsChange(this, &KernelPanel::refresh);
    showArguments();
    refresh();
}

QWidget* KernelPanel::makeButtons() {
    m_begin = pushButton("edit", "Edit a copy", this, [this] {
        m_edit.beginEditing();
        m_code->setFocus();
    });
    m_begin->setToolTip("Opens a copy of this source that you can edit. Its curve is drawn "
                        "together with the original's.");
    m_trust = pushButton("trust", "Trust it, and edit it", this,
                         [this] { m_edit.replaceSource(sourceOfRun()); });

    m_timeout->setObjectName("timeout");
    m_timeout->setAccessibleName("Time limit");
    m_timeout->setToolTip(
        "The time limit for each point, including the time to compile the kernel.");
    m_timeout->setRange(1, limits::timeoutSeconds);
    m_timeout->setValue(m_edit.timeoutSeconds());
    m_timeout->setPrefix("limit ");
    m_timeout->setSuffix(" s");
    connect(m_timeout, &QSpinBox::valueChanged, &m_edit, &KernelEditModel::setTimeoutSeconds);

    m_editing = new QWidget;
    auto* editing = new QHBoxLayout(m_editing);
    editing->setContentsMargins(0, 0, 0, 0);
    editing->addWidget(
        pushButton("run-edit", "Run the edit", this, [this] { Q_EMIT runWanted(); }));
    editing->addWidget(m_timeout);
    editing->addWidget(pushButton("start-over", "Start over", this,
                                  [this] { m_edit.replaceSource(m_edit.originalSource()); }));
    editing->addWidget(
        pushButton("stop-editing", "Stop editing", this, [this] { m_edit.stopEditing(); }));
    auto* buttons = new QWidget;
    auto* row = new QHBoxLayout(buttons);
    row->setContentsMargins(0, 0, 0, 0);
    for (QWidget* part : std::initializer_list<QWidget*>{m_begin, m_trust, m_editing}) {
        row->addWidget(part);
    }
    row->addStretch();
    return buttons;
}

std::string KernelPanel::sourceOfRun() const {
    const SelectedPoint selected = m_selection.current();
    return selected.record && selected.experiment == &m_request.experiment()
               ? selected.record->start.request.source
               : "";
}

void KernelPanel::showSource(const std::string& source) {
    if (source != m_shown || m_code->isReadOnly() == m_edit.isEditing()) {
        m_shown = source;
        m_kernel.clear();
        // Read-only meanwhile, so that this is not taken for typing.
        m_code->setReadOnly(true);
        m_code->setPlainText(QString::fromStdString(source));
        m_code->setReadOnly(!m_edit.isEditing());
    }
}

void KernelPanel::refresh() {
    const SelectedPoint selected = m_selection.current();
    const bool editing = m_edit.isEditing();
    const bool hasKernel = !m_request.experiment().listing.shape.empty();
    const std::string ofRun = sourceOfRun();
    const bool asks = !editing && !ofRun.empty() && !m_edit.isOwn(ofRun);
    m_notice->setVisible(asks);
    m_trust->setVisible(asks);
    // Code that is to be judged must not hide past the right edge.
    m_code->setLineWrapMode(asks ? CodeView::WidgetWidth : CodeView::NoWrap);
    m_begin->setVisible(!editing && !asks);
    m_begin->setEnabled(hasKernel);
    m_editing->setVisible(editing);
    m_launch->setText(qt(worded(launchText(selected))));
    m_launch->setVisible(hasKernel);
    showSource(editing ? m_edit.source() : ofRun.empty() ? m_edit.originalSource() : ofRun);

    const std::vector<KernelUse> ran = selected.point
                                           ? selected.record->points[*selected.point].kernels
                                           : std::vector<KernelUse>{};
    // An editor stays where the user left it.
    if (!ran.empty() && isVisible() &&
        (m_kernel.empty() || (!editing && m_kernel != ran.back().name))) {
        m_kernel = ran.back().name;
        m_code->showKernel(qt(m_kernel));
    }
}

void KernelPanel::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    refresh();
}

void KernelPanel::showFailure() {
    const std::string& failure = m_edit.failure();
    const std::vector<CompilerError>& errors = m_edit.errors();
    m_errors->clear();
    m_errors->addItems(errors.empty() ? qt(failure).split('\n', Qt::SkipEmptyParts)
                                      : QStringList{"The edited kernel does not compile:"});
    std::vector<int> lines;
    for (const CompilerError& error : errors) {
        (new QListWidgetItem(qt(errorText(error)), m_errors))->setData(Qt::UserRole, error.line);
        if (error.line > 0) {
            lines.push_back(error.line);
        }
    }
    m_code->markLines(lines);
    m_notes->setTabVisible(errorsTab, !failure.empty());
    if (!failure.empty() || m_notes->currentIndex() == errorsTab) {
        m_notes->setCurrentIndex(failure.empty() ? 0 : errorsTab);
    }
    if (!lines.empty()) {
        m_code->goToLine(lines.front());
    }
}

} // namespace stridescope
