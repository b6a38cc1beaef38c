// Each of these runs the product on the fault-injecting driver, in a process of its own.

#include "core/execute/child_executor.h"
#include "core/formats/run_file.h"
#include "core/model/planner.h"
#include "core/model/terms.h"
#include "core/store/journal.h"
#include "core/text/notes.h"
#include "core/text/tables.h"
#include "tests/support/support.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>

using namespace stridescope;
using namespace stridescope::test;

class FaultsTest : public QObject {
    Q_OBJECT

    static constexpr const char* sweep = "stride --index 14 --grid 8 --samples 3";

    static std::unique_ptr<Executor> faulty(const QString& faults) {
        return makeRemoteExecutor(catalogue(),
                                  {("env '" + withFaults(faults).join("' '") + "'").toStdString(),
                                   BIN_DIR "/stridescope-cli"});
    }

    static RunRecord runOn(const QString& faults, const std::string& words) {
        return runWith(*faulty(faults), requestOf(words));
    }

    static Request smallCaseOf(const Experiment& experiment) {
        Request request{.experiment = experiment.id, .settings = {{"samples", 2}}};
        for (const auto& [key, value] : experiment.smallCase) {
            request.values.set(key, {value});
        }
        return request;
    }

private Q_SLOTS:
    void aBadPlatformHidesNoGoodOne() {
        const Outcome outcome = cli("devices", withFaults("bad-platforms"));
        QCOMPARE(outcome.code, 0);
        VERIFY_CONTAINS(outcome.err, "Empty platform offers no device");
        VERIFY_CONTAINS(outcome.err,
                        "Failing platform: clGetDeviceIDs failed with CL_OUT_OF_HOST_MEMORY");
        QCOMPARE(troubleIn(runOn("bad-platforms", sweep)), "");
    }

    void twoDevicesWithOneNameStayApart() {
        const QStringList two = withFaults("fail-on-second=0") << "POCL_DEVICES=pthread pthread";
        QCOMPARE(cli(QString("run --device 1 ") + sweep, two).code, 0);
        QCOMPARE(cli(QString("run --device 2 ") + sweep, two).code, 1);
    }

    void badEventTimesGiveWayToTheHostClock() {
        for (const auto& [fault, cause] : {std::pair("zero-times", "zero"),
                                           {"reversed-times", "reversed"},
                                           {"small-times", "much shorter"},
                                           {"no-profiling", "missing"}}) {
            for (const QString kind : {"", ",gpu"}) {
                const RunRecord record =
                    runOn(fault + kind, "row-sums --rows 64 --cols 64 --samples 3");
                QCOMPARE(troubleIn(record), "");
                VERIFY_CONTAINS(noteText(record.notes.at(0)).c_str(), cause);
                for (const Point& point : record.points) {
                    QVERIFY(point.timer == "host" && !point.metrics.contains("shuffle_ms"));
                }
            }
        }
    }

    void aLaunchThatDoesNothingNeverGetsAFigure() {
        for (const char* fault : {"idle", "all-idle"}) {
            const auto executor = faulty(fault);
            for (const Experiment& experiment : portableExperiments()) {
                if (!experiment.listing.shape.empty()) {
                    const RunRecord record = runWith(*executor, smallCaseOf(experiment));
                    QVERIFY2(!record.points.empty() && record.count(Status::Ok) == 0,
                             experiment.id.c_str());
                }
            }
        }
    }

    void anUntimedLaunchCannotVouchForTimedOnesThatDidNothing() {
        for (const Experiment& experiment : portableExperiments()) {
            if (!experiment.listing.shape.empty()) {
                QVERIFY2(!runWith(*faulty("idle=1"), smallCaseOf(experiment)).points.at(0).ok(),
                         experiment.id.c_str());
            }
        }
    }

    void aSpoiltLastElementIsFound() {
        for (const auto& [words, last] :
             {std::pair("transpose --variant naive --rows 300 --cols 100", 29'999),
              {"stride --index 14 --grid 8 --stride 2", 255}}) {
            const Point point = runOn("spoil", words).points.at(0);
            QCOMPARE(point.status, Status::Wrong);
            QVERIFY(point.diagnostics->count == 1 && point.diagnostics->first == last &&
                    point.metrics.empty());
        }
    }

    void aMeagreDeviceGivesRightResultsOrNamesItsLimit_data() {
        QTest::addColumn<QString>("cause");
        QTest::newRow("group-limit=64") << "limit of 64";
        QTest::newRow("gpu,group-limit=12") << "limit of 12";
        QTest::newRow("group-limit=1") << "limit of 1 ";
        QTest::newRow("local-bytes=1024") << "local memory";
    }

    void aMeagreDeviceGivesRightResultsOrNamesItsLimit() {
        QFETCH(QString, cause);
        const auto executor = faulty(QTest::currentDataTag());
        std::array<int, 2> counts{};
        for (const Experiment& experiment : portableExperiments()) {
            RunRecord record;
            const QString refused =
                refusal([&] { record = runWith(*executor, smallCaseOf(experiment)); });
            VERIFY_CONTAINS(refused, record.points.empty() ? cause : "accepted");
            for (const Point& point : record.points) {
                ++counts.at(point.ok() ? 1 : 0);
                QVERIFY2(point.ok() ||
                             (point.status == Status::Unsupported &&
                              QString::fromStdString(inTerms(point.reason)).contains(cause)),
                         (experiment.id + ": " + point.reason).c_str());
            }
        }
        QVERIFY(counts[0] > 0 && counts[1] > 0);
    }

    void withoutDoublesOnlyDoublesAreRefused() {
        const RunRecord record = runOn(
            "no-fp64", "random --streams 4 --count 999 --precision single,double --samples 1");
        QVERIFY(record.points.at(0).ok());
        QCOMPARE(record.points.at(1).status, Status::Unsupported);
        VERIFY_CONTAINS(record.points[1].reason.c_str(), "cl_khr_fp64");
    }

    void aCacheSizeOfZeroIsNotBelieved() {
        for (const char* words :
             {"stride --index 20 --stride 0 --samples 1 --cache cold --access write",
              "latency --size 4KiB --samples 1"}) {
            const RunRecord record = runOn("no-cache", words);
            QCOMPARE(troubleIn(record), "");
            QVERIFY(record.points[0].has(flags::cache));
        }
    }

    void everyDefaultRunsIn128MibAndSaysThatItShrank() {
        const auto executor = faulty("memory-mib=128");
        const Devices small = executor->devices().devices;
        Devices roomy = small;
        roomy[0].memoryBytes = roomy[0].maxBufferBytes = std::int64_t{1} << 36;
        for (const Experiment& experiment : portableExperiments()) {
            const Request request{.experiment = experiment.id, .settings = {{"samples", 1}}};
            const RunRecord record = runWith(*executor, request);
            QVERIFY2(record.count(Status::Ok) > 0 && record.end.complete, experiment.id.c_str());
            QCOMPARE(troubleIn(record), "");
            const bool shrank = planRun(experiment, roomy, request).request.values !=
                                planRun(experiment, small, request).request.values;
            QVERIFY2(QString::fromStdString(terminalText(record))
                             .contains(QRegularExpression(
                                 "The default .* was (reduced|shortened)")) == shrank,
                     experiment.id.c_str());
        }
    }

    void aFailureInMidSweepKeepsTheFinishedPointsAndNamesItsCause() {
        // A point is four launches.
        for (const auto& [fault, cause] : {std::pair("late-allocation=8", "not enough free memory"),
                                           {"lost=9", "device was lost"}}) {
            const Outcome outcome = cli(QString("run --json - ") + sweep, withFaults(fault));
            QCOMPARE(outcome.code, 1);
            VERIFY_CONTAINS(outcome.err, cause);
            const RunRecord record = parseRun(outcome.out.toStdString());
            QVERIFY(record.count(Status::Ok) == 2 && record.points.at(2).status == Status::Error &&
                    !record.end.complete);
        }
    }

    void aBuildFailureComesWithItsLog() {
        const Outcome outcome = cli(QString("run ") + sweep, withFaults("no-build"));
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "CL_BUILD_PROGRAM_FAILURE");
        VERIFY_CONTAINS(outcome.err, "error: ");
    }

    void timingsThatNeverSettleEndAndAreFlagged() {
        const std::string words = "stride --index 10 --grid 8 --stride 0 --timer host";
        const Point quick = runOn("jitter", words).points.at(0);
        QVERIFY(quick.has(flags::noisy) && quick.retakes == 3);
        const Point precise = runOn("jitter", words + " --effort precise").points.at(0);
        QVERIFY(precise.has(flags::noisy) && precise.stoppedBy != "steady");
    }

    void aSignalDuringAHangStillWritesTheFinishedPoints() {
        QProcess process;
        process.start("env", withFaults("hang=8") +
                                 QProcess::splitCommand(
                                     QString(BIN_DIR "/stridescope-cli run --json - ") + sweep));
        QTRY_COMPARE_WITH_TIMEOUT(journalledPoints(), 2, 120'000);
        QTest::qWait(300);
        process.terminate();
        QVERIFY(process.waitForFinished(60'000));
        QCOMPARE(process.exitCode(), 130);
        const RunRecord record = parseRun(process.readAllStandardOutput().toStdString());
        QVERIFY(record.count(Status::Ok) == 2 && !record.end.complete);
    }

    void aFullDiskIsReportedBeforeTheRunAndLeavesTheEarlierFile() {
        scratchFile("earlier.json", "earlier");
        // A limit on the size of files stands in for the disk.
        const auto full = [](int blocks, const QString& words) {
            return runProgram("sh",
                              {"-c", QString("trap '' XFSZ; ulimit -f %1; exec " BIN_DIR
                                             "/stridescope-cli %2 --json earlier.json")
                                         .arg(blocks)
                                         .arg(words)},
                              withFaults("crash"));
        };
        for (const Outcome& outcome :
             {full(1, "run stride"), full(16, "show " + dataPath("run-v1.json"))}) {
            QCOMPARE(outcome.code, 1);
            VERIFY_CONTAINS(outcome.err, "Cannot write");
            QCOMPARE(contentOf(scratchPath("earlier.json")), "earlier");
        }
        QVERIFY(QDir(scratchPath("")).entryList({"*.tmp"}, QDir::Hidden | QDir::Files).empty());
    }
};

SUITE(faults, FaultsTest, QCoreApplication)
#include "test_faults.moc"
