#include "ui/chart/chart_view.h"

#include "ui/state/strings.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace stridescope {

ChartView::ChartView(QWidget* parent) : QWidget(parent) {
    setObjectName("chart");
    setAccessibleName("Chart");
    setMouseTracking(true);
    setMinimumSize(400, 300);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void ChartView::setPlot(PlotSpec spec, Describe describe) {
    m_spec = std::move(spec);
    m_describe = std::move(describe);
    m_selected.reset();
    setHovered(std::nullopt);
    setAccessibleDescription(qt(m_spec.title + ". " + m_spec.subtitle));
    invalidate();
}

void ChartView::setScale(double scale) {
    m_scale = scale;
    invalidate();
}

void ChartView::highlight(std::optional<PointRef> ref) {
    if (std::exchange(m_selected, ref) != ref) {
        update();
    }
}

std::optional<QRectF> ChartView::rectOf(PointRef ref) {
    const std::optional<QRectF> rect = scene().rectOf(ref);
    return rect ? std::optional(QTransform::fromScale(m_scale, m_scale).mapRect(*rect)) : rect;
}

ChartScene& ChartView::scene() {
    if (!m_scene) {
        m_scene = std::make_unique<ChartScene>(m_spec, QSizeF(size()) / m_scale, isDark(palette()));
    }
    return *m_scene;
}

void ChartView::invalidate() {
    m_scene.reset();
    m_picture = {};
    update();
}

std::optional<PointRef> ChartView::pointUnder(const QMouseEvent& event) {
    const std::optional<ChartScene::Hit> hit = scene().hitAt(event.position() / m_scale);
    return hit ? std::optional(hit->ref) : std::nullopt;
}

void ChartView::setHovered(std::optional<PointRef> ref) {
    if (std::exchange(m_hovered, ref) != ref) {
        update();
        Q_EMIT hovered(ref);
    }
}

void ChartView::paintEvent(QPaintEvent* /*event*/) {
    if (m_picture.isNull() || m_picture.devicePixelRatio() != devicePixelRatio()) {
        m_picture = QPixmap(size() * devicePixelRatio());
        m_picture.setDevicePixelRatio(devicePixelRatio());
        QPainter painter(&m_picture);
        painter.setRenderHint(QPainter::Antialiasing);
        scene().render(&painter, rect(), {}, Qt::IgnoreAspectRatio);
    }
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_picture);
    const std::optional<PointRef> ringed = m_hovered ? m_hovered : m_selected;
    if (const std::optional<QRectF> ring = ringed ? rectOf(*ringed) : std::nullopt) {
        // A bar's label stands just above it.
        const double room = (m_spec.form == PlotSpec::Form::Lines ? 4 : 1) * m_scale;
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(palette().text(), 1.5 * m_scale));
        painter.drawRoundedRect(ring->adjusted(-room, -room, room, room), 2 * room, 2 * room);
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
    const std::optional<PointRef> ref = pointUnder(*event);
    if (!ref) {
        QToolTip::hideText();
    } else if (ref != m_hovered) {
        QToolTip::showText(
            event->globalPosition().toPoint(),
            escaped(m_describe(*ref)).replace("<qt>", "<qt><p style='white-space:pre'>"), this);
    }
    setHovered(ref);
}

void ChartView::mousePressEvent(QMouseEvent* event) {
    if (const std::optional<PointRef> ref = pointUnder(*event)) {
        Q_EMIT clicked(*ref);
    }
}

void ChartView::leaveEvent(QEvent* /*event*/) {
    setHovered(std::nullopt);
}

} // namespace stridescope
