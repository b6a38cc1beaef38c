#pragma once

#include "core/measure/output.h"

#include "core/measure/sampler.h"

#include <any>
#include <map>

namespace stridescope {

/// The devices and data that an experiment prepares a point with.
struct Bench {
    using Memo = std::map<std::string, std::any>;

    std::vector<Session*> sessions;
    std::uint32_t key = 0; ///< Chooses the input; it follows from the seed.
    Sampler sampler;       ///< Also holds the stop token.
    std::shared_ptr<Memo> memo = std::make_shared<Memo>();

    Session& session() const { return *sessions.front(); }
    /// The median time of `work` on the host clock, for a figure that stands beside a point's own.
    double hostSeconds(const std::function<void()>& work) const;
    /// Works something out the first time that a run asks for it.
    template <class Work>
    const auto& once(const std::string& name, const Work& work) const {
        if (!memo->contains(name)) {
            memo->emplace(name, work());
        }
        return *std::any_cast<decltype(work())>(&memo->at(name));
    }
};

/// What one launch of a workload started. The sample runs from the first start to the last end.
struct Enqueued {
    std::vector<cl::Event> events;
    std::vector<Phase> phases; ///< The parts that the workload timed itself.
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
    /// It spans queues or devices, or the host does part of it, so events cannot time it.
    bool hostTimed = false;
    /// A name for each event of a launch, where their times are to be shown apart.
    std::vector<std::string> eventNames;

    std::vector<std::shared_ptr<Output>> outputs;
    std::function<Enqueued()> launch;
    /// The untimed first launch, where it differs: a read-only kernel stores its sums in it.
    std::function<Enqueued()> rehearse;
    /// The timed launches write nothing, so a second untimed launch after them is what is verified.
    bool leavesOutput = false;
    /// Untimed work around every launch.
    std::function<void()> before;
    std::function<void()> after;
    /// Adds the experiment's own metrics to a point that has its times.
    std::function<void(Point&)> report;
};

/// Completes a read-only workload. Its untimed launch stores every sum, and its timed ones only a
/// sum equal to the first work-item's, which shows that they did the work.
void addReading(Workload& workload, Session& session, const Array& sums, const Reference& reference,
                const std::function<std::function<Enqueued()>(StoreGate)>& launcher);

/// A launch function that enqueues these kernels in turn.
std::function<Enqueued()> inTurn(std::vector<Launch> launches);

/// Launches between the workload's `before` and `after`, and waits. `run` does the launching.
void bracketed(const Workload& workload, const std::function<void()>& run);
/// Poisons the outputs, launches once, untimed, and waits. Gives the kernels that it launched.
std::vector<KernelUse> rehearse(const Workload& workload);
/// Poisons a word that the timed launches must restore, so that the untimed one cannot vouch for
/// them.
void demandFreshOutput(const Workload& workload);
void waitFor(const Enqueued& enqueued);
std::optional<Mismatch> verify(const Workload& workload);

} // namespace stridescope
