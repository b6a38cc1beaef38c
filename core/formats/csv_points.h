#pragma once

#include "core/formats/csv_reader.h"
#include "core/formats/imported_runs.h"

// One row of a CSV file as a point, in our layout or in that of clmempatterns.

namespace stridescope {

struct ImportedPoint {
    std::string experiment;
    std::string device;
    /// Parameters that are the same throughout one run of the tool that wrote it.
    Values fixed;
    Point point;
};

class CsvHeader {
public:
    /// Nothing where the row is the header of neither layout. Throws RowError for one that lacks a
    /// column.
    static std::optional<CsvHeader> of(const CsvRow& row);

    /// `mark` is the decimal mark. Throws RowError.
    ImportedPoint read(const CsvRow& row, char mark, const Catalogue& catalogue) const;

private:
    std::vector<std::string> m_names; ///< As the file has them.
    std::vector<std::string> m_keys;
    bool m_ours = false;
};

} // namespace stridescope
