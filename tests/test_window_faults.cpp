// CTest runs this on the fault-injecting driver.

#include "core/formats/run_file.h"
#include "core/store/history.h"
#include "core/store/journal.h"
#include "tests/support/widgets.h"

#include <QDir>
#include <QPushButton>

#include <csignal>

using namespace stridescope;
using namespace stridescope::test;

class WindowFaultsTest : public QObject {
    Q_OBJECT

    static void takeFirstOffer(const Driver& window) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        window.find<Banner>("banner")->findChild<QPushButton*>()->click();
    }

    /// Starts a sweep of four launches for each point.
    static void startSweep(const Driver& window) {
        QVERIFY(window.waitForDevices());
        window.find<QAction>("live")->setChecked(false);
        window.type("field-index", "14");
        window.type("field-grid", "10");
        window.type("field-samples", "3");
        window.press("run");
        window.find<QAction>("live")->setChecked(true);
    }

    static bool waitForPoints(const Driver& window, int points) {
        return window.waitFor([&] {
            const QDir journals(qEnvironmentVariable("STRIDESCOPE_STATE_DIR") + "/journals");
            return contentOf(journals.entryInfoList(QDir::Files).value(0).filePath())
                       .count("{\"point\"") == points;
        });
    }

    static void checkNotRepeated(const QString& preferences) {
        qunsetenv("FAULTS");
        Driver window({.preferencesPath = preferences});
        QVERIFY(window.waitForDevices());
        VERIFY_CONTAINS(window.message(), "has not been repeated");
        QVERIFY(!window.busy() && !window.runs().selected());
        window.press("run");
        QVERIFY(window.waitUntilIdle() && window.selected().end.complete && window.close());

        const Driver next({.preferencesPath = preferences});
        QVERIFY(next.waitFor([&] { return next.runs().selected() && !next.busy(); }));
    }

private Q_SLOTS:
    void cleanup() { qunsetenv("FAULTS"); }

    void theWindowSurvivesACrashAndDoesNotRepeatIt() {
        qputenv("FAULTS", "crash=9");
        {
            Driver window({.preferencesPath = scratchPath("crash.ini"), .runAtOnce = false});
            startSweep(window);
            QVERIFY(window.waitUntilIdle());
            QCOMPARE(window.selected().count(Status::Ok), 2);
            VERIFY_CONTAINS(window.message(), "choose a smaller size");
            QVERIFY(window.close());
        }
        checkNotRepeated(scratchPath("crash.ini"));
    }

    void stopEndsAHangWhoseMessageGoesWithIt() {
        qputenv("FAULTS", "hang=13");
        {
            Driver window({.preferencesPath = scratchPath("hang.ini"), .runAtOnce = false});
            startSweep(window);
            QVERIFY(waitForPoints(window, 3));
            QVERIFY(window.waitFor([&] { return window.message().contains("has not answered"); }));
            window.press("stop");
            QVERIFY(window.waitUntilIdle());
            QCOMPARE(window.message(), "");
            QCOMPARE(window.selected().count(Status::Ok), 3);
            QVERIFY(childProcesses().empty() && window.close());
        }
        QVERIFY(!Worker::anyAbandoned());
        checkNotRepeated(scratchPath("hang.ini"));
    }

    void aLongLaunchWaitsForAnAnswerEvenAtTheNextStart() {
        for (const bool restarted : {false, true}) {
            Driver window({.preferencesPath = scratchPath("long.ini"), .runAtOnce = restarted});
            QVERIFY(window.waitForDevices());
            if (!restarted) {
                window.find<QAction>("live")->setChecked(false);
                window.choose("experiment", "stencil");
                window.type("field-length", "2^26");
                window.find<QAction>("live")->setChecked(true);
                window.type("sweep-radius", "65536");
            }
            VERIFY_CONTAINS(window.message(), "One launch is estimated to take about");
            QVERIFY(!window.busy());
            takeFirstOffer(window);
            QVERIFY(window.waitFor([&] { return window.runs().selected() != nullptr; }));
            window.press("stop");
            QVERIFY(window.waitUntilIdle() && window.close());
        }
    }

    /// The next test starts this program again for this one, and has it killed in mid-run.
    void isKilled() {
        if (!qEnvironmentVariableIsSet("VICTIM_STATE")) {
            QSKIP("Only the next test runs this.");
        }
        qputenv("STRIDESCOPE_STATE_DIR", qgetenv("VICTIM_STATE"));
        const Driver window;
        startSweep(window);
        QVERIFY(waitForPoints(window, 2));
        std::raise(SIGKILL);
    }

    void afterAKillTheNextStartOffersThePoints() {
        QCOMPARE(runProgram(QCoreApplication::applicationFilePath(), {"window_faults", "isKilled"},
                            {"FAULTS=hang=9", "VICTIM_STATE=" + scratchPath("state")})
                     .code,
                 -1);
        const Driver window({.runAtOnce = true});
        QVERIFY(window.waitForDevices());
        VERIFY_CONTAINS(window.message(), "cut off");
        QVERIFY(!window.busy());
        takeFirstOffer(window);
        window.waitForTasks();
        QCOMPARE(window.selected().count(Status::Ok), 2);
        QCOMPARE(loadRun(historyFiles().at(0)).points, window.selected().points);
        QVERIFY(abandonedJournals().empty());
    }
};

SUITE(window_faults, WindowFaultsTest, QApplication)
#include "test_window_faults.moc"
