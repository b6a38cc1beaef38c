// The executors that stand in for a device, or wrap another.

#include "core/execute/replay_executor.h"
#include "tests/support/support.h"

using namespace stridescope;
using namespace stridescope::test;

class ExecutorsTest : public QObject {
    Q_OBJECT

    static RunRecord saved() { return loadRun(dataPath("run-v1.json").toStdString()); }

private Q_SLOTS:
    void aReplayGivesTheWholeRecordingAndSaysThatItIsOne_data() {
        QTest::addColumn<bool>("stopped");
        QTest::newRow("to its end") << false;
        QTest::newRow("stopped") << true;
    }

    void aReplayGivesTheWholeRecordingAndSaysThatItIsOne() {
        QFETCH(bool, stopped);
        RunRecord recording = saved();
        recording.notes = {HostClockUsed{ClockFault::Zero}};
        std::stop_source stop;
        RunRecord played;
        makeReplayExecutor(recording)->run(
            {},
            [&](const Event& event) {
                played.apply(event);
                if (stopped) {
                    stop.request_stop();
                }
            },
            stop.get_token());
        QVERIFY(played.start.recording);
        recording.start.recording = true;
        QCOMPARE(played, recording);
    }
};

QTEST_GUILESS_MAIN(ExecutorsTest)
#include "test_executors.moc"
