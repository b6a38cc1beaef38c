#include "core/store/history.h"

#include "core/formats/run_file.h"
#include "core/model/strings.h"
#include "core/system/files.h"
#include "core/system/system.h"

#include <fmt/format.h>

#include <chrono>

namespace stridescope {

namespace {

namespace fs = std::filesystem;

/// Runs that stay have a folder of their own, so that trimming need not open any file.
fs::path folderFor(bool named) {
    return system::stateFolder() / (named ? "named" : "history");
}

void addFiles(bool named, std::vector<fs::path>& paths) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folderFor(named), ignored)) {
        if (entry.path().extension() == ".json") {
            paths.push_back(entry.path());
        }
    }
    std::sort(paths.begin(), paths.end(),
              [](const fs::path& a, const fs::path& b) { return a.filename() > b.filename(); });
}

fs::path store(const RunRecord& record, const fs::path& name) {
    fs::path path = folderFor(!record.name.empty()) / name;
    makeFolder(path.parent_path());
    writeFile(path, runFileText(record));
    return path;
}

void trim() {
    std::vector<fs::path> paths;
    addFiles(false, paths);
    std::uintmax_t bytes = 0;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        std::error_code error;
        const std::uintmax_t size = fs::file_size(paths[i], error);
        bytes += error ? 0 : size;
        if (i >= limits::historyRuns || bytes > limits::historyBytes) {
            fs::remove(paths[i], error);
        }
    }
}

} // namespace

fs::path addToHistory(const RunRecord& record) {
    if (record.points.empty()) {
        return {};
    }
    const auto now = std::chrono::duration_cast<std::chrono::microseconds>(
        std::chrono::system_clock::now().time_since_epoch());
    fs::path path = store(record, fmt::format("{:017}-{}.json", now.count(), system::processId()));
    trim();
    return path;
}

std::vector<fs::path> historyFiles() {
    std::vector<fs::path> paths;
    addFiles(false, paths);
    std::error_code ignored;
    std::erase_if(paths, [&](const fs::path& path) {
        return fs::exists(folderFor(true) / path.filename(), ignored);
    });
    addFiles(true, paths);
    return paths;
}

void keepInHistory(const fs::path& path) {
    std::error_code ignored;
    const fs::path kept = folderFor(true) / path.filename();
    if (fs::equivalent(path, folderFor(false) / path.filename(), ignored) &&
        !fs::exists(kept, ignored)) {
        try {
            // A copy, because the user may know the file by its path.
            makeFolder(folderFor(true));
            writeFile(kept, readFile(path));
        } catch (const OutputError&) {
            // Then no new run can be written either, so none pushes this one out.
            return;
        }
    }
}

std::vector<RunRecord> openRuns(const fs::path& path, const Catalogue& catalogue) {
    keepInHistory(path);
    return loadRuns(path, catalogue);
}

RunRecord openRun(const fs::path& path, const Catalogue& catalogue) {
    keepInHistory(path);
    return loadRun(path, catalogue);
}

fs::path renameInHistory(const fs::path& path, const std::string& name,
                         const Catalogue& catalogue) {
    RunRecord record = loadRun(path, catalogue);
    record.name = trimmed(name);
    fs::path moved = store(record, path.filename());
    std::error_code ignored;
    fs::remove(folderFor(record.name.empty()) / path.filename(), ignored);
    return moved;
}

void removeFromHistory(const fs::path& path) {
    std::error_code error;
    fs::remove(folderFor(false) / path.filename(), error);
    fs::remove(path, error);
    if (error) {
        throw OutputError(
            fmt::format("Cannot delete {}: {}.", inQuotes(path.string()), error.message()));
    }
}

} // namespace stridescope
