#pragma once

#include "core/measure/drift.h"
#include "core/measure/meter.h"
#include "core/model/experiment.h"

#include <filesystem>

namespace stridescope {

/// Takes an experiment's points through the meter, one after another.
class PointRunner {
public:
    /// The bench's key is that of the seed. Notes go to `sink`.
    PointRunner(const Experiment& experiment, Devices devices, Bench bench, const EventSink& sink);

    /// Throws Stopped, or the driver's errors.
    Point run(const Params& params);
    /// The same without the control, for a point that is only a trial.
    Point tryOut(const Params& params);
    /// Writes a point's outputs for the input that the seed chooses. Also throws OutputError.
    void dump(const Params& params, const std::filesystem::path& path);

private:
    Workload prepared(const Params& params, const Bench& bench) const;

    const Experiment& m_experiment;
    Devices m_devices;
    Bench m_seeded;
    Bench m_bench;
    Meter m_meter;
    DriftWatch m_drift;
};

} // namespace stridescope
