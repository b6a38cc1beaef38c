#pragma once

#include "core/model/planner.h"
#include "tests/support/support.h"
#include "ui/state/app_state.h"

#include <QAbstractItemModelTester>
#include <QSemaphore>

#include <atomic>

namespace stridescope::test {

/// What a test can see of a fake machine, and do to it.
struct FakeMachine {
    std::atomic<int> runs = 0;
    std::atomic<int> points = 0;
    /// The next run hangs before its second point, deaf to any stop, until `wake` is released.
    std::atomic<bool> hangs = false;
    QSemaphore wake;
};

/// Plans a request like the real executor, and answers each point at once with 1 GB/s.
class FakeExecutor : public Executor {
public:
    FakeExecutor(std::shared_ptr<FakeMachine> machine, std::string host)
        : m_machine(std::move(machine)), m_host(std::move(host)) {}

    DeviceList devices(std::stop_token /*stop*/) override {
        DeviceList list{{paperGpu(), paperGpu()}};
        list.devices[0].host = list.devices[1].host = m_host;
        list.devices[1].number = 2;
        return list;
    }

    void run(const Request& request, const EventSink& sink, std::stop_token stop) override {
        const Experiment& experiment = experimentNamed(request.experiment);
        const Devices chosen = chooseDevices(devices({}), request.devices);
        const Plan plan = planRun(experiment, chosen, request);
        sink(RunStarted{plan.request, chosen, "", std::to_string(++m_machine->runs),
                        std::ssize(plan.points), plan.xValues, labelsOf(experiment)});
        for (const PlannedPoint& point : plan.points) {
            if (&point != &plan.points.front() && m_machine->hangs.exchange(false)) {
                m_machine->wake.acquire();
            }
            if (stop.stop_requested()) {
                sink(RunFinished{});
                return;
            }
            ++m_machine->points;
            sink(Point{.params = point.params,
                       .samplesSeconds = {1, 1, 1},
                       .medianSeconds = 1,
                       .metrics = {{figures::bandwidth, 1}}});
        }
        sink(RunFinished{.complete = true});
    }

private:
    std::shared_ptr<FakeMachine> m_machine;
    std::string m_host;
};

/// A window's models on fake machines, with Qt's tester watching each item model.
class FakeState : public AppState {
public:
    explicit FakeState(const QString& preferencesPath = {})
        : FakeState(preferencesPath, std::make_shared<FakeMachine>(),
                    std::make_shared<FakeMachine>()) {}
    ~FakeState() override { local->wake.release(); }

    static bool waitFor(const std::function<bool()>& condition) {
        return QTest::qWaitFor(condition, 60'000);
    }
    bool waitUntilIdle() const {
        return waitFor([this] { return machines.hasLooked() && !busy(); });
    }

    /// Sets a value as a slider would, and waits for its run.
    bool slide(const char* key, const Value& value) {
        active().request.setValue(key, value, false);
        return waitUntilIdle() && active().runs.selected() && selected().end.complete;
    }

    const RunRecord& selected() const { return *active().runs.selected()->record; }

    std::shared_ptr<FakeMachine> local;
    std::shared_ptr<FakeMachine> remote;

private:
    FakeState(const QString& preferencesPath, const std::shared_ptr<FakeMachine>& here,
              const std::shared_ptr<FakeMachine>& there)
        : AppState(test::catalogue(), preferencesPath,
                   [=](const Route& route) {
                       return std::make_unique<FakeExecutor>(route.isRemote() ? there : here,
                                                             route.via);
                   }),
          local(here), remote(there) {
        if (!waitUntilIdle()) {
            qFatal("the fake machine never answered");
        }
    }

    QAbstractItemModelTester m_machinesTester{&machines};
    QAbstractItemModelTester m_runsTester{&own.runs};
    QAbstractItemModelTester m_historyTester{&history};
};

} // namespace stridescope::test
