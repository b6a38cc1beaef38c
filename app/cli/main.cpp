// Reads the arguments. This is the only file that includes CLI11.

#include "app/cli/commands.h"
#include "core/execute/remote_start.h"
#include "core/experiments/built_in.h"
#include "core/explain/access_model.h"
#include "core/formats/listings_json.h"
#include "core/model/errors.h"
#include "core/model/settings.h"
#include "core/model/strings.h"
#include "core/model/terms.h"
#include "core/program/project_files.h"
#include "core/system/resources.h"
#include "core/text/listings.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace stridescope::cli {
namespace {

using Words = std::vector<std::string>;
/// What to do if a subcommand is the one given.
using Actions = std::vector<std::pair<CLI::App*, std::function<int()>>>;

constexpr const char* deviceHelp =
    "The device: a number from `devices`, a name from `devices --recorded` or `devices "
    "--simulated`, a recording's file, or sim: and the file of a calibration. "
    "The default is the best GPU";

constexpr const char* realDeviceHelp = "A number from `devices`. The default is the best GPU";

constexpr const char* subjectHelp =
    "An id from `experiments`, or a kernel file that ends in .cu or .cl";

std::string notEmpty(const std::string& path) {
    return path.empty() ? "the name of the file is empty" : "";
}

/// An option with one value, which the help calls `valueName`. `into` is a string, or an optional
/// one where an empty value is not the same as none.
template <class Text>
CLI::Option* addText(CLI::App* command, const char* name, const char* valueName, Text& into,
                     const char* help) {
    const auto store = [&into](const std::string& text) { into = text; };
    return command->add_option_function<std::string>(name, store, help)->type_name(valueName);
}

void addDestinations(CLI::App* command, Destinations& to) {
    addText(command, "--json", "OUT", to.json, "Save the run as JSON. Give - for standard output");
    addText(command, "--csv", "OUT", to.csv,
            "Save a CSV table with one row per point. Give - for standard output");
    addText(command, "--html", "OUT", to.html, "Save one web page with the plot and the table");
}

void addParameters(CLI::App* command, const Parameters& parameters, const std::string& group,
                   const std::string& typeName, Keyed<std::string>& into) {
    for (const Parameter& parameter : parameters) {
        const auto store = [&into, key = parameter.key](const std::string& text) {
            into.set(key, text);
        };
        // A kernel file may have a parameter such as "block", which `step` has an option for.
        const bool isTaken = command->get_option_no_throw("--" + parameter.key) != nullptr;
        command
            ->add_option_function<std::string>(
                (isTaken ? "--param-" : "--") + parameter.key, store,
                inTerms(parameter.help + " [" + domainText(parameter) + "]"))
            ->type_name(typeName)
            ->group(group);
    }
}

void addRemote(CLI::App* command, RemoteArguments& remote) {
    CLI::Option* via =
        addText(command, "--via", "COMMAND", remote.via,
                "Run on another machine, by starting `COMMAND stridescope-cli serve`");
    addText(command, "--remote-program", "PATH", remote.program,
            "The path of stridescope-cli on that machine")
        ->needs(via);
    command
        ->add_flag("--copy-program", remote.copiesProgram,
                   "Copy this version of stridescope-cli to that machine, unless it has the copy")
        ->needs(via)
        ->excludes("--remote-program");
}

/// The flags of `run` and `explain` depend on the experiment, so it is found before the parser is
/// set up.
Subject subjectAmong(const SharedCatalogue& catalogue, const Words& words,
                     const std::string& command) {
    const Words flags{"-h",
                      "--help",
                      "--tune",
                      "--copy-program",
                      "--trust-source",
                      "--whole",
                      "--standalone",
                      command == "run" ? "" : "--json"};
    for (std::size_t i = 1; i < words.size() && words.front() == command; ++i) {
        if (!words[i].starts_with('-')) {
            const bool isProgram =
                command == "step" && !catalogue->find(words[i]) && opensAsProgram(words[i]);
            return isProgram ? Subject() : subjectNamed(*catalogue, words[i]);
        }
        const bool isFlag = std::ranges::count(flags, words[i]) > 0;
        i += isFlag || words[i].find('=') != std::string::npos ? 0 : 1;
    }
    return {};
}

void refuseExtras(const CLI::App& command, const Experiment* experiment) {
    if (const Words extras = command.remaining(); !extras.empty()) {
        Words flags;
        for (const Parameter& parameter : experiment ? experiment->parameters : Parameters{}) {
            flags.push_back("--" + parameter.key);
        }
        throw InputError(
            inQuotes(extras.front()) + " is not an option here. " +
            (experiment ? experiment->id + " takes " + joined(flags, ", ") + ". " : "") + "See `" +
            command.get_name() + " --help`.");
    }
}

void addRun(CLI::App& app, const SharedCatalogue& catalogue, const Words& words, Actions& actions) {
    const auto arguments = std::make_shared<RunArguments>();
    CLI::App* command = app.add_subcommand("run", "Run an experiment");
    command->add_option("experiment")->description(subjectHelp);
    addText(command, "--request", "FILE", arguments->requestFile,
            "Repeat the request in a run file");
    addText(command, "--device", "N[,N...]|NAME", arguments->devices, deviceHelp);
    addText(command, "--x", "KEY", arguments->x, "The parameter to sweep along the x axis");
    addText(command, "--series", "KEY", arguments->series,
            "The parameter that gets one curve for each of its values");
    command->add_flag("--tune", arguments->tune,
                      "First search for the fastest launch configuration, then run with it");
    addDestinations(command, arguments->destinations);
    addText(command, "--dump", "OUT", arguments->dump,
            "Save the last point's output arrays as raw, little-endian bytes");
    addText(command, "--source", "FILE", arguments->source,
            "Run an edited kernel. `kernel EXPERIMENT` prints the original");
    addText(command, "--binary", "FILE", arguments->binary,
            "Run streams from a program that was built offline, as an FPGA needs")
        ->check(notEmpty);
    addText(command, "--timeout", "SECONDS", arguments->timeout,
            "The time limit in seconds for each point of your own kernel. The default is 20");
    command->add_flag("--trust-source", arguments->trustSource,
                      "Allow the kernel in the file of --request to run");
    addRemote(command, arguments->remote);
    addParameters(command, settingParameters(), "Measuring", "VALUE", arguments->settings);
    const Subject subject = subjectAmong(catalogue, words, "run");
    const Experiment* experiment = subject.experiment.get();
    if (experiment) {
        command->description(inTerms(
            joined(Words{experiment->summary, experiment->guide, experiment->onCpu}, "\n\n")));
        addParameters(command, experiment->parameters, "Parameters", "VALUES", arguments->values);
    }
    command->footer(
        "VALUES is one value (64MiB, 2^20), a list (1,2,4) or a range (0..18, 4KiB..1GiB).\n"
        "`run EXPERIMENT --help` lists that experiment's parameters.");
    command->allow_extras();
    actions.emplace_back(command, [=] {
        refuseExtras(*command, experiment);
        return run(catalogue, subject, *arguments);
    });
}

void addListings(CLI::App& app, const SharedCatalogue& catalogue, Actions& actions) {
    CLI::App* devices = app.add_subcommand("devices", "List the OpenCL devices");
    devices->add_flag("--json")->description("Print JSON");
    const auto remote = std::make_shared<RemoteArguments>();
    addRemote(devices, *remote);
    devices->add_flag("--recorded")
        ->description("List the recorded devices instead")
        ->excludes("--via");
    devices->add_flag("--simulated")
        ->description("List the simulated GPUs instead")
        ->excludes("--via")
        ->excludes("--recorded");
    actions.emplace_back(devices, [=] {
        const bool json = devices->count("--json") > 0;
        return devices->count("--simulated") > 0  ? listSimulatedDevices(json)
               : devices->count("--recorded") > 0 ? listRecordedDevices(catalogue, json)
                                                  : listDevices(catalogue, json, *remote);
    });

    CLI::App* checking = app.add_subcommand(
        "doctor", "Print what a bug report needs, and check every kernel briefly");
    const auto device = std::make_shared<std::string>();
    addText(checking, "--device", "N", *device, realDeviceHelp);
    addRemote(checking, *remote);
    actions.emplace_back(checking, [=] { return doctor(catalogue, *device, *remote); });

    CLI::App* experiments = app.add_subcommand("experiments", "List the experiments");
    experiments->add_flag("--json")->description("Print JSON, with parameters and metrics");
    experiments->add_flag("--markdown")
        ->description("Print the reference page")
        ->excludes("--json");
    actions.emplace_back(experiments, [=] {
        if (experiments->count("--markdown") > 0) {
            print(experimentsMarkdown(*catalogue));
        } else {
            print(experiments->count("--json") > 0 ? experimentsJson(*catalogue)
                                                   : experimentsText(*catalogue));
        }
        return exitDone;
    });
}

void addRecord(CLI::App& app, const SharedCatalogue& catalogue, Actions& actions) {
    const auto arguments = std::make_shared<RecordArguments>();
    CLI::App* command =
        app.add_subcommand("record", "Record a device, so that it can be explored on any computer");
    command
        ->add_option("out", arguments->file,
                     "The file to record into. If it exists, only the missing points are measured")
        ->required();
    command->add_option("experiments", arguments->experiments,
                        "Ids from `experiments`. The default is all of them");
    addText(command, "--device", "N", arguments->device, realDeviceHelp);
    command
        ->add_option("--coverage", arguments->coverage,
                     "How many points to record. The default is full on a GPU and basic on a CPU")
        ->check(CLI::IsMember(coverageKey.choices()));
    addRemote(command, arguments->remote);
    actions.emplace_back(command, [=] { return record(catalogue, *arguments); });
}

void addShow(CLI::App& app, const SharedCatalogue& catalogue, Actions& actions) {
    const auto file = std::make_shared<std::string>();
    const auto destinations = std::make_shared<Destinations>();
    CLI::App* command = app.add_subcommand("show", "Print or convert a saved run");
    command
        ->add_option(
            "file", *file,
            "A run file, a journal, a CSV file, or the output of clmempatterns or FPGAMemBench")
        ->required();
    const auto run = std::make_shared<std::size_t>(0);
    command->add_option("--run", *run, "Which run to take, if the file holds several")
        ->type_name("N")
        ->check(CLI::Range(1, 1000));
    addDestinations(command, *destinations);
    actions.emplace_back(command, [=] { return show(catalogue, *file, *run, *destinations); });
}

void addTeaching(CLI::App& app, const SharedCatalogue& catalogue, const Words& words,
                 Actions& actions) {
    const auto files = std::make_shared<Words>();
    CLI::App* comparing = app.add_subcommand("compare", "Compare two saved runs, point by point");
    comparing->add_option("files", *files, "Runs A and B. Each ratio is B's speed divided by A's")
        ->required()
        ->expected(2);
    comparing->add_flag("--json")->description("Print JSON");
    actions.emplace_back(comparing, [=] {
        return compare(catalogue, files->at(0), files->at(1), comparing->count("--json") > 0);
    });

    const auto model = std::make_shared<ExplainArguments>();
    CLI::App* explaining = app.add_subcommand(
        "explain", "Show the memory accesses of one point, and what limits its speed");
    explaining->add_option("experiment")->description(subjectHelp)->required();
    explaining->add_flag("--json", model->json, "Print JSON, with every address");
    addText(explaining, "--html", "OUT", model->html,
            "Save one web page with your marked kernel and its prediction");
    addText(
        explaining, "--device", "N|NAME", model->device,
        "Predict the time on this device, real, recorded or simulated, and assume its hardware");
    addText(explaining, "--fail-on", "KINDS", model->failOn,
            "Exit with 1 for these findings too, such as uncoalesced,divergence");
    addText(explaining, "--source", "FILE", model->source,
            "Trace this edit of the experiment's kernel");
    explaining->add_flag("--measure", model->measure,
                         "For stride on a CPU, measure the point's curve and test its cause");
    explaining->add_flag("--whole", model->whole,
                         "Trace every work-group of your kernel, and not a sample");
    addText(explaining, "--timeout", "SECONDS", model->timeout,
            "The time limit in seconds for a trace. By default there is none");
    addRemote(explaining, model->remote);
    addParameters(explaining, assumptionParameters(), "Assumptions", "VALUE", model->assumptions);
    const Subject subject = subjectAmong(catalogue, words, "explain");
    const Experiment* experiment = subject.experiment.get();
    if (experiment) {
        // Here --banks is the assumption about local memory, and not the parameter of streams.
        Parameters own = experiment->parameters;
        std::erase_if(own, [](const Parameter& each) {
            return findParameter(assumptionParameters(), each.key) != nullptr;
        });
        addParameters(explaining, own, "Parameters", "VALUE", model->values);
    }
    explaining->allow_extras();
    actions.emplace_back(explaining, [=] {
        refuseExtras(*explaining, experiment);
        return explain(catalogue, subject, *model);
    });

    const auto lesson = std::make_shared<LessonArguments>();
    CLI::App* walking = app.add_subcommand("lesson", "Run every step of a lesson file");
    walking->add_option("file", lesson->file, "A lesson file")->required();
    addText(walking, "--device", "N|NAME", lesson->device, deviceHelp);
    addText(walking, "--record", "OUT", lesson->record,
            "Save the lesson with these runs as its recordings");
    walking->add_flag("--check", lesson->checkOnly, "Only check the file, which needs no device")
        ->excludes("--record");
    walking->add_flag("--trust-source", lesson->trustSource,
                      "Allow the kernel files in the lesson to run");
    addRemote(walking, lesson->remote);
    actions.emplace_back(walking, [=] { return walkLesson(catalogue, *lesson); });
}

void addExercises(CLI::App& app, const SharedCatalogue& catalogue, Actions& actions) {
    constexpr const char* nameHelp =
        "An id from `exercises`, an exercise file that ends in .md, or its folder";
    CLI::App* listing = app.add_subcommand("exercises", "List the built-in exercises");
    listing->add_flag("--json")->description("Print JSON");
    actions.emplace_back(listing, [=] { return listExercises(listing->count("--json") > 0); });

    const auto one = std::make_shared<ExerciseArguments>();
    CLI::App* printing = app.add_subcommand("exercise", "Print the starter file of an exercise");
    printing->add_option("exercise", one->name, nameHelp)->required();
    printing->add_flag("--cuda", one->cuda, "Print it in CUDA, and not in OpenCL");
    printing->add_flag("--check", one->check, "Check the exercise, and grade its own code");
    printing
        ->add_flag("--definition", one->definition,
                   "Print the whole file of a built-in exercise, as a start for your own")
        ->excludes("--check");
    addText(printing, "--handout", "FOLDER", one->handout,
            "Copy what students may see of an exercise's folder");
    addText(printing, "--gradescope-zip", "OUT", one->gradescopeZip,
            "Save a whole autograder for Gradescope");
    actions.emplace_back(printing, [=] { return printExercise(*one); });

    const auto all = std::make_shared<GradeArguments>();
    CLI::App* grading = app.add_subcommand("grade", "Check and score solutions to an exercise");
    grading->add_option("exercise", all->exercise, nameHelp)->required();
    grading
        ->add_option("submissions", all->submissions,
                     "Files, folders, or a zip from Canvas or Moodle")
        ->required();
    addText(grading, "--json", "OUT", all->destinations.json,
            "Save every test as JSON. Give - for standard output");
    addText(grading, "--csv", "OUT", all->destinations.csv,
            "Save a CSV table with one row per submission");
    addText(grading, "--feedback", "FOLDER", all->feedback, "Save a text file for each student");
    addText(grading, "--gradescope", "OUT", all->gradescope,
            "Save results.json for Gradescope, with the best of the files");
    addText(grading, "--plot", "OUT", all->plot, "Save a sorted plot of the scores as SVG");
    addText(grading, "--device", "N", all->device,
            "Also run and time the solutions on this real device. They can then do "
            "anything that a program can");
    addText(grading, "--seed", "NUMBER", all->seed,
            "Test with other data than the students' checks used");
    grading
        ->add_option("--timeout", all->timeoutSeconds,
                     "The processor time for each command of a whole program (120 by default)")
        ->type_name("SECONDS")
        ->check(CLI::Range(1, 86'400));
    grading->add_flag("--disposable", all->isDisposable,
                      "This machine holds nothing of value, so programs may run as another user if "
                      "there is no sandbox");
    grading->add_flag("--own", all->isOwn, "The program is your own, so it needs no sandbox")
        ->excludes("--disposable");
    grading
        ->add_flag("--show-hidden", all->showsHidden,
                   "Say why a hidden case has failed. This is not for students to see")
        ->excludes("--feedback")
        ->excludes("--gradescope");
    actions.emplace_back(grading, [=] { return grade(catalogue, *all); });
}

void addEditing(CLI::App& app, const SharedCatalogue& catalogue, const Words& words,
                Actions& actions) {
    const auto arguments = std::make_shared<KernelArguments>();
    CLI::App* kernel =
        app.add_subcommand("kernel", "Print an experiment's kernels, to edit for `run --source`");
    kernel->add_option("experiment", arguments->experiment, "An id from `experiments`")->required();
    kernel->add_flag(
        "--standalone", arguments->standalone,
        "Print the whole source of streams for an offline compiler, for the values that follow");
    if (std::ranges::count(words, "--standalone") > 0) {
        if (const Subject subject = subjectAmong(catalogue, words, "kernel"); subject.experiment) {
            addParameters(kernel, subject.experiment->parameters, "Parameters", "VALUES",
                          arguments->values);
        }
    }
    actions.emplace_back(kernel, [=] { return printKernel(catalogue, *arguments); });

    const auto values = std::make_shared<Keyed<std::string>>();
    const auto output = std::make_shared<std::string>();
    CLI::App* compiling =
        app.add_subcommand("compile", "Write a kernel file that needs no compiler");
    compiling->add_option("file")->description("A kernel file that ends in .cu or .cl")->required();
    addText(compiling, "-o,--output", "OUT", *output, "The file to write, with the same ending")
        ->required();
    const Subject subject = subjectAmong(catalogue, words, "compile");
    if (subject.experiment) {
        addParameters(compiling, subject.experiment->parameters, "Parameters", "VALUES", *values);
    }
    compiling->allow_extras();
    actions.emplace_back(compiling, [=] {
        refuseExtras(*compiling, subject.experiment.get());
        return compileFile(subject, *values, *output);
    });

    CLI::App* serving = app.add_subcommand(
        "serve", "Answer requests on standard input. --via starts this on the other machine");
    serving->add_flag("--expendable")
        ->description("Run edited kernels in this process, and not in a child process");
    actions.emplace_back(
        serving, [=]() -> int { serveOrders(catalogue, serving->count("--expendable") > 0); });
}

void addProgram(CLI::App* command, Words& words, SimulateArguments& arguments) {
    command->add_option("-D", arguments.macros, "Define a macro")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    command->add_option("-I", arguments.includes, "Look for headers there too")
        ->type_name("DIR")
        ->allow_extra_args(false);
    addText(command, "--program", "FILE", arguments.program,
            "Which of a folder's programs to run. The default is the one that was linked last");
    command->footer("The program's own arguments come after --.");
    if (const auto mark = std::ranges::find(words, "--");
        mark != words.end() && words.front() == command->get_name()) {
        arguments.arguments.assign(mark + 1, words.end());
        words.erase(mark, words.end());
    }
}

void addSimulate(CLI::App& app, Words& words, Actions& actions) {
    const auto arguments = std::make_shared<SimulateArguments>();
    CLI::App* command =
        app.add_subcommand("simulate", "Build a whole program, and run it on a simulated GPU");
    command->add_option("sources", arguments->sources, "A folder, or files in CUDA, C++ or C")
        ->required();
    addProgram(command, words, *arguments);
    addText(command, "--device", "NAME", arguments->device,
            "A name from `devices --simulated`, or the file of a calibration. The default is h100");
    addText(command, "--json", "OUT", arguments->json, "Save the report as JSON");
    addText(command, "--html", "OUT", arguments->html,
            "Save one web page with the report and the marked code");
    addText(command, "--fail-on", "KINDS", arguments->failOn,
            "Exit with 1 for these kinds of findings too");
    actions.emplace_back(command, [=] { return simulateProgram(*arguments); });
}

void addStep(CLI::App& app, const SharedCatalogue& catalogue, Words& words, Actions& actions) {
    const auto arguments = std::make_shared<StepArguments>();
    CLI::App* command = app.add_subcommand("step", "Follow one thread of a kernel, line by line");
    command
        ->add_option("file", arguments->program.sources,
                     "A kernel file, a lab, or the folder or files of a whole program")
        ->required();
    addText(command, "--block", "X[,Y[,Z]]", arguments->block, "The block. The default is 0");
    addText(command, "--thread", "X[,Y[,Z]]", arguments->thread,
            "The thread in that block. The default is 0");
    command->add_option("--launch", arguments->launch, "Which of several launches, from 1")
        ->check(CLI::Range(1, INT32_MAX));
    command
        ->add_option_function<std::string>(
            "--order",
            [arguments](const std::string& word) {
                arguments->order = static_cast<WarpOrder>(std::ranges::find(orderWords, word) -
                                                          orderWords.begin());
            },
            "How the warps take turns. By default they run side by side, unless that would hide a "
            "race")
        ->check(CLI::IsMember(Words(orderWords.begin(), orderWords.end())));
    command->add_flag("--json", arguments->json, "Print JSON");
    addProgram(command, words, arguments->program);
    const Subject subject = subjectAmong(catalogue, words, "step");
    if (subject.experiment) {
        addParameters(command, subject.experiment->parameters, "Parameters", "VALUE",
                      arguments->values);
        command->get_option("file")->expected(1)->allow_extra_args(false);
    }
    command->allow_extras();
    actions.emplace_back(command, [=] {
        refuseExtras(*command, subject.experiment.get());
        return step(subject, *arguments);
    });
}

void addClmempatterns(CLI::App& app, const SharedCatalogue& catalogue, Actions& actions) {
    const auto arguments = std::make_shared<ClmempatternsArguments>();
    CLI::App* command = app.add_subcommand(
        "clmempatterns", "Run the stride sweep with the arguments and output of clmempatterns");
    command->set_help_flag();
    command->add_flag("-h,--help", arguments->help);
    command->add_flag("-H,--host", arguments->hostMemory);
    command->add_flag("-t,--use-os-timer", arguments->hostTimer);
    command->add_option("-o,--output", arguments->output);
    command->add_option("numbers", arguments->numbers);
    actions.emplace_back(command, [=] { return clmempatterns(catalogue, *arguments); });
}

void addFpgaMemBench(CLI::App& app, const SharedCatalogue& catalogue, Words& words,
                     Actions& actions) {
    const auto arguments = std::make_shared<FpgaMemBenchArguments>();
    CLI::App* command = app.add_subcommand(
        "fpga-mem-bench",
        "Run the streams experiment with the arguments and output of FPGAMemBench");
    const Keyed<std::string> options{
        {"id", "The device, counted from 0. -id also works"},
        {"s", "The size of each array in MiB. The default is 100"},
        {"n", "The number of timed launches. The default is 1"},
        {"pad", "The unused floats before each array. The default is 0, and -pad also works"},
        {"hw", "The halo width. The default is 0, and -hw also works"},
        {"block", "The floats in one block. The default is 1024"},
        {"vector", "The floats per work-item. The default is 1"},
        {"model", "ndrange, single, staged or channels"},
        {"depth", "The depth of a channel. The default is 16"},
        {"banks", "interleaved or separate"},
        {"binary", "A program that was built offline"}};
    for (const auto& [name, help] : options) {
        const auto store = [arguments, key = name](const std::string& text) {
            arguments->options.set(key, text);
        };
        command->add_option_function<std::string>((name.size() == 1 ? "-" : "--") + name, store,
                                                  help);
        // CLI11 cannot read a long name behind one dash.
        if (name.size() > 1 && !words.empty() && words.front() == command->get_name()) {
            std::ranges::replace(words, "-" + name, "--" + name);
        }
    }
    command->add_flag("--verbose", arguments->verbose, "Print the steps");
    command->add_flag("--verify", arguments->verify,
                      "Print whether each kernel's output is right. It is checked in any case");
    actions.emplace_back(command, [=] { return fpgaMemBench(catalogue, *arguments); });
}

int dispatch(Words words) {
    CLI::App app("Measures how the order of memory accesses decides the speed of a GPU or CPU.",
                 "stridescope-cli");
    app.set_version_flag("--version", "stridescope-cli " + std::string(programVersion()));
    // On Windows too, a word that begins with a slash is a path.
    app.allow_windows_style_options(false);
    app.require_subcommand(0, 1);
    const SharedCatalogue catalogue = builtInCatalogue();
    Actions actions;
    addListings(app, catalogue, actions);
    addRun(app, catalogue, words, actions);
    addRecord(app, catalogue, actions);
    addShow(app, catalogue, actions);
    addTeaching(app, catalogue, words, actions);
    addExercises(app, catalogue, actions);
    addEditing(app, catalogue, words, actions);
    addSimulate(app, words, actions);
    addStep(app, catalogue, words, actions);
    addClmempatterns(app, catalogue, actions);
    addFpgaMemBench(app, catalogue, words, actions);
    try {
        std::reverse(words.begin(), words.end());
        app.parse(words);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw InputError(std::string(error.what()) + ". See --help.");
    }
    for (const auto& [command, action] : actions) {
        if (command->parsed()) {
            return action();
        }
    }
    std::cerr << app.help();
    return exitBadInput;
}

} // namespace
} // namespace stridescope::cli

int main(int argc, char** argv) {
    using namespace stridescope;
    system::prepareStreams();
    system::preferPinnedThreads();
    try {
        return cli::dispatch({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        cli::complain(error.what());
        if (dynamic_cast<const ProgramMissing*>(&error) && !portableProgram().empty()) {
            std::cerr << "To copy this version to the other machine, add --copy-program.\n";
        }
        return dynamic_cast<const InputError*>(&error) ? cli::exitBadInput : cli::exitFailed;
    }
}
