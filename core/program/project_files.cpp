#include "core/program/project_files.h"

#include "core/compile/source_files.h"
#include "core/language/header.h"
#include "core/language/outline.h"
#include "core/language/plain_code.h"
#include "core/model/strings.h"
#include "core/program/toolkit.h"
#include "core/system/encoding.h"
#include "core/system/files.h"

#include <deque>

namespace stridescope {

namespace fs = std::filesystem;

static constexpr std::array makefileNames{"GNUmakefile", "makefile", "Makefile"};
static constexpr std::array compiledEndings{".cu", ".cpp", ".cc", ".cxx", ".c"};

std::vector<fs::path> filesBelow(const fs::path& folder) {
    constexpr std::size_t mostEntries = 20'000;
    std::vector<fs::path> files;
    std::size_t entries = 0;
    std::error_code error;
    for (std::deque<fs::path> waiting{folder}; !waiting.empty() && entries < mostEntries;
         waiting.pop_front()) {
        for (fs::directory_iterator each(waiting.front(), error);
             !error && each != fs::directory_iterator(); each.increment(error), ++entries) {
            std::error_code ignored;
            const std::string name = each->path().filename().string();
            // An archive from a Mac has a twin of each file in a folder of its own.
            if (name.starts_with('.') || name == "CMakeFiles" || name == "__MACOSX") {
                continue;
            }
            if (each->is_regular_file(ignored)) {
                files.push_back(each->path());
            } else if (each->is_directory(ignored) && !each->is_symlink(ignored)) {
                waiting.push_back(each->path());
            }
        }
    }
    std::ranges::sort(files);
    return files;
}

bool liesIn(const fs::path& path, const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

bool isCompiledFile(const fs::path& path) {
    return isAmong(lowerCase(path.extension().string()), compiledEndings);
}

bool isCodeFile(const fs::path& path) {
    return isCompiledFile(path) || isAmong(lowerCase(path.extension().string()),
                                           std::array{".cuh", ".h", ".hpp", ".hh", ".hxx", ".inl",
                                                      ".inc", ".cu_inl", ".cl"});
}

bool isBuildFile(const fs::path& path) {
    return isAmong(path.filename().string(), makefileNames) || path.filename() == "CMakeLists.txt";
}

bool isWholeProgram(std::string_view text) {
    return !hasHeader(text) && hasMain(text) && hasToolkit();
}

bool opensAsProgram(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored) ||
           (isCompiledFile(path) && isWholeProgram(textOfCode(path)));
}

fs::path makefileIn(const fs::path& folder) {
    for (const char* name : makefileNames) {
        if (std::error_code ignored; fs::is_regular_file(folder / name, ignored)) {
            return folder / name;
        }
    }
    return {};
}

std::string textOfCode(const fs::path& path) {
    try {
        return system::decodedText(readFile(path, 4 * limits::sourceBytes));
    } catch (const InputError&) {
        return {};
    }
}

FolderSources::FolderSources(const fs::path& folder) {
    std::set<std::string> included;
    for (const fs::path& path : filesBelow(folder)) {
        const fs::path name = path.lexically_relative(folder);
        const std::string text = isCodeFile(path) ? textOfCode(path) : "";
        const FileOutline outline(plainCode(text));
        for (const Directive& directive : outline.directives()) {
            included.insert(fs::path(directive.includedName()).filename().string());
        }
        if (!isCompiledFile(path)) {
            isCodeFile(path) ? addIfNew(headerFolders, (name.parent_path() / ".").generic_string())
                             : void();
        } else if (hasMain(text)) {
            mains.push_back(name.generic_string());
        } else if (!hasHeader(text)) {
            // One with a header is an experiment of its own.
            others.push_back(name.generic_string());
        }
    }
    std::erase_if(others, [&](const std::string& name) {
        return included.contains(fs::path(name).filename().string());
    });
}

std::vector<std::string> filesOfProgram(const fs::path& file) {
    const fs::path folder = file.parent_path();
    std::vector<std::string> names{file.filename().string()};
    std::vector<std::string> included;
    for (std::size_t i = 0; i < names.size() && names.size() <= limits::includedFiles; ++i) {
        const Source own = withIncludedFiles({"main.cu", textOfCode(folder / names[i])}, folder);
        for (const Source::File& header : std::span(own.files()).subspan(1)) {
            addIfNew(included, header.name);
            for (const char* ending : compiledEndings) {
                const std::string name =
                    fs::path(header.name).replace_extension(ending).generic_string();
                const std::string text = textOfCode(folder / name);
                text.empty() || hasMain(text) ||
                        isAmong(name, listOf(own.files(), &Source::File::name))
                    ? void()
                    : addIfNew(names, name);
            }
        }
    }
    std::ranges::copy_if(included, std::back_inserter(names), std::not_fn(isCompiledFile));
    return names;
}

} // namespace stridescope
