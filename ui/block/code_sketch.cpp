#include "ui/block/code_sketch.h"

#include "core/model/lists.h"
#include "core/trace/step_text.h"
#include "ui/state/strings.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

constexpr int codePixels = 13;
constexpr double rowHeight = 17;

/// "0–3", or "5 warps" where they are not neighbours.
QString warpsAt(const Moment& moment, const Location& at) {
    std::vector<std::ptrdiff_t> all;
    for (const WarpState& warp : moment.warps) {
        if (warp.at == at && (warp.ended != warp.lanes || warp.hasJustRun)) {
            all.push_back(&warp - moment.warps.data());
        }
    }
    return all.empty()       ? ""
           : all.size() == 1 ? QString::number(all.front())
           : all.back() - all.front() + 1 == std::ssize(all)
               ? QString("%1–%2").arg(all.front()).arg(all.back())
               : QString("%1,…").arg(all.front());
}

/// The letters of the shown problem's deeds on this line.
QString deedsAt(const PlacedProblem* placed, const Location& at) {
    QString text;
    for (std::size_t i = 0; placed && i < placed->problem.deeds.size(); ++i) {
        if (const Location& own = placed->problem.deeds[i].at;
            own.file == at.file && own.line == at.line) {
            text += placed->letterOf(i).empty() ? "!" : qt(placed->letterOf(i));
        }
    }
    return text;
}

/// It breaks at blanks, and indents what follows.
QStringList wrapped(QString line, qsizetype width) {
    const qsizetype indent =
        std::min(line.size() - QStringView(line).trimmed().size() + 4, width / 2);
    QStringList rows;
    while (line.size() > width) {
        const qsizetype blank = line.lastIndexOf(' ', width);
        const qsizetype end = blank > indent + width / 4 ? blank : width;
        rows << line.left(end);
        line = QString(indent, ' ') + line.mid(end).trimmed();
    }
    return rows << line;
}

std::string variablesText(const Moment& moment, std::size_t room) {
    constexpr std::size_t longestValue = 48;
    std::string text;
    // The innermost matter most.
    for (auto variable = moment.variables.rbegin(); variable != moment.variables.rend();
         ++variable) {
        const std::string own =
            replaced(variable->name + " = " + datumText(*variable, longestValue), " ", "\u00A0");
        if (text.size() + own.size() > room) {
            return "…    " + text;
        }
        text.insert(0, own + "     ");
    }
    return text;
}

std::string touchesText(const Moment& moment) {
    constexpr std::size_t mostShown = 4;
    std::vector<std::string> parts;
    for (const Touch& touch : moment.touches) {
        if (touch.step >= moment.first) {
            parts.push_back(touchText(touch));
        }
    }
    if (const std::size_t count = parts.size(); count > mostShown) {
        parts.erase(parts.begin(), parts.end() - mostShown + 1);
        parts.insert(parts.begin(), fmt::format("makes {} other accesses", count - parts.size()));
    }
    return parts.empty() ? "" : "It " + joined(parts, ", ") + ".";
}

void paintThread(Sketch& sketch, QRectF area) {
    const Moment& moment = sketch.model.moment();
    const int thread = sketch.model.thread();
    const WarpState& warp = moment.warps[thread / sim::warpSize];
    const int lane = thread % sim::warpSize;
    sketch.painter.setPen(sketch.style.grid);
    sketch.painter.drawLine(area.topLeft(), area.topRight());
    area.adjust(0, 3, 0, 0);
    sketch.paragraph(area,
                     fmt::format("{} is lane {} of ⟦SIMD group⟧ {}{}",
                                 threadText(sketch.block(), thread), lane, thread / sim::warpSize,
                                 sim::holds(warp.ended, lane)     ? ", and has ended"
                                 : sim::holds(warp.waiting, lane) ? ", and waits"
                                 : warp.hasJustRun && !sim::holds(warp.active, lane)
                                     ? ", and is off"
                                     : ""),
                     13, true);
    sketch.paragraph(area, touchesText(moment), 13);
    sketch.paragraph(area,
                     variablesText(moment, static_cast<std::size_t>(
                                               std::max(std::floor(area.height() / 16), 1.0) *
                                               area.width() / 6.5)),
                     13);
}

} // namespace

void CodeSketch::paint(Sketch& sketch, QRectF area) {
    const double threadHeight = std::clamp(area.height() / 4, 96.0, 124.0);
    paintCode(sketch, area.adjusted(0, 0, 0, -threadHeight));
    area.setTop(area.bottom() - threadHeight);
    paintThread(sketch, area);
}

void CodeSketch::paintCode(Sketch& sketch, const QRectF& area) {
    const SteppedBlock& block = sketch.block();
    const Moment& moment = sketch.model.moment();
    const watch::BlockHistory& history = block.history();
    const Location first = history.locationOf(history.size() > 0 ? history[0].op : 0);
    const Location now =
        moment.position > 0 ? history.locationOf(history[moment.position - 1].op) : first;
    const auto file = std::ranges::find(block.files(), now.file, &Source::File::name);
    if (const std::string text = file == block.files().end() ? "" : file->text;
        text != m_text || now.file != m_file) {
        m_file = now.file;
        m_text = text;
        m_lines = QString::fromStdString(printable(replaced(withLineFeeds(text), "\t", "    ")))
                      .split('\n');
        m_position = -1;
    }
    QPainter& painter = sketch.painter;
    constexpr double tagWidth = 46;
    constexpr double gutter = tagWidth + 32;
    const auto letters = std::max<qsizetype>(
        16, static_cast<qsizetype>((area.width() - gutter) /
                                   QFontMetricsF(codeFont(codePixels)).horizontalAdvance('m')));
    const int rows = static_cast<int>(area.height() / rowHeight) - 1;
    const auto isInView = [&](int top) {
        qsizetype used = 0;
        for (int line = top; line <= now.line && used <= rows; ++line) {
            used += wrapped(m_lines.value(line - 1), letters).size();
        }
        return top <= now.line && used < rows;
    };
    if (std::exchange(m_position, moment.position) != moment.position) {
        const int start = now.file == first.file && isInView(first.line) ? first.line : m_top;
        m_top = isInView(start) ? start : now.line - rows / 3;
    }
    m_top = std::clamp<int>(m_top, 1, static_cast<int>(m_lines.size()));

    QRectF row(area.topLeft(), QSizeF(area.width(), rowHeight));
    sketch.label(row, qt(chosenTerms() == Terms::Cuda ? "Warps" : "Groups"), 11, Qt::AlignLeft,
                 sketch.style.softInk);
    sketch.label(row.adjusted(gutter, 0, 0, 0), qt(m_file), 11, Qt::AlignLeft,
                 sketch.style.softInk);
    for (int line = m_top; line <= m_lines.size(); ++line) {
        const Location at{m_file, line};
        const bool isNow = at == now && moment.position > 0;
        const QStringList pieces = wrapped(m_lines[line - 1], letters);
        for (qsizetype piece = 0; piece < pieces.size(); ++piece) {
            if (row.translate(0, rowHeight); row.bottom() > area.bottom()) {
                return;
            }
            if (isNow) {
                painter.fillRect(row, sketch.marked);
            }
            if (const QString warps = warpsAt(moment, at); piece == 0 && !warps.isEmpty()) {
                sketch.label(row.adjusted(2, 0, 0, 0), warps, 11, Qt::AlignLeft, sketch.style.ink);
                const QPointF tip(row.left() + tagWidth, row.center().y());
                painter.setBrush(isNow ? sketch.style.ink : sketch.style.paper);
                painter.drawPolygon(QPolygonF({tip, tip + QPointF(-8, -5), tip + QPointF(-8, 5)}));
            }
            if (const QRectF place(row.left() + tagWidth + 2, row.top(), gutter - tagWidth - 10,
                                   rowHeight);
                piece == 0) {
                const QString deeds = deedsAt(sketch.model.problem(), at);
                sketch.label(place, QString::number(line), 11, Qt::AlignRight,
                             sketch.style.softInk);
                if (const QRectF badge(row.right() - 8 - 10.0 * static_cast<double>(deeds.size()),
                                       row.top(), 8 + 10.0 * static_cast<double>(deeds.size()),
                                       rowHeight - 1);
                    !deeds.isEmpty()) {
                    painter.fillRect(badge, sketch.style.warning);
                    sketch.label(badge, deeds, 13, Qt::AlignHCenter, sketch.style.paper);
                }
            }
            painter.setFont(codeFont(codePixels, isNow));
            painter.setPen(m_lines[line - 1].trimmed().startsWith("//") ? sketch.style.softInk
                                                                        : sketch.style.ink);
            painter.drawText(row.adjusted(gutter, 0, 0, 0), Qt::AlignVCenter, pieces[piece]);
        }
    }
}

} // namespace stridescope
