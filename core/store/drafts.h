#pragma once

#include "core/system/files.h"

// What the user types in an editor, kept in the state folder so that a crash loses none of it.

namespace stridescope {

std::filesystem::path draftFolder();

/// Writes bytes beside a draft that they are about to be lost from, and gives the new file. Throws
/// OutputError.
std::filesystem::path keepCopy(const std::filesystem::path& draft, std::string_view bytes);

/// Holds text that has not been saved. While one lives, no other window offers its file.
class Backup {
public:
    struct Abandoned {
        std::filesystem::path path;
        std::filesystem::path original; ///< The file that it was typed into, if that is known.

        /// That of the file that it would have been saved as.
        std::string name() const;
    };

    /// Those that a window has left behind, the newest first.
    static std::vector<Abandoned> abandoned();

    /// Takes the place of any earlier text. Throws OutputError.
    void write(const std::string& name, const std::filesystem::path& original,
               std::string_view text);
    /// Takes one over. False where another window has done so first.
    bool claim(const std::filesystem::path& path);
    /// For when the text is safe elsewhere.
    void discard();

private:
    std::filesystem::path m_path;
    File m_note; ///< Names the original, and is locked.
};

} // namespace stridescope
