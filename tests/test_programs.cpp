// Whole programs, built by the real Clang and run on the simulated GPU. Each folder of
// tests/data/programs holds what it prints on a real GPU, or else the line of its fault.

#include "core/compile/wide_longs.h"
#include "core/model/strings.h"
#include "core/program/build_log.h"
#include "core/program/nvcc_options.h"
#include "core/program/toolkit.h"
#include "tests/support/support.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <random>

using namespace stridescope;
using namespace stridescope::test;

namespace {

struct Simulated : Outcome {
    QJsonObject report;

    /// "scan.cu:9 race", with a blank before and after each.
    QString places(const char* list = "problems") const {
        QString text = " ";
        for (const QJsonValue each : report[list].toArray()) {
            text += QString("%1:%2 %3 ")
                        .arg(each["file"].toString())
                        .arg(each["line"].toInt())
                        .arg(each["kind"].toString());
        }
        return text;
    }
};

Simulated simulated(const QString& what, const QString& arguments = {}) {
    QFile::remove(scratchPath("report.json"));
    const Outcome outcome = cli("simulate " + what + " --json report.json -- " + arguments);
    return {outcome, QJsonDocument::fromJson(contentOf(scratchPath("report.json"))).object()};
}

/// A build writes into its folder.
QString copyOfProgram(const QString& name) {
    std::filesystem::copy(dataPath("programs/" + name).toStdString(),
                          scratchPath(name).toStdString(),
                          std::filesystem::copy_options::recursive |
                              std::filesystem::copy_options::overwrite_existing);
    return name;
}

void addProgramsWith(const QString& file) {
    QTest::addColumn<QString>("name");
    for (const QString& name :
         QDir(dataPath("programs")).entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        if (QFile::exists(dataPath("programs/" + name + "/" + file))) {
            QTest::newRow(qPrintable(name)) << name;
        }
    }
}

const QByteArray countingProgram = R"(#include <cstdio>
__global__ void count(int* a) { a[threadIdx.x] += STEP; }
int main() {
    int* a;
    cudaMallocManaged(&a, 128);
    cudaMemset(a, 0, 128);
    for (int i = 0; i < 500; ++i) count<<<1, 32>>>(a);
    cudaDeviceSynchronize();
    printf("%d\n", a[31]);
}
)";

} // namespace

class ProgramsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aCorrectProgramPrintsWhatAGpuPrints_data() { addProgramsWith("expected"); }
    void aCorrectProgramPrintsWhatAGpuPrints() {
        QFETCH(const QString, name);
        const Simulated ran = simulated(
            copyOfProgram(name), contentOf(dataPath("programs/" + name + "/args")).simplified());
        QVERIFY2(ran.code == 0, qPrintable(ran.err));
        QCOMPARE(ran.out, contentOf(scratchPath(name + "/expected")));
        QCOMPARE(ran.places(), " ");
        QVERIFY(!ran.err.contains("_kernel_agent"));
    }

    void aFaultIsNamedOnItsLine_data() { addProgramsWith("fault"); }
    void aFaultIsNamedOnItsLine() {
        QFETCH(const QString, name);
        const Simulated ran = simulated(copyOfProgram(name));
        QCOMPARE(ran.code, 1);
        VERIFY_CONTAINS(ran.places(),
                        " " + contentOf(scratchPath(name + "/fault")).split(' ').front() + " ");
    }

    void theProgramsOwnLaunchIsJudged_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("problems");
        QTest::addColumn<QString>("said");
        const auto row = [](const char* file, const char* problems, const char* said) {
            QTest::newRow(file) << file << problems << said;
        };
        row("aligned-struct.cu", "", "Line 9 reads \"a\": 12 sectors per request, where 4");
        row("false-bounds.cu", "", "3 bytes apart");
        row("template-args.cu", "", "copyTile<float, 4><<<16, 64>>>");
        row("grid-short.cu", "",
            "copies from y, nothing has written 928. The first is in element 768");
        row("launch-limit.cu", "launch-limit.cu:13 launch-failed", "4,096 threads");
        row("dyn-shared.cu", "dyn-shared.cu:8 out-of-bounds dyn-shared.cu:10 out-of-bounds",
            "gives it 0 bytes");
        row("race-advice.cu", "race-advice.cu:7 race race-advice.cu:9 race",
            "(?s)Fill 4 B of sum.*use an atomic operation");
        row("loop-race.cu", "loop-race.cu:7 race", "end each round with __syncthreads");
        row("host-bytes.cu",
            "host-bytes.cu:11 bad-copy host-bytes.cu:7 out-of-bounds host-bytes.cu:11 bad-copy "
            "host-bytes.cu:7 out-of-bounds",
            "4,096 bytes for vel, which looks like the number");
    }
    void theProgramsOwnLaunchIsJudged() {
        QFETCH(const QString, file);
        QFETCH(const QString, problems);
        QFETCH(const QString, said);
        const Simulated ran = simulated(
            QFileInfo(scratchFile(file, contentOf(dataPath("programs/files/" + file)))).fileName());
        QCOMPARE(ran.places().trimmed(), problems);
        VERIFY_CONTAINS(ran.err, QRegularExpression(said));
    }

    void aSlowProgramGetsItsTrueCause_data() {
        QTest::addColumn<QString>("place");
        for (const char* place :
             {"atomics.cu:7 atomic-contention", "constant.cu:10 constant-serialised",
              "copies.cu:14 copies-dominate", "divergence.cu:11 divergence",
              "divergence.cu:23 bank-conflict", "fp64.cu:9 double-precision",
              "launch-shape.cu:12 idle-lanes", "local-array.cu:12 private-array"}) {
            QTest::newRow(place) << place;
        }
    }
    void aSlowProgramGetsItsTrueCause() {
        QFETCH(const QString, place);
        const QString file = place.section(':', 0, 0);
        scratchFile(file, contentOf(dataPath("programs/files/" + file)));
        const Simulated ran = simulated(file);
        QCOMPARE(ran.code, 0);
        VERIFY_CONTAINS(ran.places("findings"), place);
        // One finding, and the leak. The third reduction of divergence.cu has none.
        QCOMPARE(ran.report["findings"].toArray().size(), file == "divergence.cu" ? 3 : 2);
    }

    void aKernelWithAMissingHostHeaderStillGetsAGuess() {
        VERIFY_CONTAINS(cli("run " + dataPath("programs/files/host-include.cu")).err,
                        "//@ run halve: ");
    }

    void aGuessTriesAnAwkwardSizeAndOwnsUp() {
        const QByteArray kernel =
            "__global__ void f(float* a, int n) { a[blockIdx.x * 256 + threadIdx.x] += n; }\n";
        scratchFile("bare.cu", kernel);
        const QString guess = cli("explain bare.cu").err;
        scratchFile("bare.cu", guess.mid(guess.indexOf("//@")).toUtf8() + kernel);
        VERIFY_CONTAINS(cli("explain bare.cu").out,
                        QRegularExpression("(?s)error: .*The header is a guess"));
    }

    void aPageHasTheReportAndTheMarkedCode() {
        std::filesystem::copy(SOURCE_DIR "/resources/homework", scratchPath("paged").toStdString());
        const Outcome outcome = cli("simulate paged --html page.html");
        QCOMPARE(outcome.code, 1);
        QCOMPARE(outcome.out, "FAIL\n");
        const QString page = contentOf(scratchPath("page.html"));
        VERIFY_CONTAINS(page, "has found 2 problems");
        VERIFY_CONTAINS(page, "predicted for the H100");
        QVERIFY(page.contains(QRegularExpression(">6</td>.*counts\\[image.*✕ race condition")));
        QVERIFY(page.contains(QRegularExpression(">26</td>.*cudaMemcpy.*✕ wrong copy")));
        QVERIFY(
            page.contains(QRegularExpression(">14</td>.*image&quot; read: 32 sectors, ideal 4")));

        scratchFile("paged/main.cu", "int main() { return <b>; }\n");
        QCOMPARE(cli("simulate paged --html page.html").code, 2);
        const QString failed = contentOf(scratchPath("page.html"));
        VERIFY_CONTAINS(failed, "could not be built");
        QVERIFY(failed.contains(QRegularExpression("return &lt;b&gt;.*✕ error")));
        VERIFY_CONTAINS(cli("simulate paged --html -").err, "give --html a file");
    }

    void theTutorialsStepsMendItsExample() {
        std::filesystem::copy(SOURCE_DIR "/resources/homework",
                              scratchPath("homework").toStdString());
        const Simulated faulty = simulated("homework");
        QCOMPARE(faulty.out, "FAIL\n");
        QCOMPARE(faulty.places(), " statistics.cu:6 race main.cu:26 bad-copy ");
        for (const auto& [file, wrong, right] :
             {std::array{"homework/statistics.cu", "counts[image[i]] += 1;",
                         "atomicAdd(&counts[image[i]], 1);"},
              {"homework/main.cu", "d_sums, HEIGHT, cuda", "d_sums, HEIGHT * sizeof(int), cuda"}}) {
            VERIFY_CONTAINS(contentOf(SOURCE_DIR "/docs/your-kernel.md"), right);
            scratchFile(file, contentOf(scratchPath(file)).replace(wrong, right));
        }
        const Simulated mended = simulated("homework");
        QCOMPARE(mended.out, "PASS\n");
        VERIFY_CONTAINS(mended.places("findings"), "statistics.cu:14 uncoalesced");
    }

    void repeatsAreFoldedAndAFindingFailsOnlyOnRequest() {
        scratchFile("count.cu", countingProgram);
        const Simulated ran = simulated("count.cu -D STEP=2");
        QCOMPARE(ran.code, 0);
        QCOMPARE(ran.out, "1000\n");
        QCOMPARE(ran.report["launches"].toArray().size(), 1);
        QCOMPARE(ran.report["launches"][0]["count"].toInt(), 500);
        QCOMPARE(ran.places("findings"), " count.cu:5 leak ");
        const Simulated failed = simulated("count.cu -D STEP=2 --fail-on uncoalesced,leak");
        QCOMPARE(failed.code, 1);
        VERIFY_CONTAINS(failed.err, "the kind \"leak\", so --fail-on");
    }

    void aFileAsWindowsSavesItGivesTheSameOutput() {
        QDir(scratchPath("")).mkdir("my lab");
        scratchFile("my lab/count.cu",
                    "\xEF\xBB\xBF" + QByteArray(countingProgram).replace("\n", "\r\n"));
        scratchFile("my lab/Makefile",
                    "count: count.cu\r\n\t/usr/local/cuda/bin/nvcc -DSTEP=1 -o $@ $<\r\n");
        QCOMPARE(simulated("\"my lab\"").out, "500\n");
    }

    void theSimulatorLeavesNothingInTheProgramsHeap() {
        scratchFile("heap.cu", R"(#include <cstdlib>
__global__ void nothing() {}
int main() {
    nothing<<<1, 1>>>();
    int all = 0;
    for (int bytes = 8; bytes < 4096; bytes += 8) {
        void* aligned;
        posix_memalign(&aligned, 32, bytes);
        for (volatile char* each : {(char*)aligned, (char*)aligned_alloc(8, bytes), (char*)malloc(bytes)})
            for (int i = 0; i < bytes; ++i) all |= each[i];
    }
    return all != 0;
})");
        QCOMPARE(simulated("heap.cu").code, 0);
    }

    void hostCodeThatOverflowsRunsAsGccBuildsIt() {
        scratchFile("squares.cu", R"(int a[100000];
int main() {
    for (int i = 0; i < 100000; ++i) ((volatile int*)a)[i] = 1u * i * i;
    for (int i = 0; i < 100000; ++i) if (a[i] != i * i) return 1;
})");
        QCOMPARE(simulated("squares.cu").code, 0);
    }

    void aKernelFileMaySpellAssemblyAsNvccAllows() {
        scratchFile("lanes.cu", R"(//@ out a: int[32]
//@ run plain: plain<<<1, 32>>>(a)
//@ run lanes: lanes<<<1, 32>>>(a)
__global__ void plain(int* a) { a[threadIdx.x] = threadIdx.x; }
__global__ void lanes(int* a) { asm("mov.u32 %0, %laneid;" : "=r"(a[threadIdx.x])); })");
        const Outcome explained = cli("explain lanes.cu --variant lanes");
        QVERIFY2(explained.code == 0, qPrintable(explained.out + explained.err));
    }

    void whatCannotBeBuiltIsNamedOnItsLine() {
        scratchFile("count.cu", countingProgram);
        const Simulated ran = simulated("count.cu");
        QCOMPARE(ran.code, 2);
        QCOMPARE(ran.places(), " count.cu:2 error ");
        scratchFile("net.cu", "#include <cudnn.h>\nint main() {}\n");
        VERIFY_CONTAINS(simulated("net.cu").err, "cuDNN");
        // Newer versions of CUB include this header.
        scratchFile("tiny.cu", "#include <cuda_fp8.h>\n__nv_fp8_e4m3 x;\nint main() {}\n");
        VERIFY_CONTAINS(simulated("tiny.cu").err,
                        "tiny.cu:2:1: error: The simulator does not have floats");
    }

    void cmakeTakesTheStandInForNvcc() {
        QDir(scratchPath("")).mkdir("project");
        scratchFile("project/count.cu", countingProgram);
        scratchFile(
            "project/CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.18)\nproject(lab CUDA)\n"
            "add_executable(count count.cu)\ntarget_compile_definitions(count PRIVATE STEP=3)\n");
        const Simulated ran = simulated("project");
        QVERIFY2(ran.out == "1500\n", qPrintable(ran.err));
    }

    void aLongGetsSixtyFourBitsAndNothingElseChanges() {
        QCOMPARE(withWideLongs("unsigned long int a = 1UL << 40, b = 0xEl + atol(s) + LONG_MAX;\n"
                               "#define T long\ndouble c = printf(\"%-8ld %lu%%\", (long)a, b);"),
                 "unsigned _Lng int a = 1ULL << 40, b = 0xEll + atoll(s) + LLONG_MAX;\n"
                 "#define T _Lng\ndouble c = printf(\"%-8lld %llu%%\", (_Lng)a, b);");
        const std::string same =
            "#include <long.h>\nlong unsigned long a = 1ull; // long\n"
            "long double b = 1.0L + 1e3L; auto c = \"long %lld %lf %%ld 5% load %\";";
        QCOMPARE(withWideLongs(same), same);
    }

    void aToolkitWithABlankInItsPathStaysOneWord() {
        QCOMPARE(
            withOurToolkit("C:/a b/cuda/bin/nvcc \"-I/usr/local/cuda/include\" -L/opt/cuda/lib64",
                           "C:/a b/cuda", true),
            "'C:/a b/cuda'/bin/nvcc \"-I\"'C:/a b/cuda'\"/include\" -L'C:/a b/cuda'/lib64");
    }

    void anErrorOfLldIsNamedOnItsLine() {
        const std::vector<Diagnostic> errors = errorsOfBuild(
            withRefusals("ld.lld: error: undefined symbol: blur(int)\r\n>>> referenced by "
                         "main.cu:12 (/lab/main.cu:12)\r\n"
                         "ld.lld: error: duplicate symbol: size\n>>> defined at /lab/a.cu:3\n"),
            "/lab");
        QCOMPARE(
            joined(listOf(errors,
                          [](const Diagnostic& each) {
                              return each.at.file + ":" + std::to_string(each.at.line) + " " +
                                     each.message;
                          }),
                   "; "),
            "main.cu:12 undefined reference to `blur(int)'; a.cu:3 multiple definition of `size'");
    }

    void nvccsOptionsMeanTheSameInEverySpelling() {
        std::mt19937 random(29);
        const auto spelled = [&](const std::string& name, const std::string& longName,
                                 const std::string& value) {
            const std::array<std::vector<std::string>, 4> forms{{{"-" + name, value},
                                                                 {"-" + name + value},
                                                                 {"--" + longName, value},
                                                                 {"--" + longName + "=" + value}}};
            return forms.at(random() % forms.size());
        };
        for (int round = 0; round < 300; ++round) {
            const std::string macro = "N=" + std::to_string(random());
            std::vector parts{spelled("o", "output-file", "a b"),
                              spelled("D", "define-macro", macro),
                              spelled("l", "library", "m"),
                              {"-arch", "sm_80"},
                              {"k.cu"},
                              {"-lineinfo"}};
            std::ranges::shuffle(parts, random);
            std::vector<std::string> words;
            for (const std::vector<std::string>& part : parts) {
                words.insert(words.end(), part.begin(), part.end());
            }
            NvccOptions options(words);
            std::ranges::sort(options.inputs);
            QCOMPARE(options.output, "a b");
            QCOMPARE(joined(options.forBoth, ""), "-D" + macro);
            QCOMPARE(joined(options.inputs, " "), "-lm k.cu");
        }
    }
};

SUITE(programs, ProgramsTest, QCoreApplication)
#include "test_programs.moc"
