#pragma once

#include "core/explain/access_model.h"

// The access model in words and as JSON.

namespace stridescope {

/// "reads data" or "writes tile (local memory)"
std::string useText(const ArrayUse& use);
/// "4 sectors in 1 line, 100% used" or "2-way bank conflict"
std::string costText(const AccessCost& cost, Space space);
/// Says that it is a model, and what it assumes.
std::string assumptionsText(const Assumptions& assumed, Space space);
/// The same, and what it ignores.
std::string modelCaveat(const Assumptions& assumed, Space space);

/// "gap 8, size 1 GiB"
std::string parametersText(const AccessPicture& picture);

std::string explanationText(const AccessPicture& picture);
std::string explanationJson(const AccessPicture& picture);

} // namespace stridescope
