#pragma once

#include "runtime/library/streams.h"

namespace stridescope::runtime {

/// Ends a call that a real GPU would refuse.
struct Mistake {
    Diagnostic fault;
};

/// A size as the program gave it.
struct GivenSize {
    const CallSite* site = nullptr;
    std::int64_t bytes = 0;
    bool isSurelyBytes = false; ///< Its text says so, with sizeof or with that word.
    bool isOfFill = false;
};

struct Allocation {
    enum class Kind { Device, Variable, Managed, Pinned, Registered };

    sim::Buffer* buffer = nullptr;
    Kind kind = Kind::Variable;
    std::string name;
    GivenSize made;
    const CallSite* freed = nullptr;

    // These help to find the line that a fault comes from.
    std::optional<int> elementBytes; ///< As kernels use it. It is 0 for several sizes.
    bool isWrittenByKernel = false;
    std::optional<GivenSize> partFilled;  ///< Only its start.
    std::optional<GivenSize> partFetched; ///< The same, while nothing else has been fetched.
    bool isFetchedOtherwise = false;
    /// Addresses where a kernel has stored an unset value, with the fault that this comes from.
    std::map<std::uint64_t, Diagnostic> spoilings;

    std::uint64_t address() const { return buffer->address; }
    bool isForHost() const { return kind >= Kind::Managed; }
    /// Where it was allocated and freed.
    std::vector<Related> history() const;
    /// Whether this size is as many bytes as the allocation has elements.
    std::optional<Diagnostic> countForBytes(const GivenSize& size) const;
    /// The fault that is the reason for its being unset. At worst it is `symptom`.
    Diagnostic causeOfUnset(Diagnostic symptom) const;
};

/// The memory that the simulated GPU can use.
class Allocations {
public:
    Allocations() { memory.followsUnset = true; }

    /// `start` is only for memory that the program has already. Throws std::bad_alloc.
    Allocation& add(Allocation::Kind kind, const GivenSize& size, std::string name,
                    std::uint64_t start = 0);
    void free(Allocation& allocation, const CallSite& site);
    /// The one that this address is in, or was meant for, or null.
    Allocation* near(std::uint64_t address);
    Allocation& of(sim::Buffer& buffer);
    std::int64_t deviceBytes() const { return m_deviceBytes; }

    void freeAll(const CallSite& site);
    /// For the end of the program.
    void reportRest();

    sim::Memory memory;

private:
    std::map<std::size_t, Allocation> m_all; ///< By the number of the buffer.
    std::int64_t m_deviceBytes = 0;
};

} // namespace stridescope::runtime
