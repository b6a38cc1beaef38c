#include "ui/kernel/code_notes.h"

#include "core/explain/trace_text.h"
#include "core/opencl/kernel_text.h"
#include "core/text/notes.h"
#include "core/text/run_text.h"
#include "ui/kernel/code_view.h"
#include "ui/kernel/wrong_map_view.h"
#include "ui/state/strings.h"
#include "ui/state/terms_choice.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QListWidget>
#include <QTextBrowser>

namespace stridescope {
namespace {

enum Tab { ProblemsTab, AccessesTab, OutputTab, HelpTab, HelpersTab };

QString tableOf(const Keyed<std::string>& rows) {
    QString table = "<table cellspacing='3'>";
    for (const auto& [code, meaning] : rows) {
        table += "<tr><td style='white-space:pre'><code>" + html(code) + " </code></td><td>" +
                 html(worded(meaning)) + "</td></tr>";
    }
    return table + "</table>";
}

QString argumentsPage(const Listing& listing) {
    if (listing.shape.empty()) {
        return "The driver does this experiment's work, so there is no kernel to edit.";
    }
    return "<b>Launch.</b> " + html(worded(listing.shape)) + tableOf(listing.arguments) +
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

QListWidget* makeList(const QString& name, const QString& spoken) {
    auto* list = new QListWidget;
    list->setObjectName(name);
    list->setAccessibleName(spoken);
    list->setWordWrap(true);
    list->setFrameShape(QFrame::NoFrame);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    return list;
}

QString faultTitle(ProblemKind kind) {
    constexpr std::array titles{"error", "out of bounds", "race condition", "divergent barrier",
                                "used before it is set"};
    return titles.at(static_cast<std::size_t>(kind));
}

} // namespace

CodeNotes::CodeNotes(CodeView& code, const RequestModel& request, const CodeModel& model,
                     TraceModel& traces)
    : m_code(code), m_request(request), m_model(model), m_traces(traces),
      m_problems(makeList("errors", "Problems")), m_map(new WrongMapView),
      m_accesses(makeList("accesses", "Accesses")), m_output(new QPlainTextEdit),
      m_help(textPage("Arguments")) {
    setObjectName("code-notes");
    setAccessibleName("About the kernel");
    auto* faults = new QWidget;
    auto* row = new QHBoxLayout(faults);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(m_problems, 1);
    row->addWidget(m_map);
    m_output->setObjectName("output");
    m_output->setAccessibleName("What the kernel printed");
    m_output->setReadOnly(true);
    m_output->setFont(code.font());
    auto* helpers = new CodeView;
    helpers->setObjectName("helpers");
    helpers->setReadOnly(true);
    helpers->setPlainText(qt(preludeText()));
    addTab(faults, "Problems");
    addTab(m_accesses, "Accesses");
    addTab(m_output, "Output");
    addTab(m_help, {});
    addTab(helpers, "Helpers");

    connect(m_problems, &QListWidget::currentItemChanged, this,
            [this](const QListWidgetItem* item) {
                m_code.goToLine(item ? item->data(Qt::UserRole).toInt() : 0);
            });
    // Queued, because choosing an access fills the list anew.
    connect(
        m_accesses, &QListWidget::currentRowChanged, this,
        [this](int place) {
            if (const std::vector<Entry> entries = accesses();
                place >= 0 && place < std::ssize(entries)) {
                m_code.goToLine(entries[place].mark.line);
                entries[place].mark.choose();
            }
        },
        Qt::QueuedConnection);
    connect(&request, &RequestModel::experimentChanged, this, &CodeNotes::showHelp);
    connect(&model, &CodeModel::lastRunChanged, this, &CodeNotes::showFailure);
    connect(&model, &CodeModel::checked, this, &CodeNotes::refresh);
    connect(&traces, &TraceModel::changed, this, &CodeNotes::refresh);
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

std::vector<CodeNotes::Entry> CodeNotes::problems() {
    std::vector<Entry> entries;
    const auto add = [&](int line, const QString& title, const std::string& text) {
        const QString sentence = qt(worded(text));
        if (std::ranges::count(entries, sentence, &Entry::text) == 0) {
            entries.push_back({sentence,
                               {line, LineMark::Tone::Fault, title, title, escaped(worded(text)),
                                false, [this] { setCurrentIndex(ProblemsTab); }}});
        }
    };
    const auto addFailure = [&](const std::string& failure, const std::vector<Diagnostic>& errors) {
        for (const std::string_view line :
             errors.empty() ? split(failure, '\n') : std::vector<std::string_view>{}) {
            if (!line.empty()) {
                add(0, {}, std::string(line));
            }
        }
        for (const Diagnostic& error : errors) {
            add(error.at.line, "error", diagnosticText(error));
        }
    };
    if (const std::optional<Diagnostic>& error = m_model.findings().error) {
        add(error->at.line, "error", SourceError(error->at.line, error->message).what());
        return entries;
    }
    addFailure(failureText(m_model.lastRun()), m_model.lastRun().end.compilerErrors);
    for (const TracedVariant& variant : m_traces.variants()) {
        for (const Diagnostic& problem : variant.trace.problems) {
            add(problem.at.line, faultTitle(kindOf(problem.cause)), diagnosticText(problem));
        }
        // The run's compiler has said the same in its own words.
        if (m_model.lastRun().end.compilerErrors.empty()) {
            addFailure(variant.trace.failure, variant.trace.errors);
        }
    }
    return entries;
}

std::vector<CodeNotes::Entry> CodeNotes::accesses() const {
    std::vector<Entry> entries;
    std::set<int> taken;
    for (const TracedVariant& variant : m_traces.variants()) {
        // A line that variants share shows the first of them.
        const std::set<int> ofOthers = taken;
        for (const TracedAccess& access : variant.trace.accesses) {
            if (ofOthers.contains(access.at.line)) {
                continue;
            }
            taken.insert(access.at.line);
            const std::string summary = accessTitle(access) + ": " + costText(access) + ".";
            constexpr std::array tones{LineMark::Tone::Good, LineMark::Tone::Fair,
                                       LineMark::Tone::Poor};
            entries.push_back(
                {qt(worded(summary)),
                 {access.at.line, tones.at(static_cast<std::size_t>(severityOf(access))),
                  qt(access.array + ": " + markText(access)), qt(access.array),
                  escaped(worded(summary + " Click to see why.")),
                  &access == m_traces.shownAccess(),
                  [&traces = m_traces, name = variant.name, access] {
                      traces.show(name, access);
                  }}});
        }
    }
    std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return entry.mark.line; });
    return entries;
}

void CodeNotes::fill(QListWidget& list, const std::vector<Entry>& entries) {
    const QSignalBlocker quiet(list);
    // The same rows again would lose the reader's place.
    bool isSame = list.count() == std::ssize(entries);
    for (int i = 0; isSame && i < list.count(); ++i) {
        isSame = list.item(i)->text() == entries[i].text;
    }
    if (!isSame) {
        list.clear();
    }
    for (int i = 0; i < std::ssize(entries); ++i) {
        QListWidgetItem* item = isSame ? list.item(i) : new QListWidgetItem(entries[i].text, &list);
        item->setData(Qt::UserRole, entries[i].mark.line);
        if (entries[i].mark.isChosen) {
            list.setCurrentItem(item);
        }
    }
}

void CodeNotes::showFailure() {
    refresh();
    if (const std::vector<Diagnostic>& errors = m_model.lastRun().end.compilerErrors;
        !errors.empty()) {
        m_code.goToLine(errors.front().at.line);
    }
    if (!failureText(m_model.lastRun()).empty()) {
        setCurrentIndex(ProblemsTab);
    }
}

void CodeNotes::refresh() {
    const std::vector<Entry> faults = problems();
    const std::vector<Entry> costs = accesses();
    const std::vector<TracedVariant>& variants = m_traces.variants();
    const std::string& printed = m_model.lastRun().end.printed.empty() && !variants.empty()
                                     ? variants.front().trace.printed
                                     : m_model.lastRun().end.printed;
    fill(*m_problems, faults);
    fill(*m_accesses, costs);
    const std::vector<Point>& points = m_model.lastRun().points;
    const auto wrong = std::ranges::find(points, Status::Wrong, &Point::status);
    m_map->showMap(wrong != points.end() && wrong->diagnostics ? wrong->diagnostics->map
                                                               : std::nullopt);
    if (const QString output = qt(printed); output != m_output->toPlainText()) {
        m_output->setPlainText(output);
    }
    const int before = currentIndex();
    const std::array shown{!faults.empty(), !costs.empty(), !printed.empty()};
    // A tab comes to the front when it first has something to say, unless a more urgent one has.
    int wanted = before >= HelpTab || shown.at(before) ? before : HelpTab;
    for (const Tab tab : {AccessesTab, OutputTab, ProblemsTab}) {
        const bool replacesOne = wanted != before && tab == AccessesTab;
        wanted = shown.at(tab) && (!isTabVisible(tab) || replacesOne) &&
                         (faults.empty() || tab == ProblemsTab)
                     ? tab
                     : wanted;
        setTabVisible(tab, shown.at(tab));
    }
    setCurrentIndex(wanted);

    std::vector<LineMark> marks;
    for (const std::vector<Entry>* entries : {&faults, &costs}) {
        std::ranges::transform(*entries, std::back_inserter(marks), &Entry::mark);
    }
    for (const int line : m_model.findings().overruledLines) {
        marks.push_back(
            {line,
             LineMark::Tone::Plain,
             "set by the header",
             {},
             "The param line of the header sets this macro, so this line has no effect."});
    }
    const TraceModel::Activity activity = m_traces.activity();
    const bool isStale = activity == TraceModel::Activity::Tracing ||
                         activity == TraceModel::Activity::WaitingForRun;
    // Marks of a trace of an earlier text have followed their lines, and their numbers have not.
    if (!variants.empty() && variants.front().request.source != m_model.source()) {
        if (isStale) {
            m_code.fadeMarks();
            return;
        }
        std::erase_if(marks,
                      [](const LineMark& mark) { return mark.tone != LineMark::Tone::Fault; });
    }
    m_code.showMarks(marks, m_traces.isTraced() && activity != TraceModel::Activity::NoTracer);
}

} // namespace stridescope
