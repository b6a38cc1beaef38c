// The parts of the simulator that no single kernel file shows: cores, stopping, counting and
// reading.

#include "core/execute/simulation.h"
#include "core/explain/trace_text.h"
#include "core/ptx/reader.h"
#include "core/trace/file_run.h"
#include "core/watch/request_cost.h"
#include "tests/fuzz/readers.h"
#include "tests/support/kernel_files.h"
#include "tests/support/rig.h"

#include <QDir>

#include <fmt/format.h>
#include <random>

using namespace stridescope;
using namespace stridescope::test;

class SimulatorTest : public QObject {
    Q_OBJECT

    static TraceRequest requestWith(const QByteArray& text, std::int64_t size) {
        return {.experiment = "k.cu",
                .source = {"k.cu", text.toStdString()},
                .params = {{"n", size}},
                .patience = Patience::Whole};
    }

private Q_SLOTS:
    void nothingDependsOnTheNumberOfCores_data() {
        QTest::addColumn<QByteArray>("body");
        QTest::newRow("scattered") << QByteArray("out[i * 7 % n] = in[i * 13 % n];");
        QTest::newRow("printing") << QByteArray("out[i] = 1; if (t == 5) printf(\"%d \", i);");
        QTest::newRow("a race of blocks")
            << QByteArray("out[i] = in[i]; if (i > n / 2) out[i - 999] = out[i - 500];");
        QTest::newRow("a late overrun") << QByteArray("out[i] = in[i > n / 3 ? i + n : i];");
        QTest::newRow("tickets") << QByteArray(
            "out[i] = atomicAdd(&counter, 1); if (t == 9) printf(\"%d \", out[i]);");
    }

    void nothingDependsOnTheNumberOfCores() {
        QFETCH(QByteArray, body);
        const TraceRequest request = requestWith(
            kernelWith(body).replace("__global__", "__device__ int counter; __global__"), 1 << 16);
        const auto reportWith = [&](int cores) {
            return traceJson(request, simulate(*catalogue(), request, {.cores = cores}), {});
        };
        const std::string alone = reportWith(1);
        VERIFY_CONTAINS(alone.c_str(), "\"traced_work_groups\": 1024");
        for (const int cores : {2, 7}) {
            QCOMPARE(reportWith(cores), alone);
        }
    }

    void atomicSumsOfFloatsTakeTheOrderOfTheBlocks() {
        const TraceRequest request = requestWith(
            "//@ param n = 64 in 64..2^20\n//@ inout sum: float[1] = 0\n"
            "//@ run k: add<<<n / 64, 64>>>(sum); show<<<1, 1>>>(sum)\n"
            "__global__ void add(float* sum) { atomicAdd(sum, 1.0f / (1 + blockIdx.x)); }\n"
            "__global__ void show(float* sum) { printf(\"%u\", __float_as_uint(*sum)); }\n",
            1 << 16);
        float sum = 0;
        for (int thread = 0; thread < 1 << 16; ++thread) {
            const int block = thread / 64;
            sum += 1.0F / static_cast<float>(1 + block);
        }
        QCOMPARE(simulate(*catalogue(), request, {.cores = 5}).printed,
                 std::to_string(std::bit_cast<std::uint32_t>(sum)));
    }

    void aLongRunTellsItsProgressAndCanBeStopped() {
        std::stop_source stop;
        TraceProgress told;
        const Attendance attendance{stop.get_token(), [&](const TraceProgress& progress) {
                                        told = progress;
                                        stop.request_stop();
                                    }};
        const TraceRequest request = requestWith(
            kernelWith("int x = t; for (int k = 0; k < 99999; ++k) x = x * x + k; out[i] = x;"),
            1 << 24);
        QVERIFY_THROWS_EXCEPTION(Stopped, simulate(*catalogue(), request, attendance));
        QVERIFY(told.share > 0 && told.share < 1 && told.secondsLeft > 0);
    }

    void theQuickCountsAreThoseOfThePicture() {
        std::mt19937 random(27);
        for (int trial = 0; trial < 3000; ++trial) {
            const int bytes = 1 << random() % 5;
            const std::uint32_t spread = 1U << random() % 10;
            const Motion motion = random() % 2 == 0 ? Motion::Read : Motion::Write;
            const Assumptions assumed{.sectorBytes = 16 << random() % 3,
                                      .banks = 16 << random() % 2};
            sim::Shape shape{
                .lanes = static_cast<sim::Mask>(random() % 3 == 0 ? sim::allLanes : random() | 1)};
            MemoryRequest request{{"a", Space::Local, motion == Motion::Write}};
            const auto first = static_cast<std::int64_t>(random() % 100 * bytes);
            sim::forEachLane(shape.lanes, [&](int lane) {
                shape.distances[lane] = static_cast<sim::Word>(
                    (trial % 2 == 0 ? random() % spread : lane / 2 * std::uint64_t{spread}) *
                    bytes);
                request.accesses.push_back({lane, first + shape.distances[lane], bytes});
            });
            std::int64_t passes = 0;
            for (const std::vector<std::int64_t>& loads : bankLoads(request, assumed.banks)) {
                passes += std::ranges::max(loads);
            }
            QCOMPARE(watch::passesOf(shape, first, bytes, motion, assumed).cost, passes);
            QCOMPARE(watch::sectorsOf(shape, first, bytes, assumed).cost,
                     std::ssize(blocksOf(request.accesses, assumed.sectorBytes)));
        }
    }

    void symbolsGetTheirUsersNames() {
        for (const auto& [symbol, name] : {std::pair("_ZZ1kPKfPfE4tile", "tile"),
                                           {"_ZN2ns3tabE", "tab"},
                                           {"_Z2tkIfEvPT_", "tk"},
                                           {"copy_$_row", "row"},
                                           {"_ZZ1kvE1a_$_0", "a"},
                                           {"_ZL5table", "table"},
                                           {"plain", "plain"}}) {
            QCOMPARE(ptx::sourceName(symbol), name);
        }
    }

    void nvccsPtxGivesTheSameResults_data() {
        QTest::addColumn<QString>("name");
        for (const QString& name : QDir(dataPath("nvcc")).entryList({"*.ptx"})) {
            QTest::newRow(qPrintable(name)) << name.chopped(4);
        }
    }

    void nvccsPtxGivesTheSameResults() {
        QFETCH(QString, name);
        const QString path = dataPath("kernels/" + QString(name).replace("more-", "more/") + ".cu");
        const KernelFile file({"k.cu", contentOf(path).toStdString()});
        const ptx::Module module =
            ptx::read(contentOf(dataPath("nvcc/" + name + ".ptx")).toStdString());
        for (const std::string& variant : file.header.variants()) {
            const Params params = withDefaults(file.header, {{variantKeyName, variant}});
            const TraceRequest request{.source = file.source, .patience = Patience::Whole};
            FileRun ours(file, params, request);
            FileRun theirs(file, params, request);
            QVERIFY(ours.run(rulesFor(request, {}), false, {}).isSound());
            const Trace trace = theirs.runAs(module, rulesFor(request, {}));
            QVERIFY2(trace.isSound() && trace.isWhole(), (variant + " " + trace.failure).c_str());
            for (std::size_t i = 0; i < file.header.buffers.size(); ++i) {
                const Scalar& type = file.header.buffers[i].type;
                const std::span<const std::byte> right = ours.content(i);
                const std::span<const std::byte> other = theirs.content(i);
                const Tolerance tolerance{{}, type.typicalSize(right)};
                for (std::size_t at = 0; at < right.size(); at += type.bytes) {
                    QVERIFY2(type.matches(&other[at], &right[at], tolerance),
                             fmt::format("{} {}: {} and {}", variant, at / type.bytes,
                                         type.text(&right[at]), type.text(&other[at]))
                                 .c_str());
                }
            }
        }
    }

    void damagedPtxIsRefusedOrRuns() {
        std::mt19937 random(28);
        const QStringList names = QDir(dataPath("nvcc")).entryList({"*.ptx"});
        QVERIFY(names.size() > 3);
        for (const QString& name : names) {
            const std::string whole = contentOf(dataPath("nvcc/" + name)).toStdString();
            QVERIFY2(exercise("ptx", whole), qPrintable(name));
            for (int trial = 0; trial < 40; ++trial) {
                std::string text = whole;
                text.replace(random() % text.size(), random() % 4,
                             whole.substr(random() % whole.size(), random() % 12));
                exercise("ptx", text);
            }
        }
    }
};

SUITE(simulator, SimulatorTest, QCoreApplication)
#include "test_simulator.moc"
