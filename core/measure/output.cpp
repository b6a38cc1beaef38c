#include "core/measure/output.h"

#include "core/model/errors.h"
#include "core/model/units.h"
#include "core/opencl/host_memory.h"
#include "core/system/system.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace stridescope {
namespace {

/// The most words that a spot check looks at, where every word should have been written.
constexpr std::int64_t spotCheckWords = 4096;

StoreGate gateOf(const Reference& reference) {
    return reference.gate ? *reference.gate : storeAlways;
}

/// The twin of rightWord() in kernels/check.cl.
std::uint32_t rightWord(const Output& output, const Reference& reference, StoreGate gate,
                        std::int64_t position) {
    const std::uint32_t value = reference.word(position);
    if ((value & gate.mask) != gate.key) {
        return output.poisonAt(position);
    }
    return value * asUint(reference.times) +
           (reference.kept ? output.poisonAt(position) & reference.kept(position) : 0);
}

/// Compares `count` words from `first` on, a piece at a time so that memory stays flat.
void compareOnHost(const Output& output, const Reference& reference, std::int64_t first,
                   std::int64_t count, MismatchTally& tally) {
    const auto number = [&](std::uint32_t word) {
        return reference.data != Data::Words ? static_cast<double>(std::bit_cast<float>(word))
                                             : static_cast<double>(word);
    };
    const StoreGate gate = gateOf(reference);
    std::vector<std::uint32_t> piece;
    for (std::int64_t done = 0; done < count; done += std::ssize(piece)) {
        piece.resize(std::min(count - done, MiB));
        output.read(first + done, piece);
        std::int64_t position = first + done;
        for (const std::uint32_t got : piece) {
            if (const std::uint32_t want = rightWord(output, reference, gate, position);
                got != want) {
                tally.add(position, std::abs(number(got) - number(want)));
            }
            ++position;
        }
    }
}

std::string faultOnHost(const Output& output, const Reference& reference, std::int64_t position) {
    const auto text = [&](std::uint32_t word) {
        return reference.data == Data::Words ? fmt::to_string(word)
                                             : fmt::to_string(std::bit_cast<float>(word));
    };
    std::array<std::uint32_t, 1> got{};
    output.read(position, got);
    const std::uint32_t want = rightWord(output, reference, gateOf(reference), position);
    if (want == output.poisonAt(position)) {
        return "was written, and should have been left unchanged";
    }
    return (got[0] == output.poisonAt(position) ? "was not written" : "is " + text(got[0])) +
           ", and should be " + text(want);
}

std::optional<Mismatch> mismatchOnHost(const Output& output, const Reference& reference,
                                       std::int64_t first, std::int64_t count) {
    MismatchTally tally;
    compareOnHost(output, reference, first, count, tally);
    return tally.result();
}

bool secretStretchIsRight(const Output& output, const Reference& reference) {
    const std::int64_t count = std::min(output.words(), spotCheckWords);
    return !mismatchOnHost(output, reference, secretPosition(output.words() - count + 1), count);
}

class DeviceOutput : public ArrayOutput {
public:
    DeviceOutput(Session& session, Array array, Reference reference)
        : ArrayOutput(session, std::move(array)), m_reference(std::move(reference)) {}

    std::optional<Mismatch> check() const override {
        if (!m_reference.program()) {
            return mismatchOnHost(*this, m_reference, 0, words());
        }
        const std::optional<Mismatch> mismatch = compareOnDevice(1, GiB);
        return mismatch ? mismatch : compareSample();
    }

    std::string faultAt(std::int64_t position) const override {
        return faultOnHost(*this, m_reference, position);
    }

    bool passesSpotCheck() const override {
        if (!m_reference.program()) {
            return secretStretchIsRight(*this, m_reference);
        }
        // Few words pass a gate, so many must be looked at to meet some that did.
        const StoreGate gate = gateOf(m_reference);
        const std::int64_t inputs = pow2(session().info().isCpu() ? 19 : 22);
        const std::int64_t count = std::clamp<std::int64_t>(
            inputs / m_reference.cost, 1, gate.mask != 0 ? inputs : spotCheckWords);
        // With no gate the witness is the first word, which is all that a transfer has poisoned.
        const bool looksAtWitness = gate.mask != 0 || m_reference.cost == 1;
        return !compareOnDevice(ceilPow2(ceilDiv(words(), count)), spotCheckWords) &&
               (!looksAtWitness || !mismatchOnHost(*this, m_reference, gate.witness, 1));
    }

private:
    /// Compares one word in every `step`, which is a power of two.
    std::optional<Mismatch> compareOnDevice(std::int64_t step, std::int64_t mostItems) const {
        struct ItemTally {
            std::int64_t seen, wrong, first, differenceBits;
        };
        // Each work-item's tally travels to the host, so each gets a fair amount to do.
        const std::int64_t count = ceilDiv(words(), step);
        const std::int64_t wanted =
            std::min({count, ceilDiv(count, 256) * m_reference.cost, mostItems});
        const cl::Program checker = session().programs().original(m_reference.program);
        const Shape shape = session().shareShape(checker, "check", wanted);
        const StoreGate gate = gateOf(m_reference);
        const std::array rule{poisonKey(), gate.mask, gate.key, asUint(m_reference.times)};
        const cl_uint salt = secretWord();
        const auto items = session().collect<ItemTally>(shape.items(), [&](const cl::Buffer& room) {
            Launch(session().queue(), checker, "check", shape, array().buffer, array().first,
                   words(), step, salt, m_reference.key, m_reference.shape, rule,
                   cl_uint{m_reference.data != Data::Words}, room)();
        });

        MismatchTally tally;
        std::uint64_t seen = 0;
        for (const ItemTally& item : items) {
            seen += static_cast<std::uint64_t>(item.seen) - salt;
        }
        if (std::cmp_not_equal(seen, count)) {
            throw DeviceError("The driver reported success for a launch that did not run, so the "
                              "result could not be verified.");
        }
        for (const ItemTally& item : items) {
            if (item.wrong > 0) {
                tally.add(item.first, std::bit_cast<float>(asUint(item.differenceBits)),
                          item.wrong);
            }
        }
        return tally.result();
    }

    /// Stretches from all over the array, the first word and the last included.
    std::optional<Mismatch> compareSample() const {
        const std::int64_t affordable =
            std::clamp<std::int64_t>(pow2(18) / m_reference.cost, 2, 4096);
        if (words() <= affordable) {
            return mismatchOnHost(*this, m_reference, 0, words());
        }
        MismatchTally tally;
        const std::int64_t stretches = std::min<std::int64_t>(affordable, 16);
        const std::int64_t length = affordable / stretches;
        for (std::int64_t stretch = 0; stretch < stretches; ++stretch) {
            compareOnHost(*this, m_reference, (words() - length) * stretch / (stretches - 1),
                          length, tally);
        }
        return tally.result();
    }

    Reference m_reference;
};

class HostOutput : public Output {
public:
    HostOutput(std::shared_ptr<std::uint32_t> memory, std::int64_t words, Reference reference)
        : m_memory(std::move(memory)), m_words(words), m_reference(std::move(reference)) {}

    std::int64_t words() const override { return m_words; }

    void fill(std::int64_t first, std::int64_t count, std::uint32_t value) override {
        std::fill_n(m_memory.get() + first, count, value);
    }

    void read(std::int64_t first, std::span<std::uint32_t> into) const override {
        std::copy_n(m_memory.get() + first, into.size(), into.begin());
    }

    std::optional<Mismatch> check() const override {
        return mismatchOnHost(*this, m_reference, 0, m_words);
    }

    std::string faultAt(std::int64_t position) const override {
        return faultOnHost(*this, m_reference, position);
    }

    bool passesSpotCheck() const override {
        return !mismatchOnHost(*this, m_reference, 0, 1) &&
               secretStretchIsRight(*this, m_reference);
    }

    void poison(std::int64_t count) override {
        for (std::int64_t i = 0; i < count; ++i) {
            m_memory.get()[i] = poisonAt(i);
        }
    }

private:
    std::shared_ptr<std::uint32_t> m_memory;
    std::int64_t m_words;
    Reference m_reference;
};

} // namespace

std::shared_ptr<Output> hostOutput(std::shared_ptr<std::uint32_t> memory, std::int64_t words,
                                   Reference reference) {
    return std::make_shared<HostOutput>(std::move(memory), words, std::move(reference));
}

std::shared_ptr<std::uint32_t> hostWords(std::int64_t words) {
    constexpr std::align_val_t page{4096};
    demandHostMemory(words * wordBytes);
    void* memory = ::operator new(words* wordBytes, page);
    system::adviseLargePages(memory, words * wordBytes);
    return {static_cast<std::uint32_t*>(memory),
            [](std::uint32_t* start) { ::operator delete(start, page); }};
}

bool Output::looksUntouched() const {
    std::vector<std::uint32_t> start(std::min<std::int64_t>(words(), 1024));
    read(0, start);
    // An output that is zeroed before each launch keeps that instead.
    return std::ranges::all_of(start, [&, i = 0](std::uint32_t word) mutable {
        return word == poisonAt(i++) || word == 0;
    });
}

void ArrayOutput::fill(std::int64_t first, std::int64_t count, std::uint32_t value) {
    m_session.fill({m_array.buffer, m_array.first + first, count}, value);
}

void ArrayOutput::poison(std::int64_t count) {
    const Array start{m_array.buffer, m_array.first, count};
    if (std::exchange(m_poisoned, true)) {
        m_session.restorePattern(start, poisonKey());
    } else {
        m_session.fillPattern(start, poisonKey());
    }
}

void ArrayOutput::read(std::int64_t first, std::span<std::uint32_t> into) const {
    m_session.queue().enqueueReadBuffer(m_array.buffer, CL_TRUE,
                                        (m_array.first + first) * wordBytes, into.size_bytes(),
                                        into.data());
}

std::shared_ptr<Output> deviceOutput(Session& session, Array array, Reference reference) {
    return std::make_shared<DeviceOutput>(session, std::move(array), std::move(reference));
}

void MismatchTally::add(std::int64_t position, double difference, std::int64_t count) {
    m_first = m_count == 0 ? position : std::min(m_first, position);
    m_count += count;
    // A NaN counts as a wrong value, but a run file cannot hold it as a difference.
    m_difference += std::isfinite(difference) ? difference : 0;
}

std::optional<Mismatch> MismatchTally::result(std::optional<WrongMap> map) const {
    if (m_count == 0) {
        return std::nullopt;
    }
    return Mismatch{m_count, m_first, m_difference / static_cast<double>(m_count), std::move(map)};
}

} // namespace stridescope
