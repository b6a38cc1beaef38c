#include "ui/block/block_picture.h"

#include "core/trace/step_text.h"
#include "ui/block/warp_sketch.h"
#include "ui/state/strings.h"

#include <fmt/format.h>

#include <QPicture>

namespace stridescope {
namespace {

/// Says which access of a race is shown, if any is.
std::string deedText(const BlockModel& model) {
    const PlacedProblem* placed = model.problem();
    const std::optional<std::size_t> deed = model.shownDeed();
    return placed && deed && kindOf(placed->problem.cause) == ProblemKind::Race
               ? fmt::format("This is the race's {}. After this line, ",
                             placed->problem.deeds[*deed].motion == Motion::Read ? "read" : "write")
               : "";
}

void paintSlide(Sketch& sketch, BlockPicture& picture) {
    QRectF area(QPointF(), slideSize);
    sketch.painter.fillRect(area, sketch.style.paper);
    area.adjust(20, 14, -20, -10);
    sketch.paragraph(area, blockTitle(sketch.block()), 18, true);
    const double split = area.width() * 0.45;
    picture.code.paint(sketch, area.adjusted(0, 0, split - area.width() - 12, 0));
    picture.paintState(sketch, area.adjusted(split, 0, 0, 0));
}

} // namespace

std::string cellText(const BlockModel& model, const Cell& cell) {
    const watch::ArrayShape* shape = watch::shapeOf(model.block()->arrays(), cell);
    if (!shape || cell.byte >= shape->array.bytes) {
        return {};
    }
    const std::int64_t number = std::min(shape->numberAt(cell.byte), shape->cellCount() - 1);
    const std::optional<Datum> right = model.rightValueOf(*shape, number);
    return fmt::format("{} is {}.{}", shape->nameOf(number),
                       datumText(model.block()->values().valueOf(*shape, number)),
                       right ? " It ends up wrong, and should be " + right->text + "." : "");
}

void BlockPicture::paintState(Sketch& sketch, QRectF area) {
    const BlockModel& model = sketch.model;
    const SteppedBlock& block = sketch.block();
    if (const PlacedProblem* placed = model.problem()) {
        sketch.paragraph(area, problemText(*placed), 13, false, sketch.marked);
    }
    sketch.paragraph(area, endingText(block), 13, false, sketch.marked);
    const std::string aside =
        !model.notice().empty()
            ? model.notice()
            : (model.cursor() ? deedText(model) + cellText(model, *model.cursor()) + " " : "") +
                  model.remark();
    // It always has room for two lines, so that what is below stays still.
    QRectF top = area;
    sketch.paragraph(top, momentText(block, model.moment()), 14, true);
    sketch.paragraph(top, aside, 13, false, model.notice().empty() ? QColor() : sketch.marked);
    area.setTop(std::max(top.top(), area.top() + 42));
    paintWarps(sketch, area);
    const double footer = QFontMetricsF(ChartStyle::font(11))
                              .boundingRect(area, Qt::TextWordWrap, qt(orderText(block)))
                              .height() +
                          2;
    arrays.paint(sketch, area.adjusted(0, 0, 0, -footer - 2));
    area.setTop(area.bottom() - footer);
    sketch.paragraph(area, orderText(block), 11);
}

std::vector<Page> slidesOf(BlockModel& model, BlockPicture picture, std::int64_t first, int count) {
    constexpr int pixelsPerUnit = 2;
    const PageFormat format{slideSize * pixelsPerUnit,
                            slideSize.width() * pixelsPerUnit / (40.0 / 3), pixelsPerUnit};
    std::vector<Page> pages;
    model.lookAhead(first, [&] {
        QPicture recording;
        QPainter painter(&recording);
        painter.setRenderHint(QPainter::Antialiasing);
        Sketch sketch(painter, model, false);
        paintSlide(sketch, picture);
        painter.end();
        pages.push_back({blockTitle(*model.block()), std::bind_front(replay, recording), format});
        return std::ssize(pages) < count;
    });
    return pages;
}

} // namespace stridescope
