#include "ui/program/program_console.h"

#include "ui/state/program_model.h"
#include "ui/widgets/controls.h"

#include <QFontDatabase>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>

namespace stridescope {

QWidget* makeProgramConsole(ProgramModel& program) {
    auto* output = named(new QPlainTextEdit, "program-output", "What the program printed");
    output->setReadOnly(true);
    output->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    output->setMaximumBlockCount(10'000);
    output->setPlaceholderText("What your program prints appears here.");
    QObject::connect(&program, &ProgramModel::printed, output, [output](QString text) {
        static const QRegularExpression colours("\x1b\\[[0-9;]*[A-Za-z]");
        // Qt lays out a whole line again whenever it grows.
        constexpr qsizetype longestLine = 4000;
        text.remove(colours);
        output->moveCursor(QTextCursor::End);
        for (qsizetype at = 0; at < text.size(); at += longestLine) {
            const bool isFull = output->textCursor().positionInBlock() >= longestLine;
            output->insertPlainText((isFull ? "\n" : "") + text.mid(at, longestLine));
        }
        output->ensureCursorVisible();
    });
    QObject::connect(&program, &ProgramModel::started, output, &QPlainTextEdit::clear);
    QObject::connect(&program, &ProgramModel::opened, output, &QPlainTextEdit::clear);

    QLineEdit* field = promptField("program-input",
                                   "If the program waits for input, type it here and press Enter");
    QObject::connect(field, &QLineEdit::returnPressed, &program, [field, &program] {
        program.type(field->text());
        field->clear();
    });
    QWidget* input = widgetOf(withoutMargins(inRow(
        {{field, 1},
         pushButton("end-input", "End the input", &program, [&program] { program.endInput(); })})));
    QObject::connect(&program, &ProgramModel::changed, input, [input, &program] {
        input->setVisible(program.stage() == ProgramModel::Stage::Running);
    });
    input->hide();
    return widgetOf(withoutMargins(inColumn({{output, 1}, input})));
}

} // namespace stridescope
