#include "ui/window/course_commands.h"

#include "core/system/files.h"
#include "core/teach/lesson_file.h"
#include "ui/lessons/exercise_pane.h"
#include "ui/lessons/step_dialog.h"
#include "ui/report/report_dialog.h"
#include "ui/state/strings.h"

#include <QAction>
#include <QFileInfo>
#include <QRegularExpression>

namespace stridescope {
namespace {

/// Its letters and digits, as a part of a file's name.
QString fileWords(const std::string& text) {
    static const QRegularExpression other("[^\\w]+",
                                          QRegularExpression::UseUnicodePropertiesOption);
    return qt(text).split(other, Qt::SkipEmptyParts).join('-').left(60);
}

} // namespace

CourseCommands::CourseCommands(const Actions& actions, QWidget& window, FileDialogs& dialogs,
                               AppState& state, SharedCatalogue catalogue)
    : m_window(window), m_dialogs(dialogs), m_state(state), m_catalogue(std::move(catalogue)) {
    connect(actions.newLesson, &QAction::triggered, this, [this] {
        if (closeEditor()) {
            edit({"My lesson"});
        }
    });
    connect(actions.editLesson, &QAction::triggered, this, [this] {
        if (Lesson lesson = *m_state.lesson.latest(); lesson.title == m_listedAs || closeEditor()) {
            // A student's progress goes by the title.
            lesson.title += isBuiltIn(lesson) ? " (my copy)" : "";
            edit(lesson);
        }
    });
    connect(&state.unsaved, &UnsavedOffers::lessonWanted, this, &CourseCommands::restoreLesson);
    connect(actions.saveStep, &QAction::triggered, this, &CourseCommands::addRunStep);
    connect(actions.saveLesson, &QAction::triggered, this, [this] {
        m_dialogs.askToSaveText("Save the lesson", "lesson", "json",
                                [lesson = m_state.lesson.lesson(), catalogue = m_catalogue] {
                                    return lessonFileText(lesson, *catalogue);
                                });
    });
    connect(actions.report, &QAction::triggered, this,
            [this] { m_state.history.reload([this] { makeReport(); }); });
    connect(actions.check, &QAction::triggered, &state.exercises, &ExerciseModel::check);
}

bool CourseCommands::closeEditor() {
    // It may be hidden while its lesson is being tried.
    return !m_editor || edit({}).close();
}

bool CourseCommands::isBuiltIn(const Lesson& lesson) const {
    return std::ranges::none_of(m_state.lesson.listed(),
                                [&](const LessonModel::Listed& each) {
                                    return !each.isBuiltIn && each.lesson.title == lesson.title;
                                }) &&
           !lesson.steps.empty();
}

LessonEditor& CourseCommands::edit(Lesson lesson) {
    if (!m_editor) {
        m_listedAs = lesson.steps.empty() ? "" : lesson.title;
        m_path.clear();
        m_editor = new LessonEditor(m_catalogue, std::move(lesson), &m_window);
        m_editor->setAttribute(Qt::WA_DeleteOnClose);
        connect(m_editor, &QDialog::finished, this, [this] { m_editor.clear(); });
        connect(m_editor, &LessonEditor::runStepWanted, this, &CourseCommands::addRunStep);
        connect(m_editor, &LessonEditor::saveWanted, this, &CourseCommands::saveEdited);
        connect(m_editor, &LessonEditor::tryWanted, this, [this] {
            const Lesson& edited = m_editor->lesson();
            m_state.lesson.list(edited, std::exchange(m_listedAs, edited.title));
            m_state.lesson.open(edited);
            m_state.lesson.restart();
            m_state.lesson.goTo(m_editor->currentStep());
            m_editor->hide();
            m_state.hints.show(
                "You are trying your lesson as a student sees it.",
                {{"Back to the editor", [this] { edit(*m_state.lesson.latest()); }}});
        });
        connect(
            &m_state.tasks, &TaskModel::failed, m_editor,
            [editor = m_editor.get()](const QString& reason) { editor->showStatus(reason, true); });
    }
    m_editor->show();
    m_editor->raise();
    m_editor->activateWindow();
    return *m_editor;
}

void CourseCommands::restoreLesson(const Backup::Abandoned& left) {
    try {
        if (Backup backup; closeEditor() && backup.claim(left.path)) {
            edit(loadLesson(left.path, *m_catalogue, Scrutiny::Draft)).takeOver(std::move(backup));
        }
    } catch (const InputError& error) {
        m_state.messages.show(qt(error.what()));
    }
    m_state.unsaved.offer();
}

void CourseCommands::addRunStep() {
    const SharedRecord record = m_state.active().runs.selectedRecord();
    if (!record || !record->end.complete || record->points.size() < 2) {
        edit({"My lesson"})
            .showStatus("The chart has no finished run with two points or more. Run an "
                        "experiment or a kernel file in the main window first.",
                        true);
        return;
    }
    QWidget* parent = m_editor && m_editor->isVisible() ? m_editor.get() : &m_window;
    auto* dialog = new StepDialog(*m_catalogue, *record, parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        const std::optional<Lesson>& latest = m_state.lesson.latest();
        edit(latest && !isBuiltIn(*latest) ? *latest : Lesson{"My lesson"}).addStep(dialog->step());
    });
    dialog->open();
}

void CourseCommands::saveEdited() {
    const Lesson lesson = m_editor->lesson();
    m_dialogs.askToSave(
        "Save the lesson",
        m_path.isEmpty() ? fileWords(lesson.title).toLower() : QFileInfo(m_path).completeBaseName(),
        "json",
        [lesson, catalogue = m_catalogue](const QString& path, const Task&) {
            writeFile(path.toStdString(), lessonFileText(lesson, *catalogue));
        },
        m_editor,
        [this, lesson, editor = m_editor](const QString& path) {
            m_state.opener.addCourseFile(path);
            m_state.lesson.list(lesson, std::exchange(m_listedAs, lesson.title));
            if (editor) {
                m_path = path;
                editor->markSaved(lesson);
                editor->showStatus("Saved as " + path + ". Students open it with File > Open.");
            }
        });
}

void CourseCommands::connectHandingIn(const ExercisePane& pane) {
    connect(&pane, &ExercisePane::handInWanted, this, [this] {
        const std::string name(trimmed(m_state.course.work().report.student));
        if (name.empty()) {
            m_state.messages.show(
                "Type your name first, so that your file can be told from the others.");
            return;
        }
        const Source solution = m_state.exercises.solution();
        m_dialogs.askToSaveText("Save a copy to hand in",
                                QFileInfo(qt(m_state.exercises.currentId())).baseName() + "-" +
                                    fileWords(name),
                                QString(endingOf(solution.language())).mid(1),
                                [text = withAuthor(solution.text(), name)] { return text; });
    });
}

void CourseCommands::makeReport() {
    auto* dialog = new ReportDialog(
        m_state.course, runChoices(m_state.active().runs, m_state.history), m_catalogue, &m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        const QString name = fileWords(m_state.course.work().report.student);
        m_dialogs.askToSave("Save the lab report", name.isEmpty() ? "report" : "report-" + name,
                            "pdf", dialog->writer());
    });
    dialog->open();
}

} // namespace stridescope
