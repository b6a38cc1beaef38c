#pragma once

#include "core/model/record.h"

#include <QString>

namespace stridescope {

struct Report {
    std::string title = "Lab report";
    std::string author;
    std::vector<RunRecord> runs;
};

/// Writes a PDF on A4. Throws InputError or OutputError.
void writeReport(const Report& report, const QString& path);

} // namespace stridescope
