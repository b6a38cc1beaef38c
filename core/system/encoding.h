#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace stridescope::system {

/// How a file holds its text.
struct Encoding {
    std::string name = "UTF-8";
    bool hasMark = false; ///< It begins with a byte-order mark.
    std::string lineEnd = "\n";
};

struct Decoded {
    std::string text; ///< In UTF-8, with line feeds and no byte-order mark.
    Encoding encoding;
    bool isExact = true; ///< The text gives the same bytes again, apart from its line ends.
};

/// Throws InputError for a file that holds no text.
Decoded decoded(std::string_view bytes);
inline std::string decodedText(std::string_view bytes) {
    return decoded(bytes).text;
}
/// A sentence that names the encoding of a file if that is a guess, and otherwise nothing.
std::string encodingNote(const std::filesystem::path& path);
/// Nothing if the encoding lacks one of the characters.
std::optional<std::string> encoded(std::string_view text, const Encoding& encoding);
/// With U+FFFD in place of any bytes that are not UTF-8.
std::string validUtf8(std::string_view bytes);

// Each system's own library does these two.

/// The encoding of bytes that are not UTF-8.
std::string encodingOf(std::string_view bytes);
/// A character that cannot be converted becomes a substitute.
std::string converted(std::string_view bytes, const std::string& from, const std::string& to);

} // namespace stridescope::system
