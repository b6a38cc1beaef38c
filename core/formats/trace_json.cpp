#include "core/formats/trace_json.h"

#include "core/model/work.h"

#include <fmt/format.h>

#include <sstream>

namespace stridescope {

constexpr Range aCount{1, 0x1p60};

/// The size of an access, and then each run of lanes that are evenly spaced: its first lane, its
/// first byte, its step and its length. As objects, the examples would take fifty times the room.
static std::string packed(const std::vector<LaneAccess>& lanes) {
    std::string text = std::to_string(lanes.at(0).bytes);
    for (std::size_t first = 0, end = 1; first < lanes.size(); first = end++) {
        const std::int64_t step = end < lanes.size() ? lanes[end].byte - lanes[first].byte : 0;
        while (end < lanes.size() && lanes[end].lane == lanes[end - 1].lane + 1 &&
               lanes[end].byte == lanes[end - 1].byte + step) {
            ++end;
        }
        text +=
            fmt::format(" {} {} {} {}", lanes[first].lane, lanes[first].byte, step, end - first);
    }
    return text;
}

static void fields(const Field& field, std::vector<LaneAccess>& lanes) {
    std::string text = field.isRead() ? "" : packed(lanes);
    if (field.pass(text); !field.isRead()) {
        return;
    }
    std::istringstream numbers(text);
    LaneAccess next;
    numbers >> next.bytes;
    for (std::int64_t step = 0, count = 0; numbers >> next.lane >> next.byte >> step >> count;) {
        for (; count > 0; --count, ++next.lane, next.byte += step) {
            if (next.lane < (lanes.empty() ? 0 : lanes.back().lane + 1) || next.lane > 63 ||
                next.byte < 0 || std::max(std::abs(amount(step)), amount(next.byte)) > 0x1p50) {
                field.refuse("has a lane or an address that is out of range");
            }
            lanes.push_back(next);
        }
    }
    if (lanes.empty() || next.bytes < 1 || next.bytes > 16) {
        field.refuse("is not a request");
    }
}

static void fields(const Field& field, Demand& demand) {
    field("groups", demand.groups, Range{1, 0x1p40});
    field("simd_groups", demand.simdGroupsPerGroup, Range{1, 0x1p16});
    field("lanes", demand.lanes, Range{1, 64});
    field("visit_bytes", demand.visitBytes, Range{1, 1024});
    auto& each = demand.each;
    std::size_t place = 0;
    for (double* count :
         {&each.globalRequests, &each.lines, &each.cachePasses, &each.fewestCachePasses,
          &each.localRequests, &each.localPasses, &each.readSectors, &each.writtenSectors,
          &each.partlyWrittenLines, &each.waits, &each.instructions, &each.barriers,
          &demand.usedBytes, &demand.movedBytes, &demand.askedBytes, &demand.rereadBytes,
          &demand.memoryVisits, &demand.footprintBytes}) {
        if (!field.isRead() || place < field["counts"].size()) {
            field["counts"].item(place++).pass(*count, {.range = {0, 1e30}});
        }
    }
}

void fields(const Field& field, Assumptions& assumed) {
    field("lanes", assumed.lanes, Range{1, 64});
    field("sector_bytes", assumed.sectorBytes, Range{4, 256});
    field("line_bytes", assumed.lineBytes, Range{16, 256});
    field("banks", assumed.banks, Range{4, 64});
}

void fields(const Field& field, TraceRequest& request) {
    field("experiment", request.experiment);
    sourceField(field, "source", request.experiment, request.source);
    field("params", request.params);
    field("seed", request.seed);
    field.pass(request.assumed);
    field("fetch_bytes", request.fetchBytes, Range{4, 1024});
    field("whole", request.whole);
    field("timeout_s", request.timeoutSeconds, Range{1, limits::timeoutSeconds});
    field("is_cpu", request.facts.isCpu);
    field("is_nvidia", request.facts.isNvidia);
    field("compute_units", request.facts.computeUnits, Range{1, 0x1p20});
    field("array_bytes", request.facts.arrayBytes, Range{1, 0x1p30});
    std::string referenceName = request.reference.name();
    field("reference_name", referenceName, Sparse);
    sourceField(field, "reference", referenceName, request.reference);
}

void fields(const Field& field, TracedAccess& access) {
    field.pass(access.at);
    field("array", access.array);
    field("memory", access.space, std::array{"global", "local"});
    field("access", access.motion, motionWords);
    field("requests", access.requests, aCount);
    field(access.space == Space::Local ? "passes" : "sectors", access.cost, aCount);
    field(access.space == Space::Local ? "ideal_passes" : "ideal_sectors", access.ideal, aCount);
    field("examples", access.examples);
    if (field.isRead() && access.examples.empty()) {
        field["examples"].refuse("must hold a request");
    }
}

void fields(const Field& field, Trace& trace) {
    field("params", trace.params);
    field("shrunk", trace.isShrunk);
    field("cut", trace.isCut);
    field("groups", trace.groups, anAmount);
    field("traced_groups", trace.tracedGroups, anAmount);
    field("loaded_elements", trace.loadedElements, anAmount);
    field("atomics", trace.atomics, anAmount);
    field("wrong_result", trace.wrongResult, Prose, Sparse);
    field("printed", trace.printed, Sparse);
    field("failure", trace.failure, Prose, Sparse);
    field("errors", trace.errors, Sparse);
    field("accesses", trace.accesses);
    field("problems", trace.problems, Sparse);
    field("demands", trace.demands);
}

void fields(const Field& field, TraceStore& store) {
    field("request", store.request);
    field("traces", store.traces);
}

} // namespace stridescope
