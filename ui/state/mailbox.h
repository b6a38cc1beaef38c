#pragma once

#include <QObject>
#include <functional>
#include <memory>
#include <mutex>

namespace stridescope {

/// Another thread's way to an object on the window's thread, which may have gone. Copies share
/// the same owner.
class Mailbox {
public:
    explicit Mailbox(QObject* owner) : m_shared(std::make_shared<Shared>()) {
        m_shared->owner = owner;
    }

    /// The message is called on the owner's thread, or never if the owner has gone by then.
    void post(std::function<void()> message) const {
        const std::scoped_lock lock(m_shared->guard);
        if (m_shared->owner) {
            QMetaObject::invokeMethod(m_shared->owner, std::move(message), Qt::QueuedConnection);
        }
    }

    /// The owner must call this before it goes.
    void close() {
        const std::scoped_lock lock(m_shared->guard);
        m_shared->owner = nullptr;
    }

private:
    struct Shared {
        std::mutex guard;
        QObject* owner = nullptr;
    };

    std::shared_ptr<Shared> m_shared;
};

} // namespace stridescope
