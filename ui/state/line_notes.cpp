#include "ui/state/line_notes.h"

#include "core/explain/trace_text.h"
#include "core/text/diagnostic_text.h"
#include "core/text/run_text.h"
#include "ui/state/strings.h"

namespace stridescope {

LineNotes::LineNotes(const CodeModel& code, TraceModel& traces) : m_code(code), m_traces(traces) {
    connect(&code, &CodeModel::lastRunChanged, this, &LineNotes::refresh);
    connect(&code, &CodeModel::checked, this, &LineNotes::refresh);
    connect(&traces, &TraceModel::changed, this, &LineNotes::refresh);
    whenTermsChange(this, &LineNotes::refresh);
}

int LineNotes::lineOf(const Location& at) const {
    const Source& shown = m_code.source();
    return shown.empty() || at.file.empty() || at.file == shown.name() ? at.line : 0;
}

void LineNotes::addProblems(std::vector<Note>& notes) const {
    const std::string file = m_code.source().name();
    const auto add = [&](int line, const std::string& title, std::string_view text) {
        if (!text.empty() && std::ranges::count(notes, text, &Note::text) == 0) {
            notes.push_back({line, Tone::Fault, std::string(text), title, title});
        }
    };
    const auto addFailure = [&](const std::string& failure, const std::vector<Diagnostic>& errors) {
        for (const std::string_view line :
             errors.empty() ? split(failure, '\n') : std::vector<std::string_view>{}) {
            add(0, {}, line);
        }
        for (const Diagnostic& error : errors) {
            add(lineOf(error.at), "error", diagnosticText(error, file));
        }
    };
    if (const std::optional<Diagnostic>& error = m_code.findings().error) {
        add(error->at.line, "error", SourceError(error->at.line, error->message).what());
        return;
    }
    addFailure(failureText(m_code.lastRun()), m_code.lastRun().end.compilerErrors);
    for (const TracedVariant& variant : m_traces.variants()) {
        constexpr std::array titles{"error",
                                    "out of bounds",
                                    "race condition",
                                    "divergent barrier",
                                    "used before it is set",
                                    "never written",
                                    "wrong mask",
                                    "assertion fails",
                                    "launch fails",
                                    "bad pointer",
                                    "used after free",
                                    "early return",
                                    "index outside its row"};
        for (const Diagnostic& problem : variant.trace.problems) {
            add(lineOf(problem.at), titles.at(static_cast<std::size_t>(kindOf(problem.cause))),
                diagnosticText(problem, file));
        }
        add(0, {},
            variant.trace.wrongResult.empty() ? ""
                                              : resultText(variant.trace, variant.request.params));
        for (const Diagnostic& finding : variant.trace.findings) {
            if (const std::string text = diagnosticText(finding, file);
                std::ranges::count(notes, text, &Note::text) == 0) {
                const char* title = titles.at(static_cast<std::size_t>(kindOf(finding.cause)));
                notes.push_back({lineOf(finding.at), Tone::Plain, text, title, title});
            }
        }
        // The run's compiler has said the same in its own words.
        if (m_code.lastRun().end.compilerErrors.empty()) {
            addFailure(variant.trace.failure, variant.trace.errors);
        }
    }
}

void LineNotes::addCosts(std::vector<Note>& notes) const {
    const auto first = std::ssize(notes);
    std::map<Location, std::string> variantOfLine;
    for (const TracedVariant& variant : m_traces.variants()) {
        for (const TracedAccess& access : variant.trace.accesses) {
            // A line that variants share shows the first of them.
            if (variantOfLine.emplace(access.at, variant.name).first->second == variant.name) {
                constexpr std::array tones{Tone::Good, Tone::Fair, Tone::Poor};
                notes.push_back(
                    {lineOf(access.at), tones.at(static_cast<std::size_t>(severityOf(access))),
                     accessTitle(access, m_code.source().name()) + ": " + costText(access) + ".",
                     access.array + ": " + markText(access), access.array, variant.name, access,
                     &access == m_traces.shownAccess()});
            }
        }
    }
    std::ranges::stable_sort(notes.begin() + first, notes.end(), {}, &Note::line);
}

void LineNotes::refresh() {
    std::vector<Note> notes;
    addProblems(notes);
    addCosts(notes);
    for (const int line : m_code.findings().overruledLines) {
        notes.push_back(
            {line, Tone::Plain,
             "The param line of the header sets this macro, so this line has no effect.",
             "set by the header"});
    }
    // A reset would lose the reader's place in a list.
    if (!std::ranges::equal(notes, m_notes, {}, &Note::text, &Note::text)) {
        beginResetModel();
        m_notes = std::move(notes);
        endResetModel();
    } else {
        m_notes = std::move(notes);
    }
    if (!m_notes.empty()) {
        Q_EMIT dataChanged(index(0), index(rowCount() - 1));
    }
    Q_EMIT refreshed();
}

bool LineNotes::isOutdated() const {
    return !m_traces.variants().empty() &&
           m_traces.variants().front().request.source != m_code.source();
}

void LineNotes::choose(int row) {
    if (const Note note = row < rowCount() ? m_notes[row] : Note{}; note.access) {
        m_traces.show(note.variant, *note.access);
    }
}

int LineNotes::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_notes.size());
}

QVariant LineNotes::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Note& note = m_notes.at(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return qt(note.text);
    case Qt::ToolTipRole:
        return escaped(note.text + (note.access ? " Click to see why." : ""));
    case LineRole:
        return note.line;
    case ToneRole:
        return static_cast<int>(note.tone);
    case MarkRole:
        return qt(note.mark);
    case BriefRole:
        return qt(note.brief);
    case ChosenRole:
        return note.isChosen;
    default:
        return {};
    }
}

} // namespace stridescope
