#pragma once

#include "core/execute/executor.h"
#include "core/execute/route.h"
#include "core/experiments/file/file_experiment.h"
#include "core/model/stepping.h"
#include "core/program/project.h"

// What each command does once its arguments are read. Each returns the exit code, or throws one
// of the errors in core/model/errors.h.
namespace stridescope::cli {

constexpr int exitDone = 0;
constexpr int exitFailed = 1;
constexpr int exitBadInput = 2;
constexpr int exitInterrupted = 130;

/// Where a run goes. An empty path is not written.
struct Destinations {
    std::string json;
    std::string csv;
    std::string html;
};

struct RemoteArguments {
    std::optional<std::string> via;
    std::string program = defaultProgram;
    bool copiesProgram = false;
};

struct ExplainArguments {
    std::string device;
    RemoteArguments remote;
    bool json = false;
    bool whole = false;
    bool measure = false;
    std::optional<std::string> source;
    std::string timeout;
    Keyed<std::string> values;
    Keyed<std::string> assumptions;
    std::string html;
    std::string failOn;
};

struct LessonArguments {
    std::string file;
    std::string device;
    std::string record;
    bool checkOnly = false;
    bool trustSource = false;
    RemoteArguments remote;
};

struct ExerciseArguments {
    std::string name;
    bool cuda = false;
    bool check = false;
    bool definition = false;
    std::string handout;
    std::string gradescopeZip;
};

struct GradeArguments {
    std::string exercise;
    std::vector<std::string> submissions;
    Destinations destinations;
    std::string gradescope;
    std::string plot;
    std::string feedback;
    std::string device;
    std::string seed;
    std::int64_t timeoutSeconds = 0;
    bool isDisposable = false;
    bool isOwn = false;
    bool showsHidden = false;
};

struct RunArguments {
    std::string requestFile;
    std::string devices;
    std::string x;
    std::string series;
    std::string dump;
    std::optional<std::string> source;
    std::string binary;
    std::string timeout;
    bool trustSource = false;
    bool tune = false;
    RemoteArguments remote;
    Keyed<std::string> values;
    Keyed<std::string> settings;
    Destinations destinations;
};

struct KernelArguments {
    std::string experiment;
    bool standalone = false;
    Keyed<std::string> values;
};

struct RecordArguments {
    std::string file;
    std::vector<std::string> experiments;
    std::string device;
    std::string coverage;
    RemoteArguments remote;
};

struct ClmempatternsArguments {
    bool help = false;
    bool hostMemory = false;
    bool hostTimer = false;
    std::string output;
    std::vector<std::string> numbers; ///< Device, index, grid, workgroup, vector.
};

struct FpgaMemBenchArguments {
    Keyed<std::string> options; ///< By that tool's names, without the dashes.
    bool verbose = false;
    bool verify = false;
};

struct SimulateArguments {
    std::vector<std::string> sources;
    std::vector<std::string> macros;
    std::vector<std::string> includes;
    std::vector<std::string> arguments;
    std::string device;
    std::string program;
    std::string json;
    std::string html;
    std::string failOn;
};

struct StepArguments {
    SimulateArguments program; ///< Its sources also hold the name of a kernel file or a lab.
    std::int64_t launch = 1;
    std::string block = "0";
    std::string thread = "0";
    std::optional<WarpOrder> order;
    Keyed<std::string> values;
    bool json = false;
};

/// What a command's first argument names.
struct Subject {
    SharedExperiment experiment;
    Source source; ///< That of a kernel file.
};

/// Takes an experiment's id, or the path of a kernel file.
Subject subjectNamed(const Catalogue& catalogue, const std::string& name);
/// As loadSource, but it refuses an empty file.
Source sourceIn(const std::string& path, const std::string& experiment);
std::int64_t timeoutIn(const std::string& text);

/// Throws InputError.
Project projectOf(const SimulateArguments& arguments);

/// The subject has no experiment if it is a whole program.
int step(const Subject& subject, const StepArguments& arguments);
int listDevices(const SharedCatalogue& catalogue, bool json, const RemoteArguments& remote);
int doctor(const SharedCatalogue& catalogue, const std::string& device,
           const RemoteArguments& remote);
int listRecordedDevices(const SharedCatalogue& catalogue, bool json);
int listSimulatedDevices(bool json);
int record(const SharedCatalogue& catalogue, const RecordArguments& arguments);
/// `subject` is empty where the arguments name a run file instead.
int run(const SharedCatalogue& catalogue, const Subject& subject, const RunArguments& arguments);
/// `run` chooses one of several in a CSV file, from 1; 0 is all.
int show(const SharedCatalogue& catalogue, const std::string& file, std::size_t run,
         const Destinations& destinations);
int compare(const SharedCatalogue& catalogue, const std::string& first, const std::string& second,
            bool json);
int explain(const SharedCatalogue& catalogue, const Subject& subject,
            const ExplainArguments& arguments);
int walkLesson(const SharedCatalogue& catalogue, const LessonArguments& arguments);
int listExercises(bool json);
int printExercise(const ExerciseArguments& arguments);
int grade(const SharedCatalogue& catalogue, const GradeArguments& arguments);
int printKernel(const SharedCatalogue& catalogue, const KernelArguments& arguments);
int simulateProgram(const SimulateArguments& arguments);
/// `values` are those of the file's parameters, as they were typed.
int compileFile(const Subject& subject, const Keyed<std::string>& values, const std::string& path);
[[noreturn]] void serveOrders(const SharedCatalogue& catalogue, bool expendable);
int clmempatterns(const SharedCatalogue& catalogue, const ClmempatternsArguments& arguments);

int fpgaMemBench(const SharedCatalogue& catalogue, const FpgaMemBenchArguments& arguments);

/// Finds out before the work whether its results can be written. An empty path is not written.
void checkDestinations(const std::vector<std::string>& paths);
/// Reads the list of --fail-on. Throws InputError.
std::vector<std::string> kindsToFailOn(const std::string& list);
/// Says so if a finding is of one of these kinds.
bool failsOn(const std::vector<std::string>& kinds, const std::vector<Diagnostic>& findings);

/// Writes each text to its path, so that one that fails costs none of the others.
void writeEach(const std::vector<std::pair<std::string, std::function<std::string()>>>& outputs);

/// Writes to standard output, and reports it if that fails.
void print(std::string_view text);
/// Writes to standard error, which may have gone with its terminal, so it never fails.
void printAside(const std::string& text);
/// The same for one line, with the program's name before it.
void complain(std::string_view text);
/// Says so if the encoding of a file had to be guessed.
void noteEncoding(const std::filesystem::path& path);
/// Tells standard error of flags and notes, for output formats that have no room for them.
void printCaveats(const RunRecord& record);

} // namespace stridescope::cli
