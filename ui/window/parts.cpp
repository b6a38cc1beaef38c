#include "ui/window/parts.h"

#include "ui/forms/experiment_form.h"
#include "ui/forms/settings_form.h"
#include "ui/panels/banner.h"
#include "ui/panels/device_list.h"
#include "ui/panels/results_pane.h"
#include "ui/panels/side_panel.h"
#include "ui/window/status_line.h"

namespace stridescope {

Parts::Parts(QMainWindow& owner, const QString& preferencesPath)
    : window(owner), preferences(preferencesPath), actions(owner), devices(new DeviceListView),
      form(new ExperimentForm), settings(new SettingsForm), banner(new Banner),
      results(new ResultsPane(shelf, focus)), side(new SidePanel(shelf, focus, settings)),
      status(new StatusLine) {}

} // namespace stridescope
