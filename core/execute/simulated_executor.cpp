#include "core/execute/simulated_executor.h"

#include "core/compile/clang.h"
#include "core/compile/compiler.h"
#include "core/execute/simulation.h"
#include "core/experiments/calibration.h"
#include "core/experiments/file/file_experiment.h"
#include "core/experiments/rehearsal.h"
#include "core/explain/trace_text.h"
#include "core/measure/conclusions.h"
#include "core/measure/tuner.h"
#include "core/model/planner.h"
#include "core/system/system.h"

namespace stridescope {
namespace {

Point finished(Point point, const Experiment& experiment, double doubt) {
    point.rangeSeconds = {point.medianSeconds / doubt, point.medianSeconds * doubt};
    point.metrics.set(figures::bandwidth, amount(point.bytes) / point.medianSeconds / 1e9);
    experiment.derive ? experiment.derive(point) : void();
    return point;
}

Point pointOfFile(const Experiment& experiment, const TraceRequest& request,
                  const Prediction& prediction) {
    const FilePoint planned = filePointOf(experiment.file->header, request.params, request.facts);
    const Summary& summary = prediction.summary;
    Point point{
        .params = request.params, .bytes = planned.bytes, .medianSeconds = prediction.seconds};
    const std::array counts{summary.activeLanes,        100 * summary.occupancy,
                            summary.instructions / 1e6, summary.requestedBytes / 1e6,
                            summary.cacheBytes / 1e6,   summary.memoryBytes / 1e6};
    const std::vector<Metric> metrics = countMetrics();
    for (std::size_t i = 0; i < counts.size(); ++i) {
        point.metrics.set(metrics.at(i).key, counts.at(i));
    }
    if (const double flops = planned.flops > 0 ? amount(planned.flops) : summary.flops;
        flops > 0 && point.bytes > 0 && summary.requestedBytes > 0) {
        point.metrics.set(figures::intensity, flops / amount(point.bytes));
        point.metrics.set(figures::requestIntensity, flops / summary.requestedBytes);
    }
    return finished(point, experiment, prediction.doubt);
}

RunStarted startOf(const Experiment& experiment, const DeviceInfo& device, const Plan& plan) {
    RunStarted start{.request = plan.request,
                     .devices = {device},
                     .programVersion = std::string(programVersion()),
                     .date = system::utcNow(),
                     .plannedPoints = std::ssize(plan.points),
                     .xValues = plan.xValues,
                     .labels = labelsOf(experiment),
                     .predicted = true};
    start.request.experiment = experiment.id;
    start.request.tune = false;
    for (const Metric& metric : experiment.file ? countMetrics() : std::vector<Metric>()) {
        start.labels.metrics.push_back(metric);
    }
    return start;
}

/// Predicts the points of one run.
class Predictor {
public:
    Predictor(const Catalogue& catalogue, const Experiment& experiment, const DeviceInfo& device,
              const Request& request, std::stop_token stop)
        : m_catalogue(catalogue), m_experiment(experiment), m_device(device), m_request(request),
          m_settings(request.settings), m_stop(std::move(stop)) {}

    /// Throws Stopped, or BuildFailure for code that does not compile.
    Point pointAt(const Params& params) const try {
        if (m_stop.stop_requested()) {
            throw Stopped();
        }
        if (m_experiment.foresee) {
            const Devices devices{m_device};
            Point point = m_experiment.foresee({m_experiment.parameters, devices, params},
                                               gpuModelOf(m_device).value());
            point.params = params;
            return finished(point, m_experiment, doubtFor(m_device, true));
        }
        return m_experiment.file || !m_request.source.empty() ? tracedPointAt(params)
                                                              : builtInPointAt(params);
    } catch (const Unsupported& refusal) {
        return {.params = params, .status = Status::Unsupported, .reason = refusal.what()};
    }

private:
    Point builtInPointAt(const Params& params) const {
        const std::optional<Prediction> prediction =
            predictPoint(m_experiment, m_device, params, m_settings.cache);
        if (!prediction || !prediction->leftOut.empty()) {
            throw Unsupported(prediction
                                  ? "The model cannot predict this point, because it leaves out " +
                                        prediction->leftOut + "."
                                  : tooLongText);
        }
        return finished(rehearsedPoint(m_experiment, m_device, params, prediction->seconds, m_stop),
                        m_experiment, prediction->doubt);
    }

    Point tracedPointAt(const Params& params) const {
        TraceRequest request = traceRequestFor(m_device);
        request.experiment = m_experiment.id;
        request.source = m_request.source;
        request.params = params;
        request.seed = m_settings.seed;
        request.patience = Patience::Glance;
        const Trace trace = simulate(m_catalogue, request, {m_stop});
        if (!trace.errors.empty() && trace.errors.front().cause == Diagnostic::Cause::Message) {
            throw BuildFailure(trace.failure, trace.errors);
        }
        if (!trace.problems.empty() || !trace.wrongResult.empty()) {
            const bool isRefused =
                !trace.problems.empty() &&
                kindOf(trace.problems.front().cause) == ProblemKind::LaunchFailed;
            return {.params = params,
                    .status = isRefused ? Status::Unsupported : Status::Wrong,
                    .reason = trace.problems.empty()
                                  ? trace.wrongResult
                                  : diagnosticText(trace.problems.front(), request.source.name())};
        }
        const std::optional<Prediction> prediction =
            predictTrace(request, trace, m_device, m_settings.cache);
        if (!prediction) {
            throw Unsupported(trace.failure.empty() ? tooLongText : trace.failure);
        }
        // Sliders can leave a loop with no round, and that point would seem the fastest.
        if (!trace.isCut && prediction->summary.requestedBytes == 0 &&
            trace.requestedBytes() == 0 && trace.declaredBytes > 0) {
            return {.params = params,
                    .status = Status::Wrong,
                    .reason = "At these values the kernel reads and writes no global memory."};
        }
        return m_experiment.file ? pointOfFile(m_experiment, request, *prediction)
                                 : finished(rehearsedPoint(m_experiment, m_device, params,
                                                           prediction->seconds, m_stop),
                                            m_experiment, prediction->doubt);
    }

    static constexpr const char* tooLongText =
        "One ⟦work-group⟧ runs too long for a prediction. Choose a smaller size.";

    const Catalogue& m_catalogue;
    const Experiment& m_experiment;
    const DeviceInfo& m_device;
    const Request& m_request;
    Settings m_settings;
    std::stop_token m_stop;
};

class SimulatedExecutor : public Executor {
public:
    SimulatedExecutor(SharedCatalogue catalogue, DeviceInfo device)
        : m_catalogue(std::move(catalogue)), m_device(std::move(device)) {}

    DeviceList devices(std::stop_token /*stop*/) override { return {{m_device}}; }

    void run(const Request& request, const EventSink& sink, std::stop_token stop) override {
        const SharedExperiment experiment =
            declaredExperiment(*m_catalogue, request.experiment, request.source);
        checkPredictable(*experiment, request);
        const Predictor predictor(*m_catalogue, *experiment, m_device, request, stop);
        const Trial trial = [&](const Params& params) { return predictor.pointAt(params); };
        const Plan plan =
            planRun(*experiment, {m_device},
                    request.tune ? tuned(*experiment, {m_device}, request, trial) : request);
        RunRecord record{startOf(*experiment, m_device, plan)};
        m_catalogue->label(record.start);
        sink(record.start);
        std::ranges::for_each(plan.notes, sink);
        try {
            for (const PlannedPoint& planned : plan.points) {
                Point point = planned.problem.empty() ? trial(planned.params)
                                                      : Point{.params = planned.params,
                                                              .status = Status::Unsupported,
                                                              .reason = planned.problem};
                request.source.original().empty() ? void() : point.addFlag(flags::edited);
                sink(record.points.emplace_back(std::move(point)));
            }
            record.end = {.complete = true, .findings = findingsOf(*experiment, record)};
        } catch (const BuildFailure& failure) {
            record.end = {.failure = failure.what(), .compilerErrors = failure.errors};
        } catch (const DeviceError& error) {
            record.end.failure = error.what();
        } catch (const Stopped&) {
            record.end.complete = false;
        }
        sink(record.end);
    }

private:
    static void checkPredictable(const Experiment& experiment, const Request& request) {
        const char* refusal = !request.dump.empty()
                                  ? "runs only a sample of a launch, so there is nothing to dump"
                              : !request.binary.empty() ? "cannot run a binary"
                              : experiment.id == calibrationId
                                  ? "has its constants already, so there is nothing to calibrate"
                              : experiment.foresee && !request.source.empty()
                                  ? "cannot predict an edit of this experiment"
                                  : nullptr;
        if (refusal) {
            throw InputError(std::string("A simulated GPU ") + refusal +
                             ". Choose a real device for that.");
        }
        if (!experiment.foresee && findClang().empty() && request.source.builds().empty() &&
            !canCompile(request.source)) {
            throw NoCompiler(noCompilerText());
        }
    }

    SharedCatalogue m_catalogue;
    DeviceInfo m_device;
};

} // namespace

std::unique_ptr<Executor> makeSimulatedExecutor(SharedCatalogue catalogue, DeviceInfo device) {
    return std::make_unique<SimulatedExecutor>(std::move(catalogue), std::move(device));
}

RunRecord predictedRun(const Experiment& experiment, const DeviceInfo& device,
                       const std::vector<std::pair<TraceRequest, Prediction>>& variants) {
    const TraceRequest& first = variants.front().first;
    Request request{.experiment = experiment.id, .source = first.source};
    for (const auto& [key, value] : first.params) {
        request.values.set(key, {value});
    }
    if (const Parameter* variant = findParameter(experiment.parameters, variantKeyName)) {
        request.x = variantKeyName;
        request.values.set(variantKeyName,
                           Values(variant->choices.begin(), variant->choices.end()));
    }
    const Plan plan = planRun(experiment, {device}, request);
    RunRecord record{.start = startOf(experiment, device, plan), .end = {.complete = true}};
    for (const PlannedPoint& planned : plan.points) {
        for (const auto& [own, prediction] : variants) {
            own.params == planned.params
                ? record.points.push_back(pointOfFile(experiment, own, prediction))
                : void();
        }
    }
    return record;
}

} // namespace stridescope
