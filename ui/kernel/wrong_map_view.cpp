#include "ui/kernel/wrong_map_view.h"

#include "ui/state/strings.h"

#include <QMouseEvent>
#include <QPainter>

namespace stridescope {

WrongMapView::WrongMapView(Chosen chosen) : m_chosen(std::move(chosen)) {
    setObjectName("wrong-map");
    setAccessibleName("Map of the wrong cells");
    setFixedWidth(fontMetrics().horizontalAdvance("Wrong cells of the result") + 24);
    hide();
}

void WrongMapView::showMap(const std::optional<WrongMap>& map) {
    m_map = map.value_or(WrongMap{});
    setToolTip(escaped("The buffer " + m_map.buffer +
                       " is drawn with row 0 at the top. A cell is red if any element in it is "
                       "wrong. Click one to see who writes it."));
    setVisible(map.has_value());
    update();
}

void WrongMapView::paintEvent(QPaintEvent* /*event*/) {
    if (m_map.cells.empty()) {
        return;
    }
    QPainter painter(this);
    const int line = fontMetrics().height();
    painter.drawText(
        QRect(0, 0, width(), line), Qt::AlignCenter,
        fontMetrics().elidedText("Wrong cells of " + qt(m_map.buffer), Qt::ElideRight, width()));
    painter.drawText(QRect(0, height() - line, width(), line), Qt::AlignCenter,
                     QString("%1 × %2").arg(m_map.rows).arg(m_map.columns));

    QImage cells(static_cast<int>(m_map.cells.front().size()), static_cast<int>(m_map.cells.size()),
                 QImage::Format_ARGB32);
    for (int y = 0; y < cells.height(); ++y) {
        for (int x = 0; x < cells.width(); ++x) {
            cells.setPixelColor(x, y,
                                m_map.cells[y][x] == WrongMap::wrong ? QColor(0xE53935)
                                                                     : QColor(128, 128, 128, 50));
        }
    }
    m_area = QRect({}, cells.size()
                           .scaled(width() - 8, height() - 2 * line - 4, Qt::KeepAspectRatio)
                           .expandedTo({4, 4}));
    m_area.moveCenter(rect().center());
    painter.drawImage(m_area, cells);
}

void WrongMapView::mousePressEvent(QMouseEvent* event) {
    if (const QPoint at = event->pos() - m_area.topLeft(); m_area.contains(event->pos())) {
        m_chosen(m_map, at.y() * std::ssize(m_map.cells) / m_area.height(),
                 at.x() * std::ssize(m_map.cells.front()) / m_area.width());
    }
}

} // namespace stridescope
