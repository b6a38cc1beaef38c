#pragma once

#include "ui/state/explore_controller.h"
#include "ui/state/plot_options_model.h"
#include "ui/state/services.h"
#include "ui/state/versions.h"

namespace stridescope {

/// The sliders, code and chart of one activity. No other activity changes them.
class Workspace : public QObject {
public:
    /// A kernel file is opened in `home`, if one is given.
    explicit Workspace(Services& services, Workspace* home = nullptr);

    // Each may refer only to those above it.
    RequestModel request;
    CodeModel code;
    RunListModel runs;
    SelectionModel selection{request, runs};
    PlotOptionsModel plotOptions{runs};
    BlockModel block;
    TraceModel traces;
    ExploreController explore;
    Versions versions;
};

} // namespace stridescope
