#include "core/run/executor.h"

#include "core/experiments/catalogue.h"
#include "core/io/files.h"
#include "core/model/errors.h"
#include "core/model/limits.h"
#include "core/model/pattern.h"
#include "core/model/units.h"
#include "core/opencl/discovery.h"
#include "core/run/measure.h"
#include "core/run/planner.h"
#include "core/system/system.h"

namespace stridescope {
namespace {

void dumpOutputs(const Workload& workload, const std::filesystem::path& path) {
    AtomicFile file(path);
    std::vector<std::uint32_t> piece;
    for (const auto& output : workload.outputs) {
        for (std::int64_t done = 0; done < output->words(); done += std::ssize(piece)) {
            piece.resize(std::min(output->words() - done, MiB));
            output->read(done, piece);
            static_assert(std::endian::native == std::endian::little);
            file.write({reinterpret_cast<const char*>(piece.data()), piece.size() * wordBytes});
        }
    }
    file.commit();
}

class LocalExecutor : public Executor {
public:
    DeviceList devices() override {
        if (m_found.list.devices.empty()) {
            m_found = discoverDevices();
        }
        return m_found.list;
    }

    void run(const Request& request, const EventSink& sink, std::stop_token stop) override {
        const Experiment& experiment = experimentNamed(request.experiment);
        const Devices chosen = chooseDevices(devices(), request.devices);
        const Plan plan = planRun(experiment, chosen, request);
        sink(RunStarted{plan.request, chosen, std::string(programVersion()), system::utcNow(),
                        std::ssize(plan.points), plan.xValues});
        for (const std::string& note : plan.notes) {
            sink(Note{note});
        }

        RunFinished end;
        std::size_t next = 0;
        const auto fail = [&](const std::string& reason) {
            // After a driver's error nothing in the context can be trusted.
            m_sessions.clear();
            end.failure = reason;
            sink(Point{
                .params = plan.points[next].params, .status = Status::Error, .reason = reason});
        };
        try {
            measurePoints(experiment, plan, chosen, sink, stop, next);
            end.complete = true;
        } catch (const Stopped&) {
            end.complete = false;
        } catch (const OutputError& error) {
            end.failure = error.what();
        } catch (const cl::Error& error) {
            fail(describe(error));
        } catch (const DeviceError& error) {
            fail(error.what());
        } catch (const std::bad_alloc&) {
            fail("The host ran out of memory. Try a smaller size.");
        }
        sink(end);
    }

private:
    /// `next` is left at the point that was under way when something was thrown.
    void measurePoints(const Experiment& experiment, const Plan& plan, const Devices& chosen,
                       const EventSink& sink, const std::stop_token& stop, std::size_t& next) {
        const Settings settings(plan.request.settings);
        const Bench bench{sessionsFor(experiment, chosen), pattern(settings.seed, 0x5EED), stop};
        const std::int64_t mostSamples =
            std::min<std::int64_t>(10'000, limits::samplesPerRun / std::ssize(plan.points));
        Meter meter(bench, {settings, mostSamples, stop}, sink);

        const auto lastToRun =
            std::find_if(plan.points.rbegin(), plan.points.rend(),
                         [](const auto& point) { return point.problem.empty(); });
        for (; next < plan.points.size(); ++next) {
            if (stop.stop_requested()) {
                throw Stopped();
            }
            const PlannedPoint& planned = plan.points[next];
            Point point{.status = Status::Unsupported, .reason = planned.problem};
            Workload workload;
            if (planned.problem.empty()) {
                for (Session* session : bench.sessions) {
                    session->pool().startPoint();
                }
                try {
                    workload =
                        experiment.prepare({experiment.parameters, chosen, planned.params}, bench);
                    point = meter.measure(workload);
                } catch (const Unsupported& refusal) {
                    point.reason = refusal.what();
                }
            }
            point.params = planned.params;
            sink(point);
            if (!plan.request.dump.empty() && &planned == &*lastToRun &&
                point.status != Status::Unsupported) {
                dumpOutputs(workload, plan.request.dump);
            }
        }
    }

    std::vector<Session*> sessionsFor(const Experiment& experiment, const Devices& chosen) {
        // Programs are small and slow to build; buffers that this run cannot use are neither.
        for (auto& [number, session] : m_sessions) {
            const bool used =
                std::ranges::find(chosen, number, &DeviceInfo::number) != chosen.end();
            if (!used || m_lastExperiment != &experiment) {
                session.pool().clear();
            }
        }
        m_lastExperiment = &experiment;
        std::vector<Session*> sessions;
        for (const DeviceInfo& device : chosen) {
            const cl::Device& handle = m_found.handles.at(device.number - 1);
            sessions.push_back(
                &m_sessions.try_emplace(device.number, handle, device).first->second);
        }
        return sessions;
    }

    Discovery m_found;
    std::map<int, Session> m_sessions;
    const Experiment* m_lastExperiment = nullptr;
};

} // namespace

std::unique_ptr<Executor> makeLocalExecutor() {
    return std::make_unique<LocalExecutor>();
}

} // namespace stridescope
