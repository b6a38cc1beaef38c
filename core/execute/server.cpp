#include "core/execute/server.h"

#include "core/formats/serve_protocol.h"
#include "core/model/strings.h"
#include "core/system/files.h"
#include "core/system/signals.h"
#include "core/system/system.h"

#include <fmt/format.h>

#include <condition_variable>
#include <fstream>
#include <iostream>
#include <mutex>
#include <thread>
#include <utility>

namespace stridescope {

namespace {

using namespace std::chrono_literals;

/// Never destroyed: the process ends while its threads may be in a driver or a read.
class Server {
public:
    explicit Server(Executor& executor)
        : m_executor(executor), m_out(system::takeStandardOutput()) {}

    [[noreturn]] void run() {
        reply(Greeting{protocolVersion, std::string(programVersion()), system::hostName()});
        std::thread(&Server::listen, this).detach();
        std::thread(&Server::beat, this).detach();
        while (const std::optional<Job> job = nextJob()) {
            try {
                carryOut(*job);
            } catch (const Stopped&) {
                reply(Refusal{false, "Stopped before the run began."});
            } catch (const std::exception& error) {
                reply(Refusal{dynamic_cast<const InputError*>(&error) != nullptr, error.what()});
            }
        }
        const std::scoped_lock quiet(m_writing);
        system::exitAtOnce(0);
    }

private:
    struct Job {
        Order order;
        std::stop_token stop;
        std::string problem; ///< Why the line was not an order.
    };

    void reply(const Reply& content) {
        const std::string line = replyLine(content);
        const std::scoped_lock lock(m_writing);
        // What a kernel has printed must arrive before the reply that follows it.
        std::fflush(stdout);
        if (!m_out || std::fwrite(line.data(), 1, line.size(), m_out) != line.size() ||
            std::fflush(m_out) != 0) {
            system::exitAtOnce(1);
        }
    }

    void listen() {
        for (std::string line; std::getline(std::cin, line);) {
            Job job;
            try {
                if (trimmed(line).empty()) {
                    continue;
                }
                job.order = parseOrder(line);
            } catch (const InputError& error) {
                job.problem = fmt::format("This line is not an order: {}.", error.what());
            }
            const std::scoped_lock lock(m_state);
            if (job.order.kind == Order::Kind::Stop) {
                std::exchange(m_stop, {}).request_stop();
            } else if (job.order.kind == Order::Kind::Next) {
                ++m_credit;
            } else {
                job.stop = m_stop.get_token();
                m_jobs.push_back(job);
            }
            m_changed.notify_all();
        }
        const std::scoped_lock lock(m_state);
        m_inputEnded = true;
        m_changed.notify_all();
    }

    /// Once the input has ended, a failed beat is how we learn that the parent has gone.
    void beat() {
        for (;;) {
            std::unique_lock lock(m_state);
            if (m_inputEnded) {
                m_changed.wait_for(lock, 200ms);
            } else {
                m_changed.wait_for(lock, 1s, [this] { return m_inputEnded; });
            }
            const bool busy = m_busy;
            lock.unlock();
            if (busy) {
                reply(Heartbeat{});
            }
        }
    }

    std::optional<Job> nextJob() {
        std::unique_lock lock(m_state);
        m_busy = false;
        m_changed.wait(lock, [this] { return m_inputEnded || !m_jobs.empty(); });
        if (m_jobs.empty()) {
            return std::nullopt;
        }
        m_busy = true;
        Job job = std::move(m_jobs.front());
        m_jobs.pop_front();
        return job;
    }

    void carryOut(const Job& job) {
        if (!job.problem.empty()) {
            throw InputError(job.problem);
        }
        if (job.order.kind == Order::Kind::List) {
            reply(m_executor.devices());
            return;
        }
        Request request = job.order.request;
        if (job.order.wantsDump) {
            makeFolder(system::stateFolder());
            request.dump = system::stateFolder() /
                           fmt::format("dump-{}-{}", system::hostName(), system::processId());
        }
        const auto sink = [&](const Event& event) {
            if (std::holds_alternative<Searching>(event) && !job.order.wantsProgress) {
                return;
            }
            if (job.order.wantsDump && std::holds_alternative<RunFinished>(event)) {
                sendDump(request.dump);
            }
            reply(event);
            if (job.order.paced) {
                std::unique_lock lock(m_state);
                m_changed.wait(lock, [this] { return m_credit > 0 || m_inputEnded; });
                --m_credit;
            }
        };
        m_executor.run(request, sink, job.stop);
    }

    void sendDump(const std::filesystem::path& path) {
        std::ifstream file(path, std::ios::binary);
        std::string piece(std::size_t{1} << 18, '\0');
        while (file.read(piece.data(), std::ssize(piece)).gcount() > 0) {
            reply(DumpPiece{piece.substr(0, file.gcount())});
        }
        file.close();
        std::error_code ignored;
        std::filesystem::remove(path, ignored);
    }

    Executor& m_executor;
    std::FILE* m_out;
    std::mutex m_writing;
    std::mutex m_state; ///< Guards all that follows.
    std::condition_variable m_changed;
    std::deque<Job> m_jobs;
    std::stop_source m_stop;
    std::int64_t m_credit = 0;
    bool m_busy = false;
    bool m_inputEnded = false;
};

} // namespace

void serve(Executor& executor) {
    Server(executor).run();
}

} // namespace stridescope
