#include "ui/block/warp_sketch.h"

#include "ui/state/strings.h"

namespace stridescope {
namespace {

enum class LaneState { Ran, Off, Resting, Waiting, Ended };

LaneState stateOf(const WarpState& warp, int lane) {
    return sim::holds(warp.ended, lane)     ? LaneState::Ended
           : sim::holds(warp.waiting, lane) ? LaneState::Waiting
           : sim::holds(warp.active, lane)  ? LaneState::Ran
           : warp.hasJustRun                ? LaneState::Off
                                            : LaneState::Resting;
}

void paintLane(const Sketch& sketch, const QRectF& rect, LaneState state) {
    QPainter& painter = sketch.painter;
    const double third = rect.height() / 3.2;
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(sketch.style.softInk, 0.8));
    switch (state) {
    case LaneState::Ran:
        painter.fillRect(rect, QColor(sketch.style.dark ? 0x3DD6A6 : 0x007A59));
        break;
    case LaneState::Off:
        painter.drawLine(rect.bottomLeft(), rect.topRight());
        [[fallthrough]];
    case LaneState::Resting:
        painter.drawRect(rect);
        break;
    case LaneState::Waiting:
        painter.fillRect(rect.adjusted(0, third, 0, -third),
                         QColor(sketch.style.dark ? 0xE0A0D0 : 0x8E3C78));
        break;
    case LaneState::Ended:
        painter.fillRect(QRectF(rect.center() - QPointF(1, 1), QSizeF(2, 2)), sketch.style.softInk);
        break;
    }
}

void paintLaneLegend(const Sketch& sketch, QRectF& area) {
    constexpr std::array words{"ran the line", "switched off", "not its turn", "waits at a barrier",
                               "ended"};
    double left = area.left();
    for (std::size_t state = 0; state < words.size(); ++state) {
        paintLane(sketch, {left, area.top() + 3, 10, 10}, static_cast<LaneState>(state));
        sketch.label({left + 14, area.top(), 0, 16}, words.at(state), 11, Qt::AlignLeft,
                     sketch.style.softInk);
        left += 26 + QFontMetricsF(ChartStyle::font(11)).horizontalAdvance(words.at(state));
    }
    area.setTop(area.top() + 22);
}

} // namespace

void paintWarps(Sketch& sketch, QRectF& area) {
    const std::vector<WarpState>& warps = sketch.model.moment().warps;
    const auto count = static_cast<int>(warps.size());
    // With many warps there is room only for the numbers.
    const bool isBrief = count > 8;
    const QString noun = qt("⟦SIMD group⟧ ");
    const double nameWidth =
        isBrief ? 18 : QFontMetricsF(ChartStyle::font(12)).horizontalAdvance(noun + "00");
    const double lineWidth = isBrief ? 30 : 60;
    const auto widthOf = [&](double pitch) {
        return nameWidth + (sim::warpSize + 1) * pitch + lineWidth;
    };
    const auto rowsOf = [&](double pitch) {
        return static_cast<int>(
            ceilDiv(count, std::max(1, static_cast<int>(area.width() / widthOf(pitch)))));
    };
    double pitch = count > 4 ? 14 : 18;
    while (pitch > 5 && (widthOf(pitch) > area.width() ||
                         rowsOf(pitch) * std::max(pitch, 12.0) > area.height() * 0.32)) {
        pitch -= 0.5;
    }
    const int rows = rowsOf(pitch);
    const double height = std::max(pitch, 12.0);
    const int pixels = height > 13 ? 12 : 10;
    for (int number = 0; number < count; ++number) {
        const WarpState& warp = warps[number];
        const auto [column, place] = std::div(number, rows);
        const QRectF row(area.left() + column * widthOf(pitch), area.top() + place * height,
                         widthOf(pitch), height);
        const QColor ink = warp.hasJustRun ? sketch.style.ink : sketch.style.softInk;
        sketch.label(row, (isBrief ? "" : noun) + QString::number(number), pixels, Qt::AlignLeft,
                     ink);
        sketch.label(row.adjusted(row.width() - lineWidth + 2, 0, 0, 0),
                     warp.at.line == 0 ? ""
                                       : QString(isBrief ? ":%1" : "line %1").arg(warp.at.line),
                     pixels, Qt::AlignLeft, ink);
        sim::forEachLane(warp.lanes, [&](int lane) {
            const int gaps = lane / 8;
            const QRectF room(row.left() + nameWidth + (lane + gaps / 3.0) * pitch, row.top(),
                              pitch, height);
            const double margin = pitch > 9 ? 1.5 : 0.8;
            paintLane(sketch, room.adjusted(margin, 1.5, -margin, -1.5), stateOf(warp, lane));
            const int thread = number * sim::warpSize + lane;
            sketch.targets.push_back({room, thread});
            if (thread == sketch.model.thread()) {
                sketch.painter.setPen(QPen(sketch.style.ink, 2));
                sketch.painter.drawRect(room.adjusted(-0.5, -0.5, 0.5, 0.5));
            }
        });
    }
    area.setTop(area.top() + rows * height + 2);
    paintLaneLegend(sketch, area);
}

} // namespace stridescope
