#pragma once

#include "core/explain/access_text.h"
#include "core/formats/trace_json.h"

// The part that the JSON of a picture and that of a trace share.

namespace stridescope {

Json limitsJson(const LimitReport& report);

} // namespace stridescope
