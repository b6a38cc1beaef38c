#include "runtime/library/allocations.h"

#include "runtime/library/reporter.h"

#include <fmt/format.h>

namespace stridescope::runtime {
namespace {

/// Only now is it certain that the rest of a result was never fetched.
void reportPartFetched(const Allocation& allocation) {
    std::optional<Diagnostic> fault = allocation.partFetched && !allocation.isFetchedOtherwise
                                          ? allocation.countForBytes(*allocation.partFetched)
                                          : std::nullopt;
    if (fault && fault->figures.at("size") == allocation.elementBytes) {
        fault->figures.set("fetches", 1);
        reporter().add(*fault, *allocation.partFetched->site);
    }
}

} // namespace

std::vector<Related> Allocation::history() const {
    std::vector<Related> places;
    if (made.site) {
        places.push_back({made.site->at, Related::Role::Allocation});
    }
    if (freed) {
        places.push_back({freed->at, Related::Role::Free});
    }
    return places;
}

std::optional<Diagnostic> Allocation::countForBytes(const GivenSize& size) const {
    constexpr std::int64_t largestElement = 64;
    const std::int64_t each = buffer->bytes / size.bytes;
    if (size.isSurelyBytes || size.site->isInLibrary || each * size.bytes != buffer->bytes ||
        each < 2 || each > largestElement || each % std::max(elementBytes.value_or(4), 1) != 0) {
        return std::nullopt;
    }
    Diagnostic fault{.at = size.site->at,
                     .cause = Diagnostic::Cause::CountForBytes,
                     .subject = name,
                     .figures = {{"bytes", size.bytes}, {"size", each}},
                     .related = history()};
    size.isOfFill ? fault.figures.set("fills", 1) : void();
    return fault;
}

Diagnostic Allocation::causeOfUnset(Diagnostic symptom) const {
    if (std::optional<Diagnostic> count = partFilled ? countForBytes(*partFilled) : std::nullopt) {
        count->related.insert(count->related.begin(), {symptom.at, Related::Role::Use});
        return *count;
    }
    for (const auto& [at, cause] : spoilings) {
        if (const auto byte = static_cast<std::int64_t>(at - address());
            buffer->setBits() && buffer->setBits().of(byte, 1) == 0) {
            return cause;
        }
    }
    std::ranges::copy(history(), std::back_inserter(symptom.related));
    if (partFilled) {
        symptom.related.push_back({partFilled->site->at, Related::Role::Copy});
    }
    return symptom;
}

Allocation& Allocations::add(Allocation::Kind kind, const GivenSize& size, std::string name,
                             std::uint64_t start) {
    if (name.empty()) {
        name = size.site->at.line > 0 ? fmt::format("the array of line {}", size.site->at.line)
                                      : "an array";
    }
    sim::Array array{.name = name, .bytes = size.bytes, .address = start};
    std::int64_t margin = 0;
    if (kind != Allocation::Kind::Device && start == 0) {
        const std::optional<HostBlock> block = allocateBlock(size.bytes, false);
        array.address = block ? block->address : throw std::bad_alloc();
        margin = block->margin;
    }
    sim::Buffer& buffer = kind == Allocation::Kind::Device ? memory.add(array, false)
                                                           : memory.addOfHost(array, margin);
    if (kind == Allocation::Kind::Device) {
        buffer.useLargePages();
        m_deviceBytes += size.bytes;
    }
    return m_all[buffer.number] = {&buffer, kind, std::move(name), size};
}

void Allocations::free(Allocation& allocation, const CallSite& site) {
    reportPartFetched(allocation);
    m_deviceBytes -= allocation.kind == Allocation::Kind::Device ? allocation.buffer->bytes : 0;
    if (allocation.kind == Allocation::Kind::Managed ||
        allocation.kind == Allocation::Kind::Pinned) {
        freeBlock(allocation.address());
    }
    memory.release(*allocation.buffer);
    allocation.freed = &site;
}

Allocation& Allocations::of(sim::Buffer& buffer) {
    Allocation& known = m_all[buffer.number];
    // The simulator adds some buffers itself, which may take the number of a freed one.
    if (known.buffer != &buffer || (known.freed && !buffer.isFreed())) {
        known = {.buffer = &buffer, .name = buffer.name};
    }
    return known;
}

Allocation* Allocations::near(std::uint64_t address) {
    sim::Buffer* buffer = memory.find(address);
    Allocation* found = buffer ? &of(*buffer) : nullptr;
    // What is no longer registered is the program's plain memory again.
    return found && found->freed && found->kind == Allocation::Kind::Registered ? nullptr : found;
}

void Allocations::freeAll(const CallSite& site) {
    for (auto& [number, each] : m_all) {
        if (each.made.site && !each.freed && each.made.site->at.line > 0) {
            free(each, site);
        }
    }
}

void Allocations::reportRest() {
    std::map<Location, Diagnostic> leaks;
    for (const auto& [number, each] : m_all) {
        if (!each.made.site || each.freed) {
            continue;
        }
        reportPartFetched(each);
        if (const Location& at = each.made.site->at; at.line > 0 && !each.made.site->isInLibrary &&
                                                     each.kind != Allocation::Kind::Registered) {
            Keyed<std::int64_t>& figures =
                leaks
                    .try_emplace(at, Diagnostic{.at = at,
                                                .cause = Diagnostic::Cause::Leak,
                                                .subject = each.name,
                                                .figures = {{"bytes", 0}, {"count", 0}}})
                    .first->second.figures;
            figures = {{"bytes", figures.at("bytes") + each.buffer->bytes},
                       {"count", figures.at("count") + 1}};
        }
    }
    for (const auto& [at, leak] : leaks) {
        reporter().add(leak);
    }
}

} // namespace stridescope::runtime
