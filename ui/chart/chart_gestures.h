#pragma once

#include <QObject>
#include <QPointF>
#include <optional>

class QKeyEvent;
class QMouseEvent;
class QRubberBand;
class QWheelEvent;

namespace stridescope {

class ChartView;

/// Turns the wheel, drags and keys over a chart into zooming and panning.
class ChartGestures : public QObject {
public:
    explicit ChartGestures(ChartView& view);

    bool isDragging() const { return m_drag != Drag::None; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Drag { None, Pan, Box };

    bool turnWheel(const QWheelEvent& event);
    bool pressKey(const QKeyEvent& event);
    void moveMouse(const QMouseEvent& event);
    void endDrag(QPointF position);

    ChartView& m_view;
    QRubberBand* m_box;
    std::optional<QPointF> m_anchor; ///< Where the button went down, or where the pan has got to.
    Drag m_drag = Drag::None;
};

} // namespace stridescope
