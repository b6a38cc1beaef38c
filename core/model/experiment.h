#pragma once

#include "core/model/access.h"
#include "core/model/parameter.h"
#include "core/model/record.h"
#include "core/model/trace.h"
#include "core/model/work.h"

#include <memory>

namespace stridescope {

struct Bench;
struct EvenSteps;
struct GpuModel;
struct KernelFile;
struct Workload;

/// Metrics and findings that the charts give a meaning to, whichever experiment reports them.
namespace figures {
constexpr const char* bandwidth = "gb_per_s";
constexpr const char* kernelTime = "kernel_ms";
constexpr const char* flopRate = "gflop_per_s";
constexpr const char* intensity = "flop_per_byte";
/// The same for each byte that the kernel requests from global memory, as the simulator counts
/// them.
constexpr const char* requestIntensity = "flop_per_requested_byte";
constexpr const char* activeLanes =
    "active_lanes";                               ///< A point with this has the simulator's counts.
constexpr const char* cacheLevel = "cache_bytes"; ///< A finding's measured cache size.
/// A finding with this holds all of the limit model's constants.
constexpr const char* launchSeconds = "launch_s";
/// A finding with these is a plateau: a metric's level, and the x values that it spans.
constexpr const char* plateauFrom = "from_bytes";
constexpr const char* plateauTo = "to_bytes";
} // namespace figures

/// How an experiment's bandwidth stands to the peak of the device's memory.
enum class Peak {
    Unrelated,       ///< It measures another path, such as the link to the host.
    Compares,        ///< Charts and tables hold it against the peak.
    FoundByTuning,   ///< As Compares, and a tuned run measures the peak.
    FoundByDefaults, ///< As FoundByTuning, and so does a run with every default.
};

/// An OpenCL idea that an experiment's guide relies on, although its kernels do not show it.
enum class Term { ComputeUnit, CommandQueue, HostAllocation, PinnedMemory, BufferCopy, Upload };

/// The kernel file that is timed, and what someone who edits it must know.
struct Listing {
    std::string file;             ///< In kernels/, without the ending .cl.
    std::string shape;            ///< How it is launched. Empty where no kernel is timed.
    Keyed<std::string> arguments; ///< And the macros that it is built with.
};

/// How much a recording holds. Each level includes those before it.
enum class Coverage { Basic, Medium, Full };
constexpr ChoiceKey<Coverage, 3> coverageKey{"coverage", {"basic", "medium", "full"}};

/// Points that a recording holds beside the default run: every combination of these values, as
/// they would be typed, with the default sweep of each axis that they do not name.
struct RecordedSweep {
    Coverage coverage = Coverage::Full;
    Keyed<std::string> values;
};

/// The launch configurations among which a device's first large run of an experiment chooses.
struct Search {
    /// The likeliest comes first, and is used until there has been a search.
    std::function<std::vector<Tuning>(const DeviceInfo&)> candidates;
    Params scope; ///< The choices of the points that are launched so.
    /// More values, for the points whose times together judge a candidate.
    std::vector<Params> trials = std::vector<Params>(1);
};

/// An experiment's one declaration. The window, the commands, the reference page and the
/// catalogue-wide tests all derive from it.
struct Experiment {
    std::string id;
    std::string title;
    std::string topic;
    std::string summary;
    std::string caution;      ///< Where its name has another meaning in textbooks or in CUDA.
    std::string guide;        ///< How to read the curve.
    std::string onCpu;        ///< Where a CPU behaves differently.
    std::string bytesCounted; ///< Completes "Bytes counted: ".
    Listing listing;
    /// The kernel file whose header declares all of it. It is null where C++ does.
    std::shared_ptr<const KernelFile> file;
    std::vector<Term> terms; ///< The guide gives their names in CUDA.
    Parameters parameters;
    std::vector<Metric> metrics; ///< The first is the one plotted by default.
    /// The parameters that are swept by default: the x axis, and perhaps a second.
    std::vector<std::string> axes;
    /// The series that the window starts with. The command line sweeps `axes` alone.
    std::string suggestedSeries;
    View view = View::Curves;
    bool logarithmic = false; ///< Whether the first metric wants a logarithmic axis.
    bool spansDevices = false;
    bool needsNvidia = false;
    Peak peak = Peak::Compares;
    /// Sizes small enough for a simulator. The catalogue-wide tests run every choice with them.
    Params smallCase;
    std::vector<RecordedSweep> recorded;
    std::vector<Note> notes; ///< Every run has them.
    std::optional<Search> search;

    /// A check across parameters, beyond their own limits. It names the problem, or is empty.
    std::function<std::string(const Scope&)> check;
    std::function<Work(const Scope&)> work;
    std::function<Workload(const Scope&, const Bench&)> prepare;
    /// Sets the metrics, beside the bandwidth, that follow from a point's values and median time.
    /// The figures in a file are checked with it too.
    std::function<void(Point&)> derive;
    /// The addresses for the picture, from the functions that verification uses. It may be left
    /// out.
    std::function<AccessPattern(const Scope&)> accesses;
    /// The same accesses, where they are simple enough to count what they do to a CPU's caches.
    std::function<EvenSteps(const Scope&)> steps;
    /// What the launches ask of a GPU, from the simulator. It takes a moment, and gives nothing
    /// without a compiler.
    std::function<std::optional<Trace>(const TraceRequest&)> glance;
    /// The bytes and the times of a point on a simulated GPU, where no sample of a launch tells
    /// them.
    std::function<Point(const Scope&, const GpuModel&)> foresee;
    /// The whole source that an offline compiler needs for these points. Only an experiment that
    /// has it can run a binary.
    std::function<std::string(const std::vector<Scope>&)> standalone;
    std::function<std::vector<Marker>(const Scope&)> markers;
    /// Draws conclusions from one curve's ok points, which come in the order of the x axis.
    std::function<std::vector<Finding>(const RunStarted&, const std::vector<Point>&)> analyse;

    bool takesSource() const { return file || !listing.shape.empty(); }
    bool hasPicture() const { return accesses || glance; }
};

/// All that a kernel file can report.
std::vector<Metric> fileMetrics();
/// What the simulator adds to those on a simulated GPU.
std::vector<Metric> countMetrics();

Labels labelsOf(const Experiment& experiment);

} // namespace stridescope
