#pragma once

#include "core/model/catalogue.h"
#include "core/model/figure.h"

#include <filesystem>

namespace stridescope {

/// The settings and the whole of every run, so that the figure can be made again from this file
/// alone. Throws InputError for a figure too large to be read back.
std::string figureFileText(const Figure& figure);

/// These throw InputError, which names the place of the fault.
Figure parseFigure(std::string_view bytes, const Catalogue& catalogue);
Figure loadFigure(const std::filesystem::path& path, const Catalogue& catalogue);

} // namespace stridescope
