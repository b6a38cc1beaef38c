#include "core/explain/limit_text.h"

#include "core/model/strings.h"
#include "core/model/units.h"
#include "core/model/work.h"
#include "core/text/cost_text.h"

#include <fmt/format.h>

#include <cmath>

namespace stridescope {
namespace {

constexpr std::array<std::pair<const char*, const char*>, resourceCount> names{{
    {"main-memory", "Main memory"},
    {"l2-cache", "L2 cache"},
    {"l1-lines", "L1 cache lines"},
    {"bank-passes", "⟦Local memory⟧ banks"},
    {"constant-memory", "Constant memory"},
    {"atomics", "Atomic operations"},
    {"arithmetic", "Arithmetic"},
    {"loads-in-flight", "Waiting"},
    {"work-group-starts", "Starting ⟦work-group⟧s"},
    {"host-link", "Copies"},
    {"launch-overhead", "Launch overhead"},
}};

std::string rounded(double number) {
    return number >= 10 ? fmt::format("{:.0f}", number) : fmt::format("{:.2g}", number);
}

/// The launches take `seconds` in all.
std::string memoryCause(const Prediction& prediction, double seconds) {
    const Demand& demand = prediction.demand;
    const ModelConstants& constants = prediction.gpu.constants;
    const double factor = demand.movedBytes / std::max(demand.usedBytes, 1.0);
    const double scatter =
        1 + scatterSeconds(demand, constants) / (demand.movedBytes * constants.memoryByteSeconds);
    const std::string scattered =
        scatter > 1.15 ? fmt::format(". They lie far apart, which takes another {} times as long",
                                     rounded(scatter))
                       : "";
    if (demand.each.privateSectors > (demand.each.readSectors + demand.each.writtenSectors) / 2) {
        return "the ⟦work-item⟧s' own arrays do not fit in the caches";
    }
    if (demand.rereadBytes > demand.movedBytes / 4) {
        return fmt::format("it moves {} times the bytes that the kernel uses, because a sector "
                           "that is only partly written must be read first{}",
                           rounded(factor), scattered);
    }
    if (factor > 1.2) {
        // The picture counts sectors, and would seem to disagree.
        const double asked = demand.askedBytes / std::max(demand.usedBytes, 1.0);
        const std::string sectors =
            asked > 1.2 && factor > 1.2 * asked
                ? fmt::format(", although the requested sectors hold only {} times as much",
                              rounded(asked))
                : "";
        return demand.requestedBytes > 1.2 * demand.usedBytes
                   ? fmt::format("the caches cannot keep all the data until it is needed again, so "
                                 "it is moved {} times",
                                 rounded(factor))
                   : fmt::format(
                         "it delivers {:.0f} bytes at a time, so it moves {} times the bytes "
                         "that the kernel uses{}{}",
                         constants.fetchBytes, rounded(factor), sectors, scattered);
    }
    if (const double extra = prediction.summary.memoryBytes / prediction.declaredBytes;
        prediction.declaredBytes > 0 && extra > 1.15) {
        return fmt::format("this variant moves {} times the bytes that the task needs",
                           rounded(extra));
    }
    const double busy =
        prediction.need(Resource::Memory) / (seconds - prediction.need(Resource::Launch));
    return scatter > 1.1
               ? "every byte is used, but they are moved in small, scattered pieces, which takes "
                 "longer"
           : busy < 0.87
               ? fmt::format(
                     "no byte is wasted, but the kernel keeps it busy for only {:.0f}% of the time",
                     100 * busy)
           : busy / scatter / factor < 0.94
               ? "the kernel moves its data nearly as fast as the memory allows"
               : "the kernel moves its data as fast as the memory allows";
}

std::string cacheCause(const Prediction& prediction) {
    const auto& each = prediction.demand.each;
    if (each.privateSectors > (each.readSectors + each.writtenSectors) / 2) {
        return "the ⟦work-item⟧s' own arrays are not in registers, and every write to them goes "
               "there";
    }
    if (each.readSectors > 2 * each.writtenSectors && each.readLines > each.readSectors / 2) {
        return "the reads are scattered, so each brings only a small part of a cache line";
    }
    if (each.partlyWrittenLines > each.writtenSectors / 8 &&
        each.writtenSectors > each.readSectors / 8) {
        return "the writes are scattered, so they fill its sectors a piece at a time";
    }
    return prediction.cachedShare > 0.5 ? "the data fits in it, and moves as fast as it allows"
                                        : "all data passes through it";
}

std::string lineCause(const Demand& demand) {
    const auto& each = demand.each;
    const auto perRequest = [&](double count) { return rounded(count / each.globalRequests); };
    return each.cachePasses >= 1.9 * each.fewestCachePasses
               ? fmt::format(
                     "the kernel's average request touches {} cache lines that share the cache's "
                     "banks, so it needs {} passes instead of {}",
                     perRequest(each.lines), perRequest(each.cachePasses),
                     perRequest(each.fewestCachePasses))
           : each.lines < 4 * each.cachePasses
               ? "it serves one request at a time, and the kernel makes many"
               : fmt::format("it must look up {} cache lines for an average request",
                             perRequest(each.lines));
}

std::string bankCause(const Demand& demand) {
    const auto& each = demand.each;
    const double passes = each.localPasses / std::max(each.localRequests, 1e-9);
    return each.otherPasses > each.localPasses
               ? "it also handles barriers and shuffles, and the kernel has many of those"
           : passes > 1.2
               ? fmt::format(
                     "⟦work-item⟧s must take turns at its banks. Averaged over all "
                     "the kernel's requests, good and bad, one takes {} passes instead of one",
                     rounded(passes))
               : "there is no bank conflict, but it serves one request at a time, and the kernel "
                 "makes many";
}

std::string arithmeticCause(const Prediction& prediction) {
    const Demand& demand = prediction.demand;
    constexpr std::array kinds{
        "",
        ", and many are on whole numbers, which run at half the rate",
        "",
        ", and those in double precision take most of the time",
        ", and conversions and functions such as roots take most of the time",
        ", and the tensor cores are busy for most of the time"};
    return fmt::format(
        "each ⟦SIMD group⟧ runs about {} instructions{}{}", roughFigure(demand.each.instructions),
        demand.isSimulated && demand.activeLanes < 24
            ? fmt::format(" with only {:.0f} of its lanes active", demand.activeLanes)
            : "",
        kinds.at(static_cast<std::size_t>(prediction.timing.busiestUnit)));
}

std::string waitingCause(const Prediction& prediction) {
    const Demand& demand = prediction.demand;
    const bool fewItems = demand.groups * demand.simdGroupsPerGroup * demand.lanes <
                          1024 * prediction.gpu.computeUnits;
    const bool waitsForLoads = prediction.timing.loadShare > 0.5;
    const std::string cause =
        fewItems ? fmt::format("there are too few ⟦work-item⟧s to keep the {} busy",
                               waitsForLoads && prediction.need(Resource::Memory) >=
                                                    prediction.need(Resource::Arithmetic)
                                   ? "memory"
                                   : "GPU")
        : demand.isSimulated && prediction.summary.occupancy < 0.6
            ? fmt::format(
                  "the occupancy is {:.0f}%, so there are few other ⟦SIMD group⟧s to run meanwhile",
                  100 * prediction.summary.occupancy)
        : demand.path.barriers > 0
            ? "a ⟦work-group⟧ makes no loads while it waits at barriers and works in ⟦local memory⟧"
        : waitsForLoads
            ? "each ⟦work-item⟧ waits for too few bytes at a time to keep the memory busy"
            : "a ⟦SIMD group⟧ waits for its loads, and then for one instruction after another";
    // More loads under way would then gain little.
    return prediction.need(Resource::Lines) > prediction.need(Resource::Waiting) / 2 &&
                   demand.each.lines >= 1.05 * demand.each.globalRequests
               ? fmt::format("{}, and each request touches {} cache lines", cause,
                             rounded(demand.each.lines / demand.each.globalRequests))
               : cause;
}

std::string pipelineText(const Prediction& prediction) {
    if (!prediction.pipeline || prediction.seconds < 1.15 * prediction.need(prediction.limit)) {
        return "";
    }
    const Pipeline& pipeline = *prediction.pipeline;
    return fmt::format(" The other stages add to its time, because with so few {} they {} overlap.",
                       pipeline.queues < 3 && pipeline.queues < pipeline.chunks ? "queues"
                                                                                : "chunks",
                       std::min(pipeline.queues, pipeline.chunks) == 1 ? "cannot" : "only partly");
}

/// For a resource of which each compute unit has its own.
std::string idleUnits(const Prediction& prediction) {
    const std::int64_t groups = prediction.demand.groups;
    return 4 * groups < 3 * prediction.gpu.computeUnits
               ? fmt::format(", and only {} of the {} ⟦compute unit⟧s {} work", groups,
                             prediction.gpu.computeUnits, groups == 1 ? "has" : "have")
               : "";
}

std::string sharedLimitText(const Prediction& prediction) {
    std::vector<Resource> longest = prediction.resources();
    std::ranges::stable_sort(longest, std::greater(),
                             [&](Resource each) { return prediction.need(each); });
    const auto shareOf = [&](Resource each) {
        return fmt::format("{} ({:.0f}% of the predicted time)", inQuotes(resourceLabel(each)),
                           100 * prediction.need(each) / prediction.seconds);
    };
    return fmt::format("No one resource is the limit. The two largest needs are {} and {}.",
                       shareOf(longest[0]), shareOf(longest[1]));
}

} // namespace

const char* resourceKey(Resource resource) {
    return names.at(static_cast<std::size_t>(resource)).first;
}

const char* resourceLabel(Resource resource) {
    return names.at(static_cast<std::size_t>(resource)).second;
}

std::string causeText(const Prediction& prediction, std::optional<double> measuredSeconds) {
    const Demand& demand = prediction.demand;
    const double seconds = measuredSeconds.value_or(prediction.seconds);
    if (!prediction.pipeline &&
        prediction.need(prediction.limit) < 0.55 * std::max(seconds, prediction.seconds)) {
        return sharedLimitText(prediction);
    }
    switch (prediction.limit) {
    case Resource::Memory:
        return "Main memory is the limit: " + memoryCause(prediction, seconds) + ".";
    case Resource::Cache:
        return "The L2 cache is the limit: " + cacheCause(prediction) + idleUnits(prediction) + ".";
    case Resource::Lines:
        return "The L1 cache is the limit: " + lineCause(demand) + idleUnits(prediction) + ".";
    case Resource::Banks:
        return "⟦Local memory⟧ is the limit: " + bankCause(demand) + idleUnits(prediction) + ".";
    case Resource::Constants:
        return "Constant memory is the limit: it serves one address at a time.";
    case Resource::Atomics:
        return demand.atomicTurns * 50 >
                       amount(demand.groups * demand.simdGroupsPerGroup) * demand.each.atomicSectors
                   ? "Atomic operations are the limit: those on neighbouring addresses wait for "
                     "each other."
                   : "Atomic operations are the limit: they are scattered, and the L2 cache must "
                     "carry out each one.";
    case Resource::Arithmetic:
        return "Arithmetic is the limit: " + arithmeticCause(prediction) + idleUnits(prediction) +
               ".";
    case Resource::Waiting:
        return "Waiting is the limit: " + waitingCause(prediction) + ".";
    case Resource::Groups:
        return fmt::format("The ⟦work-group⟧s are so short that the GPU spends its time starting "
                           "them. There are {}.",
                           formatCount(demand.groups));
    case Resource::HostLink:
        return "The link to the host is the limit: the copies take longer than the kernel.";
    case Resource::Launch:
        break;
    }
    return "Launch overhead is the limit: there is so little work that starting the kernel takes "
           "longer than doing it.";
}

std::string verdictText(const Prediction& prediction, std::optional<double> measuredSeconds) {
    if (!prediction.leftOut.empty()) {
        return "The model does not explain this point, because it leaves out " +
               prediction.leftOut + ".";
    }
    if (!prediction.explains(measuredSeconds)) {
        return fmt::format(
            "The model does not explain this point. It predicts {}, and {} was measured.",
            "about " + roughSeconds(prediction.seconds), formatSeconds(*measuredSeconds));
    }
    const double share = prediction.seconds / measuredSeconds.value_or(prediction.seconds);
    return causeText(prediction, measuredSeconds) + pipelineText(prediction) +
           (share < 0.85
                ? fmt::format(" This explains only {:.0f}% of the measured time.", 100 * share)
                : "");
}

std::string predictedText(const Prediction& prediction) {
    const auto [least, most] = prediction.rangeSeconds();
    return prediction.leftOut.empty() ? predictedText(prediction.seconds, least, most)
                                      : "at least " + roughSeconds(least);
}

std::string needText(const Prediction& prediction, Resource resource) {
    return prediction.need(resource) > 0 ? roughSeconds(prediction.need(resource))
           : resource == Resource::Memory && prediction.cachedShare > 0
               ? "the data is assumed to be in the L2 cache already"
               : "not needed";
}

std::string noPredictionText(const DeviceInfo& device) {
    return device.kind != DeviceKind::Gpu || device.isSimulator()
               ? "The limit model is for real GPUs, so it predicts no time for this device."
               : "To say what limits a point, the model needs this GPU's constants, which the "
                 "calibrate experiment measures.";
}

} // namespace stridescope
