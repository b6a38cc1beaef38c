#include "ui/status/banner.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace stridescope {

Banner::Banner(MessageModel& messages, Tone tone)
    : m_messages(messages), m_tone(tone), m_label(new QLabel), m_buttons(new QHBoxLayout) {
    setObjectName(tone == Tone::Hint ? "hint" : "banner");
    setAccessibleName("Message");
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    m_label->setTextFormat(Qt::PlainText);
    m_label->setWordWrap(true);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 6, 6, 6);
    layout->addWidget(m_label, 1);
    layout->addLayout(m_buttons);
    connect(&messages, &MessageModel::changed, this, &Banner::refresh);
    refresh();
}

void Banner::refresh() {
    const QString text = m_messages.text();
    // A build log can be pages long; the run file keeps all of it.
    constexpr int mostLines = 8;
    const QString start = text.section('\n', 0, mostLines - 1).left(1200);
    m_label->setText(start.size() < text.size() ? start + "…" : text);
    while (const std::unique_ptr<QLayoutItem> item{m_buttons->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    for (std::size_t i = 0; i < m_messages.offers().size(); ++i) {
        addButton(m_messages.offers()[i].label, [this, i] { m_messages.accept(i); });
    }
    if (!text.isEmpty()) {
        addButton(m_tone == Tone::Hint ? "Got it" : "Dismiss", [this] { m_messages.clear(); });
    }
    // Before it has a parent it would appear as a window, and take the keyboard.
    if (parentWidget() || text.isEmpty()) {
        setVisible(!text.isEmpty());
    }
}

void Banner::addButton(const QString& label, const std::function<void()>& act) {
    auto* button = new QPushButton(label);
    connect(button, &QPushButton::clicked, this, act);
    m_buttons->addWidget(button);
}

QString Banner::text() const {
    return isHidden() ? QString() : m_label->text();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    QColor colour(m_tone == Tone::Hint ? QRgb{0x56B4E9} : QRgb{0xE69F00});
    painter.fillRect(0, 0, 4, height(), colour);
    colour.setAlpha(50);
    painter.fillRect(rect(), colour);
}

} // namespace stridescope
