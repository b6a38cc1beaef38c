#pragma once

#include "core/ptx/module.h"

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <span>

// Addresses are ours to choose, so each array lies far from every other. An index that is out of
// bounds then still tells which array it was meant for.

namespace stridescope::sim {

/// The top three bits of a generic address.
enum class Window { Global, Private, Shared, Code };

constexpr std::uint64_t startOf(Window window) {
    return std::uint64_t{static_cast<unsigned>(window)} << 61;
}

constexpr Window windowOf(std::uint64_t address) {
    return static_cast<Window>(address >> 61);
}

/// An array in global, constant or shared memory.
struct Array {
    std::string name;
    ptx::Space space = ptx::Space::Global;
    std::int64_t bytes = 0;
    std::int64_t elementBytes = 0; ///< It is 0 where it is not known.
    bool isOutput = false;         ///< No unset value may be stored in it.
    bool isDynamic = false;        ///< The launch gives its size.
    bool isAliased = false;        ///< The kernel has several names for it.
    bool isOnHeap = false;         ///< A thread has allocated it.
    std::uint64_t address = 0;
    std::int64_t offset = 0; ///< Within a block's shared memory.
    std::size_t number = 0;  ///< Among the arrays of shared memory, or among all others.

    bool isShared() const { return space == ptx::Space::Shared; }
};

/// A bit for each byte, which says whether anything has written it. Blocks may share one word.
class SetBits {
public:
    explicit SetBits(std::uint64_t* words = nullptr) : m_words(words) {}

    explicit operator bool() const { return m_words != nullptr; }
    /// The bits of up to 32 bytes, which are aligned.
    std::uint64_t of(std::int64_t first, std::int64_t bytes) const {
        return __atomic_load_n(&m_words[first >> 6], __ATOMIC_RELAXED) >> (first & 63) &
               lowest(bytes);
    }
    bool holdsAll(std::int64_t first, std::int64_t end) const {
        std::uint64_t missing = 0;
        forEachWord(first, end, [&](std::uint64_t& word, std::uint64_t bits) {
            missing |= bits & ~__atomic_load_n(&word, __ATOMIC_RELAXED);
        });
        return missing == 0;
    }
    /// The first byte from `first` on whose bit has this value, or else `end`.
    std::int64_t find(bool isSet, std::int64_t first, std::int64_t end) const {
        for (; first < end; first = (first | 63) + 1) {
            const std::uint64_t word = m_words[first >> 6];
            if (const std::uint64_t rest = (isSet ? word : ~word) >> (first & 63); rest != 0) {
                return std::min(first + std::countr_zero(rest), end);
            }
        }
        return end;
    }
    void set(std::int64_t first, std::int64_t end, bool isShared = false) const {
        forEachWord(first, end, [&](std::uint64_t& word, std::uint64_t bits) {
            if (isShared || bits == ~std::uint64_t{0}) {
                __atomic_store_n(&word, __atomic_load_n(&word, __ATOMIC_RELAXED) | bits,
                                 __ATOMIC_RELAXED);
            } else if ((bits & ~__atomic_load_n(&word, __ATOMIC_RELAXED)) != 0) {
                __atomic_fetch_or(&word, bits, __ATOMIC_RELAXED);
            }
        });
    }
    void clear(std::int64_t first, std::int64_t end) const {
        forEachWord(first, end, [](std::uint64_t& word, std::uint64_t bits) {
            __atomic_fetch_and(&word, ~bits, __ATOMIC_RELAXED);
        });
    }

private:
    static constexpr std::uint64_t lowest(std::int64_t count) {
        return ~std::uint64_t{0} >> (64 - count);
    }

    template <class Visit>
    void forEachWord(std::int64_t first, std::int64_t end, const Visit& visit) const {
        while (first < end) {
            const std::int64_t next = std::min((first | 63) + 1, end);
            visit(m_words[first >> 6], lowest(next - first) << (first & 63));
            first = next;
        }
    }

    std::uint64_t* m_words;
};

/// Zeros that take no memory until they are touched. Throws std::bad_alloc.
using Zeros = std::unique_ptr<void, void (*)(void*)>;
Zeros zerosOf(std::int64_t bytes);

class Memory;

/// An array that outlives a launch. A page is filled when it is first touched, and is saved before
/// a launch first changes it.
class Buffer : public Array {
public:
    /// Takes the first byte's offset. Several threads may call it at once.
    using Filler = std::function<void(std::int64_t, std::span<std::byte>)>;
    static constexpr int pageShift = 12;

    struct Saved {
        std::vector<std::byte> content;
        std::array<std::uint64_t, pow2(pageShift) / 64> setBits;
    };

    Buffer(Memory& memory, const Array& array, bool startsSet, Filler filler);
    /// The host's own memory at the array's address.
    Buffer(Memory& memory, const Array& array);

    std::byte* data() const { return static_cast<std::byte*>(m_data.get()); }
    /// It is false where every byte is set from the start.
    SetBits setBits() const { return SetBits(static_cast<std::uint64_t*>(m_setBits.get())); }
    bool isFreed() const { return m_isFreed; }
    bool isFilled() const { return m_emptyPages.load(std::memory_order_acquire) == 0; }

    /// Whether a launch has written to the page that holds this byte.
    bool isChangedAt(std::int64_t byte) const {
        return m_pages[byte >> pageShift] >= Page::Changed;
    }
    /// Comes before every access to the page that holds this byte.
    void prepare(std::int64_t byte, bool writes) {
        if (m_pages[byte >> pageShift].load(std::memory_order_acquire) <
            (writes ? Page::Open : Page::Fresh)) {
            open(byte >> pageShift, writes);
        }
    }
    /// For the host.
    std::span<const std::byte> read(std::int64_t first, std::int64_t count);
    std::span<std::byte> write(std::int64_t first, std::int64_t count);
    /// The same where it need not be undone. No launch may have changes that are not settled.
    std::span<std::byte> overwrite(std::int64_t first, std::int64_t count);
    /// Its pages are filled anew when they are next touched.
    void refill(Filler filler);
    /// This is quicker if all of it is going to be touched.
    void useLargePages() const;
    void free() { m_isFreed = true; }

private:
    friend class Memory;

    /// A fresh page is as it began. An open one has been saved, so it can be changed.
    enum class Page : std::uint8_t { Empty, Busy, Fresh, Changed, Open };

    std::span<std::byte> contentOf(std::int64_t page) const;
    std::uint64_t* setBitsOf(std::int64_t page) const;
    Saved copyOf(std::int64_t page) const;
    void putBack(std::int64_t page, const Saved& saved);
    void open(std::int64_t page, bool writes);
    void endChanges(bool keeps);
    /// Sets aside the pages that are open, or takes them up again.
    void setMarked(bool isMarked);

    Memory& m_memory;
    Filler m_filler;
    Zeros m_data;
    Zeros m_setBits;
    bool m_isFreed = false;
    std::vector<std::atomic<Page>> m_pages;
    std::atomic<std::int64_t> m_emptyPages;
    std::mutex m_guard;
    using Opened = std::vector<std::pair<std::int64_t, std::unique_ptr<Saved>>>;
    Opened m_opened;
    Opened m_openedBeforeMark;
};

/// A simulated device's global and constant memory.
class Memory {
public:
    /// Thrown by an access that touches a page too many.
    struct Full {};

    explicit Memory(std::int64_t mostTouchedBytes = INT64_MAX) : m_mostBytes(mostTouchedBytes) {}

    /// Without a filler it holds zeros. Throws std::bad_alloc. No launch may run in parallel.
    Buffer& add(Array array, bool startsSet, Buffer::Filler filler = {});
    /// Memory that the host can use too, at the array's own address. Addresses up to `margin`
    /// bytes outside it are taken to be meant for it. With a filler it only stands in for the
    /// memory of another process.
    Buffer& addOfHost(Array array, std::int64_t margin, Buffer::Filler filler = {});
    /// Frees a buffer between launches. Much later another may take its number and its address.
    void release(Buffer& buffer);
    /// The buffer that an address belongs to, even if it lies outside that, or null.
    Buffer* find(std::uint64_t address) {
        std::uint64_t place = (address >> addressShift) - 1;
        if (place >= lowBuffers) {
            if (address < highAddresses) {
                return findOfHost(address);
            }
            place -= skippedPlaces;
        }
        return place < m_buffers.size() ? m_buffers[place].get() : nullptr;
    }
    std::size_t size() const { return m_buffers.size(); }
    Buffer& at(std::size_t number) { return *m_buffers[number]; }
    std::int64_t mostBytes() const { return m_mostBytes; }
    std::int64_t touchedBytes() const { return m_touchedBytes; }
    std::int64_t allBytes() const;

    /// The buffer of a module's variable. Builds of one source share it.
    Buffer& variable(const ptx::Module& module, const ptx::Variable& variable);
    /// From now on this buffer is the variable that the user gave this name.
    void bind(const std::string& name, Buffer& buffer) { m_bound[name] = &buffer; }

    void bind(const ptx::Variable& variable, Buffer& buffer);

    /// These settle all that has been written and allocated since either was last called.
    void keepChanges();
    void undoChanges();
    /// The pages that have been written since then, as they are now.
    using Changes = std::vector<std::tuple<Buffer*, std::int64_t, Buffer::Saved>>;
    Changes changes() const;
    /// Goes back to the time of that call, unless something had been allocated by then.
    void restore(const Changes& changes);
    /// Until the next `restore`, `undoChanges` goes back only to now. It may be called once.
    void mark();
    bool hasAllocated() const { return m_buffers.size() > m_kept; }

    std::int64_t heapBytes = 0;           ///< That threads have allocated.
    std::int64_t mostHeapBytes = 8 * MiB; ///< As in CUDA, unless the host asks for more.
    /// No buffer is known to be an output, so a store of an unset value is a fault that `spoils`
    /// one, and leaves it unset.
    bool followsUnset = false;
    /// After a sample of a launch, what is unset may not be so after the whole.
    bool takesAllAsSet = false;
    /// Is told which bytes the host copies to or fills.
    std::function<void(const Buffer&, std::int64_t, std::int64_t)> overwritten;

    /// A program's host has its own memory between these, and below the first buffer.
    static constexpr std::uint64_t hostAddresses = std::uint64_t{73} << 40;
    static constexpr std::uint64_t highAddresses = std::uint64_t{256} << 40;

private:
    friend class Buffer;

    static constexpr int addressShift = 40;
    static constexpr std::uint64_t lowBuffers = (hostAddresses >> addressShift) - 1;
    static constexpr std::uint64_t skippedPlaces = (highAddresses - hostAddresses) >> addressShift;

    struct OfHost {
        std::uint64_t first = 0;
        Buffer* buffer = nullptr;
    };

    std::size_t freeNumber(bool mayReuse);
    Buffer* findOfHost(std::uint64_t address) const;

    std::vector<std::unique_ptr<Buffer>> m_buffers;
    std::map<std::uint64_t, OfHost> m_ofHost; ///< By the end of its margin.
    std::deque<std::size_t> m_released;
    std::size_t m_kept = 0;
    std::int64_t m_keptHeapBytes = 0;
    std::map<std::string, Buffer*> m_variables;
    std::map<std::string, Buffer*> m_bound;
    std::int64_t m_mostBytes;
    std::atomic<std::int64_t> m_touchedBytes = 0;
};

/// What a pointer to this function holds, in every build of a source.
std::uint64_t addressOfFunction(const std::string& name);

} // namespace stridescope::sim
