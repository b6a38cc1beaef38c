#include "ui/state/kernel_file_model.h"

#include "core/experiments/file/file_experiment.h"
#include "core/language/proposal.h"
#include "core/store/drafts.h"
#include "core/system/encoding.h"
#include "core/system/files.h"
#include "ui/state/strings.h"

#include <QFileInfo>

namespace stridescope {
namespace {

/// Text that has no file yet is in the language that its kernels are marked in.
std::string nameFor(const KernelText& text) {
    const auto holds = [&](const char* word) {
        return text.source.find(word) != std::string::npos;
    };
    const bool isKnown = !text.path.isEmpty() || (!holds("__global__") && !holds("kernel void"));
    return isKnown
               ? text.name
               : text.name.substr(0, text.name.size() - 2) + (holds("__global__") ? "cu" : "cl");
}

} // namespace

KernelText readKernelText(const QString& path) {
    const QFileInfo file(path);
    std::string source = parsedFile(path.toStdString(), [](std::string_view bytes) {
        std::string text = system::decodedText(bytes);
        checkSourceSize(text);
        return text;
    });
    return {file.fileName().toStdString(), source, file.absoluteFilePath()};
}

struct KernelFileModel::Findings {
    KernelText text;
    std::string header;
    SharedExperiment experiment; ///< Null where the header is missing or has a fault.
    std::optional<Diagnostic> error;
    std::set<int> overruledLines;
};

KernelFileModel::KernelFileModel(RequestModel& request, TaskModel& tasks, MessageModel& messages)
    : m_request(request), m_tasks(tasks), m_messages(messages) {
    for (QTimer* timer : {&m_typing, &m_settling}) {
        timer->setSingleShot(true);
        timer->setInterval(200);
    }
    connect(&m_typing, &QTimer::timeout, this, &KernelFileModel::check);
    // An editor may save in several steps, or by putting a new file in the place of the old one.
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, [this] { m_settling.start(); });
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this,
            [this] { m_settling.start(); });
    connect(&m_settling, &QTimer::timeout, this, &KernelFileModel::noticeOtherEditor);
    connect(&request, &RequestModel::experimentChanged, this, &KernelFileModel::changed);
}

KernelFileModel::~KernelFileModel() {
    const QSignalBlocker nobodyListens(m_messages);
    backUp();
}

QString KernelFileModel::backupPath() const {
    return m_backup.empty() ? QString() : QString::fromStdString(draftPath(m_backup).string());
}

void KernelFileModel::open(KernelText text) {
    backUp();
    const QString earlier = backupPath();
    Q_EMIT opening();
    m_text = std::move(text);
    m_text.name = nameFor(m_text);
    m_onDisk = m_text.source;
    m_backup.clear();
    m_declared.clear();
    m_mayRun = false;
    watch();
    take(findingsOf(m_text));
    Q_EMIT opened();
    if (!earlier.isEmpty() && earlier != m_text.path) {
        m_messages.show("The text that you had not saved is kept in " + earlier + ".");
    }
}

void KernelFileModel::setSource(const std::string& source) {
    if (std::exchange(m_text.source, source) != source) {
        m_typing.start();
        Q_EMIT changed();
    }
}

KernelFileModel::Findings KernelFileModel::findingsOf(const KernelText& text) {
    Findings findings{text, headerText(text.source)};
    findings.text.name = nameFor(text);
    try {
        checkSourceSize(text.source);
        if (findings.header.empty() && !trimmed(text.source).empty()) {
            // Only to find what would keep a header from being proposed.
            proposeHeader(text.source, languageOf(findings.text.name));
        } else if (!findings.header.empty()) {
            findings.experiment = fileExperiment(findings.text.name, text.source);
            checkKernelFile(findings.text.name, text.source);
            Macros macros;
            const Header header = parseHeader(text.source);
            const std::vector<std::int64_t> values = valuesAt(header, withDefaults(header, {}), {});
            for (std::size_t i = 0; i < values.size(); ++i) {
                if (isMacroName(header.names[i])) {
                    macros.set(header.names[i], values[i]);
                }
            }
            findings.overruledLines =
                Preprocessor(text.source, languageOf(findings.text.name), macros).overruledLines();
        }
    } catch (const SourceError& error) {
        findings.error = error.place;
    } catch (const InputError& error) {
        findings.error = Diagnostic{.message = error.what()};
    }
    return findings;
}

void KernelFileModel::check() {
    backUp();
    m_tasks.start({}, this, [this, text = m_text](const Task&) {
        return [this, findings = findingsOf(text)] {
            if (findings.text.source == m_text.source && isActive()) {
                take(findings);
            }
        };
    });
}

void KernelFileModel::take(const Findings& findings) {
    const bool isRenamed = std::exchange(m_text.name, findings.text.name) != findings.text.name;
    m_checked = m_text.source;
    m_lacksHeader = findings.header.empty();
    m_error = findings.error;
    m_overruledLines = findings.overruledLines;
    // The sliders stay while a header is half typed.
    const std::string declaration = m_text.name + (findings.experiment ? findings.header : "");
    if ((findings.experiment || m_lacksHeader || isRenamed || m_declared.empty()) &&
        std::exchange(m_declared, declaration) != declaration) {
        m_request.setFile(findings.experiment ? findings.experiment
                                              : headerlessExperiment(m_text.name));
    }
    Q_EMIT changed();
    Q_EMIT checked();
}

void KernelFileModel::checkNow() {
    if (isChecking()) {
        m_typing.stop();
        backUp();
        take(findingsOf(m_text));
    }
}

void KernelFileModel::prepareToRun() {
    checkNow();
    if (m_error) {
        throw SourceError(m_error->at.line, m_error->message);
    }
    if (m_lacksHeader) {
        throw InputError("This file cannot run until it has a header. Choose \"Propose a header\" "
                         "on the Code page.");
    }
    m_mayRun = true;
}

void KernelFileModel::backUp() {
    try {
        if (isModified() && !trimmed(m_text.source).empty()) {
            m_backup = m_backup.empty() || languageOf(m_backup) != languageOf(m_text.name)
                           ? unusedDraftName(m_text.name)
                           : m_backup;
            saveDraft(m_backup, m_text.source);
        } else if (!m_backup.empty()) {
            QFile::remove(backupPath());
            m_backup.clear();
        }
    } catch (const OutputError& error) {
        m_messages.show("Your text could not be backed up, so a crash would lose it. " +
                        qt(error.what()));
    }
}

void KernelFileModel::saveAs(const QString& path) {
    if (!namesKernelFile(path.toStdString())) {
        throw OutputError(
            "The name of a kernel file must end in .cu for CUDA, or in .cl for OpenCL.");
    }
    writeFile(path.toStdString(), m_text.source);
    m_text.path = QFileInfo(path).absoluteFilePath();
    m_text.name = QFileInfo(path).fileName().toStdString();
    m_onDisk = m_text.source;
    backUp();
    watch();
    m_declared = m_request.experiment().id == m_text.name ? m_declared : "";
    take(findingsOf(m_text));
}

void KernelFileModel::watch() {
    if (const QStringList watched = m_watcher.files() + m_watcher.directories(); !watched.empty()) {
        m_watcher.removePaths(watched);
    }
    if (!m_text.path.isEmpty()) {
        m_watcher.addPaths({m_text.path, QFileInfo(m_text.path).absolutePath()});
    }
}

void KernelFileModel::noticeOtherEditor() {
    watch();
    std::string found;
    try {
        found = readKernelText(m_text.path).source;
    } catch (const InputError&) {
        // It has gone, or is half written. The editor still has its text.
        return;
    }
    const bool wasModified = isModified();
    if (std::exchange(m_onDisk, found) == found) {
        return;
    }
    if (!wasModified || found == m_text.source) {
        setSource(found);
        return;
    }
    const auto load = [this, path = m_text.path] {
        if (path == m_text.path) {
            open({m_text.name, m_onDisk, path});
        }
    };
    m_messages.show("Another program has changed " + qt(m_text.name) +
                        ", and you have changes here that are not saved.",
                    {{"Load the other program's text", load}, {"Keep mine", [] {}}});
}

} // namespace stridescope
