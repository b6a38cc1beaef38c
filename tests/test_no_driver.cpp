// CTest runs this with an empty list of OpenCL drivers.

#include "tests/support/widgets.h"
#include "ui/why/why_panel.h"

#include <QClipboard>

#include <random>

using namespace stridescope;
using namespace stridescope::test;

class NoDriverTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void theWindowSaysWhatToInstallAndStillOpensRuns() {
        const Driver window({.files = {dataPath("run-v1.json")}});
        QVERIFY(window.waitFor([&] { return !window.message().isEmpty(); }));
        VERIFY_CONTAINS(window.message(), "pocl-opencl-icd");
        QVERIFY(window.state().active().request.isRecorded());
        QVERIFY(window.find<QAction>("export-pdf")->isEnabled());
        QCOMPARE(window.plot().curves.at(0).points.size(), 23U);
    }

    void aStudentPlotsFourVectorWidthsThenWritesAndExportsThem() {
        const Driver window({.runAtOnce = true});
        QVERIFY(window.waitForDevices() && window.waitUntilIdle());
        QCOMPARE(window.plot().title, "Stride on NVIDIA H100 80GB HBM3 (recording)");
        QCOMPARE(window.selected().points.size(), 23U);
        VERIFY_CONTAINS(window.message(), "pocl-opencl-icd");

        window.choose("series", "vector");
        window.type("sweep-vector", "1,2,4,8");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(troubleIn(window.selected()), "");
        QCOMPARE(window.selected().series().size(), 4U);
        const double read = window.selected().points.at(0).metrics.at("gb_per_s");

        window.choose("choice-access", "write");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(troubleIn(window.selected()), "");
        QCOMPARE(window.selected().series().size(), 4U);
        QVERIFY(window.selected().points.at(0).metrics.at("gb_per_s") < read / 2);

        window.click("prediction");
        window.press("export-svg");
        window.useFile(scratchPath("widths.svg"));
        for (const char* part :
             {"(recording)", "vector width 8", "write access", "predicted by the limit model"}) {
            VERIFY_CONTAINS(contentOf(scratchPath("widths.svg")), part);
        }
        window.press("copy-command");
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "run stride --device h100 ");
    }

    void slidersStopAtRecordedValuesAndSayWhenAnotherHadToMove() {
        const Driver window({.runAtOnce = true});
        QVERIFY(window.waitForDevices() && window.waitUntilIdle());
        auto* index = window.find<QSlider>("slider-index");
        QVERIFY(index->maximum() == 6 && index->tickPosition() != QSlider::NoTicks);
        index->setValue(5);
        QVERIFY(window.waitUntilIdle() && window.message().isEmpty());
        QCOMPARE(window.ranWith("index"), 26);
        window.type("field-grid", "11");
        QVERIFY(window.waitUntilIdle());
        VERIFY_CONTAINS(window.message(), "2¹² work-items");
        window.type("field-workgroup", "5");
        window.choose("choice-access", "write");
        QVERIFY(window.waitUntilIdle());
        VERIFY_CONTAINS(window.message(), "work-group size 2⁸ instead of work-group size 2⁵");
        QCOMPARE(troubleIn(window.selected()), "");
        QVERIFY(!window.find<QSlider>("slider-samples")->isEnabled());
    }

    void whereverTheControlsGoEveryPointIsARecordedOne() {
        const Driver window({.runAtOnce = true});
        QVERIFY(window.waitForDevices());
        std::mt19937 random(7);
        for (int step = 0; step < 250; ++step) {
            const Parameters& parameters = window.state().active().request.experiment().parameters;
            const Parameter& parameter = parameters[random() % parameters.size()];
            const QString key = parameter.key.c_str();
            const auto dice = random() % 16;
            if (dice == 0) {
                window.chooseDevice(static_cast<int>(random() % 3));
            } else if (dice < 3) {
                window.choose(
                    "experiment",
                    catalogue()->all()[random() % catalogue()->all().size()].get().id.c_str());
            } else if (dice < 6) {
                window.choose(dice == 3 ? "x-axis" : "series", key);
            } else if (auto* slider = window.find<QSlider>("slider-" + key); slider->isVisible()) {
                slider->setValue(static_cast<int>(random() % (slider->maximum() + 1)));
            } else if (window.find<QComboBox>("choice-" + key)->isVisible()) {
                window.choose("choice-" + key,
                              parameter.choices[random() % parameter.choices.size()].c_str());
            }
            QVERIFY(window.waitUntilIdle());
            if (!isHeldBy(window.state().machines.currentDevice()->recordedAs,
                          window.state().active().request.experiment())) {
                VERIFY_CONTAINS(window.message(), "does not hold the experiment");
                continue;
            }
            QCOMPARE(troubleIn(window.selected()), "");
            for (const auto& [name, values] : window.state().active().request.request().values) {
                QCOMPARE(window.selected().start.request.values.at(name), values);
            }
        }
    }

    void theWhyPanelOpensWithTheCauseOrAdmitsThatItHasNone() {
        const Driver window({.runAtOnce = true});
        QVERIFY(window.waitForDevices() && window.waitUntilIdle());
        VERIFY_CONTAINS(window.textOf("cause"), "The L1 cache is the limit");
        QVERIFY(window.find<QWidget>("limits")->isVisible() && !window.plot().hasPredictions);
        window.click("prediction");
        const PlotPoint& first = window.plot().curves.at(0).points.at(0);
        QVERIFY(std::abs(first.predicted.value() / first.y - 1) < 0.05);

        window.choose("experiment", "streams");
        window.type("field-block", "4096");
        window.type("field-halo", "1");
        QVERIFY(window.waitUntilIdle());
        window.click("next-point");
        VERIFY_CONTAINS(window.textOf("cause"), "does not explain this point");

        window.chooseRecorded("Xeon");
        QVERIFY(window.waitUntilIdle());
        QVERIFY(window.find<WhyPanel>("why")->picture().value().onCpu);
        QVERIFY(!window.find<QWidget>("limits")->isVisible() &&
                !window.find<QWidget>("prediction")->isEnabled());
    }

    void aRecordingThatIsOpenedJoinsTheListAndIsThereAtTheNextStart() {
        const QString settings = scratchPath("settings.ini");
        const QByteArray text = contentOf(dataPath("recording-v1.json"));
        {
            Driver window(
                {.preferencesPath = settings, .files = {scratchFile("course.json", text)}});
            QVERIFY(window.waitFor([&] { return window.state().machines.hasLooked(); }));
            window.press("run");
            QVERIFY(window.waitUntilIdle());
            VERIFY_CONTAINS(window.message(), "It holds reduce.");
            window.choose("experiment", "reduce");
            QVERIFY(window.waitUntilIdle());
            QCOMPARE(window.selected().start.devices.at(0).recordedAs, "course.json");
            window.close();
        }
        {
            Driver window({.preferencesPath = settings, .runAtOnce = true});
            QVERIFY(window.waitForDevices() && window.waitUntilIdle());
            QCOMPARE(window.state().machines.rowCount(), 4 + 6);
            QCOMPARE(window.selected().start.devices.at(0).recordedAs, "course.json");
            window.close();
        }
        {
            Driver window({.preferencesPath = settings, .files = {dataPath("run-v1.json")}});
            QVERIFY(window.waitForDevices() && window.waitUntilIdle());
            QCOMPARE(window.runs().rowCount(), 1);
            window.close();
        }
        scratchFile("course.json", text.left(text.size() / 2));
        const Driver window({.preferencesPath = settings, .runAtOnce = true});
        QVERIFY(window.waitForDevices() && window.waitUntilIdle());
        VERIFY_CONTAINS(window.message(), "course.json has been taken off the list");
        VERIFY_CONTAINS(window.message(), "cut short");
    }

    void aRunOnARecordedDeviceEndsTheWarningAboutACrash() {
        const QString settings =
            scratchFile("crashed.ini", "[General]\nlast-run-went-wrong=true\n");
        Driver window({.preferencesPath = settings, .runAtOnce = true});
        QVERIFY(window.waitForDevices() && window.state().active().explore.wentWrong());
        window.press("run");
        QVERIFY(window.waitUntilIdle() && !window.state().active().explore.wentWrong());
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

SUITE(no_driver, NoDriverTest, QApplication)
#include "test_no_driver.moc"
