#pragma once

#include "ui/state/mailbox.h"

#include <QThreadPool>
#include <list>
#include <optional>
#include <stop_token>

namespace stridescope {

/// What slow work is given, to report through. The default one is for work that already runs on
/// the window's thread.
class Task {
public:
    Task() = default;
    Task(Mailbox mailbox, std::stop_token stop, std::function<void(double)> onProgress);

    /// From 0 to 1. Throws Stopped once the work is no longer wanted.
    void setProgress(double fraction) const;
    /// The same task, whose progress from 0 to 1 covers only this stretch of the whole.
    Task part(double from, double to) const;
    /// Waits for a short step that Qt allows on the window's thread alone. Throws Stopped.
    void inWindowThread(const std::function<void()>& step) const;

private:
    std::optional<Mailbox> m_mailbox;
    std::stop_token m_stop;
    std::function<void(double)> m_onProgress = [](double) {};
};

/// Slow work that ends, such as opening a file. It runs through Qt Concurrent.
class TaskModel : public QObject {
    Q_OBJECT

public:
    /// Takes the result over, on the window's thread.
    using Finish = std::function<void()>;
    /// Runs on another thread, so it must hold copies of what it reads.
    using Work = std::function<Finish(const Task&)>;

    TaskModel();
    ~TaskModel() override;

    /// Work with a `title` is shown, and can be cancelled. Its result is dropped if it was
    /// cancelled, was stopped through the returned source, or has outlived its `owner`.
    std::stop_source start(const QString& title, const QObject* owner, Work work);
    /// Cancels the work that title() names.
    void cancel();

    /// Whether any work is using a core, even work that is no longer wanted.
    bool busy() const { return !m_running.empty(); }
    /// Of the newest work that is shown, or empty.
    QString title() const;
    int percent() const;

Q_SIGNALS:
    void changed();
    void progressed();
    void failed(const QString& reason);

private:
    struct Running {
        QString title;
        std::stop_source stop;
        int percent = 0;
    };

    const Running* shown() const;

    Mailbox m_mailbox{this};
    QThreadPool m_pool;
    std::list<Running> m_running;
};

} // namespace stridescope
