#include "core/system/processor.h"

#include <algorithm>
#include <fstream>
#include <string>

#ifdef _WIN32
#include <windows.h>
#else
#include <unistd.h>
#endif
#ifdef __APPLE__
#include <sys/sysctl.h>
#endif
#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace stridescope::system {

std::vector<ProcessorCache> processorCaches() {
    std::vector<ProcessorCache> caches(3);
#if defined(_WIN32)
    DWORD bytes = 0;
    GetLogicalProcessorInformation(nullptr, &bytes);
    std::vector<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> entries(
        bytes / sizeof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION));
    GetLogicalProcessorInformation(entries.data(), &bytes);
    for (const SYSTEM_LOGICAL_PROCESSOR_INFORMATION& entry : entries) {
        const CACHE_DESCRIPTOR& cache = entry.Cache;
        // Cores may differ, so all levels are taken from the first.
        if (entry.Relationship == RelationCache && (entry.ProcessorMask & 1) != 0 &&
            (cache.Type == CacheData || cache.Type == CacheUnified) && cache.Level >= 1 &&
            cache.Level <= caches.size()) {
            caches[cache.Level - 1] = {cache.Size, cache.Associativity == CACHE_FULLY_ASSOCIATIVE
                                                       ? 0
                                                       : cache.Associativity};
        }
    }
#elif defined(__APPLE__)
    const auto sized = [](const char* name) {
        ProcessorCache cache;
        std::size_t room = sizeof(cache.bytes);
        sysctlbyname(name, &cache.bytes, &room, nullptr, 0);
        return cache;
    };
    caches = {sized("hw.l1dcachesize"), sized("hw.l2cachesize"), sized("hw.l3cachesize")};
#elif defined(_SC_LEVEL1_DCACHE_SIZE)
    const auto described = [](int size, int ways) {
        return ProcessorCache{sysconf(size), std::max(sysconf(ways), 0L)};
    };
    caches = {described(_SC_LEVEL1_DCACHE_SIZE, _SC_LEVEL1_DCACHE_ASSOC),
              described(_SC_LEVEL2_CACHE_SIZE, _SC_LEVEL2_CACHE_ASSOC),
              described(_SC_LEVEL3_CACHE_SIZE, _SC_LEVEL3_CACHE_ASSOC)};
#endif
    std::erase_if(caches, [](const ProcessorCache& cache) { return cache.bytes <= 0; });
    return caches;
}

std::int64_t smallPageBytes() {
#ifdef _WIN32
    SYSTEM_INFO info{};
    GetSystemInfo(&info);
    return info.dwPageSize;
#else
    return sysconf(_SC_PAGESIZE);
#endif
}

std::int64_t hugePageBytes() {
    std::int64_t bytes = 0;
#ifdef __linux__
    const std::string folder = "/sys/kernel/mm/transparent_hugepage/";
    std::string modes;
    std::getline(std::ifstream(folder + "enabled"), modes);
    if (modes.find("[never]") == std::string::npos) {
        std::ifstream(folder + "hpage_pmd_size") >> bytes;
    }
#endif
    return bytes;
}

std::int64_t tlbEntries() {
    std::int64_t entries = 0;
#ifdef __x86_64__
    struct Leaf {
        unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    };
    // A leaf that the processor lacks stays 0.
    const auto ask = [](unsigned number, unsigned part = 0) {
        Leaf leaf;
        __get_cpuid_count(number, part, &leaf.eax, &leaf.ebx, &leaf.ecx, &leaf.edx);
        return leaf;
    };
    // AMD's, which from Zen 5 on counts in units of 32.
    entries = std::int64_t{ask(0x80000006).ebx >> 16 & 0xFFF} *
              ((ask(0x80000021).eax >> 14 & 1) != 0 ? 32 : 1);
    // Intel's has a part for each TLB, with its kind, its page sizes, its ways and its sets.
    constexpr unsigned translationLeaf = 0x18;
    constexpr unsigned forInstructions = 2;
    for (unsigned part = 0; part <= std::min(ask(translationLeaf).eax, 32U); ++part) {
        const Leaf tlb = ask(translationLeaf, part);
        if ((tlb.edx & 0x1F) != forInstructions && (tlb.ebx & 1) != 0) {
            entries = std::max(entries, std::int64_t{tlb.ebx >> 16} * tlb.ecx);
        }
    }
#endif
    // A hypervisor can hide AMD's unit, which leaves a figure that is 32 times too small.
    return entries >= 512 ? entries : 0;
}

} // namespace stridescope::system
