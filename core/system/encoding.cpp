#include "core/system/encoding.h"

#include "core/model/errors.h"
#include "core/model/strings.h"
#include "core/system/files.h"

namespace stridescope::system {

constexpr std::string_view byteOrderMark = "\uFEFF";

std::string validUtf8(std::string_view bytes) {
    return converted(bytes, "UTF-8", "UTF-8");
}

Decoded decoded(std::string_view bytes) {
    std::string text = validUtf8(bytes);
    const std::string name = text == bytes ? "UTF-8" : encodingOf(bytes);
    if (name != "UTF-8") {
        text = converted(bytes, name, "UTF-8");
    }
    if (text.find('\0') != std::string::npos) {
        throw InputError("it is not a text file that can be read");
    }
    const bool hasMark = text.starts_with(byteOrderMark);
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const char* lineEnd = text.compare(end, 2, "\r\n") == 0 ? "\r\n"
                          : text[end] == '\r'               ? "\r"
                                                            : "\n";
    return {withLineFeeds(std::string_view(text).substr(hasMark ? byteOrderMark.size() : 0)),
            {name, hasMark, lineEnd},
            name == "UTF-8" ? text == bytes : converted(text, "UTF-8", name) == bytes};
}

std::string encodingNote(const std::filesystem::path& path) {
    // A pipe cannot be read twice, and whoever opens a bad file names its fault.
    std::error_code ignored;
    try {
        const Decoded file =
            decoded(std::filesystem::is_regular_file(path, ignored) ? readFile(path) : "");
        return file.isExact && file.encoding.name.starts_with("UTF-")
                   ? ""
                   : inQuotes(validUtf8(path.string())) +
                         " is not clean UTF-8, so it was read as " + file.encoding.name +
                         ". If letters such as those in a name look wrong, save the file as UTF-8.";
    } catch (const InputError&) {
        return {};
    }
}

std::optional<std::string> encoded(std::string_view text, const Encoding& encoding) {
    const std::string whole =
        std::string(encoding.hasMark ? byteOrderMark : "") + replaced(text, "\n", encoding.lineEnd);
    std::string bytes = converted(whole, "UTF-8", encoding.name);
    return converted(bytes, encoding.name, "UTF-8") == whole ? std::optional(std::move(bytes))
                                                             : std::nullopt;
}

} // namespace stridescope::system
