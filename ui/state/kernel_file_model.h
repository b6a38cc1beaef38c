#pragma once

#include "core/language/program.h"
#include "ui/state/message_model.h"
#include "ui/state/request_model.h"
#include "ui/state/task_model.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace stridescope {

/// The text of a kernel file, and where it came from.
struct KernelText {
    std::string name;
    std::string source;
    QString path; ///< Empty for one that has never been saved.
};

/// Throws InputError.
KernelText readKernelText(const QString& path);

/// The one kernel file that is open. Its header is kept as an experiment of the request.
class KernelFileModel : public QObject {
    Q_OBJECT

public:
    KernelFileModel(RequestModel& request, TaskModel& tasks, MessageModel& messages);
    ~KernelFileModel() override;

    /// Whether it is the chosen experiment.
    bool isActive() const { return namesKernelFile(m_request.experiment().id); }
    const std::string& name() const { return m_text.name; }
    const std::string& source() const { return m_text.source; }
    const QString& path() const { return m_text.path; }
    bool isModified() const { return m_text.source != m_onDisk; }
    /// Where the text that has not been saved is kept, or empty.
    QString backupPath() const;

    /// Whether what follows is not yet known of the present text.
    bool isChecking() const { return m_checked != m_text.source; }
    bool lacksHeader() const { return m_lacksHeader; }
    /// The first fault in its header or its code.
    const std::optional<Diagnostic>& error() const { return m_error; }
    /// The lines of each #define that a slider overrules.
    const std::set<int>& overruledLines() const { return m_overruledLines; }
    /// Whether the user has asked for it to run. Until then no slider launches it.
    bool mayRun() const { return m_mayRun; }

    /// Takes the place of the file before it, whose unsaved text stays in its backup.
    void open(KernelText text);
    /// Takes what the user has typed.
    void setSource(const std::string& source);
    /// Throws OutputError.
    void saveAs(const QString& path);
    /// Writes what has not been saved to the backup, as also happens a moment after each change.
    void backUp();
    /// Does not wait for the typing to rest.
    void checkNow();
    /// The user asks for a run. Throws InputError where the file has a fault.
    void prepareToRun();

Q_SIGNALS:
    /// Comes before the request changes to it.
    void opening();
    void opened();
    void changed();
    /// The check of the present text has ended.
    void checked();

private:
    struct Findings;

    static Findings findingsOf(const KernelText& text);
    void check();
    void take(const Findings& findings);
    void watch();
    void noticeOtherEditor();

    RequestModel& m_request;
    TaskModel& m_tasks;
    MessageModel& m_messages;
    KernelText m_text;
    std::string m_onDisk;   ///< As we last read or wrote it.
    std::string m_checked;  ///< The text that the findings are about.
    std::string m_declared; ///< The name and header that the experiment was made from.
    std::string m_backup;   ///< The name of its draft, or empty.
    std::optional<Diagnostic> m_error;
    std::set<int> m_overruledLines;
    bool m_lacksHeader = false;
    bool m_mayRun = false;
    QTimer m_typing;
    QTimer m_settling;
    QFileSystemWatcher m_watcher;
};

} // namespace stridescope
