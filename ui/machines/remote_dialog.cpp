#include "ui/machines/remote_dialog.h"

#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace stridescope {

void askForRemoteMachine(MachineModel& machines, QWidget* parent) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Add remote machine");
    dialog->setObjectName("remote-dialog");
    // What was typed before in this window. No file supplies a command, not even our settings.
    auto* command = new QLineEdit(qt(machines.lastRoute().via));
    auto* program = new QLineEdit(qt(machines.lastRoute().program));
    command->setObjectName("via");
    command->setPlaceholderText("ssh gpu-node");
    program->setObjectName("remote-program");
    QLabel* help = plainLabel("remote-help");
    help->setText(
        "Give a command that starts a program on the other machine. For example:\n\n    ssh "
        "gpu-node\n    srun --gpus=1\n    ssh login.cluster srun --gpus=1\n\nYou cannot type a "
        "password here, so use an SSH key, or a connection that is already open.");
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
    QObject::connect(command, &QLineEdit::textChanged, go,
                     [go](const QString& text) { go->setEnabled(!text.trimmed().isEmpty()); });
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, dialog, [=, &machines] {
        machines.connectTo(
            {command->text().trimmed().toStdString(), program->text().trimmed().toStdString()});
    });
    dialog->open();
}

} // namespace stridescope
