#include "core/language/contents.h"

#include "core/model/pattern.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <future>
#include <numeric>
#include <thread>

namespace stridescope {
namespace {

/// Fewer elements are not worth a thread.
constexpr std::int64_t leastShare = 16384;
/// A few columns of this length stay in the first cache.
constexpr std::size_t batch = 512;

/// The place of `index` in a shuffle of `count` numbers. Each step is one-to-one on the next power
/// of two, and is repeated until it lands below `count` again.
std::int64_t shuffled(std::int64_t index, std::int64_t count, std::uint32_t key) {
    const auto mask = static_cast<std::uint64_t>(ceilPow2(count) - 1);
    const std::int64_t half = floorLog2(count) / 2 + 1;
    auto value = static_cast<std::uint64_t>(index);
    do {
        for (int round = 0; round < 3; ++round) {
            value = (value * 0x9E3779B97F4A7C15U + pattern(round, key)) & mask;
            value ^= value >> half;
        }
    } while (value >= static_cast<std::uint64_t>(count));
    return static_cast<std::int64_t>(value);
}

} // namespace

Content::Content(const FilePoint& point, std::size_t buffer, std::uint32_t key,
                 const std::optional<ElementFormula>& formula)
    : m_line(point.buffers[buffer].line), m_count(point.buffers[buffer].count),
      m_key(arrayKey(key, static_cast<std::uint32_t>(buffer))),
      m_indexPlace(point.values.size() + 1), m_valueCount(m_indexPlace + 1 + point.buffers.size()) {
    if (formula) {
        std::vector<std::int64_t> known = point.values;
        known.push_back(key);
        m_formula = formula->withValues(known);
    }
}

Content Content::initial(const FilePoint& point, std::size_t buffer, std::uint32_t key) {
    return {point, buffer, key, point.buffers[buffer].line->fill};
}

Content Content::expected(const FilePoint& point, std::size_t buffer, std::uint32_t key) {
    Content content(point, buffer, key, point.buffers[buffer].line->expected);
    for (std::size_t other = 0; other < point.buffers.size(); ++other) {
        if (const std::size_t place = content.m_indexPlace + 1 + other;
            content.m_formula->uses(place)) {
            content.m_sources.push_back(initial(point, other, key));
            content.m_sourcePlaces.push_back(place);
        }
    }
    return content;
}

Formula::Column Content::elements(std::int64_t first, std::size_t count) const {
    Formula::Column indices(count);
    std::iota(indices.begin(), indices.end(), first);
    if (!m_formula) {
        for (std::int64_t& index : indices) {
            index = m_line->isPermutation ? shuffled(index % m_count, m_count, m_key)
                                          : pattern(index, m_key) >> 29;
        }
        return indices;
    }
    std::vector<Formula::Column> columns(m_valueCount);
    columns[m_indexPlace] = std::move(indices);
    for (std::size_t i = 0; i < m_sources.size(); ++i) {
        columns[m_sourcePlaces[i]] = m_sources[i].elements(first, count);
    }
    return m_formula->ofEach(columns, count);
}

void Content::writeHere(std::int64_t first, std::span<std::byte> into) const {
    const std::size_t size = m_line->type.bytes;
    // The usual case, in a loop that the compiler can vectorise.
    constexpr std::size_t run = 32;
    for (; !m_formula && !m_line->isPermutation && size == 4 && into.size() >= run * size;
         first += run) {
        std::array<std::uint32_t, run> words{};
        for (std::size_t i = 0; i < run; ++i) {
            const auto value = static_cast<std::int32_t>(
                pattern(first + static_cast<std::int64_t>(i), m_key) >> 29);
            words[i] = m_line->type.isFloat()
                           ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                           : value;
        }
        std::memcpy(into.data(), words.data(), sizeof words);
        into = into.subspan(sizeof words);
    }
    for (std::size_t at = 0; at + size <= into.size(); first += batch) {
        for (const std::int64_t value :
             elements(first, std::min((into.size() - at) / size, batch))) {
            m_line->type.store(value, &into[at]);
            at += size;
        }
    }
}

void Content::write(std::int64_t first, std::span<std::byte> into) const {
    static const std::int64_t cores = std::max(std::thread::hardware_concurrency(), 1U);
    const std::int64_t size = m_line->type.bytes;
    const std::int64_t count = std::ssize(into) / size;
    const std::int64_t share = std::max(ceilDiv(count, cores), leastShare);
    std::vector<std::future<void>> others;
    for (std::int64_t done = share; done < count; done += share) {
        others.push_back(std::async(std::launch::async, [=, this] {
            writeHere(first + done,
                      into.subspan(done * size, std::min(share, count - done) * size));
        }));
    }
    writeHere(first, into.first(std::min(share, count) * size));
    std::ranges::for_each(others, [](std::future<void>& other) { other.get(); });
}

std::string Content::signature() const {
    std::string text = fmt::format("{} {} {} {} {}", m_key, m_count, m_line->type.name(),
                                   m_line->isPermutation, m_formula ? m_formula->signature() : "");
    for (const Content& source : m_sources) {
        text += " " + source.signature();
    }
    return text;
}

std::uint32_t inputKey(std::int64_t seed) {
    return pattern(seed, 0x5EED);
}

} // namespace stridescope
