// The trace, with the real Oclgrind and our plug-in.

#include "core/explain/trace_listener.h"
#include "core/opencl/kernel_text.h"
#include "tests/support/kernel_files.h"

#include <random>
#include <set>

using namespace stridescope;
using namespace stridescope::test;

namespace {

Outcome explained(const QByteArray& source, const QString& options = {}) {
    scratchFile("mine.cu", source);
    return cli("explain mine.cu --json " + options);
}

/// "race 9, race 10"
QString problemsIn(const Outcome& outcome) {
    QStringList found;
    for (const auto problem : jsonOf(outcome)["problems"].toArray()) {
        found << problem.toObject()["kind"].toString() + " " +
                     QString::number(problem.toObject()["line"].toInt());
    }
    return jsonOf(outcome).isEmpty() ? outcome.err : found.join(", ");
}

QJsonObject accessTo(const Outcome& outcome, const QString& array, const QString& motion) {
    for (const auto access : jsonOf(outcome)["accesses"].toArray()) {
        if (access.toObject()["array"] == array && access.toObject()["access"] == motion) {
            return access.toObject();
        }
    }
    return {};
}

} // namespace

class TraceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theCountsAreThoseOfAnH100_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QStringList>("row");
        for (const QString folder : {"", "more/"}) {
            for (const QStringList& row : kernelTable(folder + "h100-counters.csv", 1)) {
                QTest::newRow(qPrintable(row[0] + " " + row[1])) << folder + row[0] << row;
            }
        }
    }

    void theCountsAreThoseOfAnH100() {
        QFETCH(QString, file);
        QFETCH(QStringList, row);
        const Outcome outcome =
            cli("explain " + sampleKernel(file) + " --whole --json --variant " + row[1]);
        QVERIFY2(outcome.code == 0 && jsonOf(outcome)["whole"].toBool(),
                 qPrintable(outcome.err + problemsIn(outcome)));
        const auto sum = [&](const char* memory, const char* motion, const char* key) {
            qint64 total = 0;
            for (const auto each : jsonOf(outcome)["accesses"].toArray()) {
                const QJsonObject access = each.toObject();
                total += access["memory"] == memory && access["access"] == motion
                             ? access[key].toInteger()
                             : 0;
            }
            return QString::number(total);
        };
        const QStringList found{
            sum("global", "read", "requests"),  sum("global", "read", "sectors"),
            sum("global", "write", "requests"), sum("global", "write", "sectors"),
            sum("local", "read", "passes"),     sum("local", "write", "passes")};
        // The two known differences, which docs/kernel-files.md explains, are held to their size.
        const QMap<QString, QStringList> known{
            {"again.cu plain", {"88", "352", "80", "320", "0", "0"}},
            {"volume.cu turned", {"128", "512", "256", "2048", "0", "0"}}};
        QCOMPARE(found, known.value(QTest::currentDataTag(), row.mid(2)));
    }

    void eachAccessHasItsLineItsIdealAndItsCause() {
        const Outcome naive = cli("explain " + sampleKernel("transpose.cu") + " --whole --json");
        QJsonObject write = accessTo(naive, "out", "write");
        VERIFY_CONTAINS(write.take("cause").toString(),
                        "1,024 bytes apart, so each needs a sector of its own. Let threadIdx.x "
                        "choose the column");
        QCOMPARE(write, (QJsonObject{{"file", "transpose.cu"},
                                     {"line", 12},
                                     {"array", "out"},
                                     {"memory", "global"},
                                     {"access", "write"},
                                     {"requests", 2048},
                                     {"sectors", 65536},
                                     {"ideal_sectors", 8192}}));
        QJsonObject read =
            accessTo(cli("explain transpose.cu --variant tiled --whole --json"), "tile", "read");
        VERIFY_CONTAINS(read.take("cause").toString(), "pad each row");
        QCOMPARE(read, (QJsonObject{{"file", "transpose.cu"},
                                    {"line", 19},
                                    {"array", "tile"},
                                    {"memory", "local"},
                                    {"access", "read"},
                                    {"requests", 2048},
                                    {"passes", 65536},
                                    {"ideal_passes", 2048}}));

        // A tile of 16 that is padded already has two rows in one warp.
        for (const char* index : {"t / 16 * 17 + t % 16", "t % 16 * 17 + t / 16"}) {
            const Outcome padded =
                explained(kernelWith(QByteArray("__shared__ int tile[272]; tile[") + index +
                                     "] = in[i]; __syncthreads(); out[i] = tile[t % 2 * 17];"));
            VERIFY_CONTAINS(accessTo(padded, "tile", "write")["cause"].toString(),
                            "its tile 32 wide");
        }

        const Outcome called = cli("explain " + sampleKernel("matmul.cu") + " --json");
        QVERIFY(accessTo(called, "a", "read")["line"] == 13 &&
                accessTo(called, "b", "read")["line"] == 14);
        QCOMPARE(accessTo(explained(kernelWith("int sum = 0;\nfor (int k = 0; k < n; ++k)\n sum += "
                                               "in[i] * k;\nout[i] = sum;")),
                          "in", "read")["line"],
                 8);
        for (const auto& [index, cause] : {std::pair("i % 127 + 1", "one more sector"),
                                           {"i * 2 % n", "one array for each member"},
                                           {"i * i % n", "scattered"},
                                           {"0", "the same address"}}) {
            VERIFY_CONTAINS(
                accessTo(explained(kernelWith(QByteArray("out[i] = in[") + index + "];")), "in",
                         "read")["cause"]
                    .toString(),
                cause);
        }
    }

    void theFaultFilesAreCaughtOnTheirLines() {
        const Outcome overrun = cli("explain " + sampleKernel("fault-past-the-end.cu") + " --json");
        QCOMPARE(overrun.code, 1);
        QCOMPARE(problemsIn(overrun), "out-of-bounds 9");
        QCOMPARE(problemsIn(cli("explain " + sampleKernel("fault-no-barrier.cu") + " --json")),
                 "race 9, race 10");
    }

    void faultsAreFoundAndSoundCodeIsLeftAlone_data() {
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("problems");
        const auto row = [](const char* name, const char* body, const char* problems) {
            QTest::newRow(name) << QByteArray(body) << problems;
        };
        row("before the start", "out[i] = in[i - 1];", "out-of-bounds 6");
        row("past a tile", "__shared__ int s[63];\ns[t] = 1; __syncthreads();\nout[i] = s[0];",
            "out-of-bounds 7");
        row("past an own array", "int own[2] = {1, 2};\nout[i] = own[in[i]];", "out-of-bounds 7");
        row("misaligned", "out[i] = ((const int4*)(in + 1))[t / 8].y;", "out-of-bounds 6");
        row("between groups", "if (t == 0) out[0] = i + 5;", "race 6");
        row("no barrier before an atomic",
            "__shared__ int s; if (t == 0) s = 0;\natomicAdd(&s, 1); out[i] = 1;",
            "race 6, race 7");
        row("a warp's barrier is not a group's",
            "__shared__ int s[64]; s[t] = t; __syncwarp();\nout[i] = s[63 - t];", "race 6, race 7");
        row("half reach the barrier", "out[i] = 1;\nif (t < 32) __syncthreads();",
            "barrier-divergence 7");
        row("the same beside a shuffle",
            "out[i] = __shfl_sync(~0u, t, 0);\nif (t < 32) __syncthreads();",
            "barrier-divergence 7");
        row("unset local memory",
            "__shared__ int s[128]; s[t] = 1; __syncthreads();\nout[i] = s[t + 1];",
            "uninitialised 7");
        row("unset output", "out[i] += in[i];", "uninitialised 6");
        row("unset variable", "int sum;\nfor (int k = 0; k < n; ++k) sum += in[k];\nout[i] = sum;",
            "uninitialised 7");
        row("unset own array", "int own[8]; own[0] = 1;\nout[i] = own[in[i]];", "uninitialised 7");
        row("neighbouring bytes", "for (int k = 0; k < 4; ++k) ((char*)out)[k * n + i] = t;", "");
        row("one value from all", "__shared__ int s; s = 5; __syncthreads(); out[i] = s;", "");
        row("one value in a vector and alone",
            "if (i == 0) out[1] = 7; if (i == 64) *(int2*)out = make_int2(6, 7);", "");
        row("within a warp", "__shared__ int s[64]; s[t] = t; __syncwarp(); out[i] = s[t ^ 1];",
            "");
        row("components of one vector",
            "int4* v = (int4*)out + i / 4; if (t % 4 == 0) v->x = i; if (t % 4 == 1) v->y = i;",
            "");
    }

    void faultsAreFoundAndSoundCodeIsLeftAlone() {
        QFETCH(QByteArray, body);
        QFETCH(QString, problems);
        const Outcome outcome = explained(kernelWith(body));
        QCOMPARE(problemsIn(outcome), problems);
        QCOMPARE(outcome.code, problems.isEmpty() ? 0 : 1);
        QCOMPARE(jsonOf(outcome)["printed"].toString(), "");
    }

    void aSampleTakesEveryGroupOnce() {
        std::mt19937 random(19);
        for (std::int64_t trial = 1; trial < 200; ++trial) {
            const std::int64_t groups = trial < 10 ? trial : 10 + random() % 3000;
            std::set<std::int64_t> taken;
            for (std::int64_t place = 0; place < groups; ++place) {
                taken.insert(sampledGroup(place, groups));
            }
            QVERIFY(std::ssize(taken) == groups && *taken.begin() == 0 &&
                    *taken.rbegin() == groups - 1);
        }
    }

    void aLargeLaunchIsSampledAndSaysSo() {
        const Outcome sampled = explained(kernelWith("out[i] = in[i + 1];"), "--n 2^28");
        QVERIFY(!jsonOf(sampled)["whole"].toBool());
        VERIFY_CONTAINS(jsonOf(sampled)["coverage"].toString(), "of the 4,194,304 work-groups");
        VERIFY_CONTAINS(sampled.out,
                        "Work-item 63 of work-group 4194303 reads element 268435456 of in");

        const Outcome cut = explained(
            kernelWith("int sum = 0;\nfor (int k = 0; k <= n; ++k) sum += in[k];\nout[i] = sum;"),
            "--n 2^20");
        VERIFY_CONTAINS(jsonOf(cut)["coverage"].toString(), "Long loops were cut short");
        QCOMPARE(problemsIn(cut), "out-of-bounds 7");

        const Outcome shrunk = explained(
            kernelWith("int k = 0;\nwhile (k < n && in[k] < 99) ++k;\nout[i] = k;"), "--n 2^14");
        VERIFY_CONTAINS(jsonOf(shrunk)["coverage"].toString(), "traced with n = 1024");
    }

    void anEndlessLoopEndsAtALimitThatNamesItsLine() {
        const Outcome outcome =
            explained(kernelWith("out[i] = 0;\nwhile (in[i] < 99) out[i] += 1;"));
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "on line 7. Look for an endless loop");
    }

    void thePredictionsAreNearTheTimesOfAnH100() {
        for (const auto& [arguments, milliseconds] :
             {std::pair("saxpy.cu --n 2^28", 1.1703),
              {"transpose.cu --n 8192", 1.1291},
              {"matmul.cu --n 2048 --variant columns", 17.74},
              {"gather.cu --n 2^26", 3.403}}) {
            sampleKernel(QString(arguments).section(' ', 0, 0));
            const double ratio =
                jsonOf(cli(QString("explain --json ") + arguments))["predicted_s"].toDouble() *
                1e3 / milliseconds;
            QVERIFY2(ratio > 0.8 && ratio < 1.25, arguments);
        }
    }

    void anEditOfABuiltInKernelIsTraced() {
        scratchFile("edit.cl",
                    editedTranspose("out[row + rows * col] = in[col + cols * row + 1];").c_str());
        const Outcome outcome = cli("explain transpose --variant naive --source edit.cl --json");
        QCOMPARE(problemsIn(outcome), "out-of-bounds 22");
        QCOMPARE(accessTo(outcome, "out", "write")["sectors"].toInt(),
                 8 * accessTo(outcome, "out", "write")["ideal_sectors"].toInt());
    }

    void everyBuiltInKernelIsTracedWithoutAProblem() {
        for (const Experiment& experiment : catalogue()->all()) {
            if (!experiment.listing.shape.empty()) {
                scratchFile("same.cl", editablePart(experiment.listing.file).c_str());
                const Outcome outcome =
                    cli(QString("explain %1 --source same.cl --json").arg(experiment.id.c_str()));
                QVERIFY2(outcome.code == 0 && !jsonOf(outcome)["accesses"].toArray().empty(),
                         qPrintable(experiment.id.c_str() + outcome.err + problemsIn(outcome)));
            }
        }
    }

    void withoutOclgrindItSaysWhatToInstall() {
        const Outcome outcome = cli("explain " + sampleKernel("wide.cu"), {"PATH=/nowhere"});
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "sudo apt install oclgrind");
    }
};

SUITE(trace, TraceTest, QCoreApplication)
#include "test_trace.moc"
