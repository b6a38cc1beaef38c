#include "ui/chart/export.h"

#include "core/io/files.h"
#include "core/model/errors.h"
#include "ui/chart/chart_scene.h"
#include "ui/strings.h"

#include <QBuffer>
#include <QFileInfo>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace stridescope {
namespace {

/// In pixels at 96 to the inch: 8 by 5.25 inches, legible on a slide and across a page of A4.
constexpr QSize pageSize(768, 504);
constexpr int layoutDpi = 96;
constexpr int printDpi = 300;

void paintPage(const PlotSpec& spec, QPaintDevice& device, QSizeF size) {
    ChartScene scene(spec, pageSize, false);
    QPainter painter(&device);
    painter.setRenderHint(QPainter::Antialiasing);
    scene.render(&painter, {{0, 0}, size});
}

/// Qt's writers report success on a full disk, so they write to memory and we do the rest.
void writeThroughMemory(const QString& path, const std::function<void(QBuffer&)>& produce) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    produce(buffer);
    writeFile(path.toStdString(),
              {buffer.data().constData(), static_cast<std::size_t>(buffer.size())});
}

QString endingOf(const QString& path) {
    return QFileInfo(path).suffix().toLower();
}

} // namespace

QImage plotImage(const PlotSpec& spec) {
    QImage image(pageSize * printDpi / layoutDpi, QImage::Format_RGB32);
    paintPage(spec, image, image.size());
    const int dotsPerMetre = qRound(printDpi / 0.0254);
    image.setDotsPerMeterX(dotsPerMetre);
    image.setDotsPerMeterY(dotsPerMetre);
    return image;
}

void savePng(const QImage& image, const QString& path) {
    if (endingOf(path) != "png") {
        throw InputError(inQuotes(path.toStdString()) + " must end in .png.");
    }
    writeThroughMemory(path, [&](QBuffer& buffer) { image.save(&buffer, "PNG", 70); });
}

void exportPlot(const PlotSpec& spec, const QString& path) {
    if (endingOf(path) == "png") {
        savePng(plotImage(spec), path);
    } else if (endingOf(path) == "svg") {
        writeThroughMemory(path, [&](QBuffer& buffer) {
            QSvgGenerator svg;
            svg.setOutputDevice(&buffer);
            svg.setResolution(layoutDpi);
            svg.setSize(pageSize);
            svg.setViewBox(QRect({0, 0}, pageSize));
            // Some versions of Qt escape the title and some do not, so it holds no user's text.
            svg.setTitle("Stridescope plot");
            paintPage(spec, svg, pageSize);
        });
    } else if (endingOf(path) == "pdf") {
        writeThroughMemory(path, [&](QBuffer& buffer) {
            QPdfWriter pdf(&buffer);
            pdf.setResolution(layoutDpi);
            pdf.setPageSize(QPageSize(QSizeF(pageSize) / layoutDpi, QPageSize::Inch, {},
                                      QPageSize::ExactMatch));
            pdf.setPageMargins({0, 0, 0, 0});
            pdf.setTitle(qt(spec.title));
            pdf.setCreator("Stridescope");
            paintPage(spec, pdf, pageSize);
        });
    } else {
        throw InputError(inQuotes(path.toStdString()) + " must end in .png, .svg or .pdf.");
    }
}

} // namespace stridescope
