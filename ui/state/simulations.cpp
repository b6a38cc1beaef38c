#include "ui/state/simulations.h"

#include "core/compile/clang.h"

namespace stridescope {

bool Simulations::isAvailable() const {
    return !findClang().empty();
}

void Simulations::attempt(const std::function<Finish()>& work, const Failed& failed,
                          const Mailbox& mailbox, const std::stop_token& stop) {
    Finish finish;
    try {
        finish = stop.stop_requested() ? Finish() : work();
    } catch (const std::exception& error) {
        finish = std::bind_front(failed, std::string(error.what()));
    }
    mailbox.post([finish, stop] {
        if (!stop.stop_requested()) {
            finish();
        }
    });
}

std::stop_source Simulations::start(Work work, Failed failed, Progressed progressed) {
    std::stop_source source;
    Attendance attendance{source.get_token()};
    attendance.progress = [mailbox = m_mailbox, stop = attendance.stop,
                           progressed = std::move(progressed)](const TraceProgress& progress) {
        mailbox.post([=] {
            if (progressed && !stop.stop_requested()) {
                progressed(progress);
            }
        });
    };
    m_underWay.remove_if([](const std::future<void>& each) {
        return each.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    m_underWay.push_back(std::async(std::launch::async, [this, attendance, work = std::move(work),
                                                         failed = std::move(failed)] {
        attempt([&] { return work(*m_catalogue, attendance); }, failed, m_mailbox, attendance.stop);
    }));
    return source;
}

std::stop_source Simulations::startOn(MachineId machine, DeviceWork work, Failed failed) {
    std::stop_source source;
    m_machines.post(machine,
                    [work = std::move(work), failed = std::move(failed), mailbox = m_mailbox,
                     stop = source.get_token()](std::unique_ptr<Executor>& executor) {
                        if (executor) {
                            attempt([&] { return work(*executor, stop); }, failed, mailbox, stop);
                        }
                    });
    return source;
}

} // namespace stridescope
