#include "core/opencl/session.h"

#include "core/model/pattern.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <algorithm>

namespace stridescope {
namespace {

cl::CommandQueue makeQueue(const cl::Context& context, const cl::Device& device) {
    try {
        return {context, device, CL_QUEUE_PROFILING_ENABLE};
    } catch (const cl::Error&) {
        // Its events will have no times, and the host clock takes over.
        return {context, device};
    }
}

template <float (*Real)(std::int64_t, std::uint32_t)>
std::uint32_t bitsOf(std::int64_t position, std::uint32_t key) {
    return std::bit_cast<std::uint32_t>(Real(position, key));
}

} // namespace

Session::Session(cl::Context context, const cl::Device& device, const DeviceInfo& info)
    : m_info(info), m_device(device), m_context(std::move(context)),
      m_queue(makeQueue(m_context, device)), m_pool(m_queue, info),
      m_programs(m_context, device, info.isCpu()) {}

cl::CommandQueue Session::queue(std::size_t number) {
    while (m_otherQueues.size() < number) {
        m_otherQueues.push_back(makeQueue(m_context, m_device));
    }
    return number == 0 ? m_queue : m_otherQueues[number - 1];
}

BufferPool::Slot& Session::claim(const ArraySpec& spec) {
    BufferPool::Slot& slot =
        m_pool.claim(spec.name, (spec.pad + spec.words) * wordBytes, spec.flags, spec.pages);
    slot.padBytes = spec.pad * wordBytes;
    slot.readOnly = spec.readOnly;
    return slot;
}

Array Session::scratch(const ArraySpec& spec) {
    BufferPool::Slot& slot = claim(spec);
    slot.content.clear();
    return {slot.buffer, spec.pad, spec.words};
}

Array Session::input(const ArraySpec& spec, std::uint32_t key, Data data) {
    BufferPool::Slot& slot = claim(spec);
    slot.readOnly = true;
    Array array{slot.buffer, spec.pad, spec.words};
    const std::string content = fmt::format("{} {} {}", static_cast<int>(data), key, spec.pad);
    if (slot.content != content || slot.contentWords < spec.words) {
        fillPattern(array, key, data);
        slot.content = content;
        slot.contentWords = spec.words;
    }
    return array;
}

Array Session::uploaded(const ArraySpec& spec, const std::string& content,
                        const std::function<void(std::int64_t, std::span<std::byte>)>& make) {
    BufferPool::Slot& slot = claim(spec);
    slot.readOnly = true;
    if (slot.content != content) {
        slot.content.clear();
        std::vector<std::byte> piece;
        for (std::int64_t first = 0; first < spec.words * wordBytes; first += std::ssize(piece)) {
            piece.assign(std::min(spec.words * wordBytes - first, 4 * MiB), {});
            make(first, piece);
            m_queue.enqueueWriteBuffer(slot.buffer, CL_TRUE, first, piece.size(), piece.data());
        }
        slot.content = content;
    }
    return {slot.buffer, 0, spec.words};
}

void Session::fillWith(const char* kernel, const Array& array, std::uint32_t argument,
                       std::uint32_t (*word)(std::int64_t, std::uint32_t)) {
    if (fillsLazily) {
        fillsLazily(array, [=](std::int64_t i) { return word(i, argument); });
        return;
    }
    if (m_programs.isOffline()) {
        std::vector<std::uint32_t> piece;
        for (std::int64_t done = 0; done < array.words; done += std::ssize(piece)) {
            piece.resize(std::min(array.words - done, MiB));
            std::ranges::generate(piece, [&, i = done]() mutable { return word(i++, argument); });
            m_queue.enqueueWriteBuffer(array.buffer, CL_TRUE, (array.first + done) * wordBytes,
                                       piece.size() * wordBytes, piece.data());
        }
        return;
    }
    const cl::Program support = program("support");
    const Launch launch(m_queue, support, kernel, shareShape(support, kernel, array.words),
                        array.buffer, array.first, array.words, argument);
    launch().wait();
}

void Session::fillPattern(const Array& array, std::uint32_t key, Data data) {
    constexpr std::array kernels{"fillWords", "fillFloats", "fillScaled"};
    constexpr std::array twins{pattern, bitsOf<patternFloat>, bitsOf<patternScaled>};
    const auto kind = static_cast<std::size_t>(data);
    fillWith(kernels.at(kind), array, key, twins.at(kind));
}

void Session::restorePattern(const Array& array, std::uint32_t key) {
    fillWith("fillChanged", array, key, pattern);
}

void Session::fill(const Array& array, std::uint32_t value) {
    fillWith("fillConstant", array, value, [](std::int64_t, std::uint32_t same) { return same; });
}

const Array& Session::controlArray() {
    if (m_control.words == 0) {
        // It comes out of the memory that the sliders' limits leave free.
        const std::int64_t bytes = std::min({m_info.sharesHostMemory ? 64 * MiB : 256 * MiB,
                                             m_info.usableBytes() / 16, m_info.maxBufferBytes});
        const Array array{m_pool.allocate(bytes, 0), 0, bytes / wordBytes};
        fillPattern(array, 0);
        m_control = array;
    }
    return m_control;
}

const cl::Buffer& Session::tallies(std::size_t bytes) {
    if (!m_tallies() || m_tallies.getInfo<CL_MEM_SIZE>() < bytes) {
        m_tallies = cl::Buffer(m_context, CL_MEM_READ_WRITE, bytes);
    }
    return m_tallies;
}

Shape Session::shareShape(const cl::Program& program, const char* kernel,
                          std::int64_t count) const {
    // One group size for all counts, because PoCL compiles a kernel again for each.
    if (m_info.isCpu()) {
        return {std::clamp<std::int64_t>(count, 1, 8 * m_info.computeUnits), 1};
    }
    const std::int64_t size =
        std::min<std::int64_t>(256, groupLimit(cl::Kernel(program, kernel), m_device));
    return {std::clamp<std::int64_t>(ceilDiv(count, size), 1, 4 * m_info.computeUnits), size};
}

} // namespace stridescope
