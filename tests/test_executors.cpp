// The executors that stand in for a device, or wrap another.

#include "core/execute/recorded_executor.h"
#include "core/execute/saving_executor.h"
#include "core/store/device_memory.h"
#include "core/store/history.h"
#include "tests/support/support.h"

using namespace stridescope;
using namespace stridescope::test;

/// Gives a saved run as if it were being measured now.
class Repeater : public Executor {
public:
    explicit Repeater(RunRecord record) : m_record(std::move(record)) {}

    DeviceList devices(std::stop_token /*stop*/) override { return {m_record.start.devices}; }

    void run(const Request& /*request*/, const EventSink& sink, std::stop_token /*stop*/) override {
        sink(m_record.start);
        std::ranges::for_each(m_record.points, sink);
        sink(m_record.end);
    }

private:
    RunRecord m_record;
};

class ExecutorsTest : public QObject {
    Q_OBJECT

    static RunRecord saved() { return loadRun(dataPath("run-v1.json").toStdString()); }

    static SaveResult runAndSave(const RunRecord& record, const std::stop_token& replaced = {}) {
        Repeater inner(record);
        SavingExecutor saving(inner, replaced);
        saving.run({}, [](const Event&) {}, {});
        return saving.save();
    }

    /// A file stands where the history's folder should be, which stops even root from writing it.
    static void blockHistory() {
        QVERIFY(QDir().mkpath(scratchPath("state")));
        scratchFile("state/history", "");
    }

private Q_SLOTS:
    void init() { QVERIFY(QDir(scratchPath("state")).removeRecursively()); }

    void theCacheFlagFollowsSizesMeasuredInTheSameProcess() {
        const std::string small = "stride --index 14 --grid 10 --stride 0 --samples 1";
        const RunRecord before = runHere(small);
        QVERIFY(before.points.at(0).has(flags::cache));
        DeviceInfo measured = before.start.devices.at(0);
        measured.measuredCacheBytes = {1024};
        rememberMeasurements(measured);
        QVERIFY(!runHere(small).points.at(0).has(flags::cache));
    }

    void aRunMovesFromItsJournalToTheHistory() {
        const SaveResult result = runAndSave(saved());
        QCOMPARE(historyFiles(), std::vector{result.path});
        QCOMPARE(loadRun(result.path).points, saved().points);
        QVERIFY(result.problem.empty() && abandonedJournals().empty());
    }

    void aReplacedRunIsKeptOnlyIfItFinished() {
        std::stop_source replaced;
        replaced.request_stop();
        RunRecord unfinished = saved();
        unfinished.end.complete = false;
        runAndSave(unfinished, replaced.get_token());
        QVERIFY(historyFiles().empty() && abandonedJournals().empty());
        runAndSave(saved(), replaced.get_token());
        runAndSave(unfinished);
        QCOMPARE(historyFiles().size(), 2U);
    }

    void theJournalStaysWhenTheHistoryCannotBeWritten() {
        blockHistory();
        const SaveResult result = runAndSave(saved());
        QCOMPARE(abandonedJournals(), std::vector{result.path});
        QCOMPARE(loadRun(result.path).points, saved().points);
        VERIFY_CONTAINS(result.problem.c_str(), "Cannot make the folder");
    }

    void theCommandLineNamesThatJournal() {
        blockHistory();
        const Outcome outcome = cli("run stride --index 10 --grid 6 --samples 1");
        QCOMPARE(outcome.code, 0);
        QCOMPARE(abandonedJournals().size(), 1U);
        VERIFY_CONTAINS(outcome.err, abandonedJournals().front().c_str());
        QCOMPARE(loadRun(abandonedJournals().front()).count(Status::Ok), 7);
    }

    void aLessonsRecordingIsGivenWholeAndSaysThatItIsOne() {
        RunRecord recording = saved();
        recording.notes = {HostClockUsed{ClockFault::Zero}};
        RunRecord played;
        makeRecordedExecutor(catalogue(), std::make_shared<RecordedDevice>(recording))
            ->run({}, [&](const Event& event) { played.apply(event); }, {});
        QVERIFY(played.start.recording);
        recording.start.recording = true;
        QCOMPARE(played, recording);
    }
};

SUITE(executors, ExecutorsTest, QCoreApplication)
#include "test_executors.moc"
