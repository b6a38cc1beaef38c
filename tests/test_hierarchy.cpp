#include "core/experiments/hierarchy/levels.h"
#include "core/experiments/hierarchy/line_cycle.h"
#include "core/measure/conclusions.h"
#include "tests/support/support.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <random>
#include <set>

using namespace stridescope;
using namespace stridescope::test;

class HierarchyTest : public QObject {
    Q_OBJECT

    static RunRecord recorded(const QString& name, std::size_t skip = 0) {
        const DeviceInfo epyc{.number = 1,
                              .kind = DeviceKind::Cpu,
                              .cacheBytes = 32 * MiB,
                              .systemCacheBytes = {32 * KiB, 512 * KiB, 32 * MiB}};
        const Experiment& experiment = experimentNamed(name.section('-', 1).toStdString());
        RunRecord record{.start = {{.experiment = experiment.id, .x = "size"},
                                   {name.startsWith("epyc") ? epyc : paperGpu()}}};
        const QStringList words = QString(contentOf(dataPath("curves.txt")))
                                      .split('\n')
                                      .filter(name + " ")
                                      .at(0)
                                      .split(' ');
        for (qsizetype i = 1 + 2 * static_cast<qsizetype>(skip); i < words.size(); i += 2) {
            record.points.push_back(
                {.params = {{"size", words[i].toLongLong()}},
                 .metrics = {{experiment.metrics.front().key, words[i + 1].toDouble()}}});
        }
        record.end.findings = findingsOf(experiment, record);
        return record;
    }

    static QString labels(const RunRecord& record) {
        QStringList all;
        for (const Finding& finding : record.end.findings) {
            all << finding.label.c_str();
        }
        return all.join("; ");
    }

    static std::vector<std::int64_t> remembered(const RunRecord& record) {
        return measuredDevice(experimentNamed(record.start.request.experiment), {}, record)
            .measuredCacheBytes;
    }

    static std::vector<SizeCost> madeUp(const std::function<double(int)>& cost) {
        std::vector<SizeCost> curve(33);
        for (int i = 0; i < 33; ++i) {
            curve[i] = {4096 * std::pow(2, i / 2.0), cost(i)};
        }
        return curve;
    }

private Q_SLOTS:
    void findsTheLevelsOfAnH100() {
        const RunRecord record = recorded("h100-latency");
        QCOMPARE(labels(record),
                 "level 1: 192 KiB; level 2: 24 MiB; last level: 48 MiB; main memory");
        QCOMPARE(record.end.findings.at(2).figures.at("ns_per_load"), 266.3);
        QCOMPARE(remembered(record), (std::vector{192 * KiB, 24 * MiB, 48 * MiB}));
        QCOMPARE(labels(recorded("another_h100-latency")), labels(record));
        QCOMPARE(labels(recorded("h100-working-set")),
                 "level 1: 256 KiB; last level: 32 MiB; main memory");
    }

    void aSharedCpuCacheIsCalledUnclearAndNotRemembered() {
        // lscpu gives 32 KiB, 512 KiB and 32 MiB. Other virtual machines held most of the last.
        const RunRecord record = recorded("epyc-latency");
        QCOMPARE(labels(record),
                 "level 1: 32 KiB; level 2: 384 KiB; last level: size unclear; main memory");
        QVERIFY(remembered(record).empty());
        QCOMPARE(labels(recorded("epyc_busy-latency")),
                 "level 1: 16 KiB; level 2: size unclear; last level: size unclear; main memory");
        QCOMPARE(labels(recorded("epyc-working-set")), "unclear");
    }

    void levelsFromARunThatDriftedAreNotRemembered() {
        RunRecord record = recorded("h100-latency");
        record.points.back().flags = {flags::drift.word};
        QVERIFY(remembered(record).empty());
    }

    void aSweepThatStartsLateCountsNoLevels() {
        const RunRecord record = recorded("h100-latency", 14);
        QCOMPARE(labels(record), "a cache: 24 MiB; last level: 48 MiB; main memory");
        QVERIFY(remembered(record).empty());
    }

    void findsNothingInFlatRisingOrNoisyCurves() {
        std::mt19937 random(7);
        for (int round = 0; round < 2000; ++round) {
            const bool onCpu = round % 2 == 0;
            const double noise = std::array{0.02, 0.1, 0.25, 0.6}.at(round / 2 % 4);
            const auto jitter = [&] {
                return 1 + noise * (static_cast<double>(random() % 2001) / 1000 - 1);
            };
            QVERIFY2(findPlateaus(madeUp([&](int) { return 100 * jitter(); }), onCpu).empty(),
                     qPrintable(QString::number(round)));
            QVERIFY(
                findPlateaus(madeUp([&](int i) { return std::pow(1 + round / 5000.0, i); }), onCpu)
                    .empty());
        }
    }

    void findsStepsUnderALittleNoise() {
        std::mt19937 random(8);
        for (int round = 0; round < 500; ++round) {
            const auto curve = madeUp([&](int i) {
                return (i < 8    ? 1
                        : i < 20 ? 4
                                 : 30) *
                       (1 + static_cast<double>(random() % 100) / 1000);
            });
            const std::vector<Plateau> plateaus = findPlateaus(curve, true);
            QCOMPARE(plateaus.size(), 3U);
            QCOMPARE(plateaus[1].edgeBytes, curve[19].bytes);
        }
    }

    void theCycleVisitsEveryLineOnceInNoRegularOrder() {
        for (const std::int64_t lines : {1, 2, 3, 64, 1000, 4097}) {
            const LineCycle cycle{lines, 99};
            std::set<std::int64_t> seen;
            std::set<std::int64_t> steps;
            for (std::int64_t place = 0; place < lines; ++place) {
                seen.insert(cycle.lineAt(place));
                steps.insert((lines + cycle.lineAt(place + 1) - cycle.lineAt(place)) % lines);
            }
            QVERIFY(std::ssize(seen) == lines && *seen.rbegin() == lines - 1);
            QVERIFY(std::ssize(steps) * 3 >= lines);
        }
    }

    void timedLaunchesLoadTheDeclaredBytes_data() {
        QTest::addColumn<QString>("kernel");
        QTest::newRow("coalescing --size 40000 --gap 3 --offset 2") << "gapRead";
        QTest::newRow("working-set --size 4096 --loads 3000") << "reread";
        QTest::newRow("working-set --size 100000 --loads 9000") << "reread";
        QTest::newRow("mountain --size 100000 --gap 5 --loads 9000") << "reread";
        QTest::newRow("latency --size 512") << "chase";
    }

    void timedLaunchesLoadTheDeclaredBytes() {
        QFETCH(QString, kernel);
        const QString arguments = QTest::currentDataTag();
        const qint64 loaded = countedBytes(arguments + " --json counted.json", kernel).first;
        QCOMPARE(loaded, QJsonDocument::fromJson(
                             contentOf(scratchPath("counted.json")))["points"][0]["bytes"]
                             .toInteger());
    }

    void theCacheFlagCountsLinesAndNotTheBuffer() {
        QCOMPARE(spacedFootprint(paperGpu(), 1000, 4, 2), 8000);
        QCOMPARE(spacedFootprint(paperGpu(), 1000, 4, 4096), 128000);
    }
};

SUITE(hierarchy, HierarchyTest, QCoreApplication)
#include "test_hierarchy.moc"
