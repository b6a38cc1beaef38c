#include "core/measure/workload.h"

#include "core/model/statistics.h"

namespace stridescope {

double Bench::hostSeconds(const std::function<void()>& work) const {
    const Batch batch = sampler.take([&] {
        const double start = steadySeconds();
        work();
        return steadySeconds() - start;
    });
    return median(batch.seconds);
}

std::function<Enqueued()> inTurn(std::vector<Launch> launches) {
    return [launches = std::move(launches)] {
        Enqueued enqueued;
        for (const Launch& launch : launches) {
            enqueued.events.push_back(launch());
        }
        return enqueued;
    };
}

void bracketed(const Workload& workload, const std::function<void()>& run) {
    if (workload.before) {
        workload.before();
    }
    run();
    if (workload.after) {
        workload.after();
    }
}

void waitFor(const Enqueued& enqueued) {
    // One by one, because events of different contexts cannot be waited for together.
    for (const cl::Event& event : enqueued.events) {
        event.wait();
    }
}

} // namespace stridescope
