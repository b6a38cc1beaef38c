#pragma once

#include <QString>

#include <functional>

class QLabel;
class QObject;
class QPushButton;
class QScrollArea;
class QTextBrowser;
class QToolButton;
class QWidget;

// Small controls that several panels make in the same way. `name` is the object's name.

namespace stridescope {

/// Marks a label that asks for attention, in either theme.
constexpr const char* attentionStyle = "background: rgba(230, 159, 0, 60)";

/// Wraps, and never takes its text for HTML.
QLabel* plainLabel(const QString& name);
/// A page of rich text, without a frame or links.
QTextBrowser* textPage(const QString& name);
/// Scrolls up and down alone, and is no stop for the Tab key.
QScrollArea* scrolling(QWidget* content);
QPushButton* pushButton(const QString& name, const QString& text, QObject* owner,
                        const std::function<void()>& act);
QToolButton* arrowButton(const QString& name, const QString& spoken, Qt::ArrowType arrow,
                         QObject* owner, const std::function<void()>& act);

/// For a button's or a menu's text, where & would mark a key.
inline QString withoutMnemonic(QString text) {
    return text.replace('&', "&&");
}

} // namespace stridescope
