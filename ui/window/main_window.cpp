#include "ui/window/main_window.h"

#include "core/experiments/catalogue.h"
#include "core/model/errors.h"
#include "core/run/planner.h"
#include "ui/forms/experiment_form.h"
#include "ui/forms/settings_form.h"
#include "ui/panels/banner.h"
#include "ui/panels/device_list.h"
#include "ui/panels/results_pane.h"
#include "ui/panels/side_panel.h"
#include "ui/strings.h"
#include "ui/window/file_commands.h"
#include "ui/window/status_line.h"
#include "ui/window/theme.h"

#include <QActionGroup>
#include <QApplication>
#include <QBoxLayout>
#include <QLabel>
#include <QScrollArea>
#include <QSplitter>

namespace stridescope {

MainWindow::MainWindow(const Options& options)
    : m_preferences(options.preferencesPath), m_actions(*this), m_devices(new DeviceListView),
      m_form(new ExperimentForm), m_settings(new SettingsForm), m_banner(new Banner),
      m_results(new ResultsPane(m_shelf)), m_side(new SidePanel(m_shelf, m_settings)),
      m_status(new StatusLine),
      m_files(new FileCommands({*this, m_actions, m_shelf, *m_results, *m_banner, m_preferences})),
      m_runAtOnce(options.runAtOnce && options.files.empty()) {
    m_controller.discover();
    setWindowTitle("Stridescope");
    setWindowIcon(QIcon(":/stridescope.svg"));
    layOut();
    connectParts();
    restore();
    m_results->setPlaceholder("Looking for OpenCL devices…");
    m_files->open(options.files);
    if (options.runAtOnce && m_banner->isHidden()) {
        m_files->offerJournals();
    }
    showState();
}

MainWindow::~MainWindow() {
    // The panels refer to the shelf, which as a member would go before them.
    delete takeCentralWidget();
}

void MainWindow::layOut() {
    auto* heading = new QLabel("&Devices");
    heading->setBuddy(m_devices);
    auto* controls = new QWidget;
    auto* column = new QVBoxLayout(controls);
    column->setContentsMargins(8, 6, 6, 4);
    column->addWidget(heading);
    column->addWidget(m_devices);
    column->addWidget(m_form, 1);
    auto* scroller = new QScrollArea;
    scroller->setWidget(controls);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setMinimumWidth(
        fontMetrics().horizontalAdvance("Workgroup  2^28 = 268,435,456 work-items") + 30);

    auto* middle = new QWidget;
    auto* stack = new QVBoxLayout(middle);
    stack->setContentsMargins(2, 6, 2, 4);
    stack->addWidget(m_banner);
    stack->addWidget(m_results, 1);

    auto* splitter = new QSplitter;
    splitter->addWidget(scroller);
    splitter->addWidget(middle);
    splitter->addWidget(m_side);
    splitter->setCollapsible(1, false);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({300, 730, 250});
    setCentralWidget(splitter);
    setStatusBar(m_status);
    resize(1280, 720);
}

void MainWindow::connectParts() {
    const auto complain = [this](const QString& reason) { m_banner->showMessage(reason); };
    connect(&m_controller, &RunController::devicesFound, this, &MainWindow::showDevices);
    connect(&m_controller, &RunController::eventsArrived, this, &MainWindow::showEvents);
    connect(&m_controller, &RunController::refused, this, complain);
    connect(&m_controller, &RunController::busyChanged, this, [this] {
        if (busy()) {
            m_status->showBusy(m_tuning ? "Searching for the fastest launch shape…" : "Preparing…");
        } else if (m_shelf.settle()) {
            m_results->refresh();
        }
        showState();
    });

    connect(m_devices, &DeviceListView::chosenChanged, this, [this] {
        followChoices();
        runIfLive();
    });
    connect(m_form, &ExperimentForm::experimentChanged, this, &MainWindow::followChoices);
    connect(m_form, &ExperimentForm::changed, this, &MainWindow::runIfLive);
    connect(m_form, &ExperimentForm::mistyped, this, complain);
    connect(m_settings, &SettingsForm::changed, this, &MainWindow::runIfLive);
    connect(m_settings, &SettingsForm::mistyped, this, complain);
    connect(m_files, &FileCommands::opened, this, &MainWindow::adoptLead);
    const auto showShelf = [this] {
        m_results->refresh();
        showState();
    };
    connect(&m_shelf, &RunShelf::modelReset, this, showShelf);
    connect(&m_shelf, &RunShelf::dataChanged, this, showShelf);

    connect(m_actions.run, &QAction::triggered, this, [this] { startRun(false); });
    connect(m_actions.tune, &QAction::triggered, this, [this] { startRun(true); });
    connect(m_actions.stop, &QAction::triggered, this, [this] {
        m_controller.stop();
        if (busy()) {
            m_status->showBusy("Stopping after this launch…");
        }
    });
    connect(m_actions.pin, &QAction::triggered, this, [this] { m_shelf.pinLead(); });
    connect(m_actions.table, &QAction::toggled, m_results, &ResultsPane::showTable);
    connect(m_actions.themes, &QActionGroup::triggered, this,
            [](const QAction* action) { applyTheme(action->data().toString()); });
    connect(m_actions.about, &QAction::triggered, this, [this] {
        m_banner->showMessage("Stridescope " + qt(programVersion()) +
                              " shows how the order of memory accesses decides speed. It is free "
                              "software under the GNU GPL, version 3 or later.");
    });
}

void MainWindow::restore() {
    restoreGeometry(m_preferences.value("geometry").toByteArray());
    m_actions.live->setChecked(m_preferences.value("live", true).toBool());
    m_actions.table->setChecked(m_preferences.value("table", true).toBool());
    for (QAction* theme : m_actions.themes->actions()) {
        if (theme->data().toString() == m_preferences.value("theme").toString()) {
            theme->trigger();
        }
    }
    m_settings->setValues(m_preferences.measuring());
    for (const Experiment& experiment : catalogue()) {
        m_preferences.read(m_form->stateOf(experiment));
    }
    const Experiment* last =
        findExperiment(m_preferences.value("experiment").toString().toStdString());
    m_form->select(last ? *last : catalogue().front());
}

void MainWindow::remember() {
    m_preferences.set("geometry", saveGeometry());
    m_preferences.set("live", m_actions.live->isChecked());
    m_preferences.set("table", m_actions.table->isChecked());
    m_preferences.set("theme", m_actions.themes->checkedAction()->data());
    m_preferences.set("experiment", qt(m_form->experiment().id));
    if (const DeviceInfo* device = m_devices->currentDevice()) {
        m_preferences.set("device", qt(device->name));
    }
    m_preferences.setMeasuring(m_settings->values());
    for (const Experiment& experiment : catalogue()) {
        m_preferences.write(m_form->stateOf(experiment));
    }
}

void MainWindow::closeEvent(QCloseEvent* event) {
    m_controller.stop();
    remember();
    QMainWindow::closeEvent(event);
}

void MainWindow::showDevices(const DeviceList& list) {
    const bool first = !m_found;
    if (!first && list.devices == m_found->devices) {
        return;
    }
    m_found = list;
    m_devices->setDevices(list.devices, m_preferences.value("device").toString().toStdString());
    followChoices();
    if (!first) {
        return;
    }
    m_results->setPlaceholder(
        list.devices.empty() ? "There is no device to run on. Saved runs still open: File, Open."
                             : "Press Run, or move a slider.");
    if (list.devices.empty()) {
        m_banner->showMessage((m_banner->text() + "\n" + qt(noDeviceAdvice(list))).trimmed());
    } else if (m_runAtOnce && m_banner->isHidden()) {
        // Not over an offer to recover a run: this may be the very run that crashed.
        runIfLive();
    }
    showState();
}

void MainWindow::followChoices() {
    m_devices->allowSeveral(m_form->experiment().spansDevices);
    m_form->setDevices(m_devices->chosen());
    m_side->showExperiment(m_form->experiment());
    m_side->showDevice(m_devices->currentDevice(),
                       m_found ? m_found->problems : std::vector<std::string>{});
    showState();
}

void MainWindow::adoptLead() {
    const Request& request = m_shelf.lead()->start.request;
    if (const Experiment* experiment = findExperiment(request.experiment)) {
        m_form->stateOf(*experiment).adopt(request);
        m_form->select(*experiment);
    }
}

void MainWindow::runIfLive() {
    if (m_actions.live->isChecked() && m_actions.run->isEnabled()) {
        startRun(false);
    }
}

void MainWindow::startRun(bool tune) {
    try {
        Request request = m_form->request();
        request.settings = m_settings->values();
        request.tune = m_tuning = tune;
        // Planned here as well, so that a bad value is refused without ending the run under way.
        planRun(m_form->experiment(), m_devices->chosen(), request);
        m_banner->hide();
        m_controller.start(request);
    } catch (const InputError& error) {
        m_banner->showMessage(qt(error.what()));
    }
}

void MainWindow::showEvents(const std::vector<Event>& events) {
    for (const Event& event : events) {
        m_shelf.apply(event);
        if (const auto* started = std::get_if<RunStarted>(&event); started && m_tuning) {
            m_tuning = false;
            m_form->stateOf(experimentNamed(started->request.experiment))
                .adoptLaunchShape(m_devices->chosen(), started->request);
            m_form->refresh();
        } else if (const auto* end = std::get_if<RunFinished>(&event);
                   end && !end->failure.empty()) {
            m_banner->showMessage(qt(end->failure));
        }
    }
    const Progress& progress = m_controller.progress();
    m_status->showBusy(qt("Measuring " + progress.text()), progress.done(), progress.planned());
    m_results->refresh();
    showState();
    // Paint now, while the worker waits, and not later beside its timed launches.
    QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    QApplication::sendPostedEvents(this, QEvent::UpdateRequest);
}

void MainWindow::showState() {
    const auto lead = m_shelf.lead();
    const bool hasDevice = m_devices->currentDevice() != nullptr;
    const bool hasPoints = lead && !lead->points.empty();
    m_actions.run->setEnabled(hasDevice);
    m_actions.tune->setEnabled(
        hasDevice && std::ranges::any_of(m_form->experiment().parameters, &Parameter::launchShape));
    m_actions.stop->setEnabled(busy());
    m_actions.pin->setEnabled(m_shelf.canPin());
    m_actions.copyCommand->setEnabled(lead != nullptr);
    for (QAction* action : {m_actions.save, m_actions.exportPng, m_actions.exportSvg,
                            m_actions.exportPdf, m_actions.exportCsv, m_actions.copyPlot}) {
        action->setEnabled(hasPoints);
    }
    if (!busy()) {
        m_status->showIdle(lead.get());
        if (m_found) {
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
}

} // namespace stridescope
