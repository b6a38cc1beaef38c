#include "core/system/source_files.h"

#include "core/language/outline.h"
#include "core/language/plain_code.h"
#include "core/system/encoding.h"
#include "core/system/files.h"

namespace stridescope {

namespace fs = std::filesystem;

Source loadSource(const fs::path& path, const std::string& experiment) {
    const Source source(experiment.empty() ? system::validUtf8(path.filename().string())
                                           : experiment,
                        parsedFile(path, system::decodedText));
    source.checkSize();
    return withIncludedFiles(source, fs::absolute(path).parent_path());
}

Source withIncludedFiles(const Source& source, const fs::path& folder) {
    constexpr std::size_t mostFiles = 100;
    std::vector<Source::File> files{source.files().front()};
    std::error_code ignored;
    const fs::path root = fs::canonical(folder, ignored);
    for (std::size_t i = 0; !root.empty() && i < files.size(); ++i) {
        const FileOutline outline(
            files[i].text.find("include") == std::string::npos ? "" : plainCode(files[i].text));
        for (const Directive& directive : outline.directives()) {
            for (const fs::path& from : {fs::path(files[i].name).parent_path(), fs::path()}) {
                const fs::path name =
                    (from / system::validUtf8(directive.includedName())).lexically_normal();
                // A link may lead out of the folder.
                if (files.size() == mostFiles || !Source::isNameOfFile(name.generic_string()) ||
                    fs::canonical(root / name, ignored) != root / name ||
                    !fs::is_regular_file(root / name, ignored) ||
                    std::ranges::count(files, name.generic_string(), &Source::File::name) > 0) {
                    continue;
                }
                try {
                    files.push_back(
                        {name.generic_string(),
                         system::decodedText(readFile(root / name, limits::sourceBytes))});
                } catch (const InputError&) {
                    // The compiler names what is missing.
                }
            }
        }
    }
    return source.withFiles(std::move(files));
}

} // namespace stridescope
