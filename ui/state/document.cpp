#include "ui/state/document.h"

#include "core/compile/source_files.h"
#include "core/program/project_files.h"
#include "ui/state/strings.h"

#include <QFile>
#include <QPointer>
#include <span>

namespace stridescope {

Document::Document(Source source, std::filesystem::path path, MessageModel& messages)
    : m_messages(messages), m_source(std::move(source)), m_path(std::move(path)),
      m_saved{m_source.text()} {
    if (std::error_code ignored; std::filesystem::exists(m_path, ignored)) {
        parsedFile(m_path, [this](const std::string& bytes) { load(bytes); });
    }
    for (QTimer* timer : {&m_keeping, &m_settling}) {
        timer->setSingleShot(true);
        timer->setInterval(200);
    }
    connect(&m_keeping, &QTimer::timeout, this, [this] {
        if (const QString problem = keep(); !problem.isEmpty()) {
            m_messages.show(problem);
        }
    });
    // An editor may save in several steps, or by putting a new file in the place of the old one.
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, [this] { m_settling.start(); });
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this,
            [this] { m_settling.start(); });
    connect(&m_settling, &QTimer::timeout, this, &Document::noticeOtherEditor);
    noticeOtherEditor();
}

Document::~Document() {
    // Its owner may be half destroyed.
    blockSignals(true);
    const QSignalBlocker nobodyListens(m_messages);
    keep();
}

bool Document::isDraft() const {
    return liesIn(m_path, draftFolder());
}

std::optional<std::string> Document::bytesOnDisk() const {
    try {
        return readFile(m_path, 4 * limits::sourceBytes);
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void Document::load(const std::string& bytes) {
    m_saved = system::decoded(bytes);
    const Source plain = unpacked(m_source.withText(m_saved.text));
    m_source = plain.withText(m_source.text());
    m_saved.text = plain.text();
    m_bytes = bytes;
    setText(m_saved.text);
}

Source Document::withNeighbours(const Source& source) const {
    // Drafts share a folder, and have nothing to do with each other.
    return m_path.empty() || isDraft() ? source : withIncludedFiles(source, m_path.parent_path());
}

void Document::setText(const std::string& text) {
    if (text != m_source.text()) {
        const std::size_t files = m_source.files().size();
        m_source = withNeighbours(m_source.withText(text));
        if (m_source.files().size() != files) {
            m_settling.start();
        }
        // Not restarted, or steady typing would never be kept.
        if (!m_keeping.isActive()) {
            m_keeping.start();
        }
        Q_EMIT changed();
    }
}

void Document::followLanguage() {
    const bool isCuda = m_source.text().find("__global__") != std::string::npos;
    const Language language = isCuda ? Language::Cuda : Language::OpenCl;
    if (m_path.empty() && language != m_source.language() &&
        (isCuda || m_source.text().find("kernel void") != std::string::npos)) {
        m_source = {m_source.name().substr(0, m_source.name().rfind('.')) + endingOf(language),
                    m_source.text()};
        m_source.setTrusted(false);
    }
}

void Document::keepBeside(const std::string& bytes) {
    const std::filesystem::path draft = isDraft() ? m_path : draftFolder() / m_source.name();
    makeFolder(draft.parent_path());
    m_messages.show("Your earlier text is kept in " + qt(keepCopy(draft, bytes).string()) + ".");
}

void Document::replaceText(const std::string& text) {
    try {
        if (text != m_source.text() && (isModified() || !m_bytes.empty())) {
            keepBeside(m_source.text());
        }
        setText(text);
    } catch (const OutputError& error) {
        m_messages.show("Your text stays, because no copy of it could be kept. " +
                        qt(error.what()));
    }
}

void Document::restore(const Backup::Abandoned& backup) {
    const std::string text = readFile(backup.path);
    if (Backup taken; taken.claim(backup.path)) {
        m_backup = std::move(taken);
    }
    setText(text);
}

void Document::write(const std::string& bytes) {
    writeFile(m_path, bytes);
    m_bytes = bytes;
    m_saved.text = m_source.text();
    m_backup.discard();
    m_settling.start();
    Q_EMIT changed();
}

QString Document::keep() {
    m_keeping.stop();
    try {
        if (!isModified() || (!isDraft() && trimmed(m_source.text()).empty())) {
            m_backup.discard();
        } else if (!isDraft()) {
            m_backup.write(m_source.name(), m_path, m_source.text());
        } else {
            const File lock = lockedFolder(m_path.parent_path());
            // Another window may have saved its own text meanwhile.
            if (const std::string found = bytesOnDisk().value_or(m_bytes); found != m_bytes) {
                keepBeside(found);
            }
            write(m_source.text());
        }
        return {};
    } catch (const OutputError& error) {
        return "What you have typed in " + qt(m_source.name()) +
               " cannot be kept on the disk, so it would be lost. " + qt(error.what());
    }
}

void Document::saveAs(const std::filesystem::path& path) {
    std::error_code ignored;
    const bool isSame = path == m_path || std::filesystem::equivalent(path, m_path, ignored);
    if (const std::string found = bytesOnDisk().value_or(m_bytes); isSame && found != m_bytes) {
        askAboutOtherText(found);
        return;
    }
    const std::optional<std::string> bytes =
        system::encoded(m_source.text(), isSame ? m_saved.encoding : system::Encoding());
    if (!bytes || (isSame && !m_saved.isExact)) {
        m_messages.show(
            qt(m_source.name() + " was read as " + m_saved.encoding.name +
               ", which cannot hold all of this text, so saving would damage the file."),
            {{"Save a copy in UTF-8…", [self = QPointer(this)] {
                  if (self) {
                      Q_EMIT self->saveAsWanted();
                  }
              }}});
        return;
    }
    try {
        if (!isSame) {
            checkWritable(path);
            m_path = path;
            const bool isTrusted = m_source.isTrusted();
            m_source = {path.filename().string(), m_source.text()};
            m_source.setTrusted(isTrusted);
            m_saved = {};
        }
        write(*bytes);
        m_messages.clear(MessageModel::Topic::OtherEditor);
        m_messages.confirm("Wrote " + qt(path.string()));
    } catch (const OutputError& error) {
        m_messages.show(qt(error.what()));
    }
}

void Document::noticeOtherEditor() {
    if (m_path.empty()) {
        return;
    }
    if (Source now = withNeighbours(m_source); now != m_source) {
        m_source = std::move(now);
        Q_EMIT changed();
    }
    std::vector<std::filesystem::path> paths{m_path, m_path.parent_path()};
    for (const Source::File& file : std::span(m_source.files()).subspan(1)) {
        paths.push_back(m_path.parent_path() / file.name);
    }
    for (const std::filesystem::path& watched : paths) {
        if (const QString name = QString::fromStdString(watched.string());
            QFile::exists(name) && !(m_watcher.files() + m_watcher.directories()).contains(name)) {
            m_watcher.addPath(name);
        }
    }
    try {
        const std::string found = bytesOnDisk().value_or(m_bytes);
        if (found != m_bytes && (!isModified() || system::decodedText(found) == m_source.text())) {
            load(found);
        } else if (found != m_bytes && !isDraft()) {
            askAboutOtherText(found);
        }
    } catch (const InputError&) {
        // It is half written. The editor still has its text.
        return;
    }
}

void Document::askAboutOtherText(const std::string& bytes) {
    const QPointer<Document> self(this);
    const auto takeTheirs = [self] {
        if (self) {
            // With no changes of its own, it follows the file.
            self->replaceText(self->m_saved.text);
            self->noticeOtherEditor();
        }
    };
    const auto takeMine = [self, bytes] {
        if (self) {
            self->m_bytes = bytes;
            self->saveAs(std::filesystem::path(self->m_path));
        }
    };
    m_messages.show(
        "Another program has changed " + qt(m_source.name()) +
            ", and you have changes here that are not saved.",
        {{"Load the other program's text", takeTheirs}, {"Replace it with mine", takeMine}},
        MessageModel::Topic::OtherEditor);
}

} // namespace stridescope
