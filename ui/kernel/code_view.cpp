#include "ui/kernel/code_view.h"

#include "ui/chart/chart_style.h"

#include <QFontDatabase>
#include <QGuiApplication>
#include <QMimeData>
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
            R"((//(?!@).*|/\*.*?(?:\*/|$))|(^\s*#\s*\w+|//@\s*\w*))"
            R"(|\b(__\w+__|template|typename|constexpr|extern|(?:__)?(?:kernel|global|local|constant)|const|restrict|volatile|if|else|for|while|do|return|break|continue|typedef|enum|union|struct)\b)"
            R"(|\b(void|bool|double|unsigned|size_t|dim3|(?:u?(?:char|short|int|long)|float)(?:v|\d+)?)\b)"
            R"(|\b(get_\w+|barrier|atomic\w+|threadIdx|blockIdx|blockDim|gridDim|__\w+|v(?:load|store)\d+)\b)");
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
    : QPlainTextEdit(parent), m_gutter(new QWidget(this)), m_marks(new MarkColumn(*this)),
      m_highlighter(new Highlighter(*this)) {
    setObjectName("source");
    setAccessibleName("Kernel source");
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPointSizeF(QFontInfo(font()).pointSizeF() * 0.95);
    setFont(fixed);
    setLineWrapMode(NoWrap);
    setTabStopDistance(4 * QFontMetricsF(fixed).horizontalAdvance(' '));
    // Tab indents only once the user works here, and until Esc, so that it never traps the
    // keyboard.
    setTabChangesFocus(true);
    m_marks->hide();
    placeGutter();
    m_gutter->installEventFilter(this);
    connect(this, &QPlainTextEdit::updateRequest, m_gutter, [this] {
        m_gutter->update();
        m_marks->update();
    });
}

std::string CodeView::text() const {
    return document()->toRawText().replace(QChar::ParagraphSeparator, '\n').toStdString();
}

void CodeView::showMarks(bool shown) {
    m_marks->setVisible(shown);
    placeGutter();
}

void CodeView::forEachLineInView(const std::function<void(int, const QRectF&)>& visit) const {
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRectF rect = blockBoundingGeometry(block).translated(contentOffset());
        if (rect.top() > viewport()->height()) {
            break;
        }
        visit(block.blockNumber() + 1, rect);
    }
}

void CodeView::insertFromMimeData(const QMimeData* source) {
    QPlainTextEdit::insertFromMimeData(source);
    Q_EMIT pasted();
}

/// A file that is dropped here is for the window to open.
bool CodeView::canInsertFromMimeData(const QMimeData* source) const {
    return !source->hasUrls() && QPlainTextEdit::canInsertFromMimeData(source);
}

void CodeView::focusOutEvent(QFocusEvent* event) {
    QPlainTextEdit::focusOutEvent(event);
    setTabChangesFocus(true);
}

void CodeView::mousePressEvent(QMouseEvent* event) {
    QPlainTextEdit::mousePressEvent(event);
    setTabChangesFocus(isReadOnly());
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
            ->find(QRegularExpression("void +" + QRegularExpression::escape(name) + " *\\("), 0,
                   QTextDocument::FindCaseSensitively)
            .block();
    while (block.isValid() && block.previous().text().startsWith("//")) {
        block = block.previous();
    }
    if (block.isValid()) {
        verticalScrollBar()->setValue(block.firstLineNumber());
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
    zoomBy(event->angleDelta().y() / 120.0);
}

void CodeView::zoomBy(double points) {
    QFont zoomed = font();
    zoomed.setPointSizeF(std::clamp(zoomed.pointSizeF() + points, 5.0, 48.0));
    setFont(zoomed);
    placeGutter();
}

void CodeView::placeGutter() {
    QFont small = QGuiApplication::font();
    small.setPointSizeF(font().pointSizeF() * 0.95);
    m_marks->setFont(small);
    const int left = fontMetrics().horizontalAdvance("0000") + 4;
    const int right = m_marks->isHidden() ? 0
                                          : std::min(m_marks->fontMetrics().horizontalAdvance(
                                                         "▲ input: 32 sectors, ideal 4  ✓ b") +
                                                         28,
                                                     width() * 2 / 5);
    if (const QMargins margins(left, 0, right, 0); viewportMargins() != margins) {
        setViewportMargins(margins);
    }
    m_gutter->setGeometry(contentsRect().left(), contentsRect().top(), left, viewport()->height());
    m_marks->setGeometry(viewport()->geometry().right() + 1, contentsRect().top(), right,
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
    if (event->modifiers().testFlag(Qt::ControlModifier) &&
        (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal ||
         event->key() == Qt::Key_Minus)) {
        zoomBy(event->key() == Qt::Key_Minus ? -1 : 1);
        return;
    }
    if (isReadOnly() && event->matches(QKeySequence::Paste)) {
        Q_EMIT pasted();
        return;
    }
    if (event->key() == Qt::Key_Tab && !tabChangesFocus()) {
        if (!textCursor().hasSelection()) {
            insertPlainText(QString(4 - textCursor().positionInBlock() % 4, ' '));
        }
        return;
    }
    if (!event->text().isEmpty() && event->key() != Qt::Key_Tab) {
        setTabChangesFocus(isReadOnly() || event->key() == Qt::Key_Escape);
    }
    // It would put in a separator that no compiler takes for the end of a line.
    if (event->matches(QKeySequence::InsertLineSeparator)) {
        event->setModifiers(Qt::NoModifier);
    }
    const QString line = textCursor().block().text().left(textCursor().positionInBlock());
    QPlainTextEdit::keyPressEvent(event);
    if (!isReadOnly() && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        insertPlainText(QRegularExpression("^[ \t]*").match(line).captured());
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
    forEachLineInView([&](int number, const QRectF& rect) {
        painter.drawText(QRectF(0, rect.top(), m_gutter->width() - 4, rect.height()),
                         Qt::AlignRight, QString::number(number));
    });
}

} // namespace stridescope
