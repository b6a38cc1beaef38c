#pragma once

#include "ui/state/machine_model.h"

namespace stridescope {

/// Does the work that needs the simulator: on a thread of its own where this machine has one, and
/// otherwise on the newest remote machine.
class Simulations : public QObject {
public:
    /// Takes the result over, on the window's thread.
    using Finish = std::function<void()>;
    /// Runs on another thread, so it must hold copies of what it reads.
    using Work = std::function<Finish(Executor&, const std::stop_token&)>;
    using Failed = std::function<void(const std::string& reason)>;

    Simulations(MachineModel& machines, ExecutorFactory factory)
        : m_machines(machines), m_factory(std::move(factory)) {}
    ~Simulations() override { m_mailbox.close(); }

    bool isAvailable() const;
    /// Work that needs a real device names its `machine`. Nothing is called once the returned
    /// source is stopped, which its owner must do before it goes.
    std::stop_source start(Work work, Failed failed, std::optional<MachineId> machine = {});

private:
    MachineModel& m_machines;
    ExecutorFactory m_factory;
    Mailbox m_mailbox{this};
    std::optional<Worker> m_worker;     ///< It is made for the first work.
    std::optional<MachineId> m_lacking; ///< A remote machine that has no simulator either.
};

} // namespace stridescope
