#include "core/watch/request_tallies.h"

#include "core/model/work.h"
#include "core/simulate/access.h"
#include "core/watch/request_cost.h"

namespace stridescope::watch {

void RequestTallies::addShared(const sim::Request& request, double weight, predict::Tally& tally) {
    const sim::Site& site = *request.site;
    const auto passesAs = [&](Motion motion) {
        return passesOf(*request.shape, request.array->offset + request.first, site.bytes, motion,
                        {});
    };
    const ptx::Instruction& source = *site.source;
    const bool isAtomic = site.motion == Motion::Atomic;
    // The hardware counts the lanes that add 1 to a word.
    const bool counts = isAtomic && source.has("add") && source.type()->isInteger() &&
                        source.operands.back().is(ptx::Operand::Kind::Integer) &&
                        source.operands.back().value == 1;
    const RequestCost cost = request.shape->isDense && site.bytes <= wordBytes
                                 ? RequestCost{1, 1}
                                 : passesAs(counts ? Motion::Write : site.motion);
    double passesEach = 1;
    if (isAtomic && (!source.type()->isInteger() || site.bytes > wordBytes)) {
        // These are loops around a compare-and-swap, in which other warps get in the way too.
        passesEach = 4.5 + 3 * (1 - amount(passesAs(Motion::Write).cost) / cost.cost);
    }
    tally.passes += weight * passesEach * cost.cost;
    tally.fewestPasses += weight * cost.ideal;
}

/// Takes the addresses in order.
void RequestTallies::addLines(int bytes, double weight, predict::Tally& tally) {
    m_touches.clear();
    m_turns.clear();
    std::int64_t distinct = 0;
    std::int64_t bytesInLine = 0;
    int repeats = 0;
    for (std::size_t i = 0; i < m_addresses.size(); ++i) {
        const std::uint64_t address = m_addresses[i];
        repeats = i > 0 && address == m_addresses[i - 1] ? repeats + 1 : 1;
        if (m_touches.empty() || m_touches.back().line != address / lineBytes) {
            m_touches.push_back({address / lineBytes});
            bytesInLine = 0;
        }
        CacheTouch& touch = m_touches.back();
        touch.sectors |= 1U << (address / sectorBytes % 4);
        distinct += repeats == 1 ? 1 : 0;
        bytesInLine += repeats == 1 ? bytes : 0;
        touch.isPartial = bytesInLine < std::int64_t{sectorBytes} * std::popcount(touch.sectors);
        if (tally.motion == Motion::Atomic) {
            if (m_turns.empty() || m_turns.back().first != address / sectorBytes) {
                m_turns.emplace_back(address / sectorBytes, 0);
            }
            m_turns.back().second = std::max(m_turns.back().second, repeats);
        }
    }
    for (const CacheTouch& touch : m_touches) {
        tally.sectors += tally.motion == Motion::Atomic ? 0 : weight * std::popcount(touch.sectors);
        tally.partlyWrittenLines += tally.motion == Motion::Write && touch.isPartial ? weight : 0;
    }
    tally.lines += weight * amount(std::ssize(m_touches));
    tally.fewestSectors += weight * amount(ceilDiv(distinct * bytes, sectorBytes));
}

std::span<const CacheTouch> RequestTallies::add(const sim::Request& request,
                                                const predict::Step& step, double weight,
                                                predict::Tally& tally) {
    const sim::Site& site = *request.site;
    const sim::Array& array = *request.array;
    tally.reach = array.isShared()                    ? predict::Reach::Shared
                  : array.space == ptx::Space::Global ? predict::Reach::Global
                                                      : predict::Reach::Constant;
    tally.array = &array;
    tally.motion = site.motion;
    tally.bytes += weight * std::popcount(request.shape->lanes) * site.bytes;
    // Where the assembler knows that all lanes use one address, it combines their whole numbers.
    const bool isCombined = site.motion == Motion::Atomic && step.isUniform &&
                            site.source->type()->isInteger() && !site.source->has("cas") &&
                            !site.source->has("exch");
    if (array.isShared() && isCombined) {
        tally.passes += weight;
        tally.fewestPasses += weight;
        return {};
    }
    if (array.isShared()) {
        addShared(request, weight, tally);
        return {};
    }
    m_addresses.clear();
    sim::forEachLane(request.shape->lanes, [&](int lane) {
        m_addresses.push_back(array.address + request.byteOf(lane));
    });
    std::ranges::is_sorted(m_addresses) ? void() : void(std::ranges::sort(m_addresses));
    m_addresses.resize(isCombined ? 1 : m_addresses.size());
    if (tally.reach == predict::Reach::Constant) {
        m_touches.clear();
        m_addresses.erase(std::ranges::unique(m_addresses).begin(), m_addresses.end());
        for (const std::uint64_t address : m_addresses) {
            m_touches.push_back({2 * address / lineBytes});
        }
        // An address that the compiler knows to be uniform takes another way, which is quicker.
        const double passesEach = step.isUniform ? 0.25 : 1;
        tally.lines += weight * amount(std::ssize(m_addresses));
        tally.passes += weight * passesEach * amount(std::ssize(m_addresses));
        tally.fewestPasses += weight * passesEach;
        return m_touches;
    }
    addLines(site.bytes, weight, tally);
    for (const auto& [sector, turns] : m_turns) {
        // Floats that meet in one word wait for each other's sums.
        tally.sectors += weight * (site.source->type()->isInteger() ? turns : 1.5 * turns - 0.5);
    }
    const RequestCost cost =
        request.shape->isDense && site.bytes <= wordBytes
            ? RequestCost{1, 1}
            : passesOf(*request.shape, request.first, site.bytes,
                       site.motion == Motion::Read ? Motion::Read : Motion::Write, {});
    tally.passes += weight * cost.cost;
    tally.fewestPasses += weight * cost.ideal;
    return m_touches;
}

std::span<const CacheTouch> RequestTallies::addPrivate(const sim::Warp& warp, const sim::Op& op,
                                                       std::uint64_t slot, double weight,
                                                       predict::Tally& tally) {
    const sim::Site& site = *op.site;
    const sim::Address address = sim::Address::of(warp, op);
    const int words = sim::wordsOf(site);
    tally.reach = predict::Reach::Private;
    tally.motion = site.motion == Motion::Read ? Motion::Read : Motion::Write;
    // The same word of all lanes makes one line.
    m_addresses.clear();
    sim::forEachLane(warp.active, [&](int lane) {
        const std::uint64_t first = address.at(lane, site.space) % MiB / wordBytes;
        for (int word = 0; word < words; ++word) {
            m_addresses.push_back(sim::startOf(sim::Window::Private) +
                                  (slot * MiB + first + word) * lineBytes + lane * wordBytes);
        }
    });
    std::ranges::sort(m_addresses);
    addLines(std::min<int>(site.bytes, wordBytes), weight, tally);
    tally.bytes += weight * std::popcount(warp.active) * site.bytes;
    tally.passes += weight * words;
    tally.fewestPasses += weight * words;
    return m_touches;
}

} // namespace stridescope::watch
