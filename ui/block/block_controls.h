#pragma once

#include "ui/state/block_model.h"

class QWidget;

namespace stridescope {

/// Chooses the variant, the launch, the block, the thread and the order of the warps.
QWidget* makeBlockChooser(BlockModel& model);
/// Steps, plays and drags along the run.
QWidget* makeStepBar(BlockModel& model);
/// The problems and a wrong result. A click goes to the moment. It is hidden while there is none.
QWidget* makeFaultList(BlockModel& model);
/// What the chosen thread has read and written. A click goes to the writer.
QWidget* makeTouchList(BlockModel& model);

} // namespace stridescope
