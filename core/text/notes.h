#pragma once

#include "core/model/errors.h"
#include "core/model/note.h"

namespace stridescope {

std::string noteText(const Note& note);
std::vector<std::string> noteTexts(const std::vector<Note>& notes);

/// "line 3, column 7: use of undeclared identifier"
std::string errorText(const CompilerError& error);

} // namespace stridescope
