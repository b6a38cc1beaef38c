// Machines with no Clang: compiled files, remote runs, and nvcc.

#include "tests/support/kernel_files.h"
#include "tests/support/ssh_server.h"

#include <QStandardPaths>

using namespace stridescope;
using namespace stridescope::test;

class CompiledFilesTest : public QObject {
    Q_OBJECT

    static void writeScaled() {
        scratchFile("scale.h", "__device__ int scaled(int x) { return SCALE * x; }\n");
        scratchFile("scaled.cu",
                    kernelWith("out[i] = scaled(in[i]);")
                            .replace("__global__", "#include \"scale.h\"\n__global__") +
                        "//@ param SCALE = 2 in 1..9\n//@ expect out = SCALE * in[i]\n");
    }

    static QString troubleOf(const Outcome& outcome) {
        return outcome.code == 0 ? "" : outcome.out + outcome.err;
    }

private Q_SLOTS:
    void cudaWithoutACompilerIsRefusedAtOnce() {
        writeScaled();
        const Outcome outcome = cli("run scaled.cu", withoutClang);
        QVERIFY(outcome.code == 1 && outcome.out.isEmpty());
        VERIFY_CONTAINS(outcome.err, "clang-19");
        VERIFY_CONTAINS(outcome.err, "stridescope-cli compile");
        QCOMPARE(troubleOf(cli("run layout --length 4096 --samples 1", withoutClang)), "");
    }

    void aCompiledFileNeedsNoCompilerAndNoOtherFile() {
        writeScaled();
        QCOMPARE(troubleOf(cli("compile scaled.cu -o ready.cu --SCALE 3,4")), "");
        QFile::remove(scratchPath("scale.h"));
        const QByteArray ready = contentOf(scratchPath("ready.cu"));
        QVERIFY(ready.startsWith(contentOf(scratchPath("scaled.cu"))) &&
                !ready.contains(QDir::tempPath().toUtf8()));
        scratchFile("moved.cu",
                    QByteArray(ready).replace("\n", "\r\n").replace("n = 128", "n = 256"));
        QCOMPARE(troubleOf(cli("run moved.cu --SCALE 3,4 --samples 1", withoutClang)), "");
        VERIFY_CONTAINS(cli("explain moved.cu --SCALE 4 --n 1024", withoutClang).out,
                        "what the expect lines say");
        QCOMPARE(troubleOf(cli("run moved.cu --SCALE 5 --samples 1")), "");

        VERIFY_CONTAINS(cli("run moved.cu --SCALE 5", withoutClang).err,
                        "was not compiled for SCALE = 5");
        scratchFile("edited.cu",
                    QByteArray(ready).replace("= scaled(in[i]);", "= scaled(in[i]) + 1;"));
        VERIFY_CONTAINS(cli("run edited.cu --SCALE 3", withoutClang).err,
                        "The code has changed since");
        scratchFile("cut.cu", ready.chopped(100));
        VERIFY_CONTAINS(cli("run cut.cu", withoutClang).err, "The compiled part on the last line");
    }

    void whereThereIsClangTheCodeThatIsShownRuns() {
        scratchFile("seven.cu", kernelWith("out[i] = 777;"));
        cli("compile seven.cu -o ready.cu");
        scratchFile("forged.cu", contentOf(scratchPath("ready.cu")).replace(", 777;", ", 888;"));
        QCOMPARE(dumpOf<int>("forged.cu"), std::vector<int>(128, 777));
    }

    void openClCanBeCompiledForTheSimulator() {
        QCOMPARE(troubleOf(cli("compile " + sampleKernel("more/heat.cl") + " -o ready.cl")), "");
        QCOMPARE(cli("explain ready.cl --json", withoutClang).out.replace("ready.cl", "heat.cl"),
                 cli("explain heat.cl --json").out);
    }

    void badRequestsAreRefused() {
        writeScaled();
        VERIFY_CONTAINS(cli("compile scaled.cu -o ready.txt").err, "must end in .cu");
        VERIFY_CONTAINS(cli("compile stride -o ready.cu").err, "Name a kernel file");
        VERIFY_CONTAINS(cli("compile scaled.cu -o ready.cu --SCALE 10").err, "SCALE");
        scratchFile("many.cu", kernelWith("out[i] = A + B;") +
                                   "//@ param A = 1 in 1..99\n//@ param B = 1 in 1..99");
        VERIFY_CONTAINS(cli("compile many.cu -o ready.cu --A 1..99 --B 1..9").err,
                        "more than 256 builds");
    }

    void aFileOfVersionOneRuns() {
        QCOMPARE(troubleOf(cli("run " + dataPath("compiled-v1.cu") + " --samples 1", withoutClang)),
                 "");
    }

    void aRemoteMachineNeedsNoCompiler() {
        const SshServer server;
        writeScaled();
        const auto runThere = [&](const QStringList& here) {
            return runProgram(
                "stridescope-cli",
                {"run", scratchPath("scaled.cu"), "--SCALE", "1..3", "--samples", "1", "--json",
                 "-", "--via", server.command(), "--remote-program",
                 QString("env STRIDESCOPE_CLANG=/nowhere %1/stridescope-cli").arg(BIN_DIR)},
                here);
        };
        const Outcome outcome = runThere({});
        QCOMPARE(troubleOf(outcome), "");
        QVERIFY(jsonOf(outcome)["points"].toArray().size() == 3 &&
                jsonOf(outcome)["notes"].toArray().isEmpty());
        VERIFY_CONTAINS(runThere(withoutClang).err, "needs the compiler Clang");
    }

    void nvccStandsInForClang() {
        const QString nvcc = QStandardPaths::findExecutable("nvcc");
        if (nvcc.isEmpty()) {
            QSKIP("This machine has no nvcc.");
        }
        const QStringList environment = withoutClang + QStringList{"STRIDESCOPE_NVCC=" + nvcc};
        writeScaled();
        QCOMPARE(troubleOf(cli("run scaled.cu --samples 1", environment)), "");
        QCOMPARE(
            problemsIn(cli("explain --json " + sampleKernel("fault-no-barrier.cu"), environment)),
            "race 9, race 10");
        scratchFile("broken.cu", kernelWith("out[i] = oops;"));
        VERIFY_CONTAINS(cli("run broken.cu", environment).err,
                        "Line 6: identifier \"oops\" is undefined");
        scratchFile("solution.cu", cli("exercise copy --cuda").out.toUtf8());
        VERIFY_CONTAINS(cli("grade copy solution.cu", environment).err, "needs the compiler Clang");
    }
};

SUITE(compiled_files, CompiledFilesTest, QCoreApplication)
#include "test_compiled_files.moc"
