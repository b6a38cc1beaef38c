#include "ui/kernel/code_notes.h"

#include "core/explain/limit_text.h"
#include "core/opencl/kernel_text.h"
#include "core/text/cost_text.h"
#include "core/text/device_names.h"
#include "core/text/run_text.h"
#include "ui/kernel/code_view.h"
#include "ui/kernel/versions_view.h"
#include "ui/kernel/watch_button.h"
#include "ui/kernel/wrong_map_view.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QListView>
#include <QSortFilterProxyModel>
#include <QTextBrowser>

namespace stridescope {
namespace {

enum Tab {
    ProblemsTab,
    FindingsTab,
    AccessesTab,
    SummaryTab,
    VersionsTab,
    OutputTab,
    HelpTab,
    HelpersTab
};

QString tableOf(const Keyed<std::string>& rows) {
    QString table = "<table cellspacing='3'>";
    for (const auto& [code, meaning] : rows) {
        table += "<tr><td style='white-space:pre'><code>" + html(code) + " </code></td><td>" +
                 html(meaning) + "</td></tr>";
    }
    return table + "</table>";
}

QString argumentsPage(const Listing& listing) {
    if (listing.shape.empty()) {
        return "The driver does this experiment's work, so there is no kernel to edit.";
    }
    return "<b>Launch.</b> " + html(listing.shape) + tableOf(listing.arguments) +
           "An edit must keep the kernel's name and arguments. The names in capital letters are "
           "macros, which the build options define.";
}

QString headerPage() {
    return tableOf(
        {{"//@ param n = 256 in 32..4096",
          "A slider. A name in capitals is also a macro in the code."},
         {"//@ in a: float[n * n]",
          "A buffer that the kernel only reads. It holds small whole numbers."},
         {"//@ out b: float[n * n]",
          "A buffer that the kernel must fill. Use inout if it reads it too."},
         {"//@ run mine: f<<<n, 64>>>(a, b, n)",
          "A variant. The first is the reference, and the others must give its result."},
         {"//@ let up(a, b) = (a + b - 1) / b", "An abbreviation for the header's expressions."},
         {"//@ expect b = 2 * a[i]", "The right value of each element of a buffer."},
         {"//@ flops 2 * n * n", "Counts the operations, so that the chart shows GFLOP/s."},
         {"//@ tolerance 1e-5", "Lets the results differ by this relative error."}});
}

/// The faults, the findings or the accesses.
class NotesOfOneKind : public QSortFilterProxyModel {
public:
    NotesOfOneKind(LineNotes& notes, int tab, QObject* parent)
        : QSortFilterProxyModel(parent), m_tab(tab) {
        setSourceModel(&notes);
    }

protected:
    bool filterAcceptsRow(int row, const QModelIndex& /*parent*/) const override {
        const QModelIndex index = sourceModel()->index(row, 0);
        const auto tone = static_cast<LineNotes::Tone>(index.data(LineNotes::ToneRole).toInt());
        return m_tab == (index.data(LineNotes::FindingRole).toBool() ? FindingsTab
                         : tone == LineNotes::Tone::Fault            ? ProblemsTab
                         : tone == LineNotes::Tone::Plain            ? HelpTab
                                                                     : AccessesTab);
    }

private:
    int m_tab;
};

} // namespace

CodeNotes::CodeNotes(CodeView& code, const RequestModel& request, const CodeModel& model,
                     TraceModel& traces, Versions& versions)
    : m_code(code), m_request(request), m_model(model), m_traces(traces), m_notes(model, traces),
      m_problems(makeList("errors", "Problems", ProblemsTab)),
      m_watch(new WatchButton(m_notes, *m_problems)),
      m_map(new WrongMapView(std::bind_front(&KernelNotes::watchWrongCell, &m_notes))),
      m_findings(makeList("findings", "Findings", FindingsTab)),
      m_accesses(makeList("accesses", "Accesses", AccessesTab)),
      m_summary(named(textPage("Summary"), "launchSummary")),
      m_output(named(new QPlainTextEdit, "output", "What the kernel printed")),
      m_help(textPage("Arguments")) {
    setObjectName("code-notes");
    setAccessibleName("About the kernel");
    m_output->setReadOnly(true);
    m_output->setFont(code.font());
    auto* helpers = named(new CodeView, "helpers");
    helpers->setReadOnly(true);
    helpers->setPlainText(qt(preludeText()));
    addTab(widgetOf(withoutMargins(
               inRow({{inColumn({{m_problems, 1}, inRow({m_watch, spring})}), 1}, m_map}))),
           "Problems");
    addTab(m_findings, "Findings");
    addTab(m_accesses, "Accesses");
    addTab(m_summary, "Summary");
    addTab(makeVersionsView(versions), "Versions");
    addTab(m_output, "Output");
    addTab(m_help, {});
    addTab(helpers, "Helpers");

    connect(&code.marks(), &MarkColumn::chosen, this, [this](const QModelIndex& index) {
        if (index.data(LineNotes::ToneRole) == static_cast<int>(LineNotes::Tone::Fault)) {
            setCurrentIndex(ProblemsTab);
        } else if (index.data(LineNotes::FindingRole).toBool()) {
            setCurrentIndex(FindingsTab);
        }
        m_notes.choose(index.row());
    });
    connect(&request, &RequestModel::experimentChanged, this, &CodeNotes::showHelp);
    connect(&model, &CodeModel::lastRunChanged, this, &CodeNotes::showFailure);
    connect(&m_notes, &LineNotes::refreshed, this, &CodeNotes::refresh);
    whenTermsChange(this, &CodeNotes::showHelp);
    showHelp();
}

void CodeNotes::showHelp() {
    const bool hasHeader = m_request.experiment().file != nullptr;
    setTabText(HelpTab, hasHeader ? "About the header" : "Arguments");
    setTabVisible(HelpersTab, !hasHeader);
    m_help->setHtml(hasHeader ? headerPage() : argumentsPage(m_request.experiment().listing));
    refresh();
}

QListView* CodeNotes::makeList(const QString& name, const QString& spoken, int tab) {
    auto* list = named(new QListView, name, spoken);
    list->setWordWrap(true);
    list->setFrameShape(QFrame::NoFrame);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    auto* rows = new NotesOfOneKind(m_notes, tab, list);
    list->setModel(rows);
    connect(list->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this, rows](const QModelIndex& index) {
                if (index.isValid() && !index.data(LineNotes::ChosenRole).toBool()) {
                    m_code.goToLine(index.data(LineNotes::LineRole).toInt());
                    // Queued, because choosing an access may list the notes anew.
                    QTimer::singleShot(0, this, [this, row = rows->mapToSource(index).row()] {
                        m_notes.choose(row);
                    });
                }
            });
    return list;
}

void CodeNotes::showFailure() {
    if (const std::vector<Diagnostic>& errors = m_model.lastRun().end.compilerErrors;
        !errors.empty()) {
        m_code.goToLine(errors.front().at.line);
    }
    if (!failureText(m_model.lastRun()).empty()) {
        setCurrentIndex(ProblemsTab);
    }
}

void CodeNotes::showSummary() {
    QString text;
    for (const TracedVariant& variant : m_traces.variants()) {
        if (variant.prediction && variant.trace.problems.empty()) {
            std::string values;
            for (const auto& [key, value] : variant.trace.params) {
                values += key == variantKeyName || variant.request.source.empty()
                              ? ""
                              : ", " + key + " = " + plainText(value);
            }
            text += "<p style='margin:4px 0 0 0'><b>" +
                    html((variant.name.empty() ? "On the " : inQuotes(variant.name) + " on the ") +
                         shortName(m_traces.device()) + values + ": " +
                         predictedText(*variant.prediction)) +
                    "</b></p><table cellspacing='2'>";
            for (const auto& [label, words] : summaryRows(variant.prediction->summary)) {
                text += "<tr><td style='white-space:pre'>" + html(label) + "  </td><td>" +
                        html(words) + "</td></tr>";
            }
            text += "</table>";
        }
    }
    // Setting it again would lose the reader's place.
    std::exchange(m_shownSummary, text) != text ? m_summary->setHtml(text) : void();
}

void CodeNotes::refresh() {
    showSummary();
    const std::vector<TracedVariant>& variants = m_traces.variants();
    const std::string& printed = m_model.lastRun().end.printed.empty() && !variants.empty()
                                     ? variants.front().trace.printed
                                     : m_model.lastRun().end.printed;
    const QAbstractItemModel& costs = *m_accesses->model();
    for (const QModelIndex& chosen :
         costs.match(costs.index(0, 0), LineNotes::ChosenRole, true, 1, Qt::MatchExactly)) {
        m_accesses->setCurrentIndex(chosen);
    }
    const std::vector<Point>& points = m_model.lastRun().points;
    const auto wrong = std::ranges::find(points, Status::Wrong, &Point::status);
    m_map->showMap(wrong != points.end() && wrong->diagnostics ? wrong->diagnostics->map
                                                               : std::nullopt);
    if (const QString output = qt(printed); output != m_output->toPlainText()) {
        m_output->setPlainText(output);
    }
    const int before = currentIndex();
    const std::array shown{m_problems->model()->rowCount() > 0,
                           m_findings->model()->rowCount() > 0,
                           costs.rowCount() > 0,
                           !m_shownSummary.isEmpty(),
                           m_model.document() && m_request.experiment().file &&
                               (!m_shownSummary.isEmpty() || currentIndex() == VersionsTab),
                           !printed.empty()};
    // A tab comes to the front when it first has something to say, unless a more urgent one has.
    int wanted = before >= HelpTab || shown.at(before) ? before : HelpTab;
    setTabVisible(SummaryTab, shown[SummaryTab]);
    setTabVisible(VersionsTab, shown[VersionsTab]);
    for (const Tab tab : {AccessesTab, FindingsTab, OutputTab, ProblemsTab}) {
        const bool replacesOne = wanted != before && tab == AccessesTab;
        const bool isComparing =
            tab == FindingsTab && (before == SummaryTab || before == VersionsTab);
        wanted = shown.at(tab) && (!isTabVisible(tab) || replacesOne) && !isComparing &&
                         (!shown[ProblemsTab] || tab == ProblemsTab)
                     ? tab
                     : wanted;
        setTabVisible(tab, shown.at(tab));
    }
    setCurrentIndex(wanted);

    using enum TraceModel::Activity;
    // Marks of a trace of an earlier text have followed their lines, and their numbers have not.
    if (m_notes.isOutdated() &&
        (m_traces.activity() == Tracing || m_traces.activity() == WaitingForRun)) {
        m_code.marks().setCurrent(false);
        return;
    }
    m_code.marks().showNotes(m_notes, m_notes.isOutdated() ? LineNotes::Tone::Fault
                                                           : LineNotes::Tone::Plain);
    m_code.showMarks(m_traces.isTraced() && m_traces.activity() != NoCompiler);
}

} // namespace stridescope
