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

Json limitsJson(const LimitReport& report);
Json accessesJson(const std::vector<TracedAccess>& accesses, const Assumptions& assumed,
                  Terms terms);

} // namespace stridescope
