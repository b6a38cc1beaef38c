#include "ui/block/code_sketch.h"

#include "core/model/lists.h"
#include "core/trace/step_text.h"
#include "ui/state/strings.h"

#include <fmt/format.h>

#include <ranges>

namespace stridescope {
namespace {

constexpr double tagWidth = 46;
constexpr double gutter = tagWidth + 32;

/// "0–3", or "5,…" where they are not neighbours.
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

/// Marks the shown problem on this line: the read and the write of a race, or any other.
QString deedsAt(const PlacedProblem* placed, const Location& at) {
    QString text;
    for (std::size_t i = 0; placed && i < placed->problem.deeds.size(); ++i) {
        if (sharesLine(placed->problem.deeds[i].at, at)) {
            text += kindOf(placed->problem.cause) != ProblemKind::Race ? "!"
                    : placed->problem.deeds[i].motion == Motion::Read  ? "R"
                                                                       : "W";
        }
    }
    return text;
}

/// It breaks at blanks, and indents what follows.
QStringList wrappedCode(QString line, qsizetype width) {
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

/// The warps that are at the line, and its number. A problem's letter covers the indentation.
void paintMargin(const Sketch& sketch, const QRectF& row, const Location& at, bool isNow) {
    if (const QString warps = warpsAt(sketch.model.moment(), at); !warps.isEmpty()) {
        sketch.label(row.adjusted(2, 0, 0, 0), warps, 11, Qt::AlignLeft, sketch.style.ink);
        const QPointF tip(row.left() + tagWidth, row.center().y());
        sketch.painter.setBrush(isNow ? sketch.style.ink : sketch.style.paper);
        sketch.painter.drawPolygon(QPolygonF({tip, tip + QPointF(-8, -5), tip + QPointF(-8, 5)}));
    }
    const QRectF number(row.left() + tagWidth + 2, row.top(), gutter - tagWidth - 10, row.height());
    sketch.label(number, QString::number(at.line), 11, Qt::AlignRight, sketch.style.softInk);
    if (const QString deeds = deedsAt(sketch.model.problem(), at); !deeds.isEmpty()) {
        const QRectF badge(row.left() + gutter - 5, row.top() + 1,
                           3 + 10.0 * static_cast<double>(deeds.size()), row.height() - 2);
        sketch.painter.fillRect(badge, sketch.style.warning);
        sketch.label(badge, deeds, 11, Qt::AlignHCenter, sketch.style.paper);
    }
}

std::string variablesText(const Moment& moment, std::size_t room) {
    constexpr std::size_t longestValue = 48;
    std::string text;
    // The innermost matter most.
    for (const Datum& variable : moment.variables | std::views::reverse) {
        const std::string own =
            replaced(variable.name + " = " + datumText(variable, longestValue), " ", "\u00A0");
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
    const std::size_t earlier = parts.size() > mostShown ? parts.size() - mostShown + 1 : 0;
    parts.erase(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(earlier));
    return parts.empty()
               ? ""
               : (earlier > 0 ? fmt::format("After {} other accesses, it ", earlier) : "It ") +
                     joined(parts, ", ") + ".";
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

void CodeSketch::load(const SteppedBlock& block, const std::string& name) {
    const auto file = std::ranges::find(block.files(), name, &Source::File::name);
    const std::string text = file == block.files().end() ? "" : file->text;
    m_file = name;
    m_lines =
        QString::fromStdString(printable(replaced(withLineFeeds(text), "\t", "    "))).split('\n');
    m_position = -1;
}

void CodeSketch::follow(int line, int kernelLine, int rows, qsizetype letters) {
    const auto fits = [&](int top, qsizetype last) {
        qsizetype used = 0;
        for (int own = top; own <= last && used < rows; ++own) {
            used += wrappedCode(m_lines.value(own - 1), letters).size();
        }
        return top <= last && used < rows;
    };
    // A compiler gives the line of the brace, and the kernel's name may stand before that.
    while (kernelLine > 1 && (m_lines.value(kernelLine - 1).trimmed().startsWith('{') ||
                              m_lines.value(kernelLine - 2).trimmed().endsWith(','))) {
        --kernelLine;
    }
    if (kernelLine > 0 && fits(kernelLine, line)) {
        m_top = kernelLine;
    } else if (!fits(m_top, line)) {
        m_top = std::max(line - rows / 3, 1);
        while (m_top > 1 && fits(m_top - 1, m_lines.size())) {
            --m_top;
        }
    }
}

void CodeSketch::paintCode(Sketch& sketch, const QRectF& area) {
    const Moment& moment = sketch.model.moment();
    const watch::BlockHistory& history = sketch.block().history();
    const Location first = history.locationOf(history.size() > 0 ? history[0].op : 0);
    const Location now =
        moment.position > 0 ? history.locationOf(history[moment.position - 1].op) : first;
    if (now.file != m_file || m_lines.empty()) {
        load(sketch.block(), now.file);
    }
    const int pixels = area.width() < 440 ? 11 : area.width() < 520 ? 12 : 13;
    const auto letters = std::max<qsizetype>(
        16, static_cast<qsizetype>((area.width() - gutter) /
                                   QFontMetricsF(codeFont(pixels)).horizontalAdvance('m')));
    QRectF row(area.topLeft(), QSizeF(area.width(), pixels + 4));
    if (std::exchange(m_position, moment.position) != moment.position || m_size != area.size()) {
        follow(now.line, now.file == first.file ? first.line : 0,
               static_cast<int>(area.height() / row.height()) - 1, letters);
        m_size = area.size();
    }
    m_top = std::clamp<int>(m_top, 1, static_cast<int>(m_lines.size()));
    sketch.label(row, chosenTerms() == Terms::Cuda ? "Warps" : "Groups", 11, Qt::AlignLeft,
                 sketch.style.softInk);
    sketch.label(row.adjusted(gutter, 0, 0, 0), qt(m_file), 11, Qt::AlignLeft,
                 sketch.style.softInk);
    for (int line = m_top; line <= m_lines.size(); ++line) {
        const Location at{m_file, line};
        const bool isNow = at == now && moment.position > 0;
        const QStringList pieces = wrappedCode(m_lines[line - 1], letters);
        for (const QString& piece : pieces) {
            if (row.translate(0, row.height()); row.bottom() > area.bottom()) {
                return;
            }
            if (isNow) {
                sketch.painter.fillRect(row, sketch.marked);
            }
            sketch.painter.setFont(codeFont(pixels, isNow));
            sketch.painter.setPen(m_lines[line - 1].trimmed().startsWith("//")
                                      ? sketch.style.softInk
                                      : sketch.style.ink);
            sketch.painter.drawText(row.adjusted(gutter, 0, 0, 0), Qt::AlignVCenter, piece);
            if (&piece == &pieces.front()) {
                paintMargin(sketch, row, at, isNow);
            }
        }
    }
}

} // namespace stridescope
