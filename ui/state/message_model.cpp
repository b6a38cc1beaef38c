#include "ui/state/message_model.h"

namespace stridescope {

void MessageModel::show(const QString& text, std::vector<Offer> offers, Topic topic) {
    m_text = text;
    m_offers = std::move(offers);
    m_topic = topic;
    Q_EMIT changed();
}

void MessageModel::add(const QString& text, Topic topic) {
    show((m_text + "\n" + text).trimmed(), m_offers, topic);
}

void MessageModel::clear(Topic topic) {
    if (topic == m_topic) {
        clear();
    }
}

void MessageModel::accept(std::size_t offer) {
    const std::function<void()> act = m_offers.at(offer).act;
    clear();
    act();
}

} // namespace stridescope
