#pragma once

#include <QObject>
#include <functional>
#include <vector>

namespace stridescope {

/// The one message that the user has not yet dismissed, and what it offers to do.
class MessageModel : public QObject {
    Q_OBJECT

public:
    enum class Topic {
        None,
        General,
        Recovery,
        Connecting,
        NoDevice,
        Waiting,
        LongLaunch,
        OtherEditor
    };

    struct Offer {
        QString label;
        std::function<void()> act;
    };

    void show(const QString& text, std::vector<Offer> offers = {}, Topic topic = Topic::General);
    /// Puts text below the present message, whose offers stay.
    void add(const QString& text, Topic topic);
    void clear() { show({}, {}, Topic::None); }
    /// Leaves a message on any other topic alone.
    void clear(Topic topic);
    /// Dismisses the message, and carries out one of its offers.
    void accept(std::size_t offer);

    const QString& text() const { return m_text; }
    const std::vector<Offer>& offers() const { return m_offers; }
    Topic topic() const { return m_topic; }

    /// Says briefly that something has been done. It needs no answer.
    void confirm(const QString& text) { Q_EMIT confirmed(text); }

Q_SIGNALS:
    void changed();
    void confirmed(const QString& text);

private:
    QString m_text;
    std::vector<Offer> m_offers;
    Topic m_topic = Topic::None;
};

} // namespace stridescope
