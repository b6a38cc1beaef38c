#include "core/measure/reading.h"

#include <bit>

namespace stridescope {
namespace {

// A gate tests bits below those that hold the exponents of floats.
constexpr std::int64_t gateBitsEnd = 23;
constexpr std::int64_t mostGateBits = 18;
/// Repeated reads make up to this many of a sum's low bits 0, so they would tell nothing.
constexpr int repeatedBits = 11;

/// A lone store costs an H100 as much as reading 500 words, so it gets one for every 2^18 that it
/// reads. A launch still makes at least 16.
std::int64_t gateBits(const DeviceInfo& device, std::int64_t items, std::int64_t wordsEach) {
    const std::int64_t rarity = device.isCpu() ? 14 : mostGateBits;
    return std::max<std::int64_t>(std::min(rarity - floorLog2(wordsEach), floorLog2(items) - 4), 0);
}

/// A mask of `count` secret bits among those from `lowest` up to `end`.
cl_uint secretMask(std::int64_t count, std::int64_t lowest, std::int64_t end) {
    cl_uint mask = 0;
    while (std::popcount(mask) < count) {
        mask |= 1U << (lowest + secretPosition(end - lowest));
    }
    return mask;
}

void addGated(Workload& workload, Session& session, const Array& sums, Reference reference,
              const GatedLauncher& launcher, const std::function<StoreGate(Pass)>& draw) {
    const auto gate = std::make_shared<StoreGate>();
    const auto launch = std::make_shared<std::function<Enqueued()>>();
    reference.gate = gate;
    workload.outputs = {deviceOutput(session, sums, std::move(reference))};
    workload.launch = [launch] { return (*launch)(); };
    workload.arm = [=](Pass pass) {
        *gate = pass == Pass::First ? storeAlways : draw(pass);
        *launch = launcher(*gate);
    };
    workload.arm(Pass::Timed);
}

} // namespace

void addReading(Workload& workload, Session& session, const Array& sums, Reference reference,
                const GatedLauncher& launcher) {
    const auto draw = [word = reference.word, items = sums.words,
                       bits = gateBits(session.info(), sums.words, reference.cost)](Pass) {
        StoreGate gate{.mask = secretMask(bits, gateBitsEnd - mostGateBits - 1, gateBitsEnd),
                       .witness = secretPosition(items)};
        gate.key = bits > 0 ? word(gate.witness) & gate.mask : 0;
        return gate;
    };
    addGated(workload, session, sums, std::move(reference), launcher, draw);
}

void addAccumulating(Workload& workload, Session& session, const Array& sums, Reference reference,
                     const GatedLauncher& launcher) {
    const auto draw = [word = reference.word, items = sums.words](Pass pass) {
        // The more bits a mask has, the fewer other sums pass it.
        StoreGate gate;
        for (int tried = 0; tried < 16; ++tried) {
            const std::int64_t witness = secretPosition(items);
            // A work-item with nothing to read adds 0, which would vouch for no kernel.
            const cl_uint sum = word(witness);
            const cl_uint zeros = sum == 0 ? 0 : ~sum >> repeatedBits << repeatedBits;
            gate = std::popcount(zeros) > std::popcount(gate.mask) ? StoreGate{zeros, 0, witness}
                                                                   : gate;
        }
        if (pass == Pass::Timed) {
            gate.mask = secretMask(std::popcount(gate.mask), repeatedBits, 32);
        }
        return gate;
    };
    reference.kept = [](std::int64_t) { return ~0U; };
    workload.needsExtraLaunch = true;
    addGated(workload, session, sums, std::move(reference), launcher, draw);
}

} // namespace stridescope
