#include "core/compile/source_files.h"

#include "core/compile/clang.h"
#include "core/formats/json.h"
#include "core/language/outline.h"
#include "core/language/plain_code.h"
#include "core/system/encoding.h"
#include "core/system/files.h"

#include <fmt/format.h>

namespace stridescope {

namespace fs = std::filesystem;

constexpr std::string_view compiledMark =
    "\n// The rest of this line was written by stridescope-cli compile: ";

static void compiledFields(const Field& field, Source& source) {
    Keyed<std::string> builds = source.builds();
    field.format("stridescope-compiled", 1);
    includedFilesField(field, source);
    field("builds", builds, Required);
    source = source.withBuilds(std::move(builds));
}

std::string compiledFileText(const Source& source) {
    Json json;
    Source copy = source;
    compiledFields(Field::into(json), copy);
    return fmt::format("{}{}{}\n", source.text(), compiledMark, jsonText(json, false));
}

Source unpacked(const Source& source) {
    const std::size_t mark = source.text().find(compiledMark);
    if (mark == std::string::npos) {
        return source;
    }
    const std::size_t end =
        std::min(source.text().find('\n', mark + 1), source.text().size() - 1) + 1;
    const std::size_t first = mark + compiledMark.size();
    // Git may have put a carriage return before the mark.
    Source plain = source.withText(
        source.text().substr(0, mark - (mark > 0 && source.text()[mark - 1] == '\r' ? 1 : 0)) +
        source.text().substr(end));
    try {
        compiledFields(Field(parseJson(source.text().substr(first, end - first))), plain);
    } catch (const InputError& error) {
        throw InputError(fmt::format(
            "The compiled part on the last line of {} cannot be read: {}. Compile the file again.",
            inQuotes(source.name()), error.what()));
    }
    Keyed<std::string> builds = plain.builds();
    for (const std::string& key :
         findClang().empty() ? std::vector<std::string>() : builds.keys()) {
        builds.set(key, {});
    }
    return plain.withBuilds(std::move(builds));
}

Source loadSource(const fs::path& path, const std::string& experiment) {
    const Source source =
        unpacked({experiment.empty() ? system::validUtf8(path.filename().string()) : experiment,
                  parsedFile(path, system::decodedText)});
    source.checkSize();
    return withIncludedFiles(source, fs::absolute(path).parent_path());
}

Source withIncludedFiles(const Source& source, const fs::path& folder) {
    if (!source.builds().empty()) {
        return source;
    }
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
                if (files.size() > limits::includedFiles ||
                    !Source::isNameOfFile(name.generic_string()) ||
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
