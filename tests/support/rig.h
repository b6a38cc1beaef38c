#pragma once

#include "core/measure/verification.h"
#include "core/model/experiment.h"

namespace stridescope::test {

/// The first real device, for tests that handle workloads themselves. It can be told that it is
/// of another kind, so that the kernels meant for GPUs and for CPUs both run wherever we test.
class Rig {
public:
    explicit Rig(const std::function<void(DeviceInfo&)>& disguise = {});

    const Devices& devices() const { return m_devices; }
    Session& session() { return *m_session; }
    Bench bench() {
        return {{m_session.get()}, 0x1234567, {.settings = Settings({{"samples", 1}})}};
    }

    /// What is not given takes its default. Throws Unsupported for a point that cannot run.
    Workload prepare(const Experiment& experiment, const Params& given);
    /// Runs every point of a request, and names the first that is wrong, or gives nothing.
    std::string firstWrong(const Request& request);

private:
    Devices m_devices;
    std::unique_ptr<Session> m_session;
};

/// Disguises a device as a "GPU", a "CPU", or a GPU from "NVIDIA".
std::function<void(DeviceInfo&)> asType(const std::string& type);

} // namespace stridescope::test
