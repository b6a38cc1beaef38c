#pragma once

#include "ui/state/history_model.h"
#include "ui/state/run_list_model.h"

namespace stridescope {

/// A run that a comparison or a report may take.
struct RunChoice {
    QString label;
    std::string experiment;
    std::function<SharedRecord()> load; ///< For any thread. Throws InputError.
    bool plotted = false;
    bool selected = false;
    std::vector<int> colours;
};

/// The window's runs, then the rest of the history.
std::vector<RunChoice> runChoices(const RunListModel& runs, const HistoryModel& history);

} // namespace stridescope
