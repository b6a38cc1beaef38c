#include "core/measure/workload.h"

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

void addReading(Workload& workload, Session& session, const Array& sums, const Reference& reference,
                const std::function<std::function<Enqueued()>(StoreGate)>& launcher) {
    workload.outputs = {deviceOutput(session, sums, reference)};
    workload.launch = launcher({~cl_uint{0}, reference.word(0)});
    workload.rehearse = launcher(storeAlways);
}

std::vector<KernelUse> rehearse(const Workload& workload) {
    for (const auto& output : workload.outputs) {
        output->fill(0, output->words(), poisonWord);
    }
    std::vector<KernelUse> kernels;
    bracketed(workload, [&] {
        kernels = kernelsLaunchedBy(
            [&] { waitFor(workload.rehearse ? workload.rehearse() : workload.launch()); });
    });
    return kernels;
}

void demandFreshOutput(const Workload& workload) {
    for (const auto& output : workload.outputs) {
        if (!workload.leavesOutput) {
            output->fill(0, 1, poisonWord);
        }
    }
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
