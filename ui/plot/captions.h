#pragma once

#include "ui/plot/plot_builder.h"

// The words that let a plot stand alone.
namespace stridescope {

struct Captions {
    std::string title;
    std::string subtitle;           ///< What all the sources have in common.
    std::vector<std::string> names; ///< For each source, what sets it apart. May be empty.
};

Captions captionsFor(const std::vector<PlotSource>& sources, std::size_t selected);

/// How a plot shows its flags: with letters only where nothing simpler would do.
struct FlagKey {
    std::vector<Flag> lettered;
    std::string note;
};
/// With `hollow`, flagged points are drawn as outlines, which is enough for a single flag.
FlagKey flagKey(const std::vector<PlotSource>& sources, bool hollow);

/// `spread` says how the spread is drawn. Empty where no source has samples.
std::string methodFor(const std::vector<PlotSource>& sources, const std::string& spread);

/// The flags, points without a figure, and remarks.
std::vector<std::string> notesFor(const std::vector<PlotSource>& sources, const FlagKey& key);

/// All of a point's figures, for a tooltip.
std::string pointText(const RunRecord& record, const Point& point);

} // namespace stridescope
