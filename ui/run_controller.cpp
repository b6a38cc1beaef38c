#include "ui/run_controller.h"

#include "core/io/journal.h"
#include "core/run/sampler.h"
#include "ui/strings.h"

#include <QSemaphore>

namespace stridescope {
namespace {

constexpr int debounceMs = 15;
constexpr double repaintGapSeconds = 0.2;

} // namespace

RunController::RunController(QObject* parent) : QObject(parent), m_executor(makeLocalExecutor()) {
    m_pool.setMaxThreadCount(1);
    m_pool.setExpiryTimeout(-1);
    m_debounce.setSingleShot(true);
    m_debounce.setInterval(debounceMs);
    connect(&m_debounce, &QTimer::timeout, this, &RunController::launch);
}

RunController::~RunController() {
    m_stop.request_stop();
    m_pool.start([this] { m_executor.reset(); });
    m_pool.waitForDone();
}

void RunController::discover() {
    m_pool.start([this] {
        QMetaObject::invokeMethod(
            this, [this, list = m_executor->devices()] { Q_EMIT devicesFound(list); },
            Qt::QueuedConnection);
    });
}

void RunController::start(const Request& request) {
    ++m_run;
    m_stop.request_stop();
    m_waiting = request;
    m_debounce.start();
    Q_EMIT busyChanged();
}

void RunController::stop() {
    m_waiting.reset();
    m_stop.request_stop();
    Q_EMIT busyChanged();
}

void RunController::launch() {
    if (m_working || !m_waiting || m_debounce.isActive()) {
        return;
    }
    m_working = true;
    m_stop = {};
    m_pool.start([this, request = *m_waiting, run = m_run, stop = m_stop.get_token()] {
        work(request, run, stop);
    });
    m_waiting.reset();
}

void RunController::work(const Request& request, int run, const std::stop_token& stop) {
    Journal journal;
    Progress progress;
    std::vector<Event> pending;
    double lastDelivery = 0;
    QString refusal;
    try {
        const auto sink = [&](const Event& event) {
            journal.append(event);
            progress.apply(event, steadySeconds());
            pending.push_back(event);
            const bool isPoint = std::holds_alternative<Point>(event);
            if (!isPoint || steadySeconds() - lastDelivery >= repaintGapSeconds) {
                deliver(std::exchange(pending, {}), progress, run, stop);
                lastDelivery = isPoint ? steadySeconds() : lastDelivery;
            }
        };
        m_executor->run(request, sink, stop);
    } catch (const std::exception& error) {
        refusal = qt(error.what());
    }
    journal.discard();

    const auto finish = [this, run, refusal, list = m_executor->devices()] {
        m_working = false;
        if (run == m_run && !refusal.isEmpty()) {
            Q_EMIT refused(refusal);
        }
        // A run may have measured something about its device.
        Q_EMIT devicesFound(list);
        launch();
        Q_EMIT busyChanged();
    };
    QMetaObject::invokeMethod(this, finish, Qt::QueuedConnection);
}

void RunController::deliver(std::vector<Event> events, const Progress& progress, int run,
                            const std::stop_token& stop) {
    const auto shown = std::make_shared<QSemaphore>();
    const auto show = [this, events = std::move(events), progress, run, shown] {
        if (run == m_run) {
            m_progress = progress;
            Q_EMIT eventsArrived(events);
        }
        shown->release();
    };
    QMetaObject::invokeMethod(this, show, Qt::QueuedConnection);
    // A window that is closing will never answer, and it stops the run first.
    const std::stop_callback wake(stop, [shown] { shown->release(); });
    shown->acquire();
}

} // namespace stridescope
