// Whether a figure can be believed: drift, impossible figures, changed files and verdicts.

#include "core/explain/comparison.h"
#include "core/measure/conclusions.h"
#include "core/measure/drift.h"
#include "core/measure/meter.h"
#include "core/model/plausibility.h"
#include "core/teach/judge.h"
#include "core/text/tables.h"
#include "tests/support/rig.h"
#include "tests/support/support.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace stridescope;
using namespace stridescope::test;

class FiguresTest : public QObject {
    Q_OBJECT

    /// A point with tight samples, measured while the control ran at `control`.
    static Point pointAt(double gbPerS, double control = 100, std::int64_t size = GiB) {
        const double seconds = 1 / gbPerS;
        std::vector samples(16, seconds);
        samples.front() *= 1.004;
        return {.params = {{"size", size}},
                .bytes = 1'000'000'000,
                .samplesSeconds = samples,
                .medianSeconds = seconds,
                .metrics = {{"gb_per_s", gbPerS}},
                .control = ControlReadings{control, control}};
    }

    static RunRecord runOf(std::vector<Point> points, DeviceKind kind = DeviceKind::Gpu) {
        DeviceInfo device = paperGpu();
        device.kind = kind;
        return {.start = {.request = {.experiment = "streams", .x = "size"},
                          .devices = {device},
                          .labels = labelsOf(experimentNamed("streams"))},
                .points = std::move(points),
                .end = {.complete = true}};
    }

    static Verdict verdict(const Point& a, const Point& b, DeviceKind kind = DeviceKind::Gpu) {
        return compareRuns(runOf({a}, kind), runOf({b}, kind)).points.at(0).verdict;
    }

    /// Which points of a run are flagged, where the control reads `speeds` one after another.
    static QString driftMarks(const std::vector<double>& speeds, int points) {
        std::size_t next = 0;
        double now = 0;
        DriftWatch watch([&] { return speeds.at(std::min(next++, speeds.size() - 1)); }, 1.25,
                         [&] { return now; });
        QString marks;
        for (int point = 0; point < points; ++point) {
            const double before = watch.reading();
            now += 1;
            marks += watch.hasDrifted({before, watch.reading()}) ? 'd' : '-';
        }
        return marks;
    }

private Q_SLOTS:
    void aChangeOfSpeedIsFlaggedAndAHiccupIsNot() {
        // The first reading, and any that differs from the last, is the median of three.
        QCOMPARE(driftMarks({20, 20, 20, 21, 19, 10}, 5), "--ddd");
        QCOMPARE(driftMarks({10, 10, 10, 10, 20}, 4), "-ddd");
        QCOMPARE(driftMarks({20, 20, 20, 21, 9, 20}, 4), "----");
        QCOMPARE(driftMarks({20, 20, 20, 20, 10, 10, 10, 20}, 5), "-dd--");
        QCOMPARE(driftMarks({20, 20, 20, 19, 18, 16, 14, 13}, 5), "---dd");
    }

    void everyPointKeepsItsControlReadings() {
        const RunRecord record = runHere("stride --index 12 --grid 8 --stride 0,1 --samples 2");
        for (const Point& point : record.points) {
            QVERIFY(point.control && point.control->slowest() > 0);
        }
        QCOMPARE(parseRun(runFileText(record)), record);
    }

    void aQuietGpuIsTheSameOrFivePercentApart() {
        QCOMPARE(verdict(pointAt(3000), pointAt(3006)), Verdict::Same);
        QCOMPARE(verdict(pointAt(3000), pointAt(3150)), Verdict::Faster);
        QCOMPARE(verdict(pointAt(3000), pointAt(2850)), Verdict::Slower);
        QCOMPARE(verdict(pointAt(20), pointAt(21), DeviceKind::Cpu), Verdict::Same);
    }

    void aChangeOfLoadIsNoVerdictButHidesNoLargerDifference() {
        QCOMPARE(verdict(pointAt(20, 20), pointAt(10, 10), DeviceKind::Cpu), Verdict::Unclear);
        QCOMPARE(verdict(pointAt(20, 20), pointAt(20, 10), DeviceKind::Cpu), Verdict::Unclear);
        QCOMPARE(verdict(pointAt(20, 20), pointAt(5, 10), DeviceKind::Cpu), Verdict::Slower);
        QCOMPARE(verdict(pointAt(10, 20), pointAt(20, 10), DeviceKind::Cpu), Verdict::Faster);
    }

    void aLessonDoesNotTakeDriftForItsEffect() {
        const LessonStep step{
            .a = {.at = {{"size", 4}}},
            .b = Reading{.at = {{"size", 8}}},
            .answers = {{.text = "Alike", .below = 1.5}, {.text = "The first is faster"}}};
        RunRecord record = runOf({pointAt(20, 20, 4), pointAt(10, 10, 8)});
        QCOMPARE(judge(step, record).answer, 1U);
        record.points[1].flags = {flags::drift.word};
        QCOMPARE(judge(step, record).answer, std::nullopt);
    }

    void anotherDevicesControlIsNoLoad() {
        RunRecord strong = runOf({pointAt(3000, 3000)});
        strong.start.devices[0].name = "Strong";
        QCOMPARE(compareRuns(runOf({pointAt(20, 20)}), strong).points.at(0).verdict,
                 Verdict::Faster);
    }

    void aCacheEdgeThatMovesIsNoVerdict() {
        const auto curve = [](const std::vector<double>& figures) {
            std::vector<Point> points;
            for (const double figure : figures) {
                points.push_back(pointAt(figure, 20, MiB << points.size()));
                points.back().flags = {flags::cache.word};
            }
            return runOf(points, DeviceKind::Cpu);
        };
        const RunRecord early = curve({100, 100, 20, 20, 20});
        QCOMPARE(compareRuns(early, curve({100, 100, 90, 20, 20})).points.at(2).verdict,
                 Verdict::Unclear);
        QCOMPARE(compareRuns(early, curve({200, 200, 40, 40, 40})).points.at(3).verdict,
                 Verdict::Faster);
    }

    void compareGivesJson() {
        const auto saved = [](const char* name, std::vector<Point> points) {
            return scratchFile(name, runFileText(runOf(std::move(points))).c_str());
        };
        const Point wrong{.params = {{"size", 16}}, .status = Status::Wrong};
        const Outcome outcome =
            cli("compare " +
                saved("a.json", {pointAt(100, 9, 4), pointAt(100, 9, 8), pointAt(100, 9, 16)}) +
                " " + saved("b.json", {pointAt(200, 9, 4), pointAt(100, 9, 8), wrong}) + " --json");
        const QJsonArray points = QJsonDocument::fromJson(outcome.out.toUtf8())["points"].toArray();
        QCOMPARE(points.size(), 3);
        QCOMPARE(points[0]["params"]["size"].toInt(), 4);
        QCOMPARE(points[0]["ratio"].toDouble(), 2.0);
        QCOMPARE(points[0]["verdict"].toString(), "faster");
        QCOMPARE(points[1]["verdict"].toString(), "same");
        QVERIFY(points[2]["ratio"].isNull() && points[2]["verdict"].toString() == "unclear");
    }

    void aFigureBeyondThePeakIsFlaggedAndNeverBecomesIt() {
        RunRecord record =
            runOf({pointAt(105), pointAt(1826), pointAt(1826), pointAt(190, 200), pointAt(1e6)});
        record.start.devices[0].peakGbPerS = record.start.devices[0].peakControlGbPerS = 100;
        record.points[2].flags = record.points[4].flags = {flags::cache.word};
        QString marks;
        for (Point& point : record.points) {
            flagIfBeyondDevice(record.start, point);
            marks += point.has(flags::implausible) ? 'i' : '-';
        }
        // The fourth ran on a machine that was twice as quick as when its peak was measured.
        QCOMPARE(marks, "-i--i");
        QCOMPARE(measuredDevice(experimentNamed("streams"), {}, record).peakGbPerS, 190.0);
        QCOMPARE(verdict(record.points[0], record.points[1]), Verdict::Unclear);
    }

    void aLowPeakFromRelease10IsForgottenAndThenMeasured() {
        const QStringList state{"STRIDESCOPE_STATE_DIR=" + scratchPath("")};
        QJsonObject device =
            QJsonDocument::fromJson(cli("devices --json", state).out.toUtf8())[0].toObject();
        device["measured_peak_gb_per_s"] = 0.001;
        scratchFile("devices.json", QJsonDocument({{"format", "stridescope-devices"},
                                                   {"version", 1},
                                                   {"devices", QJsonArray{device}}})
                                        .toJson());
        const QString words = "run streams --kernel R1W1,R0W1 --samples 1";
        VERIFY_CONTAINS(cli(words, state).out,
                        QRegularExpression("implausible(.|\\n)*has been forgotten"));
        const RunRecord again = parseRun(cli(words + " --json -", state).out.toStdString());
        QVERIFY(again.start.devices.at(0).peakGbPerS > 0.001 &&
                !again.points.at(0).has(flags::implausible));
    }

    void aFigureBeyondTheLinkIsFlagged() {
        Rig rig([](DeviceInfo& device) { device.sharesHostMemory = false; });
        const auto isFlagged = [&](const char* placement, double linkGbPerS) {
            const Bench bench = rig.bench();
            bench.memo->emplace("link", linkGbPerS);
            const Workload workload =
                rig.prepare(experimentNamed("stride"), {{"index", 12}, {"placement", placement}});
            return Meter(bench, [](const Event&) {}).measure(workload).has(flags::implausible);
        };
        QVERIFY(isFlagged("host", 1e-9));
        QVERIFY(!isFlagged("host", 1e9));
        QVERIFY(!isFlagged("device", 1e-9));
    }

    void aChangedFigureGivesWayToItsSamples() {
        const Outcome outcome = cli("show " + dataPath("trust/run-figure-changed.json"));
        QCOMPARE(outcome.code, 0);
        VERIFY_CONTAINS(outcome.out, "9.701");
        VERIFY_CONTAINS(outcome.out, "contradict");
        QVERIFY(!outcome.out.contains("999"));
    }

    void everyFigureThatFollowsTheTimeIsChecked() {
        for (const Experiment& experiment : portableExperiments()) {
            std::string words = experiment.id + " --samples 3";
            for (const auto& [key, value] : experiment.smallCase) {
                words += " --" + key + " " + plainText(value);
            }
            const RunRecord honest = runHere(words);
            QCOMPARE(parseRun(runFileText(honest)).points, honest.points);
            const Point& right = honest.points.at(0);
            for (const Metric& metric : experiment.metrics) {
                // A speed-up also rests on times that the file does not hold.
                if (metric.follows == Metric::Follows::Nothing || metric.key == "speed_up_ratio") {
                    continue;
                }
                RunRecord changed = honest;
                changed.points[0].metrics.set(metric.key, right.metrics.at(metric.key) * 1.1);
                const Point read = parseRun(runFileText(changed)).points[0];
                QVERIFY2(read.metrics == right.metrics && read.has(flags::unverified),
                         metric.key.c_str());
            }
            RunRecord changed = honest;
            changed.points[0].medianSeconds /= 2;
            QCOMPARE(parseRun(runFileText(changed)).points[0].medianSeconds, right.medianSeconds);
        }
    }

    void noRecordingContradictsItself() {
        for (const char* device : {"h100", "h200", "xeon"}) {
            for (const Experiment& experiment : catalogue()->all()) {
                if (!isHeldBy(device, experiment)) {
                    continue;
                }
                for (const Point& point :
                     parseRun(runFileText(runRecorded(device, experiment.id))).points) {
                    QVERIFY2(point.ok() && !point.has(flags::unverified) &&
                                 !point.has(flags::implausible),
                             experiment.id.c_str());
                }
            }
        }
    }

    void oneSampleHasNoVariation() {
        const TextRows rows = pointRows(runHere("stride --index 10 --stride 0 --samples 1"));
        const auto column = std::ranges::find(rows.at(0), "Variation") - rows[0].begin();
        QCOMPARE(rows.at(1).at(column), "");
    }

    void theFloatsOfStreamsDoNotCompress() {
        for (const QString kernel : {"R1W1", "R3W1"}) {
            const std::vector<char> dump = dumpOf<char>("streams --size 1MiB --kernel " + kernel);
            QCOMPARE(std::ssize(dump), MiB);
            QVERIFY(qCompress(QByteArray(dump.data(), MiB), 9).size() > MiB * 98 / 100);
        }
    }
};

SUITE(figures, FiguresTest, QCoreApplication)
#include "test_figures.moc"
