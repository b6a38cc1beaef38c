#pragma once

#include "ui/chart/export.h"

#include <QTransform>
#include <QWidget>

#include <optional>

namespace stridescope {

/// Shows a figure as large as it fits. Its points can be clicked, and its notes dragged.
class FigurePreview : public QWidget {
    Q_OBJECT

public:
    FigurePreview();

    /// `spec` is what the page draws.
    void showPage(Page page, SharedPlot spec);
    /// From the units of the page's layout to this widget's.
    QTransform fromPage() const;
    const PlotSpec& plot() const { return *m_spec; }
    QSizeF layoutSize() const { return m_page.format.layoutSize(); }

Q_SIGNALS:
    void pointClicked(stridescope::PointRef point);
    void noteMoved(std::size_t note, stridescope::PanelPlace place);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    struct Drag {
        std::size_t note = 0;
        QPointF toMiddle;
    };

    Page m_page;
    SharedPlot m_spec;
    std::optional<Drag> m_drag;
};

} // namespace stridescope
