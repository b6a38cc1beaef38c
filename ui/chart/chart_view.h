#pragma once

#include "ui/chart/chart_scene.h"
#include "ui/state/task_model.h"

#include <QImage>
#include <QWidget>

namespace stridescope {

/// Shows a plot, and a point's figures under the mouse. It asks for a zoom or for a curve to be
/// hidden, and leaves it to its owner to make the change.
class ChartView : public QWidget {
    Q_OBJECT

public:
    using Describe = std::function<std::string(PointRef)>;

    explicit ChartView(TaskModel& tasks, QWidget* parent = nullptr);

    void setPlot(SharedPlot spec, Describe describe);
    void setViewport(const Viewport& viewport);
    /// As it is shown, with the viewport's ranges.
    const SharedPlot& plot() const { return m_spec; }
    /// Enlarges type and lines alike, for a projector. With 0 they follow the system's font.
    void setScale(double scale);
    /// Rings a point until the next plot.
    void highlight(std::optional<PointRef> ref);
    std::optional<QRectF> rectOf(PointRef ref);
    std::optional<QRectF> legendRectOf(int key);
    /// The main panel, without titles and legend.
    QRectF plotArea();
    /// From 0 to 1 across that panel, and upwards.
    QPointF fractionAt(QPointF position);

    bool isZoomed() const { return m_viewport != Viewport{}; }
    /// `part` is in fractions of what is shown now, with y upwards.
    void showPart(const QRectF& part);
    /// Multiplies the axes' ranges, and keeps what lies at `position` in its place.
    void zoomAround(QPointF position, QSizeF factors);
    void zoomIn() { zoom(2.0 / 3); }
    void zoomOut() { zoom(3.0 / 2); }

Q_SIGNALS:
    /// Nothing once the mouse has left the point.
    void hovered(std::optional<stridescope::PointRef> ref);
    void clicked(stridescope::PointRef ref);
    void viewportWanted(const stridescope::Viewport& viewport);
    void curveToggled(int key);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    ChartScene& scene();
    double scale() const;
    std::optional<QRectF> onScreen(const std::optional<QRectF>& rect) const;
    void applyViewport();
    void zoom(double factor);
    void invalidate();
    void draw();
    void drawInBackground();
    std::optional<PointRef> pointUnder(const QMouseEvent& event);
    const Curve* legendEntryUnder(const QMouseEvent& event);
    void setHovered(std::optional<PointRef> ref);

    TaskModel& m_tasks;
    SharedPlot m_whole = std::make_shared<PlotSpec>();
    Viewport m_viewport;
    SharedPlot m_spec = m_whole;
    Describe m_describe;
    std::unique_ptr<ChartScene> m_scene;
    /// Hovering copies this instead of drawing again, which would disturb a run.
    QImage m_picture;
    bool m_stale = true;
    bool m_drawing = false;
    std::optional<PointRef> m_selected;
    std::optional<PointRef> m_hovered;
    double m_scale = 0;
};

} // namespace stridescope
