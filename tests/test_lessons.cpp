#include "core/teach/lesson_file.h"
#include "tests/support/lesson_walker.h"

using namespace stridescope;
using namespace stridescope::test;

class LessonsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyLessonCanBeWalkedOnThisDevice() {
        const Driver window;
        QVERIFY(window.waitForDevices());
        walkEveryLesson(window, false);
    }

    void aStepIsNotAnsweredByARunOfTheStudentsOwn() {
        const Driver window({.files = {dataPath("lesson-v1.json")}});
        QVERIFY(window.waitForDevices());
        window.click("answer-2");
        window.type("field-offset", "3");
        QVERIFY(window.waitUntilIdle());
        QVERIFY(!window.lesson().progress().outcome);
        window.click("again");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.ranWith("offset"), 0);
        VERIFY_CONTAINS(window.textOf("result"), "Measured on");
        QVERIFY(window.lesson().progress().prediction == 1U);
    }

    void closingInsideALessonRemembersTheStudentsOwnSliders() {
        const MainWindow::Options options{.preferencesPath = scratchPath("own.ini"),
                                          .runAtOnce = false};
        Driver first(options);
        QVERIFY(first.runSmall());
        first.press("page-lessons");
        first.click("lesson-1");
        QCOMPARE(first.state().request.experiment().id, "coalescing");
        first.close();
        const Driver second(options);
        QCOMPARE(second.state().request.experiment().id, "stride");
        QCOMPARE(second.state().request.choices().wanted.at("index"), Value(14));
    }

    void aBrokenLessonIsNamedInTheWindow() {
        const Driver window(
            {.files = {scratchFile(
                 "broken.json",
                 contentOf(dataPath("lesson-v1.json")).replace("\"answers\"", "\"replies\""))}});
        VERIFY_CONTAINS(window.message(), "steps[0].answers is missing");
    }

    void theRunOnTheChartBecomesAStep() {
        const Driver window({.files = {dataPath("run-v1.json")}});
        QVERIFY(window.waitForDevices());
        window.press("save-step");
        window.find<QPlainTextEdit>("step-explanation")->setPlainText("Only {ratio} of it.");
        window.find<QDialog>("step-dialog")->accept();
        window.useFile(scratchPath("mine.json"));
        const LessonStep step = loadLesson(scratchPath("mine.json").toStdString()).steps.at(0);
        QCOMPARE(step.request.values.at("index"), Values{28});
        QCOMPARE(step, window.lesson().step());
        VERIFY_CONTAINS(judge(step, step.recordings.at(0)).text.c_str(), "Only 0.32");
    }
};

QTEST_MAIN(LessonsTest)
#include "test_lessons.moc"
