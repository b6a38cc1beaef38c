#pragma once

#include "ui/state/app_state.h"
#include "ui/window/actions.h"
#include "ui/window/file_dialogs.h"

namespace stridescope {

class Workspace;

/// Gives the Code page's buttons and actions their effects, and brings forward what they produce.
void connectKernelCommands(const Actions& actions, Workspace& workspace, FileDialogs& dialogs,
                           AppState& state);

} // namespace stridescope
