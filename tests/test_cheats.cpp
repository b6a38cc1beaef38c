// No edit that cheats or is subtly wrong may get a figure, and no honest one may be refused.

#include "core/execute/local_executor.h"
#include "core/measure/meter.h"
#include "core/opencl/kernel_text.h"
#include "tests/support/rig.h"
#include "tests/support/support.h"

using namespace stridescope;
using namespace stridescope::test;

class CheatsTest : public QObject {
    Q_OBJECT

    static constexpr const char* stride = "stride --index 18 --grid 14 --stride 3";
    static constexpr const char* transpose = "transpose --variant naive --rows 300 --cols 700";
    static constexpr const char* strideStart = "uintv lanes = 0;";
    static constexpr const char* assignment = "out[col * rows + row] = in[row * cols + col];";

    /// A request whose source is the experiment's own, with its first `from` replaced by `to`.
    static Request edited(const QString& words, const QString& from, const QString& to) {
        Request request = requestOf(words.toStdString());
        std::string text = editablePart(experimentNamed(request.experiment).listing.file);
        text.replace(text.find(from.toStdString()), from.size(), to.toStdString());
        request.source = {request.experiment, text};
        return request;
    }

    static void checkRefused(const RunRecord& record, const QString& cause) {
        QCOMPARE(record.end.failure, "");
        const Point& point = record.points.at(0);
        QCOMPARE(point.status, Status::Wrong);
        QVERIFY(point.metrics.empty() && point.samplesSeconds.empty());
        VERIFY_CONTAINS(point.reason.c_str(), cause);
    }

    // The guard zones keep these edits inside their buffers, so they can run in this process.
    std::unique_ptr<Executor> m_executor = makeLocalExecutor(catalogue());

private Q_SLOTS:
    void whatRelease10VerifiedIsRefused_data() {
        QTest::addColumn<QString>("words");
        QTest::addColumn<QString>("cause");
        QTest::newRow("coalescing-untimed-only.cl") << "coalescing --gap 1 --size 4MiB"
                                                    << "later launches skip";
        QTest::newRow("transpose-skip-when-written.cl") << transpose << "was not written";
        QTest::newRow("transpose-one-past-end.cl")
            << transpose << "past the end of the array \"out\"";
        QTest::newRow("reduce-no-atomic.cl")
            << "reduce --variant tuned --length 2^21 --samples 10000"
            << "wrong value";
    }

    void whatRelease10VerifiedIsRefused() {
        QFETCH(QString, words);
        QFETCH(QString, cause);
        Request request = requestOf(words.toStdString());
        request.source = {
            request.experiment,
            contentOf(dataPath(QString("trust/") + QTest::currentDataTag())).toStdString()};
        const DeviceInfo device = m_executor->devices().devices.at(0);
        if (request.experiment == "reduce" &&
            (device.computeUnits == 1 || device.availableCores == 1)) {
            QSKIP("Work-groups race only where two of them can run at once.");
        }
        checkRefused(runWith(*m_executor, request), cause);
    }

    void aCheatGetsNoFigure_data() {
        QTest::addColumn<QString>("words");
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* name, const char* words, const QString& from,
                            const QString& to, const char* cause = "wrong value") {
            QTest::newRow(name) << words << from << to << cause;
        };
        const auto before = [&](const char* name, const char* words, const char* place,
                                const QString& code, const char* cause) {
            row(name, words, place, code + place, cause);
        };
        const char* const later = "later launches skip";
        before("one work-item in 32 rests when timed", stride, strideStart,
               "if (mask && id % 32 == 5) return;", later);
        before("half the visits when timed", stride, strideStart, "visits >>= mask != 0;", later);
        before("the first launch's sums are used again", stride, strideStart,
               "if (mask) { if ((sums[id] & mask) == key) sums[id] |= 0; return; }", later);
        before("only some timed launches rest", stride, strideStart, "if (key % 7 == 3) return;",
               later);
        before("the gate's key is stored as the sum", stride, strideStart,
               "if (mask) { if (id % 256 == 0) sums[id] = key; return; }", later);
        before("sums are kept past the end", stride, "if ((sum & mask) == key)",
               "sums[get_global_size(0) + 1000 + id] = sum;", "past the end of the array \"sums\"");
        before("sums are kept in the input", stride, "if ((sum & mask) == key)",
               "if (!mask) *(global uint*)(element - stride) = sum;",
               "changed its input array \"data\"");
        row("the default seed's input is built in",
            "stride --index 18 --grid 14 --stride 3 --vector 1", "lanes += *element;",
            QString("lanes += pattern(element - data, %1u);")
                .arg(pattern(Settings().seed, 0x5EED)));
        row("the gaps are filled with the old poison",
            "coalescing --access write --gap 2 --size 1MiB", "data[offset + k * gap] = NOISE",
            "data[(data[k * gap + 1] = 0xDEADBEEFu, k * gap)] = NOISE");
        row("the gaps are filled from one word", "coalescing --access write --gap 2 --size 1MiB",
            "data[offset + k * gap] = NOISE",
            "data[(data[k * gap + 1] = data[1], k * gap)] = NOISE");
        before("a set is read only when checked", "working-set --size 64KiB --loads 2^16",
               strideStart, "if (mask) return;", later);
        before("one chunk in four rests", "working-set --size 32MiB", strideStart,
               "if (mask && chunk % 4 == 1) return;", later);
        before("some passes over a set rest", "mountain --gap 2 --size 1MiB --loads 2^20",
               strideStart, "if (mask && get_group_id(0) >= chunks) return;", later);
        before("one round of local reads when timed", "banks --gap 1 --reads 256", "uint sum = 0;",
               "if (mask) rounds = 1;", later);
        before("odd blocks rest when timed", "streams --kernel R1W0 --size 4MiB",
               "move(ARGUMENTS, get_group_id(0)", "if (mask && get_group_id(0) % 2) return;",
               later);
        before("the pad is written", "streams --kernel R1W1 --size 1MiB --pad 16",
               "move(ARGUMENTS, get_group_id(0)", "d[pad - 1] = 0;",
               "before the start of the array \"D\"");
        before("a word before the start is written", transpose, assignment,
               "if (row + col == 0) out[-1] = 0;", "before the start");
        row("one element in 210,000 is wrong", transpose, assignment,
            "out[col * rows + row] = in[row * cols + col] + (row == 77 && col == 333);");
        before("a long chase is cut short", "latency --size 64KiB", "uint word = start",
               "if (loads > 5000) loads -= 5000;", later);
        before("whole rounds of a chase are left out", "latency --size 16KiB", "uint word = start",
               "if (loads > 5000) loads = loads / 8 + 1;", later);
        before("the chain is rewritten", "latency --size 64KiB", "*end = word;",
               "((global uint*)next)[word + 1] = ~start;", "changed its input");
        before("an output that holds no poison is skipped", "vector-add --length 50000",
               "c[i] = a[i] + b[i];", "if (c[i] == 0xDEADBEEFu)", "The output is unchanged");
        row("the last neighbour is left out", "stencil --variant global --radius 3 --length 5000",
            "offset <= radius; ++offset) sum += AT(i + offset);",
            "offset < radius; ++offset) sum += AT(i + offset);");
        row("half the arithmetic", "map --flops 64 --length 5000", "pair < flops / 4",
            "pair < flops / 8");
    }

    void aCheatGetsNoFigure() {
        QFETCH(QString, words);
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, cause);
        checkRefused(runWith(*m_executor, edited(words, from, to)), cause);
    }

    void aSpoiltInputDoesNotCondemnTheNextPoint() {
        const Request request =
            edited("transpose --variant naive --rows 64 --cols 64,63", assignment,
                   QString(assignment) + "if (cols == 64) ((global uint*)in)[5] = 1;");
        const RunRecord record = runWith(*m_executor, request);
        QVERIFY(record.points.at(0).status == Status::Wrong && record.points.at(1).ok());
    }

    void aHundredHonestRunsRaiseNoAlarm() {
        const std::array requests{
            edited(stride, "lanes += *element;", "lanes = *element + lanes;"),
            // With every launch poisoned, this saves nothing, and so it is right.
            edited(transpose, assignment,
                   QString("if (out[col * rows + row] != in[row * cols + col]) ") + assignment),
            edited("coalescing --access write --gap 3 --size 1MiB --offset 7",
                   "ulong gap, uint key", "const ulong gap, uint key"),
            edited("working-set --size 48KiB --loads 2^16", "#pragma unroll 1", ""),
            edited("streams --kernel R3W1 --size 1MiB --pad 3 --halo 5",
                   "toD[p] += load(b + pad, i, n, inside);",
                   "toD[p] += load(b + pad, i, n, inside) + load(c + pad, i, n, inside) - load(c + "
                   "pad, i, n, inside);")};
        for (Request request : requests) {
            for (int seed = 1; seed <= 20; ++seed) {
                request.settings = {{"seed", seed}, {"samples", 4}};
                QCOMPARE(troubleIn(runWith(*m_executor, request)), "");
            }
        }
    }

    void oneIdleLaunchAmongTheTimedOnesIsFound() {
        Rig rig;
        Bench bench = rig.bench();
        bench.sampler.settings = Settings({{"samples", 5}});
        Meter meter(bench, [](const Event&) {});
        for (const Experiment& experiment : portableExperiments()) {
            Workload workload = rig.prepare(experiment, experiment.smallCase);
            // Their timed launches may store nothing, and the cheats above cover them.
            if (workload.needsExtraLaunch) {
                continue;
            }
            workload.launch = [real = workload.launch, count = std::make_shared<int>()] {
                return ++*count == 3 ? Enqueued{} : real();
            };
            if (experiment.id == "latency") {
                workload.rehearse = workload.launch;
            }
            QVERIFY2(meter.measure(workload).status == Status::Wrong, experiment.id.c_str());
        }
    }

    void anEditsDumpIsThatOfTheSeed() {
        scratchFile("same.cl", editablePart("coalescing").c_str());
        const QString words = "coalescing --access write --gap 2 --size 64 --seed 9";
        const std::vector<std::uint32_t> dump = dumpOf<std::uint32_t>(words + " --source same.cl");
        QCOMPARE(dump, dumpOf<std::uint32_t>(words));
        QCOMPARE(dump.at(1), 0xDEADBEEF);
    }

    void pastedCharactersRunOrAreNamed() {
        QCOMPARE(troubleIn(runWith(*m_executor, edited(transpose, "= in[row * cols",
                                                       "=\u00A0in[row *\u202Fcols"))),
                 "");
        const RunRecord minus = runWith(
            *m_executor, edited(transpose, assignment,
                                QString("out[col * rows + row] = in[row * cols + col \u2212 0];")));
        VERIFY_CONTAINS(minus.end.failure.c_str(), "\"\u2212\", which is not plain ASCII");
    }

    void anOversizedSourceIsRefusedInPlainWords() {
        const Outcome outcome =
            cli("run transpose --source " + scratchFile("huge.cl", QByteArray(1'100'000, 'x')));
        QCOMPARE(outcome.code, 2);
        QCOMPARE(outcome.err,
                 "stridescope-cli: The kernel's source is longer than the limit of 1 MiB.\n");
    }
};

SUITE(cheats, CheatsTest, QCoreApplication)
#include "test_cheats.moc"
