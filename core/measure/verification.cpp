#include "core/measure/verification.h"

#include "core/system/files.h"

#include <bit>
#include <fmt/format.h>

namespace stridescope {
namespace {

/// What a dump holds where the kernel writes nothing.
constexpr std::uint32_t unwrittenWord = 0xDEADBEEF;

std::vector<KernelUse> launchAndWait(const Workload& workload, Pass pass) {
    const bool rehearses = pass == Pass::First && workload.rehearse;
    std::vector<KernelUse> kernels;
    bracketed(workload, [&] {
        kernels = kernelsLaunchedBy(
            [&] { waitFor(rehearses ? workload.rehearse() : workload.launch()); });
    });
    return kernels;
}

} // namespace

void makeReady(const Workload& workload, Pass pass) {
    for (const auto& output : workload.outputs) {
        output->poison(pass != Pass::First && workload.writtenByDriver ? 1 : output->words());
    }
    if (workload.arm) {
        workload.arm(pass);
    }
}

std::vector<KernelUse> launchUntimed(const Workload& workload, Pass pass) {
    makeReady(workload, pass);
    return launchAndWait(workload, pass);
}

std::optional<Mismatch> verify(const Workload& workload) {
    MismatchTally tally;
    std::int64_t before = 0;
    std::optional<WrongMap> map;
    for (const auto& output : workload.outputs) {
        if (const std::optional<Mismatch> part = output->check()) {
            tally.add(before + part->first, part->meanDifference * static_cast<double>(part->count),
                      part->count);
            map = map ? map : part->map;
        }
        before += output->elements();
    }
    return tally.result(map);
}

std::optional<Mismatch> spotCheck(const Workload& workload) {
    const bool passes = std::ranges::all_of(
        workload.outputs, [](const auto& output) { return output->passesSpotCheck(); });
    return passes ? std::nullopt : verify(workload);
}

std::string faultAt(const Workload& workload, std::int64_t position) {
    for (const auto& output : workload.outputs) {
        if (position < output->elements()) {
            const std::string fault = output->faultAt(position);
            return fmt::format("Element {} of {} {}.", formatCount(position), output->name(),
                               fault.empty() ? "is wrong" : fault);
        }
        position -= output->elements();
    }
    return {};
}

void dumpOutputs(const Workload& workload, const std::filesystem::path& path) {
    makeReady(workload, Pass::First);
    for (const auto& output : workload.outputs) {
        output->fill(0, output->words(), unwrittenWord);
    }
    launchAndWait(workload, Pass::First);

    AtomicFile file(path);
    std::vector<std::uint32_t> piece;
    for (const auto& output : workload.outputs) {
        for (std::int64_t done = 0; done < output->words(); done += std::ssize(piece)) {
            piece.resize(std::min(output->words() - done, MiB));
            output->read(done, piece);
            static_assert(std::endian::native == std::endian::little);
            file.write({reinterpret_cast<const char*>(piece.data()),
                        static_cast<std::size_t>(std::min(std::ssize(piece) * wordBytes,
                                                          output->bytes() - done * wordBytes))});
        }
    }
    file.commit();
}

} // namespace stridescope
