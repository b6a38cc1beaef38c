#include "ui/shelf_controller.h"

#include "core/execute/child_executor.h"
#include "core/execute/saving_executor.h"
#include "core/measure/sampler.h"
#include "ui/catalogue.h"
#include "ui/state/strings.h"

#include <QSemaphore>

#include <mutex>

namespace stridescope {

namespace {

constexpr int debounceMs = 15;
constexpr int patienceMs = 10'000;
constexpr double repaintGapSeconds = 0.2;

} // namespace

/// A worker's only way to the controller, which may have gone.
struct ShelfController::Mailbox {
    void post(std::function<void(ShelfController&)> message) {
        const std::scoped_lock lock(guard);
        if (owner) {
            QMetaObject::invokeMethod(
                owner, [to = owner, call = std::move(message)] { call(*to); },
                Qt::QueuedConnection);
        }
    }

    std::mutex guard;
    ShelfController* owner = nullptr;
};

/// What a worker does for one order.
class ShelfController::Job {
public:
    Job(const ShelfController& controller, Order order)
        : m_mailbox(controller.m_mailbox), m_order(std::move(order)), m_run(controller.m_run),
          m_stop(controller.m_stop.get_token()), m_replaced(controller.m_replaced.get_token()) {}

    void operator()(std::unique_ptr<Executor>& executor) const {
        QString refusal;
        try {
            for (const Request& request : m_order.requests) {
                if (!executor || m_stop.stop_requested() || !runOne(*executor, request, refusal)) {
                    break;
                }
            }
        } catch (const Stopped&) {
            refusal.clear();
        } catch (const std::exception& error) {
            refusal = qt(error.what());
        }
        m_mailbox->post(
            [run = m_run, refusal](ShelfController& owner) { owner.finish(run, refusal); });
    }

private:
    bool runOne(Executor& executor, const Request& request, QString& trouble) const {
        bool complete = false;
        Progress progress;
        std::vector<Event> pending;
        double lastDelivery = 0;
        const auto sink = [&](const Event& event) {
            const auto* end = std::get_if<RunFinished>(&event);
            complete = end && end->complete;
            progress.apply(event, steadySeconds());
            pending.push_back(event);
            const bool isPoint = std::holds_alternative<Point>(event);
            if (!isPoint || steadySeconds() - lastDelivery >= repaintGapSeconds) {
                deliver(std::exchange(pending, {}), progress);
                lastDelivery = isPoint ? steadySeconds() : lastDelivery;
            }
        };
        SavingExecutor saving(executor, m_replaced);
        saving.run(request, sink, m_stop);
        if (const SaveResult saved = saving.save(); !saved.problem.empty()) {
            trouble = qt(problemText(saved));
        }
        return complete;
    }

    void deliver(std::vector<Event> events, const Progress& progress) const {
        const auto shown = std::make_shared<QSemaphore>();
        m_mailbox->post([events = std::move(events), progress, run = m_run,
                         machine = m_order.machine, shown](ShelfController& owner) {
            if (const auto* device = std::get_if<DeviceInfo>(&events.back())) {
                Q_EMIT owner.deviceMeasured(machine, *device);
            }
            if (run == owner.m_run) {
                owner.m_progress = progress;
                Q_EMIT owner.eventsArrived(events);
            }
            shown->release();
        });
        // A window that is closing will never answer, and it stops the run first.
        const std::stop_callback wake(m_stop, [shown] { shown->release(); });
        shown->acquire();
    }

    std::shared_ptr<Mailbox> m_mailbox;
    Order m_order;
    int m_run;
    std::stop_token m_stop;
    std::stop_token m_replaced;
};

ShelfController::ShelfController(QObject* parent)
    : QObject(parent), m_mailbox(std::make_shared<Mailbox>()) {
    m_mailbox->owner = this;
    m_debounce.setSingleShot(true);
    m_debounce.setInterval(debounceMs);
    m_patience.setSingleShot(true);
    m_patience.setInterval(patienceMs);
    connect(&m_debounce, &QTimer::timeout, this, &ShelfController::launch);
    connect(&m_patience, &QTimer::timeout, this, &ShelfController::stuck);
}

ShelfController::~ShelfController() {
    m_stop.request_stop();
    for (Machine& machine : m_machines) {
        machine.connecting.request_stop();
    }
    const std::scoped_lock lock(m_mailbox->guard);
    m_mailbox->owner = nullptr;
}

int ShelfController::addMachine(Route route) {
    const auto number = static_cast<int>(m_machines.size());
    route.detached = true;
    route.onMessage = [mailbox = m_mailbox, number](const std::string& text) {
        mailbox->post(
            [number, text](ShelfController& owner) { Q_EMIT owner.machineSaid(number, qt(text)); });
    };
    const Machine& machine = m_machines.emplace_back(
        Machine{route, std::make_unique<Worker>(makeExecutor(windowCatalogue(), route))});
    machine.worker->post([mailbox = m_mailbox, number, stop = machine.connecting.get_token()](
                             std::unique_ptr<Executor>& executor) {
        DeviceList list;
        QString failure;
        try {
            list = executor->devices(stop);
        } catch (const std::exception& error) {
            failure = qt(error.what());
        }
        mailbox->post([=](ShelfController& owner) {
            if (stop.stop_requested()) {
                return;
            }
            if (failure.isEmpty()) {
                Q_EMIT owner.devicesFound(number, list);
            } else {
                Q_EMIT owner.machineFailed(number, failure);
            }
        });
    });
    return number;
}

void ShelfController::removeMachine(int machine) {
    if (machine == m_machine) {
        stop();
    }
    m_machines.at(machine).connecting.request_stop();
    m_machines.at(machine).worker->post(
        [](std::unique_ptr<Executor>& executor) { executor.reset(); });
}

void ShelfController::start(int machine, std::vector<Request> requests) {
    ++m_run;
    m_replaced.request_stop();
    m_machine = machine;
    m_waiting = Order{machine, std::move(requests)};
    if (m_stop.request_stop() && m_working) {
        m_patience.start();
    }
    m_debounce.start();
    Q_EMIT busyChanged();
}

void ShelfController::stop() {
    m_waiting.reset();
    if (m_stop.request_stop() && m_working) {
        m_patience.start();
    }
    Q_EMIT busyChanged();
}

void ShelfController::abandon() {
    ++m_run;
    stop();
}

void ShelfController::launch() {
    if (m_working || !m_waiting || m_debounce.isActive()) {
        return;
    }
    m_working = true;
    m_stop = {};
    m_replaced = {};
    const Order order = *std::exchange(m_waiting, std::nullopt);
    m_machines.at(order.machine).worker->post(Job(*this, order));
}

void ShelfController::finish(int run, const QString& refusal) {
    m_working = false;
    m_patience.stop();
    if (run == m_run && !refusal.isEmpty()) {
        Q_EMIT refused(refusal);
    }
    launch();
    Q_EMIT busyChanged();
}

} // namespace stridescope
