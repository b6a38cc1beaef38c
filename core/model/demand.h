#pragma once

#include "core/model/diagnostic.h"

namespace stridescope {

/// Instructions of one SIMD group, as a GPU's own compiler would make them. Each unit counts its
/// turns: an instruction may take several, or use no unit but the one that issues it.
struct UnitCounts {
    double instructions = 0;
    double logic = 0;    ///< Bits, shifts, comparisons and choices.
    double products = 0; ///< Of whole numbers.
    double floats = 0;
    double doubles = 0;
    double special = 0; ///< Reciprocals, roots, sines and conversions.
    double tensor = 0;  ///< Operations in half precision, of all lanes together.

    void add(const UnitCounts& other, double times) {
        for (const auto member : {&UnitCounts::instructions, &UnitCounts::logic,
                                  &UnitCounts::products, &UnitCounts::floats, &UnitCounts::doubles,
                                  &UnitCounts::special, &UnitCounts::tensor}) {
            this->*member += other.*member * times;
        }
    }
};

/// What one kernel's launch asks of a GPU. It holds no speeds.
struct Demand {
    std::int64_t groups = 1;
    std::int64_t simdGroupsPerGroup = 1;
    std::int64_t lanes = 1;
    std::int64_t visitBytes = 1; ///< The most that one visit to main memory brings.
    std::int64_t registers = 32; ///< Of a work-item.
    std::int64_t localBytes = 0; ///< Of a work-group.

    /// The counts of an average SIMD group.
    struct : UnitCounts {
        double globalRequests = 0;
        double lines = 0;             ///< Added up over its requests.
        double cachePasses = 0;       ///< Through the banks of the first cache.
        double fewestCachePasses = 0; ///< If no two lanes met in a bank.
        double localAccesses = 0;
        double localRequests = 0; ///< A wide access makes several.
        double localPasses = 0;
        double otherPasses = 0; ///< Shuffles and barriers go the way of local memory.
        double constantPasses = 0;
        double readSectors = 0; ///< Those that the first cache does not already hold.
        double readLines = 0;   ///< The lines that those lie in, added up over its requests.
        double writtenSectors = 0;
        double partlyWrittenLines = 0; ///< Each costs the second cache as much as another sector.
        double privateSectors = 0;     ///< Of those that are read and written.
        double atomicSectors = 0;
    } each;

    /// What the slowest SIMD group of an average work-group must do in turn.
    struct {
        double waits = 0;       ///< For the second cache, or for main memory.
        double memoryWaits = 0; ///< Of those, where the data is not in a cache at the start.
        double cycles = 0;      ///< For all else.
        double barriers = 0;
        double codeInstructions = 0; ///< Each is fetched once, at the start of a launch.
        double longest = 1;          ///< That of the longest work-group, divided by this one.
    } path;

    // The counts of the whole launch, where its data is not in a cache.
    double usedBytes = 0;
    double movedBytes = 0;     ///< To and from main memory.
    double storedBytes = 0;    ///< Of those, to it.
    double askedBytes = 0;     ///< Of those, in the sectors that the requests touch.
    double rereadBytes = 0;    ///< Of those, read only because a write does not fill its sector.
    double memoryVisits = 0;   ///< Separate places in main memory, each of which must be opened.
    double footprintBytes = 0; ///< In whole lines.
    double atomicTurns = 0;    ///< In the longest queue of atomic operations.

    // Only a simulation counts these.
    bool isSimulated = false;
    bool areRegistersEstimated = true;
    bool isUneven = false; ///< The work of a sample of work-groups varied much.
    double activeLanes = 0;
    double flops = 0;
    double requestedBytes = 0; ///< From global memory, by every lane.
    /// Of a few work-groups alone, where all have run and those do far more than the others.
    std::shared_ptr<const Demand> busiest;
};

enum class OccupancyLimit { Threads, Blocks, Registers, SharedMemory };
inline constexpr std::array occupancyWords{"threads", "blocks", "registers", "shared-memory"};

/// The counts that homework asks for. Where several kernels run in turn, the registers and the
/// occupancy are those of the longest.
struct Summary {
    double activeLanes = 0;
    std::int64_t registers = 0;
    bool areRegistersEstimated = true;
    double occupancy = 0; ///< From 0 to 1.
    OccupancyLimit occupancyLimit = OccupancyLimit::Threads;
    double instructions = 0;
    double flops = 0;
    double requestedBytes = 0;
    double cacheBytes = 0; ///< To and from the second cache.
    double memoryBytes = 0;
    bool isFromSample = true; ///< Otherwise the FLOPs and the requested bytes are exact.
};

/// What a launch would ask if a finding were mended.
struct Mending {
    Diagnostic finding;
    Demand demand;
    std::size_t launch = 0; ///< Among those of its trace.
};

/// What must be known of a GPU to count a launch's demand.
struct Hardware {
    std::int64_t capability = 0; ///< As in DeviceInfo.
    std::int64_t computeUnits = 1;
    std::int64_t cacheBytes = 0; ///< Of the second cache.
    std::int64_t fetchBytes = 32;

    bool operator==(const Hardware&) const = default;
};

} // namespace stridescope
