#include "ui/why/picture_painter.h"

#include "core/explain/access_text.h"
#include "core/explain/cpu_text.h"
#include "core/model/units.h"
#include "core/model/work.h"
#include "ui/chart/chart_style.h"
#include "ui/state/strings.h"
#include "ui/why/memory_grid.h"

#include <fmt/format.h>

#include <QPainter>

namespace stridescope {

namespace {

constexpr double margin = 8;
constexpr int smallPixels = 11;

/// Fills a page from the top and from the bottom; the map of memory gets what is left.
class PicturePainter {
public:
    PicturePainter(QPainter& painter, QSizeF size, const AccessPicture& picture,
                   std::size_t request, bool dark)
        : m_painter(painter), m_picture(picture), m_index(request),
          m_request(picture.requests.at(request)), m_grid(gridOf(picture, request)), m_style(dark),
          m_free(QRectF({0, 0}, size).adjusted(margin, margin, -margin, -margin)),
          m_local(m_request.use.space == Space::Local) {
        painter.fillRect(QRectF({0, 0}, size), m_style.paper);
    }

    void paint(Detail detail) {
        if (detail == Detail::Export) {
            paintTitle();
        }
        addText(requestTitle(m_picture, m_index), ChartStyle::font(13, true), m_style.ink, true);
        paintFigures();
        addText(assumptionsText(m_picture, m_request.use.space) +
                    (detail == Detail::Projector ? "" : " " + joined(m_picture.remarks, " ")),
                ChartStyle::font(smallPixels), m_style.softInk, false);
        if (detail == Detail::Export) {
            paintUses();
        }
        if (m_picture.core) {
            paintSets(*m_picture.core);
        }
        m_free.adjust(0, 0, 0, -42);
        paintLegend(paintGrid() + 7);
    }

private:
    void addText(const std::string& prose, const QFont& font, const QColor& colour, bool atTop) {
        const QString text = qt(prose);
        m_painter.setFont(font);
        m_painter.setPen(colour);
        const double height =
            m_painter.boundingRect(QRectF(0, 0, m_free.width(), 1000), Qt::TextWordWrap, text)
                .height();
        m_painter.drawText(QRectF(m_free.left(), atTop ? m_free.top() : m_free.bottom() - height,
                                  m_free.width(), height),
                           Qt::TextWordWrap | Qt::TextDontClip, text);
        m_free.adjust(0, atTop ? height + 3 : 0, 0, atTop ? 0 : -height - 3);
    }

    void label(const QRectF& rect, int alignment, const QString& text, int pixels = smallPixels) {
        m_painter.setFont(ChartStyle::font(pixels));
        m_painter.setPen(m_style.softInk);
        m_painter.drawText(rect, alignment | Qt::AlignVCenter | Qt::TextDontClip, text);
    }

    void paintTitle() {
        addText(m_picture.labels.title + ": a model of the accesses", ChartStyle::font(16, true),
                m_style.ink, true);
        addText(parametersText(m_picture), ChartStyle::font(12), m_style.softInk, true);
    }

    void paintFigures() {
        const AccessCost& cost = m_request.cost;
        const auto plain = [](double number) { return fmt::format("{:.3g}", number); };
        const auto counted = [&](const std::string& noun, double count) {
            return std::pair(noun + (count == 1 ? "" : "s"), plain(count));
        };
        Keyed<std::string> figures{
            m_picture.onCpu ? counted("line", cost.lines) : counted("sector", cost.sectors),
            m_picture.onCpu ? counted("page", cost.pages) : counted("line", cost.lines),
            {"used now", plain(100 * cost.usedShare) + "%"},
            {"never used", plain(100 * cost.neverUsedShare) + "%"}};
        if (m_picture.line > 0) {
            figures.erase("never used");
        }
        if (m_local) {
            const std::vector<std::int64_t> loads =
                bankLoads(m_request, m_picture.assumptions.banks).front();
            figures = {{cost.conflictDegree == 1 ? "no conflict" : "bank conflict",
                        fmt::format("{}-way", cost.conflictDegree)},
                       {"banks in use",
                        fmt::format("{} of {}", std::ssize(loads) - std::ranges::count(loads, 0),
                                    loads.size())}};
        }
        QRectF tile(m_free.left(), m_free.top(),
                    std::min(m_free.width() / static_cast<double>(figures.size()), 150.0), 26);
        for (const auto& [name, figure] : figures) {
            m_painter.setFont(ChartStyle::font(tile.width() < 76 ? 16 : 19, true));
            m_painter.setPen(m_style.ink);
            m_painter.drawText(tile, Qt::AlignLeft | Qt::AlignVCenter, qt(figure));
            label({tile.left(), tile.bottom(), tile.width(), 13}, Qt::AlignLeft, qt(name));
            tile.translate(tile.width(), 0);
        }
        m_free.setTop(m_free.top() + 46);
    }

    void paintUses() {
        const std::vector<ArrayUse> uses = m_picture.uses();
        for (auto use = uses.rbegin(); use != uses.rend() && uses.size() > 1; ++use) {
            addText(useText(*use) + ": " + costText(m_picture, m_picture.costOf(*use), use->space),
                    ChartStyle::font(smallPixels),
                    *use == m_request.use ? m_style.ink : m_style.softInk, false);
        }
    }

    /// One bar for each set of the cache, under a line at what a set holds.
    void paintSets(const CoreCounts& counts) {
        const SetLoads& cache = counts.shownCache();
        addText("One ⟦work-item⟧ in the " + setLoadsText(counts, cache) +
                    (counts.cause == CpuCause::Tlb ? " " + tlbText(counts) : ""),
                ChartStyle::font(smallPixels), m_style.ink, false);
        const double height = std::clamp(m_free.height() / 9, 16.0, 44.0);
        const QRectF plot(m_free.left(), m_free.bottom() - height, m_free.width() - 48, height);
        const double perLine = height / amount(std::max(cache.fullest(), cache.ways));
        const double pitch = plot.width() / amount(std::ssize(cache.lines));
        const double full = plot.bottom() - amount(cache.ways) * perLine;
        m_painter.fillRect(QRectF(QPointF(plot.left(), full), plot.bottomRight()), m_style.grid);
        double left = plot.left();
        for (const std::int64_t lines : cache.lines) {
            const double top = plot.bottom() - amount(lines) * perLine;
            const double width = std::max(pitch - 1, 2.0);
            m_painter.fillRect(QRectF(left, top, width, plot.bottom() - top),
                               lines > cache.ways ? QColor(QRgb{0xD55E00}) : m_style.colourOf({}));
            left += pitch;
        }
        m_painter.fillRect(QRectF(plot.left(), full, plot.width(), 1), m_style.softInk);
        label({plot.right() + 4, std::min(full, plot.bottom() - 6) - 6, 44, 12}, Qt::AlignLeft,
              QString("%1 lines").arg(cache.ways), 10);
        m_free.setBottom(plot.top() - 6);
    }

    QColor laneColour(std::int64_t lane) const {
        const double place = static_cast<double>(lane) /
                             static_cast<double>(std::max<std::int64_t>(m_picture.lanes - 1, 1));
        // Neither end of the scale may fade into the paper.
        return ChartStyle::heat(m_style.dark ? 0.25 + 0.75 * place : 0.9 * place);
    }

    QColor wasteColour() const { return {m_style.dark ? QRgb{0x7A4526} : QRgb{0xFBCFB0}}; }
    QColor laterColour() const { return {m_style.dark ? QRgb{0x2F5170} : QRgb{0xC3DFF5}}; }
    QColor earlierColour() const { return {m_style.dark ? QRgb{0x5C616A} : QRgb{0xB9BDC4}}; }

    void paintRow(const MemoryGrid::Row& row, const QRectF& rect, double pitch) {
        const double width = rect.width() / static_cast<double>(m_grid.wordsPerRow);
        for (std::int64_t i = 0; i < m_grid.wordsPerRow; ++i) {
            const MemoryGrid::Cell& cell = row.words[i];
            const bool startsSector = i % m_grid.wordsPerSector == 0 && !m_local;
            const QRectF box(rect.left() + static_cast<double>(i) * width, rect.top(), width,
                             rect.height());
            const QRectF inner = box.adjusted(startsSector ? 2 : 0.6, 0, 0, 0);
            m_painter.fillRect(inner, cell.lane >= 0   ? laneColour(cell.lane)
                                      : cell.neverUsed ? wasteColour()
                                      : cell.earlier   ? earlierColour()
                                      : cell.fetched   ? laterColour()
                                                       : m_style.grid);
            const bool startsLane =
                cell.lane >= 0 && (i == 0 || row.words[i - 1].lane != cell.lane);
            if (startsLane && width >= 13 && pitch >= 9) {
                m_painter.setFont(ChartStyle::font(pitch >= 14 && width >= 16 ? 10 : 8));
                m_painter.setPen(qGray(laneColour(cell.lane).rgb()) > 140 ? Qt::black : Qt::white);
                m_painter.drawText(inner, Qt::AlignCenter | Qt::TextDontClip,
                                   QString::number(cell.lane));
            }
        }
    }

    std::int64_t pageOf(const MemoryGrid::Row& row) const {
        return row.line * m_picture.assumptions.lineBytes / pageBytes;
    }

    /// Gives its lower edge.
    double paintGrid() {
        const QFontMetricsF metrics(ChartStyle::font(10));
        const double left =
            m_free.left() +
            std::max(metrics.horizontalAdvance(QString::number(m_grid.rows.back().line)), 22.0) + 4;
        const double pageColumn =
            m_picture.onCpu
                ? std::max(metrics.horizontalAdvance(QString::number(pageOf(m_grid.rows.back()))),
                           24.0) +
                      4
                : 0;
        const double width = m_free.right() - left - pageColumn;
        label({left + width + 4, m_free.top(), pageColumn, 12}, Qt::AlignLeft,
              m_picture.onCpu ? "page" : "", 10);
        const Assumptions& assumed = m_picture.assumptions;
        label({m_free.left(), m_free.top(), left - m_free.left() - 4, 12}, Qt::AlignRight,
              m_local ? "row" : "line", 10);
        label({left + 2, m_free.top(), width, 12}, Qt::AlignLeft,
              qt(m_local ? fmt::format("one column for each of the {} banks", assumed.banks)
                         : fmt::format("{} bytes per row, 4 bytes per cell", assumed.lineBytes)),
              10);
        double top = m_free.top() + 15;
        const double pitch = std::clamp(
            (m_free.bottom() - top) / static_cast<double>(m_grid.rows.size()), 0.5, 24.0);
        const auto labelEvery = static_cast<std::size_t>(std::ceil(11 / pitch));
        for (std::size_t i = 0; i < m_grid.rows.size(); ++i, top += pitch) {
            // Lines that are not neighbours in memory stand further apart.
            const bool joins =
                i + 1 < m_grid.rows.size() && m_grid.rows[i + 1].line == m_grid.rows[i].line + 1;
            const QRectF rect(left, top, width,
                              pitch - (joins ? std::min(1.0, pitch / 8) : pitch / 4));
            paintRow(m_grid.rows[i], rect, pitch);
            if (m_picture.onCpu &&
                (i == 0 || pageOf(m_grid.rows[i]) != pageOf(m_grid.rows[i - 1]))) {
                m_painter.fillRect(QRectF(left, top - 1.5, m_free.right() - left, 1),
                                   m_style.softInk);
                label({left + width + 4, top, pageColumn, rect.height()}, Qt::AlignLeft,
                      pitch >= 9 || i % labelEvery == 0 ? QString::number(pageOf(m_grid.rows[i]))
                                                        : "",
                      10);
            }
            if (i % labelEvery == 0) {
                label({m_free.left(), top, left - m_free.left() - 4, rect.height()}, Qt::AlignRight,
                      QString::number(m_grid.rows[i].line), 10);
            }
        }
        return top;
    }

    void paintLegend(double top) {
        const QFontMetricsF metrics(ChartStyle::font(smallPixels));
        double x = m_free.left();
        const auto say = [&](const QString& text) {
            label({x, top, 1, 12}, Qt::AlignLeft, text);
            x += metrics.horizontalAdvance(text) + 5;
        };
        say(m_picture.onCpu ? "access 0" : qt("⟦work-item⟧ 0"));
        const double step = 64.0 / static_cast<double>(m_picture.lanes);
        for (std::int64_t lane = 0; lane < m_picture.lanes; ++lane, x += step) {
            m_painter.fillRect(QRectF(x, top + 1, step + 0.4, 10), laneColour(lane));
        }
        x += 5;
        say(QString::number(m_picture.lanes - 1) + " ");
        const auto swatch = [&](const QColor& colour, const QString& text) {
            m_painter.fillRect(QRectF(x, top + 1, 12, 10), colour);
            x += 16;
            say(text + " ");
        };
        swatch(m_style.grid, m_local ? "not used" : "not fetched");
        x = m_free.left();
        top += 17;
        if (!m_local && m_picture.line > 0) {
            swatch(laterColour(), "fetched, but not used now");
        } else if (!m_local) {
            swatch(wasteColour(), "never used");
            swatch(laterColour(), "used later");
        }
        swatch(earlierColour(), "used earlier");
    }

    QPainter& m_painter;
    const AccessPicture& m_picture;
    std::size_t m_index;
    const MemoryRequest& m_request;
    MemoryGrid m_grid;
    ChartStyle m_style;
    QRectF m_free;
    bool m_local;
};

} // namespace

void paintPicture(QPainter& painter, QSizeF size, const AccessPicture& picture, std::size_t request,
                  bool dark, Detail detail) {
    PicturePainter(painter, size, picture, request, dark).paint(detail);
}

std::string requestTitle(const AccessPicture& picture, std::size_t request) {
    const MemoryRequest& own = picture.requests.at(request);
    const bool one = own.accesses.size() == 1;
    if (picture.onCpu) {
        return fmt::format("Part {} of {}: one core {} {}", request + 1, picture.requests.size(),
                           own.use.writes ? "writes" : "reads", inQuotes(own.use.array));
    }
    return fmt::format("{} {} of {}: {} ⟦work-item⟧{} {}{} {}",
                       picture.line > 0 ? "Example" : "Access", request + 1,
                       picture.requests.size(), own.accesses.size(), one ? "" : "s",
                       own.use.writes ? "write" : "read", one ? "s" : "", inQuotes(own.use.array));
}

std::vector<Page> picturePages(const AccessPicture& picture) {
    const auto shared = std::make_shared<AccessPicture>(picture);
    std::vector<Page> pages;
    for (std::size_t request = 0; request < picture.requests.size(); ++request) {
        pages.push_back({inTerms(requestTitle(picture, request), chosenTerms()),
                         [shared, request](QPainter& painter) {
                             paintPicture(painter, pageSize, *shared, request, false,
                                          Detail::Export);
                         }});
    }
    return pages;
}

} // namespace stridescope
