#pragma once

#include "tests/support/widgets.h"
#include "ui/state/library.h"
#include <QPushButton>

namespace stridescope::test {

/// Clicks through every built-in lesson. Which answer a device gives is not asserted, only that the
/// card claims no more than the figures show, and that a recording makes up for it.
inline void walkEveryLesson(const Driver& window, bool fromRecordings) {
    window.press("page-lessons");
    const std::vector<Lesson> lessons = builtInLessons(*catalogue());
    QVERIFY(lessons.size() >= 8);
    for (std::size_t number = 1; number <= lessons.size(); ++number) {
        window.click(QString("lesson-%1").arg(number));
        for (const LessonStep& step : lessons[number - 1].steps) {
            const LessonModel& walk = window.lesson();
            QCOMPARE(window.textOf("question").toStdString(), step.question);
            QCOMPARE(window.plot().form, PlotSpec::Form::Empty);
            window.click("answer-1");
            // A CPU with a very large cache gets buffers that make some launches long.
            if (window.state().messages.topic() == MessageModel::Topic::LongLaunch) {
                window.acceptOffer("Run anyway");
            }
            QVERIFY(window.waitFor([&] { return !walk.progress().waiting && !window.busy(); }));
            QVERIFY2(walk.progress().outcome,
                     qPrintable(step.title.c_str() + (": " + window.message())));
            const StepOutcome outcome = walk.progress().outcome.value();
            const QString result = window.textOf("result");
            if (fromRecordings || step.devices == 1) {
                QCOMPARE(troubleIn(*walk.progress().record), "");
                QCOMPARE(walk.progress().record->start.recording, fromRecordings);
                QVERIFY(!window.plot().curves.empty());
                VERIFY_CONTAINS(result, fromRecordings ? "Recorded on" : "Measured on");
            } else {
                VERIFY_CONTAINS(result, "needs 2 devices");
            }
            if (const SharedRecord record = walk.progress().record) {
                QCOMPARE(outcome.answer, judge(step, *record).answer);
                QCOMPARE(record->start.request.experiment, step.request.experiment);
            }
            // The prediction was the first answer.
            QCOMPARE(result.contains("There is no answer."), !outcome.answer);
            QCOMPARE(result.contains("Your prediction matches."), outcome.answer == 0U);
            QCOMPARE(result.contains("Your prediction does not match."), outcome.answer > 0U);
            QVERIFY2(outcome.answer || !fromRecordings, qPrintable(result));
            QVERIFY2(!result.contains('{'), qPrintable(result));
            QCOMPARE(window.find<QPushButton>("offer")->isVisible(), !outcome.showsEffect);
            if (!outcome.showsEffect) {
                window.click("offer");
                window.press("stop");
                QVERIFY(window.waitUntilIdle());
                QVERIFY2(walk.progress().outcome->showsEffect, step.title.c_str());
                VERIFY_CONTAINS(window.plot().title.c_str() + window.textOf("result"), "recording");
            }
            window.click("next");
        }
        QVERIFY(!window.lesson().isOpen());
    }
}

} // namespace stridescope::test
