#pragma once

#include "core/model/catalogue.h"

namespace stridescope {

/// The runs in the saved terminal output of clmempatterns or FPGAMemBench, or of our commands of
/// those names. There are none where the text holds no such result. Throws InputError.
std::vector<RunRecord> importPrinted(std::string_view text, const Catalogue& catalogue);

} // namespace stridescope
