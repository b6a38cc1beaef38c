#include "core/execute/child_executor.h"

#include "core/execute/child_run.h"
#include "core/execute/local_executor.h"
#include "core/execute/simulator.h"
#include "core/experiments/built_in.h"

namespace stridescope {

namespace {

/// Keeps one child, here or on another machine, for as long as it lives.
class ChildExecutor : public Executor {
public:
    ChildExecutor(SharedCatalogue catalogue, Route route)
        : m_catalogue(std::move(catalogue)), m_route(std::move(route)) {}

    DeviceList devices(std::stop_token stop) override {
        connect(stop);
        // Held here, so that a failure leaves no connection with an answer still to come.
        std::unique_ptr<Channel> channel = std::move(m_channel);
        channel->send({Order::Kind::List});
        while (!stop.stop_requested()) {
            std::optional<Reply> reply = channel->receive();
            if (auto* list = reply ? std::get_if<DeviceList>(&*reply) : nullptr) {
                for (DeviceInfo& device : list->devices) {
                    device.host = m_route.isRemote() ? channel->host() : "";
                }
                m_channel = std::move(channel);
                return *list;
            }
        }
        throw Stopped();
    }

    void run(const Request& request, const EventSink& sink, std::stop_token stop) override {
        if (!request.source.isTrusted()) {
            throw InputError("This code came in a file, and runs only once you trust it.");
        }
        // An edit gets a fresh child and leaves none: a stray write may spoil one without a sign.
        const bool expendable = !m_route.isRemote() && request.runsUsersCode();
        if (expendable) {
            m_channel.reset();
        }
        connect(stop);
        std::unique_ptr<Channel> own = expendable ? std::move(m_channel) : nullptr;
        DeviceFacts facts;
        const EventSink checking = [&](const Event& event) {
            if (const auto* start = std::get_if<RunStarted>(&event);
                start && !start->devices.empty()) {
                facts = factsOf(start->devices.front());
            }
            passChecked(request, facts, event, sink, stop);
        };
        runInChild(*m_catalogue, expendable ? own : m_channel, request,
                   request.source.empty() ? sink : checking, stop);
    }

    Trace trace(const TraceRequest& request, const std::stop_token& stop) override {
        if (!m_route.isRemote() || canTraceHere()) {
            return m_simulator.trace(request, stop);
        }
        connect(stop);
        return traceThrough(m_channel, request, stop);
    }

private:
    /// Passes an event on, after the simulator has had its say on a point of a user's kernel.
    void passChecked(const Request& request, const DeviceFacts& facts, Event event,
                     const EventSink& sink, const std::stop_token& stop) {
        // Another machine checks with its own simulator, or notes that it has none.
        if (m_route.isRemote() && !canTraceHere()) {
            sink(event);
            return;
        }
        if (auto* point = std::get_if<Point>(&event);
            point && point->status != Status::Unsupported) {
            if (const std::optional<Note> note = m_simulator.check(request, facts, *point, stop)) {
                sink(*note);
            }
        }
        if (!m_route.isRemote() || event != Event(Note(NotTraced{false}))) {
            sink(event);
        }
    }

    /// A stop ends the wait but keeps the connection, and with it any place in a queue.
    void connect(const std::stop_token& stop) {
        for (bool isNew = !m_channel;; isNew = true) {
            try {
                if (isNew) {
                    m_channel = std::make_unique<Channel>(m_route, *m_catalogue);
                }
                m_channel->waitUntilReady(stop);
                while (m_channel->receive(0)) {
                }
                return;
            } catch (const DeviceError&) {
                // An old one may have ended between runs, as a job does at its time limit.
                m_channel.reset();
                if (isNew) {
                    throw;
                }
            }
        }
    }

    SharedCatalogue m_catalogue;
    Route m_route;
    std::unique_ptr<Channel> m_channel;
    Simulator m_simulator{m_catalogue};
};

class GuardedExecutor : public Executor {
public:
    explicit GuardedExecutor(SharedCatalogue catalogue) : m_catalogue(std::move(catalogue)) {}

    DeviceList devices(std::stop_token stop) override { return m_local->devices(stop); }

    void run(const Request& request, const EventSink& sink, std::stop_token stop) override {
        if (!request.runsUsersCode()) {
            m_local->run(request, sink, stop);
            return;
        }
        // The child needs the device's memory, and on some clusters the device to itself.
        m_local = makeLocalExecutor(m_catalogue);
        ChildExecutor(m_catalogue, {}).run(request, sink, stop);
    }

    Trace trace(const TraceRequest& request, const std::stop_token& stop) override {
        return Simulator(m_catalogue).trace(request, stop);
    }

private:
    SharedCatalogue m_catalogue;
    std::unique_ptr<Executor> m_local = makeLocalExecutor(m_catalogue);
};

class IsolatedExecutor : public Executor {
public:
    explicit IsolatedExecutor(const SharedCatalogue& catalogue)
        : m_catalogue(catalogue), m_child(catalogue, {}), m_here(catalogue) {}

    DeviceList devices(std::stop_token stop) override { return m_child.devices(stop); }

    void run(const Request& request, const EventSink& sink, std::stop_token stop) override {
        // An experiment that was added to this process's catalogue is code that no child has.
        if (m_builtIn->find(request.experiment) || !m_catalogue->find(request.experiment)) {
            m_child.run(request, sink, stop);
        } else {
            m_here.run(request, sink, stop);
        }
    }

    Trace trace(const TraceRequest& request, const std::stop_token& stop) override {
        return m_child.trace(request, stop);
    }

private:
    SharedCatalogue m_catalogue;
    SharedCatalogue m_builtIn = builtInCatalogue();
    ChildExecutor m_child;
    GuardedExecutor m_here;
};

} // namespace

std::unique_ptr<Executor> makeRemoteExecutor(SharedCatalogue catalogue, Route route) {
    return std::make_unique<ChildExecutor>(std::move(catalogue), std::move(route));
}

std::unique_ptr<Executor> makeIsolatedExecutor(const SharedCatalogue& catalogue) {
    return std::make_unique<IsolatedExecutor>(catalogue);
}

std::unique_ptr<Executor> makeGuardedExecutor(SharedCatalogue catalogue) {
    return std::make_unique<GuardedExecutor>(std::move(catalogue));
}

} // namespace stridescope
