// The limit model, its calibration, and the causes that the guides state. The figures are those of
// the recordings, so nothing here is timed.

#include "core/execute/recorded_device.h"
#include "core/experiments/calibration.h"
#include "core/explain/limit_text.h"
#include "core/model/statistics.h"
#include "core/model/units.h"
#include "tests/support/support.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <random>

using namespace stridescope;
using namespace stridescope::test;

class ModelTest : public QObject {
    Q_OBJECT

    static QJsonObject explained(const QString& words) {
        return QJsonDocument::fromJson(
                   cli("explain " + words + " --json", {"OCL_ICD_VENDORS=/nonexistent"})
                       .out.toUtf8())
            .object();
    }

    static double rate(const std::string& words, const char* device = "h100") {
        return runRecorded(device, words).points.at(0).metrics.at(figures::bandwidth);
    }

    static bool isNear(double figure, double wanted, double tolerance) {
        return std::abs(figure / wanted - 1) <= tolerance;
    }

    static std::vector<double> errorsOn(const char* name) {
        const SharedRecordedDevice device = recordedDeviceNamed(catalogue(), name);
        std::vector<double> errors;
        for (const char* id : {"stride", "coalescing", "banks", "transpose", "row-sums"}) {
            const Experiment& experiment = experimentNamed(id);
            for (const Point& point : device->pointsOf(experiment).recorded().points) {
                const auto prediction = predictPoint(experiment, device->info(), point.params);
                errors.push_back(std::abs(prediction.value().seconds / point.medianSeconds - 1));
            }
        }
        return errors;
    }

private Q_SLOTS:
    void namesTheCause_data() {
        QTest::addColumn<QString>("resource");
        QTest::addColumn<QString>("phrase");
        const auto row = [](const char* words, const char* resource, const char* phrase) {
            QTest::newRow(words) << resource << phrase;
        };
        row("stride --stride 0", "l1-lines", "touches 32 cache lines");
        row("stride --stride 1", "l1-lines", "16 passes instead of 1");
        row("stride --stride 2", "main-memory", "scattered pieces");
        row("stride --stride 0 --lanes 1", "l1-lines", "touches 32 cache lines");
        row("stride --placement host", "main-memory", "does not explain this point, because");
        row("streams --model staged --size 512MiB", "main-memory",
            "does not explain this point, because");
        row("streams --kernel R2W1 --halo 1 --block 4096", "main-memory", "This explains only 6");
        row("streams --kernel R2W1 --halo 1 --block 4096 --pad 0", "main-memory",
            "keeps it busy for only");
        row("streams --kernel R0W1 --pad 1", "main-memory", "nearly as fast");
        row("scan --variant brent-kung", "main-memory", "2 times the bytes that the task needs");
        row("streams --pad 3", "main-memory", "nearly as fast");
        row("convolution --variant tuned --radius 3", "main-memory", "keeps it busy for only");
        row("occupancy --groups 16 --in-flight 1", "main-memory", "keeps it busy for only");
        row("spmv --variant ell --pattern skewed", "main-memory",
            "times the bytes that the task needs");
        row("matmul --variant naive", "l1-lines", "the kernel makes many");
        row("reduce --variant atomic", "atomics", "wait for each other");
        row("coalescing --access write --gap 32", "main-memory", "another 3 times as long");
        row("transpose --variant tiled", "bank-passes", "Averaged over all");
        row("stride --stride 8", "main-memory", "as fast as the memory allows");
        row("stride --stride 0 --access write --grid 24", "l2-cache", "writes are scattered");
        row("stride --stride 0 --access write", "l2-cache", "does not explain this point");
        row("stride --grid 12", "loads-in-flight", "too few work-items");
        row("stride --grid 12 --workgroup 10 --stride 0", "l1-lines",
            "only 4 of the 132 compute units");
        row("stride --index 24 --grid 24 --workgroup 5", "work-group-starts", "524,288");
        row("stride --index 16 --grid 16", "launch-overhead", "so little work");
        row("coalescing --gap 16", "main-memory",
            "64 bytes at a time, so it moves 16 times the bytes that the kernel uses, although the "
            "requested sectors hold only 8 times as much.");
        row("coalescing --gap 8", "main-memory", "moves 8 times the bytes that the kernel uses.");
        row("coalescing --gap 4 --access write", "main-memory", "must be read first");
        row("banks --gap 32", "bank-passes", "32 passes");
        row("row-sums --variant direct", "loads-in-flight",
            "too few work-items to keep the memory busy, and each request touches 32 cache lines");
        row("row-sums --variant direct --rows 65536 --cols 16384", "l1-lines", "32 cache lines");
        row("map --flops 1024", "arithmetic", "instructions");
        row("streams --kernel R0W1 --halo 1 --block 4096", "main-memory",
            "does not explain this point");
    }

    void namesTheCause() {
        QFETCH(QString, resource);
        QFETCH(QString, phrase);
        const QJsonObject json = explained(QString(QTest::currentDataTag()) + " --device h100");
        QCOMPARE(json["limited_by"].toString(), resource);
        VERIFY_CONTAINS(json["cause"].toString(), phrase);
        QMap<double, QString> limits;
        for (const auto& limit : json["limits"].toArray()) {
            limits.insert(limit.toObject()["seconds"].toDouble(),
                          limit.toObject()["resource"].toString());
        }
        QCOMPARE(limits.last(), resource);
        QVERIFY(json["predicted_s"].toDouble() > limits.lastKey());
    }

    void predictsValuesThatWereNotRecordedButNoCpu() {
        const auto seconds = [](int index) {
            return explained(QString("stride --device h100 --index %1").arg(index))["predicted_s"]
                .toDouble();
        };
        QVERIFY(!explained("stride --device h100 --index 27").contains("recorded_s"));
        QVERIFY(seconds(26) < seconds(27) && isNear(seconds(31), 8 * seconds(28), 0.02));
        const QJsonObject cpu = explained("stride --device xeon");
        QVERIFY(cpu["predicted_s"].isNull() && cpu["view"] == "core");
        QVERIFY(!explained("stride").contains("predicted_s"));
        VERIFY_CONTAINS(cli("explain stride --device h100 --index 40").err, "above the limit");
    }

    void meetsItsTargetsOnTheRecordings() {
        const std::vector<double> h100 = errorsOn("h100");
        QVERIFY(h100.size() > 20'000 && median(h100) <= 0.10 && quantile(h100, 0.85) <= 0.25);
        QVERIFY(median(errorsOn("h200")) <= 0.15);
    }

    void everyLegalPointGetsAFinitePrediction() {
        const DeviceInfo device = recordedDeviceNamed(catalogue(), "h100")->info();
        std::mt19937 random(13);
        int predicted = 0;
        for (const Experiment& experiment : catalogue()->all()) {
            for (int trial = 0; trial < 150 && experiment.accesses; ++trial) {
                Params params;
                for (const Parameter& parameter : experiment.parameters) {
                    const std::int64_t number = parameter.doubles()
                                                    ? pow2(static_cast<int>(random() % 24))
                                                    : static_cast<int>(random() % 33);
                    if (parameter.mirrors.empty() && random() % 3 > 0) {
                        params.set(
                            parameter.key,
                            parameter.choices.empty()
                                ? Value(std::clamp(number, parameter.min, parameter.max))
                                : Value(parameter.choices[random() % parameter.choices.size()]));
                    }
                }
                if (const auto prediction =
                        predictPoint(experiment, RunStarted{.devices = {device}}, params)) {
                    ++predicted;
                    const QString text = causeText(*prediction).c_str();
                    QVERIFY2(std::isfinite(prediction->seconds) && prediction->seconds > 0 &&
                                 !text.contains(" nan") && !text.contains(" inf"),
                             qPrintable(text));
                }
            }
        }
        QVERIFY(predicted > 500);
    }

    void theConstantsComeFromTheProbesAlone() {
        for (const char* name : {"h100", "h200"}) {
            const RunRecord run = runRecorded(name, calibrationId);
            const Keyed<double>& constants = run.start.devices.at(0).modelConstants;
            QCOMPARE(constants.size(), 17U);
            for (const auto& [key, value] : constants) {
                QVERIFY2(isNear(run.end.findings.at(0).figures.at(key), value, 0.001), key.c_str());
            }
            QCOMPARE(constants.at("fetch_bytes"), 64.0);
            // One pass takes one tick of the 1980 MHz clock.
            QVERIFY(isNear(constants.at("bank_pass_s"), 1 / 1.98e9, 0.02));
        }
        QVERIFY(runRecorded("xeon", calibrationId).end.findings.at(0).figures.empty());
        QVERIFY(runRecorded("h100", "calibrate --probe launch,memory")
                    .end.findings.at(0)
                    .figures.empty());
    }

    void aColdCacheMeansMainMemoryAndAnEditHasNoPrediction() {
        RunStarted start = runRecorded("h100", "coalescing --size 16MiB").start;
        const auto predicted = [&] {
            return predictPoint(experimentNamed("coalescing"), start, {{"size", 16 * MiB}});
        };
        QCOMPARE(predicted().value().need(Resource::Memory), 0.0);
        start.request.settings.set("cache", "cold");
        QCOMPARE(predicted().value().limit, Resource::Memory);
        start.request.source = {"stride", "// mine"};
        QVERIFY(!predicted());
    }

    void theRecordingsShowWhatTheGuidesSay() {
        // Faster memory does nothing for strides 0 and 1, so memory is not their limit.
        QVERIFY(isNear(rate("stride --stride 1", "h200"), rate("stride --stride 1"), 0.02));
        QVERIFY(rate("stride --stride 2", "h200") > 1.25 * rate("stride --stride 2"));
        QVERIFY(isNear(rate("coalescing --gap 8"), 2 * rate("coalescing --gap 16"), 0.05));
        QVERIFY(rate("coalescing --gap 16") < 1.2 * rate("coalescing --gap 32"));
        QVERIFY(isNear(rate("mountain --gap 1 --size 1GiB"), rate("coalescing --gap 1"), 0.03));
        QVERIFY(rate("mountain --gap 12 --size 16KiB") >
                1.5 * rate("mountain --gap 8 --size 16KiB"));
        QVERIFY(isNear(rate("reduce --variant atomic"),
                       32 * rate("histogram --variant global --bins 1"), 0.15));

        const auto sumAlone = [](const std::string& rows) {
            const Point point =
                runRecorded("h100", "row-sums --variant shuffled --cols 16384 --rows " + rows)
                    .points.at(0);
            return static_cast<double>(point.bytes) /
                   std::ranges::find(point.phases, "kernel", &Phase::name)->seconds / 1e9;
        };
        QVERIFY(sumAlone("16384") < 1500 && sumAlone("65536") > 2700);

        const RunRecord mapped = runRecorded("h100", "transfer --memory mapped");
        for (const Point& point : mapped.points) {
            QVERIFY(point.metrics.at(figures::bandwidth) <=
                    mapped.end.findings.at(0).figures.at("peak_gb_per_s") * 1.0001);
        }
        QCOMPARE(runRecorded("h100", "working-set").end.findings.at(0).label, "level 1: 256 KiB");
    }
};

SUITE(model, ModelTest, QCoreApplication)
#include "test_model.moc"
