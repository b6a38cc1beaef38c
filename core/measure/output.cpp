#include "core/measure/output.h"

#include "core/model/errors.h"
#include "core/model/pattern.h"
#include "core/model/units.h"
#include "core/system/system.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace stridescope {
namespace {

/// Compares `count` words from `first` on, a piece at a time so that memory stays flat.
void compareOnHost(const Output& output, const Reference& reference, std::int64_t first,
                   std::int64_t count, MismatchTally& tally) {
    const auto number = [&](std::uint32_t word) {
        return reference.data == Data::Floats ? static_cast<double>(std::bit_cast<float>(word))
                                              : static_cast<double>(word);
    };
    std::vector<std::uint32_t> piece;
    for (std::int64_t done = 0; done < count; done += std::ssize(piece)) {
        piece.resize(std::min(count - done, MiB));
        output.read(first + done, piece);
        std::int64_t position = first + done;
        for (const std::uint32_t got : piece) {
            if (const std::uint32_t want = reference.word(position); got != want) {
                tally.add(position, std::abs(number(got) - number(want)));
            }
            ++position;
        }
    }
}

class DeviceOutput : public ArrayOutput {
public:
    DeviceOutput(Session& session, Array array, Reference reference)
        : ArrayOutput(session, std::move(array)), m_reference(std::move(reference)) {}

    std::optional<Mismatch> check() const override {
        if (!m_reference.program()) {
            MismatchTally tally;
            compareOnHost(*this, m_reference, 0, words(), tally);
            return tally.result();
        }
        const std::optional<Mismatch> mismatch = compareOnDevice();
        return mismatch ? mismatch : compareSample();
    }

private:
    std::optional<Mismatch> compareOnDevice() const {
        struct ItemTally {
            std::int64_t seen, wrong, first, differenceBits;
        };
        // Each work-item's tally travels both ways, so each gets a fair amount to do.
        const std::int64_t wanted = std::min(words(), ceilDiv(words(), 256) * m_reference.cost);
        const cl::Program checker = session().programs().original(m_reference.program);
        const Shape shape = session().shareShape(checker, "check", wanted);
        std::vector<ItemTally> items(shape.items());
        const std::size_t bytes = items.size() * sizeof(ItemTally);
        const cl::CommandQueue& queue = session().queue();
        const cl::Buffer tallies(queue.getInfo<CL_QUEUE_CONTEXT>(),
                                 CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, items.data());
        Launch(queue, checker, "check", shape, array().buffer, array().first, words(),
               m_reference.key, m_reference.shape, cl_uint{m_reference.data == Data::Floats},
               tallies)();
        queue.enqueueReadBuffer(tallies, CL_TRUE, 0, bytes, items.data());

        MismatchTally tally;
        std::int64_t seen = 0;
        for (const ItemTally& item : items) {
            seen += item.seen;
            if (item.wrong > 0) {
                tally.add(item.first, std::bit_cast<float>(asUint(item.differenceBits)),
                          item.wrong);
            }
        }
        if (seen != words()) {
            throw DeviceError("The driver reported success for a launch that did not run, so the "
                              "result could not be verified.");
        }
        return tally.result();
    }

    /// Stretches from all over the array, the first word and the last included.
    std::optional<Mismatch> compareSample() const {
        const std::int64_t affordable =
            std::clamp<std::int64_t>(pow2(18) / m_reference.cost, 2, 4096);
        MismatchTally tally;
        if (words() <= affordable) {
            compareOnHost(*this, m_reference, 0, words(), tally);
            return tally.result();
        }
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
        MismatchTally tally;
        compareOnHost(*this, m_reference, 0, m_words, tally);
        return tally.result();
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
    void* memory = ::operator new(words* wordBytes, page);
    system::adviseLargePages(memory, words * wordBytes);
    return {static_cast<std::uint32_t*>(memory),
            [](std::uint32_t* start) { ::operator delete(start, page); }};
}

void ArrayOutput::fill(std::int64_t first, std::int64_t count, std::uint32_t value) {
    m_session.fill({m_array.buffer, m_array.first + first, count}, value);
    m_session.queue().finish();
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

std::optional<Mismatch> MismatchTally::result() const {
    if (m_count == 0) {
        return std::nullopt;
    }
    return Mismatch{m_count, m_first, m_difference / static_cast<double>(m_count)};
}

} // namespace stridescope
