#pragma once

#include "ui/chart/page_layout.h"

#include <QGraphicsScene>

namespace stridescope {

/// One plot at one size. The window shows such a scene and every export renders a fresh one.
class ChartScene : public QGraphicsScene {
public:
    ChartScene(PlotSpec spec, QSizeF size, bool dark);

    struct Hit {
        PointRef ref;
        QRectF rect;
    };
    /// The point under or near a position.
    std::optional<Hit> hitAt(QPointF position) const;
    std::optional<QRectF> rectOf(PointRef ref) const;

protected:
    void drawBackground(QPainter* painter, const QRectF& rect) override;
    void drawForeground(QPainter* painter, const QRectF& rect) override;

private:
    void addPanel(const Frame& frame, bool isVariation);

    PlotSpec m_spec;
    ChartStyle m_style;
    PageLayout m_layout;
};

} // namespace stridescope
