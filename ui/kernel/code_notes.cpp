#include "ui/kernel/code_notes.h"

#include "core/opencl/kernel_text.h"
#include "core/text/run_text.h"
#include "ui/kernel/code_view.h"
#include "ui/kernel/wrong_map_view.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QListView>
#include <QSortFilterProxyModel>
#include <QTextBrowser>

namespace stridescope {
namespace {

enum Tab { ProblemsTab, AccessesTab, OutputTab, HelpTab, HelpersTab };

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

/// The faults, or else the costs.
class NotesOfOneKind : public QSortFilterProxyModel {
public:
    NotesOfOneKind(LineNotes& notes, bool ofFaults, QObject* parent)
        : QSortFilterProxyModel(parent), m_ofFaults(ofFaults) {
        setSourceModel(&notes);
    }

protected:
    bool filterAcceptsRow(int row, const QModelIndex& /*parent*/) const override {
        const auto tone = static_cast<LineNotes::Tone>(
            sourceModel()->index(row, 0).data(LineNotes::ToneRole).toInt());
        return tone != LineNotes::Tone::Plain && (tone == LineNotes::Tone::Fault) == m_ofFaults;
    }

private:
    bool m_ofFaults;
};

} // namespace

CodeNotes::CodeNotes(CodeView& code, const RequestModel& request, const CodeModel& model,
                     TraceModel& traces)
    : m_code(code), m_request(request), m_model(model), m_traces(traces), m_notes(model, traces),
      m_problems(makeList("errors", "Problems", true)), m_map(new WrongMapView),
      m_accesses(makeList("accesses", "Accesses", false)),
      m_output(named(new QPlainTextEdit, "output", "What the kernel printed")),
      m_help(textPage("Arguments")) {
    setObjectName("code-notes");
    setAccessibleName("About the kernel");
    m_output->setReadOnly(true);
    m_output->setFont(code.font());
    auto* helpers = named(new CodeView, "helpers");
    helpers->setReadOnly(true);
    helpers->setPlainText(qt(preludeText()));
    addTab(widgetOf(withoutMargins(inRow({{m_problems, 1}, m_map}))), "Problems");
    addTab(m_accesses, "Accesses");
    addTab(m_output, "Output");
    addTab(m_help, {});
    addTab(helpers, "Helpers");

    connect(&code.marks(), &MarkColumn::chosen, this, [this](const QModelIndex& index) {
        if (index.data(LineNotes::ToneRole) == static_cast<int>(LineNotes::Tone::Fault)) {
            setCurrentIndex(ProblemsTab);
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

QListView* CodeNotes::makeList(const QString& name, const QString& spoken, bool ofFaults) {
    auto* list = named(new QListView, name, spoken);
    list->setWordWrap(true);
    list->setFrameShape(QFrame::NoFrame);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    auto* rows = new NotesOfOneKind(m_notes, ofFaults, list);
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

void CodeNotes::refresh() {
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
    const std::array shown{m_problems->model()->rowCount() > 0, costs.rowCount() > 0,
                           !printed.empty()};
    // A tab comes to the front when it first has something to say, unless a more urgent one has.
    int wanted = before >= HelpTab || shown.at(before) ? before : HelpTab;
    for (const Tab tab : {AccessesTab, OutputTab, ProblemsTab}) {
        const bool replacesOne = wanted != before && tab == AccessesTab;
        wanted = shown.at(tab) && (!isTabVisible(tab) || replacesOne) &&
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
