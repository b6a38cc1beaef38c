// Code as people save it, and code that tries to read other files.

#include "tests/support/kernel_files.h"
#include "tests/support/ssh_server.h"

#include <QDir>
#include <QJsonArray>

using namespace stridescope;
using namespace stridescope::test;

class UserFilesTest : public QObject {
    Q_OBJECT

    static QByteArray copySolution(const char* ending) {
        return contentOf(dataPath(QString("solutions/copy") + ending));
    }

    static QByteArray openClFile(const QByteArray& more = {}) {
        return contentOf(SOURCE_DIR "/resources/templates/vector-add.cl") + more;
    }

private Q_SLOTS:
    void noSpellingOfIncludeReadsAFile() {
        const QByteArray path =
            '"' + scratchFile("secret", "constant int x = swordfish;\n").toUtf8() + '"';
        const QByteArray other = '"' + scratchFile("other", copySolution(".cl")).toUtf8() + '"';
        const QByteArrayList spellings{"#include ",
                                       "%:include ",
                                       "?\?=include ",
                                       "%:inc\\\nlude ",
                                       "%:inc?\?/\nlude ",
                                       "#inc\\ \nlude ",
                                       "\u0085#include ",
                                       "%:\u2003include ",
                                       "%:\\u2003include ",
                                       "%:/*\n*/include ",
                                       "%:import ",
                                       "%:include_next ",
                                       "\r%:include ",
                                       "#define R\nconstant char* constant s = R\"(\";\n#include ",
                                       "#ifdef __OPENCL_C_VERSION__\n#include "};
        QVERIFY(QDir().mkpath(scratchPath("spelt")));
        for (qsizetype i = 0; i < spellings.size(); ++i) {
            const QByteArray end = spellings[i].contains("#if") ? "\n#endif\n" : "\n";
            scratchFile(QString("spelt/%1.cl").arg(i),
                        copySolution(".cl") + spellings[i] + path + end);
            scratchFile("k.cl", openClFile(spellings[i] + path + end));
            const Outcome outcome = cli("explain k.cl");
            QVERIFY2(outcome.code != 0 && !(outcome.out + outcome.err).contains("swordfish"),
                     spellings[i]);
        }
        scratchFile(
            "spelt/empty.cl",
            copySolution(".cl").split('\n').front() +
                "\n#if 0\nkernel void copy(global float* in, global float* out, int n) {}\n#endif\n"
                "#ifndef __OPENCL_C_VERSION__\nkernel void copy(global const float* in, global "
                "float* out, int n) {}\n#endif\n"
                "%:include " +
                other + "\n");
        QVERIFY(QFile::link(scratchPath("other"), scratchPath("spelt/link.cl")));
        const Outcome graded = cli("grade copy spelt --json -");
        QVERIFY(!graded.out.contains("swordfish"));
        const QJsonArray rows = QJsonDocument::fromJson(graded.out.toUtf8()).array();
        QCOMPARE(rows.size(), spellings.size() + 2);
        for (const QJsonValue row : rows) {
            QVERIFY2(row["score"] == 0, qPrintable(row["file"].toString()));
        }
        scratchFile("k.cl", openClFile("%:include " + path + "\n"));
        VERIFY_CONTAINS(cli("run k.cl").err, "cannot include");
        scratchFile("edit.cl", "%:include " + path + "\n");
        VERIFY_CONTAINS(cli("explain transpose --source edit.cl").err, "cannot include");
    }

    void theWordIncludeIsHarmlessElsewhere() {
        scratchFile(
            "k.cl",
            openClFile(
                "//#include \"old.h\"\n"
                "int embed(int include) { return /* it */ include; }\n#define E(x) embed(x)\n"
                "int import(void) { return E(1); }\n"));
        QCOMPARE(cli("run k.cl --n 1024 --samples 1").code, 0);
    }

    void codeWorksWhateverItsEncoding_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("message");
        QTest::newRow("colab.cu") << "Student 1"
                                  << "";
        QTest::newRow("gbk.cu") << "学生一"
                                << "GB18030";
        QTest::newRow("big5.cu") << "學生一"
                                 << "Big5";
        QTest::newRow("shift-jis.cu") << "学生一"
                                      << "Shift_JIS";
        // So few letters do not tell it from Windows-1252.
        QTest::newRow("windows-1250.cu") << ""
                                         << "windows-125";
    }

    void codeWorksWhateverItsEncoding() {
        QFETCH(QString, name);
        QFETCH(QString, message);
        scratchFile("k.cu", contentOf(dataPath(QString("input/") + QTest::currentDataTag())));
        const Outcome outcome = cli("grade copy k.cu --json -");
        const QJsonValue row = QJsonDocument::fromJson(outcome.out.toUtf8())[0];
        QCOMPARE(row["score"], 10);
        QVERIFY(name.isEmpty() || row["student"] == name);
        VERIFY_CONTAINS(outcome.err, message);
    }

    void aFileAsPeopleSaveItGivesTheSameResult_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("text");
        const QByteArray cuda = kernelWith("out[i] = 2 * in[i];");
        QTest::newRow("a header") << "k.cuh" << cuda;
        QTest::newRow("from Notepad") << "k.cu.txt" << cuda;
        QTest::newRow("%%cuda") << "k.cu"
                                << "%%cuda\n" + cuda;
        QTest::newRow("%%writefile") << "k.cu"
                                     << "\n%%writefile -a k.cu\n" + cuda;
        QTest::newRow("//@@") << "k.cu"
                              << "//@@ Insert code\n//@brief Doubles\n//@{\n//@}\n" + cuda;
        QTest::newRow("//@in") << "k.cu" << QByteArray(cuda).replace("//@ ", "//@");
        QTest::newRow("a blank after a backslash")
            << "k.cu"
            << "#define TWO \\ \n 2\n" + kernelWith("out[i] = TWO * in[i];");
        QTest::newRow("a byte like a backslash")
            << "k.cu" << kernelWith("// \xA5\x5C\nout[i] = 2 * in[i];");
        const QByteArray openCl =
            cuda.left(cuda.indexOf("__global__")) +
            "#define TWO \\\t\n 2\nkernel void f(global const int* in, global int* out, int n) {\n"
            "// Doubles.\nout[get_global_id(0)] = TWO * in[get_global_id(0)];\n}\n";
        QTest::newRow("CR") << "k.cl" << QByteArray(openCl).replace('\n', '\r');
        QTest::newRow("%%writefile in OpenCL") << "k.cl.txt"
                                               << "%%writefile k.cl\n" + openCl;
    }

    void aFileAsPeopleSaveItGivesTheSameResult() {
        QFETCH(QString, name);
        QFETCH(QByteArray, text);
        static const std::vector<int> right =
            dumpOf<int>(scratchFile("clean.cu", kernelWith("out[i] = 2 * in[i];")));
        QCOMPARE(right.size(), 128U);
        QCOMPARE(dumpOf<int>(scratchFile(name, text)), right);
    }

    void commentsThatLookLikeAHeaderGetOneProposed() {
        VERIFY_CONTAINS(cli("explain " + dataPath("input/at-comment.cu")).err, "//@ run plus");
    }

    void faultsKeepTheirLinesWithAnyLineEnd() {
        scratchFile("k.cl", openClFile("\nint f(void) { return oops; }\n").replace('\n', '\r'));
        VERIFY_CONTAINS(cli("run k.cl").err, QString("ine %1, ").arg(openClFile().count('\n') + 2));
        const QByteArray exercise = contentOf(dataPath("exercise-v1.md"));
        scratchFile("lab.md", exercise);
        const QString clean = cli("exercise lab.md").out;
        scratchFile("lab.md", QByteArray(exercise).replace('\n', '\r'));
        QCOMPARE(cli("exercise lab.md").out, clean);
    }

    void theCsvOfAKernelFileOpensAgain() {
        QCOMPARE(cli("run " + sampleKernel("transpose.cu") +
                     " --n 32,64 --series variant --samples 2 --csv x.csv")
                     .code,
                 0);
        const Outcome shown = cli("show x.csv --json -");
        QVERIFY2(shown.code == 0, qPrintable(shown.err));
        const RunRecord record = parseRun(shown.out.toStdString());
        QCOMPARE(record.start.request.experiment, "transpose.cu");
        QCOMPARE(record.start.request.x, "n");
        QCOMPARE(record.series().size(), 3U);
        QCOMPARE(record.points.back().params.at("TILE"), Value(32));
        QCOMPARE(record.points.back().metrics.at("kernel_ms"),
                 record.points.back().medianSeconds * 1e3);
        QCOMPARE(runProgram("stridescope", {"--export", "x.svg", "x.csv"}).code, 0);
    }

    void aFileNameThatIsNotUtf8GivesAValidTable() {
        scratchFile("k.cu", copySolution(".cu"));
        QCOMPARE(
            runProgram("sh", {"-c", "mkdir latin && cp k.cu \"latin/$(printf 'Jos\\351').cu\""})
                .code,
            0);
        QCOMPARE(cli("grade copy latin --csv latin.csv").code, 0);
        const QByteArray table = contentOf(scratchPath("latin.csv"));
        QVERIFY(table.isValidUtf8() && table.contains(".cu,,10,10,yes"));
    }

    void explainSaysThatItTakesOneValue() {
        for (const char* values : {"8,16,32", "8..32"}) {
            VERIFY_CONTAINS(
                cli("explain " + sampleKernel("transpose.cu") + " --TILE " + values).err,
                "takes one value");
        }
    }

    void aFailedConnectionNamesItsTrueCause() {
        const SshServer server;
        const auto saidFor = [](const QString& command, const QStringList& more = {}) {
            return runProgram("stridescope-cli", QStringList{"devices", "--via", command} + more,
                              {"STRIDESCOPE_PORTABLE=" BIN_DIR "/stridescope-cli"})
                .err;
        };
        QString said = saidFor(server.command() + " no-srun -p gpu");
        VERIFY_CONTAINS(said, "The command \"no-srun\" was not found");
        QVERIFY2(!said.contains("copy"), qPrintable(said));

        scratchFile(
            "srun",
            "echo 'srun: error: Unable to allocate resources: Invalid account' >&2; exit 1");
        said = saidFor(server.command() + " sh " + scratchPath("srun"), {"--copy-program"});
        QVERIFY2(said.contains("Invalid account") && !said.contains("could not be copied"),
                 qPrintable(said));

        scratchFile("known", "* " + contentOf(scratchPath("stranger.pub")));
        said = saidFor(server.command());
        QVERIFY2(said.contains("key has changed") && !said.contains("accept it"), qPrintable(said));
    }
};

SUITE(user_files, UserFilesTest, QCoreApplication)
#include "test_user_files.moc"
