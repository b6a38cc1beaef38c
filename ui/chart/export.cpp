#include "ui/chart/export.h"

#include "core/model/errors.h"
#include "core/system/files.h"
#include "ui/chart/chart_scene.h"
#include "ui/state/strings.h"

#include <QBuffer>
#include <QFileInfo>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace stridescope {
namespace {

constexpr int printDpi = 300;

void paintPage(const Page& page, QPaintDevice& device, double scale = 1) {
    QPainter painter(&device);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(scale, scale);
    page.paint(painter);
}

QString endingOf(const QString& path) {
    return QFileInfo(path).suffix().toLower();
}

} // namespace

void writeThroughMemory(const QString& path, const std::function<void(QIODevice&)>& produce) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    produce(buffer);
    writeFile(path.toStdString(),
              {buffer.data().constData(), static_cast<std::size_t>(buffer.size())});
}

Page plotPage(const SharedPlot& spec) {
    return {spec->title, ChartScene(spec, pageSize, false).detachedPainter()};
}

QImage pageImage(const Page& page) {
    QImage image(pageSize * printDpi / layoutDpi, QImage::Format_RGB32);
    paintPage(page, image, 1.0 * printDpi / layoutDpi);
    const int dotsPerMetre = qRound(printDpi / 0.0254);
    image.setDotsPerMeterX(dotsPerMetre);
    image.setDotsPerMeterY(dotsPerMetre);
    return image;
}

void savePng(const QImage& image, const QString& path) {
    if (endingOf(path) != "png") {
        throw InputError(inQuotes(path.toStdString()) + " must end in .png.");
    }
    writeThroughMemory(path, [&](QIODevice& buffer) { image.save(&buffer, "PNG", 70); });
}

void exportPage(const Page& page, const QString& path) {
    if (endingOf(path) == "png") {
        savePng(pageImage(page), path);
    } else if (endingOf(path) == "svg") {
        writeThroughMemory(path, [&](QIODevice& buffer) {
            QSvgGenerator svg;
            svg.setOutputDevice(&buffer);
            svg.setResolution(layoutDpi);
            svg.setSize(pageSize);
            svg.setViewBox(QRect({0, 0}, pageSize));
            // Some versions of Qt escape the title and some do not, so it holds no user's text.
            svg.setTitle("Stridescope plot");
            paintPage(page, svg);
        });
    } else if (endingOf(path) == "pdf") {
        writeThroughMemory(path, [&](QIODevice& buffer) {
            QPdfWriter pdf(&buffer);
            pdf.setResolution(layoutDpi);
            pdf.setPageSize(QPageSize(QSizeF(pageSize) / layoutDpi, QPageSize::Inch, {},
                                      QPageSize::ExactMatch));
            pdf.setPageMargins({0, 0, 0, 0});
            pdf.setTitle(qt(page.title));
            pdf.setCreator("Stridescope");
            paintPage(page, pdf);
        });
    } else {
        throw InputError(inQuotes(path.toStdString()) + " must end in .png, .svg or .pdf.");
    }
}

} // namespace stridescope
