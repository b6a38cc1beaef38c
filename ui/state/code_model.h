#pragma once

#include "ui/state/document.h"
#include "ui/state/request_model.h"
#include "ui/state/task_model.h"

namespace stridescope {

/// The open documents, one for each experiment at most, and what is known of the chosen one. Only
/// one that declares an experiment of its own is open at a time.
class CodeModel : public QObject {
    Q_OBJECT

public:
    /// What can be told from the text alone.
    struct Findings {
        Source source;
        bool lacksHeader = false;
        bool isProgram = false;          ///< It has `main`, so no header is guessed for it.
        std::optional<Diagnostic> error; ///< The first fault in its header or its code.
        std::set<int> overruledLines;    ///< Those of each #define that a slider overrules.
        SharedExperiment experiment;     ///< Null unless it declares one.
    };

    /// Code that declares its own experiment is opened in `home`, if one is given.
    CodeModel(RequestModel& request, TaskModel& tasks, MessageModel& messages, CodeModel* home);

    /// Null while the chosen experiment runs its own kernels.
    Document* document() const { return m_chosen; }
    /// It is empty where there is no document.
    Source source() const { return m_chosen ? m_chosen->source() : Source(); }
    /// The built-in kernels of the chosen experiment.
    std::string originalText() const;
    /// Whether the findings are not yet those of the present text.
    bool isChecking() const { return m_findings.source != source(); }
    const Findings& findings() const { return m_findings; }

    // Each of these asks first if it would lose text. What is opened does not run until the user
    // asks.

    /// The text of the file at `path`, or else that of `source`. `then` gets the new document.
    void open(Source source, const std::filesystem::path& path = {},
              const std::function<void(Document&)>& then = {});
    /// Edits the draft of the chosen experiment's kernels, or else a copy of them.
    void edit();
    /// Goes back to the original. The draft stays saved.
    void stopEditing();
    /// Puts all text on the disk. Gives the reason if some is not there.
    QString keep();

    /// Does not wait for the typing to rest.
    void checkNow();
    /// The user asks for a run, which gets the code if there is any. Throws InputError where that
    /// has a fault.
    void applyTo(Request& request);
    int timeoutSeconds() const { return m_timeoutSeconds; }
    void setTimeoutSeconds(int seconds) { m_timeoutSeconds = seconds; }

    /// The latest run of the chosen code, until that changes.
    const RunRecord& lastRun() const { return m_lastRun; }
    void setLastRun(const RunRecord& record);

Q_SIGNALS:
    /// Comes before the request changes to an experiment that the code declares.
    void opening();
    void opened();
    void changed();
    /// The check of the present text has ended.
    void checked();
    void lastRunChanged();
    void saveAsWanted();

private:
    static Findings findingsOf(const Source& source);
    void close(const Document* document, const std::function<void()>& then);
    void choose();
    void take(Findings findings);

    RequestModel& m_request;
    TaskModel& m_tasks;
    MessageModel& m_messages;
    CodeModel* m_home;
    std::vector<std::unique_ptr<Document>> m_documents;
    Document* m_chosen = nullptr;
    Findings m_findings;
    std::string m_declared; ///< The name and header that the experiment was made from.
    QTimer m_typing;
    int m_timeoutSeconds = static_cast<int>(Request().timeoutSeconds);
    RunRecord m_lastRun;
};

} // namespace stridescope
