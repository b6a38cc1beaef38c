#pragma once

#include "core/store/drafts.h"
#include "core/system/encoding.h"
#include "ui/state/message_model.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace stridescope {

/// A user's code while it is open, and its file. What is typed is on the disk a moment later: in
/// the file itself if that is one of our drafts, and otherwise in a backup until the user saves.
class Document : public QObject {
    Q_OBJECT

public:
    /// It holds the text of the file if there is one, and otherwise that of `source`. Throws
    /// InputError.
    Document(Source source, std::filesystem::path path, MessageModel& messages);
    ~Document() override;

    const Source& source() const { return m_source; }
    /// Empty for code that has never been saved.
    const std::filesystem::path& path() const { return m_path; }
    bool isModified() const { return m_source.text() != m_saved.text; }

    void setText(const std::string& text);
    /// As setText, but a draft's present text is first kept under another name.
    void replaceText(const std::string& text);
    /// Goes on with text that a window has left behind.
    void restore(const Backup::Abandoned& backup);
    /// Text that has no file yet is in the language that its kernels are marked in.
    void followLanguage();
    void trust() { m_source.setTrusted(true); }

    /// Does not wait for the typing to rest. Gives the reason if the text is still not on the disk.
    QString keep();
    /// Asks first where that would replace another program's text, or damage the file. The name
    /// must be that of a kernel file.
    void saveAs(const std::filesystem::path& path);

Q_SIGNALS:
    void changed();
    void saveAsWanted();

private:
    bool isDraft() const;
    /// Nothing where the file has gone, or cannot be read.
    std::optional<std::string> bytesOnDisk() const;
    /// With the files that it includes, as they are now.
    Source withNeighbours(const Source& source) const;
    void load(const std::string& bytes);
    void write(const std::string& bytes);
    void keepBeside(const std::string& bytes);
    void noticeOtherEditor();
    void askAboutOtherText(const std::string& bytes);

    MessageModel& m_messages;
    Source m_source;
    std::filesystem::path m_path;
    std::string m_bytes;     ///< Of the file, as we last read or wrote it.
    system::Decoded m_saved; ///< What they hold, or the text that it began with.
    Backup m_backup;
    QTimer m_keeping;
    QTimer m_settling;
    QFileSystemWatcher m_watcher;
};

} // namespace stridescope
