#pragma once

#include "ui/state/code_model.h"
#include "ui/state/program_model.h"

namespace stridescope {

/// Offers the text that was never saved, however its window ended. It is a message of its own, so
/// that no other takes its place.
class UnsavedOffers : public MessageModel {
    Q_OBJECT

public:
    UnsavedOffers(CodeModel& code, ProgramModel& program) : m_code(code), m_program(program) {}

    /// That of the open file first, and otherwise the newest.
    void offer();

Q_SIGNALS:
    void lessonWanted(const stridescope::Backup::Abandoned& backup);

private:
    CodeModel& m_code;
    ProgramModel& m_program;
};

} // namespace stridescope
