#include "ui/window/main_window.h"

#include "core/explain/access_model.h"
#include "core/model/errors.h"
#include "ui/catalogue.h"
#include "ui/forms/experiment_form.h"
#include "ui/forms/settings_form.h"
#include "ui/kernel/kernel_panel.h"
#include "ui/lessons/lesson_panel.h"
#include "ui/machines/device_list.h"
#include "ui/results/results_pane.h"
#include "ui/runs/runs_panel.h"
#include "ui/state/strings.h"
#include "ui/status/banner.h"
#include "ui/status/status_line.h"
#include "ui/why/why_panel.h"
#include "ui/widgets/controls.h"
#include "ui/window/file_commands.h"
#include "ui/window/lesson_commands.h"
#include "ui/window/machine_commands.h"
#include "ui/window/presenter.h"
#include "ui/window/recording_commands.h"
#include "ui/window/run_commands.h"
#include "ui/window/side_panel.h"
#include "ui/window/theme.h"

#include <QActionGroup>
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
#include <QToolBar>
#include <QToolButton>

namespace stridescope {

MainWindow::MainWindow(const Options& options)
    : m_parts(*this, options.preferencesPath), m_machines(new MachineCommands(m_parts)),
      m_runs(new RunCommands(m_parts)), m_recordings(new RecordingCommands(m_parts)),
      m_files(new FileCommands(m_parts)), m_runAtOnce(options.runAtOnce && options.files.empty()) {
    new LessonCommands(m_parts, *m_runs, *m_recordings, *m_files);
    setWindowTitle("Stridescope");
    setWindowIcon(QIcon(":/stridescope.svg"));
    setAcceptDrops(true);
    layOut();
    connectParts();
    connectViews();
    restore();
    m_files->open(options.files);
    if (options.runAtOnce && m_parts.banner->isHidden()) {
        m_files->offerJournals();
    }
    showState();
}

MainWindow::~MainWindow() {
    // The panels and commands refer to the models, which as members would go before them.
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    m_parts.side->blockSignals(true);
    delete takeCentralWidget();
}

bool MainWindow::busy() const {
    return m_parts.controller.busy() || m_recordings->isReplaying();
}

QWidget* MainWindow::makeControls() {
    auto* heading = new QLabel("&Devices");
    heading->setBuddy(m_parts.devices);
    auto* remote = new QToolButton;
    remote->setDefaultAction(m_parts.actions.addRemote);
    remote->setAutoRaise(true);
    auto* head = new QHBoxLayout;
    head->addWidget(heading, 1);
    head->addWidget(remote);

    m_parts.form->setContentsMargins(6, 6, 6, 4);
    auto* scroller = new QScrollArea;
    scroller->setWidget(m_parts.form);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setMinimumWidth(
        fontMetrics().horizontalAdvance("Workgroup  2^28 = 268,435,456 work-items") + 14);
    m_modes = new QTabWidget;
    m_modes->setObjectName("modes");
    m_modes->setAccessibleName("Sliders or lessons");
    m_modes->addTab(scroller, "&Sliders");
    m_modes->addTab(new LessonPanel(m_parts.walk), "&Lessons");

    auto* controls = new QWidget;
    auto* column = new QVBoxLayout(controls);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(3);
    column->addLayout(head);
    column->addWidget(m_parts.devices);
    column->addWidget(m_modes, 1);
    return controls;
}

void MainWindow::layOut() {
    auto* middle = new QWidget;
    m_middle = new QVBoxLayout(middle);
    m_middle->setContentsMargins(2, 0, 2, 0);
    m_middle->addWidget(m_parts.banner);
    m_middle->addWidget(m_parts.results, 1);

    m_columns = new QSplitter;
    m_columns->setContentsMargins(6, 4, 6, 2);
    m_columns->addWidget(makeControls());
    m_columns->addWidget(middle);
    m_columns->addWidget(m_parts.side);
    m_columns->setCollapsible(1, false);
    m_columns->setStretchFactor(1, 1);
    m_columns->setSizes({290, 630, 340});
    m_pages = new QStackedWidget;
    m_pages->addWidget(m_columns);
    setCentralWidget(m_pages);
    setStatusBar(m_parts.status);
    resize(1280, 720);
}

void MainWindow::connectParts() {
    const auto complain = [this](const QString& reason) { m_parts.banner->showMessage(reason); };
    connect(&m_parts.controller, &ShelfController::refused, this, complain);
    connect(m_parts.form, &ExperimentForm::mistyped, this, complain);
    connect(m_parts.settings, &SettingsForm::mistyped, this, complain);
    connect(&m_parts.side->kernel(), &KernelPanel::said, this, complain);
    connect(&m_parts.side->runs(), &RunsPanel::failed, this, complain);

    connect(&m_parts.controller, &ShelfController::busyChanged, this, &MainWindow::showState);
    connect(m_runs, &RunCommands::progressed, this, &MainWindow::showState);
    connect(m_recordings, &RecordingCommands::replayingChanged, this, &MainWindow::showState);
    connect(&m_parts.side->why(), &WhyPanel::pictureChanged, this, [this] {
        m_parts.actions.exportPicture->setEnabled(m_parts.side->why().picture().has_value());
    });
    connect(m_machines, &MachineCommands::changed, this, &MainWindow::showDevices);
    connect(m_parts.devices, &DeviceListView::chosenChanged, this, [this] {
        followChoices();
        // A lesson's question is still open, or has been answered for the last device.
        if (m_modes->currentIndex() == 0 || !m_parts.walk.isOpen()) {
            m_runs->runIfLive();
        }
    });
    connect(m_parts.form, &ExperimentForm::experimentChanged, this, &MainWindow::followChoices);
    connect(m_parts.form, &ExperimentForm::refreshed, this, &MainWindow::followSliders);
    connect(m_files, &FileCommands::opened, m_runs, &RunCommands::adoptLead);
    connect(&m_parts.walk, &LessonModel::moved, this, [this] {
        m_modes->setCurrentIndex(1);
        showState();
    });
    const auto showShelf = [this] {
        m_parts.results->refresh();
        m_parts.focus.followRun(m_parts.shelf.lead());
        showState();
    };
    connect(&m_parts.shelf, &RunShelf::modelReset, this, showShelf);
    connect(&m_parts.shelf, &RunShelf::dataChanged, this, showShelf);
}

void MainWindow::connectViews() {
    const Actions& actions = m_parts.actions;
    connect(actions.pin, &QAction::triggered, this, [this] { m_parts.shelf.pinLead(); });
    connect(actions.table, &QAction::toggled, m_parts.results, &ResultsPane::showTable);
    connect(actions.present, &QAction::toggled, this, &MainWindow::present);
    connect(actions.leave, &QAction::triggered, this,
            [this] { m_parts.actions.present->setChecked(false); });
    connect(actions.themes, &QActionGroup::triggered, this,
            [](const QAction* action) { applyTheme(action->data().toString()); });
    connect(actions.about, &QAction::triggered, this, [this] {
        m_parts.banner->showMessage("Stridescope " + qt(programVersion()) +
                                    " shows how the order of memory accesses decides speed. It is "
                                    "free software under the GNU GPL, version 3 or later.");
    });
    // Queued, because a file may open that tab before the columns have their widths.
    connect(
        m_parts.side, &QTabWidget::currentChanged, this,
        [this] { widenForKernel(m_parts.side->currentWidget() == &m_parts.side->kernel()); },
        Qt::QueuedConnection);
}

void MainWindow::restore() {
    Preferences& preferences = m_parts.preferences;
    const QRect room = screen()->availableGeometry();
    if (!restoreGeometry(preferences.value("geometry").toByteArray()) &&
        preferences.value("version").isValid() && room.height() < height() + 60) {
        // The title bar would push the status line off a small screen.
        setWindowState(Qt::WindowMaximized);
    }
    m_parts.actions.live->setChecked(preferences.value("live", true).toBool());
    m_parts.actions.table->setChecked(preferences.value("table", true).toBool());
    for (QAction* theme : m_parts.actions.themes->actions()) {
        if (theme->data().toString() == preferences.value("theme").toString()) {
            theme->trigger();
        }
    }
    m_parts.settings->setValues(preferences.measuring());
    for (const Experiment& experiment : windowCatalogue()->all()) {
        preferences.read(m_parts.form->stateOf(experiment));
    }
    const Experiment* last =
        windowCatalogue()->find(preferences.value("experiment").toString().toStdString());
    m_parts.form->select(last ? *last : windowCatalogue()->all().front().get());
}

void MainWindow::remember() {
    Preferences& preferences = m_parts.preferences;
    preferences.setValue("geometry", saveGeometry());
    preferences.setValue("live", m_parts.actions.live->isChecked());
    preferences.setValue("table", m_parts.actions.table->isChecked());
    preferences.setValue("theme", m_parts.actions.themes->checkedAction()->data());
    preferences.setValue("experiment", qt(m_parts.form->experiment().id));
    if (const DeviceInfo* device = m_parts.devices->currentDevice();
        device && device->host.empty()) {
        preferences.setValue("device", qt(device->name));
    }
    preferences.setMeasuring(m_parts.settings->values());
    for (const Experiment& experiment : windowCatalogue()->all()) {
        preferences.write(m_parts.form->stateOf(experiment));
    }
}

void MainWindow::closeEvent(QCloseEvent* event) {
    m_parts.controller.stop();
    m_parts.actions.present->setChecked(false);
    remember();
    QMainWindow::closeEvent(event);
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
    m_files->open(paths);
    event->acceptProposedAction();
}

void MainWindow::showDevices(bool fresh) {
    followChoices();
    m_parts.focus.followRun(m_parts.shelf.lead());
    const bool atStart = std::exchange(m_runAtOnce, false);
    if (!fresh || m_parts.walk.isOpen()) {
        return;
    }
    if (!m_parts.devices->currentDevice()) {
        if (atStart) {
            m_recordings->replay();
        }
    } else if ((atStart && m_parts.banner->isHidden()) || m_parts.devices->currentMachine() != 0) {
        // Not over an offer to recover a run: this may be the very run that crashed.
        m_runs->runIfLive();
    }
}

void MainWindow::followChoices() {
    const Experiment& experiment = m_parts.form->experiment();
    m_parts.devices->allowSeveral(experiment.spansDevices);
    // With no device the sliders still move the picture.
    const Devices chosen = m_parts.devices->chosen();
    m_parts.form->setDevices(chosen.empty() && m_machines->hasLooked() ? Devices{modelGpu()}
                                                                       : chosen);
    m_parts.side->showExperiment(experiment);
    m_parts.side->showDevice(m_parts.devices->currentDevice(),
                             m_parts.devices->listOfMachine().problems);
    m_recordings->follow();
    showState();
}

void MainWindow::followSliders() {
    try {
        Request request = m_parts.form->request();
        request.settings = m_parts.settings->values();
        m_parts.focus.followPlan(m_parts.form->experiment(), m_parts.form->devices(), request);
    } catch (const InputError&) {
        // Running it names the fault. Until then the picture keeps its last point.
        return;
    }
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
         std::initializer_list<QWidget*>{menuBar(), m_parts.actions.toolBar, m_parts.status}) {
        bar->setVisible(!presenting);
    }
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
    if (presenting) {
        m_presenter = new Presenter(m_parts);
        m_pages->setCurrentIndex(m_pages->addWidget(m_presenter));
        m_presenter->setFocus();
    } else {
        m_middle->addWidget(m_parts.banner);
        m_middle->addWidget(m_parts.results, 1);
        m_parts.side->restoreWhy();
        m_parts.results->present(0);
        m_parts.side->why().present(0);
        delete std::exchange(m_presenter, nullptr);
    }
    showState();
}

void MainWindow::showState() {
    const Actions& actions = m_parts.actions;
    const auto lead = m_parts.shelf.lead();
    const bool hasDevice = m_parts.devices->currentDevice() != nullptr;
    actions.run->setEnabled(hasDevice);
    actions.tune->setEnabled(hasDevice && std::ranges::any_of(m_parts.form->experiment().parameters,
                                                              &Parameter::launchShape));
    actions.stop->setEnabled(busy());
    // They share a key.
    actions.leave->setEnabled(m_presenter && !busy());
    actions.pin->setEnabled(m_parts.shelf.canPin());
    actions.copyCommand->setEnabled(lead != nullptr);
    actions.saveLesson->setEnabled(m_parts.walk.isOpen());
    actions.saveStep->setEnabled(lead && lead->end.complete && lead->points.size() > 1);
    for (QAction* action : {actions.save, actions.exportPng, actions.exportSvg, actions.exportPdf,
                            actions.exportCsv, actions.copyPlot}) {
        action->setEnabled(lead && !lead->points.empty());
    }
    m_recordings->showState();
    m_parts.side->why().allowPlaying(!m_parts.controller.busy());
    m_parts.results->setPlaceholder(
        !m_machines->hasLooked() ? "Looking for OpenCL devices…"
        : m_parts.walk.isOpen()  ? "Make your prediction first. The plot appears here."
        : hasDevice              ? "Press Run, or move a slider."
                    : "There is no device to run on. Press Replay to see a recording.");
    if (m_parts.controller.busy()) {
        return;
    }
    m_parts.status->showIdle(lead.get());
    m_parts.side->runs().reload();
    if (m_machines->hasLooked()) {
        QMetaObject::invokeMethod(
            this,
            [this] {
                if (!busy()) {
                    Q_EMIT idle();
                }
            },
            Qt::QueuedConnection);
    }
}

} // namespace stridescope
