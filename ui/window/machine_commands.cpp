#include "ui/window/machine_commands.h"

#include "ui/machines/device_list.h"
#include "ui/state/strings.h"
#include "ui/status/banner.h"
#include "ui/widgets/controls.h"

#include <QAction>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMainWindow>
#include <QPushButton>

namespace stridescope {

MachineCommands::MachineCommands(Parts& parts) : QObject(&parts.window), m_parts(parts) {
    ShelfController& controller = parts.controller;
    controller.addMachine({});
    parts.actions.disconnect->setEnabled(false);
    connect(&controller, &ShelfController::devicesFound, this, &MachineCommands::join);
    connect(&controller, &ShelfController::machineSaid, this, &MachineCommands::showWaiting);
    connect(&controller, &ShelfController::machineFailed, this,
            [this](int machine, const QString& reason) {
                join(machine, {.problems = {reason.toStdString()}});
                m_parts.banner->showMessage(reason, {{"Try again…", [this] { ask(); }}});
            });
    connect(&controller, &ShelfController::deviceMeasured, this,
            [this](int machine, const DeviceInfo& device) {
                m_parts.devices->updateDevice(machine, device);
                Q_EMIT changed(false);
            });
    connect(parts.actions.addRemote, &QAction::triggered, this, &MachineCommands::ask);
    connect(parts.actions.disconnect, &QAction::triggered, this, [this] {
        while (!m_remote.empty()) {
            drop(*m_remote.begin());
        }
        m_parts.banner->hide();
    });
}

void MachineCommands::ask() {
    auto* dialog = new QDialog(&m_parts.window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Add remote machine");
    dialog->setObjectName("remote-dialog");
    // What was typed before in this window. No file supplies a command, not even our settings.
    auto* command = new QLineEdit(qt(m_last.via));
    auto* program = new QLineEdit(qt(m_last.program));
    command->setObjectName("via");
    command->setPlaceholderText("ssh gpu-node");
    program->setObjectName("remote-program");
    QLabel* help = plainLabel("remote-help");
    help->setText(
        "The command starts the program on the other machine, and stays connected. Examples:\n\n   "
        " ssh gpu-node\n    srun --gpus=1\n    ssh login.cluster srun --gpus=1\n\nThere is no "
        "terminal here to type a password in, so use a key, or a connection that is already open.");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QPushButton* go = buttons->button(QDialogButtonBox::Ok);
    go->setText("Connect");
    go->setEnabled(!command->text().isEmpty());
    auto* form = new QFormLayout(dialog);
    form->addRow("&Command", command);
    form->addRow("&Remote program", program);
    form->addRow(help);
    form->addRow(buttons);
    dialog->resize(480, dialog->heightForWidth(480));
    connect(command, &QLineEdit::textChanged, go,
            [go](const QString& text) { go->setEnabled(!text.trimmed().isEmpty()); });
    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this, [=, this] {
        connectTo(
            {command->text().trimmed().toStdString(), program->text().trimmed().toStdString()});
    });
    dialog->open();
}

void MachineCommands::connectTo(const Route& route) {
    m_last = route;
    if (route.isRemote()) {
        const int machine = m_parts.controller.addMachine(route);
        m_remote.insert(machine);
        m_parts.actions.disconnect->setEnabled(true);
        showWaiting(machine, {});
    }
}

void MachineCommands::showWaiting(int machine, const QString& said) {
    if (m_remote.contains(machine)) {
        m_parts.banner->showMessage(("Connecting through " +
                                     qt(inQuotes(m_parts.controller.routeOf(machine).via)) + "…\n" +
                                     said.section('\n', -3))
                                        .trimmed(),
                                    {{"Cancel", [this, machine] { drop(machine); }}});
    }
}

void MachineCommands::join(int machine, const DeviceList& list) {
    const bool remote = m_remote.contains(machine);
    if (remote && list.devices.empty()) {
        drop(machine);
        m_parts.banner->showMessage("On the remote machine: " + qt(noDeviceAdvice(list)));
        return;
    }
    m_looked = m_looked || !remote;
    m_parts.devices->addMachine(
        machine, list, remote ? "" : m_parts.preferences.value("device").toString().toStdString());
    if (remote) {
        m_parts.banner->hide();
    }
    if (list.devices.empty()) {
        m_parts.banner->showMessage((m_parts.banner->text() + "\n" + qt(noDeviceAdvice(list)) +
                                     "\nLessons and recordings work without one.")
                                        .trimmed());
    }
    Q_EMIT changed(true);
}

void MachineCommands::drop(int machine) {
    m_remote.erase(machine);
    m_parts.actions.disconnect->setEnabled(!m_remote.empty());
    m_parts.controller.removeMachine(machine);
    m_parts.devices->removeMachine(machine);
    Q_EMIT changed(false);
}

} // namespace stridescope
