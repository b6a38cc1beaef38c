#pragma once

#include "core/model/catalogue.h"

// Every run, kept in the state folder without asking.

namespace stridescope {

namespace limits {
/// Past either, the oldest runs go. A run that the user has named, opened or pinned stays.
constexpr std::size_t historyRuns = 200;
constexpr std::uintmax_t historyBytes = std::uintmax_t{256} << 20;
} // namespace limits

/// Keeps a run that has any points, and gives its file. Throws OutputError.
std::filesystem::path addToHistory(const RunRecord& record);
/// Newest first.
std::vector<std::filesystem::path> historyFiles();
/// The user has shown that they want this run. It does nothing for a file outside the history.
void keepInHistory(const std::filesystem::path& path);
/// The runs of a file that the user has chosen, which is then kept. Throws InputError.
std::vector<RunRecord> openRuns(const std::filesystem::path& path, const Catalogue& catalogue);
/// The same, for a file that must hold one run.
RunRecord openRun(const std::filesystem::path& path, const Catalogue& catalogue);
/// Gives its new path. An empty name makes it an ordinary run again. Throws InputError or
/// OutputError.
std::filesystem::path renameInHistory(const std::filesystem::path& path, const std::string& name,
                                      const Catalogue& catalogue);
/// Throws OutputError.
void removeFromHistory(const std::filesystem::path& path);

} // namespace stridescope
