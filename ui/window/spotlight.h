#pragma once

#include <QTimer>
#include <QWidget>

namespace stridescope {

/// While it is shown, it darkens all of its parent but a circle around the mouse pointer. The mouse
/// works on what lies beneath.
class Spotlight : public QWidget {
public:
    explicit Spotlight(QWidget* parent);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QRect circle() const;
    void follow();

    QTimer m_timer;
    QPoint m_centre;
};

} // namespace stridescope
