#include "tests/support/rig.h"

#include "core/model/errors.h"
#include "core/model/planner.h"
#include "core/opencl/discovery.h"
#include "tests/support/built_in.h"

namespace stridescope::test {

Rig::Rig(const std::function<void(DeviceInfo&)>& disguise) {
    const Discovery found = discoverDevices();
    m_devices = chooseDevices(found.list, {1});
    if (disguise) {
        disguise(m_devices.front());
    }
    m_session = std::make_unique<Session>(found.handles.front(), m_devices.front());
}

Workload Rig::prepare(const Experiment& experiment, const Params& given) {
    const Scope scope(experiment.parameters, m_devices, given);
    if (const std::string problem = pointProblem(experiment, scope); !problem.empty()) {
        throw Unsupported(problem);
    }
    m_session->pool().startPoint();
    Workload workload = experiment.prepare(scope, bench());
    if (workload.learnAnswer) {
        std::exchange(workload.learnAnswer, nullptr)();
    }
    return workload;
}

std::string Rig::firstWrong(const Request& request) {
    const Experiment& experiment = experimentNamed(request.experiment);
    for (const PlannedPoint& point : planRun(experiment, m_devices, request).points) {
        // Buffers of the exact size, so that a simulator sees any access past their end.
        m_session->pool().clear();
        const Workload workload = prepare(experiment, point.params);
        launchUntimed(workload, Pass::First);
        const bool wrongAtFirst = verify(workload).has_value();
        launchUntimed(workload, Pass::Extra);
        if (wrongAtFirst || verify(workload)) {
            std::string where;
            for (const auto& [key, value] : point.params) {
                where += key + " " + plainText(value) + " ";
            }
            return where;
        }
    }
    return {};
}

std::function<void(DeviceInfo&)> asType(const std::string& type) {
    return [type](DeviceInfo& device) {
        device.kind = type == "CPU" ? DeviceKind::Cpu : DeviceKind::Gpu;
        device.platform = type == "NVIDIA" ? "NVIDIA CUDA" : device.platform;
        if (!device.isCpu()) {
            device.maxWorkgroup = std::min<std::int64_t>(device.maxWorkgroup, 1024);
            device.localBytes = std::min<std::int64_t>(device.localBytes, 49152);
        }
    };
}

} // namespace stridescope::test
