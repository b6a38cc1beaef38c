#include "ui/state/kernel_edit_model.h"

#include "core/opencl/kernel_text.h"
#include "core/store/drafts.h"
#include "ui/state/strings.h"

namespace stridescope {

KernelEditModel::KernelEditModel(const RequestModel& request) : m_request(request) {
    m_saving.setSingleShot(true);
    m_saving.setInterval(300);
    connect(&m_saving, &QTimer::timeout, this, &KernelEditModel::saveDrafts);
    connect(&request, &RequestModel::experimentChanged, this, [this] {
        Q_EMIT changed();
        setOutcome({});
    });
}

KernelEditModel::~KernelEditModel() {
    const QSignalBlocker nobodyListens(this);
    saveDrafts();
}

std::string KernelEditModel::originalSource() const {
    return editablePart(m_request.experiment().listing.file);
}

bool KernelEditModel::isOwn(const std::string& source) const {
    return m_ran.contains(source) || source == loadDraft(id()) || source == originalSource();
}

void KernelEditModel::beginEditing() {
    const std::string saved = loadDraft(id());
    m_drafts[id()] = {saved.empty() ? originalSource() : saved, saved};
    Q_EMIT changed();
}

void KernelEditModel::setSource(const std::string& source) {
    Draft& draft = m_drafts.at(id());
    if (std::exchange(draft.text, source) == source) {
        return;
    }
    draft.unsaved = true;
    // Not restarted, or steady typing would never be saved.
    if (!m_saving.isActive()) {
        m_saving.start();
    }
    Q_EMIT changed();
}

void KernelEditModel::replaceSource(const std::string& source) {
    saveDrafts();
    try {
        write(id(), source, true);
    } catch (const OutputError& error) {
        Q_EMIT notified(qt(error.what()));
        return;
    }
    m_drafts[id()] = {source, source};
    Q_EMIT changed();
    setOutcome({});
}

void KernelEditModel::stopEditing() {
    saveDrafts();
    m_drafts.erase(id());
    Q_EMIT changed();
    setOutcome({});
}

void KernelEditModel::write(const std::string& experiment, const std::string& text,
                            bool keepEarlier) {
    const std::string aside =
        keepEarlier && loadDraft(experiment) != text ? setDraftAside(experiment) : "";
    saveDraft(experiment, text);
    if (!aside.empty()) {
        Q_EMIT notified("Your earlier text is kept in " + qt(aside) + ".");
    }
}

void KernelEditModel::saveDrafts() {
    m_saving.stop();
    for (auto& [experiment, draft] : m_drafts) {
        try {
            // Another window may have saved its own text meanwhile, which must not be lost.
            if (draft.unsaved) {
                write(experiment, draft.text, loadDraft(experiment) != draft.onDisk);
                draft = {draft.text, draft.text};
            }
        } catch (const OutputError& error) {
            Q_EMIT notified("Your edit could not be backed up, so a crash would lose it. " +
                            qt(error.what()));
        }
    }
}

void KernelEditModel::setTimeoutSeconds(int seconds) {
    m_timeoutSeconds = seconds;
    Q_EMIT changed();
}

void KernelEditModel::applyTo(Request& request) {
    if (!isEditing()) {
        return;
    }
    saveDrafts();
    if (trimmed(source()).empty()) {
        throw InputError("The edited kernel is empty. Start over, or stop editing.");
    }
    request.source = *m_ran.insert(source()).first;
    request.timeoutSeconds = m_timeoutSeconds;
}

void KernelEditModel::setOutcome(RunOutcome outcome) {
    m_outcome = std::move(outcome);
    Q_EMIT outcomeChanged();
}

} // namespace stridescope
