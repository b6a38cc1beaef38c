#include "ui/program/program_editor.h"

#include "ui/kernel/code_view.h"
#include "ui/kernel/find_bar.h"
#include "ui/widgets/controls.h"

#include <QScrollBar>

namespace stridescope {

ProgramEditor::ProgramEditor(ProgramModel& program, const ProgramNotes& notes)
    : m_program(program), m_notes(notes) {
    named(this, "program-files", "The program's files");
    setDocumentMode(true);
    connect(&program, &ProgramModel::opened, this, [this] {
        m_views.clear();
        while (count() > 0) {
            delete widget(0);
        }
        addNewFiles();
    });
    connect(&program, &ProgramModel::filesAdded, this, &ProgramEditor::addNewFiles);
    connect(&program, &ProgramModel::changed, this, &ProgramEditor::refresh);
    connect(&notes, &LineNotes::refreshed, this, &ProgramEditor::placeMarks);
    addNewFiles();
}

void ProgramEditor::addNewFiles() {
    for (const auto& [name, own] : std::span(m_program.files()).subspan(m_views.size())) {
        CodeView* view = m_views.emplace_back(named(new CodeView, QString::fromStdString(name)));
        view->setLineWrapMode(CodeView::WidgetWidth);
        const auto follow = [view, document = own.get()] {
            if (view->text() != document->source().text()) {
                const int place = view->verticalScrollBar()->value();
                view->setReadOnly(true);
                view->setPlainText(QString::fromStdString(document->source().text()));
                view->verticalScrollBar()->setValue(place);
            }
            view->setReadOnly(false);
        };
        follow();
        connect(own.get(), &Document::changed, view, follow);
        connect(view, &CodeView::textChanged, own.get(), [view, document = own.get()] {
            view->isReadOnly() ? void() : document->setText(view->text());
        });
        connect(&view->marks(), &MarkColumn::chosen, this,
                [this](const QModelIndex& index) { Q_EMIT markChosen(index.row()); });
        auto* page = new QWidget;
        page->setLayout(withoutMargins(inColumn({{view, 1}, makeFindBar(*view, *page)})));
        addTab(page, {});
    }
    placeMarks();
}

void ProgramEditor::placeMarks() {
    for (std::size_t i = 0; i < m_views.size(); ++i) {
        // The marks in an edited file have followed their lines, and the report has not.
        if (const std::string& name = m_program.files().at(i).first; m_program.isAsRun(name)) {
            m_views[i]->marks().showNotes(m_notes, LineMark::Tone::Plain,
                                          QString::fromStdString(name));
            m_views[i]->showMarks(m_notes.rowCount() > 0);
        }
    }
    refresh();
}

void ProgramEditor::refresh() {
    const bool isCurrent = m_program.isAsRun();
    for (std::size_t i = 0; i < m_views.size(); ++i) {
        const auto& [name, own] = m_program.files().at(i);
        const bool hasProblem =
            std::ranges::count(m_program.report().problems, name,
                               [](const Diagnostic& each) { return each.at.file; }) > 0;
        setTabText(static_cast<int>(i), withoutMnemonic(QString::fromStdString(name)) +
                                            (own->isModified() ? " (not saved)"
                                             : hasProblem      ? " (has a problem)"
                                                               : ""));
        m_views[i]->marks().setCurrent(isCurrent);
    }
}

void ProgramEditor::goTo(const Location& at) {
    for (std::size_t i = 0; i < m_views.size(); ++i) {
        if (m_program.files().at(i).first == at.file) {
            setCurrentIndex(static_cast<int>(i));
            m_views[i]->goToLine(at.line);
        }
    }
}

} // namespace stridescope
