#pragma once

#include "ui/point_focus.h"
#include "ui/run_shelf.h"
#include "ui/shelf_controller.h"
#include "ui/state/lesson_model.h"
#include "ui/state/preferences.h"
#include "ui/window/actions.h"

class QMainWindow;

namespace stridescope {

class Banner;
class DeviceListView;
class ExperimentForm;
class ResultsPane;
class SettingsForm;
class SidePanel;
class StatusLine;

/// The models and panels of one window, for the commands that work on them. The window's layout
/// owns the panels.
struct Parts {
    Parts(QMainWindow& owner, const QString& preferencesPath);

    QMainWindow& window;
    Preferences preferences;
    Actions actions;
    RunShelf shelf;
    PointFocus focus;
    LessonModel walk;
    ShelfController controller;

    DeviceListView* devices;
    ExperimentForm* form;
    SettingsForm* settings;
    Banner* banner;
    ResultsPane* results;
    SidePanel* side;
    StatusLine* status;
};

} // namespace stridescope
