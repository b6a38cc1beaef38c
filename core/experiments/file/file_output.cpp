#include "core/experiments/file/file_output.h"

#include "core/model/errors.h"
#include "core/model/strings.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

namespace stridescope {
namespace {

// They differ in every byte. As floats they are so large that adding to them changes nothing.
constexpr std::uint32_t referencePoison = 0x71C1A5B7;
constexpr std::uint32_t variantPoison = 0xF2D25A48;

constexpr std::int64_t spotCheckWords = 4096;

} // namespace

FileOutput::FileOutput(Session& session, Array array, const PlannedBuffer& buffer,
                       Standard standard)
    : ArrayOutput(session, std::move(array)), m_buffer(buffer), m_standard(std::move(standard)) {}

void FileOutput::poisonForReference() {
    fill(0, words(), referencePoison);
    // A device that ran no kernels would always agree with itself.
    std::uint32_t last = 0;
    read(words() - 1, {&last, 1});
    if (last != referencePoison) {
        throw DeviceError("The driver accepted a kernel, but did not run it.");
    }
}

void FileOutput::takeAsRight() {
    m_right = hostWords(words());
    read(0, {m_right.get(), static_cast<std::size_t>(words())});
}

Tolerance FileOutput::tolerance() const {
    return {m_standard.tolerance,
            m_buffer.line->type.typicalSize({rightAt(0), rightAt(elements())})};
}

std::optional<std::string> FileOutput::differenceAt(std::int64_t index, const std::byte* simulated,
                                                    const Tolerance& tolerance) const {
    const Scalar& type = m_buffer.line->type;
    if (type.matches(rightAt(index), simulated, tolerance)) {
        return std::nullopt;
    }
    return fmt::format("Element {} of {} {}{} on this device, and is {} in the simulator.",
                       formatCount(index), name(), m_buffer.placeOf(index),
                       isPoison(rightAt(index), index, referencePoison)
                           ? "was not written"
                           : "is " + type.text(rightAt(index)),
                       type.text(simulated));
}

void FileOutput::poison(std::int64_t count) {
    if (!m_buffer.line->startsFilled()) {
        fill(0, count, variantPoison);
    }
}

const std::byte* FileOutput::rightAt(std::int64_t index) const {
    return reinterpret_cast<const std::byte*>(m_right.get()) + index * m_buffer.line->type.bytes;
}

bool FileOutput::isPoison(const std::byte* value, std::int64_t index, std::uint32_t poison) const {
    const std::int64_t size = m_buffer.line->type.bytes;
    const std::array twice{poison, poison};
    return !m_buffer.line->startsFilled() &&
           std::memcmp(value,
                       reinterpret_cast<const std::byte*>(twice.data()) + index * size % wordBytes,
                       size) == 0;
}

bool FileOutput::isWrong(const std::byte* value, std::int64_t index,
                         const Tolerance& tolerance) const {
    const Scalar& type = m_buffer.line->type;
    const std::byte* right = rightAt(index);
    if (m_standard.with == Standard::With::Nothing) {
        return isPoison(value, index, variantPoison) && isPoison(right, index, referencePoison);
    }
    return !type.matches(value, right, tolerance);
}

void FileOutput::compare(std::int64_t firstWord, std::int64_t count,
                         const std::function<void(std::int64_t, const std::byte*)>& found) const {
    const std::int64_t size = m_buffer.line->type.bytes;
    std::vector<std::uint32_t> piece;
    for (std::int64_t word = firstWord; word < firstWord + count; word += std::ssize(piece)) {
        piece.resize(std::min(firstWord + count - word, MiB));
        read(word, piece);
        if (std::equal(piece.begin(), piece.end(), m_right.get() + word)) {
            continue;
        }
        const Tolerance allowed = tolerance();
        const std::int64_t first = word * wordBytes / size;
        for (std::int64_t index = first;
             index < std::min(first + std::ssize(piece) * wordBytes / size, elements()); ++index) {
            if (const std::byte* value =
                    reinterpret_cast<const std::byte*>(piece.data()) + (index - first) * size;
                isWrong(value, index, allowed)) {
                found(index, value);
            }
        }
    }
}

std::optional<Mismatch> FileOutput::check() const {
    const Scalar& type = m_buffer.line->type;
    MismatchTally tally;
    std::optional<WrongMap> map;
    if (m_buffer.columns > 1 && m_buffer.columns < elements()) {
        map.emplace(WrongMap::blank(name(), elements() / m_buffer.columns, m_buffer.columns));
    }
    compare(0, words(), [&](std::int64_t index, const std::byte* value) {
        tally.add(index, std::abs(type.load(value) - type.load(rightAt(index))));
        if (map) {
            map->mark(index);
        }
    });
    return tally.result(map);
}

bool FileOutput::passesSpotCheck() const {
    const std::int64_t count = std::min(words(), spotCheckWords);
    bool passes = true;
    // From an even word, so that no double is cut in two.
    compare(secretPosition(words() - count + 1) / 2 * 2, count,
            [&](std::int64_t, const std::byte*) { passes = false; });
    return passes;
}

std::string FileOutput::faultAt(std::int64_t position) const {
    const Scalar& type = m_buffer.line->type;
    std::array<std::byte, 8> value{};
    session().queue().enqueueReadBuffer(array().buffer, CL_TRUE, position * type.bytes, type.bytes,
                                        value.data());
    const std::string place = m_buffer.placeOf(position);
    const bool isUnwritten = isPoison(value.data(), position, variantPoison);
    const bool referenceLeavesIt = isPoison(rightAt(position), position, referencePoison);
    if (isUnwritten && referenceLeavesIt) {
        return place + "was given no value. If the kernel adds to this buffer, or should leave "
                       "some of it alone, declare it with inout";
    }
    const std::string got = isUnwritten ? "was not written" : "is " + type.text(value.data());
    if (m_standard.with == Standard::With::Itself) {
        return fmt::format("{}{}, and was {} after an earlier launch. Look for a race condition, "
                           "or allow for rounding with a line such as \"//@ tolerance 1e-5\"",
                           place, got, type.text(rightAt(position)));
    }
    if (m_standard.with == Standard::With::Formula) {
        return fmt::format("{}{}, and should be {}", place, got, type.text(rightAt(position)));
    }
    return fmt::format("{}{}, and {} as in the variant {}", place, got,
                       referenceLeavesIt ? "should stay unwritten"
                                         : "should be " + type.text(rightAt(position)),
                       inQuotes(m_standard.reference));
}

} // namespace stridescope
