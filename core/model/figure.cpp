#include "core/model/figure.h"

#include "core/model/strings.h"

#include <fmt/ranges.h>

#include <cmath>

namespace stridescope {

const FigurePreset& figurePresetNamed(std::string_view word) {
    for (const FigurePreset& preset : figurePresets) {
        if (lowerCase(word) == preset.word) {
            return preset;
        }
    }
    throw InputError(fmt::format("There is no preset {}. The presets are {}.", inQuotes(word),
                                 fmt::join(listOf(figurePresets, &FigurePreset::word), ", ")));
}

void FigureLook::usePreset(const FigurePreset& other) {
    FigureLook look(other);
    look.dark = dark;
    *this = look;
}

double FigureLook::dpi() const {
    return preset->dpi * std::sqrt(static_cast<double>(width * height) /
                                   static_cast<double>(preset->width * preset->height));
}

void FigureLook::check() const {
    const auto [shorter, longer] = std::minmax(width, height);
    if (shorter < limits::fewestFigurePixels || longer > limits::mostFigurePixels) {
        throw InputError(
            fmt::format("A figure's width and height must each be from {} to {} pixels.",
                        limits::fewestFigurePixels, limits::mostFigurePixels));
    }
    if (longer > 3 * shorter) {
        throw InputError("A figure's longer side can be at most three times its shorter side.");
    }
    if (!typePoints) {
        return;
    }
    // Titles, axes and a usable plot need a page of about 28 by 20 times the type size.
    const double fitting =
        std::min(static_cast<double>(width) / 28, static_cast<double>(height) / 20) / dpi() * 72;
    const double largest =
        std::clamp(std::floor(fitting), preset->typePoints, limits::largestTypePoints);
    if (std::isnan(*typePoints) || *typePoints < limits::smallestTypePoints ||
        *typePoints > largest) {
        throw InputError(fmt::format("For a figure of this size, the text size must be from {} to "
                                     "{} points.",
                                     limits::smallestTypePoints, largest));
    }
}

} // namespace stridescope
