#pragma once

#include "core/model/record.h"

#include <filesystem>

namespace stridescope {

std::string runFileText(const RunRecord& record);

/// Reads a run file, a journal, or a CSV file, which may hold several runs. Throws InputError,
/// which names the place of the fault.
std::vector<RunRecord> parseRuns(std::string_view bytes);
std::vector<RunRecord> loadRuns(const std::filesystem::path& path);
/// These also refuse a file with several runs.
RunRecord parseRun(std::string_view bytes);
RunRecord loadRun(const std::filesystem::path& path);

/// A run file of our own writing without its points, which is quick however many there are.
RunRecord loadRunHead(const std::filesystem::path& path);

/// A journal is this line followed by one line an event.
std::string journalHeader();
std::string eventLine(const Event& event);

} // namespace stridescope
