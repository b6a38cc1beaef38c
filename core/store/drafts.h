#pragma once

#include <filesystem>
#include <string>

// The editor's text for each experiment, kept in the state folder so that a crash loses none.

namespace stridescope {

/// A kernel file's draft has a name of its own, with that file's ending.
std::string unusedDraftName(const std::string& fileName);
std::filesystem::path draftPath(const std::string& name);
/// Empty where there is none.
std::string loadDraft(const std::string& experiment);
/// Throws OutputError.
void saveDraft(const std::string& experiment, const std::string& source);
/// Keeps the present draft under another name, before other text takes its place. Gives that name,
/// or nothing where there was no draft. Throws OutputError.
std::string setDraftAside(const std::string& experiment);

} // namespace stridescope
