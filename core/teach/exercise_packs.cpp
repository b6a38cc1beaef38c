#include "core/teach/exercise_packs.h"

#include "core/model/record.h"
#include "core/model/strings.h"
#include "core/model/units.h"
#include "core/program/archive.h"
#include "core/program/toolkit.h"
#include "core/system/encoding.h"
#include "core/system/files.h"
#include "core/system/system.h"
#include "core/teach/program_examiner.h"
#include "resources/gradescope/embedded.h"

#include <random>
#include <regex>

namespace stridescope {
namespace {

namespace fs = std::filesystem;

constexpr std::array packedPrograms{"stridescope-cli", "stridescope-nvcc"};

/// Only what a case names is copied, since anything else in the folder may be a solution.
void copyExercise(const Exercise& exercise, bool withHidden, const fs::path& to) {
    const ProgramTask& task = exercise.program.value();
    // A comment is the lecturer's own note.
    std::string text = system::decodedText(readFile(exercise.path));
    for (std::size_t at = 0; (at = text.find("<!--", at)) != std::string::npos &&
                             text.find("-->", at) != std::string::npos;) {
        text.erase(at, text.find("-->", at) + 3 - at);
    }
    makeFolder(to);
    writeFile(to / "exercise.md", text);
    std::vector<std::string> paths{"skeleton", withHidden ? "hidden/cases.md" : ""};
    for (const ProgramCase& each : task.cases) {
        if (withHidden || !each.isHidden) {
            paths.insert(paths.end(), each.inputs.begin(), each.inputs.end());
            paths.push_back(each.output);
        }
    }
    for (const std::string& path : paths) {
        path.empty() ? void() : copyMaterial(task.folder / path, to / path);
    }
}

/// What a build from source needs, and a plain Linux may lack. setup.sh installs a compiler.
void copyBuild(const fs::path& to) {
    const fs::path toolkit = to / "lib/stridescope/cuda";
    fs::create_directories(toolkit);
    fs::copy(toolkitFolder(), toolkit,
             fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    // In a build from source it is a link.
    fs::remove_all(toolkit / "include");
    copyMaterial(toolkitFolder() / "include", toolkit / "include");
    static const std::regex library(
        R"(\s*(?!lib(?:c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so)(\S+) => (/.*) \(0x\w+\))");
    for (const char* name : packedPrograms) {
        const std::string list =
            outputOf({"ldd", (system::programFolder() / name).string()}, {}).out;
        for (const std::string_view line : split(list, '\n')) {
            if (std::cmatch found;
                std::regex_match(line.data(), line.data() + line.size(), found, library)) {
                copyMaterial(found.str(2), to / "lib" / found.str(1));
            }
        }
    }
}

/// What the Linux folder needs, with its compiler and without the window.
void copyFolder(const fs::path& to) {
    for (const char* part : {"lib/stridescope", "share/doc/stridescope/licences"}) {
        fs::create_directories(to / part);
        fs::copy(system::programFolder().parent_path() / part, to / part,
                 fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    }
    for (const char* part : {"fonts", "plugins"}) {
        fs::remove_all(to / "lib/stridescope" / part);
    }
}

} // namespace

void writeHandout(const Exercise& exercise, const fs::path& to) try {
    if (!exercise.starters.empty()) {
        throw InputError("This exercise is one file, which you can give to students as it is.");
    }
    if (fs::exists(to)) {
        throw InputError(inQuotes(to.string()) + " is there already. Name a new folder.");
    }
    const JobFolder scratch;
    copyExercise(exercise, false, scratch.pathOf("handout"));
    scratch.write(
        "handout/README.txt",
        "The task is in exercise.md, and your files are in the folder skeleton.\n"
        "To check your work, run this here:\n\n    stridescope-cli grade . skeleton --own\n");
    copyMaterial(scratch.pathOf("handout"), to);
} catch (const fs::filesystem_error& error) {
    throw OutputError(inQuotes(to.string()) + " cannot be written: " + error.code().message() +
                      ".");
}

void writeGradescopeZip(const Exercise& exercise, const fs::path& to,
                        const std::stop_token& stop) try {
    checkWritable(to);
    if (system::thisSystem != system::System::Linux) {
        throw DeviceError(
            "Gradescope runs Linux, so the zip must be made there. Download stridescope-" +
            std::string(programVersion()) +
            "-linux-cli.tar.gz, unpack it in WSL or in Colab, and run the "
            "same command with its bin/stridescope-cli.");
    }
    const JobFolder scratch;
    const fs::path source = scratch.pathOf("source");
    const std::string name = exercise.path.empty() ? exercise.id : "source/exercise/" + exercise.id;
    if (exercise.starters.empty()) {
        copyExercise(exercise, true, scratch.pathOf(name));
    } else if (!exercise.path.empty()) {
        copyMaterial(exercise.path, scratch.pathOf(name));
    }
    // No student has seen the inputs of this seed.
    const std::string script =
        replaced(replaced(embeddedGradescopeScript("run_autograder"), "@SEED@",
                          std::to_string(1 + std::random_device()() % 1'000'000)),
                 "@EXERCISE@", shellWord(name));
    for (const std::string& path :
         {scratch.write("source/setup.sh", embeddedGradescopeScript("setup")),
          scratch.write("source/run_autograder", script)}) {
        fs::permissions(path, fs::perms::owner_exec, fs::perm_options::add);
    }
    for (const char* program : packedPrograms) {
        copyMaterial(system::programFolder() / program,
                     fs::path(scratch.pathOf("stridescope/bin")) / program);
    }
    (system::companion(nullptr, "sysroot").empty() ? copyBuild
                                                   : copyFolder)(scratch.pathOf("stridescope"));
    pack(scratch.pathOf("stridescope"), source / "stridescope.tar.gz", stop);
    pack(source, scratch.pathOf("autograder.zip"), stop);
    writeFile(to, readFile(scratch.pathOf("autograder.zip"), 2 * GiB));
} catch (const fs::filesystem_error& error) {
    throw OutputError(inQuotes(to.string()) + " cannot be written: " + error.code().message() +
                      ".");
}

} // namespace stridescope
