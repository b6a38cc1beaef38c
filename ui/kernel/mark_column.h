#pragma once

#include "ui/state/line_notes.h"

#include <QTextCursor>
#include <QWidget>

namespace stridescope {

class CodeView;

/// A row of the notes as it was when it was placed. It is kept while its text is being edited.
struct LineMark {
    using Tone = LineNotes::Tone;

    int line = 0;
    Tone tone = Tone::Plain;
    QString text;
    QString brief;
    QString tip;
    bool isChosen = false;
    QPersistentModelIndex index;
};

/// The marks at the right edge of a code view. They follow their lines as the text changes.
class MarkColumn : public QWidget {
    Q_OBJECT

public:
    explicit MarkColumn(CodeView& view);

    /// Shows the rows of at least this tone, and tints the lines that have a fault.
    void showNotes(const LineNotes& notes, LineMark::Tone least, const QString& file = {});
    /// Marks that are about an earlier text fade.
    void setCurrent(bool current);

    struct Placed {
        LineMark mark;
        QString text;
        QRectF rect;
    };

    /// Those on the lines that are in view.
    std::vector<Placed> placed() const;

Q_SIGNALS:
    void chosen(const QModelIndex& index);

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
