#include "core/experiments/hierarchy/reread.h"

#include "core/experiments/toolkit.h"

namespace stridescope {

Work rereadWork(const RereadJob& job, const DeviceInfo& device) {
    const std::int64_t count = ceilDiv(job.bytes / wordBytes / job.width, job.gap);
    const std::int64_t loads = std::max(count, job.loadsPerUnit * device.computeUnits);
    const double bytes = amount(spacedFootprint(device, loads, job.width * wordBytes, job.gap));
    return {.bytes = job.bytes > MiB ? bytes : 0,
            .steps = 2 * amount(loads),
            .items = loads / 8 + 1,
            .groupSize = 256};
}

Workload rereadWorkload(const RereadJob& job, const Bench& bench) {
    Session& session = bench.session();
    const DeviceInfo& device = session.info();
    const std::int64_t elements = job.bytes / wordBytes / job.width;
    const std::int64_t count = ceilDiv(elements, job.gap);
    // A small set gets a small group, so that each work-item still has a few loads in flight.
    const std::int64_t group =
        device.isCpu() ? 1 : groupSizeFor(device, std::clamp<std::int64_t>(count / 8, 32, 256));

    // Chunks are short. Were all the groups in flight to span more than the set, several would
    // read one chunk at once, and a set too large for a cache would seem to fit.
    const std::int64_t loadsPerGroup = std::min<std::int64_t>(2048, job.loadsPerUnit);
    const std::int64_t chunkLength = roundUp(ceilDiv(count, ceilDiv(count, loadsPerGroup)), group);
    const std::int64_t chunks = ceilDiv(count, chunkLength);
    const std::int64_t repeats = chunks == 1 ? ceilDiv(loadsPerGroup, chunkLength) : 1;
    const std::int64_t passes =
        ceilDiv(job.loadsPerUnit * device.computeUnits, std::max(count, chunkLength) * repeats);
    const std::int64_t reads = passes * repeats;

    const cl::Program program = session.program(
        "reread", {{"WIDTH", job.width}, {"GROUP", group}, {"SPACED", job.gap > 1}});
    const Array data = session.input({"data", elements * job.width}, bench.key);
    const Array sums = session.scratch({"sums", chunks * group});
    const auto word = [=, key = bench.key](std::int64_t item) {
        const std::int64_t first = item / group * chunkLength;
        std::uint32_t sum = 0;
        for (std::int64_t k = first + item % group; k < std::min(first + chunkLength, count);
             k += group) {
            for (std::int64_t lane = 0; lane < job.width; ++lane) {
                sum += pattern(k * job.gap * job.width + lane, key);
            }
        }
        return sum * asUint(repeats);
    };
    const Reference reference{.word = word,
                              .cost = chunkLength / group * job.width,
                              .program = program,
                              .key = bench.key,
                              .shape = {count, job.gap, chunkLength, repeats},
                              .times = passes};
    Workload workload{.bytes = reads * count * job.width * wordBytes,
                      .footprintBytes =
                          spacedFootprint(device, count, job.width * wordBytes, job.gap),
                      .readsOnce = reads == 1};
    addAccumulating(
        workload, session, sums, reference, [=, queue = session.queue()](StoreGate gate) {
            return inTurn({Launch(queue, program, "reread", {passes * chunks, group}, data.buffer,
                                  sums.buffer, count, job.gap, asUint(chunks), asUint(chunkLength),
                                  asUint(repeats), gate.mask, gate.key)});
        });
    return workload;
}

} // namespace stridescope
