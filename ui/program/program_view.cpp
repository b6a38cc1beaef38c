#include "ui/program/program_view.h"

#include "core/explain/program_text.h"
#include "core/explain/simulated_gpus.h"
#include "core/text/device_names.h"
#include "ui/kernel/watch_button.h"
#include "ui/program/program_console.h"
#include "ui/program/program_editor.h"
#include "ui/program/timeline_panel.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

namespace stridescope {
namespace {

enum ResultPage { ProblemsPage, TimelinePage };

std::string statusOf(const ProgramModel& program) {
    const ProgramReport& report = program.report();
    switch (program.stage()) {
    case ProgramModel::Stage::NotRun:
        return "Press Run to build this program and run it on the simulated GPU. Like any program, "
               "it can read and change your files.";
    case ProgramModel::Stage::Building:
        return "Building the program…";
    case ProgramModel::Stage::Running:
        return report.underWay ? longLaunchText(*report.underWay) : "The program is running…";
    case ProgramModel::Stage::Failed:
    case ProgramModel::Stage::Ended:
        break;
    }
    return !program.isAsRun() ? "You have changed the code. Press Run to save it and run it again."
           : program.stage() == ProgramModel::Stage::Failed
               ? "The program could not be built. The output below the code says why."
               : endingText(report);
}

} // namespace

ProgramView::ProgramView(ProgramModel& program, QWidget* banners)
    : m_program(program), m_notes(program), m_name(plainLabel("program-name")),
      m_programs(named(new QComboBox, "program-choice", "The program to run")),
      m_arguments(promptField("program-arguments", "The program's arguments, if it needs any")),
      m_watch(pushButton("watch-program", "Step through", this, [this] { watchLaunch(); })),
      m_status(plainLabel("program-status")), m_editor(new ProgramEditor(program, m_notes)),
      m_problems(named(new QListWidget, "program-problems", "Problems")),
      m_results(named(new QTabWidget, "program-results", "What the simulator has found")) {
    setObjectName("program");
    m_problems->setWordWrap(true);
    m_problems->setAlternatingRowColors(true);
    m_problems->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_problems->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_problems->setResizeMode(QListView::Adjust);
    auto* timeline = new TimelinePanel(program, m_notes);
    m_results->setDocumentMode(true);
    m_results->addTab(
        widgetOf(withoutMargins(
            inColumn({{m_problems, 1}, inRow({new WatchButton(m_notes, *m_problems), spring})}))),
        {});
    m_results->addTab(timeline, "Timeline and slow lines");

    auto* code = new QSplitter(Qt::Vertical);
    code->addWidget(m_editor);
    code->addWidget(makeProgramConsole(program));
    code->setStretchFactor(0, 1);
    code->setSizes({440, 140});
    auto* columns = new QSplitter;
    columns->addWidget(code);
    columns->addWidget(widgetOf(withoutMargins(inColumn({m_status, {m_results, 1}}))));
    columns->setChildrenCollapsible(false);
    columns->setSizes({760, 500});
    setLayout(inColumn({makeBar(), banners, {columns, 1}}));
    layout()->setContentsMargins(4, 4, 4, 4);

    connect(timeline, &TimelinePanel::placeChosen, m_editor, &ProgramEditor::goTo);
    connect(m_problems, &QListWidget::currentRowChanged, this, &ProgramView::showNote);
    connect(m_problems, &QListWidget::clicked, this,
            [this](const QModelIndex& index) { showNote(index.row()); });
    connect(m_editor, &ProgramEditor::markChosen, this, [this](int row) {
        const bool isAccess = m_notes.choose(row);
        m_results->setCurrentIndex(isAccess ? TimelinePage : ProblemsPage);
        isAccess ? void() : m_problems->setCurrentRow(row);
    });
    connect(m_results, &QTabWidget::tabBarClicked, this, [this](int tab) {
        if (tab == TimelinePage && m_notes.access()) {
            m_editor->goTo(m_notes.access()->at);
        }
    });
    connect(&program, &ProgramModel::opened, this, &ProgramView::showOpened);
    connect(&program, &ProgramModel::programsLinked, this, &ProgramView::listPrograms);
    connect(&program, &ProgramModel::reported, this, &ProgramView::showReport);
    connect(&program, &ProgramModel::changed, this, &ProgramView::refresh);
    showOpened();
}

void ProgramView::addExercise(QWidget* pane) {
    m_results->setTabVisible(m_results->addTab(pane, "Exercise"), false);
}

void ProgramView::showExercise(bool shown) {
    if (const int tab = m_results->count() - 1; m_results->isTabVisible(tab) != shown) {
        m_results->setTabVisible(tab, shown);
        m_results->setCurrentIndex(shown ? tab : ProblemsPage);
    }
}

void ProgramView::watchLaunch() {
    const std::vector<ProgramLaunch>& all = m_program.report().launches;
    const auto own = std::ranges::find_if(
        all, [](const ProgramLaunch& each) { return each.definedAt.line > 0; });
    const ProgramLaunch* chosen = m_notes.launch();
    m_program.watch(chosen && chosen->definedAt.line > 0 ? chosen->number
                    : own == all.end()                   ? 0
                                                         : own->number);
}

void ProgramView::chooseGpu(const std::string& name) {
    auto* gpus = findChild<QComboBox*>("program-gpu");
    gpus->setCurrentIndex(std::max(gpus->findData(qt(name)), 0));
}

QLayout* ProgramView::makeBar() {
    QFont bold = font();
    bold.setBold(true);
    m_name->setFont(bold);
    m_name->setWordWrap(false);
    m_name->setMaximumWidth(25 * fontMetrics().height());
    m_programs->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_status->setFont(bold);
    m_status->setMargin(3);
    connect(m_programs, &QComboBox::activated, this,
            [this](int row) { m_program.setProgram(m_program.programs().at(row)); });
    connect(m_arguments, &QLineEdit::textChanged, &m_program, &ProgramModel::setArguments);
    connect(m_arguments, &QLineEdit::returnPressed, &m_program, &ProgramModel::run);
    auto* gpus = named(new QComboBox, "program-gpu", "The simulated GPU");
    for (const DeviceInfo& device : builtInSimulatedGpus()) {
        gpus->addItem(qt("Simulated " + shortName(device)), qt(device.simulatedAs));
    }
    connect(gpus, &QComboBox::currentIndexChanged, this,
            [this, gpus] { m_program.setDevice(gpus->currentData().toString().toStdString()); });
    return inRow(
        {m_name,
         m_programs,
         {m_arguments, 1},
         gpus,
         m_watch,
         pushButton("save-program", "Save", this, [this] { m_program.save(); }),
         pushButton("open-other-folder", "Open a folder…", this, [this] { Q_EMIT folderWanted(); }),
         pushButton("close-program", "Close", this, [this] { m_program.close(); })});
}

void ProgramView::showOpened() {
    m_name->setText(qt(m_program.folder().filename().string()));
    m_name->setToolTip(escaped(m_program.folder().string()));
    listPrograms({});
    m_arguments->clear();
    showReport();
    refresh();
}

void ProgramView::listPrograms(const std::string& chosen) {
    m_programs->clear();
    for (const std::string& name : m_program.programs()) {
        m_programs->addItem(qt(name));
    }
    m_programs->setCurrentText(qt(chosen));
    m_programs->setVisible(m_programs->count() > 1);
}

void ProgramView::showReport() {
    const ProgramReport& report = m_program.report();
    if (!report.launches.empty()) {
        TermsChoice::instance().set(termsOf(report));
    }
    const QSignalBlocker noChoice(m_problems);
    m_problems->clear();
    // The notes begin with the problems and the findings.
    for (int row = 0; row < std::ssize(report.problems) + std::ssize(report.findings); ++row) {
        m_problems->addItem(m_notes.index(row).data().toString());
    }
    m_results->setTabText(ProblemsPage, report.problems.empty()
                                            ? QString("Problems")
                                            : QString("Problems (%1)").arg(report.problems.size()));
    if (m_program.busy() && (!report.underWay || m_notes.launch())) {
        return;
    }
    m_notes.chooseMostWasteful();
    m_results->setCurrentIndex(report.problems.empty() && m_notes.launch() ? TimelinePage
                                                                           : ProblemsPage);
    if (!report.problems.empty()) {
        m_problems->setCurrentRow(0);
        showNote(0);
    } else if (const TracedAccess* access = m_notes.access()) {
        m_editor->goTo(access->at);
    }
}

void ProgramView::showNote(int row) {
    const QModelIndex note = m_notes.index(row);
    m_editor->goTo({note.data(LineNotes::FileRole).toString().toStdString(),
                    note.data(LineNotes::LineRole).toInt()});
}

void ProgramView::refresh() {
    m_watch->setEnabled(m_program.canWatch());
    m_status->setText(qt(statusOf(m_program)));
}

} // namespace stridescope
