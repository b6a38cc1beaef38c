#pragma once

#include "core/model/catalogue.h"
#include "core/model/figure.h"

namespace stridescope {

/// The settings and the whole of every run, so that the figure can be made again from this file
/// alone. Throws InputError for a figure too large to be read back.
std::string figureFileText(const Figure& figure);

/// Throws InputError, which names the place of the fault.
Figure parseFigure(std::string_view bytes, const Catalogue& catalogue);

} // namespace stridescope
