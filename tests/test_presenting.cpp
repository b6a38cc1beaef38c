// What a lecture hall sees, and what the lecturer can change there.

#include "tests/support/widgets.h"
#include "ui/why/why_panel.h"

#include <QApplication>
#include <QMenu>

using namespace stridescope;
using namespace stridescope::test;

class PresentingTest : public QObject {
    Q_OBJECT

    static bool present(Driver& window) {
        window.activateWindow();
        const bool isActive = QTest::qWaitForWindowActive(&window);
        window.press("present");
        return isActive && window.waitUntilIdle();
    }

    static bool press(Driver& window, Qt::Key key) {
        QTest::keyClick(&window, key);
        return window.waitUntilIdle();
    }

    static bool presentLesson(Driver& window, const QString& device, const QString& lesson) {
        window.waitForDevices();
        window.chooseRecorded(device);
        window.press("page-lessons");
        window.click(lesson);
        window.click("restart-lesson");
        return present(window);
    }

private Q_SLOTS:
    void theQuestionStaysAfterTheVote() {
        Driver window;
        QVERIFY(presentLesson(window, "H100", "lesson-1") && press(window, Qt::Key_2));
        const auto* card = window.find<QWidget>("wide-card");
        QVERIFY(card->findChild<QLabel*>("result")->isVisible());
        QVERIFY(card->findChild<QLabel*>("question")->isVisible());
    }

    void enlargingThePictureKeepsItsAccess() {
        // The picture of the second comes from a trace.
        for (const char* lesson : {"lesson-1", "lesson-12"}) {
            Driver window;
            QVERIFY(presentLesson(window, "H100", lesson) && press(window, Qt::Key_Right));
            const auto* why = window.find<WhyPanel>("why");
            QVERIFY(window.waitFor([&] { return why->picture().has_value(); }));
            const std::size_t first = why->request();
            QVERIFY(press(window, Qt::Key_Down));
            const std::size_t chosen = why->request();
            QVERIFY(chosen != first && press(window, Qt::Key_A));
            QCOMPARE(why->request(), chosen);
        }
    }

    void theExperimentAndTheXAxisCanBeChanged() {
        Driver window;
        QVERIFY(presentLesson(window, "H100", "lesson-1"));
        const auto pick = [&](Qt::Key key, const QString& text) {
            window.activateWindow();
            QVERIFY(QTest::qWaitForWindowActive(&window) && press(window, key));
            auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
            const QList<QAction*> choices = menu ? menu->actions() : QList<QAction*>();
            const auto choice = std::ranges::find(choices, text, &QAction::text);
            QVERIFY2(choice != choices.end(), qPrintable(text));
            menu->setActiveAction(*choice);
            QTest::keyClick(menu, Qt::Key_Return);
            QVERIFY(window.waitUntilIdle());
        };
        pick(Qt::Key_E, "Stride");
        QCOMPARE(window.selected().start.request.experiment, "stride");
        pick(Qt::Key_X, "Vector width");
        QCOMPARE(window.selected().start.request.x, "vector");
        QVERIFY(window.isFullScreen() && window.find<ChartView>("chart")->isVisible());
    }

    void theSlidersOfAReplayedStepHaveItsValues() {
        Driver window;
        QVERIFY(presentLesson(window, "Xeon", "lesson-1"));
        // The devices have different defaults in the third step.
        window.click("next");
        window.click("next");
        const auto captions = [&] {
            QStringList texts;
            for (const QWidget* strip : window.findChildren<QWidget*>("slider-strip")) {
                for (const QLabel* label : strip->findChildren<QLabel*>()) {
                    texts << (label->isVisible() ? label->text() : "");
                }
            }
            return texts.join(' ').simplified();
        };
        const QString ofXeon = captions();
        QVERIFY(press(window, Qt::Key_R));
        const QString replayed = captions();
        window.chooseRecorded("H100");
        QVERIFY(window.waitUntilIdle() && replayed != ofXeon);
        QCOMPARE(replayed, captions());
    }

    void everyStepFitsAProjectorWithItsTitleOnOneLine() {
        Driver window;
        QVERIFY(presentLesson(window, "H100", "lesson-1"));
        window.showNormal();
        const QSize projector(1280, 720);
        window.resize(projector);
        const auto* heading = window.find<QWidget>("wide-card")->findChild<QLabel*>("heading");
        for (int number = 1; window.named(QString("lesson-%1").arg(number)); ++number) {
            window.click(QString("lesson-%1").arg(number));
            window.click("restart-lesson");
            const std::size_t steps = window.lesson().lesson().steps.size();
            for (std::size_t presses = 0; presses < 2 * steps; ++presses) {
                QVERIFY(press(window, Qt::Key_PageDown));
                QApplication::processEvents();
                QVERIFY2(
                    window.size() == projector && heading->heightForWidth(heading->width()) <
                                                      2 * heading->fontMetrics().height(),
                    qPrintable(heading->text() +
                               QString(": %1 by %2").arg(window.width()).arg(window.height())));
            }
            QCOMPARE(window.lesson().index(), steps - 1);
        }
    }
};

SUITE(presenting, PresentingTest, QApplication)
#include "test_presenting.moc"
