#include "ui/window/main_window.h"

#include "core/execute/child_executor.h"
#include "ui/forms/experiment_form.h"
#include "ui/forms/settings_form.h"
#include "ui/guide/guide_pages.h"
#include "ui/kernel/kernel_panel.h"
#include "ui/lessons/lesson_panel.h"
#include "ui/machines/device_list.h"
#include "ui/machines/remote_dialog.h"
#include "ui/results/results_pane.h"
#include "ui/runs/runs_panel.h"
#include "ui/state/strings.h"
#include "ui/status/banner.h"
#include "ui/status/status_line.h"
#include "ui/why/why_panel.h"
#include "ui/window/presenter.h"
#include "ui/window/run_dialogs.h"
#include "ui/window/theme.h"

#include <QActionGroup>
#include <QApplication>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QDialog>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabWidget>
#include <QToolBar>
#include <QToolButton>

namespace stridescope {
namespace {

Theme chosenTheme(const Actions& actions) {
    return static_cast<Theme>(actions.themes->actions().indexOf(actions.themes->checkedAction()));
}

} // namespace

MainWindow::MainWindow(const Options& options)
    : m_state(options.catalogue, options.preferencesPath,
              [catalogue = options.catalogue](const Route& route) {
                  return route.isRemote() ? makeRemoteExecutor(catalogue, route)
                                          : makeIsolatedExecutor(catalogue);
              }),
      m_actions(*this), m_dialogs(*this, m_state.preferences, m_state.tasks, m_state.messages),
      m_exports(m_actions, m_dialogs, m_state.runs, m_state.machines, m_state.messages),
      m_figures(m_actions, *this, m_dialogs, m_state, options.catalogue),
      m_banner(new Banner(m_state.messages)),
      m_results(new ResultsPane(options.catalogue, m_state.runs, m_state.selection,
                                m_state.plotOptions, m_state.tasks)),
      m_why(new WhyPanel(*options.catalogue, m_state.selection)),
      m_kernel(new KernelPanel(m_state.request, m_state.edit, m_state.selection)),
      m_runs(new RunsPanel(m_state.runs, m_state.history, m_state.opener)) {
    setWindowTitle("Stridescope");
    setWindowIcon(QIcon(":/stridescope.svg"));
    setAcceptDrops(true);
    layOut();
    connectActions(options.catalogue);
    connectModels();
    restore();

    if (options.runAtOnce) {
        m_state.opener.offerJournals();
    }
    if (options.runAtOnce && options.files.empty()) {
        m_state.runAtStart();
    }
    m_state.opener.open(options.files);
    refresh();
}

MainWindow::~MainWindow() {
    // The panels refer to the models, which as members would go before them.
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    m_details->blockSignals(true);
    delete takeCentralWidget();
    delete statusBar();
}

QWidget* MainWindow::makeControls() {
    auto* devices = new DeviceListView(m_state.machines);
    auto* form = new ExperimentForm(m_state.request);
    auto* heading = new QLabel("&Devices");
    heading->setBuddy(devices);
    auto* remote = new QToolButton;
    remote->setDefaultAction(m_actions.addRemote);
    remote->setAutoRaise(true);
    auto* head = new QHBoxLayout;
    head->addWidget(heading, 1);
    head->addWidget(remote);

    form->setContentsMargins(6, 6, 6, 4);
    auto* scroller = new QScrollArea;
    scroller->setWidget(form);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setMinimumWidth(
        fontMetrics().horizontalAdvance("Workgroup  2^28 = 268,435,456 work-items") + 14);
    m_modes = new QTabWidget;
    m_modes->setObjectName("modes");
    m_modes->setAccessibleName("Sliders or lessons");
    m_modes->addTab(scroller, "&Sliders");
    m_modes->addTab(new LessonPanel(m_state.lesson), "&Lessons");

    auto* controls = new QWidget;
    auto* column = new QVBoxLayout(controls);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(3);
    column->addLayout(head);
    column->addWidget(devices);
    column->addWidget(m_modes, 1);
    return controls;
}

QWidget* MainWindow::makeDetails() {
    auto* measuring = new QWidget;
    auto* column = new QVBoxLayout(measuring);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(new SettingsForm(m_state.request));
    column->addWidget(makeDevicePage(m_state.machines), 1);

    m_details = new QTabWidget;
    m_details->setObjectName("details");
    m_details->setAccessibleName("Details");
    // The Kernel tab's buttons would otherwise set the width of every tab.
    m_details->setMinimumWidth(fontMetrics().horizontalAdvance("Why Guide Kernel Runs Measuring") +
                               120);
    m_details->addTab(m_why, "&Why");
    m_details->addTab(makeGuidePage(m_state.request), "&Guide");
    m_details->addTab(m_kernel, "&Kernel");
    m_details->addTab(m_runs, "R&uns");
    m_details->addTab(measuring, "&Measuring");
    // Queued, because a file may open that tab before the columns have their widths.
    connect(
        m_details, &QTabWidget::currentChanged, this,
        [this] { widenForKernel(m_details->currentWidget() == m_kernel); }, Qt::QueuedConnection);
    return m_details;
}

void MainWindow::layOut() {
    auto* middle = new QWidget;
    m_middle = new QVBoxLayout(middle);
    m_middle->setContentsMargins(2, 0, 2, 0);
    m_middle->addWidget(m_banner);
    m_middle->addWidget(m_results, 1);

    m_columns = new QSplitter;
    m_columns->setContentsMargins(6, 4, 6, 2);
    m_columns->addWidget(makeControls());
    m_columns->addWidget(middle);
    m_columns->addWidget(makeDetails());
    m_columns->setCollapsible(1, false);
    m_columns->setStretchFactor(1, 1);
    m_columns->setSizes({290, 630, 340});
    m_pages = new QStackedWidget;
    m_pages->addWidget(m_columns);
    setCentralWidget(m_pages);
    setStatusBar(new StatusLine(m_state.controller, m_state.runs, m_state.messages, m_state.tasks));
    resize(1280, 720);
}

void MainWindow::connectActions(const SharedCatalogue& catalogue) {
    const auto on = [this](const QAction* action, const std::function<void()>& act) {
        connect(action, &QAction::triggered, this, act);
    };
    on(m_actions.run, [this] { m_state.explore.run(); });
    on(m_actions.tune, [this] { m_state.explore.tune(); });
    on(m_actions.stop, [this] { m_state.controller.stop(); });
    on(m_actions.pin, [this] { m_state.runs.pinSelected(); });
    on(m_actions.addRemote, [this] { askForRemoteMachine(m_state.machines, this); });
    on(m_actions.disconnect, [this] { m_state.machines.disconnectAll(); });
    on(m_actions.open, [this] {
        m_dialogs.askToOpen([this](const QStringList& paths) { m_state.opener.open(paths); });
    });
    on(m_actions.leave, [this] { m_actions.present->setChecked(false); });
    on(m_actions.about, [this] {
        m_state.messages.show("Stridescope " + qt(programVersion()) +
                              " shows how the order of memory accesses decides speed. It is free "
                              "software under the GNU GPL, version 3 or later.");
    });
    connect(m_actions.live, &QAction::toggled, &m_state.request, &RequestModel::setLive);
    connect(m_actions.table, &QAction::toggled, m_results, &ResultsPane::showTable);
    connect(m_actions.present, &QAction::toggled, this, &MainWindow::present);
    connect(m_actions.themes, &QActionGroup::triggered, this,
            [this] { applyTheme(chosenTheme(m_actions)); });

    m_exports.connectPictures(m_actions, *this, *m_why);
    connectCompareAndReport(m_actions, *this, m_dialogs, m_state.runs, m_state.history,
                            m_state.tasks);
    connectLessonSaving(m_actions, *this, m_dialogs, m_state.runs, m_state.lesson, catalogue);
}

void MainWindow::connectModels() {
    connect(&m_state.request, &RequestModel::experimentChanged, this, &MainWindow::refresh);
    connect(&m_state.request, &RequestModel::liveChanged, this, &MainWindow::refresh);
    connect(&m_state.machines, &MachineModel::changed, this, &MainWindow::refresh);
    connect(&m_state.runs, &RunListModel::changed, this, &MainWindow::refresh);
    connect(&m_state.controller, &RunController::changed, this, &MainWindow::refresh);
    connect(m_why, &WhyPanel::pictureChanged, this, &MainWindow::refresh);
    connect(&m_state.tasks, &TaskModel::changed, this, &MainWindow::noticeIdle);
    // The user must see that a file was not written.
    connect(&m_state.tasks, &TaskModel::failed, this, [this] { m_closing = false; });
    connect(&m_state.lesson, &LessonModel::moved, this, [this] {
        m_modes->setCurrentIndex(1);
        refresh();
    });

    connect(&m_state.machines, &MachineModel::retryWanted, m_actions.addRemote, &QAction::trigger);
    connect(&m_state.machines, &MachineModel::chosenByUser, this, [this] {
        // A lesson's question is still open, or has been answered for the last device.
        if (m_modes->currentIndex() == 0 || !m_state.lesson.isOpen()) {
            m_state.explore.runIfLive();
        }
    });
    connect(&m_state.controller, &RunController::eventsApplied, this, [this] {
        // Paint now, while the worker waits, and not later beside its timed launches.
        QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        QApplication::sendPostedEvents(this, QEvent::UpdateRequest);
    });
    connect(&m_state.controller, &RunController::runsSaved, m_runs, [this] {
        if (!m_state.controller.busy()) {
            m_runs->reloadHistory();
        }
    });
    connect(&m_state.explore, &ExploreController::foreignKernelShown, this,
            [this] { m_details->setCurrentWidget(m_kernel); });
    connect(m_why, &WhyPanel::calibrationWanted, &m_state.explore, &ExploreController::calibrate);
    connect(m_kernel, &KernelPanel::runWanted, &m_state.explore, &ExploreController::run);
    connect(m_runs, &RunsPanel::repeatWanted, &m_state.explore, &ExploreController::repeatSelected);
}

void MainWindow::restore() {
    const Preferences& preferences = m_state.preferences;
    const QRect room = screen()->availableGeometry();
    if (!restoreGeometry(preferences.get(preference::geometry)) && preferences.hasFile() &&
        room.height() < height() + 60) {
        // The title bar would push the status line off a small screen.
        setWindowState(Qt::WindowMaximized);
    }
    m_actions.table->setChecked(preferences.get(preference::showsTable));
    if (preferences.theme() != Theme::Desktop) {
        m_actions.themes->actions().at(static_cast<int>(preferences.theme()))->trigger();
    }
}

void MainWindow::remember() {
    m_state.remember();
    m_state.preferences.set(preference::geometry, saveGeometry());
    m_state.preferences.set(preference::showsTable, m_actions.table->isChecked());
    m_state.preferences.setTheme(chosenTheme(m_actions));
}

void MainWindow::closeEvent(QCloseEvent* event) {
    m_state.controller.stop();
    m_actions.present->setChecked(false);
    remember();
    // A file that is being written is finished first, unless the user cancels it.
    m_closing = !m_state.tasks.title().isEmpty();
    event->setAccepted(!m_closing);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) {
        event->acceptProposedAction();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile()) {
            paths << url.toLocalFile();
        }
    }
    m_state.opener.open(paths);
    event->acceptProposedAction();
}

void MainWindow::widenForKernel(bool wide) {
    if (wide && m_narrowSizes.empty()) {
        m_narrowSizes = m_columns->sizes();
        const int shared = m_narrowSizes[1] + m_narrowSizes[2];
        const int width = std::max(std::min(shared * 56 / 100, 800), m_narrowSizes[2]);
        m_columns->setSizes({m_narrowSizes[0], shared - width, width});
    } else if (!wide && !m_narrowSizes.empty()) {
        m_columns->setSizes(std::exchange(m_narrowSizes, {}));
    }
}

void MainWindow::present(bool presenting) {
    for (QWidget* bar :
         std::initializer_list<QWidget*>{menuBar(), m_actions.toolBar, statusBar()}) {
        bar->setVisible(!presenting);
    }
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
    if (presenting) {
        m_presenter = new Presenter(m_state.request, m_state.lesson, m_state.selection, *m_banner,
                                    *m_results, *m_why);
        m_pages->setCurrentIndex(m_pages->addWidget(m_presenter));
        m_presenter->setFocus();
    } else {
        m_middle->addWidget(m_banner);
        m_middle->addWidget(m_results, 1);
        m_details->setCurrentIndex(m_details->insertTab(0, m_why, "&Why"));
        m_results->present(0);
        m_why->present(0);
        delete std::exchange(m_presenter, nullptr);
    }
    refresh();
}

void MainWindow::refresh() {
    const SharedRecord selected = m_state.runs.selectedRecord();
    const bool hasDevice = m_state.machines.currentDevice() != nullptr;
    m_actions.run->setEnabled(hasDevice);
    m_actions.tune->setEnabled(
        hasDevice &&
        std::ranges::any_of(m_state.request.experiment().parameters, &Parameter::launchShape));
    m_actions.live->setChecked(m_state.request.isLive());
    m_actions.stop->setEnabled(m_state.controller.busy());
    // They share a key.
    m_actions.leave->setEnabled(m_presenter && !m_state.controller.busy());
    m_actions.disconnect->setEnabled(m_state.machines.hasRemote());
    m_actions.pin->setEnabled(m_state.runs.canPin());
    m_actions.copyCommand->setEnabled(selected != nullptr);
    m_actions.exportPicture->setEnabled(m_why->picture().has_value());
    m_actions.exportAccesses->setEnabled(m_why->picture().has_value());
    m_actions.saveLesson->setEnabled(m_state.lesson.isOpen());
    m_actions.saveStep->setEnabled(selected && selected->end.complete &&
                                   selected->points.size() > 1);
    for (QAction* action :
         {m_actions.save, m_actions.editFigure, m_actions.exportPng, m_actions.exportSvg,
          m_actions.exportPdf, m_actions.exportCsv, m_actions.copyPlot}) {
        action->setEnabled(selected && !selected->points.empty());
    }
    m_why->allowPlaying(!m_state.controller.isMeasuring());
    m_results->setPlaceholder(!m_state.machines.hasLooked() ? "Looking for OpenCL devices…"
                              : m_state.lesson.isOpen()
                                  ? "Make your prediction first. The plot appears here."
                                  : "Press Run, or move a slider.");
    noticeIdle();
}

void MainWindow::noticeIdle() {
    // Queued, because what has just ended may be about to start something else.
    QMetaObject::invokeMethod(
        this,
        [this] {
            if (m_closing && m_state.tasks.title().isEmpty()) {
                close();
            } else if (m_state.machines.hasLooked() && !m_state.busy()) {
                Q_EMIT idle();
            }
        },
        Qt::QueuedConnection);
}

} // namespace stridescope
