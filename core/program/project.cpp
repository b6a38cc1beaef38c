#include "core/program/project.h"

#include "core/compile/clang.h"
#include "core/model/program.h"
#include "core/model/strings.h"
#include "core/program/build_log.h"
#include "core/program/project_files.h"
#include "core/program/toolkit.h"
#include "core/system/files.h"
#include "core/system/resources.h"
#include "core/system/system.h"

#include <fmt/format.h>

#include <fstream>

namespace stridescope {
namespace {

namespace fs = std::filesystem;

enum class Product { None, Part, Program };

Product productIn(const fs::path& path) {
    std::string start(18, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    // An object file begins with the number of its processor on Windows, and on Linux its 17th byte
    // is 1.
    const bool isLinked =
        system::isWindows ? start.starts_with("MZ") : start.starts_with("\177ELF") && start[16] > 1;
    const bool isLibrary =
        path.filename().string().find(".so") != std::string::npos || path.extension() == ".dll";
    return isLinked && !isLibrary ? Product::Program
           : isLinked || start.starts_with("\177ELF") || start.starts_with("\x64\x86") ||
                   start.starts_with("!<arch>")
               ? Product::Part
               : Product::None;
}

using FileTimes = std::map<fs::path, fs::file_time_type>;

FileTimes timesBelow(const fs::path& folder) {
    FileTimes times;
    for (const fs::path& path : filesBelow(folder)) {
        std::error_code ignored;
        times[path] = fs::last_write_time(path, ignored);
    }
    return times;
}

/// Oldest first.
std::vector<fs::path> productsAmong(const FileTimes& times, const FileTimes& before = {}) {
    std::vector<fs::path> made;
    for (const auto& [path, time] : times) {
        if ((!before.contains(path) || before.at(path) != time) &&
            productIn(path) != Product::None) {
            made.push_back(path);
        }
    }
    std::ranges::stable_sort(made, {}, [&](const fs::path& path) { return times.at(path); });
    return made;
}

bool usesCMake(const fs::path& folder) {
    // The file of a subfolder names no project, and cannot be built alone.
    const std::string text = lowerCase(textOfCode(folder / "CMakeLists.txt"));
    return (text.find("project(") != std::string::npos ||
            text.find("project (") != std::string::npos) &&
           !system::isWindows && !system::findProgram("cmake").empty();
}

class Builder {
public:
    Builder(const Project& project, const JobFolder& scratch, std::stop_token stop)
        : m_project(project), m_scratch(scratch), m_stop(std::move(stop)) {}

    BuiltProgram fromSources() {
        const std::string program = m_scratch.pathOf("program") + system::programEnding;
        std::vector<std::string> sources = m_project.sources;
        std::vector<std::string> words{standIn("bin/nvcc"), "-o", program, "-I."};
        if (sources.empty()) {
            const FolderSources all(m_project.folder);
            sources = all.others;
            sources.insert(sources.begin(), chosenAmong(all.mains));
            for (const std::string& folder : all.headerFolders) {
                // A course's own time.h must not hide the system's.
                words.insert(words.end(), {"-idirafter", folder});
            }
        }
        for (const std::string& source : sources) {
            const std::string text = textOfCode(m_project.folder / source);
            for (const auto& [sign, option] :
                 {std::pair("#pragma omp", "-fopenmp"), {"<omp.h>", "-fopenmp"}}) {
                text.find(sign) == std::string::npos ? void()
                                                     : addIfNew(words, std::string(option));
            }
            words.push_back(source.starts_with('-') ? "./" + source : source);
        }
        bool isBuilt = attempt(words);
        // A variable that one file defines and another uses needs this, and two of one name forbid
        // it.
        if (!isBuilt && m_log.find("undefined reference") != std::string::npos &&
            sources.size() > 1) {
            const std::string first = std::exchange(m_log, {});
            words.emplace_back("-rdc=true");
            isBuilt = attempt(words);
            m_log = first;
        }
        return isBuilt ? BuiltProgram{program} : throw failure();
    }

    BuiltProgram withMake(const fs::path& makefile) {
        const fs::path tool = findTool("make");
        if (tool.empty()) {
            throw DeviceError("This folder has a Makefile, so it needs the program make. Install "
                              "it, or name the source files.");
        }
        const FileTimes before = timesBelow(m_project.folder);
        // make cuts both paths at a blank.
        std::vector<std::string> words{tool.string(), "MAKE=make",
                                       "SHELL=" + replaced(standIn("for-make/shell"), " ", "\\ ")};
        // make cannot read the line ends and the byte order mark of Windows.
        if (const std::string text = textOfCode(makefile);
            text != readFile(makefile) && !text.empty()) {
            words.insert(words.end(), {"-f", m_scratch.write("Makefile", text)});
        }
        // What is there may be for a real GPU, and few Makefiles know which headers a file needs.
        for (const auto& [path, time] : before) {
            if (isCodeFile(path)) {
                words.insert(words.end(),
                             {"-W", path.generic_string(), "-W",
                              path.lexically_relative(m_project.folder).generic_string()});
            }
        }
        std::vector<fs::path> made;
        // A later make, with the real nvcc, must not take these for its own.
        const std::shared_ptr<void> ageing(nullptr, [&](void*) {
            for (const fs::path& path : productsAmong(timesBelow(m_project.folder), before)) {
                std::error_code ignored;
                fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::years(20),
                                    ignored);
            }
        });
        const auto make = [&] {
            // A Makefile that goes on to run its program has built it.
            const bool isBuilt = attempt(words) || fs::exists(m_scratch.pathOf("started"));
            made = productsAmong(timesBelow(m_project.folder), before);
            return isBuilt;
        };
        const bool isBuilt = make();
        // The first target may not make that program, or may fail over another.
        if (!m_project.program.empty() && programAmong(made).file.empty()) {
            words.push_back(m_project.program);
            make();
        }
        BuiltProgram built = programAmong(made);
        if (built.file.empty() || (!isBuilt && m_project.program.empty())) {
            throw isBuilt ? noProgram(built) : failure();
        }
        return built;
    }

    BuiltProgram withCMake() {
        const fs::path build =
            system::stateFolder() / "builds" /
            fmt::format(
                "{:x}",
                std::hash<std::string>()(fmt::format(
                    "{} {} {}", m_project.folder.string(), joined(m_project.options, " "),
                    fs::last_write_time(m_toolkit + "/bin/nvcc").time_since_epoch().count())));
        const bool isConfigured = fs::exists(build / "cmake_install.cmake");
        if ((!isConfigured &&
             !attempt({"cmake", "-S", m_project.folder.string(), "-B", build.string(), "-Wno-dev",
                       "-DCMAKE_CUDA_COMPILER=" + m_toolkit + "/bin/nvcc",
                       "-DCMAKE_CUDA_ARCHITECTURES=90", "-DCUDAToolkit_ROOT=" + m_toolkit,
                       "-DCUDA_TOOLKIT_ROOT_DIR=" + m_toolkit,
                       "-DOpenCL_LIBRARY=" + m_toolkit + "/lib64/libOpenCL.so"})) ||
            !attempt({"cmake", "--build", build.string(), "-j",
                      std::to_string(system::availableCores())})) {
            throw failure();
        }
        const BuiltProgram built = programAmong(productsAmong(timesBelow(build)));
        return built.file.empty() ? throw noProgram(built) : built;
    }

private:
    bool attempt(const std::vector<std::string>& words) {
        constexpr std::size_t longestLog = MiB;
        const system::Process::Exit exit = runToEnd(
            words,
            {m_project.folder.string(),
             {{"PATH", pathOfBuild()},
              {"CUDA_HOME", m_toolkit},
              {"CUDA_PATH", m_toolkit},
              {"LC_MESSAGES", "C"},
              {"LC_ALL", "C"},
              {optionsVariable, joined(m_project.options, "\n")},
              {buildingVariable, m_scratch.pathOf("started")}}},
            [this](system::Process& process, const system::Process::Output& more) {
                process.endInput();
                m_log += m_log.size() < longestLog ? more.out + more.err : "";
            },
            m_stop);
        return exit.code == 0;
    }

    BuildFailure failure() const {
        const std::string log =
            withRefusals(replaced(withLineFeeds(m_log), m_toolkit + "/bin/nvcc", "nvcc"));
        return {"The program could not be built.\n" + std::string(trimmed(log)),
                errorsOfBuild(log, m_project.folder)};
    }

    bool isChosen(const fs::path& path) const {
        const fs::path wanted = fs::path(m_project.program).lexically_normal();
        return wanted == path.filename() || wanted == path.stem() ||
               m_project.folder / wanted == m_project.folder / path ||
               (m_project.folder / wanted).concat(system::programEnding) == path;
    }

    std::string chosenAmong(const std::vector<std::string>& mains) const {
        if (mains.empty()) {
            throw InputError("No file in " + inQuotes(m_project.folder.string()) +
                             " has a main function. A file that has only kernels is a kernel file, "
                             "which is opened by itself.");
        }
        const auto found = std::ranges::find_if(mains, [&](const std::string& each) {
            return m_project.program.empty() ? mains.size() == 1 : isChosen(each);
        });
        return found != mains.end()
                   ? *found
                   : throw InputError("Choose one of this folder's programs with --program: " +
                                      joined(mains, ", ") + ".");
    }

    BuiltProgram programAmong(const std::vector<fs::path>& made) const {
        BuiltProgram built;
        for (const fs::path& each : made) {
            if (productIn(each) != Product::Program) {
                continue;
            }
            const std::string below = each.lexically_proximate(m_project.folder).generic_string();
            built.linked.push_back(below.starts_with("../") ? each.filename().string() : below);
            // make knows its target without the ending.
            if (std::string& name = built.linked.back(); name.ends_with(system::programEnding)) {
                name.resize(name.size() - std::string_view(system::programEnding).size());
            }
            if (m_project.program.empty() || isChosen(each)) {
                built.file = each;
                built.name = built.linked.back();
            }
        }
        std::ranges::sort(built.linked);
        return built;
    }

    BuildFailure noProgram(const BuiltProgram& built) const {
        return {built.linked.empty()
                    ? "The build has linked no program in this folder. Name its target "
                      "with --program.\n" +
                          m_log
                    : fmt::format("The build has linked no program {}. It has linked {}.",
                                  inQuotes(m_project.program), joined(built.linked, ", ")),
                {}};
    }

    const Project& m_project;
    const JobFolder& m_scratch;
    std::stop_token m_stop;
    std::string m_toolkit = toolkitFolder().string();
    std::string m_log;
};

} // namespace

std::vector<std::string> programsOf(const Project& project) {
    return project.sources.empty() && makefileIn(project.folder).empty() &&
                   !usesCMake(project.folder)
               ? FolderSources(project.folder).mains
               : std::vector<std::string>();
}

BuiltProgram buildProject(const Project& project, const JobFolder& scratch,
                          const std::stop_token& stop) {
    Builder builder(project, scratch, stop);
    if (findClang().empty()) {
        throw NoCompiler(noCompilerText());
    }
    const fs::path makefile = makefileIn(project.folder);
    return !project.sources.empty()    ? builder.fromSources()
           : !makefile.empty()         ? builder.withMake(makefile)
           : usesCMake(project.folder) ? builder.withCMake()
                                       : builder.fromSources();
}

} // namespace stridescope
