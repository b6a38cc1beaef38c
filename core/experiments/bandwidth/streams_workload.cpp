#include "core/experiments/bandwidth/streams_workload.h"

#include "core/experiments/toolkit.h"

#include <bit>

namespace stridescope {
namespace {

constexpr std::size_t ringSize = 3;
/// CL_CHANNEL_1_INTELFPGA and CL_CHANNEL_2_INTELFPGA, which not every OpenCL header has.
constexpr std::array<cl_mem_flags, 2> bankFlags{1U << 16, 2U << 16};

class StreamBuilder {
public:
    StreamBuilder(const StreamJob& job, const Bench& bench)
        : m_job(job), m_bench(bench), m_session(bench.session()), m_lanes(job.lanes()),
          m_isOffline(m_session.programs().isOffline()),
          m_program(m_isOffline ? m_session.programs().offlineProgram()
                                : m_session.program("streams", streamDefines(job))) {
        if (m_isOffline) {
            checkOfflineKernels(job, m_session.programs());
        }
        const std::array<const char*, 4> names{"A", "B", "C", "D"};
        for (int i = 0; i < 4; ++i) {
            const ArraySpec spec{names.at(i), job.blocks.length, job.pad,
                                 job.hasSeparateBanks ? bankFlags.at(i % 2) : 0};
            if (i < job.reads) {
                m_arrays.at(i) = m_session.input(spec, arrayKey(bench.key, i), Data::ScaledFloats);
            } else if (i >= 4 - job.writes) {
                m_arrays.at(i) = m_session.scratch(spec);
            }
        }
        if (job.writes == 0) {
            m_sums = m_session.scratch({"sums", job.blocks.count() * m_lanes});
        }
    }

    void complete(Workload& workload) const {
        // A binary cannot vouch for itself, so the host then checks every word.
        Reference reference{.data = Data::ScaledFloats,
                            .program = m_isOffline ? cl::Program() : m_program,
                            .key = m_bench.key,
                            .shape = {m_job.blocks.length, m_job.blocks.halo, m_lanes}};
        if (m_job.writes == 0) {
            reference.word = itemSum();
            reference.cost = m_job.vector;
            reference.data = Data::Words;
            addReading(workload, m_session, m_sums, reference,
                       [*this](StoreGate gate) { return launcher(gate); });
            return;
        }
        const auto output = [&](int array, int firstInput, int inputs) {
            reference.shape[3] = array == 2 ? 1 : 0;
            reference.word = [=, key = m_bench.key](std::int64_t i) {
                float sum = 0;
                for (int input = firstInput; input < firstInput + inputs; ++input) {
                    sum += patternScaled(i, arrayKey(key, input));
                }
                return inputs == 0 ? noise(asUint(i) + key) >> 2
                                   : std::bit_cast<std::uint32_t>(sum);
            };
            return deviceOutput(m_session, m_arrays.at(array), reference);
        };
        workload.outputs = m_job.writes == 2 ? std::vector{output(2, 0, 1), output(3, 1, 1)}
                                             : std::vector{output(3, 0, m_job.reads)};
        workload.launch = launcher(storeNever);
    }

private:
    std::function<Enqueued()> launcher(StoreGate gate) const {
        if (m_job.model == StreamModel::NdRange) {
            return inTurn(
                {launch(m_session.queue(), "ndrange", {}, 0, m_job.blocks.count(), gate)});
        }
        return m_job.model == StreamModel::Single   ? single(gate)
               : m_job.model == StreamModel::Staged ? staged(gate)
                                                    : channels(gate);
    }

    std::function<std::uint32_t(std::int64_t)> itemSum() const {
        return [job = m_job, key = m_bench.key](std::int64_t item) {
            std::uint32_t sum = 0;
            for (std::int64_t k = 0; k < job.vector; ++k) {
                const std::int64_t i = job.floatOf(item, k);
                sum += i >= 0 && i < job.blocks.length
                           ? std::bit_cast<std::uint32_t>(patternScaled(i, key))
                           : 0;
            }
            return sum;
        };
    }

    Launch launch(const cl::CommandQueue& queue, const std::string& kernel, const cl::Buffer& ring,
                  std::int64_t first, std::int64_t count, StoreGate gate) const {
        return {queue,
                m_program,
                kernel + (m_isOffline ? offlineSuffix(m_job) : ""),
                m_job.isLone() ? Shape{1, 1} : Shape{count, m_lanes},
                m_arrays[0].buffer,
                m_arrays[1].buffer,
                m_arrays[2].buffer,
                m_arrays[3].buffer,
                ring,
                m_sums.buffer,
                m_job.pad,
                m_job.blocks.length,
                asUint(m_job.blocks.halo),
                asUint(m_lanes),
                m_bench.key,
                gate.mask,
                gate.key,
                first,
                count};
    }

    /// In slices, since a GPU's lone work-item needs seconds and a display driver will not wait.
    std::function<Enqueued()> single(StoreGate gate) const {
        const std::int64_t blocks = m_job.blocks.count();
        const std::int64_t slice = ceilDiv(pow2(m_session.info().isCpu() ? 25 : 17), m_lanes);
        std::vector<Launch> slices;
        for (std::int64_t first = 0; first < blocks; first += slice) {
            slices.push_back(launch(m_session.queue(), "single", {}, first,
                                    std::min(slice, blocks - first), gate));
        }
        return [slices, sampler = m_bench.sampler] {
            Enqueued enqueued;
            for (const Launch& next : slices) {
                waitFor(enqueued);
                sampler.checkStop();
                enqueued.events.push_back(next());
            }
            return enqueued;
        };
    }

    std::function<Enqueued()> staged(StoreGate gate) const {
        // Small enough to stay in a last-level cache, as a channel stays on an FPGA's chip.
        const std::int64_t blocks = m_job.blocks.count();
        const std::int64_t blockWords = m_job.blocks.block * std::max(m_job.writes, 1);
        const std::int64_t chunk =
            std::min(ceilDiv(MiB, blockWords), ceilDiv(blocks, 2 * ringSize));
        const std::array queues{m_session.queue(), m_session.queue(1)};
        std::vector<std::pair<Launch, Launch>> stages;
        for (std::int64_t first = 0; first < blocks; first += chunk) {
            const Array ring = m_session.scratch(
                {"ring" + std::to_string(stages.size() % ringSize), chunk * blockWords});
            const std::int64_t count = std::min(chunk, blocks - first);
            stages.emplace_back(launch(queues[0], "feed", ring.buffer, first, count, gate),
                                launch(queues[1], "drain", ring.buffer, first, count, gate));
        }
        return [stages, queues] {
            std::vector<cl::Event> drained;
            for (const auto& [feed, drain] : stages) {
                const bool ringIsFull = drained.size() >= ringSize;
                const cl::Event fed =
                    feed(ringIsFull ? std::vector{drained[drained.size() - ringSize]}
                                    : std::vector<cl::Event>{});
                // An event can be waited for on another queue only once its own has been flushed.
                queues[0].flush();
                drained.push_back(drain({fed}));
                queues[1].flush();
            }
            return Enqueued{{drained.back()}};
        };
    }

    std::function<Enqueued()> channels(StoreGate gate) const {
        const std::array queues{m_session.queue(), m_session.queue(1)};
        const std::int64_t blocks = m_job.blocks.count();
        return [queues, send = launch(queues[0], "send", {}, 0, blocks, gate),
                receive = launch(queues[1], "receive", {}, 0, blocks, gate)] {
            // Each waits for the other, so both must be under way before the host waits.
            Enqueued both{{send(), receive()}};
            std::ranges::for_each(queues, [](const cl::CommandQueue& queue) { queue.flush(); });
            return both;
        };
    }

    StreamJob m_job;
    Bench m_bench;
    Session& m_session;
    std::int64_t m_lanes;
    bool m_isOffline;
    cl::Program m_program;
    std::array<Array, 4> m_arrays;
    Array m_sums;
};

} // namespace

Workload streamWorkload(const StreamJob& job, const Bench& bench) {
    const StreamBuilder builder(job, bench);
    const std::int64_t floatBytes = (job.reads + job.writes) * wordBytes;
    // The floats that overlapping blocks move twice come from a cache the second time.
    const bool overlaps = job.blocks.redundancyPercent() > 1;
    Workload workload{.bytes = floatBytes * job.blocks.covered(),
                      .footprintBytes = overlaps ? 0 : floatBytes * job.blocks.length,
                      .readsOnce = job.writes == 0 && !overlaps,
                      .hostTimed =
                          job.model == StreamModel::Staged || job.model == StreamModel::Channels};
    workload.report = [redundancy = job.blocks.redundancyPercent()](Point& point) {
        point.metrics.set("redundancy_percent", redundancy);
    };
    builder.complete(workload);
    return workload;
}

} // namespace stridescope
