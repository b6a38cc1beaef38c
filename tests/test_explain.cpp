#include "core/explain/access_model.h"
#include "core/explain/comparison.h"
#include "core/explain/glossary.h"
#include "core/formats/run_file.h"
#include "core/model/statistics.h"
#include "core/opencl/kernel_text.h"
#include "core/store/history.h"
#include "tests/support/support.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <random>

using namespace stridescope;
using namespace stridescope::test;

class ExplainTest : public QObject {
    Q_OBJECT

    /// One point of 1000 bytes with these times.
    static RunRecord runOf(const std::vector<double>& seconds,
                           const std::string& experiment = "coalescing") {
        const double middle = median(seconds);
        return {.start = {.request = {.experiment = experiment, .x = "size"},
                          .labels = labelsOf(experimentNamed(experiment))},
                .points = {{.params = {{"size", 1024}},
                            .bytes = 1000,
                            .samplesSeconds = seconds,
                            .medianSeconds = middle,
                            .metrics = {{"gb_per_s", 1e-6 / middle}, {"ns_per_load", middle}}}},
                .end = {.complete = true}};
    }

    static Verdict verdict(const std::vector<double>& a, const std::vector<double>& b) {
        return compareRuns(runOf(a), runOf(b)).points.at(0).verdict;
    }

private Q_SLOTS:
    void theModelGivesTheTextbookValues_data() {
        QTest::addColumn<QString>("key");
        QTest::addColumn<double>("value");
        const auto row = [](const char* words, const char* key, double value) {
            QTest::addRow("%s: %s", words, key) << key << value;
        };
        row("coalescing --gap 1", "sectors_per_request", 4);
        row("coalescing --gap 1 --offset 1", "sectors_per_request", 5);
        row("coalescing --gap 1 --offset 1", "lines_per_request", 2);
        row("coalescing --gap 2", "sectors_per_request", 8);
        row("coalescing --gap 8", "sectors_per_request", 32);
        row("coalescing --gap 8", "used_share", 0.125);
        row("coalescing --gap 1 --lanes 64 --sector 64", "sectors_per_request", 4);
        row("coalescing --vector 4", "sectors_per_request", 16);
        row("banks --gap 0", "conflict_degree", 1);
        row("banks --gap 1", "conflict_degree", 1);
        row("banks --gap 2", "conflict_degree", 2);
        row("banks --gap 32", "conflict_degree", 32);
        row("banks --gap 33", "conflict_degree", 1);
        row("banks --gap 1 --banks 16", "conflict_degree", 1);
        row("banks --gap 2 --banks 16", "conflict_degree", 2);
        row("banks --gap 1 --lanes 64", "conflict_degree", 1);
        row("banks --gap 32 --lanes 64", "conflict_degree", 32);
        row("coalescing --gap 8", "never_used_share", 0.875);
        row("coalescing --gap 1 --offset 8", "never_used_share", 0);
        row("stride --stride 0", "used_share", 0.125);
        row("stride --stride 0", "never_used_share", 0);
        row("transpose --variant naive", "never_used_share", 0);
        row("stride --device xeon --stride 0", "lines_per_request", 4);
        row("stride --device xeon --stride 4", "lines_per_request", 16);
        row("stride --device xeon --stride 8 --line 128", "used_share", 0.125);
        row("stride --device xeon --stride 8 --line 32", "used_share", 0.5);
        row("stride --device xeon --stride 4", "pages_per_request", 1);
        row("stride --device xeon --stride 8", "pages_per_request", 16);
        row("coalescing --device xeon --gap 16", "never_used_share", 0.9375);
        row("stride --stride 0", "sectors_per_request", 32);
        row("stride --stride 5", "sectors_per_request", 4);
        row("transpose --variant naive", "sectors_per_request", 18);
        row("transpose --variant tiled", "conflict_degree", 32);
        row("transpose --variant padded", "conflict_degree", 1);
        row("row-sums --variant direct", "sectors_per_request", 32);
        row("row-sums --variant shuffled", "sectors_per_request", 4);
    }

    void theModelGivesTheTextbookValues() {
        QFETCH(QString, key);
        QFETCH(double, value);
        const Outcome outcome =
            cli("explain " + QString(QTest::currentDataTag()).section(':', 0, 0) + " --json",
                {"OCL_ICD_VENDORS=/nonexistent"});
        QCOMPARE(QJsonDocument::fromJson(outcome.out.toUtf8()).object().value(key).toDouble(-1),
                 value);
    }

    void theAssumptionsFollowTheVendor() {
        const auto assumed = [](const char* vendor, const char* name, const Params& given = {}) {
            const Assumptions own =
                assumptionsFor({.name = name, .kind = DeviceKind::Gpu, .vendor = vendor}, given);
            return std::array{own.lanes, own.sectorBytes, own.lineBytes, own.banks};
        };
        using Four = std::array<std::int64_t, 4>;
        QCOMPARE(assumed("NVIDIA Corporation", "NVIDIA H100"), (Four{32, 32, 128, 32}));
        QCOMPARE(assumed("Intel(R) Corporation", "Intel(R) Iris(R) Xe Graphics"),
                 (Four{16, 64, 64, 16}));
        QCOMPARE(assumed("Advanced Micro Devices, Inc.", "gfx90a:sramecc+"),
                 (Four{64, 64, 64, 32}));
        QCOMPARE(assumed("Advanced Micro Devices, Inc.", "gfx1036"), (Four{32, 64, 128, 32}));
        QCOMPARE(assumed("Intel(R) Corporation", "Arc", {{"lanes", 8}}), (Four{8, 64, 64, 16}));
    }

    void aCoreRunsItsWorkItemsInTurnFromBarrierToBarrier() {
        DeviceInfo cpu = paperGpu();
        cpu.kind = DeviceKind::Cpu;
        const auto firstBytes = [&](const char* variant) {
            const AccessPicture picture = pictureOf(
                experimentNamed("row-sums"), cpu,
                {{"rows", 512}, {"cols", 512}, {"variant", variant}}, assumptionsFor(cpu));
            const std::vector<LaneAccess>& accesses = picture.requests.at(0).accesses;
            return std::array{accesses.at(0).byte, accesses.at(1).byte, accesses.at(15).byte};
        };
        // One work-item walks along its row. With a barrier in each round, they take turns instead.
        QCOMPARE(firstBytes("direct"), (std::array<std::int64_t, 3>{0, 4, 60}));
        QCOMPARE(firstBytes("shuffled"), (std::array<std::int64_t, 3>{0, 4, 60}));
        const AccessPicture tiled = pictureOf(experimentNamed("transpose"), cpu,
                                              {{"variant", "tiled"}}, assumptionsFor(cpu));
        QCOMPARE(tiled.overallCost().conflictDegree, 0);
        QCOMPARE(tiled.requests.at(31).use, storeTo("tile"));
        QCOMPARE(tiled.requests.at(32).use, loadFrom("tile"));
    }

    void explainRefusesWhatItCannotModel() {
        for (const auto& [words, cause] : {std::pair("latency", "does not cover latency"),
                                           {"banks --gap 1..4", "gap"},
                                           {"coalescing --sector 256", "larger than a line"},
                                           {"stride --index 4 --grid 9", "above the limit"},
                                           {"banks --colour red", "not an option"}}) {
            const Outcome outcome = cli(QString("explain ") + words);
            QCOMPARE(outcome.code, 2);
            VERIFY_CONTAINS(outcome.err, cause);
        }
    }

    void everyExperimentHasItsGuideAndNamesRealArguments() {
        for (const Experiment& experiment : catalogue()->all()) {
            QVERIFY2(!experiment.guide.empty() && !experiment.onCpu.empty() &&
                         cudaWords(experiment).empty() == experiment.needsNvidia,
                     experiment.id.c_str());
            const QString source = QString::fromStdString(editablePart(experiment.listing.file));
            QVERIFY(!source.contains("expected("));
            QCOMPARE(source.contains(experiment.needsNvidia ? "__global__ void" : "kernel void"),
                     !experiment.listing.arguments.empty() || experiment.file);
            for (const auto& [names, meaning] : experiment.listing.arguments) {
                for (const QString& name : QString::fromStdString(names).split(", ")) {
                    QVERIFY2(name == "WIDTH" ||
                                 source.contains(QRegularExpression("\\b" + name + "\\b")),
                             qPrintable(name));
                }
            }
        }
    }

    void aVerdictNeedsMoreThanTheSpread() {
        QCOMPARE(verdict({10, 10.1, 10.2, 10.1}, {5, 5.1, 5.05, 5}), Verdict::Faster);
        QCOMPARE(verdict({5, 5.1, 5.05, 5}, {10, 10.1, 10.2, 10.1}), Verdict::Slower);
        QCOMPARE(verdict({10, 14, 8, 12}, {9, 7, 12, 8}), Verdict::Unclear);
        QCOMPARE(verdict({10, 10, 10}, {10.05, 10.05, 10.05}), Verdict::Same);
        QCOMPARE(verdict({10}, {5}), Verdict::Unclear);
        const Comparison latency =
            compareRuns(runOf({4, 4, 4}, "latency"), runOf({2, 2, 2}, "latency"));
        QCOMPARE(latency.points.at(0).speedUp.value, 2.0);
        QCOMPARE(latency.points.at(0).verdict, Verdict::Faster);
    }

    void theCudaWordsDoNotDependOnHowAGuideIsWorded() {
        Experiment reworded = experimentNamed("transfer");
        const Keyed<std::string> words = cudaWords(reworded);
        QCOMPARE(words.at("pinned memory"), "cudaMallocHost()");
        reworded.guide = "Each compute unit waits for the upload.";
        reworded.parameters.clear();
        QCOMPARE(cudaWords(reworded), words);
    }

    void runsOfOneSpeedAreHardlyEverToldApart() {
        std::mt19937 random(3);
        std::lognormal_distribution<double> time(0, 0.2);
        for (const std::size_t samples : {3, 5, 16, 100}) {
            int verdicts = 0;
            for (int trial = 0; trial < 1000; ++trial) {
                std::vector<double> a(samples);
                std::vector<double> b(samples);
                std::ranges::generate(a, [&] { return time(random); });
                std::ranges::generate(b, [&] { return time(random); });
                verdicts += verdict(a, b) == Verdict::Unclear ? 0 : 1;
            }
            QVERIFY2(verdicts < 50,
                     qPrintable(QString("%1 with %2 samples").arg(verdicts).arg(samples)));
        }
    }

    void theCommandPairsPointsByPlace() {
        RunRecord other = loadRun(dataPath("run-v1.json").toStdString());
        other.points.erase(other.points.begin());
        Point& halved = other.points.front();
        std::ranges::for_each(halved.samplesSeconds, [](double& seconds) { seconds *= 2; });
        halved.medianSeconds *= 2;
        halved.metrics.set("gb_per_s", halved.metrics.at("gb_per_s") / 2);
        const Outcome outcome = cli("compare " + dataPath("run-v1.json") + " " +
                                    scratchFile("other.json", runFileText(other).c_str()));
        QCOMPARE(outcome.code, 0);
        VERIFY_CONTAINS(outcome.out, QRegularExpression(" 1 .* 0.5000 .* slower"));
        VERIFY_CONTAINS(outcome.out, "slower at 1, same at 21 of 22 points");
        VERIFY_CONTAINS(cli("compare other.json " + dataPath("run-edited.json")).err,
                        "different experiments");
    }

    void theHistoryIsBoundedButKeepsNamedRuns() {
        addToHistory(runOf({1}));
        const std::filesystem::path named =
            renameInHistory(historyFiles().at(0), "Mine", *catalogue());
        for (std::size_t i = 0; i < limits::historyRuns + 3; ++i) {
            addToHistory(runOf({static_cast<double>(i + 2)}));
        }
        QCOMPARE(historyFiles().size(), limits::historyRuns + 1);
        QCOMPARE(loadRun(historyFiles().front()).points.at(0).medianSeconds,
                 limits::historyRuns + 4.0);
        QCOMPARE(historyFiles().back(), named);
        QCOMPARE(loadRunHead(named, *catalogue()).name, "Mine");
        QVERIFY(loadRunHead(named, *catalogue()).points.empty());
    }
};

SUITE(explain, ExplainTest, QCoreApplication)
#include "test_explain.moc"
