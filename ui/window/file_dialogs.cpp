#include "ui/window/file_dialogs.h"

#include "core/system/files.h"

#include <QFileDialog>

namespace stridescope {
namespace {

constexpr const char* kernelFilter = "CUDA and OpenCL kernels (*.cu *.cuh *.cl *.cu.txt *.cl.txt)";

} // namespace

FileDialogs::FileDialogs(QWidget& window, Preferences& preferences, TaskModel& tasks,
                         MessageModel& messages)
    : m_window(window), m_preferences(preferences), m_tasks(tasks), m_messages(messages) {}

QFileDialog* FileDialogs::makeDialog(const QString& title, const QString& filter, QWidget* parent) {
    auto* dialog = new QFileDialog(parent ? parent : &m_window, title,
                                   m_preferences.get(preference::folder), filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    return dialog;
}

void FileDialogs::askToOpen(const std::function<void(const QStringList&)>& open) {
    QFileDialog* dialog = makeDialog("Open runs, a figure, a lesson, an exercise or a kernel",
                                     "All Stridescope files (*.json *.jsonl *.csv "
                                     "*.tsv *.txt *.md *.cu *.cuh *.cl);;All files (*)");
    dialog->setFileMode(QFileDialog::ExistingFiles);
    showForPaths(dialog, open);
}

void FileDialogs::askToOpenKernel(const std::function<void(const QStringList&)>& open) {
    QFileDialog* dialog = makeDialog("Open a kernel file", kernelFilter);
    dialog->setFileMode(QFileDialog::ExistingFile);
    showForPaths(dialog, open);
}

void FileDialogs::askToOpenFolder(const std::function<void(const QStringList&)>& open) {
    QFileDialog* dialog = makeDialog("Open the folder of a program", {});
    dialog->setFileMode(QFileDialog::Directory);
    showForPaths(dialog, open);
}

void FileDialogs::askForKernelPath(const QString& name,
                                   const std::function<void(const QString&)>& save) {
    QFileDialog* dialog = makeDialog("Save the kernel file", kernelFilter);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(QFileInfo(name).suffix());
    dialog->selectFile(QFileInfo(name).fileName());
    showForPaths(dialog, [save](const QStringList& paths) { save(paths.value(0)); });
}

void FileDialogs::showForPaths(QFileDialog* dialog,
                               const std::function<void(const QStringList&)>& open) {
    connect(dialog, &QFileDialog::filesSelected, this, [this, open](const QStringList& paths) {
        m_preferences.set(preference::folder, QFileInfo(paths.value(0)).absolutePath());
        open(paths);
    });
    dialog->open();
}

void FileDialogs::askToSave(const QString& title, const QString& name, const QString& endings,
                            const Writer& write, QWidget* parent,
                            const std::function<void(const QString&)>& then) {
    const QString ending = endings.section(' ', 0, 0);
    QFileDialog* dialog = makeDialog(
        title,
        QString("%1 (*.%2)")
            .arg(endings.toUpper().replace(' ', ", "), QString(endings).replace(' ', " *.")),
        parent);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(ending);
    dialog->selectFile(QFileInfo(name).fileName() + "." + ending);
    connect(dialog, &QFileDialog::fileSelected, this, [this, write, then](const QString& path) {
        m_tasks.start("Writing the file…", this, [this, write, then, path](const Task& task) {
            write(path, task);
            return [this, then, path] {
                m_preferences.set(preference::folder, QFileInfo(path).absolutePath());
                m_messages.confirm("Wrote " + path);
                if (then) {
                    then(path);
                }
            };
        });
    });
    dialog->open();
}

void FileDialogs::askToSaveText(const QString& title, const QString& name, const QString& ending,
                                const std::function<std::string()>& text) {
    askToSave(title, name, ending, [text](const QString& path, const Task& task) {
        const std::string content = text();
        task.setProgress(0.9);
        writeFile(path.toStdString(), content);
    });
}

} // namespace stridescope
