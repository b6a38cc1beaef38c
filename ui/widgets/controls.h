#pragma once

#include <QBoxLayout>
#include <QDialogButtonBox>

#include <functional>

class QAbstractItemModel;
class QCheckBox;
class QDialog;
class QLabel;
class QLineEdit;
class QPushButton;
class QScrollArea;
class QTableView;
class QTextBrowser;
class QToolButton;

// Small controls that several panels make in the same way. `name` is the object's name.

namespace stridescope {

/// Marks a label that asks for attention, in either theme.
constexpr const char* attentionStyle = "background: rgba(230, 159, 0, 60)";

/// `spoken` is what a screen reader calls it.
template <class Control>
Control* named(Control* control, const QString& name, const QString& spoken = {}) {
    control->setObjectName(name);
    if (!spoken.isEmpty()) {
        control->setAccessibleName(spoken);
    }
    return control;
}

/// Wraps, and never takes its text for HTML.
QLabel* plainLabel(const QString& name, const QString& text = {});
/// Its marked key leads to `control`.
QLabel* labelFor(QWidget* control, const QString& text);
/// Sets the text, and hides the label if there is none.
void showOrHide(QLabel* label, const QString& text);
QCheckBox* checkBox(const QString& name, const QString& text, const QString& tip = {});
/// A field with no label, which shows and speaks its prompt instead.
QLineEdit* promptField(const QString& name, const QString& prompt);
/// Striped rows that are selected whole.
QTableView* rowTable(const QString& name, const QString& spoken, QAbstractItemModel* model);
/// They accept or reject the dialog.
QDialogButtonBox* dialogButtons(QDialog* dialog, QDialogButtonBox::StandardButtons which);
/// A page of rich text, without a frame or links.
QTextBrowser* textPage(const QString& name);
/// Scrolls up and down alone, and is no stop for the Tab key.
QScrollArea* scrolling(QWidget* content);
QPushButton* pushButton(const QString& name, const QString& text, QObject* owner,
                        const std::function<void()>& act);
QToolButton* arrowButton(const QString& name, const QString& spoken, Qt::ArrowType arrow,
                         QObject* owner, const std::function<void()>& act);

/// A widget or a layout, with its share of the spare room.
struct BoxPart {
    BoxPart() = default;
    BoxPart(QWidget* part, int share = 0) : widget(part), stretch(share) {}
    BoxPart(QLayout* part, int share = 0) : layout(part), stretch(share) {}

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch = 0;
};
/// Empty room that pushes its neighbours apart.
constexpr BoxPart spring;

QBoxLayout* inRow(std::initializer_list<BoxPart> parts);
QBoxLayout* inColumn(std::initializer_list<BoxPart> parts);
QBoxLayout* withoutMargins(QBoxLayout* layout);
/// A plain widget with this layout.
QWidget* widgetOf(QLayout* layout);

/// For a button's or a menu's text, where & would mark a key.
inline QString withoutMnemonic(QString text) {
    return text.replace('&', "&&");
}

} // namespace stridescope
