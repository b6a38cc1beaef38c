#pragma once

class QWidget;

namespace stridescope {

class ProgramModel;

/// What a program and its build have printed, and a field for the program's standard input.
QWidget* makeProgramConsole(ProgramModel& program);

} // namespace stridescope
