#pragma once

#include "ui/state/block_model.h"

class QWidget;

namespace stridescope {

/// Asks which steps become slides. `chosen` gets the first one's position, and how many there are.
void askForSlides(const BlockModel& model, QWidget* parent,
                  const std::function<void(std::int64_t, int)>& chosen);

} // namespace stridescope
