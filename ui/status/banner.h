#pragma once

#include "ui/state/message_model.h"

#include <QFrame>

class QHBoxLayout;
class QLabel;

namespace stridescope {

/// Shows the message above the chart. It takes the place of message boxes, which would stop a
/// lecture.
class Banner : public QFrame {
public:
    enum class Tone { Warning, Hint };

    explicit Banner(MessageModel& messages, Tone tone = Tone::Warning);

    /// Empty while it is hidden.
    QString text() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();
    void addButton(const QString& label, const std::function<void()>& act);

    MessageModel& m_messages;
    Tone m_tone;
    QLabel* m_label;
    QHBoxLayout* m_buttons;
};

} // namespace stridescope
