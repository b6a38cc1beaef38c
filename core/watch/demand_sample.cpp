#include "core/watch/demand_sample.h"

#include "core/model/work.h"
#include "core/predict/architecture.h"
#include "core/simulate/block.h"
#include "core/watch/profiler.h"

#include <numeric>

namespace stridescope::watch {
namespace {

using predict::Tally;

/// Chooses the blocks of one compute unit, and stops when more would tell nothing new.
class Sample {
public:
    /// A block may take `blockEffort`, and otherwise this throws sim::Halt.
    Sample(const predict::MachineCode& code, const sim::Program& program, sim::Memory& memory,
           const Hardware& hardware, const std::function<void()>& check, std::int64_t rounds,
           std::int64_t blockEffort, std::optional<BusyBlocks> only)
        : m_program(program), m_memory(memory), m_hardware(hardware),
          m_launch{only ? only->count : volumeOf(program.launch.groups),
                   std::ssize(program.threadIds),
                   sim::warpSize,
                   2 * lineBytes,
                   code.registers,
                   program.sharedBytes},
          m_resident(std::clamp<std::int64_t>(
              occupancyOf(architectureOf(hardware.capability), m_launch).groups, 1,
              ceilDiv(m_launch.groups, hardware.computeUnits))),
          m_rules{true, INT64_MAX,
                  [this, check](sim::Block&) {
                      check();
                      effort() > m_mostEffort ? throw sim::Halt{} : void();
                  }},
          m_block(
              program, memory, m_rules,
              std::make_unique<Profiler>(code, program, hardware, m_launch, m_resident, rounds)),
          m_profiler(static_cast<Profiler&>(*m_block.observer)),
          m_touchedBefore(memory.touchedBytes()), m_blockEffort(blockEffort) {}

    predict::Profile runOnly(std::int64_t block) {
        runBlock(block, Sharing::Role::First);
        endWave();
        return profile();
    }

    predict::Profile run() {
        const std::int64_t groups = m_launch.groups;
        // The golden ratio leaves no long gaps, however early the sample ends.
        std::int64_t step = groups * 618 / 1000;
        while (std::gcd(step, groups) != 1) {
            ++step;
        }
        std::int64_t block = groups * 41 / 100;
        runBlock(block, Sharing::Role::First);
        if (groups > 1) {
            const bool endsRow = (block + 1) % m_program.launch.groups[0] == 0 && block > 0;
            runBlock(endsRow ? block - 1 : block + 1, Sharing::Role::Neighbour);
        }
        while (blocks() < groups &&
               effort() + effort() / blocks() < usualEffort * (spread() > 0.2 ? 2 : 1)) {
            if (m_inWave == m_resident && (endWave(), isSettled())) {
                break;
            }
            block = (block + step) % groups;
            runBlock(block, Sharing::Role::Other);
        }
        m_inWave > 0 ? endWave() : void();
        return profile();
    }

    /// A core does about 25 million in a second.
    static constexpr std::int64_t usualEffort = 3'000'000;

private:
    struct Wave {
        std::int64_t blocks = 0;
        std::vector<Caches::Misses> misses;
    };

    std::int64_t blocks() const { return std::ssize(m_profiler.lengths); }

    std::int64_t effort() const {
        return m_block.outcome.effort + 3 * m_profiler.touches +
               (m_memory.touchedBytes() - m_touchedBefore) / 6;
    }

    void runBlock(std::int64_t number, Sharing::Role role) {
        m_profiler.prepare(role, m_inWave);
        m_mostEffort = effort() + m_blockEffort;
        m_block.begin(number);
        m_block.run();
        m_inWave += role == Sharing::Role::Neighbour ? 0 : 1;
    }

    void endWave() {
        m_waves.push_back(
            {m_inWave,
             m_profiler.caches.endWave(m_profiler.tallies, amount(m_inWave) / amount(m_resident))});
        m_inWave = 0;
    }

    double spread() const {
        const std::vector<double>& lengths = m_profiler.lengths;
        const double mean = std::reduce(lengths.begin(), lengths.end()) / amount(blocks());
        return std::sqrt(
            std::max(std::inner_product(lengths.begin(), lengths.end(), lengths.begin(), 0.0) /
                             amount(blocks()) / (mean * mean) -
                         1,
                     0.0));
    }

    /// The caches are warm, and the mean of the blocks' work is known to about 1%.
    bool isSettled() const {
        const auto missesOf = [](const Wave& wave) {
            return std::transform_reduce(wave.misses.begin(), wave.misses.end(), 0.0, std::plus(),
                                         [](const Caches::Misses& each) { return each.sectors; });
        };
        return blocks() >= 24 && spread() < 0.01 * std::sqrt(amount(blocks())) &&
               m_waves.size() >= 4 &&
               missesOf(m_waves.back()) > 0.97 * missesOf(m_waves[m_waves.size() / 2 - 1]) - 1;
    }

    /// Those of an average block. The later waves of the sample stand for all that it leaves out.
    std::vector<Caches::Misses> meanMisses() const {
        using M = Caches::Misses;
        const double onUnit = amount(ceilDiv(m_launch.groups, m_hardware.computeUnits));
        std::vector<M> mean(m_profiler.tallies.size());
        double later = 0;
        for (const Wave& wave : std::span(m_waves).subspan(m_waves.size() / 2)) {
            later += amount(wave.blocks);
        }
        double left = onUnit;
        for (std::size_t i = 0; i < m_waves.size(); ++i) {
            const double own = std::min(amount(m_waves[i].blocks), left);
            left -= own;
            const double share =
                (own / amount(m_waves[i].blocks) +
                 (i >= m_waves.size() / 2 ? std::max(onUnit - amount(blocks()), 0.0) / later : 0)) /
                onUnit;
            for (std::size_t step = 0; step < mean.size(); ++step) {
                for (const auto member :
                     {&M::requests, &M::sectors, &M::lines, &M::freshBytes, &M::evictedBytes,
                      &M::freshLines, &M::visits, &M::askedBytes, &M::partialBytes}) {
                    mean[step].*member += share * m_waves[i].misses[step].*member;
                }
            }
        }
        return mean;
    }

    predict::Profile profile() const {
        predict::Profile made{m_profiler.tallies, m_launch};
        const std::vector<Caches::Misses> misses = meanMisses();
        for (std::size_t step = 0; step < misses.size(); ++step) {
            Tally& tally = made.tallies[step];
            for (double* count :
                 {&tally.runs, &tally.lanes, &tally.longest, &tally.splits, &tally.bytes,
                  &tally.passes, &tally.fewestPasses, &tally.lines, &tally.sectors,
                  &tally.fewestSectors, &tally.partlyWrittenLines, &tally.missedRequests}) {
                *count /= amount(blocks());
            }
            if (tally.reach == predict::Reach::Constant) {
                // A miss in the small cache of constants takes as long as this many hits.
                tally.passes += 12 * misses[step].sectors;
            } else {
                tally.missedRequests += misses[step].requests;
                tally.readSectors = misses[step].sectors;
                tally.readLines = misses[step].lines;
            }
        }
        m_profiler.sharing.addTo(made, misses,
                                 std::min(m_resident * m_hardware.computeUnits, m_launch.groups));
        const std::vector<double>& lengths = m_profiler.lengths;
        made.launch.isSimulated = true;
        made.launch.areRegistersEstimated = m_program.launch.registers == 0;
        made.launch.isUneven =
            blocks() < m_launch.groups && spread() > 0.08 * std::sqrt(amount(blocks()));
        made.launch.path.longest = std::ranges::max(lengths) * amount(blocks()) /
                                   std::reduce(lengths.begin(), lengths.end());
        return made;
    }

    const sim::Program& m_program;
    sim::Memory& m_memory;
    const Hardware& m_hardware;
    Demand m_launch;
    std::int64_t m_resident;
    sim::Block::Rules m_rules;
    sim::Block m_block;
    Profiler& m_profiler;
    std::int64_t m_touchedBefore;
    std::int64_t m_blockEffort;
    std::int64_t m_mostEffort = 0;
    std::int64_t m_inWave = 0;
    std::vector<Wave> m_waves;
};

} // namespace

void addDemand(const sim::Program& program, sim::Memory& memory, const Hardware& hardware,
               const std::function<void()>& check, Trace& trace, std::optional<BusyBlocks> only) {
    constexpr std::int64_t usual = Sample::usualEffort;
    // The rounds of a loop that are run, and the effort that one block may then take. Long blocks
    // would leave room for too few.
    constexpr std::array<std::pair<std::int64_t, std::int64_t>, 4> attempts{
        {{128, usual / 12}, {32, usual / 12}, {8, usual / 8}, {4, 2 * usual}}};
    if (const std::int64_t most = architectureOf(hardware.capability).mostLocalBytes();
        program.sharedBytes > most) {
        trace.add(Diagnostic{.at = program.launch.at,
                             .cause = Diagnostic::Cause::TooMuchShared,
                             .subject = ptx::sourceName(program.launch.kernel),
                             .figures = {{"needed", program.sharedBytes}, {"most", most}}});
        return;
    }
    const predict::MachineCode code(program);
    memory.keepChanges();
    for (const auto& [rounds, blockEffort] : attempts) {
        try {
            Sample sample(code, program, memory, hardware, check, rounds, blockEffort, only);
            const predict::Profile profile = only ? sample.runOnly(only->one) : sample.run();
            for (Mending& mending : predict::mendingsOf(program, code, profile, hardware)) {
                mending.launch = trace.demands.size();
                trace.mendings.push_back(std::move(mending));
            }
            trace.demands.push_back(predict::demandOf(code, profile));
            memory.undoChanges();
            return;
        } catch (const sim::Halt&) {
            memory.undoChanges();
        }
    }
}

} // namespace stridescope::watch
