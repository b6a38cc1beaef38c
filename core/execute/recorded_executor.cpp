#include "core/execute/recorded_executor.h"

#include "core/measure/conclusions.h"
#include "core/measure/tuner.h"
#include "core/model/recorded_planner.h"
#include "core/model/settings.h"
#include "core/model/strings.h"
#include "core/model/tuning.h"
#include "core/text/run_text.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

/// Refuses what would need the device itself.
void checkAnswerable(const Request& request, const Params& recordedSettings) {
    if (!request.dump.empty()) {
        throw InputError(
            "A recording holds only times and no output arrays, so there is nothing to dump.");
    }
    for (const auto& [key, value] : resolvedSettings(request.settings)) {
        if (request.settings.contains(key) && value != recordedSettings.at(key)) {
            const Parameter& setting = *findParameter(settingParameters(), key);
            throw InputError(
                fmt::format("This device was recorded with {}, so it cannot give {}. "
                            "Leave that setting out, or choose a real device.",
                            parameterText(setting, recordedSettings.at(key), Naming::Terminal),
                            parameterText(setting, value, Naming::Terminal)));
        }
    }
}

Point pointAt(const RecordedPoints& recorded, const PlannedPoint& planned) {
    if (const Point* point = recorded.find(planned.params)) {
        return *point;
    }
    if (!planned.problem.empty()) {
        return {.params = planned.params, .status = Status::Unsupported, .reason = planned.problem};
    }
    std::vector<std::string> nearest;
    for (const Params& differing : recorded.nearestPoints(planned.params)) {
        std::vector<std::string> values;
        for (const auto& [key, value] : differing) {
            values.push_back(
                key + " " +
                valuesText(*findParameter(recorded.experiment().parameters, key), {value}));
        }
        nearest.push_back(joined(values, " with "));
    }
    return {.params = planned.params,
            .status = Status::Unsupported,
            .reason =
                fmt::format("This point was not recorded. The nearest recorded values are {}.",
                            joined(nearest, ", or "))};
}

class RecordedExecutor : public Executor {
public:
    RecordedExecutor(SharedCatalogue catalogue, SharedRecordedDevice device)
        : m_catalogue(std::move(catalogue)), m_device(std::move(device)) {}

    DeviceList devices(std::stop_token /*stop*/) override { return {{m_device->info()}}; }

    void run(const Request& request, const EventSink& sink, std::stop_token /*stop*/) override {
        if (const std::optional<RunRecord>& run = m_device->onlyRun()) {
            sink(run->start);
            std::ranges::for_each(run->notes, sink);
            std::ranges::for_each(run->points, sink);
            sink(run->end);
            return;
        }
        if (request.runsUsersCode()) {
            throw InputError(recordedRefusalText(request));
        }
        const Experiment& experiment = m_catalogue->named(request.experiment);
        const RecordedPoints& points = m_device->pointsOf(experiment);
        const RecordedExperiment& recorded = points.recorded();
        const DeviceInfo& device = m_device->info();
        checkAnswerable(request, recorded.settings);
        Plan plan = planRecordedRun(points, device, request);
        if (request.tune) {
            const Trial lookUp = [&](const Params& params) { return pointAt(points, {params}); };
            plan = planRecordedRun(points, device, tuned(experiment, {device}, request, lookUp));
        }

        RunRecord record{.start = {.request = plan.request,
                                   .devices = {device},
                                   .programVersion = recorded.programVersion,
                                   .date = recorded.date,
                                   .plannedPoints = std::ssize(plan.points),
                                   .xValues = plan.xValues,
                                   .recording = true,
                                   .tuning = foundTuning(experiment, device, request, plan)}};
        record.start.request.experiment = experiment.id;
        record.start.request.tune = false;
        m_catalogue->label(record.start);
        sink(record.start);
        std::ranges::for_each(plan.notes, sink);
        for (const PlannedPoint& planned : plan.points) {
            sink(record.points.emplace_back(pointAt(points, planned)));
        }
        sink(RunFinished{.complete = true, .findings = findingsOf(experiment, record)});
    }

private:
    SharedCatalogue m_catalogue;
    SharedRecordedDevice m_device;
};

} // namespace

std::string recordedRefusalText(const Request& request) {
    return fmt::format("A recorded device cannot run your {}. A simulated GPU can predict its "
                       "time. To measure it, choose a real device.",
                       request.source.empty() ? "binary" : request.source.noun());
}

std::unique_ptr<Executor> makeRecordedExecutor(SharedCatalogue catalogue,
                                               SharedRecordedDevice device) {
    return std::make_unique<RecordedExecutor>(std::move(catalogue), std::move(device));
}

} // namespace stridescope
