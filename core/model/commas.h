#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace stridescope {

/// A typed list of numbers, in which a comma may part two values or set thousands apart.
struct CommaReading {
    std::string list;  ///< With only the commas that part values.
    std::string doubt; ///< A sentence on how it was read, where it could mean something else.
};

/// Commas set thousands apart before a group such as 048, and in a power of two up to `largest`
/// such as 16,384. All others part values, as does any comma with a blank after it.
CommaReading readCommas(std::string_view text, std::int64_t largest);

} // namespace stridescope
