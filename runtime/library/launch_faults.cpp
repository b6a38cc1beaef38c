#include "runtime/library/launch_faults.h"

#include "runtime/library/units.h"

#include <cstring>

namespace stridescope::runtime {
namespace {

using Cause = Diagnostic::Cause;

Allocation* allocationOf(const Diagnostic& fault) {
    const std::int64_t* number = fault.figures.find("buffer");
    sim::Memory& memory = gpu().allocations.memory;
    return number && static_cast<std::size_t>(*number) < memory.size()
               ? &gpu().allocations.of(memory.at(*number))
               : nullptr;
}

/// The mistake is the host's, so it stands on the line of the launch.
std::optional<Diagnostic> asHostPointer(const Diagnostic& fault, const sim::Launch& launch,
                                        const std::vector<std::string>& names) {
    const auto address = static_cast<std::uint64_t>(fault.figures.at("address"));
    Diagnostic own{.cause = Cause::HostPointer, .related = {{fault.at, Related::Role::Use}}};
    std::uint64_t nearest = 0;
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
        if (const std::uint64_t given = bitsOf(launch.arguments[i]);
            launch.arguments[i].bytes.size() == sizeof given && given > nearest &&
            given <= address && address - given < 4 * GiB && !gpu().allocations.near(given) &&
            isMapped(given)) {
            nearest = given;
            own.subject = names.at(i);
        }
    }
    if (const std::optional<std::string> symbol = nameOfSymbol(pointerTo(nearest))) {
        own.subject = *symbol;
        own.figures.set("symbol", 1);
    }
    return nearest > 0 || isMapped(address) ? std::optional(own) : std::nullopt;
}

/// An array is too small because of its allocation if the launch counts as many elements as that
/// has bytes.
std::optional<Diagnostic> asCountForBytes(const Diagnostic& fault, const Allocation& array,
                                          const sim::Launch& launch) {
    const std::int64_t bytes = array.buffer->bytes;
    const std::int64_t size = array.elementBytes.value_or(0);
    if (fault.cause != Cause::PastTheEnd || !array.made.site || array.made.isSurelyBytes ||
        array.made.site->isInLibrary || size < 2) {
        return std::nullopt;
    }
    const auto isCount = [&](const sim::Argument& first) {
        return bitsOf(first) == static_cast<std::uint64_t>(bytes) ||
               std::ranges::any_of(launch.arguments, [&](const sim::Argument& second) {
                   return bitsOf(first) * bitsOf(second) == static_cast<std::uint64_t>(bytes);
               });
    };
    if (std::ranges::none_of(launch.arguments, isCount) &&
        ceilDiv(bytes, volumeOf(launch.groupSize)) != volumeOf(launch.groups)) {
        return std::nullopt;
    }
    return Diagnostic{.at = array.made.site->at,
                      .cause = Cause::CountForBytes,
                      .subject = array.name,
                      .figures = {{"bytes", bytes}, {"size", size}, {"allocates", 1}},
                      .related = {{fault.at, Related::Role::Use}}};
}

Diagnostic withHistory(Diagnostic fault) {
    const Allocation* array = allocationOf(fault);
    fault.figures.erase("buffer");
    fault.figures.erase("spoils");
    if (fault.at != gpu().site().at) {
        fault.related.push_back({gpu().site().at, Related::Role::Launch});
    }
    if (array && fault.cause == Cause::UnsetBuffer) {
        return array->causeOfUnset(std::move(fault));
    }
    if (array) {
        std::ranges::copy(array->history(), std::back_inserter(fault.related));
    }
    return fault;
}

/// A real GPU notices these.
bool endsKernel(const Diagnostic& fault) {
    return kindOf(fault.cause) == ProblemKind::Error ||
           kindOf(fault.cause) == ProblemKind::Assertion || fault.cause == Cause::NoArray ||
           fault.cause == Cause::Misaligned;
}

} // namespace

std::uint64_t bitsOf(const sim::Argument& argument) {
    std::uint64_t bits = 0;
    if (!argument.bytes.empty() && argument.bytes.size() <= sizeof bits) {
        std::memcpy(&bits, argument.bytes.data(), argument.bytes.size());
    }
    return bits;
}

void reportFaults(const sim::Launch& launch, const std::vector<std::string>& names,
                  const Trace& trace, const watch::Ending& ending) {
    constexpr std::size_t mostSpoilings = 16;
    std::vector<Diagnostic> faults = trace.problems;
    faults.insert(faults.end(), trace.findings.begin(), trace.findings.end());
    if (ending.halt) {
        faults.push_back(*ending.halt);
    }
    for (Diagnostic& fault : faults) {
        if (endsKernel(fault) && !gpu().failure) {
            gpu().failure = fault.cause;
        }
        const Allocation* array = allocationOf(fault);
        if (const std::optional<Diagnostic> count =
                array ? asCountForBytes(fault, *array, launch) : std::nullopt) {
            gpu().report(*count);
        }
        const std::optional<Diagnostic> ofHost =
            fault.figures.contains("address") ? asHostPointer(fault, launch, names) : std::nullopt;
        fault.figures.erase("address");
        gpu().report(ofHost.value_or(withHistory(fault)));
    }
    // Each is a fault only if it reaches the host.
    std::vector<std::pair<std::uint64_t, Diagnostic>> spoilings;
    spoilings.reserve(ending.spoilings.size());
    for (const Diagnostic& fault : ending.spoilings) {
        spoilings.emplace_back(fault.figures.at("spoils"), withHistory(fault));
    }
    for (const auto& [address, cause] : spoilings) {
        Allocation* array = gpu().allocations.near(address);
        if (array && array->isForHost()) {
            gpu().report(cause);
        } else if (array) {
            if (array->spoilings.size() == mostSpoilings) {
                array->spoilings.clear();
            }
            array->spoilings[address] = cause;
        }
    }
}

} // namespace stridescope::runtime
