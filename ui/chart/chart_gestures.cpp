#include "ui/chart/chart_gestures.h"

#include "ui/chart/chart_view.h"

#include <QApplication>
#include <QMouseEvent>
#include <QRubberBand>

#include <cmath>

namespace stridescope {
namespace {

constexpr QRectF unchanged(0, 0, 1, 1);

} // namespace

ChartGestures::ChartGestures(ChartView& view)
    : QObject(&view), m_view(view), m_box(new QRubberBand(QRubberBand::Rectangle, &view)) {
    view.installEventFilter(this);
}

bool ChartGestures::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (!event->isInputEvent() || m_view.plot()->form == PlotSpec::Form::Empty) {
        return false;
    }
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    const bool inPlot =
        mouse && mouse->button() == Qt::LeftButton && m_view.plotArea().contains(mouse->position());
    switch (event->type()) {
    case QEvent::Wheel:
        return turnWheel(*static_cast<QWheelEvent*>(event));
    case QEvent::KeyPress:
        return pressKey(*static_cast<QKeyEvent*>(event));
    case QEvent::MouseButtonPress:
        m_anchor = inPlot ? std::optional(mouse->position()) : std::nullopt;
        return false;
    case QEvent::MouseButtonDblClick:
        if (inPlot) {
            Q_EMIT m_view.viewportWanted({});
        }
        return inPlot;
    case QEvent::MouseMove:
        moveMouse(*mouse);
        return isDragging();
    case QEvent::MouseButtonRelease:
        endDrag(mouse->position());
        return false;
    default:
        return false;
    }
}

/// Beside an axis, only that axis zooms.
bool ChartGestures::turnWheel(const QWheelEvent& event) {
    const QPointF at = m_view.fractionAt(event.position());
    if (at.x() > 1 || at.y() > 1 || event.angleDelta().y() == 0) {
        return false;
    }
    const double factor = std::pow(0.8, event.angleDelta().y() / 120.0);
    m_view.zoomAround(event.position(), {at.x() < 0 ? 1 : factor, at.y() < 0 ? 1 : factor});
    return true;
}

bool ChartGestures::pressKey(const QKeyEvent& event) {
    constexpr double step = 0.2;
    switch (event.key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        m_view.zoomIn();
        return true;
    case Qt::Key_Minus:
        m_view.zoomOut();
        return true;
    case Qt::Key_0:
    case Qt::Key_Home:
        Q_EMIT m_view.viewportWanted({});
        return true;
    case Qt::Key_Left:
    case Qt::Key_Right:
        m_view.showPart(unchanged.translated(event.key() == Qt::Key_Left ? -step : step, 0));
        return true;
    case Qt::Key_Down:
    case Qt::Key_Up:
        m_view.showPart(unchanged.translated(0, event.key() == Qt::Key_Down ? -step : step));
        return true;
    default:
        return false;
    }
}

void ChartGestures::moveMouse(const QMouseEvent& event) {
    if (!m_anchor || !event.buttons().testFlag(Qt::LeftButton)) {
        return;
    }
    const QPointF position = event.position();
    if (!isDragging() &&
        (position - *m_anchor).manhattanLength() >= QApplication::startDragDistance()) {
        // A plot that is shown whole has nowhere to move to.
        const bool pans = m_view.isZoomed() && !event.modifiers().testFlag(Qt::ShiftModifier);
        m_drag = pans ? Drag::Pan : Drag::Box;
        m_view.setCursor(pans ? Qt::ClosedHandCursor : Qt::CrossCursor);
    }
    if (m_drag == Drag::Pan) {
        m_view.showPart(
            unchanged.translated(m_view.fractionAt(*m_anchor) - m_view.fractionAt(position)));
        m_anchor = position;
    } else if (m_drag == Drag::Box) {
        m_box->setGeometry((QRectF(*m_anchor, position).normalized() & m_view.plotArea()).toRect());
        m_box->show();
    }
}

void ChartGestures::endDrag(QPointF position) {
    m_box->hide();
    m_view.unsetCursor();
    if (std::exchange(m_drag, Drag::None) == Drag::Box && m_anchor) {
        QRectF part =
            QRectF(m_view.fractionAt(*m_anchor), m_view.fractionAt(position)).normalized();
        // A drag along one axis leaves the other alone.
        const QPointF moved = position - *m_anchor;
        if (std::abs(moved.x()) < QApplication::startDragDistance()) {
            part = {0, part.top(), 1, part.height()};
        }
        if (std::abs(moved.y()) < QApplication::startDragDistance()) {
            part = {part.left(), 0, part.width(), 1};
        }
        m_view.showPart(part & unchanged);
    }
    m_anchor.reset();
}

} // namespace stridescope
