#pragma once

#include "core/model/record.h"

#include <filesystem>

namespace stridescope {

std::string runFileText(const RunRecord& record);
/// Reads a run file or a journal. Throws InputError, which names the place of the fault.
RunRecord parseRun(std::string_view text);
RunRecord loadRun(const std::filesystem::path& path);

/// A journal is this line followed by one line an event.
std::string journalHeader();
std::string eventLine(const Event& event);

} // namespace stridescope
