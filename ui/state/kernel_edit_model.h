#pragma once

#include "ui/state/request_model.h"

#include <QTimer>
#include <set>

namespace stridescope {

/// What the last run of the user's code, an edit or a kernel file, had to say about that code.
struct RunOutcome {
    std::string failure;
    std::vector<Diagnostic> errors;
    std::optional<WrongMap> map;
    std::string printed;
};

/// The user's edits of the kernels. All of it is about the experiment that is chosen; the others
/// keep their edits meanwhile.
class KernelEditModel : public QObject {
    Q_OBJECT

public:
    explicit KernelEditModel(const RequestModel& request);
    ~KernelEditModel() override;

    bool isEditing() const { return m_drafts.contains(id()); }
    /// Only while editing.
    const std::string& source() const { return m_drafts.at(id()).text; }
    std::string originalSource() const;
    /// False for code that came in a file, and that the user has not taken over.
    bool isOwn(const std::string& source) const;

    /// Edits the saved draft, or else a copy of the original.
    void beginEditing();
    /// Takes what the user has typed. It is saved a moment later.
    void setSource(const std::string& source);
    /// Edits other text. The saved draft is kept under another name.
    void replaceSource(const std::string& source);
    /// Goes back to the original. The draft stays saved.
    void stopEditing();

    int timeoutSeconds() const { return m_timeoutSeconds; }
    void setTimeoutSeconds(int seconds);

    /// Puts the edit into a request, if there is one. Throws InputError for an empty one.
    void applyTo(Request& request);

    const RunOutcome& outcome() const { return m_outcome; }
    void setOutcome(RunOutcome outcome);

Q_SIGNALS:
    void changed();
    void outcomeChanged();
    void notified(const QString& message);

private:
    struct Draft {
        std::string text;
        std::string onDisk; ///< As we last read or wrote it.
        bool unsaved = false;
    };

    const std::string& id() const { return m_request.experiment().id; }
    void saveDrafts();
    void write(const std::string& experiment, const std::string& text, bool keepEarlier);

    const RequestModel& m_request;
    std::map<std::string, Draft> m_drafts;
    std::set<std::string> m_ran;
    QTimer m_saving;
    int m_timeoutSeconds = static_cast<int>(Request().timeoutSeconds);
    RunOutcome m_outcome;
};

} // namespace stridescope
