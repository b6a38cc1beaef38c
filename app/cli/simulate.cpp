// The command that builds a whole program, and runs it on the simulated GPU.
#include "app/cli/commands.h"
#include "app/cli/interruption.h"
#include "core/explain/program_json.h"
#include "core/explain/program_text.h"
#include "core/model/strings.h"
#include "core/page/pages.h"
#include "core/program/program_run.h"
#include "core/program/project_files.h"
#include "core/system/files.h"
#include "core/system/signals.h"

#include <iostream>

namespace stridescope::cli {

Project projectOf(const SimulateArguments& arguments) {
    namespace fs = std::filesystem;
    Project project{fs::current_path(), {}, {}, arguments.program};
    for (const std::string& source : arguments.sources) {
        if (fs::is_directory(source) && arguments.sources.size() == 1) {
            project.folder = fs::canonical(source);
        } else if (!fs::is_regular_file(source) || !isCodeFile(source)) {
            throw InputError(inQuotes(source) +
                             (!fs::exists(source) ? " does not exist." : " is not a source file.") +
                             " Give one folder, or files in CUDA, C++ or C. The program's own "
                             "arguments come after --.");
        } else if (isCompiledFile(source)) {
            project.sources.push_back(source);
        }
    }
    if (project.sources.empty() && !fs::is_directory(arguments.sources.front())) {
        throw InputError("None of these files can be compiled. Give the one that has main too.");
    }
    for (const std::string& macro : arguments.macros) {
        project.options.push_back("-D" + macro);
    }
    for (const std::string& folder : arguments.includes) {
        project.options.push_back("-I" + fs::absolute(folder).string());
    }
    return project;
}

std::vector<std::string> kindsToFailOn(const std::string& list) {
    std::vector<std::string> kinds;
    for (const std::string_view kind :
         list.empty() ? std::vector<std::string_view>() : split(list, ',')) {
        if (!isAmong(kind, problemWords)) {
            throw InputError(
                "--fail-on takes the kinds of findings, such as uncoalesced or leak, and " +
                inQuotes(kind) + " is none.");
        }
        kinds.emplace_back(kind);
    }
    return kinds;
}

bool failsOn(const std::vector<std::string>& kinds, const std::vector<Diagnostic>& findings) {
    bool fails = false;
    for (const std::string& kind : kinds) {
        if (std::ranges::any_of(findings, [&](const Diagnostic& finding) {
                return problemWords.at(static_cast<std::size_t>(kindOf(finding.cause))) == kind;
            })) {
            complain("There is a finding of the kind " + inQuotes(kind) +
                     ", so --fail-on makes the exit code 1.");
            fails = true;
        }
    }
    return fails;
}

int simulateProgram(const SimulateArguments& arguments) {
    const std::vector<std::string> failing = kindsToFailOn(arguments.failOn);
    if (arguments.json == "-" || arguments.html == "-") {
        throw InputError(std::string("Standard output belongs to the program, so give ") +
                         (arguments.json == "-" ? "--json" : "--html") + " a file.");
    }
    checkDestinations({arguments.json, arguments.html});
    std::string told;
    const ProgramRun run{.project = projectOf(arguments),
                         .arguments = arguments.arguments,
                         .device = arguments.device,
                         .progress = [&](const ProgramReport& report) {
                             std::cerr << announcementOf(report, told);
                         }};
    const auto save = [&](const ProgramReport& report, bool isBuilt) {
        const std::filesystem::path& folder = run.project.folder;
        const auto page = [&] {
            return programHtml(run.project.sources.empty() ? folder.filename().string()
                                                           : joined(run.project.sources, ", "),
                               report, isBuilt,
                               [&](const std::string& file) { return textOfCode(folder / file); });
        };
        writeEach({{arguments.json, [&] { return programJson(report); }}, {arguments.html, page}});
    };
    const Interruption interruption([] { system::exitAtOnce(exitInterrupted); });
    ProgramReport report;
    try {
        report = runProgram(run, interruption.stop());
    } catch (const Stopped&) {
        return exitInterrupted;
    } catch (const DeviceError& error) {
        const auto* failure = dynamic_cast<const BuildFailure*>(&error);
        complain(error.what());
        save({.problems = failure && !failure->errors.empty()
                              ? failure->errors
                              : std::vector{Diagnostic{.message = error.what()}}},
             false);
        return exitBadInput;
    }
    std::cerr << programText(report);
    save(report, true);
    return interruption.stop().stop_requested()                     ? exitInterrupted
           : report.isSound() && !failsOn(failing, report.findings) ? exitDone
                                                                    : exitFailed;
}

} // namespace stridescope::cli
