#pragma once

#include "ui/state/preferences.h"
#include "ui/state/run_controller.h"
#include "ui/state/simulations.h"

namespace stridescope {

/// The models that all the activities of a window share.
struct Services {
    /// With an empty `preferencesPath` nothing is remembered. `factory` gives each machine's
    /// executor.
    Services(SharedCatalogue experiments, const QString& preferencesPath,
             const ExecutorFactory& factory)
        : catalogue(std::move(experiments)), preferences(preferencesPath),
          machines(catalogue, factory, preferences.get(preference::device).toStdString(), messages),
          simulations(machines, catalogue) {}

    SharedCatalogue catalogue;
    Preferences preferences;
    MessageModel messages;
    TaskModel tasks;
    MachineModel machines;
    Simulations simulations;
    RunController controller{catalogue, machines, tasks};
};

} // namespace stridescope
