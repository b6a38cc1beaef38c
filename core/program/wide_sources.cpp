#include "core/program/wide_sources.h"

#include "core/compile/wide_longs.h"
#include "core/language/outline.h"
#include "core/model/strings.h"
#include "core/program/project_files.h"
#include "core/program/toolkit.h"
#include "core/system/files.h"

#include <fmt/format.h>

#include <mutex>

namespace stridescope {

namespace fs = std::filesystem;

/// A library that knows Windows may have one function for long and another for long long.
static bool isPortableHeader(const fs::path& file, std::string_view text) {
    return !isCompiledFile(file) && text.find("long long") != std::string_view::npos &&
           (text.find("_WIN32") != std::string_view::npos ||
            text.find("_MSC_VER") != std::string_view::npos);
}

std::vector<std::string> optionsToReplace(const std::string& file, const std::string& text,
                                          const JobFolder& folder) {
    const std::string name = fmt::format("{:x}", std::hash<std::string>()(file + text));
    // Another compilation may be reading it.
    static std::mutex guard;
    const std::scoped_lock lock(guard);
    const std::string copy =
        fs::exists(folder.pathOf(name)) ? folder.pathOf(name) : folder.write(name, text);
    return {"-Xclang", "-remap-file", "-Xclang", file + ";" + copy};
}

std::vector<std::string> optionsForWideLongs(const std::vector<std::string>& words,
                                             const JobFolder& folder) {
    if (!system::isWindows) {
        return {};
    }
    std::vector<fs::path> files;
    const auto add = [&, toolkit = toolkitFolder()](const fs::path& path) {
        if (std::error_code ignored;
            fs::is_regular_file(path, ignored) && !liesIn(fs::canonical(path), toolkit)) {
            addIfNew(files, fs::canonical(path));
        }
    };
    std::vector<fs::path> headerFolders;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (i > 0 && isAmong(words[i - 1], std::array{"-I", "-idirafter", "-iquote"})) {
            headerFolders.emplace_back(words[i]);
        } else if (words[i].starts_with("-I")) {
            headerFolders.emplace_back(words[i].substr(2));
        } else if (isCodeFile(words[i])) {
            add(words[i]);
        }
    }
    std::vector<std::string> options{wideLongOption};
    // The list grows meanwhile.
    for (std::size_t done = 0; done < files.size();) {
        const fs::path file = files[done++];
        const FileOutline outline(withLineFeeds(readFile(file)));
        for (const Directive& directive : outline.directives()) {
            if (const std::string name = directive.includedName(); !name.empty()) {
                add(file.parent_path() / name);
                std::ranges::for_each(headerFolders,
                                      [&](const fs::path& each) { add(each / name); });
            }
        }
        if (const std::string wide = withWideLongs(outline.text());
            wide != outline.text() && !isPortableHeader(file, outline.text())) {
            std::ranges::copy(optionsToReplace(file.generic_string(), wide, folder),
                              std::back_inserter(options));
        }
    }
    return options;
}

} // namespace stridescope
