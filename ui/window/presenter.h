#pragma once

#include "ui/window/parts.h"

#include <QWidget>

class QBoxLayout;
class QLabel;

namespace stridescope {

class ParameterRow;

/// What a lecture hall sees: the lesson's step, the chart, the picture and the main sliders, all
/// sized to the screen. It borrows the banner, the chart and the picture from the window, which
/// must take them back before this goes.
class Presenter : public QWidget {
public:
    explicit Presenter(Parts& parts);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void addKeys();
    void showSliders();
    void showLesson();

    Parts& m_parts;
    QWidget* m_card;
    QWidget* m_sliders;
    QLabel* m_hint;
    std::vector<ParameterRow*> m_rows;
};

} // namespace stridescope
