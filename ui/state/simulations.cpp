#include "ui/state/simulations.h"

#include "core/execute/simulator.h"

namespace stridescope {

bool Simulations::isAvailable() const {
    return canTraceHere() || (m_machines.newestRemote() && m_machines.newestRemote() != m_lacking);
}

std::stop_source Simulations::start(Work work, Failed failed, std::optional<MachineId> machine) {
    machine = machine || canTraceHere() ? machine : m_machines.newestRemote();
    std::stop_source source;
    Worker::Job job = [this, work = std::move(work), failed = std::move(failed), machine,
                       mailbox = m_mailbox,
                       stop = source.get_token()](std::unique_ptr<Executor>& executor) {
        if (!executor || stop.stop_requested()) {
            return;
        }
        Finish finish;
        try {
            finish = work(*executor, stop);
        } catch (const std::exception& error) {
            finish = [this, failed, machine, reason = std::string(error.what()),
                      isLacking = dynamic_cast<const NoTracer*>(&error) != nullptr] {
                m_lacking = isLacking ? machine : m_lacking;
                failed(reason);
            };
        }
        mailbox.post([finish, stop] {
            if (!stop.stop_requested()) {
                finish();
            }
        });
    };
    if (machine) {
        m_machines.post(*machine, std::move(job));
    } else {
        (m_worker ? *m_worker : m_worker.emplace(m_factory({}))).post(std::move(job));
    }
    return source;
}

} // namespace stridescope
