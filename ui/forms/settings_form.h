#pragma once

#include "ui/state/request_model.h"

#include <QWidget>

namespace stridescope {

/// The measuring settings.
class SettingsForm : public QWidget {
public:
    explicit SettingsForm(RequestModel& request, QWidget* parent = nullptr);
};

} // namespace stridescope
