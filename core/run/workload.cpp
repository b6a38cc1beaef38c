#include "core/run/workload.h"

#include "core/model/pattern.h"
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

void rehearse(const Workload& workload) {
    for (const auto& output : workload.outputs) {
        output->fill(0, output->words(), poisonWord);
    }
    bracketed(workload,
              [&] { waitFor(workload.rehearse ? workload.rehearse() : workload.launch()); });
}

void waitFor(const Enqueued& enqueued) {
    // One by one, because events of different contexts cannot be waited for together.
    for (const cl::Event& event : enqueued.events) {
        event.wait();
    }
}

std::optional<Mismatch> verify(const Workload& workload) {
    MismatchTally tally;
    std::int64_t before = 0;
    for (const auto& output : workload.outputs) {
        if (const std::optional<Mismatch> part = output->check()) {
            tally.add(before + part->first, part->meanDifference * static_cast<double>(part->count),
                      part->count);
        }
        before += output->words();
    }
    return tally.result();
}

} // namespace stridescope
