// CTest runs this on the fault-injecting driver.

#include "core/formats/run_file.h"
#include "core/store/history.h"
#include "core/store/journal.h"
#include "tests/support/widgets.h"

#include <QDir>
#include <QPushButton>

using namespace stridescope;
using namespace stridescope::test;

class WindowFaultsTest : public QObject {
    Q_OBJECT

    /// The next start must offer these many points, and keep them once they are taken.
    static void checkRecovery(std::size_t points) {
        const Driver window({.runAtOnce = true});
        QVERIFY(window.waitForDevices());
        VERIFY_CONTAINS(window.message(), "cut off");
        QVERIFY(!window.busy());
        window.find<Banner>("banner")->findChild<QPushButton*>()->click();
        window.waitForTasks();
        QCOMPARE(window.selected().count(Status::Ok), points);
        QCOMPARE(loadRun(historyFiles().at(0)).points, window.selected().points);
        QVERIFY(abandonedJournals().empty());
    }

    /// This program again, as a window that runs a sweep of four launches a point and then closes.
    static Outcome victim(const QString& faults) {
        return runProgram(QCoreApplication::applicationFilePath(), {"runsAndCloses"},
                          {"FAULTS=" + faults, "VICTIM_STATE=" + scratchPath("state")});
    }

private Q_SLOTS:
    void runsAndCloses() {
        const bool isVictim = qEnvironmentVariableIsSet("VICTIM_STATE");
        if (isVictim) {
            qputenv("STRIDESCOPE_STATE_DIR", qgetenv("VICTIM_STATE"));
        }
        {
            Driver window;
            QVERIFY(window.waitForDevices());
            window.press("live");
            window.type("field-index", "14");
            window.type("field-grid", "10");
            window.type("field-samples", "3");
            window.press("run");
            const auto journalled = [] {
                return contentOf(QDir(qEnvironmentVariable("STRIDESCOPE_STATE_DIR") + "/journals")
                                     .entryInfoList(QDir::Files)
                                     .value(0)
                                     .filePath())
                    .count("{\"point\"");
            };
            QVERIFY(window.waitFor([&] { return isVictim ? journalled() == 3 : !window.busy(); }));
            QTest::qWait(500);
            QVERIFY(window.close());
        }
        QCOMPARE(Worker::anyAbandoned(), isVictim);
        if (isVictim) {
            std::_Exit(77);
        }
    }

    void afterAHangTheWindowClosesAndTheNextStartOffersThePoints() {
        QCOMPARE(victim("hang=13").code, 77);
        checkRecovery(3);
    }

    void afterACrashTheNextStartOffersThePoints() {
        QCOMPARE(victim("crash=9").code, -1);
        checkRecovery(2);
    }
};

QTEST_MAIN(WindowFaultsTest)
#include "test_window_faults.moc"
