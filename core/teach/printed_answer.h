#pragma once

#include <string>
#include <string_view>

// What a program has printed, against what it should. Blanks and line ends do not matter, and a
// number with a point or an exponent may differ by 0.01%, or by one in its last digit.

namespace stridescope {

/// A sentence about the first difference, or nothing.
std::string printedDifference(std::string_view printed, std::string_view expected);
/// Whether these whole words are somewhere in it, in a row.
bool printsWords(std::string_view printed, std::string_view words);

} // namespace stridescope
