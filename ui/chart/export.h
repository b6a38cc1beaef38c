#pragma once

#include "ui/plot/plot_spec.h"

#include <QImage>

namespace stridescope {

/// The plot on white paper at 300 dpi.
QImage plotImage(const PlotSpec& spec);

/// Writes .png, .svg or .pdf, by the name's ending. Throws InputError or OutputError.
void exportPlot(const PlotSpec& spec, const QString& path);

/// Throws InputError for a name that does not end in .png, or OutputError.
void savePng(const QImage& image, const QString& path);

} // namespace stridescope
