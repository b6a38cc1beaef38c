#pragma once

#include "core/model/catalogue.h"
#include "core/model/figure.h"

#include <filesystem>

namespace stridescope {

class Field;

constexpr const char* figureFormat = "stridescope-figure";

/// The settings and the whole of every run, so that the figure can be made again from this file
/// alone. Throws InputError for a figure too large to be read back.
std::string figureFileText(const Figure& figure);

/// These throw InputError, which names the place of the fault.
Figure figureFrom(const Field& root, const Catalogue& catalogue);
Figure parseFigure(std::string_view bytes, const Catalogue& catalogue);
Figure loadFigure(const std::filesystem::path& path, const Catalogue& catalogue);

/// Whether a file says that it is a figure, whatever else is wrong with it. Throws InputError for a
/// file that cannot be read.
bool isFigureText(std::string_view bytes);
bool isFigureFile(const std::filesystem::path& path);

} // namespace stridescope
