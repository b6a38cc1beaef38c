#include "ui/state/code_model.h"

#include "core/compile/compiler.h"
#include "core/language/outline.h"
#include "core/language/plain_code.h"
#include "core/opencl/kernel_text.h"
#include "core/program/project_files.h"
#include "ui/state/strings.h"

namespace stridescope {

CodeModel::CodeModel(RequestModel& request, TaskModel& tasks, MessageModel& messages,
                     CodeModel* home)
    : m_request(request), m_tasks(tasks), m_messages(messages), m_home(home) {
    m_typing.setSingleShot(true);
    m_typing.setInterval(200);
    connect(&m_typing, &QTimer::timeout, this, [this] {
        if (m_chosen) {
            m_chosen->followLanguage();
        }
        m_tasks.start({}, this, [this, typed = source()](const Task&) {
            return [this, findings = findingsOf(typed)] {
                if (findings.source == source() && isChecking()) {
                    take(findings);
                }
            };
        });
    });
    connect(&request, &RequestModel::experimentChanged, this, &CodeModel::choose);
}

std::string CodeModel::originalText() const {
    return editablePart(m_request.experiment().listing.file);
}

void CodeModel::choose() {
    const auto found =
        std::ranges::find(m_documents, m_request.experiment().id,
                          [](const auto& each) { return each->source().experiment(); });
    m_chosen = found == m_documents.end() ? nullptr : found->get();
    if (isChecking()) {
        take(findingsOf(source()));
    }
    setLastRun({});
}

void CodeModel::close(const Document* document, const std::function<void()>& then) {
    const auto goOn = [this, document, then] {
        if (std::erase_if(m_documents, [&](const auto& each) { return each.get() == document; }) >
                0 &&
            m_chosen == document) {
            m_chosen = nullptr;
        }
        then();
    };
    const auto found = std::ranges::find(m_documents, document, &std::unique_ptr<Document>::get);
    if (const QString problem = found == m_documents.end() ? "" : (*found)->keep();
        problem.isEmpty()) {
        goOn();
    } else {
        m_messages.show(problem + " Make room on the disk, or copy the text to another program.",
                        {{"Lose it and go on", goOn}});
    }
}

void CodeModel::open(Source source, const std::filesystem::path& path,
                     const std::function<void(Document&)>& then) {
    const std::string original = source.original();
    if (m_home && original.empty()) {
        m_home->open(source, path, then);
        return;
    }
    const auto earlier = std::ranges::find(
        m_documents, original, [](const auto& each) { return each->source().original(); });
    source.setTrusted(false);
    close(earlier == m_documents.end() ? nullptr : earlier->get(), [=, this] {
        try {
            const std::filesystem::path file =
                original.empty() ? path : draftFolder() / (original + ".cl");
            Document& added =
                *m_documents.emplace_back(std::make_unique<Document>(source, file, m_messages));
            if (original.empty()) {
                Q_EMIT opening();
                m_declared.clear();
            }
            if (then) {
                then(added);
            }
            connect(&added, &Document::saveAsWanted, this, &CodeModel::saveAsWanted);
            connect(&added, &Document::changed, this, [this] {
                m_typing.start();
                Q_EMIT changed();
            });
            m_chosen = &added;
            added.followLanguage();
            take(findingsOf(added.source()));
            Q_EMIT opened();
        } catch (const InputError& error) {
            m_messages.show(qt(error.what()));
            choose();
        }
    });
}

void CodeModel::edit() {
    open({m_request.experiment().id, originalText()}, {}, &Document::trust);
}

void CodeModel::stopEditing() {
    close(m_chosen, [this] { choose(); });
}

QString CodeModel::keep() {
    QString problem;
    for (const std::unique_ptr<Document>& document : m_documents) {
        problem += document->keep();
    }
    return problem;
}

CodeModel::Findings CodeModel::findingsOf(const Source& source) {
    Findings findings{source};
    // The simulator finds the faults of code that a built-in experiment launches.
    if (!source.original().empty() || source.name().empty()) {
        return findings;
    }
    try {
        source.checkSize();
        findings.lacksHeader = !hasHeader(source.text());
        findings.isProgram = source.language() == Language::Cuda && isWholeProgram(source.text());
        if (findings.lacksHeader && !findings.isProgram && !trimmed(source.text()).empty()) {
            // Only to find what would keep a header from being proposed.
            proposeHeader(source);
        } else if (!findings.lacksHeader) {
            findings.experiment = fileExperiment(source);
            const Header& header = findings.experiment->file->header;
            std::vector<std::string> macros = header.names;
            std::erase_if(macros, std::not_fn(isMacroName));
            const FileOutline outline(plainCode(source.text()));
            for (const Directive& directive : outline.directives()) {
                if (isOverruled(directive, macros)) {
                    findings.overruledLines.insert(directive.tokens.front().line);
                }
            }
        }
    } catch (const SourceError& error) {
        findings.error = error.place;
    } catch (const InputError& error) {
        findings.error = {.message = error.what()};
    }
    if (findings.error) {
        findings.error->at.file = source.name();
    }
    return findings;
}

void CodeModel::take(Findings findings) {
    m_findings = std::move(findings);
    if (const std::string id = m_findings.source.experiment();
        m_chosen && m_findings.source.original().empty()) {
        const SharedExperiment declared = m_findings.experiment;
        const std::string declaration = id + (declared ? headerText(m_findings.source.text()) : "");
        // The sliders stay while a header is half typed.
        if ((declared || m_findings.lacksHeader || id != m_request.experiment().id ||
             m_declared.empty()) &&
            std::exchange(m_declared, declaration) != declaration) {
            m_request.setFile(declared ? declared : headerlessExperiment(id));
        }
    }
    setLastRun({});
    Q_EMIT changed();
    Q_EMIT checked();
}

void CodeModel::checkNow() {
    if (m_chosen) {
        m_chosen->followLanguage();
    }
    if (isChecking()) {
        m_typing.stop();
        take(findingsOf(source()));
    }
}

void CodeModel::applyTo(Request& request) {
    if (!m_chosen) {
        return;
    }
    // A kernel can bring the whole machine down.
    m_chosen->keep();
    if (m_findings.error) {
        throw SourceError(m_findings.error->at.line, m_findings.error->message);
    }
    if (m_findings.isProgram) {
        throw InputError(
            "This file has a main function. Choose \"Open as a program\" on the Code page.");
    }
    if (m_findings.lacksHeader) {
        throw InputError("This file cannot run until it has a header. Choose \"Propose a header\" "
                         "on the Code page.");
    }
    if (trimmed(source().text()).empty()) {
        throw InputError("The edited kernel is empty. Start over, or stop editing.");
    }
    m_chosen->trust();
    request.source = source();
    request.timeoutSeconds = m_timeoutSeconds;
}

void CodeModel::setLastRun(const RunRecord& record) {
    m_lastRun = record;
    Q_EMIT lastRunChanged();
}

} // namespace stridescope
