#pragma once

#include <QFrame>

#include <functional>

class QHBoxLayout;
class QLabel;

namespace stridescope {

/// A message above the chart. It takes the place of message boxes, which would stop a lecture.
class Banner : public QFrame {
public:
    struct Offer {
        QString label;
        std::function<void()> act;
    };

    explicit Banner(QWidget* parent = nullptr);

    void showMessage(const QString& text, const std::vector<Offer>& offers = {});
    /// Empty while it is hidden.
    QString text() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_label;
    QHBoxLayout* m_buttons;
};

} // namespace stridescope
