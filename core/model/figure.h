#pragma once

#include "core/model/plot_options.h"
#include "core/model/record.h"

#include <map>
#include <memory>

// A figure is a plot made for a report or a slide: its runs, and every choice of how it looks.
namespace stridescope {

struct FigurePreset {
    const char* word;
    const char* title;
    std::int64_t width; ///< In pixels.
    std::int64_t height;
    double dpi;
    double typePoints;    ///< Of the axes' labels and the legend.
    bool showsSmallPrint; ///< The variation panel and the method.
};

inline constexpr std::array<FigurePreset, 4> figurePresets{{
    {"standard", "Standard", 2400, 1575, 300, 9, true},
    {"report", "Report", 1890, 1575, 300, 9, true},
    {"column", "Journal column", 1050, 1140, 300, 7, false},
    {"slide", "Slide (16:9)", 1920, 1080, 144, 15, false},
}};

/// Throws InputError.
const FigurePreset& figurePresetNamed(std::string_view word);

namespace limits {
constexpr std::int64_t fewestFigurePixels = 200;
constexpr std::int64_t mostFigurePixels = 8000;
constexpr double smallestTypePoints = 5;
constexpr double largestTypePoints = 30;
constexpr std::size_t mostArrowNotes = 20;
} // namespace limits

/// The choices that would suit any plot.
struct FigureLook {
    explicit FigureLook(const FigurePreset& from = figurePresets.front())
        : preset(&from), width(from.width), height(from.height),
          showsVariation(from.showsSmallPrint), showsMethod(from.showsSmallPrint) {}

    /// Replaces every choice but the colours.
    void usePreset(const FigurePreset& other);
    /// More pixels make a finer picture, not a larger one: it keeps the preset's area on paper.
    double dpi() const;
    /// Throws InputError for a size past the limits, or type too large for the page.
    void check() const;

    const FigurePreset* preset;
    std::int64_t width;
    std::int64_t height;
    /// Without one, the preset's is used, or a little less where the curves need the room.
    std::optional<double> typePoints;
    bool dark = false;
    bool showsParameters = true; ///< The line under the title.
    bool showsVariation;
    bool showsMethod;

    bool operator==(const FigureLook&) const = default;
};

/// A place in the plot's panel, from 0 at its left or its bottom to 1.
struct PanelPlace {
    double x = 0;
    double y = 0;

    bool operator==(const PanelPlace&) const = default;
};

/// The user's words, with an arrow to a point. They are drawn only where that point is.
struct ArrowNote {
    std::size_t run = 0;
    std::size_t point = 0;
    std::string text;
    std::optional<PanelPlace> place; ///< Of its middle. Without one, a free place is found.

    bool operator==(const ArrowNote&) const = default;
};

struct FigureSettings {
    FigureLook look{};
    PlotOptions plot;
    Viewport viewport;
    bool showsPrediction = false;
    std::string title;                ///< Empty for the usual one.
    std::map<int, std::string> names; ///< For the legend, by the keys of curves.
    bool buildsUp = false;            ///< Each page adds one curve.
    std::string xTitle;               ///< These two are also empty for the usual ones.
    std::string yTitle;
    std::vector<ArrowNote> notes;

    bool operator==(const FigureSettings&) const = default;
};

struct FigureRun {
    std::shared_ptr<const RunRecord> record;
    std::string label; ///< Tells it from a run that is otherwise the same.
    bool previous = false;
    std::vector<int> colours;

    bool operator==(const FigureRun&) const = default;
};

struct Figure {
    std::vector<FigureRun> runs; ///< At least one. They share an experiment and an x axis.
    std::size_t selected = 0;    ///< The run that decides the view, markers and findings.
    FigureSettings settings;
};

} // namespace stridescope
