#pragma once

#include "ui/block/sketch.h"

#include <QWidget>

namespace stridescope {

/// Shows one half of the block's picture. A click chooses a thread, or follows a cell.
class BlockCanvas : public QWidget {
public:
    using Paint = std::function<void(Sketch&, const QRectF&)>;

    BlockCanvas(BlockModel& model, Paint paint);

    void setScale(double scale);
    /// Where it was last painted. It is empty if it is not in view.
    QRect rectOf(const std::variant<int, Cell>& what) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    const Sketch::Target* targetAt(QPoint position) const;

    BlockModel& m_model;
    Paint m_paint;
    double m_scale = 1;
    std::vector<Sketch::Target> m_targets;
};

} // namespace stridescope
