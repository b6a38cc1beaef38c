#pragma once

#include "ui/plot/plot_spec.h"

#include <QImage>

namespace stridescope {

/// In pixels at 96 to the inch: 8 by 5.25 inches, legible on a slide and across a page of A4.
constexpr QSize pageSize(768, 504);
constexpr int layoutDpi = 96;

/// Something to export. It paints itself on white, from the origin to `pageSize`, on any thread.
struct Page {
    std::string title;
    std::function<void(QPainter&)> paint;
};

/// Call it on the window's thread.
Page plotPage(const SharedPlot& spec);

/// At 300 dpi.
QImage pageImage(const Page& page);
/// Writes .png, .svg or .pdf, by the name's ending. Throws InputError or OutputError.
void exportPage(const Page& page, const QString& path);

/// Throws InputError for a name that does not end in .png, or OutputError.
void savePng(const QImage& image, const QString& path);
/// Qt's writers report success on a full disk, so they write to memory and this does the rest.
void writeThroughMemory(const QString& path, const std::function<void(QIODevice&)>& produce);

} // namespace stridescope
