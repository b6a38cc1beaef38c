#include "core/teach/kernel_examiner.h"

#include "core/explain/simulated_gpus.h"
#include "core/explain/trace_text.h"
#include "core/model/limits.h"
#include "core/model/work.h"
#include "core/teach/text_key.h"
#include "core/text/device_names.h"
#include "core/text/run_text.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

/// Of warps, as they are predicted. They take a few seconds to simulate.
constexpr double usualInstructions = 200e6;
constexpr std::int64_t mostReferenceBytes = 256 * MiB;
constexpr std::int64_t mostSmallBytes = 16 * MiB;

const char* hintFor(ProblemKind kind) {
    constexpr std::array hints{
        "The size is not always a multiple of the ⟦work-group size⟧, so the last ⟦work-group⟧ may "
        "have ⟦work-item⟧s with nothing to do. Guard each access with a condition.",
        "⟦Work-item⟧s run in no fixed order. A barrier orders those of one ⟦work-group⟧, and "
        "nothing orders different ⟦work-group⟧s.",
        "Put the condition around the loads and stores, and leave the barrier outside it.",
        "No variable and no memory starts at zero. That also holds for the part of a tile that "
        "lies "
        "beyond the edge of the data.",
        "If only some sizes fail, check that the run line rounds the number of ⟦work-group⟧s up."};
    const std::size_t place = static_cast<std::size_t>(kind) - 1;
    return place < hints.size() ? hints.at(place) : "";
}

std::int64_t mostGroupsOf(const Header& header, const Params& size) {
    std::int64_t groups = 1;
    for (const PlannedLaunch& launch : filePointOf(header, withDefaults(header, size)).launches) {
        groups = std::max(groups, volumeOf(launch.groups));
    }
    return groups;
}

std::int64_t totalOf(const FilePoint& point,
                     const std::function<std::int64_t(const PlannedBuffer&)>& part) {
    std::int64_t total = 0;
    for (const PlannedBuffer& buffer : point.buffers) {
        total += part(buffer);
    }
    return total;
}

std::int64_t outputsOf(const FilePoint& point) {
    return totalOf(
        point, [](const PlannedBuffer& each) { return each.line->isChecked() ? each.count : 0; });
}

} // namespace

std::int64_t seedOf(const Source& solution, std::int64_t salt) {
    return keyOf(withAuthor(solution.text(), {}), salt);
}

/// The check of one solution. A step that ends it throws the Examination.
class KernelExaminer::Attempt {
public:
    Attempt(KernelExaminer& examiner, const Source& solution, const Attendance& attendance)
        : m_examiner(examiner), m_exercise(examiner.m_exercise), m_attendance(attendance),
          m_graded(m_exercise, solution), m_seed(seedOf(solution, examiner.m_salt)) {}

    Examination run(bool goesToFullSize) try {
        m_header = parseHeader(m_graded.source().text());
        runCases();
        goesToFullSize ? runLarge() : void();
        return m_found;
    } catch (const Examination& ended) {
        return ended;
    } catch (const SourceError& error) {
        return {SourceError(m_graded.origin(error.place.at.line), error.place.message).what()};
    }

private:
    Examination::Figures& figures() { return m_found.kernels[""]; }

    TraceRequest requestAt(const Params& size) const {
        return m_examiner.requestFor(m_graded.source(), size, m_seed);
    }

    std::string placedText(Diagnostic diagnostic) const {
        diagnostic.at.line = m_graded.origin(diagnostic.at.line);
        return diagnosticText(diagnostic);
    }

    /// Ends the check unless the trace is sound.
    void judge(const Trace& trace, const TraceRequest& request,
               const std::string& inputs = {}) const {
        const Params& size = request.params;
        const auto failed = [&](const std::string& fault, const std::string& hint) {
            return Examination{
                .fault = fault,
                .hint = hint,
                .failedCase = std::make_shared<std::pair<TraceRequest, Trace>>(request, trace)};
        };
        const std::string values =
            differingValues(size, {}) + (inputs.empty() ? "" : ", on " + inputs + ",");
        const std::string where = "The case " + values + " failed. ";
        if (!trace.problems.empty()) {
            throw failed(where + placedText(trace.problems.front()),
                         hintFor(kindOf(trace.problems.front().cause)));
        }
        if (!trace.failure.empty()) {
            const Diagnostic* error = trace.errors.empty() ? nullptr : &trace.errors.front();
            if (error && !isOurLimit(*error)) {
                throw Examination{
                    SourceError(m_graded.origin(error->at.line), whatText(*error)).what(),
                    "The file must compile, and its run line must work at every size."};
            }
            throw Examination::beyondUs("The case " + values + " could not be checked. " +
                                        (error ? placedText(*error) : trace.failure));
        }
        if (trace.mayBeRounding) {
            throw Examination::beyondUs("In the case " + values +
                                        " the result differs from the reference's, "
                                        "but either may only have rounded a long sum. " +
                                        trace.wrongResult);
        }
        if (!trace.wrongResult.empty()) {
            throw failed(
                where + trace.wrongResult,
                !inputs.empty()
                    ? "Every small case is right. Look for an index or a count that overflows, a "
                      "grid that does not grow with the size, and a type with too few digits."
                : trace.standard == Trace::Standard::OtherInputs
                    ? "Look for a whole-number type that drops fractions, and for code that counts "
                      "on small or positive numbers."
                    : "Work out by hand which ⟦work-item⟧ should write this element. If only some "
                      "sizes fail, check that the run line rounds the number of ⟦work-group⟧s up.");
        }
    }

    std::optional<Prediction> predictionOf(const TraceRequest& request, const Trace& trace) const {
        return predictTrace(request, trace, m_examiner.m_gpu);
    }

    /// One work-group has run far longer than all of the reference does.
    bool isEndless(const Trace& trace, TraceRequest request) const {
        if (trace.errors.empty() || trace.errors.front().cause != Diagnostic::Cause::TooLong ||
            trace.errors.front().figures.contains("launch") || !trace.problems.empty()) {
            return false;
        }
        request = m_examiner.requestFor(request.reference, request.params, request.seed);
        const std::optional<Prediction> usual =
            predictionOf(request, glanceAtSolution(request, m_attendance));
        return usual && 1000 * usual->summary.instructions < amount(limits::caseInstructions);
    }

    void runCases() {
        for (const Params& size : m_examiner.m_smallCases) {
            ++m_seed;
            TraceRequest request = requestAt(size);
            request.hardware.reset();
            const Trace trace =
                traceOrFailure(request, [&] { return traceOfCase(request, m_attendance); });
            if (isEndless(trace, request)) {
                throw Examination{"The case " + differingValues(size, {}) + " failed. " +
                                  placedText(trace.errors.front())};
            }
            judge(trace, request);
            count(trace, size);
        }
    }

    void count(const Trace& trace, const Params& size) {
        const FilePoint data = m_examiner.referenceAt(size);
        addCounts(trace.accesses, ceilDiv(data.bytes, sectorBytes), figures());
        figures().measured[Measure::Loads] = amount(trace.loadedElements) / amount(outputsOf(data));
        figures().measured[Measure::Atomics] = amount(trace.atomics);
        countGroups(trace, size);
    }

    void countGroups(const Trace& trace, const Params& size) {
        figures().measured[Measure::WorkGroups] =
            std::round(amount(trace.workingGroups) / amount(mostGroupsOf(m_header, size)) *
                       amount(mostGroupsOf(m_header, {})));
    }

    std::optional<Prediction> glanceAt(const Params& size) const {
        const TraceRequest request = requestAt(size);
        const Trace trace =
            traceOrFailure(request, [&] { return glanceAtSolution(request, m_attendance); });
        // After a sample, a later launch finds data that the whole would not have left.
        trace.launches > 1 ? void() : judge(trace, request);
        return predictionOf(request, trace);
    }

    Trace runOnce(TraceRequest request, bool isOfClass) {
        const Params& size = request.params;
        // A solution could hold a short result as a constant, so that changes with its text.
        const bool isShared =
            isOfClass && outputsOf(m_examiner.referenceAt(size)) > limits::sourceBytes / 8;
        request.seed = isShared ? m_examiner.m_salt : m_seed;
        const std::optional<RightResult> own =
            isShared ? std::nullopt : rightResultOf(request, m_attendance);
        const RightResult* right = isShared ? m_examiner.rightResultAt(size, m_attendance)
                                   : own    ? &*own
                                            : nullptr;
        if (!right) {
            throw Examination::beyondUs("The exercise's own kernel has a problem with " +
                                        differingValues(size, {}) + ".");
        }
        Trace trace =
            traceOrFailure(request, [&] { return traceAgainst(*right, request, m_attendance); });
        const bool hasOtherInputs =
            std::ranges::any_of(m_examiner.m_reference.header.buffers, [&](const BufferLine& line) {
                return isChangedBy(right->inputs, line);
            });
        judge(trace, request, hasOtherInputs ? descriptionOf(right->inputs) : "new inputs");
        return trace;
    }

    /// Gives the prediction for that size.
    std::optional<Prediction> runWhole(const Params& size, const Standard& standard) {
        const TraceRequest request = requestAt(size);
        const Trace trace = runOnce(request, size == standard.size);
        if (trace.hasWorkQueue &&
            (m_exercise.needs(Measure::Predicted) || m_exercise.needs(Measure::WorkGroups))) {
            throw Examination::beyondUs(
                "The result is right, but its ⟦work-group⟧s take their work from a "
                "queue, so its time cannot be predicted.");
        }
        m_exercise.countsAtFullSize ? count(trace, size) : countGroups(trace, size);
        return predictionOf(request, trace);
    }

    void runLarge() {
        const Standard& standard = m_examiner.standard(m_attendance);
        const Params& full = m_examiner.m_fullSize;
        std::optional<Prediction> prediction = glanceAt(full);
        std::optional<Params> size =
            standard.isChecked ? std::optional(standard.size) : std::nullopt;
        for (; size; size = m_examiner.halved(*size)) {
            const std::optional<Prediction> own = size == full ? prediction : glanceAt(*size);
            if (!own || own->summary.instructions <=
                            std::max(usualInstructions, 3 * standard.instructions)) {
                break;
            }
        }
        if (size) {
            // The launches after the first now have their real data.
            const std::optional<Prediction> whole = runWhole(*size, standard);
            prediction = size == full ? whole : prediction;
        }
        const bool isTooSlow = standard.isChecked && size != standard.size;
        for (const Params& each : isTooSlow ? std::vector<Params>() : m_examiner.m_largeCases) {
            TraceRequest request = requestAt(each);
            request.hardware.reset();
            runOnce(request, true);
        }
        m_found.passed = fmt::format(
            "It is right in every case, with no race and no access out of bounds. "
            "It was also run with {}{}.",
            differingValues(size.value_or(m_examiner.m_smallCases.back()), {}),
            size == full ? ", which is the full size"
            : isTooSlow
                ? ", because it is too slow to simulate at the full size"
                : ", because the exercise's own kernel cannot be simulated at the full size");
        if (!m_exercise.countsAtFullSize) {
            m_found.passed += " The accesses are counted with " +
                              differingValues(m_examiner.m_smallCases.back(), {}) + ".";
        } else if (isTooSlow) {
            using enum Measure;
            for (const Measure each : {Sectors, BankConflicts, Loads, Atomics, Bytes}) {
                figures().measured.erase(each);
                figures().details[each] = "It is too slow for its accesses to be counted.";
            }
        }
        addSpeed(prediction, standard);
    }

    /// Clang leaves some small arrays in memory that nvcc keeps in registers.
    void doubtPrivateArrays(const Prediction& prediction, double target) const {
        const auto found = std::ranges::find(prediction.findings, Diagnostic::Cause::PrivateArray,
                                             &Diagnostic::cause);
        if (found == prediction.findings.end() || found->figures.at("bytes") > 64) {
            return;
        }
        const double ratio = prediction.seconds / target;
        for (const Goal& goal : m_exercise.goals) {
            for (const Condition& each : goal.conditions) {
                if (each.measure == Measure::Predicted && !each.isMetBy(ratio) &&
                    each.isMetBy(ratio / found->gain)) {
                    throw Examination::beyondUs("The result is right. It is fast enough only if "
                                                "nvcc keeps a small array in "
                                                "registers, which our compiler does not. " +
                                                placedText(*found));
                }
            }
        }
    }

    void addSpeed(const std::optional<Prediction>& prediction, const Standard& standard) {
        using enum Measure;
        const auto given = m_exercise.targets.seconds.find("");
        const double target =
            given == m_exercise.targets.seconds.end() ? standard.predictedSeconds : given->second;
        if (!prediction || target == 0) {
            if (m_exercise.needs(Predicted) || m_exercise.needs(ActiveLanes) ||
                m_exercise.needs(Occupancy)) {
                throw Examination::beyondUs(
                    "The result is right, but one ⟦work-group⟧ runs too long for a prediction.");
            }
            return;
        }
        doubtPrivateArrays(*prediction, target);
        addPrediction(prediction->seconds, target, shortName(m_examiner.m_gpu), figures());
        if (!prediction->findings.empty() && prediction->seconds > 1.3 * target) {
            figures().details[Predicted] += " " + placedText(prediction->findings.front());
        }
        figures().measured[ActiveLanes] = prediction->summary.activeLanes;
        figures().measured[Occupancy] = prediction->summary.occupancy;
    }

    KernelExaminer& m_examiner;
    const Exercise& m_exercise;
    const Attendance& m_attendance;
    GradedSource m_graded;
    std::int64_t m_seed;
    Header m_header;
    Examination m_found;
};

KernelExaminer::KernelExaminer(const Exercise& exercise, std::int64_t salt)
    : m_exercise(exercise), m_salt(salt), m_gpu(simulatedGpu(exercise.targets.device)),
      m_reference(GradedSource(exercise, exercise.reference).source()),
      m_fullSize(withDefaults(m_reference.header, {})) {
    // A solution's other parameters are its own.
    Params given;
    for (const Params& size : exercise.cases) {
        for (const auto& [key, value] : size) {
            given.set(key, m_fullSize.at(key));
        }
        const bool isLarge = !m_smallCases.empty() &&
                             totalOf(referenceAt(size), &PlannedBuffer::bytes) > mostSmallBytes;
        (isLarge ? m_largeCases : m_smallCases).push_back(size);
    }
    m_fullSize = given;
}

FilePoint KernelExaminer::referenceAt(const Params& size) const {
    return filePointOf(m_reference.header, withDefaults(m_reference.header, size));
}

const RightResult* KernelExaminer::rightResultAt(const Params& size, const Attendance& attendance) {
    const std::scoped_lock lock(m_guard);
    const auto known =
        std::ranges::find(m_rightResults, size, [](const auto& each) { return each.first; });
    const std::optional<RightResult>& right =
        known != m_rightResults.end()
            ? known->second
            : m_rightResults
                  .emplace_back(
                      size, rightResultOf(requestFor(m_reference.source, size, m_salt), attendance))
                  .second;
    return right ? &*right : nullptr;
}

TraceRequest KernelExaminer::requestFor(const Source& source, const Params& size,
                                        std::int64_t seed) const {
    TraceRequest request = traceRequestFor(m_gpu);
    request.experiment = source.name();
    request.source = source;
    request.reference = m_reference.source;
    request.params = size;
    request.seed = seed;
    request.patience = Patience::Whole;
    request.facts = {};
    return request;
}

std::optional<Params> KernelExaminer::halved(const Params& size) const {
    const Params least = withDefaults(m_reference.header, m_smallCases.back());
    Params smaller = size;
    for (const auto& [key, value] : size) {
        const Parameter& parameter = *findParameter(m_reference.header.parameters, key);
        if (const Value half = numberIn(value) ? Value(*numberIn(value) / 2) : value;
            half >= least.at(key) &&
            (parameter.listed.empty() || isAmong(half, parameter.listed))) {
            smaller.set(key, half);
        }
    }
    return smaller == size ? std::nullopt : std::optional(smaller);
}

const KernelExaminer::Standard& KernelExaminer::standard(const Attendance& attendance) {
    const std::scoped_lock lock(m_guard);
    Standard made;
    for (std::optional<Params> size = m_fullSize; !m_standard && size && !made.isChecked;
         size = halved(*size)) {
        const TraceRequest request = requestFor(m_reference.source, *size, m_salt);
        traceOrFailure(request, [&] {
            const std::optional<Prediction> prediction =
                predictTrace(request, glanceAtSolution(request, attendance), m_gpu);
            made = {*size, prediction ? prediction->summary.instructions : 0,
                    prediction && size == m_fullSize ? prediction->seconds : made.predictedSeconds};
            if (made.instructions <= usualInstructions &&
                totalOf(referenceAt(*size), &PlannedBuffer::bytes) <= mostReferenceBytes) {
                made.isChecked = rightResultAt(*size, attendance) != nullptr;
            }
            return Trace();
        });
    }
    return m_standard ? *m_standard : m_standard.emplace(std::move(made));
}

Examination KernelExaminer::examine(const Source& solution, const Attendance& attendance,
                                    Reach reach) try {
    if (trimmed(solution.text()).empty()) {
        return {"The file is empty."};
    }
    solution.checkSize();
    return Attempt(*this, solution, attendance).run(reach == Reach::FullSize);
} catch (const InputError& error) {
    return {error.what()};
}

} // namespace stridescope
