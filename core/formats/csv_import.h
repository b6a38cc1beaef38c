#pragma once

#include "core/model/catalogue.h"

namespace stridescope {

/// The runs in one of our CSV files or one of clmempatterns', as people save them. Where there are
/// several, each is named after its first line. There are none where no line is such a header.
/// Throws InputError with the line and the cause.
std::vector<RunRecord> importCsv(std::string_view text, const Catalogue& catalogue);

} // namespace stridescope
