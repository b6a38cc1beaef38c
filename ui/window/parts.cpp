#include "ui/window/parts.h"

#include "ui/forms/experiment_form.h"
#include "ui/forms/settings_form.h"
#include "ui/machines/device_list.h"
#include "ui/results/results_pane.h"
#include "ui/status/banner.h"
#include "ui/status/status_line.h"
#include "ui/window/side_panel.h"

namespace stridescope {

Parts::Parts(QMainWindow& owner, const QString& preferencesPath)
    : window(owner), preferences(preferencesPath), actions(owner), devices(new DeviceListView),
      form(new ExperimentForm), settings(new SettingsForm), banner(new Banner),
      results(new ResultsPane(shelf, focus)), side(new SidePanel(shelf, focus, settings)),
      status(new StatusLine) {}

} // namespace stridescope
