#include "ui/chart/chart_view.h"

#include "ui/state/strings.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace stridescope {
namespace {

QImage blankImage(QSize size, double pixelRatio) {
    QImage image(size * pixelRatio, QImage::Format_RGB32);
    image.setDevicePixelRatio(pixelRatio);
    return image;
}

} // namespace

ChartView::ChartView(TaskModel& tasks, QWidget* parent) : QWidget(parent), m_tasks(tasks) {
    setObjectName("chart");
    setAccessibleName("Chart");
    setMouseTracking(true);
    setMinimumSize(400, 300);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void ChartView::setPlot(SharedPlot spec, Describe describe) {
    m_spec = std::move(spec);
    m_describe = std::move(describe);
    m_selected.reset();
    setHovered(std::nullopt);
    setAccessibleDescription(qt(m_spec->title + ". " + m_spec->subtitle));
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
    m_stale = true;
    // At once, so that a measurement that waits for background work also waits for this.
    if (isVisible() && isLarge(*m_spec)) {
        drawInBackground();
    }
    update();
}

void ChartView::draw() {
    m_stale = false;
    m_picture = blankImage(size(), devicePixelRatio());
    QPainter painter(&m_picture);
    painter.setRenderHint(QPainter::Antialiasing);
    scene().render(&painter, rect(), {}, Qt::IgnoreAspectRatio);
}

void ChartView::drawInBackground() {
    if (std::exchange(m_drawing, true)) {
        return;
    }
    m_stale = false;
    m_tasks.start({}, this,
                  [this, paint = scene().detachedPainter(), size = size(),
                   ratio = devicePixelRatio(), scale = m_scale](const Task&) {
                      QImage image = blankImage(size, ratio);
                      QPainter painter(&image);
                      painter.setRenderHint(QPainter::Antialiasing);
                      painter.scale(scale, scale);
                      paint(painter);
                      painter.end();
                      return [this, image] {
                          m_drawing = false;
                          // A small plot that came meanwhile has been drawn already.
                          m_picture = isLarge(*m_spec) ? image : m_picture;
                          if (m_stale) {
                              invalidate();
                          }
                          update();
                      };
                  });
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
    if (m_stale || m_picture.devicePixelRatio() != devicePixelRatio()) {
        isLarge(*m_spec) ? drawInBackground() : draw();
    }
    QPainter painter(this);
    // The last picture stays until the next is ready, and may have another size.
    if (m_picture.deviceIndependentSize().toSize() != size()) {
        painter.fillRect(rect(), ChartStyle(isDark(palette())).paper);
    }
    painter.drawImage(0, 0, m_picture);
    const std::optional<PointRef> ringed = m_hovered ? m_hovered : m_selected;
    if (const std::optional<QRectF> ring = ringed ? rectOf(*ringed) : std::nullopt) {
        // A bar's label stands just above it.
        const double room = (m_spec->form == PlotSpec::Form::Lines ? 4 : 1) * m_scale;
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
