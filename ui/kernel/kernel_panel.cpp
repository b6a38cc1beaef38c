#include "ui/kernel/kernel_panel.h"

#include "core/model/errors.h"
#include "core/model/limits.h"
#include "core/model/units.h"
#include "core/opencl/kernel_text.h"
#include "core/store/drafts.h"
#include "core/text/notes.h"
#include "ui/kernel/code_view.h"
#include "ui/point_focus.h"
#include "ui/state/strings.h"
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
    QString page = "<b>Launch.</b> " + html(listing.shape) + "<table cellspacing='3'>";
    for (const auto& [names, meaning] : listing.arguments) {
        page += "<tr><td style='white-space:pre'><code>" + html(names) + " </code></td><td>" +
                html(meaning) + "</td></tr>";
    }
    return page + "</table>An edit must keep the kernel's name and arguments. Names in capitals "
                  "are macros from the build options.";
}

std::string launchText(const Focus& focus) {
    if (!focus.point || focus.record->points[*focus.point].kernels.empty()) {
        return focus.point ? "No launch is on record for " + focus.place + "."
                           : "The launch shape and build options appear once the point has run.";
    }
    std::vector<std::string> lines;
    for (const KernelUse& kernel : focus.record->points[*focus.point].kernels) {
        lines.push_back(fmt::format("At {}: {} in {} groups of {}, built with {}", focus.place,
                                    kernel.name, formatCount(kernel.groups),
                                    formatCount(kernel.groupSize), kernel.options));
    }
    if (focus.record->start.programVersion != programVersion() && !focus.record->isEdited()) {
        lines.push_back(fmt::format("It ran in version {}, whose kernel may differ from this one.",
                                    focus.record->start.programVersion));
    }
    return joined(lines, "\n");
}

} // namespace

KernelPanel::KernelPanel(PointFocus& focus, QWidget* parent)
    : QWidget(parent), m_focus(focus), m_code(new CodeView), m_launch(plainLabel("launch")),
      m_notice(plainLabel("notice")), m_notes(new QTabWidget), m_arguments(textPage("Arguments")),
      m_errors(new QListWidget), m_timeout(new QSpinBox) {
    setObjectName("kernel");
    m_notice->setText("This run holds an edited kernel, shown below. It can do whatever a program "
                      "can, so nothing runs it unless you trust it.");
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

    m_keeping.setSingleShot(true);
    m_keeping.setInterval(300);
    connect(&m_keeping, &QTimer::timeout, this, &KernelPanel::keepDraft);
    connect(m_code, &CodeView::textChanged, this, [this] {
        if (isEditing() && !m_code->isReadOnly()) {
            m_drafts[m_experiment->id] = m_code->toPlainText().toStdString();
            // Not restarted, or steady typing would never be saved.
            if (!m_keeping.isActive()) {
                m_keeping.start();
            }
        }
    });
    connect(m_errors, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        m_code->goToLine(item ? item->data(Qt::UserRole).toInt() : 0);
    });
    connect(&focus, &PointFocus::changed, this, &KernelPanel::refresh);
}

KernelPanel::~KernelPanel() {
    const QSignalBlocker nobodyListens(this);
    keepDraft();
}

QWidget* KernelPanel::makeButtons() {
    m_edit = pushButton("edit", "Edit a copy", this, [this] {
        const std::string draft = loadDraft(m_experiment->id);
        edit(draft.empty() ? editablePart(m_experiment->listing.file) : draft);
        m_code->setFocus();
    });
    m_edit->setToolTip("Opens your copy of this source. Its curve is drawn over the original's.");
    m_trust = pushButton("trust", "Trust it, and edit it", this,
                         [this] { replaceDraft(foreignSource()); });
    m_timeout->setObjectName("timeout");
    m_timeout->setAccessibleName("Time limit");
    m_timeout->setToolTip("The time limit for each point, its build included.");
    m_timeout->setRange(1, limits::timeoutSeconds);
    m_timeout->setValue(static_cast<int>(Request().timeoutSeconds));
    m_timeout->setPrefix("limit ");
    m_timeout->setSuffix(" s");

    m_editing = new QWidget;
    auto* editing = new QHBoxLayout(m_editing);
    editing->setContentsMargins(0, 0, 0, 0);
    editing->addWidget(
        pushButton("run-edit", "Run the edit", this, [this] { Q_EMIT runWanted(); }));
    editing->addWidget(m_timeout);
    editing->addWidget(pushButton("start-over", "Start over", this, [this] {
        replaceDraft(editablePart(m_experiment->listing.file));
    }));
    editing->addWidget(pushButton("stop-editing", "Stop editing", this, [this] { stopEditing(); }));
    auto* buttons = new QWidget;
    auto* row = new QHBoxLayout(buttons);
    row->setContentsMargins(0, 0, 0, 0);
    for (QWidget* part : std::initializer_list<QWidget*>{m_edit, m_trust, m_editing}) {
        row->addWidget(part);
    }
    row->addStretch();
    return buttons;
}

bool KernelPanel::isEditing() const {
    return m_experiment && m_drafts.contains(m_experiment->id);
}

void KernelPanel::showExperiment(const Experiment& experiment) {
    if (&experiment == m_experiment) {
        return;
    }
    keepDraft();
    m_experiment = &experiment;
    m_arguments->setHtml(argumentsPage(experiment.listing));
    showFailure({});
    if (isEditing()) {
        edit(m_drafts.at(experiment.id));
    }
    refresh();
}

void KernelPanel::edit(const std::string& source) {
    m_drafts[m_experiment->id] = source;
    m_code->setReadOnly(true);
    m_code->setPlainText(QString::fromStdString(source));
    m_code->setReadOnly(false);
    m_shown.clear();
    m_kernel.clear();
    refresh();
}

void KernelPanel::replaceDraft(const std::string& source) {
    keepDraft();
    try {
        const std::string aside =
            loadDraft(m_experiment->id) == source ? "" : setDraftAside(m_experiment->id);
        saveDraft(m_experiment->id, source);
        if (!aside.empty()) {
            Q_EMIT said("Your earlier text is kept in " + qt(aside) + ".");
        }
    } catch (const OutputError& error) {
        Q_EMIT said(qt(error.what()));
        return;
    }
    showFailure({});
    edit(source);
}

void KernelPanel::keepDraft() {
    m_keeping.stop();
    try {
        if (isEditing() && m_drafts.at(m_experiment->id) != loadDraft(m_experiment->id)) {
            saveDraft(m_experiment->id, m_drafts.at(m_experiment->id));
        }
    } catch (const OutputError& error) {
        Q_EMIT said("Your edit would not survive a crash. " + qt(error.what()));
    }
}

void KernelPanel::stopEditing() {
    keepDraft();
    m_drafts.erase(m_experiment->id);
    showFailure({});
    refresh();
}

void KernelPanel::applyEdit(Request& request) {
    if (isEditing()) {
        keepDraft();
        request.source = m_drafts.at(m_experiment->id);
        request.timeoutSeconds = m_timeout->value();
        if (trimmed(request.source).empty()) {
            throw InputError("The edited kernel is empty. Start over, or stop editing.");
        }
    }
}

std::string KernelPanel::foreignSource() const {
    const Focus focus = m_focus.current();
    return focus.record && focus.experiment == m_experiment ? focus.record->start.request.source
                                                            : "";
}

void KernelPanel::refresh() {
    if (!m_experiment) {
        return;
    }
    const Focus focus = m_focus.current();
    const std::string foreign = foreignSource();
    const bool asks = !isEditing() && !foreign.empty() && foreign != loadDraft(m_experiment->id);
    m_notice->setVisible(asks);
    m_trust->setVisible(asks);
    // Code that is to be judged must not hide past the right edge.
    m_code->setLineWrapMode(asks ? CodeView::WidgetWidth : CodeView::NoWrap);
    m_edit->setVisible(!isEditing() && !asks);
    m_edit->setEnabled(!m_experiment->listing.shape.empty());
    m_editing->setVisible(isEditing());
    m_launch->setText(qt(launchText(focus)));
    m_launch->setVisible(!m_experiment->listing.shape.empty());
    const std::string text = foreign.empty() ? editablePart(m_experiment->listing.file) : foreign;
    if (!isEditing() && std::exchange(m_shown, text) != text) {
        m_code->setReadOnly(true);
        m_code->setPlainText(QString::fromStdString(text));
        m_kernel.clear();
    }
    const std::vector<KernelUse> ran =
        focus.point ? focus.record->points[*focus.point].kernels : std::vector<KernelUse>{};
    // An editor stays where the user left it.
    if (!ran.empty() && isVisible() &&
        (m_kernel.empty() || (!isEditing() && m_kernel != ran.back().name))) {
        m_kernel = ran.back().name;
        m_code->showKernel(qt(m_kernel));
    }
}

void KernelPanel::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    refresh();
}

void KernelPanel::showFailure(const std::string& failure,
                              const std::vector<CompilerError>& errors) {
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
