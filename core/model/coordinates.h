#pragma once

#include "core/model/units.h"

#include <vector>

// Which work-group or work-item someone means.

namespace stridescope {

/// Takes "3" or "3,1". `name` is what a message calls the text. Throws InputError.
std::vector<std::int64_t> coordinatesIn(std::string_view text, const std::string& name);
/// Counts along x first. Throws InputError if they lie outside the extent.
std::int64_t numberOf(const std::vector<std::int64_t>& coordinates, const Extent& extent,
                      const std::string& name);

} // namespace stridescope
