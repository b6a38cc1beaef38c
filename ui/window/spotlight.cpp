#include "ui/window/spotlight.h"

#include <QPainter>
#include <QPainterPath>

namespace stridescope {

Spotlight::Spotlight(QWidget* parent) : QWidget(parent) {
    setObjectName("spotlight");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
    // It gets no mouse events, so it asks where the pointer is.
    m_timer.setInterval(16);
    connect(&m_timer, &QTimer::timeout, this, &Spotlight::follow);
}

void Spotlight::showEvent(QShowEvent* /*event*/) {
    raise();
    follow();
    m_timer.start();
}

void Spotlight::hideEvent(QHideEvent* /*event*/) {
    m_timer.stop();
}

QRect Spotlight::circle() const {
    const QPoint corner(height() / 8, height() / 8);
    return {m_centre - corner, m_centre + corner};
}

void Spotlight::follow() {
    setGeometry(parentWidget()->rect());
    const QRect before = circle();
    m_centre = mapFromGlobal(QCursor::pos());
    if (circle() != before) {
        update((before | circle()).adjusted(-2, -2, 2, 2));
    }
}

void Spotlight::paintEvent(QPaintEvent* /*event*/) {
    QPainterPath shade;
    shade.addRect(rect());
    shade.addEllipse(circle());
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillPath(shade, QColor(0, 0, 0, 140));
    painter.setPen(QPen(QColor(0xE6, 0x9F, 0x00), 2));
    painter.drawEllipse(circle());
}

} // namespace stridescope
