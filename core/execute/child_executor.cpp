#include "core/execute/child_executor.h"

#include "core/compile/file_builds.h"
#include "core/execute/channel.h"
#include "core/execute/local_executor.h"
#include "core/execute/simulation.h"
#include "core/experiments/built_in.h"
#include "core/experiments/file/file_experiment.h"
#include "core/language/header.h"
#include "core/measure/sampler.h"
#include "core/model/planner.h"
#include "core/system/encoding.h"
#include "core/system/files.h"

#include <fmt/format.h>
#include <set>

namespace stridescope {

namespace {

/// A child says that it is alive every second, even during a launch.
constexpr double longestSilenceSeconds = 20;
/// Most launches end within this. A new child costs about as much, since it must fill its buffers.
constexpr double stopGraceSeconds = 0.3;

/// One run in a child, followed to its end whatever becomes of the child. The channel is empty
/// afterwards if the child had to be given up.
class ChildRun {
public:
    ChildRun(const Catalogue& catalogue, std::unique_ptr<Channel>& channel, const Request& request,
             const EventSink& sink, std::stop_token stop)
        : m_catalogue(catalogue), m_channel(channel), m_remote(channel->isRemote()),
          m_request(request), m_sink(sink), m_stop(std::move(stop)) {}

    void follow() {
        if (!m_request.dump.empty()) {
            m_dump.emplace(m_request.dump);
        }
        m_channel->takePrinted();
        m_channel->send({Order::Kind::Run, m_request, m_dump.has_value(), !m_remote, true});
        try {
            while (!m_finished && !m_refusal) {
                if (const std::optional<Reply> reply = m_channel->receive()) {
                    m_lastReply = steadySeconds();
                    take(*reply);
                }
                checkClocks();
            }
        } catch (const Stopped&) {
            cutOff({});
        } catch (const DeviceError& error) {
            // Ctrl-C in a terminal may reach the remote command before it reaches us.
            cutOff(m_stop.stop_requested() ? "" : error.what());
        } catch (const OutputError& error) {
            cutOff(error.what());
        }
        if (m_refusal && m_stop.stop_requested()) {
            throw Stopped();
        }
        if (m_refusal && m_refusal->badInput) {
            throw InputError(m_refusal->text);
        }
        if (m_refusal) {
            throw DeviceError(m_refusal->text);
        }
    }

private:
    void take(const Reply& reply) {
        if (const auto* refusal = std::get_if<Refusal>(&reply)) {
            if (m_start) {
                throw DeviceError(refusal->text);
            }
            m_refusal = *refusal;
        } else if (const auto* piece = std::get_if<DumpPiece>(&reply); piece && m_dump) {
            m_dump->write(piece->bytes);
            m_lastEvent = steadySeconds();
        } else if (const auto* event = std::get_if<Event>(&reply)) {
            pass(*event);
        }
    }

    void pass(Event event) {
        const std::string host = m_remote ? m_channel->host() : "";
        if (auto* started = std::get_if<RunStarted>(&event)) {
            for (DeviceInfo& device : started->devices) {
                device.host = host;
            }
            m_start = *started;
        } else if (auto* device = std::get_if<DeviceInfo>(&event)) {
            device->host = host;
        } else if (auto* end = std::get_if<RunFinished>(&event)) {
            if (std::ranges::any_of(m_request.source.files(), [](const Source::File& file) {
                    return file.text.find("printf") != std::string::npos;
                })) {
                end->printed += system::validUtf8(m_channel->takePrinted());
            }
            if (m_dump && end->complete) {
                m_dump->commit();
            }
            m_finished = true;
        }
        m_points += std::holds_alternative<Point>(event) ? 1 : 0;
        m_sink(event);
        if (!m_remote) {
            m_channel->send({Order::Kind::Next});
        }
        m_lastEvent = m_lastReply = steadySeconds();
    }

    void checkClocks() {
        if (m_finished || m_refusal) {
            return;
        }
        const double now = steadySeconds();
        if (m_stop.stop_requested() && !m_stopped) {
            m_channel->send({Order::Kind::Stop});
            m_stopped = now;
        }
        // A remote connection may have cost hours in a queue, so it gets time to finish a launch.
        if (m_stopped && now - *m_stopped > (m_remote ? longestSilenceSeconds : stopGraceSeconds)) {
            throw Stopped();
        }
        if (now - m_lastReply > longestSilenceSeconds && m_remote) {
            throw DeviceError(fmt::format("The connection was lost: the other machine has been "
                                          "silent for {} s. The next run connects again.",
                                          longestSilenceSeconds));
        }
        // Tuning measures dozens of points before the first event.
        const std::int64_t limit = m_request.timeoutSeconds * (m_request.tune && !m_start ? 10 : 1);
        if (!m_remote && m_request.runsUsersCode() &&
            now - m_lastEvent > static_cast<double>(limit)) {
            throw DeviceError(
                fmt::format("The kernel did not finish a point within the time limit of {} "
                            "s, so it was stopped. Look for an endless loop, or raise the limit.",
                            limit));
        }
    }

    void cutOff(const std::string& failure) {
        m_channel.reset();
        if (!m_start && failure.empty()) {
            throw Stopped();
        }
        if (!m_start) {
            throw DeviceError(failure);
        }
        if (const std::optional<Params> params = failure.empty() ? std::nullopt : pointUnderWay()) {
            m_sink(Point{.params = *params, .status = Status::Error, .reason = failure});
        }
        m_sink(RunFinished{.failure = failure});
    }

    std::optional<Params> pointUnderWay() const {
        try {
            const Plan plan = planRun(
                *declaredExperiment(m_catalogue, m_start->request.experiment, m_request.source),
                chooseDevices({m_start->devices}, m_start->request.devices), m_start->request);
            return m_points < plan.points.size() ? std::optional(plan.points[m_points].params)
                                                 : std::nullopt;
        } catch (const std::runtime_error&) {
            return std::nullopt;
        }
    }

    const Catalogue& m_catalogue;
    std::unique_ptr<Channel>& m_channel;
    bool m_remote;
    const Request& m_request;
    const EventSink& m_sink;
    std::stop_token m_stop;
    std::optional<AtomicFile> m_dump;
    std::optional<RunStarted> m_start;
    std::optional<Refusal> m_refusal;
    std::optional<double> m_stopped;
    std::size_t m_points = 0;
    double m_lastReply = steadySeconds();
    double m_lastEvent = steadySeconds();
    bool m_finished = false;
};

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
        const Request sent = withBuilds(request, stop);
        std::unique_ptr<Channel> own = expendable ? std::move(m_channel) : nullptr;
        DeviceFacts facts;
        m_checkedVariants.clear();
        const EventSink checking = [&](const Event& event) {
            if (const auto* start = std::get_if<RunStarted>(&event);
                start && !start->devices.empty()) {
                facts = factsOf(start->devices.front());
            }
            passChecked(request, facts, event, sink, stop);
        };
        ChildRun(*m_catalogue, expendable ? own : m_channel, sent,
                 request.source.empty() || request.isSimulatedByCaller ||
                         (m_route.isRemote() && !sent.isSimulatedByCaller)
                     ? sink
                     : checking,
                 stop)
            .follow();
    }

protected:
    SharedCatalogue m_catalogue;

private:
    /// Compiles here what the other machine may not be able to. A child on this machine can, so it
    /// gets only the first point's build, which the simulator needs too.
    Request withBuilds(Request request, const std::stop_token& stop) {
        request.isSimulatedByCaller = m_route.isRemote() && canCompile(request.source);
        if (request.source.empty() || !request.source.original().empty() ||
            (!canCompile(request.source) &&
             (m_route.isRemote() || request.source.language() == Language::OpenCl))) {
            return request;
        }
        const SharedExperiment experiment =
            declaredExperiment(*m_catalogue, request.experiment, request.source);
        const Devices chosen = chooseDevices(devices(stop), request.devices);
        std::vector<Params> points;
        for (const PlannedPoint& point : planRun(*experiment, chosen, request).points) {
            points.insert(points.end(),
                          point.problem.empty() && (m_route.isRemote() || points.empty()) ? 1 : 0,
                          point.params);
        }
        try {
            request.source =
                compiledFor(*experiment->file, points, factsOf(chosen.front()), false, stop);
        } catch (const BuildFailure& failure) {
            // A driver may take OpenCL C that Clang does not, and a child ends its run with the
            // errors.
            const auto isMistake = [](const Diagnostic& error) {
                return error.figures.contains("compiles");
            };
            if (request.source.language() == Language::Cuda
                    ? m_route.isRemote()
                    : std::ranges::any_of(failure.errors, isMistake)) {
                throw;
            }
        }
        return request;
    }

    /// Passes an event on, after the simulator has had its say on a point of a user's kernel.
    void passChecked(const Request& request, const DeviceFacts& facts, Event event,
                     const EventSink& sink, const std::stop_token& stop) {
        if (auto* point = std::get_if<Point>(&event)) {
            // A sweep must stay quick, and a point that has failed may never end.
            const Value* variant = point->params.find(variantKeyName);
            const bool isFirst =
                m_checkedVariants.insert(variant ? plainText(*variant) : "").second;
            const Patience patience = isFirst && point->ok() ? Patience::Waiting : Patience::Typing;
            if (const std::optional<Note> note =
                    checkInSimulator(*m_catalogue, request, facts, patience, *point, stop)) {
                sink(*note);
            }
        }
        sink(event);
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

    Route m_route;
    std::unique_ptr<Channel> m_channel;
    std::set<std::string> m_checkedVariants; ///< In this run.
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

private:
    SharedCatalogue m_catalogue;
    std::unique_ptr<Executor> m_local = makeLocalExecutor(m_catalogue);
};

class IsolatedExecutor : public ChildExecutor {
public:
    explicit IsolatedExecutor(const SharedCatalogue& catalogue)
        : ChildExecutor(catalogue, {}), m_here(catalogue) {}

    void run(const Request& request, const EventSink& sink, std::stop_token stop) override {
        // An experiment that was added to this process's catalogue is code that no child has.
        if (m_builtIn->find(request.experiment) || !m_catalogue->find(request.experiment)) {
            ChildExecutor::run(request, sink, stop);
        } else {
            m_here.run(request, sink, stop);
        }
    }

private:
    SharedCatalogue m_builtIn = builtInCatalogue();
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
