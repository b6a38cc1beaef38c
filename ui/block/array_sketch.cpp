#include "ui/block/array_sketch.h"

#include "core/model/lists.h"
#include "core/model/work.h"
#include "ui/state/strings.h"

#include <fmt/format.h>

#include <numeric>

namespace stridescope {
namespace {

constexpr double headHeight = 31;
constexpr double frameHeight = headHeight + 6;
constexpr double leastWidth = 170;
constexpr std::int64_t mostRows = 64;
constexpr int usualPixels = 11;

struct CellLook {
    bool isRead = false;
    bool isWritten = false;
    bool isOfThread = false;
    bool isWrong = false;
    bool isCursor = false;
    bool isGarbage = false;
    std::optional<QString> text; ///< An unset cell has none.
};

void paintCell(const Sketch& sketch, const QRectF& rect, const CellLook& look, int pixels) {
    QPainter& painter = sketch.painter;
    const ChartStyle& style = sketch.style;
    const QColor ink = look.isWritten && !look.isWrong ? style.paper : style.ink;
    const double edge = pixels > 0 ? 1.5 : 0.8;
    if (look.isWrong || look.isWritten || look.isRead || (look.text && pixels == 0)) {
        painter.fillRect(rect, look.isWrong     ? sketch.wrong
                               : look.isWritten ? sketch.written
                               : look.isRead    ? sketch.read
                                                : style.grid);
    }
    painter.setBrush(Qt::NoBrush);
    painter.setPen(look.isRead ? QPen(sketch.readEdge, edge)
                               : QPen(pixels == 0 && look.text ? style.paper : style.grid, 0.6));
    painter.drawRect(look.isRead ? rect.marginsRemoved(QMarginsF() + edge / 2) : rect);
    if (pixels > 0) {
        painter.setFont(codeFont(pixels, look.isWritten || look.isGarbage));
        painter.setPen(look.text         ? ink
                       : !look.isGarbage ? style.softInk
                       : look.isWritten  ? ink
                                         : style.warning);
        painter.drawText(rect, Qt::AlignCenter | Qt::TextDontClip,
                         look.text.value_or(look.isGarbage ? "?" : "·"));
    }
    if (look.isOfThread) {
        const double size = std::min(rect.height() / 2, 9.0);
        painter.setPen(QPen(style.paper, 1));
        painter.setBrush(style.ink);
        painter.drawPolygon(QPolygonF({rect.topLeft(), rect.topLeft() + QPointF(size, 0),
                                       rect.topLeft() + QPointF(0, size)}));
    }
    if (look.isWrong) {
        const QRectF cross(rect.right() - 5.5, rect.top() + 0.5, 5, 5);
        painter.setPen(QPen(style.warning, 1.8));
        painter.drawLines({QLineF(cross.topLeft(), cross.bottomRight()),
                           QLineF(cross.topRight(), cross.bottomLeft()),
                           QLineF(rect.bottomLeft(), rect.bottomRight())});
    }
}

void paintCursor(const Sketch& sketch, const QRectF& rect) {
    sketch.painter.setBrush(Qt::NoBrush);
    sketch.painter.setPen(QPen(sketch.style.ink, 2.5));
    sketch.painter.drawRect(rect.adjusted(-1, -1, 1, 1));
}

void paintCellLegend(const Sketch& sketch, QRectF& area, bool hasWrong) {
    std::vector<std::pair<CellLook, std::string>> entries{
        {{.isRead = true, .text = "5"}, "read"},
        {{.isWritten = true, .text = "5"}, "written"},
        {{.isOfThread = true, .text = "5"}, "chosen ⟦work-item⟧"},
        {{}, "unset"},
        {{.isGarbage = true}, "garbage"}};
    if (hasWrong) {
        entries.emplace_back(CellLook{.isWrong = true, .text = "5"}, "ends up wrong");
    }
    area.setBottom(area.bottom() - 20);
    double left = area.left();
    for (const auto& [look, words] : entries) {
        paintCell(sketch, {left, area.bottom() + 3, 18, 16}, look, usualPixels);
        sketch.label({left + 22, area.bottom() + 3, 0, 16}, qt(words), 11, Qt::AlignLeft,
                     sketch.style.softInk);
        left += 30 + QFontMetricsF(ChartStyle::font(11)).horizontalAdvance(qt(words));
    }
}

std::string memoryOf(const sim::Array& array, bool isBrief) {
    const std::string words = inTerms(array.isShared()                      ? "⟦local memory⟧"
                                      : array.space == ptx::Space::Constant ? "constant memory"
                                                                            : "global memory",
                                      chosenTerms());
    return lowerCase(words.substr(0, isBrief ? words.find(' ') : words.size()));
}

} // namespace

std::optional<std::int64_t> byteOfInterest(const BlockModel& model,
                                           const watch::ArrayShape& shape) {
    const Moment& moment = model.moment();
    if (model.cursor() && shape.holds(*model.cursor())) {
        return model.cursor()->byte;
    }
    for (auto touch = moment.touches.rbegin();
         touch != moment.touches.rend() && touch->step >= moment.first; ++touch) {
        if (shape.holds(touch->cell)) {
            return touch->cell.byte;
        }
    }
    const auto access = std::ranges::find_if(
        moment.accesses, [&](const Moment::Access& each) { return shape.holds(each.start); });
    return access == moment.accesses.end() ? std::nullopt : std::optional(access->first);
}

/// One array in its share of the room.
class ArraySketch::Grid {
public:
    Grid(const watch::ArrayShape& shape, Window& window, double width, bool showsAll)
        : m_shape(shape), m_window(window), m_width(width), m_showsAll(showsAll) {
        window.letters = std::max(window.letters, shape.widestText);
        m_gutter =
            8 + 7 * amount(std::ssize(std::to_string(shape.cellCount() / std::ssize(shape.members) /
                                                     std::max<std::int64_t>(shape.columns, 1))));
        choose(usualPixels);
    }

    double width() const { return m_width; }
    double wantedWidth() const {
        return std::max(m_gutter + 8 + m_cell.width() * amount(m_right - m_left + 1), leastWidth);
    }
    /// With so many rows at most. Shared memory is what a block is about, so it gets more.
    double heightFor(std::int64_t rows) const {
        return frameHeight +
               m_cell.height() * amount(std::min(m_bottom - m_top + 1,
                                                 m_shape.array.isShared() ? 2 * rows : rows));
    }

    void paint(Sketch& sketch, const QRectF& area) {
        const QRectF room = area.adjusted(m_gutter, headHeight, -8, -6);
        fit(room.size());
        const std::int64_t allRows = ceilDiv(m_shape.cellCount(), m_window.perRow);
        const auto fitting = [](double length, double each, std::int64_t most) {
            return std::clamp<std::int64_t>(static_cast<std::int64_t>(length / each + 0.01), 1,
                                            most);
        };
        m_rows = fitting(room.height(), m_cell.height(), allRows);
        m_columns = fitting(room.width(), m_cell.width(), m_window.perRow);
        place(byteOfInterest(sketch.model, m_shape), allRows);
        paintHead(sketch, area, room, allRows);
        std::vector<CellLook> looks = looksIn(sketch.model);
        std::optional<QRectF> cursor;
        for (std::int64_t at = 0; at < std::ssize(looks); ++at) {
            const auto [row, column] = std::div(at, m_columns);
            const std::int64_t number =
                (m_firstRow + row) * m_window.perRow + m_firstColumn + column;
            if (number >= m_shape.cellCount()) {
                break;
            }
            const Datum value = sketch.block().values().valueOf(m_shape, number);
            const std::string text = m_pixels > 0 ? watch::shortText(value) : "";
            m_window.letters = std::max(m_window.letters, text.size());
            CellLook& look = looks[at];
            look.text = value.kind == Datum::Kind::Unset
                            ? std::nullopt
                            : std::optional(QString::fromStdString(text));
            look.isGarbage = !look.text && (look.isRead || look.isWritten ||
                                            sketch.block().values().holdsGarbage(m_shape, number));
            look.isWrong = sketch.model.rightValueOf(m_shape, number).has_value();
            const QRectF rect(room.topLeft() + QPointF(amount(column) * m_cell.width(),
                                                       amount(row) * m_cell.height()),
                              m_cell);
            paintCell(sketch, rect, look, m_pixels);
            sketch.targets.push_back({rect, m_shape.cellOf(number)});
            cursor = look.isCursor ? rect : cursor;
        }
        if (cursor) {
            paintCursor(sketch, *cursor);
        }
    }

private:
    /// A list wraps at a power of two, so that a warp's cells stay in whole rows.
    void choose(int pixels) {
        const std::int64_t members = std::ssize(m_shape.members);
        m_pixels = pixels;
        m_cell = {std::max(0.6 * pixels * amount(static_cast<std::int64_t>(m_window.letters)) +
                               0.35 * pixels,
                           pixels + 6.0),
                  pixels + 4.0};
        const auto across = static_cast<std::int64_t>((m_width - m_gutter - 8) / m_cell.width());
        m_window.perRow = members * (m_shape.columns > 0
                                         ? m_shape.columns
                                         : std::min(floorPow2(std::clamp<std::int64_t>(
                                                        m_showsAll ? 32 : across / members, 1, 32)),
                                                    m_shape.cellCount() / members));
        m_top = m_left = INT64_MAX;
        m_bottom = m_right = 0;
        // A short list is shown whole.
        const std::array whole{std::int64_t{0}, m_shape.cellOf(m_shape.cellCount() - 1).byte};
        const bool isShort = m_shape.columns == 0 && m_shape.cellCount() <= 128;
        for (const std::int64_t byte :
             isShort ? std::span<const std::int64_t>(whole) : m_shape.usedBytes) {
            const auto [row, column] = std::div(m_shape.numberAt(byte), m_window.perRow);
            m_top = std::min(m_top, row);
            m_bottom = std::max(m_bottom, row);
            m_left = m_shape.columns > 0 ? std::min(m_left, column) : 0;
            m_right = m_shape.columns > 0 ? std::max(m_right, column) : m_window.perRow - 1;
        }
    }

    void fit(QSizeF room) {
        const auto most = [&] {
            return QSizeF(room.width() / amount(m_right - m_left + 1),
                          room.height() / amount(m_bottom - m_top + 1));
        };
        for (const int pixels : {16, 14, 12, usualPixels, usualPixels - 1}) {
            if (choose(pixels); m_cell.boundedTo(most()) == m_cell) {
                return;
            }
        }
        choose(usualPixels);
        if (m_showsAll) {
            m_pixels = 0;
            m_cell = most().expandedTo({5, 5}).boundedTo({12, 12});
        }
    }

    void place(std::optional<std::int64_t> byte, std::int64_t allRows) {
        m_window.byte = byte ? byte : m_window.byte;
        const auto [row, column] = std::div(
            m_shape.numberAt(m_window.byte.value_or(m_shape.usedBytes.front())), m_window.perRow);
        // It turns by pages of a tile's size, so that it stays still from one step to the next.
        const auto pageOf = [](std::int64_t at, std::int64_t first, std::int64_t last,
                               std::int64_t size) {
            const std::int64_t page = floorPow2(size);
            const std::int64_t start = at - ((at - first) % page + page) % page;
            return at >= first && at <= last ? std::max(std::min(start, last + 1 - size), first)
                                             : start;
        };
        m_firstRow =
            std::clamp<std::int64_t>(pageOf(row, m_top, m_bottom, m_rows), 0, allRows - m_rows);
        m_firstColumn = std::clamp<std::int64_t>(pageOf(column, m_left, m_right, m_columns), 0,
                                                 m_window.perRow - m_columns);
    }

    std::vector<CellLook> looksIn(const BlockModel& model) const {
        std::vector<CellLook> looks(m_rows * m_columns);
        CellLook outside;
        const auto lookOf = [&](std::int64_t number) -> CellLook& {
            const std::int64_t row = number / m_window.perRow - m_firstRow;
            const std::int64_t column = number % m_window.perRow - m_firstColumn;
            return row < 0 || row >= m_rows || column < 0 || column >= m_columns
                       ? outside
                       : looks[row * m_columns + column];
        };
        for (const Moment::Access& access : model.moment().accesses) {
            sim::forEachLane(m_shape.holds(access.start) ? access.lanes : 0, [&](int lane) {
                const std::int64_t last = m_shape.numberAt(access.byteOf(lane) + access.bytes - 1);
                for (std::int64_t number = m_shape.numberAt(access.byteOf(lane)); number <= last;
                     ++number) {
                    CellLook& look = lookOf(number);
                    look.isRead |= access.motion != Motion::Write;
                    look.isWritten |= access.motion != Motion::Read;
                    look.isOfThread |= access.warp * sim::warpSize + lane == model.thread();
                }
            });
        }
        if (model.cursor() && m_shape.holds(*model.cursor())) {
            lookOf(m_shape.numberAt(model.cursor()->byte)).isCursor = true;
        }
        return looks;
    }

    void paintHead(const Sketch& sketch, const QRectF& area, const QRectF& room,
                   std::int64_t allRows) const {
        const std::int64_t members = std::ssize(m_shape.members);
        const std::int64_t elements = m_shape.cellCount() / members;
        const bool isMatrix = m_shape.columns > 0;
        const sim::Array& array = m_shape.array;
        const QString name = qt(array.name);
        sketch.painter.setFont(codeFont(13, true));
        sketch.painter.setPen(sketch.style.ink);
        sketch.painter.drawText(area, name);
        const double indent = QFontMetricsF(codeFont(13, true)).horizontalAdvance(name) + 8;
        const std::string facts = fmt::format(
            "{}, {}{}", memoryOf(array, area.width() < 300),
            isMatrix ? fmt::format("{} × {}", allRows, m_shape.columns)
                     : formatCount(elements) + (elements == 1 ? " element" : " elements"),
            m_rows < allRows || m_columns < m_window.perRow ? ", in part" : "");
        sketch.label({area.left() + indent, area.top(), 0, 16},
                     QFontMetricsF(ChartStyle::font(11))
                         .elidedText(qt(facts), Qt::ElideRight, area.width() - indent - 4),
                     11, Qt::AlignLeft, sketch.style.softInk);
        const auto every = [](double needed, double each) {
            return ceilPow2(static_cast<std::int64_t>(std::ceil(needed / each)));
        };
        for (std::int64_t row = 0; row < m_rows; row += every(11, m_cell.height())) {
            sketch.label(
                {area.left(), room.top() + amount(row) * m_cell.height(), m_gutter - 4,
                 m_cell.height()},
                QString::number((m_firstRow + row) * (isMatrix ? 1 : m_window.perRow / members)),
                10, Qt::AlignRight, sketch.style.softInk);
        }
        const auto titleOf = [&](std::int64_t column) {
            return (column % members != 0
                        ? ""
                        : (isMatrix ? "" : "+") + QString::number(column / members)) +
                   qt(m_shape.members[column % members].name);
        };
        const double widest = QFontMetricsF(ChartStyle::font(10))
                                  .horizontalAdvance(titleOf(m_firstColumn + m_columns - 1)) +
                              2;
        for (std::int64_t column = 0; column < m_columns && m_shape.cellCount() > 1;
             column += every(widest, m_cell.width())) {
            sketch.label({room.left() + amount(column) * m_cell.width(), room.top() - 14,
                          m_cell.width(), 13},
                         titleOf(m_firstColumn + column), 10, Qt::AlignHCenter,
                         sketch.style.softInk);
        }
    }

    const watch::ArrayShape& m_shape;
    Window& m_window;
    double m_width;
    bool m_showsAll;
    double m_gutter = 0;
    int m_pixels = 0; ///< At 0 the cells have no text.
    QSizeF m_cell;
    // The rectangle that the block uses.
    std::int64_t m_top = 0;
    std::int64_t m_bottom = 0;
    std::int64_t m_left = 0;
    std::int64_t m_right = 0;
    // What is in view.
    std::int64_t m_firstRow = 0;
    std::int64_t m_firstColumn = 0;
    std::int64_t m_rows = 1;
    std::int64_t m_columns = 1;
};

ArraySketch::Grid ArraySketch::gridOf(const watch::ArrayShape& shape, double width) {
    return {shape, m_windows[watch::startOf(shape.array)], width, showsAll};
}

std::vector<std::vector<ArraySketch::Grid>> ArraySketch::arranged(const Shapes& shapes,
                                                                  QSizeF room) {
    const auto inRows = [&](const Shapes& some, std::size_t across,
                            std::vector<std::vector<Grid>>& rows) {
        for (std::size_t i = 0; i < some.size(); ++i) {
            (i % across == 0 ? rows.emplace_back() : rows.back())
                .push_back(gridOf(
                    *some[i], room.width() / static_cast<double>(std::min(across, some.size()))));
        }
    };
    // In the order in which the data flows, if all of it fits so.
    for (const std::size_t across : {std::size_t{1}, shapes.size()}) {
        std::vector<std::vector<Grid>> rows;
        inRows(shapes, across, rows);
        double height = 0;
        double width = 0;
        for (const std::vector<Grid>& row : rows) {
            height += std::ranges::max(
                listOf(row, [](const Grid& each) { return each.heightFor(mostRows); }));
            width = std::max(width, std::ranges::max(listOf(row, &Grid::wantedWidth)) *
                                        static_cast<double>(across));
        }
        if (height <= room.height() && width <= room.width()) {
            return rows;
        }
    }
    Shapes global;
    Shapes shared;
    std::ranges::partition_copy(
        shapes, std::back_inserter(shared), std::back_inserter(global),
        [](const watch::ArrayShape* each) { return each->array.isShared(); });
    const bool stacks = shared.empty() && global.size() <= 3 &&
                        std::ranges::all_of(global, [](const watch::ArrayShape* each) {
                            return each->columns == 0;
                        });
    std::vector<std::vector<Grid>> rows;
    inRows(global, stacks ? 1 : global.size() == 4 ? 2 : 3, rows);
    inRows(shared, 3, rows);
    return rows;
}

void ArraySketch::paint(Sketch& sketch, QRectF area) {
    constexpr std::size_t mostArrays = 6;
    Shapes shown =
        listOf(sketch.block().arrays(), [](const watch::ArrayShape& each) { return &each; });
    if (shown.empty()) {
        return;
    }
    paintCellLegend(sketch, area, sketch.model.subject().evidence != nullptr);
    if (shown.size() > mostArrays) {
        std::ranges::stable_partition(shown, [&](const watch::ArrayShape* each) {
            return byteOfInterest(sketch.model, *each).has_value();
        });
        shown.resize(mostArrays);
        std::ranges::sort(shown);
    }
    std::vector<std::vector<Grid>> rows = arranged(shown, area.size());
    std::vector<double> heights;
    double total = 0;
    for (std::int64_t most = mostRows; most > 0 && (heights.empty() || total > area.height());
         --most) {
        heights = listOf(rows, [&](const std::vector<Grid>& row) {
            return std::ranges::max(
                listOf(row, [&](const Grid& each) { return each.heightFor(most); }));
        });
        total = std::accumulate(heights.begin(), heights.end(), 0.0);
    }
    // The heads need no share of the spare room.
    const double frames = frameHeight * static_cast<double>(rows.size());
    const double growth = std::min((area.height() - frames) / (total - frames), 2.8);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        area.setHeight(frameHeight + (heights[i] - frameHeight) * growth);
        double left = area.left();
        for (Grid& grid : rows[i]) {
            grid.paint(sketch, {left, area.top(), grid.width(), area.height()});
            left += grid.width();
        }
        area.moveTop(area.bottom());
    }
}

Cell ArraySketch::moved(const SteppedBlock& block, const Cell& cell, QPoint by) const {
    const watch::ArrayShape& shape = *watch::shapeOf(block.arrays(), cell);
    const auto window = m_windows.find(watch::startOf(shape.array));
    const std::int64_t number = shape.numberAt(cell.byte) + by.x() +
                                by.y() * (window == m_windows.end() ? 1 : window->second.perRow);
    return number >= 0 && number < shape.cellCount() ? shape.cellOf(number) : cell;
}

} // namespace stridescope
