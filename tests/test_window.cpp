#include "core/formats/run_file.h"
#include "core/store/journal.h"
#include "tests/support/widgets.h"

#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QFileDialog>
#include <QMimeData>
#include <QPushButton>
#include <QTableView>
#include <QToolTip>
#include <random>

using namespace stridescope;
using namespace stridescope::test;

class WindowTest : public QObject {
    Q_OBJECT

    static bool startLong(Driver& window) {
        if (!window.waitForDevices()) {
            return false;
        }
        window.type("field-index", "20");
        window.type("field-grid", "16");
        window.type("field-samples", "300");
        return window.waitFor(
            [&] { return window.runs().selectedRecord() && !window.selected().points.empty(); });
    }

private Q_SLOTS:
    void aSliderGivesANewCurveAndThePreviousOneStaysInGrey() {
        Driver window;
        QVERIFY(window.runSmall());
        QTest::keyClick(window.find<QSlider>("slider-grid"), Qt::Key_Left);
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.ranWith("grid"), 9);
        QCOMPARE(troubleIn(window.selected()), "");
        QCOMPARE(window.plot().curves.size(), 2U);
        QVERIFY(window.plot().curves[0].muted);
        QCOMPARE(window.plot().curves[0].name, "previous: 2¹⁰ work-items");
        QCOMPARE(window.plot().curves[1].points.size(), 10U);
        QCOMPARE(window.find<QTableView>("points")->model()->rowCount(), 10);
    }

    void slidersBoundEachOtherAndGiveWayAgain() {
        Driver window;
        QVERIFY(window.runSmall());
        window.press("live");
        QCOMPARE(window.find<QSlider>("slider-grid")->maximum(), 14);
        window.find<QSlider>("slider-index")->setValue(6);
        QCOMPARE(window.find<QLineEdit>("field-grid")->text(), "6");
        QCOMPARE(window.find<QLineEdit>("field-workgroup")->text(), "6");
        window.type("field-size", "1MiB");
        QCOMPARE(window.find<QLineEdit>("field-index")->text(), "16");
        QCOMPARE(window.find<QLineEdit>("field-grid")->text(), "10");
        QVERIFY(!window.busy());
    }

    void badValuesAreRefusedInline() {
        Driver window;
        QVERIFY(window.runSmall());
        window.type("field-grid", "15");
        VERIFY_CONTAINS(window.message(), "grid 15 is above the limit of 14");
        window.type("field-vector", "3");
        VERIFY_CONTAINS(window.message(), "1, 2, 4, 8 or 16");
        window.type("field-size", "2TiB");
        VERIFY_CONTAINS(window.message(), "size 2TiB is above the limit");
        window.type("field-size", "100KiB");
        VERIFY_CONTAINS(window.message(), "not a power of two");
        window.type("sweep-stride", "abc");
        VERIFY_CONTAINS(window.message(), "\"abc\"");
        QCOMPARE(window.find<QLineEdit>("field-grid")->text(), "10");
        QVERIFY(!window.busy() && window.selected().end.complete);
    }

    void stopKeepsTheFinishedPoints() {
        Driver window;
        QVERIFY(startLong(window));
        window.press("stop");
        QVERIFY(window.waitUntilIdle());
        QVERIFY(!window.selected().end.complete && !window.selected().points.empty() &&
                window.selected().points.size() < 17);
        QCOMPARE(window.plot().curves.at(0).points.size(), window.selected().points.size());
    }

    void aStormOfMovesEndsOnTheLastValue() {
        Driver window;
        QVERIFY(window.runSmall());
        for (int move = 0; move < 150; ++move) {
            window.find<QSlider>("slider-index")->setValue(11 + move * 7 % 8);
            QTest::qWait(move * 13 % 40);
        }
        window.find<QSlider>("slider-index")->setValue(19);
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(troubleIn(window.selected()), "");
        QCOMPARE(window.selected().points.size(), 11U);
        for (const Point& point : window.selected().points) {
            QCOMPARE(point.params.at("index"), Value(19));
        }
        QCOMPARE(window.runs().rowCount(), 2);
    }

    void closingInMidRunLeavesNothingBehind() {
        {
            Driver window;
            QVERIFY(startLong(window));
            QVERIFY(window.busy());
            QVERIFY(window.close());
        }
        QVERIFY(abandonedJournals().empty());
    }

    void aPinnedRunStaysBesideAnotherDevices() {
        Driver window;
        QVERIFY(window.runSmall());
        window.press("pin");
        window.chooseDevice(1);
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.plot().curves.size(), 2U);
        QCOMPARE(window.plot().curves[0].name, "device 1");
        QCOMPARE(window.plot().curves[1].name, "device 2");
        QVERIFY(!window.plot().curves[0].muted);
    }

    void anyParameterCanBeAnAxis() {
        Driver window;
        QVERIFY(window.runSmall());
        window.choose("x-axis", "size");
        window.choose("series", "access");
        window.type("sweep-size", "64KiB..256KiB");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(troubleIn(window.selected()), "");
        QCOMPARE(window.plot().curves.at(1).name, "write");
        QVERIFY(window.plot().x.logarithmic);
        QCOMPARE(window.plot().x.ticks.at(1).label, "128 KiB");
    }

    void everyExperimentRunsAndDrawsInEachOfItsViews() {
        Driver window;
        QVERIFY(window.waitForDevices());
        window.press("live");
        window.type("field-samples", "1");
        for (const Experiment& experiment : portableExperiments()) {
            window.choose("experiment", experiment.id.c_str());
            for (const auto& [key, value] : experiment.smallCase) {
                const bool swept = std::ranges::count(experiment.axes, key) > 0;
                window.type(((swept ? "sweep-" : "field-") + key).c_str(),
                            plainText(value).c_str());
            }
            window.press("run");
            QVERIFY(window.waitUntilIdle());
            QCOMPARE(window.message(), "");
            QCOMPARE(window.selected().start.request.experiment, experiment.id);
            QCOMPARE(troubleIn(window.selected()), "");
            for (int view = 0; view < window.find<QComboBox>("view")->count(); ++view) {
                window.choose("view", window.find<QComboBox>("view")->itemText(view));
                QVERIFY2(window.find<ChartView>("chart")->rectOf({0, 0}), experiment.id.c_str());
            }
        }
    }

    void findThePeakLeavesTheSlidersOnTheShapeThatRan() {
        Driver window;
        QVERIFY(window.runSmall());
        window.press("tune");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(troubleIn(window.selected()), "");
        QCOMPARE(window.find<QLineEdit>("field-grid")->text().toInt(), window.ranWith("grid"));
        QCOMPARE(window.find<QLineEdit>("field-workgroup")->text().toInt(),
                 window.ranWith("workgroup"));
    }

    void severalDevicesCanBeTicked() {
        Driver window;
        QVERIFY(window.waitForDevices());
        window.choose("experiment", "vector-add");
        window.type("sweep-length", "1009");
        QAbstractItemModel* devices = window.find<QListView>("devices")->model();
        QVERIFY(devices->setData(devices->index(1, 0), Qt::Checked, Qt::CheckStateRole));
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.plot().form, PlotSpec::Form::StackedBars);
        QCOMPARE(window.plot().curves.at(5).name, "download, device 2");
    }

    void hoveringShowsAPointsFigures() {
        Driver window;
        QVERIFY(window.runSmall());
        auto* chart = window.find<ChartView>("chart");
        const QPointF place = chart->rectOf({0, 3})->center();
        QMouseEvent move(QEvent::MouseMove, place, chart->mapToGlobal(place), Qt::NoButton, {}, {});
        QApplication::sendEvent(chart, &move);
        VERIFY_CONTAINS(QToolTip::text(), "Stride (log₂): 3<br>Bandwidth (GB/s): ");
    }

    void savesOpensExportsAndCopies() {
        Driver window;
        QVERIFY(window.runSmall());
        window.press("save");
        window.useFile(scratchPath("saved"));
        QCOMPARE(loadRun(scratchPath("saved.json").toStdString()), window.selected());
        for (const char* action :
             {"export-png", "export-svg", "export-pdf", "export-csv", "screenshot"}) {
            window.press(action);
            window.useFile(scratchPath(action));
        }
        const QImage plot(scratchPath("export-png.png"));
        QCOMPARE(plot.size(), QSize(2400, 1575));

        const QString pdf = runProgram("pdftotext", {"export-pdf.pdf", "-"}).out;
        for (const QString& text : {pdf, QString(contentOf(scratchPath("export-svg.svg")))}) {
            VERIFY_CONTAINS(text, "2¹⁴ elements, 2¹⁰ work-items");
            VERIFY_CONTAINS(text, "Bandwidth (GB/s)");
        }
        const RunRecord table = loadRun(scratchPath("export-csv.csv").toStdString());
        QVERIFY(std::ranges::equal(table.points, window.selected().points, {}, &Point::metrics,
                                   &Point::metrics));
        QCOMPARE(QImage(scratchPath("screenshot.png")).size(), window.size());

        window.press("copy-command");
        VERIFY_CONTAINS(QApplication::clipboard()->text(),
                        "stridescope-cli run stride --device 1 --index 14 --grid 10");
        window.press("copy-plot");
        window.waitForTasks();
        QCOMPARE(QApplication::clipboard()->image(), plot.convertToFormat(QImage::Format_RGB32));
        window.press("open");
        window.useFile(dataPath("run-v1.json"));
        QCOMPARE(window.plot().curves.size(), 2U);
    }

    void anOpenedRunSetsTheSlidersAndTheyStillMove() {
        QCOMPARE(
            cli("run stride --size 64KiB --vector 2 --grid 9 --samples 1 --json sized.json").code,
            0);
        const Driver window({.files = {scratchPath("sized.json")}});
        QVERIFY(window.waitForDevices());
        QCOMPARE(window.find<QLineEdit>("field-index")->text(), "13");
        window.type("field-index", "12");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.message(), "");
        QCOMPARE(window.ranWith("size"), 32768);
    }

    void settingsAreRemembered() {
        const MainWindow::Options options{.preferencesPath = scratchPath("settings.ini"),
                                          .runAtOnce = false};
        {
            Driver window(options);
            QVERIFY(window.runSmall());
            window.press("live");
            window.choose("choice-timer", "host");
            window.close();
        }
        const Driver window(options);
        QVERIFY(window.waitForDevices());
        QCOMPARE(window.find<QLineEdit>("field-grid")->text(), "10");
        QCOMPARE(window.find<QComboBox>("choice-timer")->currentText(), "host");
        QVERIFY(!window.find<QAction>("live")->isChecked());
    }

    void versionOneOfTheSettingsOpens() {
        QVERIFY(QFile::copy(dataPath("settings-v1.ini"), scratchPath("v1.ini")));
        const Driver window({.preferencesPath = scratchPath("v1.ini")});
        QVERIFY(window.waitForDevices() && window.waitUntilIdle());
        QCOMPARE(window.selected().start.request.values.at("stride"), (Values{0, 1, 2, 3}));
        QCOMPARE(window.selected().start.request.series, "access");
        QCOMPARE(window.selected().start.request.settings.at("samples"), Value(4));
        QCOMPARE(window.ranWith("index"), 14);
    }

    void aRunCutOffByACrashIsOffered() {
        const RunRecord record = loadRun(dataPath("run-v1.json").toStdString());
        {
            Journal journal;
            QVERIFY(journal.append(record.start) && journal.append(record.points[0]));
        }
        const Driver window({.runAtOnce = true});
        QVERIFY(window.waitForDevices());
        VERIFY_CONTAINS(window.message(), "cut off");
        window.find<Banner>("banner")->findChild<QPushButton*>()->click();
        window.waitForTasks();
        QCOMPARE(window.selected().points, std::vector{record.points[0]});
        QVERIFY(abandonedJournals().empty());
    }

    void droppedFilesOpenAndImportedPointsAreUnverified() {
        Driver window;
        QMimeData files;
        const QByteArray one = contentOf(dataPath("import-clmempatterns.csv"));
        files.setUrls({QUrl::fromLocalFile(scratchFile("two.csv", one + one))});
        QDragEnterEvent enter({400, 300}, Qt::CopyAction, &files, Qt::LeftButton, {});
        QDropEvent drop({400, 300}, Qt::CopyAction, &files, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &enter);
        QApplication::sendEvent(&window, &drop);
        window.waitForTasks();
        QCOMPARE(window.plot().curves.size(), 2U);
        QCOMPARE(window.plot().curves[1].name, "from line 8");
        VERIFY_CONTAINS(window.plot().notes.at(0).c_str(), "Every point is flagged “unverified”");
    }

    void aThousandRandomActionsLeaveNoStaleCurveAndFlatMemory() {
        Driver window;
        QVERIFY(window.runSmall());
        auto* index = window.find<QSlider>("slider-index");
        std::mt19937 random(7);
        const auto act = [&](int times) {
            for (int i = 0; i < times; ++i) {
                const auto dice = static_cast<int>(random() % 600);
                switch (dice % 6) {
                case 0:
                    window.press("run");
                    break;
                case 1:
                    window.press("stop");
                    break;
                case 2:
                    window.chooseDevice(dice / 6 % 2);
                    break;
                case 3:
                    window.find<QSlider>("slider-grid")->setValue(8 + dice / 6 % 3);
                    break;
                default:
                    index->setValue(11 + dice / 6 % 6);
                }
                QTest::qWait(static_cast<int>(random() % 45));
            }
        };
        const auto residentMiB = [] {
            return contentOf("/proc/self/statm").split(' ').at(1).toDouble() / 256;
        };
        double early = 0;
        for (int round = 1; round <= 20; ++round) {
            act(49);
            index->setValue(index->value() == 12 ? 13 : 12);
            QVERIFY(window.waitUntilIdle());
            QCOMPARE(troubleIn(window.selected()), "");
            QCOMPARE(window.ranWith("index"), index->value());
            QCOMPARE(window.selected().start.devices.at(0).number,
                     window.find<QListView>("devices")->currentIndex().row() + 1);
            QCOMPARE(window.plot().curves.back().points.size(), window.selected().points.size());
            QVERIFY(window.runs().rowCount() <= 2);
            early = round == 5 ? residentMiB() : early;
        }
        qInfo("resident after 250 actions: %.0f MiB; after 1000: %.0f MiB", early, residentMiB());
        // ASan holds freed memory back, and finds leaks by itself.
        QVERIFY(residentMiB() - early < 16 || qEnvironmentVariableIsSet("ASAN_OPTIONS"));
    }

    void everyControlHasAName() {
        const Driver window;
        QVERIFY(window.waitForDevices());
        int named = 0;
        for (const QWidget* widget : window.centralWidget()->findChildren<QWidget*>()) {
            if (qobject_cast<const QSlider*>(widget) ||
                (qobject_cast<const QLineEdit*>(widget) &&
                 !widget->parent()->inherits("QSpinBox")) ||
                qobject_cast<const QComboBox*>(widget)) {
                QVERIFY2(!widget->accessibleName().isEmpty(), qPrintable(widget->objectName()));
                ++named;
            }
        }
        QVERIFY(named > 20);
    }
};

SUITE(window, WindowTest, QApplication)
#include "test_window.moc"
