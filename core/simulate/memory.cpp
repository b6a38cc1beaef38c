#include "core/simulate/memory.h"

#include "core/system/system.h"

#include <algorithm>
#include <cstring>
#include <thread>
#include <utility>

namespace stridescope::sim {

Zeros zerosOf(std::int64_t bytes) {
    Zeros zeros(std::calloc(bytes + 1, 1), std::free);
    if (!zeros) {
        throw std::bad_alloc();
    }
    return zeros;
}

Buffer::Buffer(Memory& memory, const Array& array, bool startsSet, Filler filler)
    : Array(array), m_memory(memory), m_filler(std::move(filler)), m_data(zerosOf(bytes)),
      m_setBits(startsSet ? Zeros(nullptr, std::free)
                          : zerosOf(roundUp(bytes, pow2(pageShift)) / 8)),
      m_pages(ceilDiv(bytes, pow2(pageShift))), m_emptyPages(std::ssize(m_pages)) {}

Buffer::Buffer(Memory& memory, const Array& array)
    : Array(array), m_memory(memory), m_data(std::bit_cast<void*>(address), [](void*) {}),
      m_setBits(nullptr, std::free), m_pages(ceilDiv(bytes, pow2(pageShift))), m_emptyPages(0) {
    std::ranges::for_each(m_pages, [](std::atomic<Page>& page) { page = Page::Changed; });
}

void Buffer::refill(Filler filler) {
    m_memory.keepChanges();
    m_filler = std::move(filler);
    std::ranges::for_each(m_pages, [](std::atomic<Page>& page) { page = Page::Empty; });
    m_emptyPages = std::ssize(m_pages);
}

void Buffer::useLargePages() const {
    if (bytes >= 4 * MiB) {
        system::adviseLargePages(data(), bytes);
    }
}

std::span<std::byte> Buffer::contentOf(std::int64_t page) const {
    const std::int64_t first = page << pageShift;
    return {data() + first, data() + std::min(first + pow2(pageShift), bytes)};
}

std::uint64_t* Buffer::setBitsOf(std::int64_t page) const {
    return static_cast<std::uint64_t*>(m_setBits.get()) + (page << pageShift) / 64;
}

Buffer::Saved Buffer::copyOf(std::int64_t page) const {
    Saved saved{{contentOf(page).begin(), contentOf(page).end()}};
    if (m_setBits) {
        std::copy_n(setBitsOf(page), saved.setBits.size(), saved.setBits.begin());
    }
    return saved;
}

void Buffer::putBack(std::int64_t page, const Saved& saved) {
    std::ranges::copy(saved.content, contentOf(page).begin());
    if (m_setBits) {
        std::ranges::copy(saved.setBits, setBitsOf(page));
    }
}

void Buffer::open(std::int64_t page, bool writes) {
    std::atomic<Page>& state = m_pages[page];
    Page before = Page::Busy;
    while ((before = state.exchange(Page::Busy, std::memory_order_acquire)) == Page::Busy) {
        std::this_thread::yield();
    }
    try {
        if (before == Page::Empty) {
            m_memory.m_touchedBytes += std::ssize(contentOf(page));
            if (m_memory.m_touchedBytes > m_memory.m_mostBytes) {
                throw Memory::Full();
            }
            if (m_filler) {
                m_filler(page << pageShift, contentOf(page));
            }
            before = Page::Fresh;
            m_emptyPages.fetch_sub(1, std::memory_order_release);
        }
        if (writes && before != Page::Open) {
            // A fresh page can be made again, so it needs no copy.
            std::unique_ptr<Saved> saved =
                before == Page::Changed ? std::make_unique<Saved>(copyOf(page)) : nullptr;
            const std::scoped_lock lock(m_guard);
            m_opened.emplace_back(page, std::move(saved));
            before = Page::Open;
        }
    } catch (...) {
        state = before;
        throw;
    }
    state.store(before, std::memory_order_release);
}

void Buffer::endChanges(bool keeps) {
    if (keeps && m_isFreed) {
        m_data.reset();
        m_setBits.reset();
    }
    m_isFreed = !m_data;
    for (const auto& [page, saved] : std::exchange(m_opened, {})) {
        m_pages[page] = keeps || saved ? Page::Changed : Page::Empty;
        if (keeps || isFreed()) {
            continue;
        }
        const Saved blank{};
        putBack(page, saved ? *saved : blank);
        if (!saved) {
            std::ranges::fill(contentOf(page), std::byte{0});
            m_memory.m_touchedBytes -= std::ssize(contentOf(page));
            ++m_emptyPages;
        }
    }
}

void Buffer::setMarked(bool isMarked) {
    for (const auto& opened : isMarked ? m_opened : m_openedBeforeMark) {
        m_pages[opened.first] = isMarked ? Page::Changed : Page::Open;
    }
    std::swap(m_opened, m_openedBeforeMark);
}

std::span<const std::byte> Buffer::read(std::int64_t first, std::int64_t count) {
    for (std::int64_t at = first; at < first + count; at = (at | (pow2(pageShift) - 1)) + 1) {
        prepare(at, false);
    }
    return {data() + first, data() + first + count};
}

std::span<std::byte> Buffer::write(std::int64_t first, std::int64_t count) {
    for (std::int64_t at = first; at < first + count; at = (at | (pow2(pageShift) - 1)) + 1) {
        prepare(at, true);
    }
    if (m_setBits) {
        setBits().set(first, first + count);
    }
    return {data() + first, data() + first + count};
}

std::span<std::byte> Buffer::overwrite(std::int64_t first, std::int64_t count) {
    if (m_memory.overwritten) {
        m_memory.overwritten(*this, first, count);
    }
    read(first, count);
    for (std::int64_t at = first; at < first + count; at = (at | (pow2(pageShift) - 1)) + 1) {
        m_pages[at >> pageShift].store(Page::Changed, std::memory_order_relaxed);
    }
    if (m_setBits) {
        setBits().set(first, first + count);
    }
    return {data() + first, data() + first + count};
}

std::size_t Memory::freeNumber(bool mayReuse) {
    // Until then, a use of the old one is still found.
    constexpr std::size_t keptReleased = 64;
    if (!mayReuse || m_released.size() <= keptReleased) {
        return m_buffers.size();
    }
    const std::size_t number = m_released.front();
    m_released.pop_front();
    std::erase_if(m_ofHost, [&](const auto& entry) {
        return entry.second.buffer == m_buffers[number].get();
    });
    return number;
}

Buffer& Memory::add(Array array, bool startsSet, Buffer::Filler filler) {
    // What a launch adds may have to be undone.
    array.number = freeNumber(!array.isOnHeap);
    const std::uint64_t place = array.number + 1 + (array.number < lowBuffers ? 0 : skippedPlaces);
    // In the middle of its range, so that a negative index stays within that.
    array.address = (2 * place + 1) << (addressShift - 1);
    if (array.bytes >= pow2(addressShift - 2) || windowOf(array.address) != Window::Global) {
        throw std::bad_alloc();
    }
    auto buffer = std::make_unique<Buffer>(*this, array, startsSet, std::move(filler));
    m_buffers.resize(std::max(m_buffers.size(), array.number + 1));
    return *(m_buffers[array.number] = std::move(buffer));
}

Buffer& Memory::addOfHost(Array array, std::int64_t margin, Buffer::Filler filler) {
    array.number = freeNumber(true);
    m_buffers.resize(std::max(m_buffers.size(), array.number + 1));
    Buffer& buffer = *(m_buffers[array.number] =
                           filler ? std::make_unique<Buffer>(*this, array, true, std::move(filler))
                                  : std::make_unique<Buffer>(*this, array));
    const OfHost range{array.address - margin, &buffer};
    const std::uint64_t end = array.address + array.bytes + margin;
    // What was freed may have had the same addresses.
    for (auto old = m_ofHost.upper_bound(range.first);
         old != m_ofHost.end() && old->second.first < end;) {
        old = old->second.buffer->isFreed() ? m_ofHost.erase(old) : std::next(old);
    }
    m_ofHost[end] = range;
    return buffer;
}

Buffer* Memory::findOfHost(std::uint64_t address) const {
    const auto found = m_ofHost.upper_bound(address);
    return found != m_ofHost.end() && found->second.first <= address ? found->second.buffer
                                                                     : nullptr;
}

void Memory::release(Buffer& buffer) {
    buffer.free();
    buffer.endChanges(true);
    buffer.m_pages = std::vector<std::atomic<Buffer::Page>>();
    m_released.push_back(buffer.number);
}

/// Each build numbers its string literals anew, so a name alone is not enough.
static std::string keyOf(const ptx::Variable& variable) {
    return std::to_string(variable.unit) + " " + variable.name + " " +
           std::to_string(variable.bytes) + " " +
           std::string(reinterpret_cast<const char*>(variable.initial.data()),
                       variable.initial.size());
}

void Memory::bind(const ptx::Variable& variable, Buffer& buffer) {
    m_variables[keyOf(variable)] = &buffer;
}

std::int64_t Memory::allBytes() const {
    std::int64_t bytes = 0;
    for (const std::unique_ptr<Buffer>& buffer : m_buffers) {
        bytes += buffer->bytes;
    }
    return bytes;
}

Buffer& Memory::variable(const ptx::Module& module, const ptx::Variable& variable) {
    const std::string name = ptx::sourceName(variable.name);
    if (const auto bound = m_bound.find(name); bound != m_bound.end()) {
        bound->second->space = variable.space;
        return *bound->second;
    }
    Buffer*& known = m_variables[keyOf(variable)];
    if (!known) {
        const auto initial = std::make_shared<std::vector<std::byte>>(variable.initial);
        // Clang keeps the first values of a thread's own array in such a variable.
        const bool isConstant = variable.name.starts_with("__const_$_");
        known = &add({name, isConstant ? ptx::Space::Constant : variable.space, variable.bytes},
                     true, [initial](std::int64_t first, std::span<std::byte> into) {
                         const std::int64_t count =
                             std::min(std::ssize(*initial) - first, std::ssize(into));
                         if (count > 0) {
                             std::copy_n(initial->begin() + first, count, into.begin());
                         }
                     });
        for (const auto& [offset, pointer] : variable.pointers) {
            const std::uint64_t address =
                pointer.offset +
                (pointer.is(ptx::Operand::Kind::Function)
                     ? addressOfFunction(module.functions[pointer.value].name)
                     : this->variable(module, module.variables[pointer.value]).address);
            std::memcpy(&(*initial)[offset], &address,
                        std::min<std::size_t>(sizeof address, initial->size() - offset));
        }
    }
    return *known;
}

void Memory::keepChanges() {
    for (const std::unique_ptr<Buffer>& buffer : m_buffers) {
        buffer->endChanges(true);
    }
    m_kept = m_buffers.size();
    m_keptHeapBytes = heapBytes;
}

void Memory::undoChanges() {
    std::erase_if(m_variables, [this](const auto& entry) {
        return !entry.second || entry.second->number >= m_kept;
    });
    m_buffers.resize(m_kept);
    heapBytes = m_keptHeapBytes;
    for (const std::unique_ptr<Buffer>& buffer : m_buffers) {
        buffer->endChanges(false);
    }
}

Memory::Changes Memory::changes() const {
    Changes all;
    for (const std::unique_ptr<Buffer>& buffer : m_buffers) {
        for (const auto& opened : buffer->m_opened) {
            all.emplace_back(buffer.get(), opened.first, buffer->copyOf(opened.first));
        }
    }
    return all;
}

void Memory::mark() {
    for (const std::unique_ptr<Buffer>& buffer : m_buffers) {
        buffer->setMarked(true);
    }
}

void Memory::restore(const Changes& changes) {
    undoChanges();
    for (const std::unique_ptr<Buffer>& buffer : m_buffers) {
        buffer->setMarked(false);
        buffer->endChanges(false);
    }
    for (const auto& [buffer, page, saved] : changes) {
        buffer->open(page, true);
        buffer->putBack(page, saved);
    }
}

std::uint64_t addressOfFunction(const std::string& name) {
    std::uint64_t hash = 0;
    for (const char letter : name) {
        hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3U;
    }
    // Even, because the lowest bit of a pointer to a member says that it is virtual.
    return startOf(Window::Code) | (hash << 4 >> 3);
}

} // namespace stridescope::sim
