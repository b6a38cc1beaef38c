#pragma once

#include "ui/chart/chart_scene.h"

#include <QWidget>

namespace stridescope {

/// Shows a plot, and a point's figures under the mouse.
class ChartView : public QWidget {
public:
    using Describe = std::function<std::string(PointRef)>;

    explicit ChartView(QWidget* parent = nullptr);

    void setPlot(PlotSpec spec, Describe describe);
    const PlotSpec& plot() const { return m_spec; }
    /// Rings a point, as the mouse does.
    void highlight(std::optional<PointRef> ref);
    std::optional<QRectF> rectOf(PointRef ref);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    ChartScene& scene();
    void invalidate();
    void setRing(std::optional<QRectF> ring);

    PlotSpec m_spec;
    Describe m_describe;
    std::unique_ptr<ChartScene> m_scene;
    /// Hovering copies this instead of drawing again, which would disturb a run.
    QPixmap m_picture;
    std::optional<QRectF> m_ring;
};

} // namespace stridescope
