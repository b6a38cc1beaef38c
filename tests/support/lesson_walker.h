#pragma once

#include "tests/support/widgets.h"
#include "ui/state/library.h"
#include <QPushButton>
#include <QTextBrowser>

namespace stridescope::test {

/// Predicts the first answer, or the number 2. Which answer a device gives is not asserted, only
/// that the card claims no more than the figures show, and that a recording makes up for it.
inline void answerMeasuredQuestion(const Driver& window, const LessonStep& step, bool isRecorded) {
    const LessonModel& walk = window.lesson();
    QCOMPARE(window.textOf("question").toStdString(), step.question);
    QCOMPARE(window.plot().form, PlotSpec::Form::Empty);
    step.number ? window.type("number", "2") : window.click("answer-1");
    // A CPU with a very large cache gets buffers that make some launches long.
    if (window.state().messages.topic() == MessageModel::Topic::LongLaunch) {
        window.acceptOffer("Run anyway");
    }
    QVERIFY(window.waitFor([&] { return !walk.progress().waiting && !window.busy(); }));
    QVERIFY2(walk.progress().record, qPrintable(step.title.c_str() + (": " + window.message())));
    const RunRecord& record = *walk.progress().record;
    const StepOutcome outcome = walk.progress().outcome.value();
    const QString result = window.textOf("result");
    QCOMPARE(troubleIn(record), "");
    QCOMPARE(record.start.recording, isRecorded);
    QVERIFY(!window.plot().curves.empty());
    VERIFY_CONTAINS(result, isRecorded ? "Recorded on NVIDIA H100" : "Measured on");
    QCOMPARE(outcome.answer, judge(step, record).answer);
    QCOMPARE(record.start.request.experiment, step.request.experiment);

    const bool matches = step.number ? outcome.answer && outcome.value <= 2 * step.number->within &&
                                           outcome.value >= 2 / step.number->within
                                     : outcome.answer == 0U;
    QCOMPARE(result.contains("There is no answer."), !outcome.answer);
    QCOMPARE(result.contains("Your prediction matches."), matches);
    QCOMPARE(result.contains("Your prediction does not match.") ||
                 result.contains("right for a GPU"),
             outcome.answer && !matches);
    QVERIFY2(outcome.answer || !isRecorded, qPrintable(result));
    QVERIFY2(!result.contains('{'), qPrintable(result));
    QCOMPARE(window.find<QPushButton>("offer")->isVisible(), !outcome.showsEffect);
    if (!outcome.showsEffect) {
        window.click("offer");
        QVERIFY(window.waitUntilIdle());
        QVERIFY2(walk.progress().outcome->showsEffect, step.title.c_str());
        VERIFY_CONTAINS(window.plot().title.c_str() + window.textOf("result"), "recording");
    }
}

/// Clicks through every built-in lesson, on a machine that has no GPU. A written answer is the
/// step's title.
inline void walkEveryLesson(const Driver& window, bool hasDriver) {
    window.press("page-lessons");
    const std::vector<Lesson> lessons = builtInLessons(*catalogue());
    QCOMPARE(lessons.size(), 14U);
    for (std::size_t number = 1; number <= lessons.size(); ++number) {
        window.click(QString("lesson-%1").arg(number));
        for (const LessonStep& step : lessons[number - 1].steps) {
            QCOMPARE(window.find<QTextBrowser>("reading")->isVisible(),
                     step.hasReading() && !step.watch);
            if (step.watch) {
                QVERIFY(window.waitUntilIdle());
                const SteppedBlock* block = window.state().ofLesson.block.block();
                QVERIFY2(block && window.find<QWidget>("lesson-block")->isVisible(),
                         step.title.c_str());
                QCOMPARE(block->problems().empty(), step.title != "Without the barrier");
            }
            if (step.measures()) {
                answerMeasuredQuestion(window, step, step.needsGpu || !hasDriver);
            }
            auto* written = window.find<QPlainTextEdit>("written");
            QCOMPARE(written->isVisible(), !step.writtenQuestion.empty());
            if (written->isVisible()) {
                QTest::keyClicks(written, QString::fromStdString(step.title));
            }
            window.click("next");
        }
        QVERIFY(!window.lesson().isOpen());
    }
}

} // namespace stridescope::test
