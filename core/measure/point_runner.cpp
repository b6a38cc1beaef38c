#include "core/measure/point_runner.h"

#include "core/measure/verification.h"
#include "core/model/errors.h"
#include "core/model/scope.h"

namespace stridescope {
namespace {

/// An edit gets a secret input. It could have the answer to a known one built in.
Bench forMeasuring(const Bench& seeded) {
    return seeded.runsEdit ? Bench{seeded.sessions, secretWord(), seeded.sampler, true} : seeded;
}

} // namespace

PointRunner::PointRunner(const Experiment& experiment, Devices devices, Bench bench,
                         const EventSink& sink)
    : m_experiment(experiment), m_devices(std::move(devices)), m_seeded(std::move(bench)),
      m_bench(forMeasuring(m_seeded)), m_meter(m_bench, sink),
      m_drift(controlOf(m_bench.session()), m_devices.front().isCpu() ? 1.25 : 1.05,
              steadySeconds) {
    m_bench.tell = sink;
}

Workload PointRunner::prepared(const Params& params, const Bench& bench) const {
    bench.sampler.checkStop();
    for (Session* session : bench.sessions) {
        session->pool().startPoint();
    }
    return m_experiment.prepare({m_experiment.parameters, m_devices, params}, bench);
}

Point PointRunner::run(const Params& params) {
    // A simulator has no speed to watch, and would take minutes over the control. A binary
    // lacks the control's kernel.
    if (m_devices.front().isSimulator() || m_bench.session().programs().isOffline()) {
        return tryOut(params);
    }
    if (m_bench.sampler.hurried) {
        Point first = tryOut(params);
        m_bench.sampler.hurried = false;
        return first;
    }
    const double before = m_drift.reading();
    Point point = tryOut(params);
    if (point.ok()) {
        point.control = {before, m_drift.reading()};
        if (m_drift.hasDrifted(*point.control)) {
            point.flags.emplace_back(flags::drift.word);
        }
    }
    return point;
}

Point PointRunner::tryOut(const Params& params) {
    try {
        Point point = m_meter.measure(prepared(params, m_bench));
        point.params = params;
        if (point.ok() && m_experiment.derive) {
            m_experiment.derive(point);
        }
        if (!point.ok()) {
            // It may have spoilt the inputs that the next point would use again.
            for (Session* session : m_bench.sessions) {
                session->pool().clear();
            }
        }
        return point;
    } catch (const Unsupported& refusal) {
        return {.params = params, .status = Status::Unsupported, .reason = refusal.what()};
    }
}

void PointRunner::dump(const Params& params, const std::filesystem::path& path) {
    try {
        dumpOutputs(prepared(params, m_seeded), path);
    } catch (const Unsupported&) {
        throw OutputError("There is nothing to dump, because the last point could not run.");
    }
}

} // namespace stridescope
