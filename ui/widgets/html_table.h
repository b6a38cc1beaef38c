#pragma once

#include <QString>

#include <span>
#include <string>
#include <vector>

namespace stridescope {

/// The first row holds the headers. A column that is empty below its header is left out.
/// With `shares`, each column has that part of the width.
QString htmlTable(std::span<const std::vector<std::string>> rows, int pixels = 12,
                  std::span<const double> shares = {});
/// The same with a column for each row, which suits a few rows of many figures.
QString turnedHtmlTable(std::span<const std::vector<std::string>> rows, int pixels = 12);

} // namespace stridescope
