#pragma once

#include "ui/state/line_notes.h"
#include "ui/state/program_model.h"

namespace stridescope {

/// The notes about all files of a program, and which of its launches and accesses is chosen.
class ProgramNotes : public LineNotes {
    Q_OBJECT

public:
    explicit ProgramNotes(const ProgramModel& program);

    /// Null while none is chosen.
    const ProgramLaunch* launch() const;
    const TracedAccess* access() const;
    /// Also chooses the access of it that wastes most.
    void chooseLaunch(std::int64_t order);
    void chooseMostWasteful();
    /// False if the row is about no access.
    bool choose(int row);

private:
    void refresh();

    const ProgramModel& m_program;
    std::int64_t m_order = -1;
    std::size_t m_access = 0;
    std::map<int, std::pair<std::int64_t, std::size_t>> m_accessOfRow;
};

} // namespace stridescope
