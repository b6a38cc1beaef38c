#include "tests/support/lesson_walker.h"
#include "ui/why/why_panel.h"

using namespace stridescope;
using namespace stridescope::test;

class LessonsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyLessonCanBeWalkedOnThisDevice() {
        const Driver window;
        QVERIFY(window.waitForDevices());
        walkEveryLesson(window, true);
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
        QVERIFY(window.lesson().progress().prediction == StepPrediction(1UL));
    }

    void closingInsideALessonRemembersTheStudentsOwnSliders() {
        const MainWindow::Options options{.preferencesPath = scratchPath("own.ini"),
                                          .runAtOnce = false};
        Driver first(options);
        QVERIFY(first.runSmall());
        first.press("page-lessons");
        first.click("lesson-1");
        QCOMPARE(first.state().active().request.experiment().id, "coalescing");
        first.close();
        const Driver second(options);
        QCOMPARE(second.state().active().request.experiment().id, "stride");
        QCOMPARE(second.state().active().request.choices().wanted.at("index"), Value(14));
    }

    void aBrokenLessonIsNamedInTheWindow() {
        const Driver window(
            {.files = {scratchFile(
                 "broken.json",
                 contentOf(dataPath("lesson-v1.json")).replace("\"answers\"", "\"replies\""))}});
        VERIFY_CONTAINS(window.message(), "steps[0].answers is missing");
    }

    void theRightAnswerForAGpuIsNotMarkedAsMissedOnACpu() {
        const Driver window;
        QVERIFY(window.waitForDevices() && window.state().machines.currentDevice()->isCpu());
        window.press("page-lessons");
        window.click("lesson-4");
        while (window.lesson().step().title != "Banks") {
            window.click("next");
        }
        QVERIFY(!window.find<WhyPanel>("why")->picture().value().onCpu);
        window.type("number", "32");
        QVERIFY(window.waitUntilIdle());
        VERIFY_CONTAINS(window.textOf("result"),
                        "From the H100 recording. Your prediction matches.");
        window.click("next");
        window.click("answer-2");
        QVERIFY(window.waitUntilIdle());
        VERIFY_CONTAINS(window.textOf("result"),
                        "From the H100 recording. Your prediction matches.");
    }

    void aLessonWithAKernelFileAsksBeforeItRuns() {
        const Driver window({.files = {dataPath("lesson-v2.json")}});
        QVERIFY(window.waitForDevices());
        window.click("next");
        VERIFY_CONTAINS(window.find<QTextBrowser>("reading")->toPlainText(),
                        "__global__ void spread");
        window.type("number", "2");
        VERIFY_CONTAINS(window.message(), "came with the lesson");
        QVERIFY(!window.busy() && !window.runs().selected());
        window.acceptOffer("Trust this lesson, and run it");
        QVERIFY(window.waitFor([&] { return window.lesson().progress().record != nullptr; }));
        QCOMPARE(troubleIn(window.selected()), "");
        QVERIFY(!window.selected().start.recording);
        QCOMPARE(window.lesson().progress().predictionText, "2 times");

        window.click("explore-step");
        QVERIFY(!window.state().active().code.source().isTrusted());
    }
};

SUITE(lessons, LessonsTest, QApplication)
#include "test_lessons.moc"
