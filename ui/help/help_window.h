#pragma once

#include <QDialog>

class QListWidget;
class QTextBrowser;

namespace stridescope {

/// The manual, which is built into the program so that it needs no network.
class HelpWindow : public QDialog {
public:
    explicit HelpWindow(QWidget* parent);

    /// `link` is as in the manual itself, such as "window.md#comparing-runs".
    void showPage(const QUrl& link);

private:
    void load(const QString& file);

    QListWidget* m_contents;
    QTextBrowser* m_page;
};

/// Says what the program is, its version and its licence.
void showAbout(QWidget* parent);

} // namespace stridescope
