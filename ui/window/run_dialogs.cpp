#include "ui/window/run_dialogs.h"

#include "core/teach/lesson_file.h"
#include "ui/lessons/step_dialog.h"
#include "ui/report/report_dialog.h"
#include "ui/runs/compare_dialog.h"

#include <QAction>

namespace stridescope {

void connectCompareAndReport(const Actions& actions, QWidget& window, FileDialogs& dialogs,
                             const RunListModel& runs, HistoryModel& history, TaskModel& tasks) {
    QObject::connect(actions.compare, &QAction::triggered, &window, [&] {
        history.reload([&] {
            auto* dialog = new CompareDialog(runChoices(runs, history), tasks, &window);
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            dialog->show();
        });
    });
    QObject::connect(actions.report, &QAction::triggered, &window, [&] {
        history.reload([&] {
            auto* dialog = new ReportDialog(runChoices(runs, history), &window);
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            QObject::connect(dialog, &QDialog::accepted, &dialogs, [&dialogs, dialog] {
                dialogs.askToSave("Save the lab report", "report", "pdf", dialog->writer());
            });
            dialog->open();
        });
    });
}

void connectLessonSaving(const Actions& actions, QWidget& window, FileDialogs& dialogs,
                         const RunListModel& runs, LessonModel& lesson,
                         const SharedCatalogue& catalogue) {
    const auto save = [&dialogs, &lesson, catalogue] {
        dialogs.askToSaveText(
            "Save the lesson", "lesson", "json",
            [content = lesson.lesson(), catalogue] { return lessonFileText(content, *catalogue); });
    };
    QObject::connect(actions.saveLesson, &QAction::triggered, &window, save);
    QObject::connect(
        actions.saveStep, &QAction::triggered, &window, [&window, &runs, &lesson, catalogue, save] {
            auto* dialog = new StepDialog(
                *catalogue, *runs.selectedRecord(),
                lesson.isOpen() ? std::optional(lesson.lesson()) : std::nullopt, &window);
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            QObject::connect(dialog, &QDialog::accepted, &lesson, [&lesson, dialog, save] {
                // Opened first, so that a cancelled or failed save loses nothing.
                lesson.open(dialog->lesson());
                lesson.goTo(lesson.lesson().steps.size() - 1);
                save();
            });
            dialog->open();
        });
}

} // namespace stridescope
