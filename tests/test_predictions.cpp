// Predictions of users' kernels, and the simulated devices. Real times and profiles are recordings,
// so nothing here is timed.

#include "core/model/statistics.h"
#include "core/model/units.h"
#include "tests/support/kernel_files.h"

#include <random>

using namespace stridescope;
using namespace stridescope::test;

class PredictionsTest : public QObject {
    Q_OBJECT

    static inline const QStringList noDriver{"OCL_ICD_VENDORS=/nonexistent"};

    static RunRecord predicted(const QString& words) {
        QFile::remove(scratchPath("run.json"));
        const Outcome outcome = cli("run " + words + " --json run.json", noDriver);
        return QFile::exists(scratchPath("run.json"))
                   ? loadRun(scratchPath("run.json").toStdString(), *catalogue())
                   : RunRecord{.end = {.failure = outcome.err.toStdString()}};
    }

    /// Of kernelWith(body), at a size that fills a GPU.
    static QJsonObject explained(const QByteArray& body, const QString& words = "--n 2^20") {
        scratchFile("mine.cu", kernelWith(body)
                                   .replace("n / 64, 64", "n / 256, 256")
                                   .replace("* 64", "* 256")
                                   .replace("n = 128 in 64", "n = 256 in 256"));
        return jsonOf(cli("explain mine.cu --json " + words));
    }

    /// "uncoalesced 6, divergence 7"
    static QString findingsIn(const QJsonObject& report) {
        QStringList found;
        for (const QJsonValue each : report["findings"].toArray()) {
            found << each["kind"].toString() + " " + QString::number(each["line"].toInt());
        }
        return found.join(", ");
    }

private Q_SLOTS:
    void meetsItsTargets_data() {
        QTest::addColumn<QString>("device");
        QTest::addColumn<int>("column");
        QTest::addColumn<double>("mostError");
        QTest::newRow("h100") << "h100" << 2 << 0.15;
        QTest::newRow("h200") << "h200" << 3 << 0.18;
    }
    void meetsItsTargets() {
        QFETCH(const QString, device);
        QFETCH(const int, column);
        QFETCH(const double, mostError);
        std::vector<double> errors;
        double held = 0;
        for (const QStringList& row : kernelTable("../timing/times.csv", 1)) {
            const RunRecord run = predicted(sampleKernel("../timing/" + row[0]) + " --variant " +
                                            row[1] + " --device " + device);
            QCOMPARE(troubleIn(run), "");
            const Point& point = run.points.at(0);
            const double real = row[column].toDouble() / 1e3;
            errors.push_back(std::abs(point.medianSeconds / real - 1));
            held += point.rangeSeconds.at(0) <= real && real <= point.rangeSeconds.at(1) ? 1 : 0;
        }
        QVERIFY(median(errors) <= mostError && quantile(errors, 0.9) <= 1.0 / 3);
        QVERIFY(held >= 0.8 * static_cast<double>(errors.size()));
    }

    void theSummaryAgreesWithTheProfiler() {
        for (const QStringList& row : kernelTable("../timing/h100-profile.csv", 1)) {
            const RunRecord run = predicted(sampleKernel("../timing/" + row[0]) + " --variant " +
                                            row[1] + " --device sim:h100");
            const auto& metrics = run.points.at(0).metrics;
            const QByteArray name = (row[0] + " " + row[1]).toUtf8();
            QVERIFY2(std::abs(metrics.at("active_lanes") / row[6].toDouble() - 1) <= 0.15, name);
            // With more than 32 registers, their number decides.
            QVERIFY2(row[2].toInt() > 32 ||
                         std::abs(metrics.at("occupancy_percent") - row[3].toDouble()) < 0.1,
                     name);
        }
    }

    void onlyWhatCostsTimeIsAFinding_data() {
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("findings");
        const auto row = [](const char* name, const char* body, const char* findings) {
            QTest::newRow(name) << QByteArray(body) << findings;
        };
        row("a copy", "out[i] = in[i];", "");
        row("a stride", "out[i * 32 % n + i * 32 / n] = in[i];", "uncoalesced 6");
        row("one stray read",
            "int x = in[i]; for (int k = 0; k < 999; ++k) x = x * x + k;\nout[i] = x + in[i * 2 % "
            "n];",
            "");
        row("odd and even",
            "int x = in[i];\nif (t % 2) for (int k = 0; k < n / 4096; ++k) x = x * x + k;\nout[i] "
            "= x;",
            "divergence 7");
        row("the best plain tree",
            "__shared__ int s[256]; s[t] = in[i]; __syncthreads();\n"
            "for (int d = blockDim.x / 2; d > 0; d /= 2) { if (t < d) s[t] += s[t + d]; "
            "__syncthreads(); }\nout[i] = s[0];",
            "");
        row("a large array",
            "int a[64] = {}; for (int k = 0; k < 40; ++k) a[in[i] * k % 64] += k;\nout[i] = "
            "a[in[i]];",
            "private-array 6");
        row("four words",
            "int a[4] = {}; for (int k = 0; k < 40; ++k) a[in[i] * k % 4] += k;\nout[i] = a[in[i] "
            "% 4];",
            "");
        row("indices that nvcc knows",
            "int a[128]; for (int k = 0; k < 128; ++k) a[k] = in[i] + k;\n"
            "for (int r = 127; r > 0; --r) for (int k = 0; k < r; ++k) a[k] = a[k] * a[k + 1] + "
            "1;\nout[i] = a[0];",
            "low-occupancy 4");
    }
    void onlyWhatCostsTimeIsAFinding() {
        QFETCH(const QByteArray, body);
        QFETCH(const QString, findings);
        const QJsonObject report = explained(body);
        QVERIFY(report["predicted_s"].toDouble() > 0);
        QCOMPARE(findingsIn(report), findings);
    }

    void aFindingFailsOnlyWhenAskedTo() {
        const QString command =
            "explain " + sampleKernel("transpose.cu") + " --variant naive --n 1024";
        QCOMPARE(cli(command).code, 0);
        QCOMPARE(cli(command + " --fail-on bank-conflict").code, 0);
        QCOMPARE(cli(command + " --fail-on uncoalesced").code, 1);
        QCOMPARE(cli(command + " --fail-on slowness").code, 2);
    }

    void doublesCostWhatTheDeviceAsks() {
        const auto seconds = [](const char* type, const char* device) {
            return explained(QByteArray("T x = in[i]; for (int k = 0; k < 999; ++k) x = x * T(0.3) "
                                        "+ 1;\nout[i] = x;")
                                 .replace("T", type),
                             QString("--n 2^20 --device ") + device)["predicted_s"]
                .toDouble();
        };
        QVERIFY(seconds("double", "h100") < 2.5 * seconds("float", "h100"));
        QVERIFY(seconds("double", "sim:rtx4090") > 30 * seconds("float", "sim:rtx4090"));
    }

    /// Only a few rounds of a long loop are run, and the others are counted.
    void loopsOfAnyLengthAreCountedWhole() {
        std::mt19937 random(5);
        for (int round = 0; round < 8; ++round) {
            const auto outer = 1 + random() % 300;
            const auto inner = 1 + random() % 100'000;
            const auto step = 1 + random() % 5;
            const RunRecord run = runFile(
                kernelWith(QString("float x = in[i]; for (int r = n + %1; r > n; --r) for (int k = "
                                   "n; k < n + %2; k += %3) x = x * x + 1;\nout[i] = x;")
                               .arg(outer)
                               .arg(inner)
                               .arg(step)
                               .toUtf8()),
                "--device sim:t4");
            QCOMPARE(troubleIn(run), "");
            const auto rounds = outer * ((inner + step - 1) / step);
            const double flops = 128.0 * 2 * static_cast<double>(rounds);
            const Point& point = run.points.at(0);
            QVERIFY2(
                std::abs(point.metrics.at(figures::flopRate) * point.medianSeconds * 1e9 / flops -
                         1) < 1e-3,
                qPrintable(QString("%1 %2 %3").arg(outer).arg(inner).arg(step)));
        }
    }

    /// The blocks differ so much that no sample would give these.
    void aWholeLaunchHasExactCounts() {
        const QJsonObject summary =
            explained(
                "float x = 0; if (i < 100001) { x = in[i]; for (int k = 0; k < i / 4096; ++k) "
                "x = x * x + 1; }\nout[i] = x;",
                "--n 2^17 --whole")["summary"]
                .toObject();
        double rounds = 0;
        for (int i = 0; i < 100'001; ++i) {
            rounds += i >> 12;
        }
        QCOMPARE(summary["from_sample"], false);
        QCOMPARE(summary["flops"].toDouble(), 2 * rounds);
        QCOMPARE(summary["requested_bytes"].toDouble(), 4.0 * (100'001 + (1 << 17)));
    }

    void everyExperimentRunsOnASimulatedDevice_data() {
        QTest::addColumn<QString>("id");
        for (const auto each :
             QJsonDocument::fromJson(cli("experiments --json").out.toUtf8()).array()) {
            if (const QString id = each.toObject()["id"].toString(); id != "calibrate") {
                QTest::newRow(qPrintable(id)) << id;
            }
        }
    }
    void everyExperimentRunsOnASimulatedDevice() {
        QFETCH(const QString, id);
        const RunRecord run = predicted(id + " --device sim:" + (id == "tensor" ? "a100" : "t4"));
        QCOMPARE(troubleIn(run), "");
        QVERIFY(run.start.predicted && run.start.devices.at(0).isFromPublicFigures);
        for (const Point& point : run.points) {
            QVERIFY(point.samplesSeconds.empty());
            QVERIFY(point.rangeSeconds.at(0) < point.medianSeconds &&
                    point.medianSeconds < point.rangeSeconds.at(1));
        }
    }

    void anEditOfABuiltInKernelIsPredicted() {
        scratchFile("edit.cl", cli("kernel transpose").out.toUtf8() + "\n// Mine\n");
        const QString words = "transpose --variant naive --device sim:h100";
        const RunRecord edited = predicted(words + " --source edit.cl");
        QCOMPARE(troubleIn(edited), "");
        QVERIFY(std::abs(edited.points.at(0).medianSeconds /
                             predicted(words).points.at(0).medianSeconds -
                         1) < 0.15);
    }

    void aFaultyKernelGetsNoTime() {
        const RunRecord run = runFile(kernelWith("out[i] = in[i + n];"), "--device sim:a100");
        QCOMPARE(run.points.at(0).status, Status::Wrong);
    }

    void aKernelThatDoesNothingGetsNoTime() {
        const RunRecord run = runFile(kernelWith("if (n < 0) out[i] = in[i];"), "--device sim:t4");
        VERIFY_CONTAINS(run.points.at(0).reason.c_str(), "reads and writes no global memory");
    }

    void aCalibratedGpuCanBeHandedOut() {
        QCOMPARE(cli("run calibrate --device h200 --json lab-gpu.json", noDriver).code, 0);
        const RunRecord handed = predicted("transpose --device sim:lab-gpu.json");
        QCOMPARE(handed.points.at(0).medianSeconds,
                 predicted("transpose --device sim:h200").points.at(0).medianSeconds);
        QVERIFY(!handed.start.devices.at(0).isFromPublicFigures);
        QCOMPARE(cli("run transpose --device xeon --json cpu.json", noDriver).code, 0);
        QCOMPARE(cli("run transpose --device sim:cpu.json", noDriver).code, 2);
        VERIFY_CONTAINS(cli("run transpose --device sim:t5", noDriver).err, "rtx4090");
    }
};

SUITE(predictions, PredictionsTest, QCoreApplication)
#include "test_predictions.moc"
