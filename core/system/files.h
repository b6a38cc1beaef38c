#pragma once

#include "core/model/errors.h"
#include "core/model/limits.h"
#include "core/model/source.h"
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace stridescope {

struct FileCloser {
    void operator()(std::FILE* file) const;
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// Replaces a file only once all of the new one is on the disk. "-" is standard output.
/// Every member throws OutputError.
class AtomicFile {
public:
    explicit AtomicFile(std::filesystem::path path);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    void write(std::string_view bytes);
    /// Finds a disk that is already full. A stream or a device is left untouched.
    void probe();
    void commit();

private:
    void failToWrite() const;
    [[noreturn]] void fail(const std::string& cause) const;

    std::filesystem::path m_path;
    std::filesystem::path m_target;
    std::filesystem::path m_temporary; ///< Empty when writing straight to a stream or device.
    File m_file;
    bool m_unnamed = false; ///< The temporary file gets its name only once it is whole.
};

/// Makes a folder and those above it. Throws OutputError.
void makeFolder(const std::filesystem::path& folder);
void writeFile(const std::filesystem::path& path, std::string_view bytes);
/// Finds out before a run what would otherwise spoil it at the end. Throws OutputError.
void checkWritable(const std::filesystem::path& path);
/// Throws InputError, also for a file past the size limit.
std::string readFile(const std::filesystem::path& path, std::int64_t mostBytes = limits::fileBytes);

/// Makes other windows wait while this one reads and then writes in a folder. Where the disk has
/// no locks, it goes on without one.
File lockedFolder(const std::filesystem::path& folder);

[[noreturn]] void refuseFile(const std::filesystem::path& path, std::string_view cause);

/// What `parse` makes of a file's bytes. Its InputError gains the file's name.
template <class Parse>
auto parsedFile(const std::filesystem::path& path, const Parse& parse) {
    const std::string bytes = readFile(path);
    try {
        return parse(bytes);
    } catch (const InputError& error) {
        refuseFile(path, error.what());
    }
}

} // namespace stridescope
