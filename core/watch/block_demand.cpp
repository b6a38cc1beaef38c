#include "core/watch/block_demand.h"

#include "core/model/work.h"

#include <algorithm>

namespace stridescope::watch {
namespace {

/// How many rounds of a loop a compiler usually overlaps.
constexpr double unrolledRounds = 4;

struct Waiting {
    int chain = 0;            ///< How many loads its address waits for, one after another.
    bool canRunAhead = false; ///< Its loop stores nothing, so a compiler can overlap the rounds.
};

bool readsGlobal(const ptx::Instruction& each) {
    return each.opcode == "ld" &&
           (each.space() == ptx::Space::Global || each.space() == ptx::Space::Generic);
}

std::map<const ptx::Instruction*, Waiting> waitingIn(const ptx::Function& function) {
    std::map<const ptx::Instruction*, Waiting> loads;
    std::vector<int> chains(function.registers.size());
    std::vector<bool> isInLoop(function.body.size());
    for (std::size_t at = 0; at < function.body.size(); ++at) {
        const ptx::Instruction& each = function.body[at];
        int chain = 0;
        each.forEachRegister([&](std::size_t number, bool isWritten) {
            isWritten ? void(chains[number] = chain + (readsGlobal(each) ? 1 : 0))
                      : void(chain = std::max(chain, chains[number]));
        });
        if (readsGlobal(each)) {
            loads[&each].chain = chain;
        }
        // Inner loops end first.
        const auto start =
            static_cast<std::size_t>(each.opcode == "bra" ? each.operands[0].value : INT32_MAX);
        if (start > at) {
            continue;
        }
        const std::span<const ptx::Instruction> loop(&function.body[start], at - start);
        const bool storesNothing = std::ranges::none_of(loop, [](const ptx::Instruction& own) {
            return own.opcode == "st" || own.opcode == "atom" || own.opcode == "red" ||
                   own.opcode.starts_with("bar");
        });
        for (std::size_t inner = start; inner < at; ++inner) {
            if (!isInLoop[inner] && readsGlobal(function.body[inner])) {
                loads[&function.body[inner]].canRunAhead = storesNothing;
            }
            isInLoop[inner] = true;
        }
    }
    return loads;
}

/// Loads of one round that need none of the others are waited for together. Loads that the user
/// wrote in one loop are known by being made equally often.
double waitsOf(const BlockSample& sample, const sim::Program& program) {
    std::map<const ptx::Instruction*, Waiting> loads;
    for (const sim::Routine& routine : program.routines) {
        loads.merge(waitingIn(routine.function));
    }
    struct Written {
        std::int64_t count = 0;
        std::int64_t mostOfCopy = 0;
        Waiting waiting{INT32_MAX};
    };
    std::map<ptx::Place, Written> written;
    for (const auto& [key, requests] : sample.requests) {
        const auto [simdGroup, site, array] = key;
        const auto load = loads.find(program.sites[site].source);
        if (simdGroup == 0 && !array->isShared() && load != loads.end()) {
            Written& own = written[load->first->place];
            own.count += requests.count;
            own.mostOfCopy = std::max(own.mostOfCopy, requests.count);
            own.waiting = {std::min(own.waiting.chain, load->second.chain),
                           own.waiting.canRunAhead || load->second.canRunAhead};
        }
    }
    std::map<std::pair<std::int64_t, int>, double> rounds;
    for (const auto& [place, own] : written) {
        // The copies of a loop that was unrolled whole are all made at once.
        const std::int64_t count = own.waiting.canRunAhead ? own.count : own.mostOfCopy;
        rounds[{count, own.waiting.chain}] =
            amount(count) / (own.waiting.canRunAhead ? unrolledRounds : 1);
    }
    double waits = 0;
    for (const auto& [key, own] : rounds) {
        waits += own;
    }
    return waits;
}

} // namespace

Demand demandFrom(const BlockSample& sample, const sim::Program& program,
                  const Assumptions& assumed, std::int64_t fetchBytes) {
    std::map<std::string, std::int64_t> arrayBytes;
    SampledLaunch launch{
        .groups = volumeOf(program.launch.groups),
        .groupSize = program.threads,
        .simdGroups = ceilDiv(program.threads, assumed.lanes),
        .arrayBytes = [&](const std::string& array) { return arrayBytes.at(array); },
        .waits = waitsOf(sample, program),
        .instructions = amount(sample.instructions) / amount(std::ssize(program.threadIds))};
    std::vector<std::pair<std::pair<int, std::size_t>, MemoryRequest>> inTurn;
    for (const auto& [key, requests] : sample.requests) {
        const auto [simdGroup, site, array] = key;
        arrayBytes[array->name] = array->bytes;
        const ArrayUse use{array->name, array->isShared() ? Space::Local : Space::Global,
                           program.sites[site].motion != Motion::Read};
        for (std::size_t round = 0; round < requests.first.size(); ++round) {
            inTurn.push_back({{simdGroup, round},
                              {use, requests.first[round],
                               amount(requests.count) / amount(std::ssize(requests.first))}});
        }
    }
    std::ranges::stable_sort(inTurn, {}, [](const auto& each) { return each.first; });
    for (auto& [turn, request] : inTurn) {
        launch.requests.push_back(std::move(request));
    }
    Demand demand = demandOf(launch, assumed, fetchBytes);
    demand.each.barriers = amount(sample.barriers);
    return demand;
}

} // namespace stridescope::watch
