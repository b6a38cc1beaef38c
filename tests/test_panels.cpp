// The panels show one state, and slow work leaves the window's thread.

#include "core/store/drafts.h"
#include "core/text/device_names.h"
#include "tests/support/widgets.h"
#include "ui/chart/export.h"

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QStatusBar>
#include <QTableView>

using namespace stridescope;
using namespace stridescope::test;

class PanelsTest : public QObject {
    Q_OBJECT

    /// The colour of the one curve whose name holds `part`, and that is not grey.
    static int colourOf(const Driver& window, const char* part) {
        for (const Curve& curve : window.plot().curves) {
            if (!curve.muted && curve.name.find(part) != std::string::npos) {
                return curve.style;
            }
        }
        return -1;
    }

    static void startReport(const Driver& window, const QString& name) {
        window.press("report");
        window.waitForTasks();
        window.find<QDialog>("report-dialog")->accept();
        window.answerFileDialog(scratchPath(name));
    }

    static int pixelsOf(const QImage& image, int colour) {
        const QColor wanted = ChartStyle(false).colourOf({.style = colour});
        int count = 0;
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                const QColor found = image.pixelColor(x, y);
                count += std::abs(found.red() - wanted.red()) +
                                     std::abs(found.green() - wanted.green()) +
                                     std::abs(found.blue() - wanted.blue()) <
                                 12
                             ? 1
                             : 0;
            }
        }
        return count;
    }

    /// Too large for the window's thread: 3000 points along one curve.
    static QString largeRun() {
        RunRecord record = runRecorded("h100", "coalescing --gap 1");
        const Point first = record.points.at(0);
        record.points.clear();
        for (int gap = 1; gap <= 3000; ++gap) {
            record.points.emplace_back(first).params.set("gap", gap);
        }
        return scratchFile("large.json", runFileText(record).c_str());
    }

private Q_SLOTS:
    void curvesKeepTheirColoursWhenASliderMoves() {
        const Driver window;
        QVERIFY(window.runSmall());
        window.press("pin");
        window.chooseRecorded("H100");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(colourOf(window, "H100"), 1);
        window.find<QSlider>("slider-vector")->setValue(0);
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.plot().curves.back().style, 1);
        const DeviceInfo& cpu = window.runs().runs().front().record->start.devices.at(0);
        QCOMPARE(colourOf(window, shortName(cpu).c_str()), 0);
    }

    void exportsAndReportsUseTheWindowsColours() {
        const Driver window({.runAtOnce = false});
        window.chooseRecorded("H100");
        QVERIFY(window.waitUntilIdle());
        window.press("pin");
        window.chooseRecorded("H200");
        QVERIFY(window.waitUntilIdle());
        QAbstractItemModel* runs = window.find<QListView>("runs")->model();
        runs->setData(runs->index(0, 0), Qt::Unchecked, Qt::CheckStateRole);
        QCOMPARE(window.plot().curves.at(0).style, 1);
        window.press("export-png");
        window.useFile(scratchPath("plot.png"));
        startReport(window, "colours.pdf");
        window.waitForTasks();
        QCOMPARE(runProgram("pdftoppm", {"-png", "-singlefile", "colours.pdf", "page"}).code, 0);
        for (const char* name : {"plot.png", "page.png"}) {
            const QImage image(scratchPath(name));
            QVERIFY2(pixelsOf(image, 1) > 500 && pixelsOf(image, 0) == 0, name);
        }
    }

    void theControlsFollowARecordingWithAnotherXAxis() {
        const Driver window;
        window.chooseRecorded("H100");
        QVERIFY(window.waitUntilIdle());
        window.press("pin");
        const auto axis = [&] { return window.find<QComboBox>("x-axis")->currentText(); };
        window.choose("x-axis", "vector");
        QVERIFY(window.waitUntilIdle());

        auto* runs = window.find<QListView>("runs");
        runs->setCurrentIndex(runs->model()->index(0, 0));
        QVERIFY(window.plot().x.title.starts_with("Stride"));
        QCOMPARE(axis(), "Stride");
        runs->setCurrentIndex(runs->model()->index(1, 0));
        QVERIFY(window.plot().x.title.starts_with("Vector"));
        QCOMPARE(axis(), "Vector width");
    }

    void anIdleWindowLeavesAnothersDraftAlone() {
        {
            const Driver idle;
            QVERIFY(idle.editTranspose());
            const Driver typing;
            QVERIFY(typing.editTranspose());
            typing.find<QPlainTextEdit>("source")->setPlainText("// my own work");
        }
        QCOMPARE(contentOf(scratchPath("state/kernels/transpose.cl")), "// my own work");
    }

    void everyItemModelPassesQtsTester() {
        const Driver window;
        for (const char* view : {"devices", "runs", "history", "points"}) {
            QAbstractItemModel* model = window.find<QAbstractItemView>(view)->model();
            new QAbstractItemModelTester(model, model);
        }
        window.showTab("details", "Runs");
        QVERIFY(window.runSmall());
        window.press("pin");
        window.chooseRecorded("H100");
        QVERIFY(window.waitUntilIdle());
        window.press("compare");
        QTRY_VERIFY(window.findChild<QTableView*>("comparison"));
        QAbstractItemModel* comparison = window.find<QTableView>("comparison")->model();
        new QAbstractItemModelTester(comparison, comparison);
        window.waitForTasks();
        window.find<QComboBox>("run-B")->setCurrentIndex(0);
        window.waitForTasks();
        QCOMPARE(comparison->rowCount(), 11);
        window.click("remove");
        window.click("remove");
        QCOMPARE(window.find<QTableView>("points")->model()->rowCount(), 0);
    }

    void anExperimentThatIsAddedLaterCanBeOpenedListedAndRun() {
        const std::shared_ptr<Catalogue> mine = builtInCatalogue();
        const Driver window({.runAtOnce = false, .catalogue = mine});
        QVERIFY(window.waitForDevices());
        Experiment own = experimentNamed("reduce");
        own.id = "mine";
        own.title = "My sum";
        mine->add(own);
        RunRecord record = runHere("reduce --length 1009 --samples 1");
        record.start.request.experiment = "mine";
        window.press("open");
        window.useFile(scratchFile("mine.json", runFileText(record).c_str()));
        QCOMPARE(window.find<QComboBox>("experiment")->currentText().trimmed(), "My sum");
        window.type("field-length", "2003");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(troubleIn(window.selected()), "");
        QCOMPARE(window.ranWith("length"), 2003);
        VERIFY_CONTAINS(window.plot().title.c_str(), "My sum on");
    }

    void aRunOfAnUnknownExperimentIsDrawnWithItsOwnLabels() {
        RunRecord record = loadRun(dataPath("run-v1.json").toStdString());
        record.start.request.experiment = "theirs";
        record.start.labels.title = "Their kernel";
        const Driver window({.files = {scratchFile("theirs.json", runFileText(record).c_str())}});
        VERIFY_CONTAINS(window.plot().title.c_str(), "Their kernel on");
        QCOMPARE(window.plot().y.title, "Bandwidth (GB/s)");
        VERIFY_CONTAINS(window.plot().x.title.c_str(), "Stride (elements between");
    }

    void aLargeRunIsDrawnInTheBackground() {
        const Driver window({.files = {largeRun()}});
        QVERIFY(window.waitForDevices() && window.waitUntilIdle());
        QCOMPARE(window.plot().curves.at(0).points.size(), 3000U);
        auto* chart = window.find<ChartView>("chart");
        const QPoint place = chart->rectOf({0, 1500})->center().toPoint();
        const QColor onCurve = chart->grab().toImage().pixelColor(place);
        QVERIFY2(onCurve.blue() > onCurve.red() + 40, qPrintable(onCurve.name()));
    }

    void aCancelledReportLeavesTheOldFile() {
        const Driver window({.files = {largeRun()}});
        startReport(window, "cancelled.pdf");
        scratchFile("cancelled.pdf", "old");
        QCOMPARE(window.textOf("task-title"), "Writing the file…");
        window.click("cancel-task");
        window.waitForTasks();
        QCOMPARE(contentOf(scratchPath("cancelled.pdf")), "old");
        QCOMPARE(window.statusBar()->currentMessage(), "");
    }

    void anExportHasTheLatestChoicesWhileTheChartIsStillBeingBuilt() {
        const Driver window({.files = {largeRun()}});
        window.choose("metric", "gb_per_s");
        window.choose("normalise", "Normalise: % of best point");
        window.press("export-svg");
        QVERIFY(!window.plot().y.title.ends_with("(% of best)"));
        window.useFile(scratchPath("fresh.svg"));
        VERIFY_CONTAINS(QString(contentOf(scratchPath("fresh.svg"))), " (% of best)<");
    }

    void theWindowStaysOpenWhenItsLastFileFails() {
        Driver window({.files = {dataPath("run-v1.json")}});
        startReport(window, "report.txt");
        QVERIFY(!window.close());
        window.waitForTasks();
        QCoreApplication::processEvents();
        QVERIFY(window.isVisible());
        VERIFY_CONTAINS(window.message(), "must end in .pdf");
    }

    void aComparisonCanBeCancelledAndAskedForAgain() {
        const Driver window({.files = {dataPath("run-v1.json"), dataPath("run-v1.json")}});
        window.press("compare");
        window.waitForTasks();
        window.find<QComboBox>("run-B")->setCurrentIndex(0);
        window.click("cancel-task");
        window.waitForTasks();
        QCOMPARE(window.textOf("summary"), "The comparison was cancelled.");
        window.find<QComboBox>("run-B")->setCurrentIndex(1);
        window.waitForTasks();
        VERIFY_CONTAINS(window.textOf("summary"), "of 23 points");
    }

    void closingTheWindowFinishesAReportFirst() {
        Driver window({.files = {dataPath("run-v1.json")}});
        startReport(window, "last.pdf");
        QVERIFY(!window.close());
        QVERIFY(window.waitFor([&] { return !window.isVisible(); }));
        VERIFY_CONTAINS(runProgram("pdftotext", {"last.pdf", "-"}).out, "Lab report");
    }
};

SUITE(panels, PanelsTest, QApplication)
#include "test_panels.moc"
