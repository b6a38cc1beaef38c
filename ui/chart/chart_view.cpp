#include "ui/chart/chart_view.h"

#include "ui/strings.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace stridescope {

ChartView::ChartView(QWidget* parent) : QWidget(parent) {
    setObjectName("chart");
    setAccessibleName("Chart");
    setMouseTracking(true);
    setMinimumSize(420, 320);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void ChartView::setPlot(PlotSpec spec, Describe describe) {
    m_spec = std::move(spec);
    m_describe = std::move(describe);
    setAccessibleDescription(qt(m_spec.title + ". " + m_spec.subtitle));
    invalidate();
}

void ChartView::highlight(std::optional<PointRef> ref) {
    setRing(ref ? rectOf(*ref) : std::nullopt);
}

std::optional<QRectF> ChartView::rectOf(PointRef ref) {
    return scene().rectOf(ref);
}

ChartScene& ChartView::scene() {
    if (!m_scene) {
        m_scene = std::make_unique<ChartScene>(m_spec, size(),
                                               palette().window().color().lightness() < 128);
    }
    return *m_scene;
}

void ChartView::invalidate() {
    m_scene.reset();
    m_picture = {};
    m_ring.reset();
    update();
}

void ChartView::setRing(std::optional<QRectF> ring) {
    if (ring != m_ring) {
        for (const auto& rect : {m_ring, ring}) {
            update(rect.value_or(QRectF()).adjusted(-8, -8, 8, 8).toAlignedRect());
        }
        m_ring = ring;
    }
}

void ChartView::paintEvent(QPaintEvent* /*event*/) {
    if (m_picture.isNull() || m_picture.devicePixelRatio() != devicePixelRatio()) {
        m_picture = QPixmap(size() * devicePixelRatio());
        m_picture.setDevicePixelRatio(devicePixelRatio());
        QPainter painter(&m_picture);
        painter.setRenderHint(QPainter::Antialiasing);
        scene().render(&painter, rect());
    }
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_picture);
    if (m_ring) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(palette().text(), 1.5));
        painter.drawRoundedRect(m_ring->adjusted(-4, -4, 4, 4), 8, 8);
    }
}

void ChartView::resizeEvent(QResizeEvent* /*event*/) {
    invalidate();
}

void ChartView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        invalidate();
    }
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
    const std::optional<ChartScene::Hit> hit = scene().hitAt(event->position());
    if (!hit) {
        QToolTip::hideText();
    } else if (hit->rect != m_ring) {
        QToolTip::showText(
            event->globalPosition().toPoint(),
            escaped(m_describe(hit->ref)).replace("<qt>", "<qt><p style='white-space:pre'>"), this);
    }
    setRing(hit ? std::optional(hit->rect) : std::nullopt);
}

void ChartView::leaveEvent(QEvent* /*event*/) {
    setRing(std::nullopt);
}

} // namespace stridescope
