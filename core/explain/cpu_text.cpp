#include "core/explain/cpu_text.h"

#include "core/model/units.h"

#include <fmt/format.h>

#include <array>

namespace stridescope {
namespace {

std::string cpuCauseName(const CoreCounts& counts, CpuCause cause) {
    switch (cause) {
    case CpuCause::CacheSets:
        return fmt::format("a conflict in the sets of the L{} cache", counts.level);
    case CpuCause::CacheSize:
        return fmt::format("the size of the L{} cache", counts.level);
    case CpuCause::Tlb:
        return "the size of the TLB";
    case CpuCause::Prefetcher:
        break;
    }
    return "waiting for lines that the CPU has not prefetched";
}

std::string cpuCauseDetail(const CoreCounts& counts, CpuCause cause) {
    const SetLoads& cache = counts.shownCache();
    const char* loss = counts.sharers > 1
                           ? "They are evicted before the next ⟦work-item⟧ uses the rest of them."
                           : "So lines that are prefetched may be evicted before they are used.";
    switch (cause) {
    case CpuCause::CacheSets:
        return fmt::format("A ⟦work-item⟧'s visits are {} apart, so {} of its lines belong in one "
                           "set, which holds only {}. {}",
                           formatBytes(counts.stepBytes), formatCount(cache.fullest()), cache.ways,
                           loss);
    case CpuCause::CacheSize:
        return fmt::format("A ⟦work-item⟧ visits {} lines, and this cache holds only {}. {}",
                           formatCount(counts.lines), formatCount(cache.capacity()), loss);
    case CpuCause::Tlb:
        return fmt::format("The TLB keeps the addresses of recently used pages. A ⟦work-item⟧ "
                           "visits {} pages, and the TLB {} only {}.",
                           formatCount(counts.pages),
                           counts.isTlbAssumed ? "is assumed to hold" : "holds",
                           formatCount(counts.tlbEntries));
    case CpuCause::Prefetcher:
        break;
    }
    return fmt::format("The core jumps forwards by {} at a time, and then back for the next "
                       "⟦work-item⟧. The prefetcher is assumed to follow such short jumps "
                       "less well than a serial order.",
                       formatBytes(counts.stepBytes));
}

std::string testResultText(const CpuDiagnosis& diagnosis, const CoreCounts& counts, CpuCause cause,
                           Remedy remedy) {
    const std::string gain = fmt::format("With {}, this point was {:.1f} times as fast",
                                         remedyText(remedy), diagnosis.gain);
    switch (diagnosis.result) {
    case TestResult::Confirmed:
        return fmt::format("{}. This supports one cause: {}. {}", gain, cpuCauseName(counts, cause),
                           cpuCauseDetail(counts, cause));
    case TestResult::Refuted:
        return fmt::format("{}. So the test does not support the suspected cause, which was {}. "
                           "Stridescope knows no other.",
                           gain, cpuCauseName(counts, cause));
    default:
        return gain + ", but the measurements are too noisy to tell whether it really gains. "
                      "Close other programs and test it again.";
    }
}

} // namespace

const char* cpuCauseKey(CpuCause cause) {
    constexpr std::array keys{"cache-sets", "cache-size", "tlb", "prefetcher"};
    return keys.at(static_cast<std::size_t>(cause));
}

const char* remedyText(Remedy remedy) {
    constexpr std::array texts{"padding", "prefetching", "huge pages", "fewer visits"};
    return texts.at(static_cast<std::size_t>(remedy));
}

std::string diagnosisText(const CpuDiagnosis& diagnosis) {
    if (!diagnosis.counts) {
        return "The sets of this CPU's caches are not known, so no cause of a dip can be named. "
               "Some systems do not report them, and older runs and recordings do not hold them.";
    }
    const CoreCounts& counts = *diagnosis.counts;
    if (counts.cause && diagnosis.test && diagnosis.result != TestResult::Untested) {
        return testResultText(diagnosis, counts, *counts.cause, diagnosis.test->remedy);
    }
    const std::string share = fmt::format("This point reaches {:.0f}% of its curve's best speed",
                                          100 * diagnosis.shareOfBest);
    if (diagnosis.standing == Standing::NoDip) {
        return share + ". A cause is named only for a point below half of the best.";
    }
    if (diagnosis.standing == Standing::TooNoisy) {
        return share + ", but the measurements are too noisy to tell whether this dip is real.";
    }
    const bool isDip = diagnosis.standing == Standing::Dip;
    if (!counts.cause) {
        return isDip ? share + ". The counts of its cache lines and pages do not show why."
                     : "The counts of this point's cache lines and pages show no cause for a dip.";
    }
    return fmt::format("{} likely cause is {}. {}",
                       isDip ? share + ". The" : "If this point is slow, the",
                       cpuCauseName(counts, *counts.cause), cpuCauseDetail(counts, *counts.cause));
}

std::string causeTestText(const CauseTest& test) {
    return fmt::format("The test measures without and with {}. If the point does not get faster, "
                       "no cause is named.{}",
                       remedyText(test.remedy),
                       test.addsPrefetching ? " Both measurements prefetch, because padding can "
                                              "disturb the CPU's own prefetcher."
                                            : "");
}

std::string setLoadsText(const CoreCounts& counts, const SetLoads& cache) {
    return fmt::format(
        "L{} cache: {} line{} in {} of {} sets. The fullest set gets {}, and holds {}.",
        cache.level, formatCount(counts.lines), counts.lines == 1 ? "" : "s",
        formatCount(cache.usedSets()), formatCount(std::ssize(cache.lines)),
        formatCount(cache.fullest()), cache.ways);
}

std::string tlbText(const CoreCounts& counts) {
    return fmt::format("TLB: {} page{} of {}, for {} entries{}.", formatCount(counts.pages),
                       counts.pages == 1 ? "" : "s", formatBytes(counts.pageBytes),
                       formatCount(counts.tlbEntries), counts.isTlbAssumed ? " (assumed)" : "");
}

} // namespace stridescope
