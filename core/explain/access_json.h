#pragma once

#include "core/explain/access_text.h"
#include "core/formats/json.h"

// The parts that the JSON of a picture and that of a trace share.

namespace stridescope {

Json assumptionsJson(const Assumptions& assumed);
Json limitsJson(const LimitReport& report);

} // namespace stridescope
