#include "ui/widgets/folding_panel.h"

#include "ui/widgets/controls.h"

#include <QAction>
#include <QPainter>
#include <QToolButton>

namespace stridescope {
namespace {

class FoldButton : public QToolButton {
public:
    FoldButton(QString name, Qt::Edge side) : m_name(std::move(name)), m_side(side) {
        setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Expanding);
        setAttribute(Qt::WA_Hover);
        // The View menu has its key.
        setFocusPolicy(Qt::NoFocus);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.fillRect(rect(), QColor(128, 128, 128, underMouse() ? 70 : isChecked() ? 0 : 30));
        painter.setPen(QPen(palette().buttonText(), 1.4, Qt::SolidLine, Qt::RoundCap));
        painter.translate(width() / 2.0, height() / 2.0);
        // It points the way that the panel's edge will move.
        const double tip = (m_side == Qt::LeftEdge) == isChecked() ? -2 : 2;
        painter.drawPolyline(QPolygonF{{{-tip, -5}, {tip, 0}, {-tip, 5}}});
        if (!isChecked()) {
            painter.rotate(-90);
            painter.drawText(QRectF(16, -width() / 2.0, height() / 2.0, width()), Qt::AlignVCenter,
                             m_name);
        }
    }

private:
    QString m_name;
    Qt::Edge m_side;
};

} // namespace

FoldingPanel::FoldingPanel(QWidget* content, const QString& name, Qt::Edge side, QAction* open) {
    auto* button = named(new FoldButton(name, side), "fold-" + open->objectName());
    button->setDefaultAction(open);
    QBoxLayout* row = withoutMargins(inRow({{content, 1}, button}));
    row->setDirection(side == Qt::LeftEdge ? QBoxLayout::LeftToRight : QBoxLayout::RightToLeft);
    row->setSpacing(0);
    setLayout(row);

    const auto follow = [this, content, button](bool isOpen) {
        const int strip = isOpen ? 10 : fontMetrics().height() + 8;
        content->setVisible(isOpen);
        button->setFixedWidth(strip);
        setMaximumWidth(isOpen ? QWIDGETSIZE_MAX : strip);
    };
    connect(open, &QAction::toggled, this, follow);
    follow(open->isChecked());
}

} // namespace stridescope
