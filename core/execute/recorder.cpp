#include "core/execute/recorder.h"

#include "core/experiments/calibration.h"
#include "core/formats/recording_file.h"
#include "core/measure/sampler.h"
#include "core/model/recording_plan.h"
#include "core/model/strings.h"
#include "core/model/units.h"
#include "core/system/files.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

/// Half of what a live run takes, since a recording has thousands of points.
constexpr std::int64_t recordedSamples = 8;
constexpr double secondsBetweenSaves = 10;

std::string modelText(const DeviceInfo& device) {
    return fmt::format("{} (driver {}, {} ⟦compute unit⟧s, {} of cache)", device.name,
                       device.driver, device.computeUnits, formatBytes(device.cacheBytes));
}

} // namespace

Recorder::Recorder(const Catalogue& catalogue, RecordingOrder order)
    : m_catalogue(catalogue), m_order(std::move(order)), m_recording{m_order.device} {
    // The recording is handed out, and the name of a cluster's node is nobody's business.
    m_recording.device.host.clear();
    if (std::error_code ignored;
        std::filesystem::file_size(m_order.file, ignored) > 0 && !ignored) {
        m_recording = parsedFile(
            m_order.file, [&](std::string_view bytes) { return parseRecording(bytes, catalogue); });
    }
    // Virtual machines give different processors one name, and only their caches tell them apart.
    if (!isSameModel(m_recording.device, m_order.device) ||
        m_recording.device.cacheBytes != m_order.device.cacheBytes) {
        throw InputError(
            fmt::format("{} is a recording of {}, and this is {}. Record into another file.",
                        inQuotes(m_order.file.string()), modelText(m_recording.device),
                        modelText(m_order.device)));
    }
    for (const Experiment* experiment : m_order.experiments) {
        const auto present =
            std::ranges::find(m_recording.experiments, experiment->id, &RecordedExperiment::id);
        const RecordedExperiment none{.settings = {{samplesKey.name, recordedSamples}}};
        const RecordedExperiment& recorded =
            present == m_recording.experiments.end() ? none : *present;
        const RecordingPlan plan(*experiment, m_order.device, m_order.coverage, recorded.points);
        for (const Request& request : plan.requests()) {
            m_requests.emplace_back(request).settings = recorded.settings;
        }
        m_kept += std::ssize(recorded.points);
        m_planned += plan.points();
    }
}

void Recorder::run(Executor& executor, const Report& report, const std::stop_token& stop) {
    double nextSave = 0;
    const auto take = [&](const RunStarted& start, const Point& point) {
        keep(start, point);
        if (steadySeconds() > nextSave) {
            save();
            nextSave = steadySeconds() + secondsBetweenSaves;
        }
        report(start.request.experiment);
    };
    try {
        if (!m_requests.empty()) {
            measureDevice(executor, stop);
        }
        for (const Request& request : m_requests) {
            measure(executor, request, stop, take);
        }
    } catch (const std::exception&) {
        save();
        throw;
    }
    save();
}

void Recorder::measureDevice(Executor& executor, const std::stop_token& stop) {
    const DeviceInfo& device = m_order.device;
    for (const Experiment& experiment : m_catalogue.all()) {
        const bool findsPeak = experiment.peak == Peak::FoundByDefaults && device.peakGbPerS == 0;
        const bool calibrates =
            experiment.id == calibrationId && !device.isCpu() && device.modelConstants.empty();
        if (findsPeak || calibrates) {
            measure(executor, {experiment.id, {device.number}}, stop,
                    [](const RunStarted&, const Point&) {});
        }
    }
}

void Recorder::measure(Executor& executor, const Request& request, const std::stop_token& stop,
                       const std::function<void(const RunStarted&, const Point&)>& take) {
    RunRecord record;
    std::exception_ptr failure;
    std::stop_source halt;
    const std::stop_callback pass(stop, [&] { halt.request_stop(); });
    const auto sink = [&](const Event& event) {
        record.apply(event);
        // An executor would take an error of ours for one of its run.
        try {
            if (const auto* point = std::get_if<Point>(&event); point && point->ok() && !failure) {
                take(record.start, *point);
            }
        } catch (const OutputError&) {
            failure = std::current_exception();
            halt.request_stop();
        }
    };
    executor.run(request, sink, halt.get_token());
    if (failure) {
        std::rethrow_exception(failure);
    }
    if (!record.start.devices.empty()) {
        const std::scoped_lock lock(m_guard);
        takeMeasurements(m_recording.device, record.start.devices.front());
        m_unsaved = true;
    }
    const auto wrong = std::ranges::find(record.points, Status::Wrong, &Point::status);
    if (wrong != record.points.end() || !record.end.failure.empty()) {
        throw DeviceError(
            fmt::format("The experiment {} failed. {}", request.experiment,
                        wrong != record.points.end() ? wrong->reason : record.end.failure));
    }
    if (!record.end.complete) {
        throw Stopped();
    }
}

void Recorder::keep(const RunStarted& start, const Point& point) {
    const std::scoped_lock lock(m_guard);
    std::vector<RecordedExperiment>& all = m_recording.experiments;
    auto own = std::ranges::find(all, start.request.experiment, &RecordedExperiment::id);
    if (own == all.end()) {
        own = all.insert(own, {start.request.experiment, start.date, start.programVersion,
                               start.request.settings});
    }
    own->points.push_back(point);
    m_unsaved = true;
}

void Recorder::save() {
    const std::scoped_lock lock(m_guard);
    if (std::exchange(m_unsaved, false) && !m_recording.experiments.empty()) {
        writeFile(m_order.file, recordingFileText(m_recording));
    }
}

} // namespace stridescope
