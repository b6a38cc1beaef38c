#include "core/store/drafts.h"

#include "core/system/system.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view unsavedWord = "-unsaved-";
constexpr const char* noteEnding = ".of";

/// The file's name with `word` and a number before its ending, such that no file has it yet.
fs::path unusedName(const fs::path& file, std::string_view word) {
    const std::string name = file.filename().string();
    const std::size_t ending =
        std::min(name.rfind('.', name.size() - (name.ends_with(".txt") ? 5 : 1)), name.size());
    std::error_code ignored;
    for (int serial = 1;; ++serial) {
        fs::path path = file.parent_path() / fmt::format("{}{}{}{}", name.substr(0, ending), word,
                                                         serial, name.substr(ending));
        if (!fs::exists(path, ignored)) {
            return path;
        }
    }
}

} // namespace

fs::path draftFolder() {
    return fs::absolute(system::stateFolder() / "kernels");
}

fs::path keepCopy(const fs::path& draft, std::string_view bytes) {
    fs::path path = unusedName(draft, "-");
    writeFile(path, bytes);
    return path;
}

std::string Backup::Abandoned::name() const {
    const std::string own = path.filename().string();
    const std::size_t word = own.rfind(unsavedWord);
    return own.substr(0, word) + own.substr(std::min(own.find('.', word), own.size()));
}

std::vector<Backup::Abandoned> Backup::abandoned() {
    std::vector<Abandoned> all;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(draftFolder(), ignored)) {
        const fs::path& path = entry.path();
        if (path.filename().string().find(unsavedWord) != std::string::npos &&
            path.extension() != noteEnding) {
            const fs::path note = path.string() + noteEnding;
            if (const File file(system::openFile(note, "r+b"));
                !file || system::tryLock(file.get())) {
                all.push_back({path, file ? readFile(note) : ""});
            }
        }
    }
    std::ranges::sort(all, std::greater(), [&](const Abandoned& each) {
        return fs::last_write_time(each.path, ignored);
    });
    return all;
}

bool Backup::claim(const fs::path& path) {
    m_path = path;
    m_note.reset(system::openFile(path.string() + noteEnding, "ab"));
    return !m_note || system::tryLock(m_note.get());
}

void Backup::write(const std::string& name, const fs::path& original, std::string_view text) {
    if (!m_path.empty() && Abandoned{m_path}.name() == name) {
        writeFile(m_path, text);
        return;
    }
    const File lock = lockedFolder(draftFolder());
    const fs::path path = unusedName(draftFolder() / name, unsavedWord);
    writeFile(path.string() + noteEnding, original.string());
    Backup next;
    next.claim(path);
    writeFile(path, text);
    discard();
    *this = std::move(next);
}

void Backup::discard() {
    std::error_code ignored;
    if (!m_path.empty() && fs::remove(m_path, ignored)) {
        m_note.reset();
        fs::remove(m_path.string() + noteEnding, ignored);
    }
    *this = {};
}

} // namespace stridescope
