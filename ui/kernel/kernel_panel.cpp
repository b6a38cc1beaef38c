#include "ui/kernel/kernel_panel.h"

#include "core/compile/clang.h"
#include "core/explain/trace_text.h"
#include "core/model/limits.h"
#include "core/model/units.h"
#include "ui/kernel/code_notes.h"
#include "ui/kernel/code_view.h"
#include "ui/kernel/file_bar.h"
#include "ui/kernel/find_bar.h"
#include "ui/kernel/header_dialog.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <fmt/format.h>

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollBar>
#include <QSpinBox>
#include <QSplitter>

namespace stridescope {

namespace {

std::string launchText(const SelectedPoint& selected) {
    if (!selected.point || selected.record->points[*selected.point].kernels.empty()) {
        return selected.point
                   ? "This run does not say how the kernel was launched at " + selected.place + "."
                   : "The launch configuration and build options appear here after the point has "
                     "run.";
    }
    std::vector<std::string> lines;
    for (const KernelUse& kernel : selected.record->points[*selected.point].kernels) {
        lines.push_back(fmt::format("At {}, the kernel {} ran in {} ⟦work-group⟧s of {}.\n"
                                    "Build options: {}",
                                    selected.place, kernel.name, formatCount(kernel.groups),
                                    formatCount(kernel.groupSize), kernel.options));
    }
    if (selected.record->start.programVersion != programVersion() && !selected.record->isEdited()) {
        lines.push_back(fmt::format("It ran in version {}, whose kernel may differ from this one.",
                                    selected.record->start.programVersion));
    }
    return joined(lines, "\n");
}

std::string traceStatus(const TraceModel& traces) {
    switch (traces.activity()) {
    case TraceModel::Activity::Tracing:
        return traces.progress() ? progressText(*traces.progress()) : "Simulating the kernel…";
    case TraceModel::Activity::WaitingForRun:
        return "The marks are updated when the measurement has ended.";
    case TraceModel::Activity::NoCompiler:
        return noCompilerText();
    case TraceModel::Activity::Done:
        break;
    case TraceModel::Activity::None:
        return " ";
    }
    const TracedVariant& shown = traces.variants().front();
    const std::string rest = traces.progress() ? progressText(*traces.progress())
                             : shown.trace.wrongResult.empty()
                                 ? resultText(shown.trace, {}) + shown.whyNotWhole
                                 : "";
    return shown.trace.accesses.empty()
               ? " " + rest
               : "Click a mark to see why. " + coverageText(shown.trace, shown.request.params) +
                     " " + rest;
}

} // namespace

KernelPanel::KernelPanel(const RequestModel& request, CodeModel& code, TraceModel& traces,
                         const SelectionModel& selection, Versions& versions, QWidget* parent)
    : QWidget(parent), m_request(request), m_model(code), m_traces(traces), m_selection(selection),
      m_code(new CodeView), m_launch(plainLabel("launch")), m_notice(plainLabel("notice")),
      m_fileBar(new FileBar(code)),
      m_watch(pushButton("watch-kernel", "Step through", this, [&traces] { traces.watch(); })),
      m_timeout(named(new QSpinBox, "timeout", "Time limit")) {
    setObjectName("kernel");
    m_notice->setStyleSheet("background: rgba(230, 159, 0, 50); padding: 5px");
    m_launch->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_watch->setToolTip(
        "Watch one block run, line by line, with its variables and arrays (Ctrl+B)");
    m_code->setPlaceholderText(
        "Paste or type a CUDA or OpenCL kernel here. A whole program is fine.");

    QWidget* editor = widgetOf(withoutMargins(
        inColumn({{m_code, 1}, makeFindBar(*m_code, *this), inRow({{m_launch, 1}, m_watch})})));
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(editor);
    splitter->addWidget(new CodeNotes(*m_code, request, code, traces, versions));
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({400, 160});
    setLayout(inColumn({m_fileBar, m_notice, makeButtons(), {splitter, 1}}));
    layout()->setContentsMargins(4, 4, 4, 4);

    connect(m_code, &CodeView::textChanged, this, [this] {
        if (!m_code->isReadOnly()) {
            m_shown = m_code->text();
            m_model.document()->setText(m_shown);
        }
    });
    connect(m_code, &CodeView::pasted, this, &KernelPanel::noticePaste);
    connect(m_fileBar, &FileBar::openWanted, this, &KernelPanel::openWanted);
    connect(m_fileBar, &FileBar::folderWanted, this, &KernelPanel::folderWanted);
    connect(m_fileBar, &FileBar::saveWanted, this, &KernelPanel::saveWanted);
    connect(m_fileBar, &FileBar::runWanted, this, &KernelPanel::runWanted);
    connect(&selection, &SelectionModel::changed, this, &KernelPanel::refresh);
    connect(&code, &CodeModel::changed, this, &KernelPanel::refresh);
    connect(&code, &CodeModel::opening, this, [this] { m_subject.reset(); });
    connect(&code, &CodeModel::opened, this, &KernelPanel::showOpenedFile);
    connect(&traces, &TraceModel::changed, this, &KernelPanel::refresh);
    whenTermsChange(this, &KernelPanel::refresh);
    refresh();
}

void KernelPanel::noticePaste() {
    if (m_code->isReadOnly()) {
        m_fileBar->paste();
    } else {
        m_model.checkNow();
        showOpenedFile();
    }
}

void KernelPanel::showOpenedFile() {
    if (m_model.source().text().find("__global__") != std::string::npos) {
        TermsChoice::instance().set(Terms::Cuda);
    }
    m_code->setFocus();
    if (m_model.findings().isProgram && m_model.document()->path().empty()) {
        Q_EMIT programWanted();
    } else if (m_propose->isVisibleTo(this)) {
        proposeHeader();
    }
}

void KernelPanel::proposeHeader() {
    m_model.checkNow();
    if (m_model.findings().error) {
        return;
    }
    auto* dialog = new HeaderDialog(m_model.source(), this);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        // Through the editor, so that it can be undone.
        QTextCursor(m_code->document()).insertText(qt(dialog->header()) + "\n");
        m_model.checkNow();
        m_code->showKernel(qt(dialog->kernel()));
    });
    dialog->open();
}

QWidget* KernelPanel::makeButtons() {
    m_begin = pushButton("edit", "Edit a copy", this, [this] { m_model.edit(); });
    m_begin->setToolTip("Opens a copy of this source that you can edit. Its curve is drawn "
                        "together with the original's.");
    m_adopt = pushButton("adopt", "Open as my own file", this, [this] {
        m_model.open({m_request.experiment().id + ".cl", m_shown});
    });
    m_adopt->setToolTip("Opens this text as a kernel file, in which you can also add variants, "
                        "parameters and buffers.");
    m_trust = pushButton("trust", "Open this text", this, [this] {
        const Source source = sourceOfRun();
        m_model.open(source, {},
                     [source](Document& document) { document.replaceText(source.text()); });
    });

    m_propose =
        pushButton("propose-header", "Propose a header…", this, [this] { proposeHeader(); });

    m_asProgram = pushButton("open-as-program", "Open as a program", this,
                             [this] { Q_EMIT programWanted(); });
    m_asProgram->setToolTip("Saves this file, and opens it as a whole program.");

    m_timeout->setToolTip(
        "The time limit for each point, including the time to compile the kernel.");
    m_timeout->setRange(1, limits::timeoutSeconds);
    m_timeout->setValue(m_model.timeoutSeconds());
    m_timeout->setPrefix("limit ");
    m_timeout->setSuffix(" s");
    connect(m_timeout, &QSpinBox::valueChanged, &m_model, &CodeModel::setTimeoutSeconds);

    m_editing = widgetOf(withoutMargins(inRow(
        {pushButton("run-edit", "Run the edit", this, [this] { Q_EMIT runWanted(); }), m_timeout,
         pushButton("start-over", "Start over", this,
                    [this] { m_model.document()->replaceText(m_model.originalText()); }),
         pushButton("stop-editing", "Stop editing", this, [this] { m_model.stopEditing(); })})));
    return widgetOf(withoutMargins(
        inRow({m_begin, m_trust, m_propose, m_asProgram, m_editing, m_adopt, spring})));
}

Source KernelPanel::sourceOfRun() const {
    const SelectedPoint selected = m_selection.current();
    return selected.record && selected.experiment == &m_request.experiment()
               ? selected.record->start.request.source
               : Source();
}

void KernelPanel::showSource(const std::string& source) {
    const bool isEditable = m_model.document() != nullptr;
    const std::string subject = m_request.experiment().listing.file;
    const bool isSameSubject = std::exchange(m_subject, subject) == subject;
    if (source == m_shown && m_code->isReadOnly() != isEditable) {
        return;
    }
    m_shown = source;
    m_kernel.clear();
    const int place = m_code->verticalScrollBar()->value();
    // Read-only meanwhile, so that this is not taken for typing.
    m_code->setReadOnly(true);
    m_code->setPlainText(QString::fromStdString(source));
    m_code->setReadOnly(!isEditable);
    if (isSameSubject && isEditable) {
        m_code->verticalScrollBar()->setValue(place);
    }
}

void KernelPanel::refresh() {
    const SelectedPoint selected = m_selection.current();
    const Experiment& experiment = m_request.experiment();
    const bool isOpen = m_model.document() != nullptr;
    const bool isBuiltIn = !experiment.listing.file.empty();
    const Source source = isOpen ? m_model.source() : sourceOfRun();
    const bool asks = !isOpen && !source.empty();
    const bool needsHeader = m_model.findings().lacksHeader && !m_model.findings().error &&
                             !trimmed(source.text()).empty();
    const bool isProgram = m_model.findings().isProgram;
    m_notice->setText(
        asks ? "The selected run holds an edited kernel, which is shown below. A kernel can do "
               "anything that a program can, so it does not run until you open it and press Run."
        : isProgram
            ? "This file has a main function, so it needs no header. It runs as a whole program."
            : "This file needs a header: a few comment lines that say how to launch its kernel.");
    m_notice->setVisible(asks || needsHeader);
    m_trust->setVisible(asks);
    m_propose->setVisible(needsHeader && !isProgram);
    m_asProgram->setVisible(isProgram);
    // Code that is to be judged must not hide past the right edge.
    m_code->setLineWrapMode(asks || m_traces.isTraced() ? CodeView::WidgetWidth : CodeView::NoWrap);
    m_begin->setVisible(!isOpen);
    m_begin->setEnabled(experiment.takesSource());
    m_editing->setVisible(isOpen && isBuiltIn);
    m_adopt->setVisible(isBuiltIn && experiment.file && !asks);
    m_launch->setText(qt(m_traces.isTraced() ? traceStatus(m_traces) : launchText(selected)));
    m_watch->setVisible(m_traces.canWatch());
    m_launch->setVisible(experiment.takesSource());
    showSource(isOpen || asks ? source.text() : m_model.originalText());

    const std::vector<KernelUse> ran = selected.point
                                           ? selected.record->points[*selected.point].kernels
                                           : std::vector<KernelUse>{};
    // An editor stays where the user left it.
    if (!ran.empty() && isVisible() && isBuiltIn &&
        (m_kernel.empty() || (!isOpen && m_kernel != ran.back().name))) {
        m_kernel = ran.back().name;
        m_code->showKernel(qt(m_kernel));
    }
}

void KernelPanel::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    refresh();
}

} // namespace stridescope
