#pragma once

#include "core/run/output.h"

#include <stop_token>

namespace stridescope {

/// The devices and data that an experiment prepares a point with.
struct Bench {
    std::vector<Session*> sessions;
    std::uint32_t key = 0; ///< Chooses the input; it follows from the seed.
    std::stop_token stop;

    Session& session() const { return *sessions.front(); }
};

/// What one launch of a workload started. The sample runs from the first start to the last end.
struct Enqueued {
    std::vector<cl::Event> events;
};

/// A read-only kernel stores its sum only where `(sum & mask) == key`.
struct StoreGate {
    cl_uint mask;
    cl_uint key;
};
constexpr StoreGate storeAlways{0, 0};
constexpr StoreGate storeNever{0, 1};

/// One point's work. An experiment describes it; timing and verification are not its concern.
struct Workload {
    std::int64_t bytes = 0; ///< The declared bytes of one launch.
    /// The size of the distinct cache lines touched, which decides the `cache` flag.
    std::int64_t footprintBytes = 0;
    /// It writes next to nothing and reads no line twice, so a cold cache cannot help it.
    bool readsOnce = false;

    std::vector<std::shared_ptr<Output>> outputs;
    std::function<Enqueued()> launch;
    /// The untimed first launch, where it differs: a read-only kernel stores its sums in it.
    std::function<Enqueued()> rehearse;
    /// Adds the experiment's own metrics to a point that has its times.
    std::function<void(Point&)> report;
};

/// A launch function that enqueues these kernels in turn.
std::function<Enqueued()> inTurn(std::vector<Launch> launches);

/// Poisons the outputs, then launches once, untimed, and waits.
void rehearse(const Workload& workload);
void waitFor(const Enqueued& enqueued);
std::optional<Mismatch> verify(const Workload& workload);

} // namespace stridescope
