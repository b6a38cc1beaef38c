#include "ui/state/task_model.h"

#include "core/model/errors.h"
#include "ui/state/strings.h"

#include <QFutureWatcher>
#include <QSemaphore>
#include <QtConcurrentRun>

namespace stridescope {

Task::Task(Mailbox mailbox, std::stop_token stop, std::function<void(double)> onProgress)
    : m_mailbox(std::move(mailbox)), m_stop(std::move(stop)), m_onProgress(std::move(onProgress)) {}

void Task::setProgress(double fraction) const {
    if (m_stop.stop_requested()) {
        throw Stopped();
    }
    m_onProgress(fraction);
}

Task Task::part(double from, double to) const {
    Task part = *this;
    part.m_onProgress = [whole = m_onProgress, from, to](double fraction) {
        whole(from + fraction * (to - from));
    };
    return part;
}

void Task::inWindowThread(const std::function<void()>& step) const {
    if (!m_mailbox) {
        step();
        return;
    }
    // A stop comes from the window's thread too, so it cannot come in the middle of the step.
    const auto over = std::make_shared<QSemaphore>();
    m_mailbox->post([&step, over, stop = m_stop] {
        if (!stop.stop_requested()) {
            step();
            over->release();
        }
    });
    const std::stop_callback wake(m_stop, [over] { over->release(); });
    over->acquire();
    if (m_stop.stop_requested()) {
        throw Stopped();
    }
}

TaskModel::TaskModel() {
    // Even on one core, a long report must not keep the chart or another file waiting.
    m_pool.setMaxThreadCount(4);
}

TaskModel::~TaskModel() {
    m_mailbox.close();
    for (Running& running : m_running) {
        running.stop.request_stop();
    }
    m_pool.waitForDone();
}

std::stop_source TaskModel::start(const QString& title, const QObject* owner, Work work) {
    const auto running = m_running.insert(m_running.end(), {title});
    std::stop_source stop = running->stop;
    auto* watcher = new QFutureWatcher<Finish>(this);
    connect(owner, &QObject::destroyed, watcher, [stop]() mutable { stop.request_stop(); });
    connect(watcher, &QFutureWatcherBase::progressValueChanged, this, [this, running](int percent) {
        running->percent = percent;
        Q_EMIT progressed();
    });
    connect(watcher, &QFutureWatcherBase::finished, this, [this, running, watcher] {
        // Before it counts as over, so that work which it starts follows without an idle moment.
        if (const Finish finish = watcher->result(); finish && !running->stop.stop_requested()) {
            finish();
        }
        watcher->disconnect(this);
        watcher->deleteLater();
        m_running.erase(running);
        Q_EMIT changed();
    });
    const auto run = [this, stop, work = std::move(work)](QPromise<Finish>& promise) {
        promise.setProgressRange(0, 100);
        const Task task(m_mailbox, stop.get_token(), [&promise](double fraction) {
            promise.setProgressValue(qRound(100 * fraction));
        });
        try {
            promise.addResult(work(task));
        } catch (const std::exception& error) {
            promise.addResult(Finish([this, reason = qt(error.what())] { Q_EMIT failed(reason); }));
        }
    };
    watcher->setFuture(QtConcurrent::run(&m_pool, run));
    Q_EMIT changed();
    return stop;
}

const TaskModel::Running* TaskModel::shown() const {
    const auto found =
        std::find_if(m_running.rbegin(), m_running.rend(), [](const Running& running) {
            return !running.title.isEmpty() && !running.stop.stop_requested();
        });
    return found == m_running.rend() ? nullptr : &*found;
}

void TaskModel::cancel() {
    if (const Running* running = shown()) {
        std::stop_source(running->stop).request_stop();
        Q_EMIT changed();
    }
}

QString TaskModel::title() const {
    return shown() ? shown()->title : QString();
}

int TaskModel::percent() const {
    return shown() ? shown()->percent : 0;
}

} // namespace stridescope
