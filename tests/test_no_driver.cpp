// CTest runs this with an empty list of OpenCL drivers.

#include "tests/support/lesson_walker.h"
#include "tests/support/widgets.h"
#include "ui/why/why_panel.h"

using namespace stridescope;
using namespace stridescope::test;

class NoDriverTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void theWindowSaysWhatToInstallAndStillOpensRuns() {
        const Driver window({.files = {dataPath("run-v1.json")}});
        QVERIFY(window.waitFor([&] { return !window.message().isEmpty(); }));
        VERIFY_CONTAINS(window.message(), "pocl-opencl-icd");
        QVERIFY(!window.find<QAction>("run")->isEnabled());
        QVERIFY(window.find<QAction>("export-pdf")->isEnabled());
        QCOMPARE(window.plot().curves.at(0).points.size(), 23U);
    }

    void everyLessonCanBeWalkedFromItsRecordings() {
        const Driver window;
        QVERIFY(window.waitFor([&] { return !window.message().isEmpty(); }));
        walkEveryLesson(window, true);
    }

    void theFirstStartReplaysARecordingAndTheSlidersStillMoveThePicture() {
        const Driver window({.runAtOnce = true});
        QVERIFY(window.waitFor(
            [&] { return window.runs().selectedRecord() && !window.selected().points.empty(); }));
        QVERIFY(window.selected().points.size() < 23);
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.selected().points.size(), 23U);
        QCOMPARE(window.plot().title, "Stride on NVIDIA H100 80GB HBM3 (recording)");
        window.type("field-vector", "4");
        QCOMPARE(window.find<WhyPanel>("why")->picture()->overallCost().usedShare, 0.5);
    }

    void aBadFileIsNamedAndTheOthersOpen() {
        const Driver window({.files = {dataPath("settings-v1.ini"), dataPath("run-v1.json")}});
        VERIFY_CONTAINS(window.message(), "settings-v1.ini");
        QCOMPARE(window.runs().rowCount(), 1);
    }

    void theCommandLineSaysWhatToInstall() {
        const Outcome outcome = cli("devices");
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "pocl-opencl-icd");
        QCOMPARE(cli("show " + dataPath("run-v1.json")).code, 0);
    }
};

QTEST_MAIN(NoDriverTest)
#include "test_no_driver.moc"
