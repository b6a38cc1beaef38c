#pragma once

#include "ui/state/app_state.h"
#include "ui/window/actions.h"
#include "ui/window/file_dialogs.h"

namespace stridescope {

class WorkspaceView;

/// Gives the actions that open and save kernel files their effects.
void connectKernelCommands(const Actions& actions, WorkspaceView& view, FileDialogs& dialogs,
                           AppState& state);

} // namespace stridescope
