#include "core/measure/meter.h"
#include "core/model/units.h"
#include "core/text/notes.h"
#include "tests/support/rig.h"
#include "tests/support/support.h"

using namespace stridescope;
using namespace stridescope::test;

class SamplerTest : public QObject {
    Q_OBJECT

    /// Samples against a clock that moves only by the times that `seconds` gives.
    static std::pair<Batch, int> take(const Params& settings,
                                      const std::function<double(int)>& seconds) {
        double clock = 0;
        int calls = 0;
        const Sampler sampler{.settings = Settings(settings), .now = [&] { return clock; }};
        const Batch batch = sampler.take([&] {
            const double time = seconds(calls++);
            clock += time;
            return time;
        });
        return {batch, calls};
    }

    static bool flagged(const Point& point, const Flag& flag) {
        return std::ranges::count(point.flags, flag.word) > 0;
    }

private Q_SLOTS:
    void quickTakesSixteen() {
        const auto [batch, calls] = take({}, [](int) { return 1e-3; });
        QCOMPARE(calls, 16);
        QCOMPARE(batch.stoppedBy, "count");
    }

    void aSlowPointStopsAtItsBudgetButNotBeforeThree() {
        QCOMPARE(take({}, [](int) { return 0.06; }).second, 5);
        QCOMPARE(take({}, [](int) { return 2.0; }).second, 3);
        QCOMPARE(take({}, [](int) { return 2.0; }).first.stoppedBy, "time");
    }

    void aNoisyBatchIsTakenAgainAtMostThreeTimes() {
        const Batch mended = take({}, [](int call) { return call == 3 ? 1e-2 : 1e-4; }).first;
        QCOMPARE(mended.retakes, 1);
        QCOMPARE(mended.seconds, std::vector(16, 1e-4));
        QCOMPARE(take({}, [](int call) { return call % 2 == 0 ? 1e-3 : 1e-4; }).second, 64);
    }

    void anExactCountIsTakenOnce() {
        QCOMPARE(take({{"samples", 7}}, [](int call) { return call % 2 == 0 ? 9.0 : 1.0; }).second,
                 7);
    }

    void preciseStopsWhenSteadyLevelledOrOutOfTime() {
        const Params precise{{"effort", "precise"}};
        QCOMPARE(take(precise, [](int) { return 1e-3; }).first.stoppedBy, "steady");
        QCOMPARE(
            take(precise, [](int call) { return call % 2 == 0 ? 1.0e-3 : 1.1e-3; }).first.stoppedBy,
            "levelled");
        QCOMPARE(take(precise, [](int call) { return 0.01 * (1 + call); }).first.stoppedBy, "time");
    }

    void stopsBetweenSamples() {
        std::stop_source stop;
        int calls = 0;
        const Sampler sampler{.settings = Settings(), .stop = stop.get_token()};
        QVERIFY_THROWS_EXCEPTION(Stopped, sampler.take([&] {
            return ++calls == 2 && stop.request_stop() ? 1e-3 : 2e-3;
        }));
        QCOMPARE(calls, 2);
    }

    void eventTimesAreHeldAgainstTheHostClock() {
        const auto fault = [](std::optional<double> event) {
            return eventFault(std::vector(16, Timing{0.01, event}), 1e-5);
        };
        QCOMPARE(fault(0.0099), std::nullopt);
        QCOMPARE(fault(std::nullopt), ClockFault::Missing);
        QCOMPARE(fault(0), ClockFault::Zero);
        QCOMPARE(fault(-1), ClockFault::Reversed);
        QCOMPARE(fault(0.02), ClockFault::TooLong);
        QCOMPARE(fault(0.01 / 40), ClockFault::TooShort);
        const std::vector<Timing> hostWasBusy{{0.05, 0.001}, {0.0011, 0.001}, {0.09, 0.001}};
        QCOMPARE(eventFault(hostWasBusy, 1e-5), std::nullopt);
        QCOMPARE(eventFault(std::vector(3, Timing{0.004, 1e-5}), 1e-5), std::nullopt);
        QCOMPARE(eventFault(std::vector(3, Timing{0.2, 0.005}), 1e-5), ClockFault::TooShort);
    }

    void missingEventsFallBackToTheHostClockAndSaySo() {
        Rig rig;
        const Experiment& stride = experimentNamed("stride");
        Workload workload = rig.prepare(stride, stride.smallCase);
        workload.launch = [launch = workload.launch] {
            waitFor(launch());
            return Enqueued{};
        };
        RunRecord record;
        const Point point =
            Meter(rig.bench(), [&](const Event& event) { record.apply(event); }).measure(workload);
        QCOMPARE(point.timer, "host");
        QVERIFY(point.medianSeconds > 0);
        VERIFY_CONTAINS(noteText(record.notes.at(0)).c_str(), "the CPU's clock was used");
    }

    void aLaunchThatDoesNothingGivesNoFigure() {
        Rig rig;
        const Experiment& stride = experimentNamed("stride");
        Workload workload = rig.prepare(stride, stride.smallCase);
        workload.launch = [] { return Enqueued{}; };
        const Point point = Meter(rig.bench(), [](const Event&) {}).measure(workload);
        QCOMPARE(point.status, Status::Wrong);
        QCOMPARE(point.diagnostics->count, 64);
        QVERIFY(point.metrics.empty() && point.samplesSeconds.empty());
    }

    void theCacheFlagFollowsSizeAndEviction() {
        Rig rig([](DeviceInfo& device) { device.cacheBytes = 256 * KiB; });
        const auto cached = [&](std::int64_t size, const char* access, const char* cache) {
            Bench bench = rig.bench();
            bench.sampler.settings = Settings({{"cache", cache}, {"samples", 1}});
            Meter meter(bench, [](const Event&) {});
            return flagged(meter.measure(rig.prepare(experimentNamed("stride"),
                                                     {{"size", size}, {"access", access}})),
                           flags::cache);
        };
        QVERIFY(cached(512 * KiB, "read", "warm"));
        QVERIFY(!cached(MiB, "read", "warm"));
        QVERIFY(!cached(512 * KiB, "read", "cold"));
        QVERIFY(cached(512 * KiB, "write", "cold"));
    }

    void aBuildFailureNamesTheCallTheErrorAndTheLog() {
        Rig rig;
        QString message;
        try {
            rig.session().program("stride", {{"WIDTH", 5}});
        } catch (const cl::Error& error) {
            message = describe(error).c_str();
        }
        VERIFY_CONTAINS(message, "clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE");
        VERIFY_CONTAINS(message, "uint5");
    }
};

SUITE(sampler, SamplerTest, QCoreApplication)
#include "test_sampler.moc"
