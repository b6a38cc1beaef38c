#pragma once

#include "core/explain/comparison.h"
#include "core/text/tables.h"

namespace stridescope {

/// Two runs side by side, the same in the terminal, the window and a report.
struct ComparisonTable {
    std::vector<std::string> heading; ///< What A and B are.
    TextRows rows;                    ///< The first holds the headers.
    std::string summary;
    std::vector<std::string> notes;
};

/// Throws InputError where the runs cannot be compared.
ComparisonTable comparisonTable(const RunRecord& first, const RunRecord& second,
                                Naming naming = Naming::Window);
std::string comparisonJson(const Comparison& comparison);
std::string comparisonText(const ComparisonTable& table);

} // namespace stridescope
