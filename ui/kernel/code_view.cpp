#include "ui/kernel/code_view.h"

#include "ui/chart/chart_style.h"

#include <QFontDatabase>
#include <QPainter>
#include <QRegularExpression>
#include <QScrollBar>
#include <QSyntaxHighlighter>
#include <QTextBlock>

namespace stridescope {

namespace {

class Highlighter : public QSyntaxHighlighter {
public:
    explicit Highlighter(QPlainTextEdit& view)
        : QSyntaxHighlighter(view.document()), m_view(view) {}

protected:
    void highlightBlock(const QString& text) override {
        // One group a colour. A comment comes first, so that nothing inside it is matched.
        static const QRegularExpression tokens(
            R"((//.*|/\*.*?(?:\*/|$))|(^\s*#\s*\w+))"
            R"(|\b(kernel|global|local|constant|const|restrict|volatile|if|else|for|while|do|return|break|continue|typedef|enum|union|struct)\b)"
            R"(|\b(void|bool|double|(?:u?(?:char|short|int|long)|float)(?:v|\d+)?)\b)"
            R"(|\b(get_\w+|barrier|atomic_\w+|v(?:load|store)\d+)\b)");
        const ChartStyle style(isDark(m_view.palette()));
        const std::array colours{style.softInk, style.colourOf({.style = 3}),
                                 style.colourOf({.style = 0}), style.colourOf({.style = 2}),
                                 style.colourOf({.style = 1})};
        qsizetype from = 0;
        setCurrentBlockState(0);
        if (previousBlockState() == inComment) {
            const qsizetype end = text.indexOf("*/");
            from = end < 0 ? text.size() : end + 2;
            setFormat(0, static_cast<int>(from), colours[0]);
            setCurrentBlockState(end < 0 ? inComment : 0);
        }
        for (const QRegularExpressionMatch& token : tokens.globalMatch(text, from)) {
            setFormat(static_cast<int>(token.capturedStart()),
                      static_cast<int>(token.capturedLength()),
                      colours.at(token.lastCapturedIndex() - 1));
            if (token.captured().startsWith("/*") && !token.captured().endsWith("*/")) {
                setCurrentBlockState(inComment);
            }
        }
    }

private:
    static constexpr int inComment = 1;
    const QPlainTextEdit& m_view;
};

} // namespace

CodeView::CodeView(QWidget* parent)
    : QPlainTextEdit(parent), m_gutter(new QWidget(this)), m_highlighter(new Highlighter(*this)) {
    setObjectName("source");
    setAccessibleName("Kernel source");
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPointSizeF(QFontInfo(font()).pointSizeF() * 0.95);
    setFont(fixed);
    setLineWrapMode(NoWrap);
    // Tab moves on to the next control, so that the keyboard is never trapped here.
    setTabChangesFocus(true);
    placeGutter();
    m_gutter->installEventFilter(this);
    connect(this, &QPlainTextEdit::updateRequest, m_gutter, [this] { m_gutter->update(); });
}

void CodeView::markLines(const std::vector<int>& lines) {
    QList<QTextEdit::ExtraSelection> marks;
    for (const int line : lines) {
        if (const QTextBlock block = document()->findBlockByNumber(line - 1); block.isValid()) {
            QTextCharFormat format;
            format.setBackground(QColor(0xE5, 0x39, 0x35, 60));
            format.setProperty(QTextFormat::FullWidthSelection, true);
            marks.append({QTextCursor(block), format});
        }
    }
    setExtraSelections(marks);
}

void CodeView::goToLine(int line) {
    if (const QTextBlock block = document()->findBlockByNumber(line - 1); block.isValid()) {
        setTextCursor(QTextCursor(block));
        centerCursor();
    }
}

void CodeView::showKernel(const QString& name) {
    QTextBlock block =
        document()
            ->find("kernel void " + name + "(", 0, QTextDocument::FindCaseSensitively)
            .block();
    while (block.isValid() && block.previous().text().startsWith("//")) {
        block = block.previous();
    }
    if (block.isValid()) {
        verticalScrollBar()->setValue(block.blockNumber());
    }
}

void CodeView::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    placeGutter();
}

/// Qt's own zoom works only while the text is read-only.
void CodeView::wheelEvent(QWheelEvent* event) {
    if (!event->modifiers().testFlag(Qt::ControlModifier)) {
        QPlainTextEdit::wheelEvent(event);
        return;
    }
    QFont zoomed = font();
    zoomed.setPointSizeF(
        std::clamp(zoomed.pointSizeF() + event->angleDelta().y() / 120.0, 5.0, 48.0));
    setFont(zoomed);
    placeGutter();
}

void CodeView::placeGutter() {
    const int width = fontMetrics().horizontalAdvance("000") + 8;
    if (viewportMargins().left() != width) {
        setViewportMargins(width, 0, 0, 0);
    }
    m_gutter->setGeometry(contentsRect().left(), contentsRect().top(), viewportMargins().left(),
                          viewport()->height());
}

void CodeView::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        const QSignalBlocker unchanged(this);
        m_highlighter->rehighlight();
    }
}

void CodeView::keyPressEvent(QKeyEvent* event) {
    const QString line = textCursor().block().text().left(textCursor().positionInBlock());
    QPlainTextEdit::keyPressEvent(event);
    if (!isReadOnly() && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        insertPlainText(QRegularExpression("^ *").match(line).captured());
    }
}

bool CodeView::eventFilter(QObject* watched, QEvent* event) {
    if (watched == m_gutter && event->type() == QEvent::Paint) {
        paintNumbers();
        return true;
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

void CodeView::paintNumbers() {
    QPainter painter(m_gutter);
    painter.fillRect(m_gutter->rect(), palette().alternateBase());
    painter.setFont(font());
    painter.setPen(palette().color(QPalette::PlaceholderText));
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRectF rect = blockBoundingGeometry(block).translated(contentOffset());
        if (rect.top() > m_gutter->height()) {
            break;
        }
        painter.drawText(QRectF(0, rect.top(), m_gutter->width() - 4, rect.height()),
                         Qt::AlignRight, QString::number(block.blockNumber() + 1));
    }
}

} // namespace stridescope
