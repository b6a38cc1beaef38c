#include "ui/status/banner.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace stridescope {

Banner::Banner(QWidget* parent) : QFrame(parent), m_label(new QLabel), m_buttons(new QHBoxLayout) {
    setObjectName("banner");
    setAccessibleName("Message");
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    m_label->setTextFormat(Qt::PlainText);
    m_label->setWordWrap(true);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 6, 6, 6);
    layout->addWidget(m_label, 1);
    layout->addLayout(m_buttons);
    hide();
}

void Banner::showMessage(const QString& text, const std::vector<Offer>& offers) {
    // A build log can be pages long; the run file keeps all of it.
    constexpr int mostLines = 8;
    const QString start = text.section('\n', 0, mostLines - 1).left(1200);
    m_label->setText(start.size() < text.size() ? start + "…" : text);
    while (const std::unique_ptr<QLayoutItem> item{m_buttons->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    std::vector<Offer> all = offers;
    all.push_back({"Dismiss", [] {}});
    for (const Offer& offer : all) {
        auto* button = new QPushButton(offer.label);
        connect(button, &QPushButton::clicked, this, [this, act = offer.act] {
            hide();
            act();
        });
        m_buttons->addWidget(button);
    }
    show();
}

QString Banner::text() const {
    return isHidden() ? QString() : m_label->text();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), QColor(0xE6, 0x9F, 0x00, 50));
    painter.fillRect(0, 0, 4, height(), QColor(0xE6, 0x9F, 0x00));
}

} // namespace stridescope
