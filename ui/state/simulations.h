#pragma once

#include "core/trace/attendance.h"
#include "ui/state/machine_model.h"

#include <future>
#include <list>

namespace stridescope {

/// Does the work that needs the simulator, on a thread of its own.
class Simulations : public QObject {
public:
    /// Takes the result over, on the window's thread.
    using Finish = std::function<void()>;
    /// These run on another thread, so they must hold copies of what they read.
    using Work = std::function<Finish(const Catalogue&, const Attendance&)>;
    using DeviceWork = std::function<Finish(Executor&, const std::stop_token&)>;
    using Failed = std::function<void(const std::string& reason)>;

    using Progressed = std::function<void(const TraceProgress&)>;

    Simulations(MachineModel& machines, SharedCatalogue catalogue)
        : m_machines(machines), m_catalogue(std::move(catalogue)) {}
    ~Simulations() override { m_mailbox.close(); }

    bool isAvailable() const;
    /// Nothing is called once the returned source is stopped, which its owner must do before it
    /// goes.
    std::stop_source start(Work work, Failed failed, Progressed progressed = {});
    /// The same for a check that needs a real device of this machine.
    std::stop_source startOn(MachineId machine, DeviceWork work, Failed failed);

private:
    static void attempt(const std::function<Finish()>& work, const Failed& failed,
                        const Mailbox& mailbox, const std::stop_token& stop);

    MachineModel& m_machines;
    SharedCatalogue m_catalogue;
    Mailbox m_mailbox{this};
    /// Each has a thread of its own, so that a long one keeps no other waiting.
    std::list<std::future<void>> m_underWay;
};

} // namespace stridescope
