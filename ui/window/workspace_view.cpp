#include "ui/window/workspace_view.h"

#include "ui/block/block_view.h"
#include "ui/forms/experiment_form.h"
#include "ui/forms/settings_form.h"
#include "ui/forms/slider_strip.h"
#include "ui/guide/guide_pages.h"
#include "ui/kernel/kernel_panel.h"
#include "ui/lessons/exercise_pane.h"
#include "ui/lessons/lesson_panel.h"
#include "ui/lessons/reading_view.h"
#include "ui/machines/device_list.h"
#include "ui/results/results_pane.h"
#include "ui/runs/runs_panel.h"
#include "ui/status/banner.h"
#include "ui/why/why_panel.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/folding_panel.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QStackedWidget>
#include <QTabWidget>
#include <QToolButton>

namespace stridescope {
namespace {

enum Column { Controls, Code, Chart, Details };

} // namespace

WorkspaceView::WorkspaceView(AppState& state, const Actions& actions)
    : m_actions(actions), m_state(state), m_shown(&state.own), m_banner(new Banner(state.messages)),
      m_exercise(new ExercisePane(state.exercises, state.course)),
      m_reading(makeReadingView(state.lesson)) {
    for (QWidget*& place : m_places) {
        place = named(widgetOf(withoutMargins(inColumn({}))), "workspace-panels");
    }
    QPushButton* back = pushButton("back-to-program", "Go back to my program", this, [&state] {
        state.lesson.pause();
        state.program.setInFront(true);
    });
    m_places[Kernel]->layout()->addWidget(back);
    back->hide();
    connect(&state.program, &ProgramModel::changed, back,
            [back, &state] { back->setHidden(state.program.files().empty()); });
    m_panels.emplace(&state.own, makePanels(state.own));
    setObjectName("workspace");
    setContentsMargins(2, 4, 2, 0);
    setHandleWidth(2);
    setChildrenCollapsible(false);
    addWidget(new FoldingPanel(makeControls(state), "Device and controls", Qt::LeftEdge,
                               actions.controls));
    addWidget(m_places[Kernel]);
    addWidget(makeChart(state));
    addWidget(new FoldingPanel(makeDetails(state), "Why, Guide and Runs", Qt::RightEdge,
                               actions.details));

    const auto follow = [this](const QAction* action, bool Arrangement::*open) {
        connect(action, &QAction::toggled, this, [this, open](bool on) {
            arrangement().*open = on;
            arrange();
        });
    };
    follow(actions.controls, &Arrangement::controls);
    follow(actions.details, &Arrangement::details);
    connect(this, &QSplitter::splitterMoved, this,
            [this] { std::ranges::copy(sizes(), arrangement().widths.begin()); });
    connect(&state.controller, &RunController::runStarted, this, &WorkspaceView::showChart);
    connect(&state.exercises, &ExerciseModel::changed, this, &WorkspaceView::placeCourseTabs);
    showPage(WindowPage::Explore);
}

WorkspaceView::Panels WorkspaceView::makePanels(Workspace& work) {
    auto* form = new ExperimentForm(work.request);
    form->setContentsMargins(4, 4, 2, 4);
    auto* kernel =
        new KernelPanel(work.request, work.code, work.traces, work.selection, work.versions);
    auto* results = new ResultsPane(m_state.catalogue, work.runs, work.selection, work.plotOptions,
                                    m_state.tasks);
    auto* why = new WhyPanel(*m_state.catalogue, work.selection, work.traces);
    auto* runs = new RunsPanel(work.runs, m_state.history, m_state.opener);
    const Panels panels{scrolling(form),
                        kernel,
                        results,
                        why,
                        makeGuidePage(work.request),
                        runs,
                        new SettingsForm(work.request),
                        new SliderStrip(work.request, work.runs, 2, 3)};
    for (std::size_t i = 0; i < panels.size(); ++i) {
        m_places.at(i)->layout()->addWidget(panels.at(i));
    }
    results->showTable(m_actions.table->isChecked());
    results->showNotes(m_actions.notes->isChecked());
    connect(m_actions.table, &QAction::toggled, results, &ResultsPane::showTable);
    connect(m_actions.notes, &QAction::toggled, results, &ResultsPane::showNotes);
    connect(why, &WhyPanel::pictureChanged, this, &WorkspaceView::pictureChanged);
    connect(why, &WhyPanel::calibrationWanted, &work.explore, &ExploreController::calibrate);
    connect(why, &WhyPanel::testWanted, &work.explore, [&work](const Request& test) {
        work.request.adopt(test);
        work.selection.followRequest();
        work.explore.run();
    });
    connect(runs, &RunsPanel::repeatWanted, &work.explore, &ExploreController::repeatSelected);
    connect(kernel, &KernelPanel::runWanted, &work.explore, &ExploreController::run);
    connect(kernel, &KernelPanel::saveWanted, m_actions.saveKernel, &QAction::trigger);
    connect(kernel, &KernelPanel::folderWanted, m_actions.openFolder, &QAction::trigger);
    connect(kernel, &KernelPanel::programWanted, &m_state, &AppState::openAsProgram,
            Qt::QueuedConnection);
    connect(kernel, &KernelPanel::openWanted, this, &WorkspaceView::openKernelWanted);
    connect(&work.traces, &TraceModel::accessChosen, this, &WorkspaceView::showWhy);
    connect(&work.code, &CodeModel::opening, this, [this] {
        showPage(WindowPage::Code);
        showWhy();
    });
    connect(&work.code, &CodeModel::opened, this, [this] {
        showPage(WindowPage::Code);
        showExercise();
    });
    return panels;
}

ResultsPane& WorkspaceView::results() const {
    return *static_cast<ResultsPane*>(panel(Results));
}

WhyPanel& WorkspaceView::why() const {
    return *static_cast<WhyPanel*>(panel(Why));
}

RunsPanel& WorkspaceView::runs() const {
    return *static_cast<RunsPanel*>(panel(Runs));
}

QWidget* WorkspaceView::makeControls(AppState& state) {
    auto* devices = new DeviceListView(state.machines);
    auto* remote = new QToolButton;
    remote->setDefaultAction(m_actions.addRemote);
    remote->setAutoRaise(true);
    QBoxLayout* machines = inColumn({inRow({{labelFor(devices, "&Device"), 1}, remote}), devices});
    machines->setContentsMargins(4, 0, 2, 4);
    machines->setSpacing(2);

    m_modes = new QStackedWidget;
    m_modes->addWidget(m_places[Form]);
    m_modes->addWidget(
        new LessonPanel(state.lesson, state.exercises, state.course, *m_actions.report));
    m_modes->setMinimumWidth(fontMetrics().horizontalAdvance("2^28 = 268,435,456 work-items") + 46);

    m_controls = widgetOf(withoutMargins(inColumn({widgetOf(machines), {m_modes, 1}})));
    m_controls->layout()->setSpacing(3);
    return m_controls;
}

QWidget* WorkspaceView::makeChart(AppState& state) {
    m_chart = widgetOf(withoutMargins(inColumn({m_places[Results]})));
    m_views = named(new QTabWidget, "views", "The chart, or why");
    m_views->setDocumentMode(true);
    m_views->setTabBarAutoHide(true);
    m_views->addTab(m_chart, "Chart");
    // The tabs own them from the start, and show them only when they are needed.
    m_views->addTab(m_exercise, {});
    m_views->addTab(m_reading, {});
    m_middle = withoutMargins(inColumn({new Banner(state.hints, Banner::Tone::Hint),
                                        m_banner,
                                        new Banner(state.unsaved, Banner::Tone::Hint),
                                        {m_views, 1},
                                        m_places[Sliders]}));
    m_middle->setSpacing(4);
    return widgetOf(m_middle);
}

QWidget* WorkspaceView::makeDetails(AppState& state) {
    QWidget* measuring = widgetOf(
        withoutMargins(inColumn({m_places[Settings], {makeDevicePage(state.machines), 1}})));
    m_whyScroller = scrolling(m_places[Why]);
    m_details = named(new QTabWidget, "details", "Details");
    m_details->setMinimumWidth(
        std::max(fontMetrics().horizontalAdvance("Why Guide Runs Measuring") + 110, 300));
    m_details->addTab(m_whyScroller, "&Why");
    m_details->addTab(m_places[Guide], "&Guide");
    m_details->addTab(m_places[Runs], "R&uns");
    m_details->addTab(measuring, "&Measuring");
    return m_details;
}

void WorkspaceView::lendPanels() {
    m_whyScroller->takeWidget();
}

void WorkspaceView::takePanelsBack() {
    m_middle->insertWidget(1, m_banner);
    m_chart->layout()->addWidget(m_places[Results]);
    m_places[Results]->show();
    m_whyScroller->setWidget(m_places[Why]);
    m_places[Why]->show();
    for (const auto& [work, panels] : m_panels) {
        static_cast<ResultsPane*>(panels[Results])->present(0);
        static_cast<WhyPanel*>(panels[Why])->present(0);
    }
}

void WorkspaceView::showPage(WindowPage page) {
    m_page = page;
    m_actions.pages->actions().at(static_cast<int>(page))->setChecked(true);
    const bool lessons = page == WindowPage::Lessons;
    m_modes->setCurrentIndex(lessons ? 1 : 0);
    // A lesson's question comes first, and the choice of device after it.
    static_cast<QBoxLayout*>(m_controls->layout())
        ->setDirection(lessons ? QBoxLayout::BottomToTop : QBoxLayout::TopToBottom);
    m_places[Kernel]->setVisible(page == WindowPage::Code);
    placeWhy();
    placeCourseTabs();
    m_actions.controls->setChecked(arrangement().controls);
    m_actions.details->setChecked(arrangement().details);
    arrange();
}

void WorkspaceView::placeWhy() {
    const bool isCode = m_page == WindowPage::Code;
    if (isCode && m_views->indexOf(m_whyScroller) < 0) {
        m_detailsTab = m_details->currentIndex();
        m_views->addTab(m_whyScroller, "&Why");
    } else if (!isCode && m_views->indexOf(m_whyScroller) >= 0) {
        m_details->insertTab(0, m_whyScroller, "&Why");
        m_details->setCurrentIndex(m_detailsTab);
    }
}

void WorkspaceView::placeCourseTabs() {
    const LessonStep* step =
        m_page == WindowPage::Lessons && m_state.lesson.isOpen() ? &m_state.lesson.step() : nullptr;
    const auto place = [this](QWidget* page, const QString& title, bool isNeeded) {
        if (const int at = m_views->indexOf(page); isNeeded && at < 0) {
            m_views->insertTab(0, page, title);
        } else if (!isNeeded && at >= 0) {
            m_views->removeTab(at);
        }
    };
    place(m_exercise, "Exercise",
          m_page == WindowPage::Code && !m_state.lesson.isOpen() &&
              !m_state.exercises.currentId().empty());
    const bool watches = step && step->watch;
    place(m_reading, "Text",
          step && (watches ? !step->listing.empty() : step->hasReading() || !step->measures()));
    if (watches && !m_block) {
        m_block = new BlockView(m_state.ofLesson.block, BlockView::Use::Lesson);
        m_views->addTab(m_block, "Steps");
        connect(m_block, &BlockView::slidesWanted, m_actions.exportSlides, &QAction::trigger);
    }
    if (m_block) {
        place(m_block, "Steps", watches);
    }
    m_views->setTabVisible(m_views->indexOf(m_chart), !watches);
    m_views->setFocusPolicy(m_views->count() > 1 ? Qt::TabFocus : Qt::NoFocus);
    // Its pages are about the sliders' experiment, which such a step does not run.
    widget(Details)->setHidden(step && (!step->measures() || step->holdsCode()));
}

void WorkspaceView::showExercise() {
    if (m_views->indexOf(m_exercise) >= 0) {
        m_views->setCurrentWidget(m_exercise);
    }
}

void WorkspaceView::followLesson() {
    if (!m_panels.contains(&m_state.active())) {
        m_panels.emplace(&m_state.active(), makePanels(m_state.active()));
    }
    m_shown = &m_state.active();
    for (const auto& [work, panels] : m_panels) {
        for (QWidget* each : panels) {
            each->setVisible(work == m_shown);
        }
    }
    showPage(m_page);
    if (m_page == WindowPage::Lessons) {
        const bool reads = m_views->indexOf(m_reading) >= 0 && !m_state.lesson.progress().record;
        m_views->setCurrentWidget(m_block && m_views->indexOf(m_block) >= 0 ? m_block
                                  : reads                                   ? m_reading
                                                                            : m_chart);
    }
}

void WorkspaceView::showWhy() {
    (m_page == WindowPage::Code ? m_views : m_details)->setCurrentWidget(m_whyScroller);
}

void WorkspaceView::showChart() {
    m_views->setCurrentWidget(m_chart);
}

void WorkspaceView::focusPage() {
    const QWidget* main = m_page == WindowPage::Code ? panel(Kernel) : m_modes->currentWidget();
    if (auto* editor = main->findChild<QWidget*>("source")) {
        editor->setFocus(Qt::ShortcutFocusReason);
        return;
    }
    for (QWidget* control : main->findChildren<QWidget*>()) {
        const bool isTabs = control->inherits("QTabWidget") || control->inherits("QTabBar");
        if (!isTabs && control->isVisible() && control->isEnabled() &&
            (control->focusPolicy() & Qt::TabFocus) != 0) {
            control->setFocus(Qt::ShortcutFocusReason);
            return;
        }
    }
}

/// The side panels keep their widths, and the chart gets the rest.
void WorkspaceView::arrange() {
    const int line = fontMetrics().height();
    // In a low window they would leave the chart no room.
    m_places[Sliders]->setVisible(m_page == WindowPage::Code && !arrangement().controls &&
                                  height() >= 36 * line);
    const int lessonLines = m_state.ofLesson.block.isOpen() ? 20 : 30;
    // Room for 100 columns and their marks, as far as the chart can spare it.
    const int code = std::max(width() * 11 / 20, std::min(68 * line, width() - 28 * line));
    const std::array<int, 4> usual{
        m_page == WindowPage::Lessons ? std::min(width() * 3 / 10, lessonLines * line) : 0, code, 0,
        0};
    QList<int> widths(count());
    int rest = contentsRect().width() - (count() - 1) * handleWidth();
    for (const Column column : {Controls, Code, Details}) {
        const QWidget* side = widget(column);
        const int dragged = arrangement().widths.at(column);
        if (!side->isHidden()) {
            widths[column] = std::min(
                std::max(dragged > 0 ? dragged : usual.at(column), side->minimumSizeHint().width()),
                side->maximumWidth());
            rest -= widths[column];
        }
    }
    widths[Chart] = std::max(rest, 1);
    setSizes(widths);
}

void WorkspaceView::resizeEvent(QResizeEvent* event) {
    QSplitter::resizeEvent(event);
    // Three columns would leave a small screen's chart too little room.
    const bool narrow = width() < 76 * fontMetrics().height();
    if (std::exchange(m_narrow, narrow) != narrow) {
        for (const WindowPage page : {WindowPage::Explore, WindowPage::Lessons}) {
            m_arrangements.at(static_cast<std::size_t>(page)).details = !narrow;
        }
    }
    showPage(m_page);
}

} // namespace stridescope
