#include "ui/figure/figure_preview.h"

#include "ui/chart/chart_scene.h"
#include "ui/chart/labels.h"
#include "ui/state/strings.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace stridescope {

FigurePreview::FigurePreview() {
    setObjectName("figure-preview");
    setAccessibleName("Preview of the figure");
    setMinimumSize(320, 240);
}

void FigurePreview::showPage(Page page, SharedPlot spec) {
    m_page = std::move(page);
    m_spec = std::move(spec);
    setAccessibleDescription(qt(m_page.title));
    update();
}

QTransform FigurePreview::fromPage() const {
    const QSizeF page = layoutSize();
    const double scale = std::min((width() - 24) / page.width(), (height() - 24) / page.height());
    return QTransform::fromTranslate(std::round((width() - scale * page.width()) / 2),
                                     std::round((height() - scale * page.height()) / 2))
        .scale(scale, scale);
}

void FigurePreview::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), QColor(128, 128, 128, 60));
    if (m_spec) {
        m_page.paintAt(painter, fromPage().map(QPointF()), fromPage().m11());
    }
}

void FigurePreview::mousePressEvent(QMouseEvent* event) {
    if (!m_spec || event->button() != Qt::LeftButton) {
        return;
    }
    const QPointF position = fromPage().inverted().map(event->position());
    const ChartScene scene(m_spec, layoutSize(), false);
    for (const PlacedLabel& label : placeLabels(*m_spec, scene.layout().main())) {
        if (label.note && label.rect.contains(position)) {
            m_drag = Drag{*label.note, label.rect.center() - position};
            return;
        }
    }
    if (const std::optional<ChartScene::Hit> hit = scene.hitAt(position)) {
        Q_EMIT pointClicked(hit->ref);
    }
}

void FigurePreview::mouseMoveEvent(QMouseEvent* event) {
    if (m_drag) {
        const Drag drag = *m_drag;
        const QPointF middle = fromPage().inverted().map(event->position()) + drag.toMiddle;
        Q_EMIT noteMoved(drag.note, placeIn(PageLayout(*m_spec, layoutSize()).main(), middle));
    }
}

void FigurePreview::mouseReleaseEvent(QMouseEvent* /*event*/) {
    m_drag.reset();
}

} // namespace stridescope
