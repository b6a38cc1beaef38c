#include "core/explain/requests.h"

#include "core/model/units.h"

#include <map>

namespace stridescope {
namespace {

/// Whether each lane uses the address of the lane whose number differs from its own in this bit.
bool readInPairs(const std::vector<LaneAccess>& accesses, std::int64_t bit) {
    return std::ranges::all_of(accesses, [&](const LaneAccess& access) {
        const auto partner = std::ranges::find(accesses, access.lane ^ bit, &LaneAccess::lane);
        return partner == accesses.end() || partner->byte == access.byte;
    });
}

} // namespace

Requests requestsOfLanes(const AccessPattern& pattern, std::int64_t lanes,
                         std::int64_t mostRounds) {
    Requests requests;
    std::map<std::int64_t, MemoryRequest> steps;
    for (std::int64_t lane = 0; lane < std::min(lanes, pattern.groupSize); ++lane) {
        Walk walk(mostRounds);
        pattern.walk(lane, walk);
        requests.isCut = requests.isCut || walk.isCut();
        for (const Walk::Touch& touch : walk.touches()) {
            MemoryRequest& request = steps[touch.step];
            request.use = touch.use;
            request.times = touch.times;
            request.accesses.push_back({lane, touch.word * wordBytes, touch.words * wordBytes});
        }
    }
    for (auto& [step, request] : steps) {
        requests.list.push_back(std::move(request));
    }
    return requests;
}

Requests requestsOfCore(const AccessPattern& pattern, std::int64_t together) {
    constexpr std::int64_t mostItems = 256;
    constexpr std::int64_t mostPerArray = 256;
    Requests requests;
    std::vector<Walk::Touch> touches;
    for (std::int64_t item = 0; item < std::min(pattern.groupSize, mostItems); ++item) {
        Walk walk;
        pattern.walk(item, walk);
        requests.isCut = requests.isCut || walk.isCut();
        touches.insert(touches.end(), walk.touches().begin(), walk.touches().end());
        // The next work-item would come only after the rounds that were left out.
        if (walk.isCut() && !touches.empty() && touches.back().barriers == 0) {
            break;
        }
    }
    std::ranges::stable_sort(touches, {}, &Walk::Touch::barriers);

    struct Filling {
        std::int64_t accesses = 0;
        std::size_t request = 0;
    };
    std::map<std::pair<std::string, bool>, Filling> arrays;
    for (const Walk::Touch& touch : touches) {
        Filling& own = arrays[{touch.use.array, touch.use.writes}];
        if (own.accesses == mostPerArray) {
            continue;
        }
        if (own.accesses % together == 0) {
            own.request = requests.list.size();
            requests.list.push_back({touch.use});
        }
        requests.list[own.request].accesses.push_back(
            {own.accesses++ % together, touch.word * wordBytes, touch.words * wordBytes});
    }
    return requests;
}

std::vector<std::int64_t> blocksOf(std::span<const LaneAccess> accesses, std::int64_t blockBytes) {
    std::vector<std::int64_t> blocks;
    for (const LaneAccess& access : accesses) {
        for (std::int64_t block = access.byte / blockBytes;
             block * blockBytes < access.byte + access.bytes; ++block) {
            blocks.push_back(block);
        }
    }
    std::ranges::sort(blocks);
    blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
    return blocks;
}

std::vector<std::vector<std::int64_t>> bankLoads(const MemoryRequest& request, std::int64_t banks) {
    // The hardware serves as many words at a time as it has banks, and a pair of lanes counts once.
    const std::int64_t bytes = request.accesses.front().bytes;
    const bool isPaired = bytes > wordBytes && !request.use.writes &&
                          (readInPairs(request.accesses, 1) || readInPairs(request.accesses, 2));
    const std::int64_t together =
        std::max<std::int64_t>(banks * wordBytes / bytes, 1) * (isPaired ? 2 : 1);
    std::vector<std::vector<std::int64_t>> loads;
    for (auto first = request.accesses.begin(); first != request.accesses.end();) {
        const auto end = std::find_if(first, request.accesses.end(), [&](const LaneAccess& access) {
            return access.lane / together != first->lane / together;
        });
        loads.emplace_back(banks);
        // Lanes that want the same word get it in one broadcast.
        for (const std::int64_t word : blocksOf({first, end}, wordBytes)) {
            ++loads.back()[word % banks];
        }
        first = end;
    }
    return loads;
}

} // namespace stridescope
