#include "ui/report/report.h"

#include "core/model/errors.h"
#include "ui/chart/chart_style.h"
#include "ui/chart/figure_pages.h"
#include "ui/report/page_breaks.h"
#include "ui/report/plot_objects.h"
#include "ui/report/sections.h"
#include "ui/state/strings.h"

#include <QAbstractTextDocumentLayout>
#include <QDate>
#include <QPainter>
#include <QPdfWriter>
#include <QTextDocument>

namespace stridescope {

namespace {

constexpr double footerHeight = 24;

QString htmlOf(const Report& report, const SharedCatalogue& catalogue, PlotObjects& plots,
               const Task& task) {
    const QString byline = (report.author.empty() ? "" : qt(report.author).left(200) + ", ") +
                           QDate::currentDate().toString(Qt::ISODate);
    QString text = "<h1>" + qt(report.title).left(200).toHtmlEscaped() + "</h1><p>" +
                   byline.toHtmlEscaped() + "</p>" + ownWords(report.text);
    int number = 0;
    Listings listings;
    for (const std::vector<Section>& sections :
         {lessonSections(report), exerciseSections(report, listings),
          figureSections(report, catalogue), runSections(report, listings, task)}) {
        for (const Section& section : sections) {
            text += QString("<h2>%1. ").arg(++number) + section.title + "</h2>";
            for (const Passage& passage : section.passages) {
                text += passage.text;
                if (passage.plot) {
                    FigureSettings settings = passage.settings;
                    settings.look.dark = report.dark;
                    settings.buildsUp = false;
                    text += plots.add(figurePages(*passage.plot, settings, task).front());
                }
            }
        }
    }
    if (number == 0 && trimmed(report.text).empty()) {
        throw InputError("A report needs at least one run, lesson, exercise or figure.");
    }
    return text;
}

void paintPage(QPainter& painter, const QTextDocument& document, int page, const ChartStyle& style,
               const QString& footer) {
    const QSizeF body = document.pageSize();
    if (style.dark) {
        // Past the margins, to the edge of the paper.
        painter.fillRect(QRectF({0, 0}, body).adjusted(-200, -200, 200, 200), style.paper);
    }
    QAbstractTextDocumentLayout::PaintContext context;
    context.clip = QRectF({0, page * body.height()}, body);
    // Whatever the window's theme.
    context.palette.setColor(QPalette::Text, style.ink);
    painter.save();
    painter.translate(-context.clip.topLeft());
    painter.setClipRect(context.clip);
    document.documentLayout()->draw(&painter, context);
    painter.restore();

    const QRectF strip(0, body.height(), body.width(), footerHeight);
    painter.setFont(ChartStyle::font(10));
    painter.setPen(style.softInk);
    painter.drawText(
        strip, Qt::AlignLeft | Qt::AlignBottom,
        painter.fontMetrics().elidedText(footer, Qt::ElideRight, qRound(strip.width()) - 40));
    painter.drawText(strip, Qt::AlignRight | Qt::AlignBottom, QString::number(page + 1));
}

} // namespace

void writeReport(const Report& report, const SharedCatalogue& catalogue, const QString& path,
                 const Task& task) {
    if (!path.endsWith(".pdf", Qt::CaseInsensitive)) {
        throw InputError(inQuotes(path.toStdString()) + " must end in .pdf.");
    }
    writeThroughMemory(path, [&](QIODevice& buffer) {
        QPdfWriter pdf(&buffer);
        pdf.setResolution(layoutDpi);
        pdf.setPageSize(QPageSize(QPageSize::A4));
        pdf.setPageMargins({20, 18, 20, 14}, QPageLayout::Millimeter);
        pdf.setTitle(qt(report.title).left(200));
        pdf.setCreator("Stridescope");
        const QSizeF body(pdf.width(), pdf.height() - footerHeight);
        PlotObjects plots({body.width() - 8, body.height() * 0.7});
        QTextDocument document;
        document.documentLayout()->setPaintDevice(&pdf);
        document.documentLayout()->registerHandler(QTextFormat::ImageObject, &plots);
        document.setDefaultFont(ChartStyle::font(12));
        // Without one, the top of a page's first line shows on the page before.
        document.setDocumentMargin(4);
        document.setPageSize(body);
        document.setHtml(htmlOf(report, catalogue, plots, task.part(0, 0.2)));
        choosePageBreaks(document);

        QPainter painter(&pdf);
        painter.setRenderHint(QPainter::Antialiasing);
        const QString footer =
            qt(report.author.empty() ? report.title : report.author + ", " + report.title)
                .left(400);
        for (int page = 0; page < document.pageCount(); ++page) {
            task.setProgress(0.2 + 0.8 * page / document.pageCount());
            if (page > 0) {
                pdf.newPage();
            }
            paintPage(painter, document, page, ChartStyle(report.dark), footer);
        }
        task.setProgress(1);
    });
}

} // namespace stridescope
