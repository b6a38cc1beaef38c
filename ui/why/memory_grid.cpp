#include "ui/why/memory_grid.h"

#include "core/model/units.h"

#include <map>
#include <set>

namespace stridescope {

namespace {

constexpr std::size_t usualRows = 16;

/// Deals the requests to one array into pages of a few lines, and gives the page of this one.
std::set<std::int64_t> pageOf(const AccessPicture& picture, std::size_t current,
                              std::int64_t lineBytes) {
    std::set<std::int64_t> page;
    for (std::size_t i = 0; i < picture.requests.size(); ++i) {
        if (picture.requests[i].use != picture.requests[current].use) {
            continue;
        }
        const std::vector<std::int64_t> lines = blocksOf(picture.requests[i].accesses, lineBytes);
        const std::set<std::int64_t> own(lines.begin(), lines.end());
        std::set<std::int64_t> both = own;
        both.insert(page.begin(), page.end());
        const bool fits = both.size() <= std::max(usualRows, own.size() + 2);
        if (!fits && i > current) {
            break;
        }
        page = fits ? both : own;
    }
    return page;
}

} // namespace

MemoryGrid gridOf(const AccessPicture& picture, std::size_t request) {
    const ArrayUse& use = picture.requests.at(request).use;
    const Assumptions& assumed = picture.assumptions;
    const bool local = use.space == Space::Local;
    MemoryGrid grid{.wordsPerRow = local ? assumed.banks : assumed.lineBytes / wordBytes,
                    .wordsPerSector = local ? 1 : assumed.sectorBytes / wordBytes};
    std::map<std::int64_t, std::vector<MemoryGrid::Cell>> rows;
    for (const std::int64_t line : pageOf(picture, request, grid.wordsPerRow * wordBytes)) {
        rows[line].resize(grid.wordsPerRow);
    }
    const auto mark = [&](std::int64_t word, std::int64_t lane, bool now) {
        const auto row = rows.find(word / grid.wordsPerRow);
        if (row == rows.end()) {
            return;
        }
        const std::int64_t column = word % grid.wordsPerRow;
        MemoryGrid::Cell& cell = row->second[column];
        cell.earlier = cell.earlier || !now;
        cell.lane = now && cell.lane < 0 ? static_cast<int>(lane) : cell.lane;
        for (std::int64_t i = 0; now && i < grid.wordsPerSector; ++i) {
            row->second[column - column % grid.wordsPerSector + i].fetched = true;
        }
    };
    for (std::size_t i = 0; i <= request; ++i) {
        for (const LaneAccess& access : picture.requests[i].accesses) {
            for (std::int64_t byte = 0; picture.requests[i].use == use && byte < access.bytes;
                 byte += wordBytes) {
                mark((access.byte + byte) / wordBytes, access.lane, i == request);
            }
        }
    }
    for (const std::int64_t word : picture.requests[request].neverUsedWords) {
        rows.at(word / grid.wordsPerRow)[word % grid.wordsPerRow].neverUsed = true;
    }
    for (auto& [line, words] : rows) {
        grid.rows.push_back({line, std::move(words)});
    }
    return grid;
}

} // namespace stridescope
