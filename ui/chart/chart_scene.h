#pragma once

#include "ui/chart/page_layout.h"

#include <QGraphicsScene>

namespace stridescope {

/// One plot at one size. Like all of Qt Charts, it can be used on the window's thread alone.
class ChartScene : public QGraphicsScene {
public:
    ChartScene(SharedPlot spec, QSizeF size, bool dark);

    /// Paints the same as render(), but on any thread, and after the scene has gone.
    std::function<void(QPainter&)> detachedPainter();

    const PageLayout& layout() const { return m_layout; }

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
    std::optional<QRectF> visiblePart(const QRectF& mark) const;

    SharedPlot m_spec;
    ChartStyle m_style;
    PageLayout m_layout;
    bool m_itemsAlone = false;
};

} // namespace stridescope
