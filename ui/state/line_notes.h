#pragma once

#include "ui/state/trace_model.h"

#include <QAbstractListModel>

namespace stridescope {

/// What is known of the lines of the open code, with a row for each problem and for the cost of
/// each access. The lists and the marks beside the code only show it.
class LineNotes : public QAbstractListModel {
    Q_OBJECT

public:
    enum Role { LineRole = Qt::UserRole, ToneRole, MarkRole, BriefRole, ChosenRole };
    /// A cost is good, fair or poor.
    enum class Tone { Plain, Good, Fair, Poor, Fault };

    LineNotes(const CodeModel& code, TraceModel& traces);

    /// Whether the simulator's rows are about an earlier text, whose lines may have moved.
    bool isOutdated() const;
    /// Has the Why panel explain a row's access.
    void choose(int row);
    void refresh();

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

Q_SIGNALS:
    /// It comes even if the rows are the same.
    void refreshed();

private:
    struct Note {
        int line = 0;
        Tone tone = Tone::Plain;
        std::string text;
        std::string mark;
        std::string brief; ///< Stands for the mark where the line has a more serious one.
        std::string variant;
        std::optional<TracedAccess> access;
        bool isChosen = false;
    };

    /// It is 0 for a place in a file that the editor does not show.
    int lineOf(const Location& at) const;
    void addProblems(std::vector<Note>& notes) const;
    void addCosts(std::vector<Note>& notes) const;

    const CodeModel& m_code;
    TraceModel& m_traces;
    std::vector<Note> m_notes;
};

} // namespace stridescope
