#include "ui/widgets/markdown_view.h"

#include <QScrollBar>
#include <QStyle>
#include <QTextBlock>

namespace stridescope {

MarkdownView::MarkdownView(const QString& name) {
    setObjectName(name.toLower());
    setAccessibleName(name);
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
}

QVariant MarkdownView::loadResource(int /*type*/, const QUrl& name) {
    const QByteArray inLine = name.scheme() == "data" ? name.path().section(',', 1).toLatin1() : "";
    const QImage picture = QImage::fromData(QByteArray::fromBase64(inLine));
    // Given nothing, Qt would read the file itself.
    return picture.isNull() ? style()->standardIcon(QStyle::SP_FileIcon).pixmap(16).toImage()
                            : picture;
}

void MarkdownView::showText(const QString& markdown, const QString& ownHtml) {
    document()->setMarkdown(markdown,
                            {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
    document()->setDocumentMargin(14);
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat format = block.blockFormat();
        const bool isCode = format.hasProperty(QTextFormat::BlockCodeLanguage);
        if (isCode) {
            // A grey that lets the page through suits both themes.
            format.setBackground(QColor(128, 136, 144, 40));
            format.setNonBreakableLines(false);
        }
        format.setTopMargin(0);
        format.setBottomMargin(isCode ? 0 : format.indent() > 0 || block.textList() ? 4 : 10);
        QTextCursor(block).setBlockFormat(format);
        // Qt gives code the system's fixed size, which would not grow on a projector.
        for (const QTextLayout::FormatRange& range : block.textFormats()) {
            QTextCharFormat letters = range.format;
            letters.clearProperty(QTextFormat::FontPointSize);
            letters.clearProperty(QTextFormat::FontPixelSize);
            QTextCursor cursor(block);
            cursor.setPosition(block.position() + range.start);
            cursor.setPosition(cursor.position() + range.length, QTextCursor::KeepAnchor);
            cursor.setCharFormat(letters);
        }
    }
    if (!ownHtml.isEmpty()) {
        QTextCursor cursor(document());
        cursor.insertBlock();
        cursor.movePosition(QTextCursor::Start);
        cursor.insertHtml(ownHtml);
    }
    verticalScrollBar()->setValue(0);
}

QString codeBlock(const QString& code) {
    const QString fence(code.count('`') + 3, '`');
    return code.isEmpty() ? "" : "\n\n" + fence + "\n" + code + "\n" + fence + "\n\n";
}

} // namespace stridescope
