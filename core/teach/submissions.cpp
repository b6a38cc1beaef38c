#include "core/teach/submissions.h"

#include "core/model/lists.h"
#include "core/model/strings.h"
#include "core/model/units.h"
#include "core/program/archive.h"
#include "core/program/project_files.h"
#include "core/system/encoding.h"
#include "core/system/files.h"

#include <fmt/format.h>

#include <regex>

namespace stridescope {
namespace {

namespace fs = std::filesystem;
using Parts = std::vector<std::string>;

/// A file below one of the paths that the user gave. An archive counts as a folder.
struct FoundFile {
    fs::path path;        ///< An empty folder has none.
    Parts parts;          ///< The first is that path.
    std::string unopened; ///< For an archive.
};

class Finder {
public:
    explicit Finder(const JobFolder& scratch) : m_scratch(scratch) {}

    void add(const fs::path& path, const Parts& parts, int archives = 0) {
        // Only a link that the user has named is followed.
        const fs::file_status status =
            parts.size() == 1 ? fs::status(path) : fs::symlink_status(path);
        if (fs::is_directory(status)) {
            std::vector<fs::path> entries{fs::directory_iterator(path), {}};
            std::ranges::sort(entries);
            // A student whose folder is empty must not go missing.
            if (entries.empty() && parts.size() == 2 && !namesArchive(parts.back())) {
                found.push_back({{}, parts});
            }
            for (const fs::path& entry : entries) {
                // A Mac adds a twin of each file.
                if (const std::string name = entry.filename().string();
                    !name.starts_with('.') &&
                    !isAmong(name, std::array{"__MACOSX", "Thumbs.db", "desktop.ini"})) {
                    Parts own = parts;
                    own.push_back(name);
                    add(entry, own, archives);
                }
            }
        } else if (fs::is_regular_file(status) && namesArchive(path) && archives < 3) {
            addArchive(path, parts, archives);
        } else if (fs::is_regular_file(status) || fs::is_symlink(status) || parts.size() == 1) {
            found.push_back({path, parts});
        }
    }

    std::vector<FoundFile> found;

private:
    void addArchive(const fs::path& path, const Parts& parts, int archives) {
        const fs::path folder = m_scratch.pathOf(std::to_string(m_unpacked++));
        const std::size_t before = found.size();
        try {
            unpack(path, folder, parts.size() == 1 ? 4 * GiB : 256 * MiB);
            add(folder, parts, archives + 1);
            if (found.size() == before && parts.size() > 1) {
                found.push_back({path, parts});
            }
        } catch (const InputError& error) {
            const std::string text = inQuotes(parts.back()) + " cannot be opened. " + error.what();
            std::error_code ignored;
            fs::remove_all(folder, ignored);
            if (parts.size() == 1) {
                throw InputError(text);
            }
            found.push_back({path, parts, text});
        }
    }

    const JobFolder& m_scratch;
    int m_unpacked = 0;
};

/// What Canvas or Moodle has put before the name of a file or a folder.
struct SiteName {
    std::string prefix;
    std::string student;
    std::string id;
    bool isLate = false;
    std::string rest;
};

std::optional<SiteName> siteNameOf(const std::string& name) {
    static const std::regex moodle(R"(((.+?)_(\d+)_assignsubmission_)(?:file|onlinetext)_?(.*))");
    static const std::regex canvas(R"(((?:(.+?)_)??(LATE_|late_)?(\d+)_\d{3,}_)(.+))");
    std::smatch found;
    if (std::regex_match(name, found, moodle)) {
        return SiteName{found.str(1) + "file_", found[2], found[3], false, found[4]};
    }
    // A date, as in "ada_12_2026_scan.cu", is no pair of Canvas's numbers.
    static const std::regex dated(
        R"((?:.*_)?(\d\d?_20\d\d|20\d\d_\d{3,4}|20\d{6}_\d{4}|20\d{6}_\d{6})_)");
    if (std::regex_match(name, found, canvas) &&
        !std::regex_match(found[1].first, found[1].second, dated)) {
        return SiteName{found[1], found[2], found[4], found[3].matched, found[5]};
    }
    return std::nullopt;
}

/// Without what a site or a browser adds to a name that it has seen before.
std::string plainName(const std::string& path) {
    static const std::regex added(R"((-\d+| ?\(\d+\))*(\.\w+?)(\.txt)?$)");
    return std::regex_replace(lowerCase(fs::path(path).filename().string()), added, "$2",
                              std::regex_constants::format_first_only);
}

std::string pathOf(std::span<const std::string> parts) {
    fs::path path;
    for (const std::string& part : parts) {
        path /= part;
    }
    return system::validUtf8(path.generic_string());
}

/// How many parts of its files' paths name a submission of a program, where no site has named it.
std::size_t depthOfPrograms(const std::vector<FoundFile>& files, const ProgramTask& task) {
    std::size_t common = files.empty() ? 0 : files.front().parts.size() - 1;
    for (const FoundFile& file : files) {
        common = std::min<std::size_t>(
            {common, file.parts.size() - 1,
             static_cast<std::size_t>(std::ranges::mismatch(file.parts, files.front().parts).in1 -
                                      file.parts.begin())});
    }
    // One stray file among the students' folders must not make them all one.
    for (const std::string& name : task.files) {
        std::set<std::string> holders;
        bool isAtTop = false;
        for (const FoundFile& file : files) {
            if (plainName(file.parts.back()) == plainName(name)) {
                holders.insert(file.parts[common]);
                isAtTop = isAtTop || file.parts.size() == common + 1 ||
                          pathOf(std::span(file.parts).subspan(common)) == name;
            }
        }
        if (isAtTop && holders.size() == 1) {
            return common;
        }
    }
    return common + 1;
}

/// `depth` is 0 where each file is a solution by itself.
void addToClass(const FoundFile& file, std::size_t depth, std::vector<Submission>& all) {
    const std::span parts(file.parts);
    Submission made;
    std::string name;
    for (std::size_t i = 0; i < parts.size() && made.shown.empty(); ++i) {
        const std::optional<SiteName> site =
            siteNameOf(system::validUtf8(fs::path(parts[i]).filename().string()));
        const bool isLast = i + 1 == parts.size();
        if (site) {
            made = {pathOf(parts.first(i + 1)), printable(site->student), site->id, site->isLate,
                    site->prefix + "feedback"};
        } else if (isLast ||
                   (depth > 0 ? i + 1 >= depth &&
                                    std::ranges::none_of(parts.subspan(i + 1),
                                                         [](const std::string& part) {
                                                             return siteNameOf(part).has_value();
                                                         })
                              : i > 0 && namesArchive(parts[i]))) {
            made.shown = pathOf(parts.first(i + 1));
            made.ownerName =
                i > 0 && (!isLast || file.path.empty())
                    ? printable(system::validUtf8(
                          namesArchive(parts[i]) ? fs::path(parts[i]).stem().string() : parts[i]))
                    : "";
            made.feedbackName = i == 0 ? fs::path(made.shown).filename().string()
                                       : replaced(pathOf(parts.subspan(1, i)), "/", "-");
        }
        name = !isLast ? pathOf(parts.subspan(i + 1))
               : site  ? site->rest
                       : fs::path(made.shown).filename().string();
    }
    const auto known = std::ranges::find_if(all, [&](const Submission& each) {
        return made.studentId.empty()
                   ? each.shown == made.shown
                   : each.studentId == made.studentId && each.student == made.student;
    });
    Submission& own = known == all.end() ? all.emplace_back(made) : *known;
    own.isLate = own.isLate || made.isLate;
    file.path.empty() ? void() : own.files.push_back({file.path, pathOf(parts), name});
    own.unopened = file.unopened.empty() ? own.unopened : file.unopened;
}

} // namespace

std::vector<Submission> submissionsIn(const std::vector<std::string>& paths,
                                      const Exercise& exercise, const JobFolder& scratch,
                                      bool isOneStudent) {
    const bool hasFolders = exercise.program && !exercise.program->folder.empty();
    Finder finder(scratch);
    std::vector<Submission> all;
    for (const std::string& path : paths) {
        if (std::error_code ignored; !fs::exists(fs::symlink_status(path, ignored))) {
            throw InputError("There is no file or folder " + inQuotes(path) + ".");
        }
        finder.add(path, {path.size() > 1 && path.ends_with('/') ? path.substr(0, path.size() - 1)
                                                                 : path});
        std::vector<FoundFile> files = std::exchange(finder.found, {});
        // The files of one program may be named one by one.
        if (hasFolders && exercise.program->files.size() > 1 && files.size() == 1 &&
            files[0].parts.size() == 1) {
            files[0].parts = {
                fs::path(path).has_parent_path() ? fs::path(path).parent_path().string() : ".",
                fs::path(path).filename().string()};
        }
        const std::size_t depth =
            !hasFolders    ? 0
            : isOneStudent ? 1
                           : std::max<std::size_t>(depthOfPrograms(files, *exercise.program), 1);
        for (const FoundFile& file : files) {
            addToClass(file, depth, all);
        }
    }
    if (all.empty() && !isOneStudent) {
        throw InputError("There are no files to grade in " + inQuotes(paths.front()) + ".");
    }
    all.empty() ? all.push_back({"The submission"}) : void();
    std::set<std::string> taken;
    for (Submission& each : all) {
        const std::string stem = each.feedbackName.empty() || each.feedbackName.starts_with('.')
                                     ? "feedback"
                                     : printable(each.feedbackName);
        each.feedbackName = stem + ".txt";
        for (int number = 2; !taken.insert(lowerCase(each.feedbackName)).second; ++number) {
            each.feedbackName = fmt::format("{}-{}.txt", stem, number);
        }
    }
    return all;
}

std::vector<const HandedFile*> filesFor(const std::string& name, const Submission& submission,
                                        const ProgramTask& task) {
    // By their plain names.
    std::multiset<std::string> given;
    for (const fs::path& path : filesBelow(task.folder / "skeleton")) {
        given.insert(plainName(path.string()));
    }
    std::vector<const HandedFile*> found;
    for (const HandedFile& file : submission.files) {
        const std::string own = plainName(file.name);
        const bool isThere = file.name == name || file.name.ends_with("/" + name);
        // The only file to hand in may have been named after its student.
        const bool isRenamed = task.files.size() == 1 && !given.contains(own) &&
                               fs::path(own).extension() == fs::path(plainName(name)).extension();
        if (isThere || isRenamed ||
            (own == plainName(name) &&
             (given.count(own) == 1 || file.name.find('/') == std::string::npos))) {
            found.push_back(&file);
        }
    }
    return found;
}

} // namespace stridescope
