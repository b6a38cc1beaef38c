#pragma once

#include "ui/plot/plot_builder.h"
#include "ui/state/task_model.h"

#include <QString>

namespace stridescope {

struct Report {
    std::string title = "Lab report";
    std::string author;
    std::vector<PlotSource> runs;
    bool dark = false;
};

/// Writes a PDF on A4. Throws InputError, OutputError or Stopped, and then writes nothing.
void writeReport(const Report& report, const QString& path, const Task& task = {});

} // namespace stridescope
