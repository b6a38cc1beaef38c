#pragma once

#include "ui/chart/chart_scene.h"
#include "ui/state/task_model.h"

#include <QImage>
#include <QWidget>

namespace stridescope {

/// Shows a plot, and a point's figures under the mouse.
class ChartView : public QWidget {
    Q_OBJECT

public:
    using Describe = std::function<std::string(PointRef)>;

    explicit ChartView(TaskModel& tasks, QWidget* parent = nullptr);

    void setPlot(SharedPlot spec, Describe describe);
    const SharedPlot& plot() const { return m_spec; }
    /// Enlarges type and lines alike, for a projector.
    void setScale(double scale);
    /// Rings a point until the next plot.
    void highlight(std::optional<PointRef> ref);
    std::optional<QRectF> rectOf(PointRef ref);

Q_SIGNALS:
    /// Nothing once the mouse has left the point.
    void hovered(std::optional<stridescope::PointRef> ref);
    void clicked(stridescope::PointRef ref);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    ChartScene& scene();
    void invalidate();
    void draw();
    void drawInBackground();
    std::optional<PointRef> pointUnder(const QMouseEvent& event);
    void setHovered(std::optional<PointRef> ref);

    TaskModel& m_tasks;
    SharedPlot m_spec = std::make_shared<PlotSpec>();
    Describe m_describe;
    std::unique_ptr<ChartScene> m_scene;
    /// Hovering copies this instead of drawing again, which would disturb a run.
    QImage m_picture;
    bool m_stale = true;
    bool m_drawing = false;
    std::optional<PointRef> m_selected;
    std::optional<PointRef> m_hovered;
    double m_scale = 1;
};

} // namespace stridescope
