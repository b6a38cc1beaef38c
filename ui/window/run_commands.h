#pragma once

#include "ui/window/parts.h"

namespace stridescope {

/// Starts what the sliders ask for, and shows its events as they come.
class RunCommands : public QObject {
    Q_OBJECT

public:
    explicit RunCommands(Parts& parts);

    void runIfLive();
    /// Sets the sliders to the lead's values. An edited kernel in it is shown, and not taken over.
    void adoptLead();
    /// Runs a request as it is, on the chosen machine.
    void start(const Request& request);

Q_SIGNALS:
    /// The user has asked for a run of their own.
    void started();
    void finished(const std::shared_ptr<const stridescope::RunRecord>& record);
    void progressed();

private:
    void startFromForm(bool tune);
    void repeatLead();
    bool hasOriginalOf(const Request& resolved) const;
    void showEvents(const std::vector<Event>& events);
    void showEnd(const RunRecord& record);

    Parts& m_parts;
    std::shared_ptr<const RunRecord> m_running;
    bool m_tuning = false;
};

} // namespace stridescope
