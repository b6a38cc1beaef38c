#include "ui/window/run_commands.h"

#include "core/model/errors.h"
#include "core/model/planner.h"
#include "core/text/run_text.h"
#include "ui/catalogue.h"
#include "ui/forms/experiment_form.h"
#include "ui/forms/settings_form.h"
#include "ui/kernel/kernel_panel.h"
#include "ui/machines/device_list.h"
#include "ui/results/results_pane.h"
#include "ui/runs/runs_panel.h"
#include "ui/state/strings.h"
#include "ui/status/banner.h"
#include "ui/status/status_line.h"
#include "ui/window/side_panel.h"

#include <QAction>
#include <QApplication>
#include <QMainWindow>

namespace stridescope {

RunCommands::RunCommands(Parts& parts) : QObject(&parts.window), m_parts(parts) {
    ShelfController& controller = parts.controller;
    connect(&controller, &ShelfController::eventsArrived, this, &RunCommands::showEvents);
    connect(&controller, &ShelfController::busyChanged, this, [this] {
        if (m_parts.controller.busy()) {
            m_parts.status->showBusy(m_tuning ? "Searching for the fastest launch shape…"
                                              : "Preparing…");
        } else if (m_parts.shelf.settle()) {
            m_parts.results->refresh();
        }
    });
    connect(&controller, &ShelfController::stuck, this, [this] {
        m_parts.banner->showMessage(
            "The device has not answered since it was told to stop. If that lasts, close the "
            "window: the next start offers the finished points.");
    });
    connect(parts.form, &ExperimentForm::changed, this, &RunCommands::runIfLive);
    connect(parts.settings, &SettingsForm::changed, this, &RunCommands::runIfLive);
    connect(&parts.side->kernel(), &KernelPanel::runWanted, parts.actions.run, &QAction::trigger);
    connect(&parts.side->runs(), &RunsPanel::repeatWanted, this, &RunCommands::repeatLead);
    connect(parts.actions.run, &QAction::triggered, this, [this] { startFromForm(false); });
    connect(parts.actions.tune, &QAction::triggered, this, [this] { startFromForm(true); });
    connect(parts.actions.stop, &QAction::triggered, this, [this] {
        m_parts.controller.stop();
        if (m_parts.controller.busy()) {
            m_parts.status->showBusy("Stopping after this launch…");
        }
    });
}

void RunCommands::runIfLive() {
    if (m_parts.actions.live->isChecked() && m_parts.devices->currentDevice()) {
        startFromForm(false);
    }
}

void RunCommands::adoptLead() {
    const std::shared_ptr<const RunRecord> lead = m_parts.shelf.lead();
    const Request& request = lead->start.request;
    const Experiment* experiment = windowCatalogue()->find(request.experiment);
    if (!experiment) {
        return;
    }
    m_parts.form->stateOf(*experiment).adopt(request);
    m_parts.form->select(*experiment);
    m_parts.focus.followRun(lead);
    if (!request.source.empty()) {
        m_parts.side->kernel().stopEditing();
        m_parts.side->setCurrentWidget(&m_parts.side->kernel());
        m_parts.banner->showMessage(
            "This run was made with an edited kernel, which has not been run. Read it in the "
            "Kernel tab; until you take it over there, Run uses the original.");
    }
}

void RunCommands::repeatLead() {
    const std::shared_ptr<const RunRecord> lead = m_parts.shelf.lead();
    adoptLead();
    Request request = lead->start.request;
    request.devices.clear();
    for (const DeviceInfo& device : m_parts.devices->chosen()) {
        request.devices.push_back(device.number);
    }
    if (request.source.empty() && !request.devices.empty()) {
        Q_EMIT started();
        start(request);
    }
}

void RunCommands::start(const Request& request) {
    m_tuning = false;
    m_parts.banner->hide();
    m_parts.controller.start(m_parts.devices->currentMachine(), {request});
}

bool RunCommands::hasOriginalOf(const Request& resolved) const {
    const std::shared_ptr<const RunRecord> original = m_parts.shelf.original();
    return original && original->start.request == resolved &&
           std::ranges::equal(original->start.devices, m_parts.devices->chosen(), {},
                              &DeviceInfo::host, &DeviceInfo::host);
}

void RunCommands::startFromForm(bool tune) {
    try {
        Request request = m_parts.form->request();
        request.settings = m_parts.settings->values();
        // Planned here as well, so that a bad value is refused without ending the run under way.
        const Plan plan = planRun(m_parts.form->experiment(), m_parts.devices->chosen(), request);
        std::vector<Request> requests{request};
        m_parts.side->kernel().applyEdit(requests.back());
        requests.back().tune = m_tuning = tune;
        if (!requests.back().source.empty() && !hasOriginalOf(plan.request)) {
            requests.insert(requests.begin(), request);
        }
        Q_EMIT started();
        m_parts.banner->hide();
        m_parts.side->kernel().showFailure({});
        m_parts.controller.start(m_parts.devices->currentMachine(), requests);
    } catch (const InputError& error) {
        m_parts.banner->showMessage(qt(error.what()));
    }
}

void RunCommands::showEvents(const std::vector<Event>& events) {
    for (const Event& event : events) {
        m_parts.shelf.apply(event);
        if (const auto* start = std::get_if<RunStarted>(&event)) {
            m_running = m_parts.shelf.lead();
            if (m_tuning && start->request.source.empty() != m_parts.side->kernel().isEditing()) {
                m_tuning = false;
                m_parts.form->stateOf(windowCatalogue()->named(start->request.experiment))
                    .adoptLaunchShape(m_parts.devices->chosen(), start->request);
                m_parts.form->refresh();
            }
        }
    }
    const Progress& progress = m_parts.controller.progress();
    m_parts.status->showBusy(qt("Measuring " + progress.text()), progress.done(),
                             progress.planned());
    m_parts.results->refresh();
    m_parts.focus.followRun(m_parts.shelf.lead());
    if (std::holds_alternative<RunFinished>(events.back()) && m_running) {
        showEnd(*m_running);
        Q_EMIT finished(std::exchange(m_running, nullptr));
    }
    Q_EMIT progressed();
    // Paint now, while the worker waits, and not later beside its timed launches.
    QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    QApplication::sendPostedEvents(&m_parts.window, QEvent::UpdateRequest);
}

void RunCommands::showEnd(const RunRecord& record) {
    std::string failure = record.end.failure;
    const auto wrong = std::ranges::find(record.points, Status::Wrong, &Point::status);
    if (failure.empty() && wrong != record.points.end()) {
        failure = "At " + placeText(record, *wrong) + ": " + wrong->reason;
    }
    if (!failure.empty()) {
        m_parts.banner->showMessage(qt(failure));
    }
    if (record.isEdited()) {
        m_parts.side->kernel().showFailure(failure, record.end.compilerErrors);
    }
}

} // namespace stridescope
