// The window's pages, panels, sliders and keys, and whether they fit a small screen.

#include "tests/support/plots.h"
#include "tests/support/widgets.h"
#include "ui/state/strings.h"
#include "ui/why/why_panel.h"
#include "ui/window/theme.h"

#include <QApplication>
#include <QListWidget>
#include <QMenu>
#include <QRegularExpression>
#include <QScrollArea>
#include <QStatusBar>
#include <QTabWidget>
#include <QTextBlock>
#include <QTextBrowser>
#include <QToolBar>
#include <QToolButton>
#include <QWheelEvent>

using namespace stridescope;
using namespace stridescope::test;

class LayoutTest : public QObject {
    Q_OBJECT

    static void settle(const Driver& window) {
        window.waitForTasks();
        // One layout's change can ask for another's.
        for (int round = 0; round < 4; ++round) {
            QApplication::processEvents();
        }
    }

    static bool activate(Driver& window) {
        window.activateWindow();
        return window.waitForDevices() && QTest::qWaitForWindowActive(&window);
    }

    static void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        QWidget* popup = QApplication::activePopupWidget();
        QTest::keyClick(popup ? popup : QApplication::focusWidget(), key, modifiers);
        QApplication::processEvents();
    }

    static bool tabTo(const QString& name) {
        for (int stop = 0; stop < 100 && QApplication::focusWidget()->objectName() != name;
             ++stop) {
            press(Qt::Key_Tab);
        }
        return QApplication::focusWidget()->objectName() == name;
    }

    static QString nameOf(const QWidget* widget) {
        return QString(widget->metaObject()->className()) + " " + widget->objectName();
    }

    /// The first widget that sticks out of its parent or lies on a neighbour.
    static QString firstMisfit(const QWidget& window) {
        for (const QWidget* parent : window.findChildren<QWidget*>()) {
            if (const auto* area = qobject_cast<const QScrollArea*>(parent);
                area && area->isVisible() && area->widget()->width() > area->viewport()->width()) {
                return nameOf(area->widget()) + " is wider than its scroll area";
            }
            std::vector<const QWidget*> placed;
            for (const QWidget* child :
                 parent->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
                if (!parent->layout() || !child->isVisible() || child->isWindow()) {
                    continue;
                }
                if (!parent->rect().contains(child->geometry())) {
                    return nameOf(child) + " sticks out of " + nameOf(parent);
                }
                for (const QWidget* other : placed) {
                    if (other->geometry().intersects(child->geometry())) {
                        return nameOf(child) + " lies on " + nameOf(other);
                    }
                }
                placed.push_back(child);
            }
        }
        return {};
    }

private Q_SLOTS:
    void initTestCase() { QApplication::setStyle("Fusion"); }

    void theListsAboveANarrowChartAreWhole() {
        Driver window;
        QVERIFY(window.runSmall());
        window.chooseRecorded("H100");
        window.choose("experiment", "matmul");
        QVERIFY(window.waitUntilIdle());
        window.resize(1280, 650);
        for (const char* page : {"page-lessons", "page-code", "page-explore"}) {
            window.press(page);
            settle(window);
            QCOMPARE(firstMisfit(window), "");
            for (const char* name : {"metric", "view", "normalise"}) {
                const auto* list = window.find<QComboBox>(name);
                QVERIFY2(list->isVisible() && list->width() >= list->sizeHint().width(), page);
            }
        }
    }

    void theToolbarHasEightItemsWithIcons() {
        const Driver window;
        const QList<QAction*> items = window.findChild<QToolBar*>()->actions();
        QCOMPARE(std::ranges::count(items, false, &QAction::isSeparator), 8);
        for (const QToolButton* button :
             window.findChild<QToolBar*>()->findChildren<QToolButton*>()) {
            const QImage icon = button->icon().pixmap(16).toImage();
            QImage blank = icon;
            blank.fill(Qt::transparent);
            QVERIFY2(!button->isVisible() || icon != blank, qPrintable(button->text()));
        }
    }

    void oneButtonRunsAndStops() {
        const Driver window;
        QVERIFY(window.waitForDevices());
        auto* button = window.find<QToolButton>("run-or-stop");
        QCOMPARE(button->text(), "Run");
        button->click();
        QCOMPARE(button->text(), "Stop");
        button->click();
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(button->text(), "Run");
    }

    void theCurvesGetThreeTenthsOfALaptopsScreen() {
        Driver window;
        QVERIFY(window.waitForDevices());
        window.resize(1366, 768);
        window.chooseRecorded("H100");
        QVERIFY(window.waitUntilIdle());
        settle(window);
        const QRectF plot = window.find<ChartView>("chart")->plotArea();
        const double share = plot.width() * plot.height() / (1366 * 768);
        qInfo("The main plot has %.1f%% of the window.", 100 * share);
        QVERIFY(window.find<QWidget>("why")->isVisible() && share >= 0.3);
    }

    void nothingIsClippedOrOverlaps_data() {
        QTest::addColumn<QSize>("size");
        // Less the title bar and the task bar.
        QTest::newRow("1024x600") << QSize(1024, 530);
        QTest::newRow("1920x1080 at 150%") << QSize(1280, 650);
        QTest::newRow("1920x1080 at 200%") << QSize(960, 470);
    }

    void nothingIsClippedOrOverlaps() {
        QFETCH(QSize, size);
        QStringList files;
        for (int i = 0; i < 30; ++i) {
            files << scratchFile(QString("run-%1.json").arg(i), runFileText(saved()).c_str());
        }
        Driver window({.files = files});
        QVERIFY(window.waitForDevices());
        window.resize(size);
        for (const Theme theme : {Theme::Dark, Theme::Light}) {
            applyTheme(theme);
            for (const char* action :
                 {"page-lessons", "page-code", "page-explore", "details-panel", "details-panel"}) {
                window.press(action);
                settle(window);
                QCOMPARE(window.size(), size);
                QCOMPARE(firstMisfit(window), "");
                QVERIFY2(window.find<ChartView>("chart")->plotArea().height() >= 120, action);
            }
        }
        window.find<QAction>("details-panel")->setChecked(true);
        auto* tabs = window.find<QTabWidget>("details");
        for (int tab = tabs->count() - 1; tab >= 0; --tab) {
            tabs->setCurrentIndex(tab);
            settle(window);
            QCOMPARE(firstMisfit(window), "");
        }
        window.find<QAction>("live")->setChecked(false);
        for (const Experiment& experiment : catalogue()->all()) {
            window.choose("experiment", QString::fromStdString(experiment.id));
            settle(window);
            QCOMPARE(firstMisfit(window), "");
        }
    }

    void panelsFoldAndEachPageKeepsItsOwn() {
        const Driver window;
        const auto shown = [&](const char* name) {
            return window.find<QWidget>(name)->isVisible();
        };
        const int before = window.find<QWidget>("chart")->width();
        window.click("fold-details-panel");
        settle(window);
        QVERIFY(!shown("why") && window.find<QWidget>("chart")->width() > before + 250);
        window.press("page-code");
        settle(window);
        QVERIFY(shown("source") && shown("chart") && !shown("experiment"));
        QVERIFY(window.find<QWidget>("kernel")->width() >= window.width() / 2);
        window.press("page-lessons");
        QVERIFY(shown("lessons") && shown("why") && !shown("source"));
        window.press("page-explore");
        QVERIFY(shown("experiment") && !shown("why") && !shown("points"));
        window.press("table");
        QVERIFY(shown("points"));
        QVERIFY(window.runSmall() && window.plot().hasBriefNotes);
        window.press("notes");
        QVERIFY(!window.plot().hasBriefNotes);
    }

    void aSliderSaysWhenAnotherMovedIt() {
        const Driver window;
        QVERIFY(window.runSmall());
        window.find<QAction>("live")->setChecked(false);
        window.type("field-index", "12");
        QCOMPARE(window.textOf("meaning-size"), "Elements changed this to 64 KiB");
        QCOMPARE(window.textOf("meaning-grid"), "2¹⁰ = 1,024 work-items");
        QVERIFY(window.find<QWidget>("remark-stride")->isHidden());
        window.find<QSlider>("slider-index")->setValue(9);
        QCOMPARE(window.textOf("meaning-grid"), "Elements changed this to 2⁹");
        VERIFY_CONTAINS(window.textOf("remark-stride"), "only one point: with as many work-items");
        window.type("field-size", "1MiB");
        QCOMPARE(window.textOf("meaning-index"), "Buffer size changed this to 2¹⁶");
        window.type("field-vector", "1");
        QCOMPARE(window.textOf("meaning-vector"), "1 int per element");
        window.type("field-index", "12");
        window.choose("series", "vector");
        QCOMPARE(window.textOf("meaning-size"), "Varies from 16 KiB to 256 KiB");
        QCOMPARE(window.find<QLineEdit>("field-size")->text(), "");
        window.type("field-index", "13");
        QCOMPARE(window.textOf("meaning-size"), "Varies from 32 KiB to 512 KiB");
    }

    void aSliderSaysWhenTheDeviceMovedIt() {
        const Driver window;
        QVERIFY(window.waitForDevices());
        window.chooseRecorded("Xeon");
        window.chooseRecorded("H100");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.textOf("meaning-vector"), "This device's default is 1");
        QCOMPARE(window.textOf("meaning-workgroup"), "2⁸ = 256 work-items");
        window.type("field-workgroup", "7");
        QCOMPARE(window.textOf("meaning-vector"), "1 int per element");
    }

    void pointsThatARecordingLacksAreAnnounced() {
        const Driver window;
        QVERIFY(window.waitForDevices());
        window.chooseRecorded("H100");
        window.choose("series", "vector");
        window.type("sweep-vector", "1,2,4,8");
        window.chooseRecorded("Xeon");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.selected().count(Status::Ok), 92);
        window.chooseRecorded("H100");
        window.type("sweep-vector", "1,2,4,16");
        QVERIFY(window.waitUntilIdle());
        QVERIFY(!window.message().contains("no result"));
        window.chooseRecorded("Xeon");
        QVERIFY(window.waitUntilIdle());
        VERIFY_CONTAINS(window.message(), "no result for 23 of these 92 points");
        window.acceptOffer("Use the nearest recorded values");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.selected().count(Status::Ok), window.selected().start.plannedPoints);
        QCOMPARE(window.selected().series().size(), 4U);
    }

    void aMagnitudeTakesACountThatCannotBeAnExponent() {
        const Driver window;
        QVERIFY(window.runSmall());
        window.find<QAction>("live")->setChecked(false);
        for (const auto& [typed, exponent] :
             {std::pair("64", "6"), {"2^4", "4"}, {"256", "8"}, {"5", "5"}}) {
            window.type("field-workgroup", typed);
            QCOMPARE(window.find<QLineEdit>("field-workgroup")->text(), exponent);
        }
        window.type("field-workgroup", "100");
        VERIFY_CONTAINS(window.message(), "for 256 work-items, give 8");
    }

    void wordsWithAnotherMeaningInCudaAreExplained() {
        const Driver window;
        window.find<QAction>("live")->setChecked(false);
        VERIFY_CONTAINS(window.textOf("summary-of-experiment"),
                        "as in CUDA textbooks, choose the Coalescing experiment");
        QTest::keyClicks(window.find<QComboBox>("experiment"), "stre");
        VERIFY_CONTAINS(window.textOf("summary-of-experiment"), "not a CUDA stream");
    }

    void onlyTheFirstStartHasAHint() {
        const MainWindow::Options options{.preferencesPath = scratchPath("first.ini")};
        for (const bool first : {true, false}) {
            Driver window(options);
            QVERIFY(window.waitFor([&] { return window.runs().selected() != nullptr; }));
            QCOMPARE(window.find<Banner>("hint")->text().contains("move a slider"), first);
            window.close();
        }
    }

    void aLessonCanBeAnsweredWithTheKeyboard() {
        Driver window;
        QVERIFY(activate(window));
        window.chooseRecorded("H100");
        QVERIFY(window.waitUntilIdle());
        window.find<QWidget>("devices")->setFocus();
        press(Qt::Key_L, Qt::AltModifier);
        QTRY_COMPARE(QApplication::focusWidget()->objectName(), "lesson-1");
        press(Qt::Key_Space);
        press(Qt::Key_2);
        QVERIFY(window.lesson().progress().prediction == StepPrediction(1UL));
        QVERIFY(window.waitUntilIdle());
        press(Qt::Key_Space);
        QCOMPARE(window.lesson().index(), 1U);
    }

    void everyKeyInTheManualDoesSomething() {
        const Driver window;
        QStringList bound;
        for (const QAction* action : window.findChildren<QAction*>()) {
            bound << action->shortcut().toString();
        }
        const QString manual = contentOf(SOURCE_DIR "/docs/window.md");
        int count = 0;
        for (const auto& key : QRegularExpression(R"(Ctrl\+\w\b|\bF\d+)").globalMatch(manual)) {
            QVERIFY2(bound.contains(key.captured()), qPrintable(key.captured()));
            ++count;
        }
        QVERIFY(count > 15);
    }

    void curvesAreComparedAndExportedWithTheKeyboard() {
        Driver window;
        QVERIFY(activate(window));
        const auto pressAndWait = [&](Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
            press(key, modifiers);
            return window.waitUntilIdle();
        };
        QVERIFY(tabTo("devices") && pressAndWait(Qt::Key_Down));
        QCOMPARE(window.selected().start.devices.at(0).recordedAs, "h100");
        QVERIFY(tabTo("slider-workgroup") && pressAndWait(Qt::Key_Right));
        QCOMPARE(window.ranWith("workgroup"), 9);
        QVERIFY(pressAndWait(Qt::Key_Left) && tabTo("series") && pressAndWait(Qt::Key_V));
        QCOMPARE(window.selected().series().size(), 5U);
        press(Qt::Key_P, Qt::ControlModifier);
        QVERIFY(tabTo("devices") && pressAndWait(Qt::Key_End));
        QVERIFY(tabTo("normalise") && pressAndWait(Qt::Key_Down));
        VERIFY_CONTAINS(qt(window.plot().title), "RTX 4090");
        VERIFY_CONTAINS(qt(window.plot().y.title), "% of");

        press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(QTest::qWaitForWindowActive(window.find<QDialog>("figure-dialog")));
        QVERIFY(tabTo("figure-title"));
        QTest::keyClicks(QApplication::focusWidget(), "By keyboard");
        QVERIFY(tabTo("figure-ending") && pressAndWait(Qt::Key_End));
        QVERIFY(tabTo("figure-save") && pressAndWait(Qt::Key_Space));
        window.useFile(scratchPath("keyboard.svg"));
        VERIFY_CONTAINS(svgText(scratchPath("keyboard.svg")), "By keyboard");
    }

    void thePictureIsOfTheDeviceWhoseCurveIsShown() {
        Driver window;
        QVERIFY(activate(window));
        window.chooseRecorded("Xeon");
        window.press("page-lessons");
        window.click("lesson-8");
        window.click("next");
        window.press("present");
        // A digit answers even while the question makes way for the chart.
        press(Qt::Key_C);
        press(Qt::Key_2);
        QVERIFY(window.waitUntilIdle());
        QVERIFY(window.lesson().progress().prediction == StepPrediction(1UL));
        QVERIFY(window.find<WhyPanel>("why")->picture().value().onCpu);
        press(Qt::Key_R);
        QVERIFY(window.waitUntilIdle());
        VERIFY_CONTAINS(qt(window.selected().deviceNames()), "H100");
        QVERIFY(!window.find<WhyPanel>("why")->picture().value().onCpu);
    }

    void theTraceOfALabDoesNotGiveTheAnswerAway() {
        const Driver window;
        window.chooseRecorded("H100");
        window.press("page-lessons");
        window.click("lesson-12");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.textOf("cause") + window.textOf("access-cause"), "");
        window.click("again");
        QVERIFY(window.waitUntilIdle());
        QTRY_VERIFY(window.textOf("access-cause").contains("per request"));
    }

    void anAnsweredStepRunsAgainOnAnotherDevice() {
        const Driver window;
        QVERIFY(window.waitForDevices());
        window.find<QTabWidget>("details")->setCurrentIndex(2);
        window.press("page-lessons");
        window.click("lesson-8");
        window.click("next");
        QVERIFY(window.find<QWidget>("why")->isVisible());
        window.chooseRecorded("Xeon");
        QVERIFY(window.waitUntilIdle() && window.plot().curves.empty());
        QCOMPARE(window.textOf("cause"), "");
        window.click("answer-1");
        QVERIFY(window.waitUntilIdle());
        VERIFY_CONTAINS(window.textOf("cause"), "CPU");
        window.chooseRecorded("H200");
        QVERIFY(window.waitUntilIdle());
        VERIFY_CONTAINS(window.textOf("result"),
                        "From the H200 recording. Your prediction matches.");
    }

    void aLessonLeavesTheUsersOwnWorkAsItWas() {
        const Driver window;
        QVERIFY(window.runSmall());
        window.press("pin");
        window.chooseRecorded("H100");
        window.choose("series", "vector");
        window.type("sweep-vector", "1,4");
        QVERIFY(window.waitUntilIdle());
        window.choose("normalise", "Normalise: % of best point");
        const auto shown = [&] {
            QStringList parts{window.find<QLineEdit>("sweep-vector")->text()};
            if (window.waitUntilIdle()) {
                parts << window.plot().y.title.c_str();
                for (const Curve& curve : window.plot().curves) {
                    parts << curve.name.c_str();
                }
            }
            return parts;
        };
        const QStringList before = shown();
        QCOMPARE(before.size(), 5);

        window.press("page-lessons");
        window.click("lesson-1");
        window.click("answer-2");
        QVERIFY(window.waitUntilIdle());
        window.press("page-explore");
        QCOMPARE(shown(), before);

        window.press("page-lessons");
        QVERIFY(window.waitUntilIdle() && window.lesson().progress().outcome);
        VERIFY_CONTAINS(window.plot().title.c_str(), "Coalescing");
        // The third step changes the sliders of the user's own experiment.
        window.click("next");
        window.click("next");
        window.click("all-lessons");
        window.press("page-explore");
        QCOMPARE(shown(), before);
    }

    void aStepCanBeTakenToTheSliders() {
        const Driver window;
        QVERIFY(window.runSmall());
        window.chooseRecorded("H100");
        window.press("page-lessons");
        window.click("lesson-1");
        window.click("explore-step");
        QVERIFY(window.waitUntilIdle());
        QVERIFY(window.find<QWidget>("experiment")->isVisible());
        QCOMPARE(window.runs().runs().front().record->start.request.experiment, "stride");
        VERIFY_CONTAINS(window.plot().title.c_str(), "Coalescing");
        window.press("page-lessons");
        QVERIFY(window.find<QWidget>("answer-1")->isVisible());
    }

    void thePreviousRunIsDrawnOnlyBesideTheSameCurves() {
        const Driver window;
        QVERIFY(window.runSmall());
        const auto curvesAfter = [&](const std::function<void()>& change) {
            change();
            return window.waitUntilIdle() ? window.plot().curves.size() : 0;
        };
        QCOMPARE(curvesAfter([&] { window.chooseRecorded("H100"); }), 1U);
        QCOMPARE(window.find<QListView>("runs")->model()->rowCount(), 2);
        QCOMPARE(curvesAfter([&] { window.choose("series", "vector"); }), 5U);
        QCOMPARE(curvesAfter([&] { window.type("sweep-vector", "1,2,4,8"); }), 4U);
        QCOMPARE(curvesAfter([&] { window.type("field-workgroup", "7"); }), 8U);
    }

    void thePresenterEnlargesPointsAndSwitches() {
        Driver window;
        QVERIFY(activate(window));
        window.chooseRecorded("H100");
        QVERIFY(window.waitUntilIdle());
        const auto shown = [&](const char* name) {
            return window.find<QWidget>(name)->isVisible();
        };
        window.press("present");
        QVERIFY(!window.findChild<QStatusBar*>()->isVisible());
        press(Qt::Key_C);
        QVERIFY(shown("chart") && !shown("why"));
        press(Qt::Key_A);
        QVERIFY(!shown("chart") && shown("why"));
        const QColor plain = window.grab().toImage().pixelColor(window.width() - 2, 2);
        press(Qt::Key_S);
        QVERIFY(window.grab().toImage().pixelColor(window.width() - 2, 2).lightness() <
                plain.lightness() / 2);

        press(Qt::Key_D);
        window.find<QWidget>("presenter")->findChild<QMenu*>()->actions().back()->trigger();
        press(Qt::Key_Escape);
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.selected().start.devices.at(0).simulatedAs, "sim:rtx4090");
        QVERIFY(activate(window));
        press(Qt::Key_L);
        press(Qt::Key_Down);
        press(Qt::Key_Return);
        QCOMPARE(window.lesson().lesson().title, "Alignment and halos");
        QVERIFY(window.isFullScreen());
        window.press("present");
        // The offscreen platform does not give a window its size back.
        window.resize(1280, 720);
        QTRY_VERIFY(shown("chart") && shown("why") && shown("question"));
    }

    void helpOpensTheManualAndFollowsItsLinks() {
        const Driver window;
        window.press("open-glossary");
        auto* page = window.find<QTextBrowser>("manual");
        VERIFY_CONTAINS(page->toPlainText(), "Shared memory");
        Q_EMIT page->anchorClicked(QUrl("measuring.md#flags"));
        QCOMPARE(page->textCursor().block().text(), "Flags");
        QCOMPARE(window.find<QListWidget>("help-contents")->count(),
                 QDir(SOURCE_DIR "/docs").entryList({"*.md"}).size());
        window.press("about");
        QVERIFY(window.find<QDialog>("about-box")->isVisible() && window.message().isEmpty());
    }

    void theCodeZoomsWhileItIsEdited() {
        const Driver window;
        QVERIFY(window.editTranspose());
        auto* code = window.find<QPlainTextEdit>("source");
        const double before = code->font().pointSizeF();
        QWheelEvent wheel({9, 9}, {}, {}, {0, 240}, {}, Qt::ControlModifier, Qt::NoScrollPhase,
                          false);
        QApplication::sendEvent(code->viewport(), &wheel);
        QCOMPARE(code->font().pointSizeF(), before + 2);
    }
};

SUITE(layout, LayoutTest, QApplication)
#include "test_layout.moc"
