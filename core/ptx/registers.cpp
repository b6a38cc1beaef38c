#include "core/ptx/registers.h"

#include "core/ptx/flow.h"

#include <algorithm>
#include <numeric>
#include <queue>
#include <utility>

namespace stridescope::ptx {
namespace {

/// The instructions during which a register may hold a value. It begins at -1 if that may be unset.
struct Life {
    std::int64_t first = INT64_MAX;
    std::int64_t last = -1;
    std::vector<std::size_t> writtenIn;
    std::vector<std::size_t> neededBy; ///< The blocks that read it before they write it.

    void reach(std::int64_t instruction) {
        first = std::min(first, instruction);
        last = std::max(last, instruction);
    }
};

std::vector<Life> livesOf(const Function& function) {
    const std::vector<BasicBlock> blocks = basicBlocksOf(function);
    std::vector<Life> lives(function.registers.size());
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        for (std::size_t at = blocks[block].first; at < blocks[block].end; ++at) {
            function.body[at].forEachRegister([&](std::size_t number, bool isWritten) {
                Life& life = lives[number];
                life.reach(static_cast<std::int64_t>(at));
                if (life.writtenIn.empty() || life.writtenIn.back() != block) {
                    (isWritten ? life.writtenIn : life.neededBy).push_back(block);
                }
            });
        }
    }
    std::vector<const Life*> visitor(blocks.size());
    for (Life& life : lives) {
        while (!life.neededBy.empty()) {
            const std::size_t block = life.neededBy.back();
            life.neededBy.pop_back();
            if (std::exchange(visitor[block], &life) == &life) {
                continue;
            }
            life.reach(block == 0 ? -1 : static_cast<std::int64_t>(blocks[block].first));
            for (const std::size_t from : blocks[block].predecessors) {
                life.reach(static_cast<std::int64_t>(blocks[from].end) - 1);
                if (!std::ranges::binary_search(life.writtenIn, from)) {
                    life.neededBy.push_back(from);
                }
            }
        }
    }
    return lives;
}

} // namespace

std::vector<RegisterUse> usesOf(const Function& function) {
    std::vector<RegisterUse> uses(function.registers.size());
    for (std::size_t at = 0; at < function.body.size(); ++at) {
        function.body[at].forEachRegister([&](std::size_t number, bool isWritten) {
            ++(isWritten ? uses[number].writes : uses[number].reads);
            uses[number].writer = isWritten ? at : uses[number].writer;
        });
    }
    return uses;
}

std::vector<std::size_t> liveAcross(const Function& function, std::size_t instruction) {
    const std::vector<Life> lives = livesOf(function);
    const auto at = static_cast<std::int64_t>(instruction);
    std::vector<std::size_t> live;
    for (std::size_t number = 0; number < lives.size(); ++number) {
        if (lives[number].first <= at && at <= lives[number].last) {
            live.push_back(number);
        }
    }
    return live;
}

Allocation allocate(const Function& function) {
    const std::vector<Life> lives = livesOf(function);
    std::vector<std::size_t> order(lives.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t number) { return lives[number].first; });
    Allocation allocation{std::vector<std::uint32_t>(lives.size())};
    using Taken = std::pair<std::int64_t, std::uint32_t>; // Until when, and the first word.
    std::array<std::priority_queue<Taken, std::vector<Taken>, std::greater<>>, 2> byWidth;
    for (const std::size_t number : order) {
        const Life& life = lives[number];
        const std::uint32_t words = function.registers[number].bytes > 4 ? 2 : 1;
        auto& taken = byWidth.at(words - 1);
        std::uint32_t& first = allocation.firstWords[number];
        if (!taken.empty() && taken.top().first < life.first) {
            first = taken.top().second;
            taken.pop();
        } else {
            first = std::exchange(allocation.words, allocation.words + words);
        }
        taken.emplace(life.last, first);
        allocation.unsetWords = life.first < 0 ? allocation.words : allocation.unsetWords;
    }
    return allocation;
}

} // namespace stridescope::ptx
