#include "core/formats/file_kind.h"

#include "core/model/errors.h"
#include "core/system/encoding.h"

#include <fmt/format.h>

namespace stridescope {

FileKind kindOf(std::string_view bytes) {
    std::string text;
    try {
        text = system::decodedText(bytes);
    } catch (const InputError&) {
        return FileKind::Runs;
    }
    // A script that rewrites the file may indent it, and put the key anywhere.
    std::erase_if(text, [](char letter) {
        return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
    });
    for (const auto& [format, kind] :
         {std::pair(recordingFormat, FileKind::Recording),
          std::pair(figureFormat, FileKind::Figure), std::pair(lessonFormat, FileKind::Lesson)}) {
        if (text.find(fmt::format(R"("format":"{}")", format)) != std::string::npos) {
            return kind;
        }
    }
    return FileKind::Runs;
}

} // namespace stridescope
