#include "core/system/files.h"

#include "core/model/errors.h"
#include "core/model/strings.h"
#include "core/model/units.h"
#include "core/system/encoding.h"
#include "core/system/system.h"

#include <fmt/format.h>

#include <atomic>
#include <cerrno>
#include <thread>
#include <utility>
#include <vector>

namespace stridescope {
namespace {

namespace fs = std::filesystem;

std::string lastError() {
    return std::generic_category().message(errno);
}

} // namespace

void FileCloser::operator()(std::FILE* file) const {
    if (file != stdout) {
        std::fclose(file);
    }
}

AtomicFile::AtomicFile(fs::path path) : m_path(std::move(path)) {
    if (m_path == "-") {
        m_file.reset(stdout);
        return;
    }
    std::error_code error;
    const fs::file_status status = fs::status(m_path, error);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        m_file.reset(system::openFile(m_path, "wb"));
    } else {
        // A rename would replace a link instead of its file, and would ignore write protection.
        m_target = fs::exists(status) ? fs::canonical(m_path, error) : m_path;
        if (fs::exists(status) && !File(system::openFile(m_target, "ab"))) {
            fail(lastError());
        }
        static std::atomic<int> serial;
        m_temporary = m_target.parent_path() /
                      fmt::format(".stridescope-{}-{}.tmp", system::processId(), ++serial);
        m_file.reset(system::openUnnamed(m_target.parent_path()));
        m_unnamed = m_file != nullptr;
        if (!m_unnamed) {
            m_file.reset(system::createFile(m_temporary));
        }
        if (m_file && !m_unnamed && fs::exists(status)) {
            fs::permissions(m_temporary, status.permissions(), error);
        }
    }
    if (!m_file) {
        fail(lastError());
    }
}

AtomicFile::~AtomicFile() {
    m_file.reset();
    if (!m_temporary.empty()) {
        std::error_code ignored;
        fs::remove(m_temporary, ignored);
    }
}

void AtomicFile::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), m_file.get()) != bytes.size()) {
        failToWrite();
    }
}

void AtomicFile::probe() {
    if (!m_temporary.empty()) {
        write(std::string(4 * KiB, ' '));
        if (std::fflush(m_file.get()) != 0) {
            fail(lastError());
        }
    }
}

void AtomicFile::commit() {
    if (m_temporary.empty() ? std::fflush(m_file.get()) != 0 : !system::syncToDisk(m_file.get())) {
        failToWrite();
    }
    if (m_unnamed && !system::nameFile(m_file.get(), m_temporary)) {
        fail(lastError());
    }
    m_file.reset();
    if (!m_temporary.empty()) {
        std::error_code error;
        if (const fs::file_status earlier = fs::status(m_target, error);
            m_unnamed && fs::exists(earlier)) {
            fs::permissions(m_temporary, earlier.permissions(), error);
        }
        fs::rename(m_temporary, m_target, error);
        if (error) {
            fail(error.message());
        }
        m_temporary.clear();
    }
}

void AtomicFile::failToWrite() const {
    // A reader such as `head` has had all that it wants.
    if (errno != EPIPE) {
        fail(lastError());
    }
}

void AtomicFile::fail(const std::string& cause) const {
    throw OutputError(fmt::format("Cannot write {}: {}.",
                                  m_path == "-" ? "to standard output" : inQuotes(m_path.string()),
                                  cause));
}

void makeFolder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) {
        throw OutputError(
            fmt::format("Cannot make the folder {}: {}.", folder.string(), error.message()));
    }
}

void writeFile(const fs::path& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

void checkWritable(const fs::path& path) {
    // Opening and closing a pipe would end its reader.
    std::error_code ignored;
    if (!fs::is_fifo(path, ignored)) {
        AtomicFile(path).probe();
    }
}

File lockedFolder(const fs::path& folder) {
    makeFolder(folder);
    File lock(system::openFile(folder / ".lock", "ab"));
    for (int tries = 0; lock && tries < 100 && !system::tryLock(lock.get()); ++tries) {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return lock;
}

void refuseFile(const fs::path& path, std::string_view cause) {
    throw InputError(fmt::format("Cannot open {}: {}{}", inQuotes(path.string()), cause,
                                 cause.ends_with('.') ? "" : "."));
}

std::string readFile(const fs::path& path, std::int64_t mostBytes) {
    const auto refuse = [&](const std::string& cause) {
        return InputError(fmt::format("Cannot read {}: {}.", inQuotes(path.string()), cause));
    };
    const std::string tooLarge = "it is larger than the limit of " + formatBytes(mostBytes);
    std::error_code error;
    if (const auto size = fs::file_size(path, error); !error && std::cmp_greater(size, mostBytes)) {
        throw refuse(tooLarge);
    }
    const File file(system::openFile(path, "rb"));
    if (!file) {
        throw refuse(lastError());
    }
    std::string bytes;
    std::vector<char> piece(64 * KiB);
    while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), file.get())) {
        bytes.append(piece.data(), count);
        if (std::ssize(bytes) > mostBytes) {
            throw refuse(tooLarge);
        }
    }
    if (std::ferror(file.get()) != 0) {
        throw refuse(lastError());
    }
    return bytes;
}

} // namespace stridescope
