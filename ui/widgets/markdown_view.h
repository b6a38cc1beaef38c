#pragma once

#include <QTextBrowser>

namespace stridescope {

/// Shows Markdown from any file. HTML in it stays text, links do nothing, and it loads no file.
class MarkdownView : public QTextBrowser {
public:
    explicit MarkdownView(const QString& name);

    /// `ownHtml` comes first, and must hold no user's text unescaped.
    void showText(const QString& markdown, const QString& ownHtml = {});
    /// Only a picture that the text itself holds, as a data: address.
    QVariant loadResource(int type, const QUrl& name) override;
};

/// Markdown that shows this code as it is.
QString codeBlock(const QString& code);

} // namespace stridescope
