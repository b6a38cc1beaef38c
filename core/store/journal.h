#pragma once

#include "core/model/record.h"
#include "core/system/files.h"

namespace stridescope {

/// Appends a run's events to a file as they arrive, so that a crash or a hung driver loses no
/// finished point. The file stays unless it is discarded.
class Journal {
public:
    /// Never throws: a run without a journal is better than no run. False means that it failed.
    bool append(const Event& event);
    /// For when the points are safe elsewhere.
    void discard();
    /// Whether every event so far has reached the file.
    bool isWhole() const { return m_file && std::ferror(m_file.get()) == 0; }
    /// Empty while there is no file.
    const std::filesystem::path& path() const { return m_path; }

private:
    std::filesystem::path m_path;
    File m_file;
};

/// Journals whose program has ended without discarding them, oldest first.
std::vector<std::filesystem::path> abandonedJournals();

} // namespace stridescope
