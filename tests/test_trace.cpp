// The trace, with the real Clang and our simulator.

#include "core/opencl/kernel_text.h"
#include "core/watch/watched_launch.h"
#include "tests/support/kernel_files.h"

#include <QDir>

#include <random>
#include <set>

using namespace stridescope;
using namespace stridescope::test;

namespace {

Outcome explained(const QByteArray& source, const QString& options = {}) {
    scratchFile("mine.cu", source);
    return cli("explain mine.cu --json " + options);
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
        row("misaligned",
            "int4 v = ((const int4*)(in + 1))[t / 8]; out[i] = v.x + v.y + v.z + v.w;",
            "out-of-bounds 6");
        row("misaligned, and used later",
            "int4 v = *(const int4*)(in + t % 8 * 10);\nout[i] = v.x + v.y + v.z + v.w;",
            "out-of-bounds 6");
        row("between groups", "if (t == 0) out[0] = i + 5;", "race 6");
        row("no barrier before an atomic",
            "__shared__ int s; if (t == 0) s = 0;\natomicAdd(&s, 1); out[i] = 1;",
            "race 6, race 7");
        row("a warp's barrier is not a group's",
            "__shared__ int s[64]; s[t] = t; __syncwarp();\nout[i] = s[63 - t];", "race 6, race 7");
        row("half jump over the barrier", "\nif (t < 32) __syncthreads();\nout[i] = 1;",
            "barrier-divergence 7");
        row("some leave a loop of barriers early",
            "for (int k = t; k < 100; k += 64) {\n__syncthreads(); __syncthreads(); }\nout[i] = 1;",
            "barrier-divergence 7");
        row("each writes its result and returns",
            "for (int k = 0;; ++k) { if (k == in[i]) {\nout[i] = k; return; }\n__syncthreads(); }",
            "");
        row("only the lane that is read has a value",
            "int v; if (t % 32 == 0) v = in[i];\nout[i] = __shfl_sync(~0u, v, 0);", "");
        row("a volatile sum of two blocks",
            "static __device__ volatile int sum; out[i] = 1;\nif (t == 0) sum = sum + 1;",
            "race 7");
        row("a volatile turn of two blocks",
            "static __device__ volatile int turn; out[i] = 1;\n"
            "if (t == 0) { while (turn != blockIdx.x) {} turn = turn + 1; }",
            "");
        row("the same beside a shuffle",
            "int v = __shfl_sync(~0u, t, 0);\nif (t < 32) __syncthreads();\nout[i] = v;",
            "barrier-divergence 7");
        row("unset local memory",
            "__shared__ int s[128]; s[t] = 1; __syncthreads();\nout[i] = s[t + 1];",
            "uninitialised 7");
        row("bits that are each set or cleared",
            "__shared__ unsigned s[4]; const unsigned bit = 1 << t % 16;\nin[i] % 2 ? "
            "atomicOr(&s[t / 16], bit) : atomicAnd(&s[t / 16], ~bit);\n__syncthreads(); out[i] = "
            "s[t / 16] & bit;",
            "");
        row("bits that are only set",
            "__shared__ unsigned s[4]; const unsigned bit = 1 << t % 16;\nif (in[i] % 2) "
            "atomicOr(&s[t / 16], bit);\n__syncthreads(); out[i] = s[t / 16] & bit;",
            "uninitialised 7");
        row("an unset byte beside a set one", "char a[4]; a[0] = 1;\nout[i] = a[1];",
            "uninitialised 7");
        row("twice an unset value", "int v;\nout[i] = v * 2;", "uninitialised 7");
        row("a flag that was not cleared", "if (t == 0) atomicOr(out + i, 1); else out[i] = 1;",
            "uninitialised 6");
        row("padding in an output",
            "struct { char a; short b; } p; p.a = t; p.b = 1;\nmemcpy(out + i, &p, 4);", "");
        row("a signed bit field beside unset ones",
            "struct { int a : 3, b : 5, c : 9; } p; p.b = in[i];\nout[i] = p.b > 2;", "");
        row("the set bytes of a word",
            "__shared__ uchar4 s[64]; s[t].x = t; s[t].z = in[i]; __syncthreads();\nconst uchar4 v "
            "= s[63 - t]; out[i] = v.x + v.z;",
            "");
        row("a choice between unset values that nothing uses",
            "__shared__ int s[128]; s[t] = t; __syncthreads();\nconst int v = s[t + 1], w = v > 0 "
            "? v : 0; out[i] = t < 63 ? w : 0;",
            "");
        row("an unset half of a key",
            "unsigned low; if (t % 2) low = t;\nconst auto key = __shfl_xor_sync(~0u, (t % 2ull) "
            "<< 32 | low, 1); out[i] = key >> 32 ? key : 0;",
            "");
        row("a sum of set and unset bytes",
            "__shared__ int s[64]; *(short*)(s + t) = t; __syncthreads();\nout[i] = __dp4a(s[63 - "
            "t], 0x01010101, 0);",
            "uninitialised 7");
        row("unset output", "out[i] += in[i];", "uninitialised 6");
        row("unset variable", "int sum;\nfor (int k = 0; k < n; ++k) sum += in[k];\nout[i] = sum;",
            "uninitialised 7");
        row("unset own array", "int own[8]; own[0] = 1;\nout[i] = own[in[i]];", "uninitialised 7");
        row("an unset array in registers", "int a[2]; a[0] = 1;\nout[i] = a[0] + a[1];",
            "uninitialised 7");
        row("an unset value that is never used",
            "__shared__ int s[128]; s[t] = 1; __syncthreads();\nint v = s[t + 1]; out[i] = t < 63 "
            "? v : 0;",
            "");
        row("a load that nothing needs", "int v = in[i + n];\nout[i] = 1;", "out-of-bounds 6");
        row("an output that is left", "if (i > 0) out[i] = 1;", "unwritten 3");
        row("a mask that waits for others",
            "int v = t;\nif (t < 16) v = __shfl_sync(~0u, t, 0);\n__syncthreads(); out[i] = v;",
            "warp-mask 7");
        row("a lock within a warp",
            "__shared__ int lock, sum; if (t == 0) lock = sum = 0; __syncthreads();\n"
            "while (atomicCAS(&lock, 0, 1)) {} sum += 1; __threadfence_block(); atomicExch(&lock, "
            "0);\n"
            "__syncthreads(); assert(sum == 64); out[i] = sum;",
            "");
        row("a block that waits for a later one",
            "static __device__ int flag; if (i == 64) atomicExch(&flag, 1);\n"
            "if (i == 0) while (!atomicAdd(&flag, 0)) {}\nout[i] = 1;",
            "");
        row("memory that was freed",
            "int* p = new int[t + 1]; p[in[i] % (t + 1)] = 1; delete[] p;\nout[i] = *(volatile "
            "int*)p;",
            "use-after-free 7");
        row("neighbouring bytes", "for (int k = 0; k < 4; ++k) ((char*)out)[k * n + i] = t;", "");
        row("one value from all", "__shared__ int s; s = 5; __syncthreads(); out[i] = s;", "");
        row("one value in a vector and alone",
            "if (i > 1) out[i] = 0; if (i == 0) out[1] = 7; if (i == 64) *(int2*)out = "
            "make_int2(6, 7);",
            "");
        row("within a warp", "__shared__ int s[64]; s[t] = t; __syncwarp(); out[i] = s[t ^ 1];",
            "");
        row("components of one vector",
            "int4* v = (int4*)out + i / 4; if (t % 4 == 0) v->x = i; if (t % 4 == 1) v->y = i; if "
            "(t % 4 > 1) out[i] = 0;",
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

    void anIndexIsHeldAgainstItsArraysType_data() {
        QTest::addColumn<QByteArray>("statement");
        QTest::addColumn<QString>("problems");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* statement, const char* problems, const char* words) {
            QTest::newRow(statement) << QByteArray(statement) << problems << words;
        };
        row("out[i] = s[0][t % 8 + 1];", "",
            "index 8 in a row of s, but a row has only the elements 0 to 7");
        row("out[i] = s[1][t % 8 - 1];", "", "index -1 in a row");
        row("out[i] = in[i] & s[0]\n[t];", "", "index 8 in a row");
        row("out[i] = *&s[0][t];", "", "");
        row("out[i] = (&s[0][0])[t];", "", "");
        row("const int* row = s[t]; out[i] = t < 8 ? row[1] : 0;", "", "");
        row("struct { int a[3]; } p{}; int& e = p.a[t]; int* q = &p.a[t]; out[i] = t < 3 ? e + *q "
            ": 0;",
            "", "");
        row("out[i] = s[t / 8][t % 8 + 1];", "out-of-bounds 7", "element 64 of s");
        row("struct { int a[3], b; } p{}; out[i] = p.a[t % 4];", "out-of-bounds 7",
            "reads element 3 of a, which has only the elements 0 to 2");
        row("int a[4]; for (int k = 0; k <= 4; ++k) a[k] = in[k]; out[i] = a[t % 4];",
            "out-of-bounds 7", "writes element 4 of a,");
        row("int a[2][2]{}; for (int k = 0; k <= 2; ++k) a[k][0] = t; out[i] = a[t % 2][0];",
            "out-of-bounds 7", " of a, which has only the");
        row("struct P { int a, b; }; __shared__ P p[48]; p[t].b = 1; out[i] = 1;",
            "out-of-bounds 7", "writes element 48 of p, which has only the elements 0 to 47");
        row("out[i] = in[threadIdx.x - 1];", "out-of-bounds 7", "This is -1 as an unsigned number");
    }

    void anIndexIsHeldAgainstItsArraysType() {
        QFETCH(QByteArray, statement);
        QFETCH(QString, problems);
        QFETCH(QString, words);
        const Outcome outcome = explained(kernelWith(
            "__shared__ int s[8][8]; s[t / 8][t % 8] = t; __syncthreads();\n" + statement));
        QCOMPARE(problemsIn(outcome), problems);
        QCOMPARE(jsonOf(outcome)["findings"].toArray().size(),
                 problems.isEmpty() && !words.isEmpty() ? 1 : 0);
        VERIFY_CONTAINS(outcome.out, words);
    }

    void aSampleTakesEveryGroupOnce() {
        std::mt19937 random(19);
        for (std::int64_t trial = 1; trial < 200; ++trial) {
            const std::int64_t groups = trial < 10 ? trial : 10 + random() % 3000;
            std::set<std::int64_t> taken;
            for (std::int64_t place = 0; place < groups; ++place) {
                taken.insert(watch::sampledGroup(place, groups));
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
                        "threadIdx 63 of blockIdx 4194303 reads element 268435456 of in");
        VERIFY_CONTAINS(jsonOf(sampled)["coverage"].toString(), "printed text of the others");
    }

    void aLaunchPastALimitIsRefusedWithItsLine() {
        const QByteArray slow =
            kernelWith("int x = t; for (int k = 0; k < 999999; ++k) x = x * x + k; out[i] = x;");
        VERIFY_CONTAINS(explained(slow, "--n 2^26 --whole").err,
                        "Line 4: The launch needs more than the limit");
        VERIFY_CONTAINS(
            explained(
                kernelWith("out[i] = 1;").replace("2^28", "2^31").replace("int n)", "long n)"),
                "--n 2^31 --whole")
                .err,
            "the buffers need");
    }

    void anInstructionThatIsMissingIsNamed() {
        VERIFY_CONTAINS(
            explained(kernelWith("out[i] = 1;\nasm volatile(\"wgmma.fence.sync.aligned;\");")).err,
            "Line 7: The simulator does not have the instruction \"wgmma.fence.sync.aligned\"");
    }

    void theRemedyFitsTheRace() {
        VERIFY_CONTAINS(
            explained(kernelWith("__shared__ int s; if (t == 0) s = 0; __syncthreads();\nint soFar "
                                 "= s;\ns = soFar + in[i];\n__syncthreads(); out[i] = s;"))
                .out,
            "use an atomic operation");
        VERIFY_CONTAINS(
            explained(kernelWith("__shared__ int s[64]; s[t] = t;\nout[i] = s[63 - t];")).out,
            "Put __syncthreads() between");
        VERIFY_CONTAINS(
            explained(
                kernelWith("__shared__ int s[64]; int sum = 0; for (int k = 0; k < n; ++k) {\n"
                           "s[t] = k + t;\n__syncthreads();\nsum += s[63 - t]; }\nout[i] = sum;"))
                .out,
            "none comes between line 9 and the next time that line 7 runs");
        VERIFY_CONTAINS(
            explained(kernelWith("static __device__ int done, first; if (i == 0) first = 5;\n"
                                 "out[i] = t == 0 && atomicAdd(&done, 1) == 1 ? first : 0;"))
                .out,
            "call __threadfence()");
        VERIFY_CONTAINS(explained(kernelWith("int total;\ntotal += in[i]; out[i] = total;")).out,
                        "The variable total is read");
    }

    void aFaultInAFunctionNamesItsCall() {
        const Outcome outcome =
            explained(kernelWith("out[i] = get(in, i);\nout[i] += get(in, i + 1);")
                          .replace("__global__", "__forceinline__ __device__ int get(const int* a, "
                                                 "int i) { return a[i]; }\n__global__"));
        QCOMPARE(problemsIn(outcome), "out-of-bounds 5");
        VERIFY_CONTAINS(outcome.out, "through the call on line 8.");
    }

    void roundingIsAllowedForAndMistakesAreNot() {
        const auto outcomeOf = [](const QByteArray& reference, const QByteArray& other) {
            const QByteArray head = "(const float* x, float* y) { int i = threadIdx.x; ";
            return explained("//@ in x: float[256]\n//@ out y: float[256]\n//@ run a: a<<<1, "
                             "256>>>(x, y)\n//@ run b: b<<<1, 256>>>(x, y)\n"
                             "__global__ void a" +
                                 head + reference + " }\n__global__ void b" + head + other + " }\n",
                             "--variant b");
        };
        QCOMPARE(outcomeOf("y[i] = x[i] / 3;", "y[i] = x[i] * (1.0f / 3);").code, 0);
        VERIFY_CONTAINS(outcomeOf("y[i] = x[i] + x[0];", "int sum = x[i] + x[0]; y[i] = sum;").out,
                        "inputs with fractions");
    }

    void anAsynchronousCopyMustBeWaitedFor() {
        const auto problemsWith = [](const QByteArray& wait) {
            return problemsIn(explained(
                kernelWith("__shared__ int s[64]; s[t] = 0; auto all = "
                           "cooperative_groups::this_thread_block(); all.sync();\n"
                           "memcpy_async(all, s, in, sizeof s); " +
                           wait + ";\nout[i] = s[63 - t];")
                    .replace("__global__",
                             "#include <cooperative_groups/memcpy_async.h>\n__global__")));
        };
        QCOMPARE(problemsWith("wait(all)"), "");
        QCOMPARE(problemsWith("all.sync()"), "uninitialised 9");
        QCOMPARE(problemsWith("cooperative_groups::wait_prior<1>(all)"), "uninitialised 9");
    }

    void aFunctionsResultMustBeSound() {
        const auto textWith = [](const QByteArray& function) {
            const Outcome outcome =
                explained(kernelWith("out[i] = *g(t);")
                              .replace("__global__",
                                       "__device__ int* g(int t) { " + function + " } __global__"));
            return outcome.out + outcome.err;
        };
        VERIFY_CONTAINS(textWith("int own[2] = {t, t}; return own;"), "address of stack memory");
        VERIFY_CONTAINS(textWith("static __device__ int one = 1; if (t > 0) return &one;"),
                        "ends without a return in threadIdx 0");
    }

    void aVariantMayHaveTheNameOfABuffer() {
        const Outcome outcome =
            explained(kernelWith("out[i] = in[i];")
                          .replace("//@ run plain", "//@ expect out = in[i]\n//@ run in"));
        QVERIFY2(outcome.code == 0, qPrintable(outcome.err));
    }

    void theMarksStandOnTheLinesOfTheAccesses() {
        const QString starter = cli("exercise padding --cuda").out;
        const QJsonArray accesses =
            jsonOf(explained(starter.toUtf8(), "--rows 64"))["accesses"].toArray();
        QCOMPARE(accesses.size(), 6);
        for (const auto each : accesses) {
            const QString line =
                starter.section('\n', each.toObject()["line"].toInt() - 1).section('\n', 0, 0);
            const QString side = each.toObject()["access"] == "write" ? line.section("= ", 0, 0)
                                                                      : line.section("= ", 1);
            VERIFY_CONTAINS(side, each.toObject()["array"].toString() + "[");
        }
    }

    void idleLanesAreNotScatteredData() {
        const Outcome outcome =
            explained(kernelWith("out[i] = 0; if (t * t % 7 == 1) out[i] = in[i];"));
        VERIFY_CONTAINS(accessTo(outcome, "in", "read")["cause"].toString(),
                        "in order, but only some");
    }

    void aBroadcastIsNoWarning() {
        const QJsonObject read =
            accessTo(explained(kernelWith("out[i] = in[t / 16 * 32];")), "in", "read");
        VERIFY_CONTAINS(read["cause"].toString(), "no more sectors than a coalesced one");
    }

    void aFileIncludesOnlyWhatLiesInItsFolder() {
        QVERIFY(QDir().mkpath(scratchPath("work/parts")));
        scratchFile("outside.h", "#define VALUE swordfish\n");
        QVERIFY(QFile::link(scratchPath("outside.h"), scratchPath("work/link.h")));
        scratchFile("work/parts/get.cuh", "#include \"more.h\"\n__device__ int get(const int* in, "
                                          "int i) {\n return in[i + VALUE]; }\n");
        scratchFile("work/parts/more.h", "#define VALUE 1\n");
        scratchFile("work/k.cu",
                    kernelWith("out[i] = get(in, i);")
                        .replace("__global__", "#include \"parts/get.cuh\"\n__global__"));
        VERIFY_CONTAINS(cli("explain work/k.cu").out, "parts/get.cuh:3:9: error:");
        for (const QByteArray& name :
             QByteArrayList{"../outside.h", "link.h", scratchPath("outside.h").toUtf8()}) {
            for (const QByteArray& word : QByteArrayList{"#include", "%:include"}) {
                scratchFile("work/k.cu",
                            kernelWith("out[i] = VALUE;")
                                .replace("__global__", word + " \"" + name + "\"\n__global__"));
                const Outcome outcome = cli("explain work/k.cu");
                QVERIFY2(outcome.code == 1 && !(outcome.out + outcome.err).contains("swordfish"),
                         name);
            }
        }
    }

    void otherWidthsOfASimdGroupAreCounted() {
        for (const auto& [lanes, requests] : {std::pair(16, 8), {64, 2}}) {
            const QJsonObject read =
                accessTo(explained(kernelWith("out[i] = in[i];"), QString("--lanes %1").arg(lanes)),
                         "in", "read");
            QVERIFY(read["requests"] == requests && read["sectors"] == 16);
        }
    }

    void anEndlessLoopEndsAtALimitThatNamesItsLine() {
        const Outcome outcome =
            explained(kernelWith("out[i] = 0;\nwhile (in[i] < 99) out[i] += 1;"));
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "Line 7: A work-group was still here after the limit");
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

    void theAdviceForARaceFitsASortAndACounter() {
        const QByteArray header = "//@ inout x: int[128]\n//@ run k: k<<<1, 128>>>(x)\n"
                                  "__global__ void k(int* x) {\n    int t = threadIdx.x;\n";
        scratchFile("sort.cu", header + "    for (int j = 64; j > 0; j /= 2)\n"
                                        "        if ((t ^ j) > t && x[t] > x[t ^ j]) {\n"
                                        "            int low = x[t ^ j];\n"
                                        "            x[t ^ j] = x[t];\n"
                                        "            x[t] = low;\n        }\n}\n");
        VERIFY_CONTAINS(cli("explain sort.cu").out, "a scan, end each round with __syncthreads()");
        scratchFile("counter.cu", header + "    if (t > 0) x[t] = x[0];\n"
                                           "    atomicAdd(x, 1);\n}\n");
        VERIFY_CONTAINS(cli("explain counter.cu").out, "value that the atomic operation returns");
    }

    void anEditOfABuiltInKernelIsTraced() {
        scratchFile("edit.cl",
                    editedTranspose("out[row + rows * col] = in[col + cols * row + 1];").c_str());
        const Outcome outcome = cli("explain transpose --variant naive --source edit.cl --json");
        QCOMPARE(problemsIn(outcome), "out-of-bounds 22");
        VERIFY_CONTAINS(cli("explain transpose --variant naive --source edit.cl").out,
                        "edit.cl:22:");
        QCOMPARE(accessTo(outcome, "out", "write")["sectors"].toInt(),
                 8 * accessTo(outcome, "out", "write")["ideal_sectors"].toInt());
    }

    void anEditIsNotAccusedAtASizeThatNobodyAskedFor() {
        scratchFile(
            "edit.cl",
            editedTranspose("out[row + rows * col] = in[col + cols * row] + (in[5000] == 7);")
                .c_str());
        const QString command = "explain transpose --variant naive --source edit.cl --json --rows ";
        QCOMPARE(problemsIn(cli(command + "4096 --cols 4096")), "");
        QCOMPARE(problemsIn(cli(command + "64 --cols 64")), "out-of-bounds 22");
    }

    void everyBuiltInKernelIsTracedWithoutAProblem() {
        for (const Experiment& experiment : catalogue()->all()) {
            if (!experiment.listing.shape.empty()) {
                scratchFile("same.cl", editablePart(experiment.listing.file).c_str());
                const Outcome outcome =
                    cli(QString("explain %1 --source same.cl --json").arg(experiment.id.c_str()) +
                        (experiment.id == "convolution" ? " --rows 512 --cols 512" : ""));
                QVERIFY2(outcome.code == 0 && !jsonOf(outcome)["accesses"].toArray().empty(),
                         qPrintable(experiment.id.c_str() + outcome.err + problemsIn(outcome)));
            }
        }
    }

    void withoutClangItSaysWhatToInstall() {
        const Outcome outcome = cli("explain " + sampleKernel("wide.cu"), {"PATH=/nowhere"});
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "sudo apt install clang-19");
    }
};

SUITE(trace, TraceTest, QCoreApplication)
#include "test_trace.moc"
