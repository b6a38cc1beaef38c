#pragma once

#include <string>

// The editor's text for each experiment, kept in the state folder so that a crash loses none.

namespace stridescope {

/// Empty where there is none.
std::string loadDraft(const std::string& experiment);
/// Throws OutputError.
void saveDraft(const std::string& experiment, const std::string& source);
/// Keeps the present draft under another name, before other text takes its place. Gives that name,
/// or nothing where there was no draft. Throws OutputError.
std::string setDraftAside(const std::string& experiment);

} // namespace stridescope
