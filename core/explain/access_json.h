#pragma once

#include "core/explain/access_text.h"
#include "core/formats/json.h"
#include "core/model/terms.h"

// The part that the JSON of a picture and that of a trace share.

namespace stridescope {

inline void fields(const Field& field, Assumptions& assumed) {
    field("lanes", assumed.lanes);
    field("sector_bytes", assumed.sectorBytes);
    field("line_bytes", assumed.lineBytes);
    field("banks", assumed.banks);
}

inline void fields(const Field& field, Summary& summary) {
    field("active_lanes", summary.activeLanes, aFigure);
    field("registers", summary.registers, anAmount);
    field("registers_estimated", summary.areRegistersEstimated);
    field("occupancy", summary.occupancy, aFigure);
    field("occupancy_limit", summary.occupancyLimit, occupancyWords);
    field("instructions", summary.instructions, aFigure);
    field("flops", summary.flops, aFigure);
    field("requested_bytes", summary.requestedBytes, aFigure);
    field("l2_bytes", summary.cacheBytes, aFigure);
    field("memory_bytes", summary.memoryBytes, aFigure);
    field("from_sample", summary.isFromSample);
}

Json limitsJson(const LimitReport& report);
Json accessesJson(const std::vector<TracedAccess>& accesses, const Assumptions& assumed,
                  Terms terms);

} // namespace stridescope
