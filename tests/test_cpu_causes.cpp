#include "core/explain/access_model.h"
#include "core/explain/cpu_text.h"
#include "core/formats/run_file.h"
#include "core/model/units.h"
#include "tests/support/support.h"

#include <fmt/format.h>

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <random>
#include <set>

using namespace stridescope;
using namespace stridescope::test;

class CpuCausesTest : public QObject {
    Q_OBJECT

    /// Its L1 cache has 64 sets of 12 lines, and its L2 cache 2,048 sets of 16.
    static DeviceInfo paperCpu() {
        DeviceInfo cpu = paperGpu();
        cpu.kind = DeviceKind::Cpu;
        cpu.computeUnits = 4;
        cpu.cacheLineBytes = 64;
        cpu.systemCacheBytes = {48 * KiB, 2 * MiB};
        cpu.systemCacheWays = {12, 16};
        cpu.smallPageBytes = 4 * KiB;
        cpu.hugePageBytes = 2 * MiB;
        cpu.tlbEntries = 2048;
        return cpu;
    }

    /// 256 MiB in elements of 16 bytes and 16 visits each, unless the words say otherwise.
    static Params pointOf(const std::string& words) {
        Params params{{"index", 24}, {"grid", 20}, {"vector", 4}};
        for (const auto& [key, values] : requestOf("stride " + words).values) {
            params.set(key, values.front());
        }
        return checkedPoint(experimentNamed("stride"), paperCpu(), params);
    }

    static CpuDiagnosis diagnosed(const std::string& words, const DeviceInfo& cpu = paperCpu()) {
        return diagnoseCpu(experimentNamed("stride"), cpu, pointOf(words)).value();
    }

    static Point timed(const std::string& words, double seconds, double spread = 1) {
        Point point{.params = pointOf(words), .medianSeconds = seconds};
        for (int i = 0; i < 5; ++i) {
            point.samplesSeconds.insert(point.samplesSeconds.end(),
                                        {seconds / spread, seconds, seconds * spread});
        }
        return point;
    }

    static CpuDiagnosis measured(const std::vector<Point>& points) {
        CpuDiagnosis diagnosis = diagnosed("--stride 4");
        addMeasurements(diagnosis, experimentNamed("stride"), pointOf("--stride 4"),
                        {.start = {.devices = {paperCpu()}}, .points = points});
        return diagnosis;
    }

private Q_SLOTS:
    void theCountsAreThoseWorkedByHand_data() {
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* words, const char* expected) {
            QTest::newRow(words) << expected;
        };
        // The fullest set of each cache, the pages, the cause, and the change that tests it.
        row("--stride 0", "1 1 1");
        row("--stride 4", "1 1 1 prefetcher prefetch=software");
        row("--stride 4 --prefetch software", "1 1 1");
        row("--stride 4 --index 18 --grid 14", "1 1 1");
        row("--stride 7", "8 1 1 prefetcher prefetch=software");
        row("--stride 8", "16 1 1 cache-sets L1 pad=4");
        row("--stride 8 --pad 4", "1 1 1");
        row("--stride 8 --workgroup 0", "16 1 1");
        row("--stride 6 --vector 16", "16 1 1");
        row("--stride 5 --vector 16 --grid 19", "16 1 1");
        row("--stride 6 --vector 16 --grid 18", "64 2 1 cache-sets L1 pad=1");
        row("--stride 20", "16 16 16 cache-sets L1 pad=4");
        row("--stride 11 --grid 18", "64 16 1 cache-sets L1 pad=4");
        row("--stride 12 --grid 18", "64 32 2 cache-sets L2 pad=4");
        row("--stride 12 --grid 18 --pages small", "64 2 64 cache-sets L1 pad=4");
        row("--stride 2 --grid 14", "16 1 1");
        row("--stride 2 --grid 8", "1024 32 2 cache-size L2 grid=21");
        row("--stride 8 --grid 12 --pad 4 --pages small", "64 2 4096 tlb pages=huge");
    }

    void theCountsAreThoseWorkedByHand() {
        const CpuDiagnosis diagnosis = diagnosed(QTest::currentDataTag());
        const CoreCounts& counts = diagnosis.counts.value();
        std::string found = fmt::format("{} {} {}", counts.caches[0].fullest(),
                                        counts.caches[1].fullest(), counts.pages);
        if (const std::optional<CpuCause> cause = diagnosis.cause()) {
            const auto& [key, value] = diagnosis.test.value().change;
            const bool isCache = cause == CpuCause::CacheSets || cause == CpuCause::CacheSize;
            found += fmt::format(" {}{} {}={}", cpuCauseKey(*cause),
                                 isCache ? fmt::format(" L{}", counts.level) : "", key,
                                 plainText(value));
        }
        QTEST(QString::fromStdString(found), "expected");
    }

    void theCountsAreThoseOfEveryAddress() {
        std::mt19937 random(7);
        for (int round = 0; round < 400; ++round) {
            const std::int64_t step = 4 * (pow2(random() % 18) + (random() % 2) * (random() % 40));
            const EvenSteps steps{
                .visits = pow2(random() % 12), .stepBytes = step, .bufferBytes = GiB};
            std::set<std::int64_t> lines;
            std::set<std::int64_t> pages;
            std::array sets{std::vector<std::int64_t>(64), std::vector<std::int64_t>(2048)};
            for (std::int64_t byte = 0; byte < steps.visits * step; byte += step) {
                pages.insert(byte / (2 * MiB));
                if (lines.insert(byte / 64).second) {
                    ++sets[0][byte / 64 % 64];
                    ++sets[1][byte / 64 % 2048];
                }
            }
            const CoreCounts counts = countCore(steps, paperCpu()).value();
            QCOMPARE(counts.lines, std::ssize(lines));
            QCOMPARE(counts.pages, std::ssize(pages));
            QCOMPARE(counts.caches[0].lines, sets[0]);
            QCOMPARE(counts.caches[1].lines, sets[1]);
        }
    }

    void paddingIsTestedWithPrefetchingUnlessTheBufferIsInL2() {
        QCOMPARE(diagnosed("--stride 8").test.value().before.at("prefetch"), Value("software"));
        QCOMPARE(diagnosed("--stride 8 --index 18 --grid 14").test.value().before.at("prefetch"),
                 Value("hardware"));
    }

    void aCpuThatIsNotDescribedGetsNoCause() {
        for (const std::vector<std::int64_t>& ways :
             {std::vector<std::int64_t>{}, {12}, {0, 0}, {7, 16}, {12, pow2(40)}}) {
            DeviceInfo cpu = paperCpu();
            cpu.systemCacheWays = ways;
            VERIFY_CONTAINS(QString::fromStdString(diagnosisText(diagnosed("--stride 4", cpu))),
                            "are not known");
        }
        QVERIFY(!diagnoseCpu(experimentNamed("stride"), paperGpu(), pointOf("")));
    }

    void onlyAClearDipGetsACause() {
        const Point best = timed("--stride 0", 1);
        QCOMPARE(measured({best, timed("--stride 4", 3)}).cause(), CpuCause::Prefetcher);
        const CpuDiagnosis shallow = measured({best, timed("--stride 4", 1.6)});
        QVERIFY(shallow.standing == Standing::NoDip && !shallow.cause());
        const CpuDiagnosis noisy = measured({best, timed("--stride 4", 3, 2.8)});
        QVERIFY(!noisy.cause());
        VERIFY_CONTAINS(QString::fromStdString(diagnosisText(noisy)), "too noisy to tell");
        Point barely = timed("--stride 4", 2.2, 1.2);
        QCOMPARE(measured({best, barely}).standing, Standing::Dip);
        barely.addFlag(flags::noisy);
        QCOMPARE(measured({best, barely}).standing, Standing::TooNoisy);
        // The point of another curve is not this curve's best.
        QCOMPARE(measured({timed("--stride 0 --access write", 1), timed("--stride 4", 3)}).standing,
                 Standing::Unmeasured);
    }

    void aDipIsNotBelievedWhereTheMachineSlowedDown() {
        Point best = timed("--stride 0", 1);
        Point slow = timed("--stride 4", 2.2);
        best.control = {40, 40};
        slow.control = {40, 20};
        QCOMPARE(measured({best, slow}).standing, Standing::TooNoisy);
    }

    void theTestCanRefuteTheCause() {
        const auto tested = [](double seconds, double spread) {
            return measured({timed("--stride 0", 1), timed("--stride 4", 3),
                             timed("--stride 4 --prefetch software", seconds, spread)});
        };
        QCOMPARE(tested(1.5, 1).cause(), CpuCause::Prefetcher);
        VERIFY_CONTAINS(QString::fromStdString(diagnosisText(tested(1.5, 1))),
                        "2.0 times as fast. This supports");
        QVERIFY(tested(2.9, 1).result == TestResult::Refuted && !tested(2.9, 1).cause());
        QVERIFY(tested(2, 2).result == TestResult::TooNoisy && !tested(2, 2).cause());
    }

    void paddingMustAlsoBeatThePointWithoutPrefetching() {
        const auto resultFor = [](double ownSeconds) {
            CpuDiagnosis diagnosis = diagnosed("--stride 8");
            addMeasurements(diagnosis, experimentNamed("stride"), pointOf("--stride 8"),
                            {.points = {timed("--stride 8", ownSeconds),
                                        timed("--stride 8 --prefetch software", 4),
                                        timed("--stride 8 --prefetch software --pad 4", 2)}});
            return diagnosis.result;
        };
        QCOMPARE(resultFor(4), TestResult::Confirmed);
        QCOMPARE(resultFor(2), TestResult::Refuted);
    }

    void aSavedRunKeepsItsCachesAndOmitsTheUsualValues() {
        RunRecord record = runHere("stride --index 10 --stride 0 --samples 1");
        record.start.devices = {paperCpu()};
        const QString path = scratchFile("cpu.json", runFileText(record).c_str());
        QCOMPARE(loadRun(path.toStdString()).start.devices.at(0), paperCpu());
        for (const QString& words : {"show " + path, QString("explain stride --device h100")}) {
            const Outcome outcome = cli(words);
            QCOMPARE(outcome.code, 0);
            QVERIFY(!outcome.out.contains(QRegularExpression("pad|prefetch|pages huge")));
        }
    }

    void explainMeasuresOnlyOnARealCpu() {
        const Outcome outcome = cli("explain stride --device 1 --index 14 --grid 8 --vector 16 "
                                    "--stride 2 --measure --json");
        QCOMPARE(outcome.code, 0);
        const QJsonObject cpu = QJsonDocument::fromJson(outcome.out.toUtf8())["cpu"].toObject();
        QCOMPARE(cpu["lines"].toInt(), 64);
        QVERIFY(cpu.contains("share_of_best"));
        for (const char* words : {"stride", "stride --device xeon", "coalescing --device 1"}) {
            VERIFY_CONTAINS(cli(QString("explain %1 --measure").arg(words)).err, "on a real CPU");
        }
    }
};

SUITE(cpu_causes, CpuCausesTest, QCoreApplication)
#include "test_cpu_causes.moc"
