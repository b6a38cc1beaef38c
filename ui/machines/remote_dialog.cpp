#include "ui/machines/remote_dialog.h"

#include "core/execute/remote_start.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <fmt/format.h>

#include <QCheckBox>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace stridescope {

void askForRemoteMachine(MachineModel& machines, QWidget* parent) {
    // What was typed before in this window. No file supplies a command, not even our settings.
    const Route& proposed = machines.lastRoute();
    const bool mayCopy = !portableProgram().empty();
    auto* dialog = named(new QDialog(parent), "remote-dialog");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Add remote machine");
    auto* command = named(new QLineEdit(qt(proposed.via)), "via");
    command->setPlaceholderText("ssh gpu-node");
    auto* program = named(new QLineEdit(qt(proposed.program)), "remote-program");
    auto* copies = new QCheckBox("Copy &Stridescope there, and use that copy", dialog);
    copies->setObjectName("copy-program");
    copies->setToolTip("It is one file, which goes into .cache/stridescope in your home folder.");
    QObject::connect(copies, &QCheckBox::toggled, program, &QWidget::setDisabled);
    copies->setChecked(mayCopy && proposed.copiesProgram);
    copies->setVisible(mayCopy);
    auto* buttons = dialogButtons(dialog, QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QPushButton* go = buttons->button(QDialogButtonBox::Ok);
    go->setText("Connect");
    go->setEnabled(!command->text().isEmpty());
    auto* form = new QFormLayout(dialog);
    form->addRow("&Command", command);
    form->addRow("&Remote program", program);
    form->addRow(QString(), copies);
    form->addRow(plainLabel(
        "remote-help",
        "Give a command that starts a program on the other machine. For example:\n\n    ssh "
        "gpu-node\n    srun --gpus=1\n    ssh login.cluster srun --gpus=1\n\nYou cannot type a "
        "password here, so use an SSH key."));
    form->addRow(buttons);
    dialog->resize(480, dialog->heightForWidth(480));
    QObject::connect(command, &QLineEdit::textChanged, go,
                     [go](const QString& text) { go->setEnabled(!text.trimmed().isEmpty()); });
    QObject::connect(dialog, &QDialog::accepted, dialog, [=, &machines] {
        machines.connectTo({.via = command->text().trimmed().toStdString(),
                            .program = program->text().trimmed().toStdString(),
                            .copiesProgram = copies->isChecked()});
    });
    dialog->open();
}

} // namespace stridescope
