#pragma once

#include "ui/state/line_notes.h"
#include "ui/state/trace_model.h"

namespace stridescope {

/// The notes about the open kernel file, from its check, its trace and its last run.
class KernelNotes : public LineNotes {
public:
    KernelNotes(const CodeModel& code, TraceModel& traces);

    /// Whether the simulator's rows are about an earlier text, whose lines may have moved.
    bool isOutdated() const;
    /// Has the Why panel explain a row's access.
    void choose(int row);
    /// Opens the block view where a wrong element in this cell of the map is written.
    void watchWrongCell(const WrongMap& map, std::int64_t row, std::int64_t column);
    void refresh();

private:
    /// It is 0 for a place in a file that the editor does not show.
    int lineOf(const Location& at) const;
    std::function<void()> watcherFor(const TracedVariant& variant, const Diagnostic& problem) const;
    std::function<void()> watcherOfResult(const TracedVariant& variant) const;
    void addProblems(std::vector<Note>& notes) const;
    void addFindings(std::vector<Note>& notes) const;
    void addCosts(std::vector<Note>& notes) const;

    const CodeModel& m_code;
    TraceModel& m_traces;
};

} // namespace stridescope
