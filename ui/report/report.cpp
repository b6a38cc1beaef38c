#include "ui/report/report.h"

#include "core/model/errors.h"
#include "ui/chart/chart_style.h"
#include "ui/chart/figure_pages.h"
#include "ui/report/sections.h"
#include "ui/state/strings.h"

#include <QAbstractTextDocumentLayout>
#include <QDate>
#include <QPainter>
#include <QPdfWriter>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>

namespace stridescope {

namespace {

constexpr double footerHeight = 24;

/// Flows one section over as many pages as it needs. A gap after its heading takes the plot, which
/// is painted and not embedded, so that it stays a vector drawing.
class SectionPrinter {
public:
    SectionPrinter(QPdfWriter& pdf, QPainter& painter, bool dark)
        : m_pdf(pdf), m_painter(painter), m_style(dark),
          m_body(pdf.width(), pdf.height() - footerHeight) {}

    void print(const QString& heading, const Section& section, const QString& footer,
               const Task& task) {
        FigureSettings settings;
        settings.look.dark = m_style.dark;
        const Page plot = figurePages(*section.plot, settings, task).front();
        QTextDocument document;
        document.documentLayout()->setPaintDevice(&m_pdf);
        document.setDefaultFont(ChartStyle::font(12));
        // Without one, the top of a page's first line shows on the page before.
        document.setDocumentMargin(4);
        document.setPageSize(m_body);
        document.setHtml(heading);
        const int last = document.blockCount() - 1;
        const double plotTop =
            document.documentLayout()->blockBoundingRect(document.lastBlock()).bottom() + 8;
        const QSizeF plotSize = plot.format.layoutSize();
        const double scale = m_body.width() / plotSize.width();
        document.setHtml(heading + section.body);
        QTextBlockFormat gap;
        gap.setBottomMargin(plotSize.height() * scale + 20);
        QTextCursor(document.findBlockByNumber(last)).mergeBlockFormat(gap);

        for (int page = 0; page < document.pageCount(); ++page) {
            task.setProgress(1.0 * page / document.pageCount());
            if (m_pages++ > 0) {
                m_pdf.newPage();
            }
            if (m_style.dark) {
                // Past the margins, to the edge of the paper.
                m_painter.fillRect(QRectF({0, 0}, m_body).adjusted(-200, -200, 200, 200),
                                   m_style.paper);
            }
            paintText(document, page);
            if (page == 0) {
                m_painter.save();
                m_painter.translate(0, plotTop);
                m_painter.scale(scale, scale);
                plot.paint(m_painter);
                m_painter.restore();
            }
            paintFooter(footer);
        }
    }

private:
    void paintText(const QTextDocument& document, int page) {
        QAbstractTextDocumentLayout::PaintContext context;
        context.clip = QRectF({0, page * m_body.height()}, m_body);
        // Whatever the window's theme.
        context.palette.setColor(QPalette::Text, m_style.ink);
        m_painter.save();
        m_painter.translate(-context.clip.topLeft());
        m_painter.setClipRect(context.clip);
        document.documentLayout()->draw(&m_painter, context);
        m_painter.restore();
    }

    void paintFooter(const QString& text) {
        const QRectF strip(0, m_body.height(), m_body.width(), footerHeight);
        m_painter.setFont(ChartStyle::font(10));
        m_painter.setPen(m_style.softInk);
        m_painter.drawText(
            strip, Qt::AlignLeft | Qt::AlignBottom,
            m_painter.fontMetrics().elidedText(text, Qt::ElideRight, qRound(strip.width()) - 40));
        m_painter.drawText(strip, Qt::AlignRight | Qt::AlignBottom, QString::number(m_pages));
    }

    QPdfWriter& m_pdf;
    QPainter& m_painter;
    ChartStyle m_style;
    QSizeF m_body;
    int m_pages = 0;
};

} // namespace

void writeReport(const Report& report, const QString& path, const Task& task) {
    if (!path.endsWith(".pdf", Qt::CaseInsensitive)) {
        throw InputError(inQuotes(path.toStdString()) + " must end in .pdf.");
    }
    if (report.runs.empty()) {
        throw InputError("A report needs at least one run.");
    }
    const QString title = qt(report.title).left(200);
    const QString byline = (report.author.empty() ? "" : qt(report.author).left(200) + ", ") +
                           QDate::currentDate().toString(Qt::ISODate);
    const std::vector<Section> sections = sectionsOf(report, task.part(0, 0.2));
    writeThroughMemory(path, [&](QIODevice& buffer) {
        QPdfWriter pdf(&buffer);
        pdf.setResolution(layoutDpi);
        pdf.setPageSize(QPageSize(QPageSize::A4));
        pdf.setPageMargins({20, 18, 20, 14}, QPageLayout::Millimeter);
        pdf.setTitle(title);
        pdf.setCreator("Stridescope");
        QPainter painter(&pdf);
        painter.setRenderHint(QPainter::Antialiasing);
        SectionPrinter printer(pdf, painter, report.dark);
        QString top = "<h1>" + title.toHtmlEscaped() + "</h1><p>" + byline.toHtmlEscaped() + "</p>";
        const double share = 0.8 / static_cast<double>(sections.size());
        double done = 0.2;
        for (const Section& section : sections) {
            printer.print(std::exchange(top, {}) + section.heading, section, title,
                          task.part(done, done + share));
            done += share;
        }
        task.setProgress(1);
    });
}

} // namespace stridescope
