#include "core/teach/program_examiner.h"

#include "core/explain/program_json.h"
#include "core/explain/simulated_gpus.h"
#include "core/model/work.h"
#include "core/program/build_log.h"
#include "core/program/project_files.h"
#include "core/system/encoding.h"
#include "core/system/files.h"
#include "core/teach/printed_answer.h"
#include "core/text/device_names.h"
#include "core/text/diagnostic_text.h"

#include <fmt/format.h>

#include <fstream>

namespace stridescope {
namespace {

namespace fs = std::filesystem;

/// Of all launches that a goal's kernel stands for. Nothing unless one writes to global memory.
std::optional<Examination::Figures> figuresOf(const ProgramReport& report,
                                              const std::string& kernel, const Targets& targets) {
    std::vector<TracedAccess> accesses;
    double seconds = 0;
    double longest = -1;
    Summary summary;
    for (const ProgramLaunch& launch : report.launches) {
        if (kernel.empty() || launch.kernel == kernel || launch.kernel.starts_with(kernel + "<")) {
            accesses.insert(accesses.end(), launch.accesses.begin(), launch.accesses.end());
            const double own = launch.predictedSeconds * amount(launch.count);
            seconds += launch.summary ? own : NAN;
            summary = own > longest ? launch.summary.value_or(Summary()) : summary;
            longest = std::max(longest, own);
        }
    }
    std::int64_t ideal = 0;
    double atomics = 0;
    bool writes = false;
    for (const TracedAccess& access : accesses) {
        if (access.space == Space::Global) {
            ideal += access.ideal;
            atomics += access.motion == Motion::Atomic ? amount(access.usedBytes) / wordBytes : 0;
            writes = writes || access.motion != Motion::Read;
        }
    }
    // A library's kernels have a time, but no accesses.
    const bool usesLibrary = std::ranges::any_of(
        report.launches, [](const ProgramLaunch& each) { return each.definedAt.line == 0; });
    if (!writes && (!kernel.empty() || !usesLibrary)) {
        return std::nullopt;
    }
    Examination::Figures figures{{{Measure::Atomics, atomics}}};
    addCounts(accesses, ideal, figures);
    if (std::isfinite(seconds)) {
        figures.measured[Measure::ActiveLanes] = summary.activeLanes;
        figures.measured[Measure::Occupancy] = summary.occupancy;
        if (targets.seconds.contains(kernel)) {
            addPrediction(seconds, targets.seconds.at(kernel),
                          shortName(simulatedGpu(targets.device)), figures);
            figures.details[Measure::Predicted] += " That is for all its launches together.";
        }
    }
    return figures;
}

class ProgramAttempt {
public:
    ProgramAttempt(const Exercise& exercise, const Sandbox& sandbox, const std::stop_token& stop)
        : m_exercise(exercise), m_task(exercise.program.value()), m_room(sandbox), m_stop(stop) {}

    Examination run(const std::vector<Source::File>& files, bool showsHidden) {
        Examination found = build(files);
        m_room.keepWork();
        std::size_t hidden = 0;
        // The hidden cases come last, so a program cannot carry them into one whose output is
        // shown.
        for (const ProgramCase& each : m_task.cases) {
            if (!found.isCorrect()) {
                return found;
            }
            const std::string command = inQuotes(each.command);
            found = runCase(each,
                            !each.isHidden ? "The case " + command
                                           : fmt::format("Hidden case {}{}", ++hidden,
                                                         showsHidden ? ", " + command + "," : ""),
                            each.isHidden && !showsHidden);
        }
        return found.isCorrect() ? measured(hidden) : found;
    }

private:
    /// With no path of this run, which would differ in the next.
    std::string shown(std::string_view text) const {
        return replaced(replaced(system::validUtf8(text), m_room.inside("work/"), ""),
                        m_room.inside(""), "");
    }

    std::string placedText(const Diagnostic& diagnostic) const {
        // The student's only file may have any name, and no file has that of a folder.
        return diagnosticText(diagnostic, m_task.folder.empty() ? m_task.files.front() : ".");
    }

    std::string usualBuild() const {
        if (const fs::path makefile = makefileIn(m_room.work()); !makefile.empty()) {
            // What is there may be for a real GPU.
            return "make -B";
        }
        const FolderSources all(m_task.folder.empty() ? "" : m_task.folder / "skeleton");
        std::string command = "nvcc -o program -I.";
        for (const auto* sources :
             {m_task.folder.empty() ? &m_task.files : &all.mains, &all.others}) {
            for (const std::string& source : *sources) {
                command += " " + shellWord("./" + source);
            }
        }
        for (const std::string& folder : all.headerFolders) {
            command += " -idirafter " + shellWord(folder);
        }
        return command;
    }

    Examination build(const std::vector<Source::File>& files) {
        m_task.folder.empty() ? void() : copyMaterial(m_task.folder / "skeleton", m_room.work());
        for (const Source::File& file : files) {
            fs::create_directories((m_room.work() / file.name).parent_path());
            std::ofstream(m_room.work() / file.name, std::ios::binary) << file.text;
        }
        // make cannot read the line ends and the byte order mark of Windows.
        if (const fs::path makefile = makefileIn(m_room.work()); !makefile.empty()) {
            const std::string text = textOfCode(makefile);
            std::ofstream(makefile, std::ios::binary) << text;
        }
        const std::string command =
            m_task.build.empty() ? usualBuild() : joined(m_task.build, " && ");
        const Room::Outcome outcome =
            m_room.run(command, {{buildingVariable, m_room.inside("started")}}, m_stop);
        if (!outcome.passedLimit.empty()) {
            return Examination::beyondUs("Its build was stopped because it " + outcome.passedLimit +
                                         ".");
        }
        // A Makefile that goes on to run its program has built it.
        if (std::error_code ignored;
            outcome.exitCode == 0 || fs::exists(m_room.work() / "../started", ignored)) {
            return {};
        }
        const std::string log = shown(outcome.err.empty() ? outcome.out : outcome.err);
        const std::vector<Diagnostic> errors = errorsOfBuild(withRefusals(log), m_room.work());
        const std::string text =
            "The program could not be built. " +
            (errors.empty() ? std::string(trimmed(log.substr(0, log.find('\n', 600))))
                            : placedText(errors.front()));
        const bool isOurs = (!errors.empty() && isOurLimit(errors.front())) ||
                            isOurLimit({.message = log}) ||
                            log.find("command not found") != std::string::npos;
        return isOurs ? Examination::beyondUs(text) : Examination{text};
    }

    /// Throws InputError where the program has damaged it.
    ProgramReport reportOfRun() const {
        const std::string text = m_room.read("report.json");
        return text.empty() ? ProgramReport() : parseProgramReport(text);
    }

    std::string wrongOutput(const ProgramCase& wanted, const Room::Outcome& outcome) const {
        if (outcome.exitCode != wanted.exitCode) {
            const std::string said =
                shown(trimmed(outcome.err.empty() ? outcome.out : outcome.err));
            return (outcome.exitCode ? fmt::format("Its exit code is {}, and should be {}.",
                                                   *outcome.exitCode, wanted.exitCode)
                                     : "It crashed.") +
                   (said.empty() ? ""
                                 : " Its last line is " + inQuotes(split(said, '\n').back()) + ".");
        }
        const std::string printed = shown(outcome.out);
        for (const std::string& words : wanted.prints) {
            if (!printsWords(printed, words)) {
                return fmt::format("It should print \"{}\", and {}.", words,
                                   trimmed(printed).empty()
                                       ? "prints nothing"
                                       : "its last line is " +
                                             inQuotes(split(trimmed(printed), '\n').back()));
            }
        }
        return wanted.output.empty()
                   ? ""
                   : printedDifference(
                         printed, system::decodedText(readFile(m_task.folder / wanted.output)));
    }

    Examination runCase(const ProgramCase& wanted, const std::string& name, bool isSecret) {
        m_room.clear();
        for (const std::string& input : wanted.inputs) {
            copyMaterial(m_task.folder / input, m_room.work() / input);
        }
        // An input's folder may hold the answers too.
        fs::remove(m_room.work() / "hidden/cases.md");
        for (const ProgramCase& each : m_task.cases) {
            each.output.empty() ? void() : void(fs::remove(m_room.work() / each.output));
        }
        m_room.restoreWork();
        const Room::Outcome outcome = m_room.run(
            // A program that was linked with the system's OpenCL must not reach a real device.
            "export LD_LIBRARY_PATH=$CUDA_HOME/lib64:$LD_LIBRARY_PATH; " + wanted.command,
            {{reportVariable, m_room.inside("report.json")},
             {deviceVariable, m_exercise.targets.device}},
            m_stop);
        if (!outcome.passedLimit.empty()) {
            return Examination::beyondUs(name + " was stopped because it " + outcome.passedLimit +
                                         ".");
        }
        ProgramReport report;
        try {
            report = reportOfRun();
        } catch (const InputError&) {
            return Examination::beyondUs(name + " has damaged the simulator's report.");
        }
        std::erase_if(report.problems, [&](const Diagnostic& each) {
            return isAmong(problemWords.at(static_cast<std::size_t>(kindOf(each.cause))),
                           wanted.allowed);
        });
        // A program chooses its own words, lines and exit codes, so each could spell a hidden
        // input.
        if (!report.problems.empty()) {
            const Diagnostic& problem = report.problems.front();
            const std::string text =
                isSecret ? "The simulator has found a problem in it." : shown(placedText(problem));
            return kindOf(problem.cause) == ProblemKind::Error
                       ? Examination::beyondUs(name + " could not be simulated. " + text)
                       : Examination{name + " failed. " + text};
        }
        if (const std::string text = wrongOutput(wanted, outcome); !text.empty()) {
            return {name + " failed. " +
                    (isSecret ? "Its output or its exit code is wrong." : text)};
        }
        if (!wanted.isHidden) {
            m_measured = {wanted.command, std::move(report)};
        }
        return {};
    }

    Examination measured(std::size_t hidden) const {
        using enum Measure;
        Examination found{.passed =
                              fmt::format("It is right in every case{}, and the simulator has "
                                          "found no problem. The goals are measured in {}.",
                                          hidden > 0 ? fmt::format(", with {} hidden", hidden) : "",
                                          inQuotes(m_measured.first))};
        for (const Goal& goal : m_exercise.goals) {
            if (const auto figures =
                    figuresOf(m_measured.second, goal.kernel, m_exercise.targets)) {
                found.kernels[goal.kernel] = *figures;
                if (!figures->measured.contains(Occupancy) &&
                    (goal.needs(Predicted) || goal.needs(Occupancy) || goal.needs(ActiveLanes))) {
                    return Examination::beyondUs("The result is right, but one ⟦work-group⟧ runs "
                                                 "too long for a prediction.");
                }
            }
        }
        return found;
    }

    const Exercise& m_exercise;
    const ProgramTask& m_task;
    Room m_room;
    const std::stop_token& m_stop;
    std::pair<std::string, ProgramReport> m_measured; ///< With its command.
};

} // namespace

void copyMaterial(const fs::path& from, const fs::path& to) {
    if (fs::is_directory(from)) {
        fs::create_directories(to);
        for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
            // A repository's history may hold the solution.
            entry.path().filename() == ".git"
                ? void()
                : copyMaterial(entry.path(), to / entry.path().filename());
        }
    } else if (fs::is_regular_file(from)) {
        fs::create_directories(to.parent_path());
        fs::copy_file(from, to, fs::copy_options::overwrite_existing);
        fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
    }
}

Examination examineProgram(const Exercise& exercise, const std::vector<Source::File>& files,
                           const Sandbox& sandbox, bool showsHidden,
                           const std::stop_token& stop) try {
    return ProgramAttempt(exercise, sandbox, stop).run(files, showsHidden);
} catch (const fs::filesystem_error& error) {
    return Examination::beyondUs("Its files could not be copied: " + error.code().message() + ".");
}

} // namespace stridescope
