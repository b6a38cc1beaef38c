#include "core/explain/limit_text.h"

#include "core/model/units.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

constexpr std::array<std::pair<const char*, const char*>, resourceCount> names{{
    {"main-memory", "Main memory"},
    {"l2-cache", "L2 cache"},
    {"l1-lines", "L1 cache lines"},
    {"bank-passes", "⟦Local memory⟧ banks"},
    {"arithmetic", "Arithmetic"},
    {"loads-in-flight", "Waiting for loads"},
    {"work-group-starts", "Starting ⟦work-group⟧s"},
    {"host-link", "Copies"},
    {"launch-overhead", "Launch overhead"},
}};

std::string rounded(double number) {
    return number >= 10 ? fmt::format("{:.0f}", number) : fmt::format("{:.2g}", number);
}

std::string memoryCause(const Prediction& prediction) {
    const Demand& demand = prediction.demand;
    const ModelConstants& constants = prediction.constants;
    const double factor = demand.movedBytes / demand.usedBytes;
    if (demand.rereadBytes > demand.movedBytes / 4) {
        return fmt::format("it moves {} times the bytes that the kernel writes, because a sector "
                           "that is only partly written must be read first",
                           rounded(factor));
    }
    if (factor > 1.2) {
        // The picture counts sectors, and would seem to disagree.
        const double asked = demand.askedBytes / demand.usedBytes;
        const std::string sectors =
            asked > 1.2 && factor > 1.2 * asked
                ? fmt::format(", although the requested sectors hold only {} times as much",
                              rounded(asked))
                : "";
        return fmt::format("it delivers {:.0f} bytes at a time, so it moves {} times the bytes "
                           "that the kernel uses{}",
                           constants.fetchBytes, rounded(factor), sectors);
    }
    return scatterSeconds(demand, constants) > demand.movedBytes * constants.memoryByteSeconds / 10
               ? "every byte is used, but they are fetched in small, scattered pieces, which takes "
                 "longer"
               : "the kernel moves its data as fast as the memory allows";
}

std::string cacheCause(const Prediction& prediction) {
    const auto& each = prediction.demand.each;
    if (each.partlyWrittenLines > each.writtenSectors / 8 &&
        each.writtenSectors > each.readSectors / 8) {
        return "the writes are scattered, so they fill its sectors a piece at a time";
    }
    return prediction.isCached ? "the data fits in it, and moves as fast as it allows"
                               : "all data passes through it";
}

std::string lineCause(const Demand& demand) {
    const auto& each = demand.each;
    const auto perRequest = [&](double count) { return rounded(count / each.globalRequests); };
    return each.cachePasses > 1.5 * each.fewestCachePasses
               ? fmt::format(
                     "the kernel's average request touches {} cache lines that share the cache's "
                     "banks, so it needs {} passes instead of {}",
                     perRequest(each.lines), perRequest(each.cachePasses),
                     perRequest(each.fewestCachePasses))
           : each.lines < 1.05 * each.globalRequests
               ? "it serves one request at a time, and the kernel makes many"
               : fmt::format("it must look up {} cache lines for an average request",
                             perRequest(each.lines));
}

std::string bankCause(const Demand& demand) {
    const double passes = demand.each.localPasses / demand.each.localRequests;
    return passes > 1.2 ? fmt::format("several ⟦work-item⟧s use the same bank, so an average "
                                      "request takes {} passes instead of one",
                                      rounded(passes))
                        : "there is no bank conflict, and it works as fast as it can";
}

std::string waitingCause(const Prediction& prediction) {
    const Demand& demand = prediction.demand;
    const bool fewItems =
        demand.groups * demand.simdGroupsPerGroup * demand.lanes < 1024 * prediction.computeUnits;
    const std::string cause =
        fewItems ? "there are too few ⟦work-item⟧s to keep the memory busy"
        : demand.each.barriers > 0
            ? "a ⟦work-group⟧ makes no loads while it waits at barriers and works in ⟦local memory⟧"
            : "each ⟦work-item⟧ waits for too few bytes at a time to keep the memory busy";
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
    return 4 * groups < 3 * prediction.computeUnits
               ? fmt::format(", and only {} of the {} ⟦compute unit⟧s {} work", groups,
                             prediction.computeUnits, groups == 1 ? "has" : "have")
               : "";
}

} // namespace

const char* resourceKey(Resource resource) {
    return names.at(static_cast<std::size_t>(resource)).first;
}

const char* resourceLabel(Resource resource) {
    return names.at(static_cast<std::size_t>(resource)).second;
}

std::string causeText(const Prediction& prediction) {
    const Demand& demand = prediction.demand;
    switch (prediction.limit) {
    case Resource::Memory:
        return "Main memory is the limit: " + memoryCause(prediction) + ".";
    case Resource::Cache:
        return "The L2 cache is the limit: " + cacheCause(prediction) + idleUnits(prediction) + ".";
    case Resource::Lines:
        return "The L1 cache is the limit: " + lineCause(demand) + idleUnits(prediction) + ".";
    case Resource::Banks:
        return "⟦Local memory⟧ is the limit: " + bankCause(demand) + idleUnits(prediction) + ".";
    case Resource::Arithmetic:
        return fmt::format(
            "Arithmetic is the limit: each ⟦work-item⟧ runs about {} instructions{}.",
            rounded(demand.each.instructions), idleUnits(prediction));
    case Resource::Waiting:
        return "Waiting for loads is the limit: " + waitingCause(prediction) + ".";
    case Resource::Groups:
        return fmt::format(
            "Starting ⟦work-group⟧s is the limit: there are {} of them, and each does very little.",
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
            formatSeconds(prediction.seconds), formatSeconds(*measuredSeconds));
    }
    const double share = prediction.seconds / measuredSeconds.value_or(prediction.seconds);
    return causeText(prediction) + pipelineText(prediction) +
           (share < 0.85
                ? fmt::format(" This explains only {:.0f}% of the measured time.", 100 * share)
                : "");
}

std::string noPredictionText(const DeviceInfo& device) {
    return device.kind != DeviceKind::Gpu || device.isSimulator()
               ? "The limit model is for real GPUs, so it predicts no time for this device."
               : "To say what limits a point, the model needs this GPU's constants, which the "
                 "calibrate experiment measures.";
}

} // namespace stridescope
