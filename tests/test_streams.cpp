#include "core/experiments/bandwidth/stream_blocks.h"
#include "core/experiments/bandwidth/transfer_fit.h"
#include "core/formats/run_file.h"
#include "core/measure/conclusions.h"
#include "core/measure/tuner.h"
#include "core/model/planner.h"
#include "core/store/device_memory.h"
#include "tests/support/rig.h"
#include "tests/support/support.h"

#include <QRegularExpression>

#include <random>

using namespace stridescope;
using namespace stridescope::test;

class StreamsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void redundancyEqualsFpgaMemBenchsFigures() {
        VERIFY_CONTAINS(cli("fpga-mem-bench -s 1 -hw 2").out, "Redundancy: 0.39%");
        VERIFY_CONTAINS(cli("fpga-mem-bench -s 3 -hw 100").out, "Redundancy: 19.52%");
        QCOMPARE(QString::number(StreamBlocks{2 * MiB / 4, 1024, 511}.redundancyPercent(), 'f', 2),
                 "99.80");
    }

    void theBlocksCoverWhatIsCounted() {
        std::mt19937 random(5);
        for (int round = 0; round < 3000; ++round) {
            const auto upTo = [&](std::int64_t last) {
                return static_cast<std::int64_t>(random() % (last + 1));
            };
            const std::int64_t block = 1 + upTo(40);
            const StreamBlocks blocks{1 + upTo(100), block, upTo((block - 1) / 2)};
            std::vector<int> visits(blocks.length);
            for (std::int64_t k = 0; k < blocks.count() * block; ++k) {
                if (const std::int64_t i = blocks.start(k / block) + k % block;
                    i >= 0 && i < blocks.length) {
                    ++visits[i];
                }
            }
            QCOMPARE(blocks.covered(), std::accumulate(visits.begin(), visits.end(), 0));
            QVERIFY(std::ranges::min(visits) >= 1);
        }
    }

    void aTimedLaunchMovesTheDeclaredBytes() {
        // 300 floats in blocks of 32 that overlap by 8 are covered by 32 - 4 + 11 * 32 + 16 = 396.
        const std::string point = "streams --size 1200 --block 32 --vector 1 --halo 4 --kernel ";
        for (const std::string kernel : {"R1W0", "R0W1", "R1W1", "R2W1", "R3W1", "R2W2"}) {
            const auto [loaded, stored] =
                countedBytes(QString::fromStdString(point + kernel), "ndrange");
            QCOMPARE(loaded, (kernel[1] - '0') * 396 * 4);
            // A read stores the sums that pass its gate, of which there are 416 in all.
            const qint64 witnesses = kernel == "R1W0" ? stored : 0;
            QVERIFY(kernel != "R1W0" || (witnesses > 0 && witnesses / 4 < 416 / 3));
            QCOMPARE(stored - witnesses, (kernel[3] - '0') * 396 * 4);
            QCOMPARE(runHere(point + kernel + " --samples 1").points.at(0).bytes,
                     loaded + stored - witnesses);
        }
    }

    void aDumpIsTheOutputWithoutPadding() {
        const QString point = "streams --size 404 --pad 3 --halo 1 --kernel ";
        const std::vector<float> both = dumpOf<float>(point + "R2W2");
        const std::vector<float> sums = dumpOf<float>(point + "R2W1");
        QCOMPARE(both.size(), 202U);
        QCOMPARE(sums.size(), 101U);
        for (std::size_t i = 0; i < sums.size(); ++i) {
            QVERIFY(sums[i] == both[i] + both[101 + i]);
        }
        QVERIFY(dumpOf<float>(point + "R2W1 --seed 2") != sums);
    }

    void fpgaMemBenchKeepsThatToolsLayout() {
        const Outcome outcome =
            cli("fpga-mem-bench -id 0 -s 1 -n 2 -pad 1 -hw 3 --verify --verbose --model staged");
        QCOMPARE(outcome.code, 0);
        QCOMPARE(outcome.out.count("kernel: SUCCESS!"), 5);
        VERIFY_CONTAINS(outcome.out, "Verifying \"R1W1\" kernel: SUCCESS!");
        const QString figures =
            ": [0-9]+[.][0-9]{3} GB/s [(][0-9]+[.][0-9]{3} GiB/s[)] @[0-9]+[.][0-9] ms\n";
        VERIFY_CONTAINS(outcome.out,
                        QRegularExpression("%\nR1W0" + figures + "R1W1" + figures + "R2W1" +
                                           figures + "R3W1" + figures + "R2W2" + figures + "$"));
        VERIFY_CONTAINS(cli("fpga-mem-bench -hw 512").err, "halo 512 is above the limit of 511");
        VERIFY_CONTAINS(cli("fpga-mem-bench -id 1").err, "-id 1 is not allowed");
    }

    void randomDoublesEqualClRngsBitForBit() {
        int compared = 0;
        for (const QString generator : {"mrg31k3p", "mrg32k3a", "lfsr113"}) {
            const QString point = "random --streams 1024 --count 2^20 --generator " + generator;
            const std::vector<double> numbers = dumpOf<double>(point + " --variant per-stream");
            QVERIFY(numbers == dumpOf<double>(point + " --variant split --seed 7"));
            for (const QString& line :
                 QString(contentOf(dataPath("clrng-values.csv"))).split('\n').filter(generator)) {
                const QStringList cells = line.split(',');
                QVERIFY2(numbers.at(cells[2].toInt() * 1024 + cells[1].toInt()) ==
                             cells[3].toDouble(),
                         qPrintable(line));
                ++compared;
            }
            const std::vector<float> singles =
                dumpOf<float>(point + " --variant split --precision single");
            QCOMPARE(singles.size(), numbers.size());
            for (std::size_t i = 0; i < singles.size(); ++i) {
                QVERIFY(singles[i] > 0 && singles[i] < 1 &&
                        std::abs(singles[i] - numbers[i]) < 0x1p-22);
            }
        }
        QCOMPARE(compared, 48);
    }

    void withoutDoublesSinglePrecisionStillRuns() {
        Rig rig([](DeviceInfo& device) { device.fp64 = false; });
        QCOMPARE(rig.firstWrong(requestOf("random --count 1009 --streams 7")), "");
        VERIFY_CONTAINS(refusal([&] { rig.firstWrong(requestOf("random --precision double")); }),
                        "cl_khr_fp64");
    }

    void aMappingOfSharedMemoryHasATimeButNoRate() {
        const Point point =
            runHere("transfer --size 1MiB --memory mapped --samples 2").points.at(0);
        QVERIFY(point.ok() && point.medianSeconds > 0 && !point.metrics.contains("gb_per_s"));
        QVERIFY(point.has(flags::noCopy) && !point.has(flags::cache));
    }

    void theFitRecoversLatencyAndRate() {
        std::vector<TimedCopy> copies;
        for (int magnitude = 12; magnitude < 28; ++magnitude) {
            copies.push_back({std::ldexp(1, magnitude), 9e-6 + std::ldexp(1, magnitude) / 53e9});
        }
        const TransferFit fit = fitTransfers(copies).value();
        QVERIFY(std::abs(fit.latencySeconds / 9e-6 - 1) < 1e-9 &&
                std::abs(fit.bytesPerSecond / 53e9 - 1) < 1e-9);
        QVERIFY(!fitTransfers(std::vector<TimedCopy>{{1, 3}, {2, 2}, {3, 1}}));

        // Slow copies of middling size must not pull the peak below the largest copy's rate.
        for (TimedCopy& copy : copies) {
            copy.seconds *= copy.bytes > 1e5 && copy.bytes < 1e7 ? 1.5 : 1;
        }
        QCOMPARE(fitTransfers(copies).value().bytesPerSecond,
                 copies.back().bytes / copies.back().seconds);
    }

    void tuningClimbsToTheFastestShapeAndIgnoresWrongOnes() {
        const auto trial = [](const Params& params) {
            const auto away = [&](const char* key, std::int64_t best) {
                return std::abs(floorLog2(std::get<std::int64_t>(params.at(key))) - best);
            };
            return Point{.status = away("block", 8) == 0 ? Status::Wrong : Status::Ok,
                         .medianSeconds =
                             1.0 + static_cast<double>(2 * away("block", 8) + away("vector", 4))};
        };
        const Request best =
            tuned(experimentNamed("streams"), {paperGpu()}, {.experiment = "streams"}, trial);
        QCOMPARE(best.values, (Keyed<Values>{{"block", {512}}, {"vector", {16}}}));
        VERIFY_CONTAINS(cli("run banks --tune").err, "no launch configuration");
    }

    void onlyAFairRunSetsThePeakAndOnlyFromMainMemory() {
        const auto peakAfter = [](const std::string& words, bool tune) {
            Request request = requestOf(words);
            request.tune = tune;
            const Experiment& experiment = experimentNamed(request.experiment);
            RunRecord record{
                .start = {planRun(experiment, {paperGpu()}, request).request, {paperGpu()}}};
            record.points = {{.metrics = {{"gb_per_s", 900}}},
                             {.flags = {"cache"}, .metrics = {{"gb_per_s", 5000}}}};
            return measuredDevice(experiment, request, record).peakGbPerS;
        };
        QCOMPARE(peakAfter("streams", false), 900.0);
        QCOMPARE(peakAfter("streams --vector 1", false), 0.0);
        QCOMPARE(peakAfter("streams --pad 1", true), 0.0);
        QCOMPARE(peakAfter("stride", false), 0.0);
        QCOMPARE(peakAfter("stride", true), 900.0);
        QCOMPARE(peakAfter("transfer", true), 0.0);
    }

    void versionOneOfTheDeviceMemoryOpensAndGrows() {
        QDir().mkpath(scratchPath("state"));
        QFile::remove(scratchPath("state/devices.json"));
        QVERIFY(QFile::copy(dataPath("devices-v1.json"), scratchPath("state/devices.json")));
        DeviceInfo other = paperGpu();
        other.peakGbPerS = 12.5;
        rememberMeasurements(other);

        Devices devices{loadRun(dataPath("run-v1.json").toStdString()).start.devices.at(0),
                        paperGpu()};
        recallMeasurements(devices);
        QCOMPARE(devices[0].measuredCacheBytes, (std::vector{192 * KiB, 24 * MiB, 48 * MiB}));
        QCOMPARE(cacheReachBytes(devices[0]), 144 * MiB);
        QVERIFY(devices[0].peakGbPerS > 3000);
        QCOMPARE(devices[1], other);
    }
};

SUITE(streams, StreamsTest, QCoreApplication)
#include "test_streams.moc"
