#include "ui/kernel/find_bar.h"

#include "ui/widgets/controls.h"

#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QShortcut>

namespace stridescope {

QWidget* makeFindBar(QPlainTextEdit& editor, QWidget& scope) {
    auto* bar = new QWidget;
    QLineEdit* field = promptField("find", "Find");
    auto* verdict = new QLabel;
    const auto find = [&editor, field, verdict](bool backwards) {
        const QTextDocument::FindFlags flags =
            backwards ? QTextDocument::FindBackward : QTextDocument::FindFlags();
        QTextCursor found = editor.document()->find(field->text(), editor.textCursor(), flags);
        if (found.isNull()) {
            found = editor.document()->find(
                field->text(), backwards ? editor.document()->characterCount() - 1 : 0, flags);
        }
        verdict->setText(found.isNull() && !field->text().isEmpty() ? "Not found" : "");
        if (!found.isNull()) {
            editor.setTextCursor(found);
        }
    };
    const auto close = [&editor, bar] {
        bar->hide();
        editor.setFocus();
    };
    QPushButton* previous = pushButton("find-previous", "Previous", bar, [find] { find(true); });
    QPushButton* next = pushButton("find-next", "Next", bar, [find] { find(false); });
    QPushButton* closes = pushButton("close-find", "Close", bar, close);
    bar->setLayout(withoutMargins(inRow({{field, 1}, verdict, previous, next, closes})));
    bar->hide();

    QObject::connect(field, &QLineEdit::returnPressed, bar, [find] { find(false); });
    QObject::connect(field, &QLineEdit::textEdited, bar, [&editor, find] {
        // A longer word is looked for where the shorter one was found.
        QTextCursor start = editor.textCursor();
        start.setPosition(start.selectionStart());
        editor.setTextCursor(start);
        find(false);
    });
    const auto on = [](const QKeySequence& keys, QWidget* within,
                       const std::function<void()>& act) {
        new QShortcut(keys, within, within, act, Qt::WidgetWithChildrenShortcut);
    };
    on(QKeySequence::Find, &scope, [bar, field] {
        bar->show();
        field->selectAll();
        field->setFocus();
    });
    on(QKeySequence::FindNext, &scope, [find] { find(false); });
    on(QKeySequence::FindPrevious, &scope, [find] { find(true); });
    on(Qt::Key_Escape, bar, close);
    return bar;
}

} // namespace stridescope
