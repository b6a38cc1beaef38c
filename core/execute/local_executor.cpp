#include "core/execute/local_executor.h"

#include "core/experiments/file/file_experiment.h"
#include "core/language/contents.h"
#include "core/measure/conclusions.h"
#include "core/measure/point_runner.h"
#include "core/measure/search.h"
#include "core/measure/tuner.h"
#include "core/model/errors.h"
#include "core/model/limits.h"
#include "core/model/planner.h"
#include "core/model/plausibility.h"
#include "core/model/tuning.h"
#include "core/opencl/discovery.h"
#include "core/store/device_memory.h"
#include "core/system/files.h"
#include "core/system/system.h"
#include "core/text/driver_advice.h"

namespace stridescope {
namespace {

std::string binaryIn(const std::filesystem::path& path) {
    std::string bytes = readFile(path, limits::binaryBytes);
    if (bytes.empty()) {
        refuseFile(path, "it is empty");
    }
    return bytes;
}

class LocalExecutor : public Executor {
public:
    explicit LocalExecutor(SharedCatalogue catalogue) : m_catalogue(std::move(catalogue)) {}

    DeviceList devices(std::stop_token /*stop*/) override {
        if (m_found.list.devices.empty()) {
            m_found = discoverDevices();
        }
        const std::string notice = recallMeasurements(m_found.list.devices);
        // Whoever sets this variable has left drivers out on purpose.
        m_found.list.notices = driverAdvice(
            m_found.list.devices, std::getenv("OCL_ICD_VENDORS") ? system::Graphics() : m_graphics);
        if (!notice.empty()) {
            m_found.list.notices.push_back(notice);
        }
        return m_found.list;
    }

    void run(const Request& request, const EventSink& sink, std::stop_token stop) override {
        const SharedExperiment declared =
            declaredExperiment(*m_catalogue, request.experiment, request.source);
        const Experiment& experiment = *declared;
        Devices chosen = chooseDevices(devices(stop), request.devices);
        m_source = request.source.text();
        m_binary = request.binary.empty() ? "" : binaryIn(request.binary);
        m_hurried = request.hurried;
        Plan plan = planRun(experiment, chosen, request);
        const bool searches = awaitsSearch(experiment, chosen.front(), request, plan);
        // Someone at the sliders sees a curve first.
        const bool searchesFirst = searches && !request.hurried;
        if (searchesFirst) {
            search(experiment, chosen.front(), sink, stop);
            plan = planRun(experiment, chosen, request);
        } else if (request.tune) {
            plan = planRun(experiment, chosen, tune(experiment, chosen, request, stop));
        }

        RunRecord record;
        const EventSink tell = [&](const Event& event) {
            record.apply(event);
            sink(event);
        };
        RunStarted started{plan.request,
                           chosen,
                           std::string(programVersion()),
                           system::utcNow(),
                           std::ssize(plan.points),
                           plan.xValues};
        // The shape that was found is in the request now, and a repeat uses it as it is.
        started.request.tune = false;
        started.request.experiment = experiment.id;
        started.request.dump.clear();
        started.request.binary.clear();
        started.labels = labelsOf(experiment);
        started.tuning = foundTuning(experiment, chosen.front(), request, plan);
        m_catalogue->label(started);
        tell(started);
        if (searchesFirst) {
            tell(chosen.front());
        }
        for (const Note& note : plan.notes) {
            tell(note);
        }

        try {
            record.end = guarded([&] { measurePoints(experiment, plan, started, tell, stop); });
            if (!record.end.complete && record.points.size() < plan.points.size()) {
                tell(Point{.params = plan.points[record.points.size()].params,
                           .status = Status::Error,
                           .reason = record.end.failure});
            }
        } catch (const Stopped&) {
            record.end.complete = false;
        } catch (const OutputError& error) {
            record.end.failure = error.what();
        }

        if (record.end.complete) {
            record.end.findings = findingsOf(experiment, record);
            if (const DeviceInfo device = measuredDevice(experiment, request, record);
                device != chosen.front() && !runsUsersCode()) {
                rememberMeasurements(device);
                tell(device);
                if (device.peakGbPerS < chosen.front().peakGbPerS) {
                    tell(PeakForgotten{});
                }
            }
            if (DeviceInfo device = record.start.devices.front();
                searches && !searchesFirst && search(experiment, device, sink, stop)) {
                tell(device);
            }
        }
        for (Diagnostic& error : record.end.compilerErrors) {
            error.at.file = request.source.name();
        }
        sink(record.end);
    }

private:
    bool runsUsersCode() const { return !m_source.empty() || !m_binary.empty(); }

    /// Turns a failure of the driver or the host into the end of the run.
    RunFinished guarded(const std::function<void()>& work) {
        RunFinished end;
        try {
            work();
            return {.complete = true};
        } catch (const cl::Error& error) {
            end.failure = describe(error);
        } catch (const BuildFailure& error) {
            end = {.failure = error.what(), .compilerErrors = error.errors};
        } catch (const SourceError& error) {
            end = {.failure = error.what(), .compilerErrors = {error.place}};
        } catch (const DeviceError& error) {
            end.failure = error.what();
        } catch (const std::bad_alloc&) {
            end.failure = "The host ran out of memory. Try a smaller size.";
        }
        // After a driver's error nothing in the context can be trusted.
        m_sessions.clear();
        return end;
    }

    Bench benchFor(const Experiment& experiment, const Devices& chosen, const Sampler& sampler) {
        return {sessionsFor(experiment, chosen), inputKey(sampler.settings.seed), sampler,
                runsUsersCode()};
    }

    /// False where it was cut short. The run meets the same stop or fault, and reports it.
    bool search(const Experiment& experiment, DeviceInfo& device, const EventSink& sink,
                const std::stop_token& stop) {
        try {
            const RunFinished end = guarded([&] {
                device.tunings.set(experiment.id,
                                   searchedTuning(experiment,
                                                  benchFor(experiment, {device}, {.stop = stop}),
                                                  sink));
                rememberMeasurements(device);
                // The state folder may be read-only.
                m_found.list.devices.at(device.number - 1).tunings = device.tunings;
            });
            return end.complete;
        } catch (const Stopped&) {
            return false;
        }
    }

    Request tune(const Experiment& experiment, const Devices& chosen, const Request& request,
                 const std::stop_token& stop) {
        Sampler quick{.settings = Settings(request.settings), .stop = stop};
        quick.settings.samples = 0;
        quick.settings.effort = Effort::Quick;
        Request best = request;
        try {
            const RunFinished end = guarded([&] {
                PointRunner runner(experiment, chosen, benchFor(experiment, chosen, quick),
                                   [](const Event&) {});
                best = tuned(experiment, chosen, request,
                             [&](const Params& params) { return runner.tryOut(params); });
            });
            if (!end.complete) {
                throw DeviceError(end.failure);
            }
        } catch (const Stopped&) {
            // The run proper sees the same stop, and ends in the usual way.
            return request;
        }
        return best;
    }

    void measurePoints(const Experiment& experiment, const Plan& plan, const RunStarted& start,
                       const EventSink& sink, const std::stop_token& stop) {
        const Devices& chosen = start.devices;
        const std::int64_t mostSamples =
            std::min<std::int64_t>(10'000, limits::samplesPerRun / std::ssize(plan.points));
        PointRunner runner(experiment, chosen,
                           benchFor(experiment, chosen,
                                    {.settings = Settings(plan.request.settings),
                                     .mostSamples = mostSamples,
                                     .stop = stop,
                                     .hurried = m_hurried && plan.points.size() > 1}),
                           sink);
        const Params* last = nullptr;
        for (const PlannedPoint& planned : plan.points) {
            Point point{
                .params = planned.params, .status = Status::Unsupported, .reason = planned.problem};
            if (planned.problem.empty()) {
                point = runner.run(planned.params);
                flagIfBeyondDevice(start, point);
                last = &planned.params;
            }
            if (!plan.request.source.original().empty() || !m_binary.empty()) {
                point.flags.emplace_back(flags::edited.word);
            }
            sink(point);
        }
        if (last && !plan.request.dump.empty()) {
            runner.dump(*last, plan.request.dump);
        }
    }

    Session& sessionOf(const DeviceInfo& device) {
        const cl::Device& handle = m_found.handles.at(device.number - 1);
        return m_sessions.try_emplace(device.number, handle, device).first->second;
    }

    std::vector<Session*> sessionsFor(const Experiment& experiment, const Devices& chosen) {
        // Programs are small and slow to build; buffers that this run cannot use are neither.
        for (auto& [number, session] : m_sessions) {
            const bool used =
                std::ranges::find(chosen, number, &DeviceInfo::number) != chosen.end();
            if (!used || m_lastExperiment != experiment.id) {
                session.pool().clear();
            }
        }
        m_lastExperiment = experiment.id;
        std::vector<Session*> sessions;
        for (const DeviceInfo& device : chosen) {
            Session& session = sessionOf(device);
            session.updateInfo(device);
            session.pool().useGuardZones(runsUsersCode());
            session.programs().useBinary(m_binary);
            session.programs().edit(m_source.empty() ? "" : experiment.listing.file, m_source);
            sessions.push_back(&session);
        }
        return sessions;
    }

    SharedCatalogue m_catalogue;
    Discovery m_found;
    system::Graphics m_graphics = system::findGraphics();
    std::map<int, Session> m_sessions;
    std::string m_lastExperiment;
    std::string m_source; ///< The user's code in the run under way.
    std::string m_binary;
    bool m_hurried = false;
};

} // namespace

std::unique_ptr<Executor> makeLocalExecutor(SharedCatalogue catalogue) {
    return std::make_unique<LocalExecutor>(std::move(catalogue));
}

} // namespace stridescope
