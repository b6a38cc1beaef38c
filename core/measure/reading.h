#pragma once

#include "core/measure/workload.h"

namespace stridescope {

/// Makes the launch function for a gate. It is called before every launch, so it must own what it
/// uses.
using GatedLauncher = std::function<std::function<Enqueued()>(StoreGate)>;

/// Completes a read-only workload. Each timed launch gets a new, secret gate that lets a few sums
/// through. A work-item must make its loads to learn whether its own is one of them.
void addReading(Workload& workload, Session& session, const Array& sums, Reference reference,
                const GatedLauncher& launcher);

/// The same for a kernel that adds its sums up atomically, and needs `mask & key` to be 0. Even one
/// sum would slow a timed launch, so those get gates that look the same but are mostly shut.
void addAccumulating(Workload& workload, Session& session, const Array& sums, Reference reference,
                     const GatedLauncher& launcher);

} // namespace stridescope
