#include "ui/block/block_canvas.h"

#include "core/trace/step_text.h"
#include "ui/block/block_picture.h"
#include "ui/state/strings.h"

#include <QHelpEvent>
#include <QToolTip>

namespace stridescope {

BlockCanvas::BlockCanvas(BlockModel& model, Paint paint)
    : m_model(model), m_paint(std::move(paint)) {
    setFocusPolicy(Qt::ClickFocus);
    setMinimumSize(240, 160);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    connect(&model, &BlockModel::changed, this, [this] { update(); });
    // Those of another block may lead nowhere.
    connect(&model, &BlockModel::loaded, this, [this] {
        m_targets.clear();
        update();
    });
}

void BlockCanvas::setScale(double scale) {
    m_scale = scale;
    update();
}

QRect BlockCanvas::rectOf(const std::variant<int, Cell>& what) const {
    const auto found = std::ranges::find(m_targets, what, &Sketch::Target::what);
    return found == m_targets.end()
               ? QRect()
               : QTransform::fromScale(m_scale, m_scale).mapRect(found->rect).toRect();
}

const Sketch::Target* BlockCanvas::targetAt(QPoint position) const {
    const auto found = std::ranges::find_if(m_targets, [&](const Sketch::Target& each) {
        return each.rect.contains(QPointF(position) / m_scale);
    });
    return found == m_targets.end() ? nullptr : &*found;
}

bool BlockCanvas::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const Sketch::Target* target = targetAt(help->pos());
    const Cell* cell = target ? std::get_if<Cell>(&target->what) : nullptr;
    QToolTip::showText(help->globalPos(),
                       !target ? QString()
                       : cell  ? escaped(cellText(m_model, *cell) + " Click to see who wrote it.")
                               : escaped(threadText(*m_model.block(), std::get<int>(target->what))),
                       this);
    return true;
}

void BlockCanvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    Sketch sketch(painter, m_model, isDark(palette()));
    painter.fillRect(rect(), sketch.style.paper);
    painter.scale(m_scale, m_scale);
    m_paint(sketch, QRectF(QPointF(), QSizeF(size()) / m_scale).adjusted(6, 4, -6, -2));
    m_targets = std::move(sketch.targets);
}

void BlockCanvas::mousePressEvent(QMouseEvent* event) {
    const Sketch::Target* target =
        event->button() == Qt::LeftButton ? targetAt(event->pos()) : nullptr;
    if (const Cell* cell = target ? std::get_if<Cell>(&target->what) : nullptr) {
        m_model.followCell(Cell(*cell));
    } else if (target) {
        m_model.setThread(std::get<int>(target->what));
    }
}

} // namespace stridescope
