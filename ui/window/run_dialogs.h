#pragma once

#include "ui/state/history_model.h"
#include "ui/state/lesson_model.h"
#include "ui/state/run_list_model.h"
#include "ui/window/actions.h"
#include "ui/window/file_dialogs.h"

namespace stridescope {

// The commands that make something of runs, each through a dialog.

void connectCompareAndReport(const Actions& actions, QWidget& window, FileDialogs& dialogs,
                             const RunListModel& runs, HistoryModel& history, TaskModel& tasks);

void connectLessonSaving(const Actions& actions, QWidget& window, FileDialogs& dialogs,
                         const RunListModel& runs, LessonModel& lesson,
                         const SharedCatalogue& catalogue);

} // namespace stridescope
