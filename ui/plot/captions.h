#pragma once

#include "ui/plot/plot_builder.h"

// The words that let a plot stand alone.
namespace stridescope {

struct Captions {
    std::string title;
    std::string subtitle;           ///< What all the sources have in common.
    std::vector<std::string> names; ///< For each source, what sets it apart. May be empty.
};

Captions captionsFor(const std::vector<PlotSource>& sources, std::size_t lead);

/// The flags that every measured point has. A note says them once, instead of a mark on each.
std::vector<std::string> commonFlags(const std::vector<PlotSource>& sources);
/// The method, flags, points without a figure, and remarks. `spread` says how spread is drawn.
std::vector<std::string> notesFor(const std::vector<PlotSource>& sources,
                                  const std::string& spread);

/// All of a point's figures, for a tooltip.
std::string pointText(const RunRecord& record, const Point& point);

} // namespace stridescope
