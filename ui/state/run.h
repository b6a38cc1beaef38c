#pragma once

#include "core/model/record.h"

#include <QString>
#include <memory>

namespace stridescope {

enum class RunId { None = 0 };

/// A record is never changed once it is shared, so any thread may read it. A run that grows gets a
/// new one, and keeps its id.
using SharedRecord = std::shared_ptr<const RunRecord>;

/// One of the runs that the window holds.
struct Run {
    enum class Role {
        Current,   ///< The next measurement replaces it.
        Previous,  ///< The one that Current replaced. It is drawn in grey unless it is selected.
        Original,  ///< The unedited run that edits are drawn over.
        Recording, ///< A replay. It comes and goes with the lesson's step.
        Kept,      ///< Pinned or opened. It stays until it is removed.
    };

    RunId id = RunId::None;
    SharedRecord record;
    Role role = Role::Current;
    QString name;
    bool ticked = true;
    bool growing = false;
    std::size_t curves = 1;
    /// A place in the palette for each curve. No run that could share its plot has the same.
    std::vector<int> colours;
};

/// Whether a run is a lesson's own recording, and not an answer to the controls.
inline bool isReplay(const RunStarted& start) {
    return start.recording && std::ranges::none_of(start.devices, &DeviceInfo::isRecorded);
}

} // namespace stridescope
