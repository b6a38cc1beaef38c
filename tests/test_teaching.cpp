#include "core/formats/run_file.h"
#include "core/store/history.h"
#include "tests/support/widgets.h"
#include "ui/state/library.h"
#include "ui/why/memory_grid.h"
#include "ui/why/why_panel.h"

#include <QListView>
#include <QSlider>
#include <QTableView>

using namespace stridescope;
using namespace stridescope::test;

class TeachingTest : public QObject {
    Q_OBJECT

    static const AccessPicture& pictureIn(const Driver& window) {
        return window.find<WhyPanel>("why")->picture().value();
    }

    static void mouse(const Driver& window, QEvent::Type type, PointRef ref) {
        auto* chart = window.find<ChartView>("chart");
        const QPointF place = chart->rectOf(ref)->center();
        QMouseEvent event(type, place, chart->mapToGlobal(place), Qt::LeftButton, {}, {});
        QApplication::sendEvent(chart, &event);
    }

private Q_SLOTS:
    void thePictureFollowsHoverClickAndSliderAtOnce() {
        const Driver window;
        QVERIFY(window.runSmall());
        QCOMPARE(pictureIn(window).params.at("stride"), Value(0));
        mouse(window, QEvent::MouseButtonPress, {0, 5});
        mouse(window, QEvent::MouseMove, {0, 2});
        QCOMPARE(pictureIn(window).params.at("stride"), Value(2));
        QEvent leave(QEvent::Leave);
        QApplication::sendEvent(window.find<ChartView>("chart"), &leave);
        QCOMPARE(pictureIn(window).overallCost().pages, 2.0);
        VERIFY_CONTAINS(window.textOf("place"), QRegularExpression("stride 2⁵: .*GB/s"));
        // No event is handled in between, so no run has begun.
        window.find<QSlider>("slider-vector")->setValue(0);
        QCOMPARE(pictureIn(window).overallCost().pages, 1.0);
        QCOMPARE(pictureIn(window).overallCost().lines, 16.0);
        window.choose("assume-line", "256");
        QCOMPARE(pictureIn(window).overallCost().lines, 8.0);
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(pictureIn(window).params.at("stride"), Value(5));
    }

    void theCauseOfACpusDipCanBeTested() {
        const Driver window;
        QVERIFY(window.runSmall());
        QVERIFY(!window.find<QWidget>("test-cause")->isVisible());
        // 64 visits that are 4 KiB apart share one set of the L1 cache.
        window.type("field-index", "14");
        window.type("field-grid", "8");
        window.type("field-workgroup", "3");
        QVERIFY(window.waitUntilIdle());
        window.click("previous-point");
        QCOMPARE(pictureIn(window).params.at("stride"), Value(8));
        QCOMPARE(pictureIn(window).core.value().lines, 64);
        VERIFY_CONTAINS(window.textOf("cause"), "of its curve's best speed");
        QVERIFY(window.find<QWidget>("test-cause")->isVisible());

        window.click("test-cause");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.selected().start.request.values.at("pad"), (Values{0, 4}));
        QCOMPARE(pictureIn(window).params.at("stride"), Value(8));
        VERIFY_CONTAINS(window.textOf("cause"), "With padding, this point was");
    }

    void thePictureStepsPlaysAndExports() {
        const Driver window;
        QVERIFY(window.runSmall());
        const auto* why = window.find<WhyPanel>("why");
        window.click("next-access");
        QCOMPARE(why->request(), 1U);
        window.press("export-picture");
        window.useFile(scratchPath("addresses.svg"));
        const QString svg = contentOf(scratchPath("addresses.svg"));
        QVERIFY(svg.contains("Part 2 of 16") && svg.contains("not a measurement") &&
                !svg.contains("<image"));
        window.click("play");
        QVERIFY(window.waitFor([&] { return why->request() == 3; }));
    }

    void theGridMarksUsedWastedAndEarlierWords() {
        const AccessPicture picture = pictureOf(experimentNamed("stride"), modelGpu(),
                                                {{"index", 12}, {"grid", 8}, {"stride", 0}}, {});
        const MemoryGrid grid = gridOf(picture, 1);
        QCOMPARE(grid.rows.size(), 16U);
        const std::vector<MemoryGrid::Cell>& words = grid.rows[1].words;
        QVERIFY(words[1].lane == 2 && words[17].lane == 3 && words[0].earlier && words[0].lane < 0);
        QVERIFY(words[7].fetched && !words[7].neverUsed && !words[8].fetched);
        const MemoryGrid gapped =
            gridOf(pictureOf(experimentNamed("coalescing"), modelGpu(), {{"gap", 2}}, {}), 0);
        QVERIFY(gapped.rows[0].words[1].neverUsed && !gapped.rows[0].words[2].neverUsed);
    }

    void theKernelTabShowsTheSourceAndOptionsThatRan() {
        const Driver window;
        QVERIFY(window.runSmall());
        window.press("page-code");
        VERIFY_CONTAINS(window.textOf("launch"), "strideRead ran in 4 work-groups of 256.\n"
                                                 "Build options: -w -DON_CPU=1 -DWIDTH=4");
        const auto* source = window.find<QPlainTextEdit>("source");
        QVERIFY(source->isReadOnly() && source->toPlainText().contains("kernel void strideRead"));
    }

    void theFirstStartMeasuresTheCpuAndOffersTheRecordedH100() {
        const Driver window({.runAtOnce = true});
        QVERIFY(window.waitFor(
            [&] { return window.runs().selected() && !window.selected().points.empty(); }));
        QVERIFY(isFromCpu(window.selected()) && !window.selected().start.recording);
        window.acceptOffer("Use the recorded H100");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.plot().curves.size(), 1U);
        VERIFY_CONTAINS(window.plot().title.c_str(), "H100 80GB HBM3 (recording)");
        window.press("save");
        window.useFile(scratchPath("recording.json"));
        QVERIFY(loadRun(scratchPath("recording.json").toStdString()).start.recording);
    }

    void runsInTheHistoryCanBeRenamedOverlaidRepeatedAndDeleted() {
        std::ranges::for_each(historyFiles(), removeFromHistory);
        QCOMPARE(cli("run coalescing --gap 1..3 --size 64KiB --samples 2").code, 0);
        const Driver window;
        QVERIFY(window.runSmall());
        window.showTab("details", "Runs");
        window.waitForTasks();
        auto* list = window.find<QListView>("history");
        QAbstractItemModel* model = list->model();
        QCOMPARE(model->rowCount(), 2);
        list->setCurrentIndex(model->index(1, 0));
        window.click("rename");
        QTest::keyClicks(list->findChild<QLineEdit*>(), "<b>x</b>");
        QTest::keyClick(list->findChild<QLineEdit*>(), Qt::Key_Return);
        QTRY_VERIFY(model->index(1, 0).data().toString().startsWith("<b>x</b>, Coalescing"));
        window.click("overlay");
        window.waitForTasks();
        QCOMPARE(window.selected().name, "<b>x</b>");
        const Request request = window.selected().start.request;
        window.click("repeat");
        QVERIFY(window.waitUntilIdle());
        QVERIFY(window.selected().name.empty() && window.selected().start.request == request);
        QCOMPARE(window.plot().curves.size(), 2U);
        QCOMPARE(model->rowCount(), 3);
        list->setCurrentIndex(model->index(2, 0));
        window.click("delete");
        QCOMPARE(historyFiles().size(), 2U);
    }

    void compareAndReportTakeTheRunsOnTheChart() {
        const Driver window({.files = {dataPath("run-v1.json"), dataPath("run-v1.json")}});
        window.press("compare");
        window.waitForTasks();
        QCOMPARE(window.textOf("summary"), "B compared with A: same at 23 of 23 points.");
        QCOMPARE(window.find<QTableView>("comparison")->model()->rowCount(), 23);
        window.press("report");
        window.waitForTasks();
        window.click("report-tables");
        window.find<QLineEdit>("report-author")->setText("Group 4");
        window.find<QDialog>("report-dialog")->accept();
        window.useFile(scratchPath("report.pdf"));
        const QString text =
            runProgram("pdftotext", {"-layout", "report.pdf", "-"}).out.simplified();
        for (const char* part :
             {"Group 4", "Run B: Stride on", "with driver", "profiling events",
              "median of 16 samples", "size 1 GiB", "stridescope-cli run stride --device",
              "Bandwidth (GB/s)", "same at 23"}) {
            VERIFY_CONTAINS(text, part);
        }
        QCOMPARE(runProgram("pdfimages", {"-list", "report.pdf"}).out.count('\n'), 2);
    }

    void oneKeyPresentsAndArrowsWalkTheLesson() {
        Driver window({.files = {dataPath("lesson-v1.json")}});
        QVERIFY(window.waitForDevices());
        window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&window));
        QTest::keyClick(&window, Qt::Key_F11);
        auto* presenter = window.find<QWidget>("presenter");
        QVERIFY(window.isFullScreen() && presenter->isAncestorOf(window.find<ChartView>("chart")) &&
                presenter->isAncestorOf(window.find<WhyPanel>("why")));
        QTest::keyClick(&window, Qt::Key_Right);
        QVERIFY(
            window.waitFor([&] { return window.lesson().progress().outcome && !window.busy(); }));
        QTest::keyClick(&window, Qt::Key_Down);
        QCOMPARE(window.find<WhyPanel>("why")->request(), 1U);
        presenter->findChild<QSlider*>("slider-offset")->setValue(5);
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.ranWith("offset"), 5);
        QTest::keyClick(&window, Qt::Key_Escape);
        // The offscreen platform does not give a window its size back.
        window.resize(1280, 720);
        QTRY_VERIFY(!window.isFullScreen() && window.find<ChartView>("chart")->isVisible() &&
                    window.find<WhyPanel>("why")->isVisible());
    }
};

SUITE(teaching, TeachingTest, QApplication)
#include "test_teaching.moc"
