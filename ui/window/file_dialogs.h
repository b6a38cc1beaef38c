#pragma once

#include "ui/state/message_model.h"
#include "ui/state/preferences.h"
#include "ui/state/task_model.h"

class QFileDialog;
class QWidget;

namespace stridescope {

/// Asks where to open and save, and remembers the folder.
class FileDialogs : public QObject {
public:
    /// Runs in the background, so it must hold copies of what it writes.
    using Writer = std::function<void(const QString& path, const Task&)>;

    FileDialogs(QWidget& window, Preferences& preferences, TaskModel& tasks,
                MessageModel& messages);

    void askToOpen(const std::function<void(const QStringList&)>& open);
    void askToOpenKernel(const std::function<void(const QStringList&)>& open);
    void askToOpenFolder(const std::function<void(const QStringList&)>& open);
    /// Only asks. `save` is called on the window's thread.
    void askForKernelPath(const QString& name, const std::function<void(const QString&)>& save);
    /// `endings` are separated by blanks, and the first is the default. The dialog belongs to
    /// `parent`, or else to the window. `then` is called on the window's thread once the file is
    /// written.
    void askToSave(const QString& title, const QString& name, const QString& endings,
                   const Writer& write, QWidget* parent = nullptr,
                   const std::function<void(const QString&)>& then = {});
    /// `text` is called in the background.
    void askToSaveText(const QString& title, const QString& name, const QString& ending,
                       const std::function<std::string()>& text);

private:
    void showForPaths(QFileDialog* dialog, const std::function<void(const QStringList&)>& open);
    QFileDialog* makeDialog(const QString& title, const QString& filter, QWidget* parent = nullptr);

    QWidget& m_window;
    Preferences& m_preferences;
    TaskModel& m_tasks;
    MessageModel& m_messages;
};

} // namespace stridescope
