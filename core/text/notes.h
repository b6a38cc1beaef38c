#pragma once

#include "core/model/errors.h"
#include "core/model/note.h"

namespace stridescope {

std::string noteText(const Note& note);
std::vector<std::string> noteTexts(const std::vector<Note>& notes);

} // namespace stridescope
