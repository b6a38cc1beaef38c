#pragma once

#include <QTextCursor>
#include <QWidget>

#include <functional>

namespace stridescope {

class CodeView;

/// A few words beside a line of code.
struct LineMark {
    enum class Tone { Plain, Good, Fair, Poor, Fault };

    int line = 0;
    Tone tone = Tone::Plain;
    QString text;
    QString brief; ///< Stands for the text where the line has a more serious mark.
    QString tip;
    bool isChosen = false;
    std::function<void()> choose;
};

/// The marks at the right edge of a code view. They follow their lines as the text changes.
class MarkColumn : public QWidget {
public:
    explicit MarkColumn(CodeView& view);

    void setMarks(std::vector<LineMark> marks);
    /// Marks that are about an earlier text fade.
    void setCurrent(bool current);

    struct Placed {
        LineMark mark;
        QString text;
        QRectF rect;
    };

    /// Those on the lines that are in view.
    std::vector<Placed> placed() const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    std::optional<LineMark> markAt(QPointF position) const;

    CodeView& m_view;
    std::vector<std::pair<QTextCursor, LineMark>> m_marks; ///< The most serious come first.
    bool m_current = true;
};

} // namespace stridescope
