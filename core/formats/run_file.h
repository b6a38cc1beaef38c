#pragma once

#include "core/model/catalogue.h"

#include <filesystem>

namespace stridescope {

std::string runFileText(const RunRecord& record);

/// Reads a run file or a journal, or a CSV or figure file, which may hold several runs. Throws
/// InputError, which names the place of the fault.
std::vector<RunRecord> parseRuns(std::string_view bytes, const Catalogue& catalogue);
std::vector<RunRecord> loadRuns(const std::filesystem::path& path, const Catalogue& catalogue);
/// These also refuse a file with several runs.
RunRecord parseRun(std::string_view bytes, const Catalogue& catalogue);
RunRecord loadRun(const std::filesystem::path& path, const Catalogue& catalogue);

/// A run file of our own writing without its points, which is quick however many there are.
RunRecord loadRunHead(const std::filesystem::path& path, const Catalogue& catalogue);

/// A journal is this line followed by one line an event.
std::string journalHeader();
std::string eventLine(const Event& event);

} // namespace stridescope
