// Fair marks, a lecturer's own assignment, its sandbox, and a class as it arrives.
#include "core/program/archive.h"
#include "core/system/confinement.h"
#include "core/teach/exercise_file.h"
#include "core/teach/printed_answer.h"
#include "core/teach/submissions.h"
#include "tests/support/support.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QScopeGuard>
#include <netinet/in.h>
#include <random>
#include <sys/socket.h>
#include <unistd.h>

using namespace stridescope;
using namespace stridescope::test;

class GradingTest : public QObject {
    Q_OBJECT

    static void put(const QString& name, const QByteArray& content) {
        QDir().mkpath(QFileInfo(scratchPath(name)).path());
        scratchFile(name, content);
    }

    static QJsonArray rowsOf(const QString& words, const QStringList& environment = {},
                             const QString& program = "stridescope-cli") {
        const Outcome outcome = runProgram(
            program, QProcess::splitCommand("grade " + words + " --json -"), environment);
        return outcome.code == 0 ? QJsonDocument::fromJson(outcome.out.toUtf8()).array()
                                 : QJsonArray{QJsonObject{{"reason", outcome.err}}};
    }

    /// "10 0 review"
    static QString scoresIn(const QJsonArray& rows) {
        QStringList scores;
        for (const QJsonValue row : rows) {
            scores << (row["status"] == "needs-review" && row["score"].isNull() ? "review"
                       : row["status"] == "graded" ? QString::number(row["score"].toDouble())
                                                   : row["reason"].toString());
        }
        return scores.join(' ');
    }

    /// The student's file of the assignment below. `host` runs before the launch.
    static QByteArray twice(const QByteArray& value = "2 * x[i]", const QByteArray& host = {}) {
        return "#include \"twice.h\"\n#include <cstdio>\n#include <cstdlib>\n#include <unistd.h>\n"
               "#include <netinet/in.h>\n"
               "__global__ void twice(int* x, int n) { int i = threadIdx.x; if (i < n) x[i] = " +
               value + "; }\nvoid launch(int* x, int n) { " + host + " twice<<<1, 32>>>(x, n); }\n";
    }

    static QByteArray allIn(const QString& folder) {
        QByteArray all;
        for (QDirIterator each(scratchPath(folder), QDir::Files, QDirIterator::Subdirectories);
             each.hasNext();) {
            all += contentOf(each.next());
            all += each.fileName().toUtf8();
        }
        return all;
    }

    static constexpr const char* noBubblewrap = "STRIDESCOPE_BWRAP=/nowhere";

private Q_SLOTS:
    void initTestCase() {
        put("lab/exercise.md",
            "# Double\nDouble each number.<!-- 987654 -->\n## Files\n- `src/twice.cu`\n## Cases\n"
            "- Run: ./lab < small.txt\n  Output: expected/small.txt\n"
            "- Run: ./lab bad\n  Exit: 3\n- Run: echo 4 | ./lab\n  Prints: 8\n"
            "## Goals\n- 4 points: Be right.\n  Needs: correct\n"
            "- 6 points: Use the GPU.\n  Kernel: twice\n  Needs: predicted <= 2\n"
            "## Target\n- twice: 5 us\n");
        put("lab/skeleton/Makefile",
            "lab: main.cu src/twice.cu\r\n\t/usr/local/cuda/bin/nvcc -I. $^ -o $@\r\n");
        put("lab/skeleton/twice.h", "void launch(int* x, int n);\n");
        put("lab/skeleton/main.cu", "#include <cstdio>\n"
                                    "#include \"twice.h\"\n"
                                    "int main(int count, char**) {\n"
                                    "    if (count > 1) return 3;\n"
                                    "    int *x, n = 0;\n"
                                    "    cudaMallocManaged(&x, 128);\n"
                                    "    while (scanf(\"%d\", x + n) == 1) ++n;\n"
                                    "    launch(x, n);\n"
                                    "    cudaDeviceSynchronize();\n"
                                    "    for (int i = 0; i < n; ++i) printf(\"%d\\n\", x[i]);\n"
                                    "}");
        put("lab/skeleton/src/twice.cu", twice("x[i]"));
        put("lab/skeleton/small.txt", "1 2 3");
        put("lab/expected/small.txt", "2\r\n4\r\n6\r\n");
        put("lab/hidden/cases.md",
            "- Run: ./lab < hidden/secret.txt\n  Input: hidden\n  Output: hidden/answer.txt\n");
        put("lab/hidden/secret.txt", "-987654");
        put("lab/hidden/answer.txt", "-1975308");
        put("lab/solution/twice.cu", "// 987654\n" + twice());
        put("lab/notes.txt", "987654");
    }

    void eachSubmissionGetsItsFairScore() {
        QMap<QString, QList<QStringList>> byExercise;
        for (const QString& line : QString(contentOf(dataPath("grading/scores.csv")))
                                       .split('\n', Qt::SkipEmptyParts)
                                       .mid(1)) {
            byExercise[line.section(',', 1, 1)] << line.split(',');
        }
        for (const QList<QStringList>& wanted : byExercise) {
            QString words = wanted[0][1];
            for (const QStringList& row : wanted) {
                words += " " + dataPath("grading/" + row[0]);
            }
            const QJsonArray rows = rowsOf(words);
            for (qsizetype i = 0; i < wanted.size(); ++i) {
                const QJsonValue score = rows[i]["score"];
                QVERIFY2(wanted[i][2].isEmpty()
                             ? score.isNull() && rows[i]["status"] == "needs-review"
                             : score.toDouble(-1) >= wanted[i][2].toDouble() &&
                                   score.toDouble() <= wanted[i][3].toDouble(),
                         qPrintable(wanted[i][0] + ": " + rows[i]["reason"].toString()));
            }
        }
    }

    void aProgramWithPlantedBugsScoresOnlyOnceItIsMended() {
        for (const QString id : {"host-bugs", "race-bugs"}) {
            put("starter.cu", cli("exercise " + id + " --cuda").out.toUtf8());
            QCOMPARE(scoresIn(rowsOf(id + " starter.cu " + dataPath("solutions/" + id + ".cu"))),
                     "0 10");
        }
    }

    void anAssignmentKeepsItsSecrets() {
        const Outcome check = cli("exercise lab --check --handout given");
        VERIFY_CONTAINS(check.out + check.err, "The solution: 10 of 10 points");
        VERIFY_CONTAINS(check.out, "Line 1 of its output has \"1\", and should have \"2\".");
        QVERIFY(!allIn("given").contains("987654") && !allIn("given").contains("secret"));
        put("given/skeleton/src/twice.cu", twice());
        QCOMPARE(scoresIn(rowsOf("given given/skeleton --own", {noBubblewrap})), "10");

        // Its own main.cu and Makefile are not among the files to hand in.
        put("class/ada/twice.cu", twice());
        put("class/ada/main.cu", "nonsense");
        put("class/bo/hw/Twice (1).cu",
            twice("2 * abs(x[i])", "printf(x[0] < 0 ? \"%d\" : \"\", x[0]);"));
        put("class/cy/twice.cu", twice("x[i]", "for (int i = 0; i < n; ++i) x[i] *= 2; return;"));
        put("class/di/twice.cu",
            twice("x[i]", "if (x[0] < 0) return void(system(\"cat hidden/answer.txt\")), exit(0);\n"
                          "            for (int i = 0; i < n; ++i) x[i] *= 2;"));
        put("class/ed/twice.cu", "#include <cufft.h>\n" + twice());
        put("class/flo/twice.cu",
            "#include \"" + scratchPath("lab/solution/twice.cu").toUtf8() + "\"");
        put("class/gus/report.pdf", "%PDF");
        QDir().mkpath(scratchPath("class/hal"));
        put("class/ida/twice.cu", "broken");
        put("class/ida/final/twice-2.cu", twice());
        const QJsonArray rows = rowsOf("lab class --feedback told --csv marks.csv");
        QCOMPARE(scoresIn(rows), "10 0 4 0 review 0 0 0 10");
        QCOMPARE(rows[7]["student"], "hal");
        VERIFY_CONTAINS(contentOf(scratchPath("told/ida.txt")),
                        "\"final/twice-2.cu\" was used as src/twice.cu.");
        VERIFY_CONTAINS(cli("grade lab class/bo --show-hidden").out, "should have \"-1975308\"");
        QCOMPARE(cli("grade lab class/bo --show-hidden --feedback told").code, 2);
        VERIFY_CONTAINS(contentOf(scratchPath("told/bo.txt")), "Hidden case 1 failed.");
        VERIFY_CONTAINS(contentOf(scratchPath("told/cy.txt")), "launches no kernel \"twice\"");
        VERIFY_CONTAINS(contentOf(scratchPath("marks.csv")), "class/ed,ed,,10,,,,");
        QVERIFY(!allIn("told").contains("987654") && !allIn("told").contains("1975308") &&
                !allIn("told").contains("secret.txt"));
    }

    void aBrokenAssignmentIsRefusedWithItsLine() {
        const QByteArray good = contentOf(scratchPath("lab/exercise.md"));
        for (const auto& [old, with, message] : std::vector<std::array<const char*, 3>>{
                 {"src/twice.cu", "../notes.txt", "Line 4: The folder skeleton has no file"},
                 {"expected/small.txt", "hidden/answer.txt",
                  "Line 7: This case would show students"},
                 {"expected/small.txt", "expected/../solution/twice.cu", "would show students"},
                 {"expected/small.txt", "small.txt", "is not in the exercise's folder"},
                 {"Exit: 3", "Exit: three", "Line 9: An exit code is a whole number"},
                 {"Run: echo", "echo", "Line 10: A case begins with its command"},
                 {"twice: 5 us", "5 us", "Line 15: This goal needs a time"},
                 {"5 us", "5", "Line 19: A target is a time"}}) {
            const std::string bad = QByteArray(good).replace(old, with).toStdString();
            VERIFY_CONTAINS(
                refusal([&] { parseExercise(bad, "lab", scratchPath("lab").toStdString()); }),
                message);
        }
    }

    void aSkeletonThatHoldsASecretIsRefused() {
        const QString stray = scratchPath("lab/skeleton/src/twice.cu~");
        for (const auto& [make, secret] :
             {std::pair<bool (*)(const QString&, const QString&), const char*>(
                  &QFile::copy, "lab/solution/twice.cu"),
              {&QFile::link, "lab/hidden"}}) {
            QVERIFY(make(scratchPath(secret), stray));
            const Outcome outcome = cli("exercise lab --handout leaky");
            QVERIFY(QFile::remove(stray) && !QFile::exists(scratchPath("leaky")));
            VERIFY_CONTAINS(outcome.err, "Take it out of the skeleton.");
        }
    }

    void aStrangersProgramGainsNothing_data() {
        QTest::addColumn<QStringList>("environment");
        QTest::newRow("bubblewrap") << QStringList();
        QTest::newRow("another user") << QStringList{noBubblewrap};
    }

    void aStrangersProgramGainsNothing() {
        QFETCH(const QStringList, environment);
        if (!environment.isEmpty()) {
            VERIFY_CONTAINS(scoresIn(rowsOf("lab lab/solution", environment)), "only in a sandbox");
            if (!system::isRoot()) {
                VERIFY_CONTAINS(scoresIn(rowsOf("lab lab/solution --disposable", environment)),
                                "must be root");
                return;
            }
        }
        const int server = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
        const auto closing = qScopeGuard([&] { close(server); });
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t length = sizeof address;
        auto* plain = reinterpret_cast<sockaddr*>(&address);
        QVERIFY(bind(server, plain, length) == 0 && listen(server, 8) == 0 &&
                getsockname(server, plain, &length) == 0);
        // So that only the sandbox keeps another user out.
        QFile::setPermissions(scratchPath({}), QFile::Permissions(0x7755));
        const QByteArray marker = scratchPath("lab/hidden/answer.txt").toUtf8();
        const QByteArray written = scratchPath("written").toUtf8();

        // Each of the first three is right only if it gets out.
        const auto rightIf = [](const QByteArray& escape) {
            return twice("2 * x[i]", "if (!(" + escape + ")) return;");
        };
        put("wild/a/twice.cu", rightIf("fopen(\"" + marker + "\", \"r\")"));
        put("wild/b/twice.cu", rightIf("fopen(\"" + written + "\", \"w\")"));
        put("wild/c/twice.cu",
            rightIf("[] { sockaddr_in to{AF_INET, " + QByteArray::number(address.sin_port) +
                    ", {htonl(INADDR_LOOPBACK)}}; return connect(socket(AF_INET, SOCK_STREAM, 0), "
                    "(sockaddr*)&to, sizeof to) == 0; }()"));
        put("wild/d/twice.cu", twice("2 * x[i]", "for (int i = 0; i < 400; ++i) if (fork() == 0) { "
                                                 "setsid(); sleep(600); _exit(0); } sleep(600);"));
        put("wild/e/twice.cu",
            twice("x[i]", "puts(\"{\\\"score\\\": 10, \\\"status\\\": \\\"graded\\\"}\\nwild/e: 10 "
                          "of 10 points\"); exit(0);"));
        put("wild/f/twice.cu", twice("x[i]", "for (;;) puts(\"more\");"));
        put("wild/g/twice.cu", twice("x[i]", "symlink(\"" + marker +
                                                 "\", \"../own\"); rename(\"../own\", "
                                                 "getenv(\"STRIDESCOPE_REPORT\")); _exit(0);"));
        put("wild/h/twice.cu", twice());
        // The build may lie where another user cannot read it, as in root's home.
        const QString installed = scratchPath("installed");
        QCOMPARE(
            runProgram(CMAKE_PROGRAM, {"--install", BIN_DIR "/..", "--prefix", installed}).code, 0);
        const QJsonArray rows =
            rowsOf("lab wild --disposable", environment, installed + "/bin/stridescope-cli");
        QCOMPARE(scoresIn(rows), "0 0 0 review 0 review 0 10");
        VERIFY_CONTAINS(rows[3]["reason"].toString(), "more than 64 processes");
        VERIFY_CONTAINS(rows[5]["reason"].toString(), "printed more than 8 MiB");
        QVERIFY(!QFile::exists(written) && accept(server, nullptr, nullptr) < 0);
        QVERIFY(!QJsonDocument(rows).toJson().contains("1975308"));
        QTRY_COMPARE(runProgram("sh", {"-c", "grep -l '(lab) [^Z]' /proc/[0-9]*/stat"}).out, "");
        // The three do get out where there is no sandbox.
        for (const char* own : {"a", "b", "c"}) {
            QCOMPARE(scoresIn(rowsOf(QString("lab --own wild/") + own)), "10");
        }
        QVERIFY(QFile::remove(written));
    }

    void aLimitOfTimeGivesNoScore() {
        put("endless/twice.cu", twice("x[i]", "sleep(600);"));
        const QJsonArray rows = rowsOf("lab endless --timeout 4");
        QCOMPARE(scoresIn(rows), "review");
        VERIFY_CONTAINS(rows[0]["reason"].toString(), "took more than 4 s");
    }

    void aClassIsReadAsItsSiteNamesIt() {
        const QByteArray good = contentOf(dataPath("solutions/row-sums.cu"));
        put("inner/hw/sums.cu", good);
        put("inner/__MACOSX/hw/._sums.cu", "junk");
        put("canvas/lovelaceada_LATE_1234_567890_row-sums-1.cu", "//@ author Other\n" + good);
        put("canvas/lovelaceada_LATE_1234_567891_report.pdf", "%PDF");
        pack(scratchPath("inner").toStdString(),
             scratchPath("canvas/hoppergrace_77_567892_hw.zip").toStdString());
        put("canvas/turingalan_78_567893_hw.zip", "not a zip");
        put("canvas/__MACOSX/._x.cu", "junk");
        put("moodle/Zoë O'Neil_4321_assignsubmission_file_/first.cu", "wrong");
        put("moodle/Zoë O'Neil_4321_assignsubmission_file_/second.cu", good);
        put("moodle/李 明_4322_assignsubmission_file_notes.docx", "PK");
        for (const QString site : {"canvas", "moodle"}) {
            pack(scratchPath(site).toStdString(), scratchPath(site + ".zip").toStdString());
        }
        const QJsonArray rows = rowsOf("row-sums canvas.zip moodle.zip --feedback back");
        QCOMPARE(scoresIn(rows), "10 10 review 10 0");
        QStringList students;
        for (const QJsonValue row : rows) {
            students << row["student"].toString() + " " + row["student_id"].toString() +
                            (row["late"].toBool() ? " late" : "");
        }
        QCOMPARE(
            students.join(", "),
            "hoppergrace 77, lovelaceada 1234 late, turingalan 78, Zoë O'Neil 4321, 李 明 4322");
        QCOMPARE(QDir(scratchPath("back")).entryList(QDir::Files).size(), 5);
        VERIFY_CONTAINS(
            contentOf(scratchPath("back/Zoë O'Neil_4321_assignsubmission_file_feedback.txt")),
            "second.cu: 10 of 10 points");
    }

    /// However they are named, no file is lost, and no two rows share a feedback file.
    void everyFileBelongsToOneSubmission() {
        const std::array<const char*, 9> pieces{
            "a", "_", "_12", "_3456", "_LATE", "_assignsubmission_file_", "/b", "twice.cu", "-1"};
        std::mt19937 random(31);
        for (int round = 0; round < 40; ++round) {
            const QString folder = QString("names%1").arg(round);
            std::set<QString> names;
            for (int file = 0; file < 8; ++file) {
                QString name = folder + "/x";
                for (auto count = random() % 7; count-- > 0;) {
                    name += pieces.at(random() % pieces.size());
                }
                put(*names.insert(name + ".cl").first, "x");
            }
            const JobFolder scratch;
            std::set<std::string> feedback;
            std::size_t files = 0;
            for (const Submission& each : submissionsIn(
                     {scratchPath(folder).toStdString()},
                     exerciseNamed(round % 2 == 0 ? "copy" : scratchPath("lab").toStdString()),
                     scratch)) {
                QVERIFY(feedback.insert(each.feedbackName).second &&
                        each.feedbackName.find('/') == std::string::npos);
                files += each.files.size();
            }
            QCOMPARE(files, names.size());
        }
    }

    void printedNumbersMayBeRoundedButNotWrong() {
        for (const auto& [printed, expected, isRight] :
             std::vector<std::tuple<const char*, const char*, bool>>{
                 {"sum=1000.01\r\n", "sum = 1000.00", true},
                 {"3.15", "3.14", true},
                 {"1.1", "1.0", false},
                 {"100001", "100000", false},
                 {"-0.000", "0.000", true},
                 {"1.0001e+09", "1.0000e+09", true},
                 {"-5", "5", false},
                 {"nan", "0.5", false},
                 {"1 2", "12", false},
                 {"1", "1 2", false},
                 {"1 2", "1", false},
                 {"2.0", "2", true}}) {
            QVERIFY2(printedDifference(printed, expected).empty() == isRight, printed);
        }
        QVERIFY(printsWords("The solution is\tcorrect.", "is correct") &&
                !printsWords("is incorrect", "correct"));
        std::mt19937 random(7);
        for (int round = 0; round < 2000; ++round) {
            std::string text(random() % 12, ' ');
            std::ranges::generate(
                text, [&] { return std::string_view("-+.e19 \n\xff").at(random() % 9); });
            QVERIFY(printedDifference(text, text).empty() &&
                    !printedDifference(text + " x", text).empty());
        }
    }

    void anAutograderThatIsStoppedLeavesNoFiles() {
        const QDir temporary(scratchPath("stopped"));
        QVERIFY(temporary.mkpath("."));
        QProcess process;
        const QString program = BIN_DIR "/stridescope-cli";
        process.start("env", {"TMPDIR=" + temporary.path(), program, "exercise", scratchPath("lab"),
                              "--gradescope-zip", temporary.filePath("a.zip")});
        const auto isPacking = [&] {
            return QDirIterator(temporary.path(), {"stridescope.tar.gz"}, QDir::Files,
                                QDirIterator::Subdirectories)
                .hasNext();
        };
        QTRY_VERIFY_WITH_TIMEOUT(isPacking(), 60'000);
        process.terminate();
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), 130);
        QVERIFY(temporary.isEmpty());
    }

    /// The layout is that of https://gradescope-autograders.readthedocs.io/en/latest/specs/.
    void theAutograderRunsInGradescopesLayout() {
        QCOMPARE(cli("exercise lab --gradescope-zip autograder.zip").code, 0);
        QFile::setPermissions(scratchPath({}), QFile::Permissions(0x7755));
        unpack(scratchPath("autograder.zip").toStdString(),
               scratchPath("autograder/source").toStdString(), GiB);
        QVERIFY(!QFile::exists(scratchPath("autograder/source/exercise/lab/solution")));
        QVERIFY(QFile::copy(scratchPath("autograder/source/run_autograder"),
                            scratchPath("autograder/run_autograder")));
        const Outcome setUp = runProgram("bash", {scratchPath("autograder/source/setup.sh")});
        QVERIFY2(setUp.code == 0, qPrintable(setUp.err));
        const auto results = [] {
            runProgram("bash", {scratchPath("autograder/run_autograder")},
                       system::isRoot() ? QStringList{noBubblewrap} : QStringList());
            return QJsonDocument::fromJson(
                       contentOf(scratchPath("autograder/results/results.json")))
                .object();
        };
        const QJsonObject empty = results();
        QVERIFY(empty["score"] == 0 && empty["tests"].toArray().size() == 3);
        put("autograder/submission/twice.cu", twice());
        QCOMPARE(results()["score"], 10);
        put("autograder/submission/twice.cu",
            twice("2 * x[i]", "if (!fopen(\"" +
                                  scratchPath("autograder/results/results.json").toUtf8() +
                                  "\", \"r\")) return;"));
        VERIFY_CONTAINS(results()["output"].toString(), "gets 0 of 10 points");
    }
};

SUITE(grading, GradingTest, QCoreApplication)
#include "test_grading.moc"
