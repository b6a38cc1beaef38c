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

void writeSvg(const Page& page, QIODevice& buffer) {
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(layoutDpi);
    svg.setSize((page.format.inches() * layoutDpi).toSize());
    svg.setViewBox(QRectF({0, 0}, page.format.layoutSize()));
    // Some versions of Qt escape the title and some do not, so it holds no user's text.
    svg.setTitle("Stridescope plot");
    QPainter painter(&svg);
    page.paintAt(painter, {}, 1);
}

void writePdf(const std::vector<Page>& pages, QIODevice& buffer) {
    const PageFormat& format = pages.front().format;
    QPdfWriter pdf(&buffer);
    pdf.setResolution(layoutDpi);
    pdf.setPageSize(QPageSize(format.inches(), QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({0, 0, 0, 0});
    pdf.setTitle(qt(pages.front().title));
    pdf.setCreator("Stridescope");
    QPainter painter(&pdf);
    for (const Page& page : pages) {
        if (&page != &pages.front()) {
            pdf.newPage();
        }
        page.paintAt(painter, {}, format.pixelsPerUnit * layoutDpi / format.dpi);
    }
}

void writePng(const QImage& image, QIODevice& buffer) {
    image.save(&buffer, "PNG", 70);
}

QString endingOf(const QString& path) {
    return QFileInfo(path).suffix().toLower();
}

} // namespace

void Page::paintAt(QPainter& painter, QPointF origin, double scale) const {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(origin);
    painter.scale(scale, scale);
    paint(painter);
    painter.restore();
}

void writeThroughMemory(const QString& path, const std::function<void(QIODevice&)>& produce) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    produce(buffer);
    writeFile(path.toStdString(),
              {buffer.data().constData(), static_cast<std::size_t>(buffer.size())});
}

Page plotPage(const SharedPlot& spec, const PageFormat& format, bool dark) {
    return {spec->title, ChartScene(spec, format.layoutSize(), dark).detachedPainter(), format};
}

QImage pageImage(const Page& page) {
    QImage image(page.format.pixels, QImage::Format_RGB32);
    QPainter painter(&image);
    page.paintAt(painter, {}, page.format.pixelsPerUnit);
    painter.end();
    const int dotsPerMetre = qRound(page.format.dpi / 0.0254);
    image.setDotsPerMeterX(dotsPerMetre);
    image.setDotsPerMeterY(dotsPerMetre);
    return image;
}

void savePng(const QImage& image, const QString& path) {
    if (endingOf(path) != "png") {
        throw InputError(inQuotes(path.toStdString()) + " must end in .png.");
    }
    writeThroughMemory(path, [&](QIODevice& buffer) { writePng(image, buffer); });
}

void exportPages(const std::vector<Page>& pages, const QString& path, const Task& task) {
    const QString ending = endingOf(path);
    if (ending != "png" && ending != "svg" && ending != "pdf") {
        throw InputError(inQuotes(path.toStdString()) + " must end in .png, .svg or .pdf.");
    }
    const std::size_t files = ending == "pdf" ? 1 : pages.size();
    for (std::size_t i = 0; i < files; ++i) {
        const QString step = i + 1 < files ? QString::asprintf("-step-%02zu", i + 1) : "";
        const QString name = QString(path).insert(path.size() - ending.size() - 1, step);
        writeThroughMemory(name, [&](QIODevice& buffer) {
            if (ending == "pdf") {
                writePdf(pages, buffer);
            } else if (ending == "svg") {
                writeSvg(pages[i], buffer);
            } else {
                writePng(pageImage(pages[i]), buffer);
            }
            // The last moment at which Cancel can leave this file alone.
            task.setProgress((static_cast<double>(i) + 0.9) / static_cast<double>(files));
        });
    }
}

} // namespace stridescope
