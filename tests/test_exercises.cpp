// Exercises: their files, the check of a solution, and the grading of a class.
#include "core/execute/child_executor.h"
#include "core/language/contents.h"
#include "core/teach/exercise_file.h"
#include "core/teach/grade.h"
#include "core/teach/kernel_examiner.h"
#include "tests/support/support.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QXmlStreamReader>
#include <random>

using namespace stridescope;
using namespace stridescope::test;

namespace {

QByteArray solutionText(const QString& name) {
    return contentOf(dataPath("solutions/" + name));
}

/// What each exercise's task says, for one element of its output.
double hostAnswer(const std::string& id, const Params& params,
                  const std::function<double(std::size_t, std::int64_t)>& in, std::int64_t i) {
    const auto size = [&](const char* key) { return *numberIn(params.at(key)); };
    const auto sum = [](std::int64_t count, const std::function<double(std::int64_t)>& term) {
        double total = 0;
        for (std::int64_t k = 0; k < count; ++k) {
            total += term(k);
        }
        return total;
    };
    const std::map<std::string, std::function<double()>> answers{
        {"copy", [&] { return in(0, i); }},
        {"matrix-add", [&] { return in(0, i) + in(1, i); }},
        {"row-sums",
         [&] { return sum(size("cols"), [&](auto k) { return in(0, i * size("cols") + k); }); }},
        {"transpose", [&] { return in(0, i % size("rows") * size("cols") + i / size("rows")); }},
        {"padding", [&] { return sum(i % 32 + 1, [&](auto k) { return in(0, i - k); }); }},
        {"layout", [&] { return in(0, i % 8 * size("n") + i / 8); }},
        {"reduction", [&] { return sum(size("n"), [&](auto k) { return in(0, k); }); }},
        {"histogram",
         [&] {
             return sum(size("n"), [&](auto k) { return std::llround(in(0, k)) == i ? 1 : 0; });
         }},
        {"stencil", [&] { return sum(17, [&](auto k) { return in(0, i + k); }); }},
        {"occupancy", [&] { return in(0, i ^ 63); }},
        {"scan", [&] { return sum(i + 1, [&](auto k) { return in(0, k); }); }},
        {"divergence",
         [&] {
             auto x = static_cast<std::uint32_t>(in(0, i));
             for (int round = 0; round < 128; ++round) {
                 x = std::array{(x ^ (x >> 7)) * 5 + 1, x * 69069 + (x >> 9),
                                (x + (x >> 11)) * 9 + 7, (x * 33) ^ (x >> 13)}
                         .at(i % 4);
             }
             return static_cast<double>(x);
         }},
        {"matmul", [&] {
             return sum(size("k"), [&](auto k) {
                 return in(0, i / size("n") * size("k") + k) * in(1, k * size("n") + i % size("n"));
             });
         }}};
    return answers.at(id)();
}

QJsonValue jsonIn(const QString& name) {
    const QJsonDocument document = QJsonDocument::fromJson(contentOf(scratchPath(name)));
    return document.isArray() ? QJsonValue(document.array()) : document.object();
}

} // namespace

class ExercisesTest : public QObject {
    Q_OBJECT

    /// One examiner for each exercise, so that the reference runs once at the full size.
    Grade gradeOf(const Exercise& exercise, Language language, const QByteArray& text) {
        if (!m_examiner || m_exercise.id != exercise.id) {
            m_exercise = exercise;
            m_examiner.emplace(m_exercise);
        }
        return stridescope::gradeOf(
            exercise, m_examiner->examine(
                          {std::string("solution") + endingOf(language), text.toStdString()}));
    }

    Exercise m_exercise;
    std::optional<KernelExaminer> m_examiner;

    static QByteArray changed(QByteArray text, const QByteArray& old, const QByteArray& with) {
        if (!text.contains(old)) {
            qFatal("the text has no %s", old.constData());
        }
        return text.replace(text.indexOf(old), old.size(), with);
    }

private Q_SLOTS:
    void initTestCase() { scratchPath({}); }

    void theStarterIsCorrectAndMissesEveryGoalThatASolutionMeets_data() {
        QTest::addColumn<QString>("id");
        QCOMPARE(builtInExercises().size(), 15U);
        for (const Exercise& exercise : builtInExercises()) {
            if (!exercise.program) {
                QTest::newRow(exercise.id.c_str()) << exercise.id.c_str();
            }
        }
    }

    void theStarterIsCorrectAndMissesEveryGoalThatASolutionMeets() {
        QFETCH(const QString, id);
        const Exercise exercise = exerciseNamed(id.toStdString());
        for (const Language language : {Language::Cuda, Language::OpenCl}) {
            QCOMPARE(exercise.starter(language).language(), language);
            const Grade starter =
                gradeOf(exercise, language, starterFile(exercise, language, true).c_str());
            QVERIFY2(starter.tests.front().passed, starter.reason().c_str());
            QCOMPARE(starter.score(), 0.0);
            QVERIFY(std::ranges::none_of(starter.tests.begin() + 1, starter.tests.end(),
                                         [](const GradedTest& goal) { return goal.hint.empty(); }));
            const Grade solved = gradeOf(exercise, language, solutionText(id + endingOf(language)));
            QVERIFY2(solved.score() == 10, solved.reason().c_str());
            VERIFY_CONTAINS(solved.tests.front().output.c_str(), "which is the full size");
        }

        // The starter is the reference, so only the host can say that it does what the task says.
        const std::string starter = starterFile(exercise, Language::Cuda, true);
        const Params& params = exercise.cases.at(1);
        QString command =
            "run " + scratchFile("starter.cu", starter.c_str()) + " --samples 1 --dump out.bin";
        for (const auto& [key, value] : params) {
            command += QString::fromStdString(" --" + key + " " + plainText(value));
        }
        QCOMPARE(cli(command).code, 0);
        const Header header = parseHeader(starter);
        const FilePoint point = filePointOf(header, withDefaults(header, params));
        const auto in = [&](std::size_t buffer, std::int64_t index) {
            std::array<std::byte, 4> value{};
            Content::initial(point, buffer, inputKey(1)).write(index, value);
            return header.buffers[buffer].type.load(value.data());
        };
        const PlannedBuffer& output =
            *std::ranges::find_if(point.buffers, &BufferLine::isChecked, &PlannedBuffer::line);
        const QByteArray out = contentOf(scratchPath("out.bin"));
        QCOMPARE(out.size(), output.bytes());
        for (std::int64_t i = 0; i < output.count; ++i) {
            const auto* value = reinterpret_cast<const std::byte*>(out.constData()) + 4 * i;
            QCOMPARE(output.line->type.load(value), hostAnswer(exercise.id, params, in, i));
        }
    }

    void aWrongSolutionScoresNothingAndIsToldWhy_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("old");
        QTest::addColumn<QByteArray>("with");
        QTest::addColumn<QString>("reason");
        const auto row = [](const char* name, const char* file, const char* old, const char* with,
                            const char* reason) {
            QTest::newRow(name) << file << QByteArray(old) << QByteArray(with) << reason;
        };
        const char* first = "    int left";
        row("does nothing", "transpose.cu", first, "    return; int left",
            "The case rows = 1, cols = 1 failed. out[0] was not written");
        row("only the visible size", "transpose.cl", first,
            "    if (rows != 4096) return; int left", "was not written");
        row("only the size of the goals", "transpose.cu", first,
            "    if (rows != 64) return; int left", "was not written");
        row("only whole tiles", "transpose.cu", "(rows + 31) / 32", "max(rows / 32, 1)",
            "The case rows = 33, cols = 47 failed. out[32] (row 0, column 32) was not written");
        row("no barrier", "transpose.cu", "__syncthreads();", "", "race condition");
        row("no barrier in OpenCL", "transpose.cl", "barrier(CLK_LOCAL_MEM_FENCE);", "",
            "race condition");
        row("no guard", "transpose.cl", "if (left + y < cols && top + x < rows)", "",
            "of out, which has only the element 0.");
        row("one past the end", "copy.cu", "if (i < n) out[i] = in[i];",
            "if (i <= n) out[i] = in[min(i, n - 1)];",
            "Line 6: The work-item with threadIdx 1 of blockIdx 0 writes element 1 of out");
        row("no atomic", "reduction.cu", "atomicAdd(total, sums[0])", "*total += sums[0]",
            "race condition");
        row("volatile for an atomic", "reduction.cu", "atomicAdd(total, sums[0])",
            "*(volatile unsigned*)total += sums[0]", "race condition");
        row("a fence for an atomic", "reduction.cu", "atomicAdd(total, sums[0]);",
            "{ __threadfence(); *total += sums[0]; }", "race condition");
        row("changes its input", "copy.cl", "out[i] = in[i];",
            "{ out[i] = in[i]; ((global float*)in)[i] = 9; }", "an input and must not change");
        row("its own smaller output", "copy.cu",
            "__global__ void copy(const float* in, float* out, int n) {",
            "//@ param n = 1 in 1..1\n//@ out out: float[1]\n__global__ void copy(const float* in, "
            "float* out, int n) { n = 1;",
            "The case n = 1000 failed");
        row("its own input", "copy.cu", "//@ run", "//@ in answer: float[n] = random(i)\n//@ run",
            "Line 1: A solution must use the exercise's data");
        row("its own random numbers", "reduction.cu", "//@ run", "//@ let random(x) = 0\n//@ run",
            "must use the exercise's data");
        row("too much local memory", "transpose.cu", "tile[32][33]", "tile[32][1025]",
            "131,200 bytes of local memory");
        row("a fault in its run line", "copy.cu", "(in, out, n)", "(in, out)",
            "Line 1: copy takes 3 arguments");
        row("a syntax error", "copy.cl", "in[i];", "in[j];",
            "Line 6: use of undeclared identifier 'j'");
    }

    void aWrongSolutionScoresNothingAndIsToldWhy() {
        QFETCH(const QString, file);
        QFETCH(const QByteArray, old);
        QFETCH(const QByteArray, with);
        QFETCH(const QString, reason);
        const Grade grade =
            gradeOf(exerciseNamed(file.chopped(3).toStdString()), *languageOf(file.toStdString()),
                    changed(solutionText(file), old, with));
        VERIFY_CONTAINS(grade.reason().c_str(), reason);
        QVERIFY(grade.score() == 0 && grade.maxScore() == 10 && !grade.tests.front().passed);
    }

    void wasteCannotBeHiddenFromAGoal() {
        const Exercise exercise = exerciseNamed("transpose");
        const QByteArray gather =
            "//@ run mine: gather<<<(rows * cols + 255) / 256, 256>>>(in, out, rows, cols)\n"
            "float load(global const float* in, int i) { return in[i]; }\n"
            "kernel void gather(global const float* in, global float* out, int rows, int cols) {\n"
            "    int i = get_global_id(0);\n"
            "    if (i < rows * cols) out[i] = load(in, i % rows * cols + i / rows);\n}\n";
        for (const auto& [old, with, ratio] :
             {std::tuple("load", "load", "4.5"), std::tuple("load", "ss_quiet_load", "4.5"),
              std::tuple("global const", "constant", "4.5"),
              // Each write of four work-items is ideal by itself.
              std::tuple("(rows * cols + 255) / 256, 256", "(rows * cols + 3) / 4, 4", "5")}) {
            const Grade grade =
                gradeOf(exercise, Language::OpenCl, QByteArray(gather).replace(old, with));
            VERIFY_CONTAINS(grade.reason().c_str(), QString("has %1 times the ideal").arg(ratio));
            QVERIFY(grade.tests.front().passed && grade.score() == 0);
        }
    }

    void aSolutionMayHaveItsOwnLaunchesAndScratchBuffers() {
        const Exercise exercise = exerciseNamed("transpose");
        const Grade unpadded =
            gradeOf(exercise, Language::Cuda,
                    "//@ param PAD = 0 in 0,1\n//@ run old: gone<<<1, 1>>>()\n" +
                        changed(solutionText("transpose.cu"), "[33]", "[32 + PAD]"));
        QCOMPARE(unpadded.score(), 6.0);
        VERIFY_CONTAINS(unpadded.reason().c_str(),
                        "16,252,928 bank conflicts, and the goal is none.");
        const Grade twice =
            gradeOf(exerciseNamed("copy"), Language::Cuda,
                    "//@ scratch half: float[n]\n" +
                        changed(solutionText("copy.cu"), "(in, out, n)",
                                "(in, half, n); copy<<<(n + 4095) / 4096, 256>>>(half, out, n)"));
        VERIFY_CONTAINS(twice.reason().c_str(), "has 2 times the ideal number of sectors");
    }

    void aLaterLaunchIsJudgedOnItsRealData() {
        const Grade grade = gradeOf(exerciseNamed("copy"), Language::Cuda,
                                    changed(solutionText("copy.cu"), "(in, out, n)",
                                            "(in, out, n); check<<<1, 1>>>(in, out, n)") +
                                        "__global__ void check(float* in, float* out, int n) { if "
                                        "(out[n / 3] != in[n / 3]) __trap(); }\n");
        QVERIFY2(grade.score() == 10, grade.reason().c_str());
    }

    void theDataIsNewForEachTextAndEachSalt() {
        const Exercise exercise = exerciseNamed("reduction");
        const std::string idle =
            changed(solutionText("reduction.cu"), "t == 0", "t < 0").toStdString();
        const auto faultOf = [&](const std::string& text, std::int64_t salt) {
            return KernelExaminer(exercise, salt).examine({"k.cu", text}).fault;
        };
        VERIFY_CONTAINS(faultOf(idle, 0).c_str(), "total[0] is 0, and should be");
        QCOMPARE(faultOf(idle, 0), faultOf(withAuthor(idle, "Ada"), 0));
        QVERIFY(faultOf(idle, 0) != faultOf(idle, 1) &&
                faultOf(idle, 0) != faultOf(idle + "\n", 0));
    }

    void aBrokenExerciseIsRefusedWithItsLine() {
        const QByteArray good = contentOf(dataPath("exercise-v1.md"));
        QCOMPARE(parseExercise(good.toStdString(), "mine.md").maxScore(), 7.5);
        for (const auto& [old, with, message] : std::vector<std::array<const char*, 3>>{
                 {"# Scale", "Scale", "Line 1: An exercise begins with its title"},
                 {"## Cases", "## Tests", "Line 5: \"## Tests\" is not one of the sections"},
                 {"- n = 33", "- m = 33", "Line 7: The starter has no param line for \"m\""},
                 {"- n = 33", "- n = 0", "Line 7: "},
                 {"2 points:", "two points:", "Line 12: A goal begins with its points"},
                 {"Needs: correct", "", "Line 12: This goal has no line that says what it needs"},
                 {"sectors <= 1.1", "sector <= 1.1",
                  "Line 15: \"sector <= 1.1\" does not begin with one of"},
                 {"sectors <= 1.1", "sectors >= 1.1",
                  "Line 15: Write this as \"sectors <= NUMBER\""},
                 {"```cuda", "```c", "Line 23: Begin the code with"},
                 {"float[n]", "float[m]", "Line 25: "}}) {
            const std::string bad = changed(good, old, with).toStdString();
            VERIFY_CONTAINS(refusal([&] { parseExercise(bad, "mine.md"); }), message);
        }
        QCOMPARE(parseExercise(QString(good).replace(' ', QChar::Nbsp).toStdString(), "web.md")
                     .maxScore(),
                 7.5);
        for (const auto& [old, with, message] : std::vector<std::array<const char*, 3>>{
                 {"(x, n)", "(x)", "Line 26: scale takes 2 arguments"},
                 {"x[i] *= 2", "y[i] *= 2", "Line 30: use of undeclared"},
                 {"x[i] *= 2", "x[0] += 2", "Line 30: There is a race"}}) {
            scratchFile("faulty.md", changed(good, old, with));
            const Outcome outcome = cli("exercise faulty.md --check");
            QCOMPARE(outcome.code, 2);
            VERIFY_CONTAINS(outcome.err, "must pass its own cases");
            VERIFY_CONTAINS(outcome.err, message);
        }
    }

    void anyChangeToAnExerciseIsReadOrRefused() {
        const std::string good = contentOf(dataPath("exercise-v1.md")).toStdString();
        const std::array<std::string, 10> pieces{"\n", "- ", "## ", "```", "//@ ",
                                                 "=",  ";",  ":",   "\\",  ""};
        std::mt19937 random(17);
        int accepted = 0;
        for (int round = 0; round < 1000; ++round) {
            std::string text = good;
            text.replace(random() % text.size(), random() % 6, pieces.at(random() % pieces.size()));
            refusal([&] {
                const Exercise exercise = parseExercise(text, "mine.md");
                // Whatever a starter holds, its code keeps its lines and its data is the
                // exercise's.
                const std::string starter = starterFile(exercise, Language::Cuda, true);
                const GradedSource graded(exercise, {"k.cu", starter});
                const int lines = static_cast<int>(std::ranges::count(starter, '\n'));
                QCOMPARE(graded.origin(lines), lines);
                QCOMPARE(dataStatements(graded.source().text(), {"n"}),
                         dataStatements(exercise.reference.text(), {"n"}));
                ++accepted;
            });
        }
        QVERIFY(accepted > 100 && accepted < 900);
    }

    void aNameStaysOnItsLine() {
        for (const char* source : {"//@ author\nint x;", "//@ author Other\nint x;", "int x;"}) {
            QCOMPARE(withAuthor(source, "Zoë\\"), "//@ author Zoë\nint x;");
        }
    }

    void everyFileOfAClassGetsItsOwnRow() {
        QVERIFY(QDir().mkpath(scratchPath("class")));
        const QByteArray good = solutionText("transpose.cu");
        const QString wide =
            QChar(0xFEFF) + QString("//@ author José\n" + good).replace("\n", "\r\n");
        const std::vector<std::tuple<const char*, QByteArray, int, const char*>> files{
            {"=cmd.cu", "//@ author =1+1 <b>\n" + good, 10, "Every goal is met."},
            {"a-loop.cu",
             changed(good, "    int left", "    while (in[0] >= 0) out[0] = 1; int left"), 0,
             "endless loop"},
            {"b-array.cl",
             changed(
                 solutionText("transpose.cl"), "    int left",
                 "    volatile float big[1 << 29]; big[rows] = 1; out[0] = big[cols]; int left"),
             0, "bytes for its own arrays"},
            {"c-buffer.cu", "//@ scratch huge: float[1 << 36]\n" + good, 0,
             "Line 1: With \"huge\", the buffers need"},
            {"d-empty.cu", "", 0, "The file is empty."},
            {"e-report.pdf", QByteArray("%PDF-1.4\n\0\1", 11), 0, "not a kernel file"},
            {"f-report.cu", QByteArray("%PDF-1.4\n\0\1", 11), 0, "not a text file"},
            {"g-large.cu", QByteArray(3 << 20, ' '), 0, "larger than the limit of 2 MiB."},
            {"g-notepad.cu",
             {reinterpret_cast<const char*>(wide.utf16()), 2 * wide.size()},
             10,
             "Every goal is met."},
            {"h-half.cu", changed(good, "[33]", "[32]"), 6, "bank conflicts"},
            {"i-copy.cu", "//@ exercise copy\n" + solutionText("copy.cu"), 0,
             "it is for the exercise \"copy\""},
            {"j-twice.cu", "//@ author José\n" + good, 10, "Every goal is met."}};
        for (const auto& [name, text, score, reason] : files) {
            scratchFile(QString("class/") + name, text);
        }
        const Outcome outcome =
            cli("grade transpose class --json all.json --csv all.csv --plot all.svg");
        QCOMPARE(outcome.code, 0);
        VERIFY_CONTAINS(outcome.err, "Grading: 12 of 12 steps done");
        VERIFY_CONTAINS(outcome.err, "More than one solution has the name \"José\"");
        const QJsonArray rows = jsonIn("all.json").toArray();
        QCOMPARE(rows.size(), std::ssize(files));
        for (qsizetype i = 0; i < rows.size(); ++i) {
            const auto& [name, text, score, reason] = files[i];
            QCOMPARE(rows[i]["file"], QString("class/") + name);
            VERIFY_CONTAINS(rows[i]["reason"].toString(), reason);
            QVERIFY(!rows[i]["reason"].toString().endsWith(".."));
            QVERIFY(rows[i]["score"] == score && rows[i]["max_score"] == 10);
        }
        QCOMPARE(rows[8]["student"], "José");
        VERIFY_CONTAINS(contentOf(scratchPath("all.csv")),
                        "goal_1,goal_2,reason,status,student_id,late,compiler\nclass/=cmd.cu,'=1+1 "
                        "<b>,10,10,yes,6,4,Every goal is met.,graded,,no,Clang ");
        scratchFile("=cmd.cu", good);
        VERIFY_CONTAINS(cli("grade transpose =cmd.cu --csv -").out, "\n'=cmd.cu,,10,");

        QXmlStreamReader plot(contentOf(scratchPath("all.svg")));
        QList<double> bars;
        while (!plot.atEnd()) {
            if (plot.readNext() == QXmlStreamReader::StartElement &&
                QStringList{"#0072b2", "#d55e00"}.contains(plot.attributes().value("fill"))) {
                bars << plot.attributes().value("height").toDouble();
            }
        }
        QVERIFY(!plot.hasError() && bars.size() == 10 && std::ranges::is_sorted(bars));
        QCOMPARE(bars[6] / bars[9], 0.6);
        VERIFY_CONTAINS(contentOf(scratchPath("all.svg")), "Other files, left out: 2.");
    }

    /// The keys and values are those of
    /// https://gradescope-autograders.readthedocs.io/en/latest/specs/.
    void theGradescopeFileFollowsItsSpecification() {
        scratchFile("half.cu", changed(solutionText("transpose.cu"), "[33]", "[32]"));
        scratchFile("README.txt", "Hello");
        QCOMPARE(cli("grade transpose README.txt half.cu --gradescope results.json").code, 0);
        const QJsonObject results = jsonIn("results.json").toObject();
        QCOMPARE(results.keys(), (QStringList{"extra_data", "output", "output_format", "score",
                                              "test_name_format", "test_output_format", "tests"}));
        QVERIFY(results["score"] == 6 && results["test_output_format"] == "text");
        VERIFY_CONTAINS(results["output"].toString(), "half.cu gets 6 of 10 points");
        QStringList statuses;
        double total = 0;
        for (const QJsonValueConstRef& entry : results["tests"].toArray()) {
            const QJsonObject test = entry.toObject();
            QCOMPARE(test.keys(),
                     (QStringList{"max_score", "name", "number", "output", "score", "status"}));
            QVERIFY(test["number"].isString() && test["max_score"].isDouble());
            statuses << test["status"].toString();
            total += test["score"].toDouble();
        }
        QCOMPARE(statuses, (QStringList{"passed", "passed", "failed"}));
        QCOMPARE(total, 6.0);
    }

    void onlyAnExplicitDeviceRunsASolutionNatively() {
        const QString exercise = dataPath("exercise-v1.md");
        const QByteArray starter = cli("exercise " + exercise + " --cuda").out.toUtf8();
        scratchFile("same.cu", starter);
        scratchFile("small-only.cu", changed(starter, "x[i] *= 2", "x[i] *= n > 1000 ? 3 : 2"));
        // There is no driver here, so nothing can have run natively.
        const Outcome simulated =
            cli("grade " + exercise + " same.cu", {"OCL_ICD_VENDORS=/nonexistent"});
        VERIFY_CONTAINS(simulated.out, "same.cu: 2 of 7.5 points");
        VERIFY_CONTAINS(simulated.out, "It was not timed");
        QCOMPARE(
            cli("grade " + exercise + " same.cu small-only.cu --device 1 --json timed.json").code,
            0);
        // The goal's limit is so low that any time meets it.
        const QJsonArray rows = jsonIn("timed.json").toArray();
        QVERIFY(rows[0]["score"] == 2.5 && rows[1]["score"] == 0);
        VERIFY_CONTAINS(rows[0]["tests"][3]["output"].toString(), "and the reference took");
        VERIFY_CONTAINS(rows[1]["reason"].toString(), "The case n = 4096");

        // This device's driver alone gives another result.
        scratchFile("other.cl", "//@ run mine: scale<<<(n + 31) / 32, 32>>>(x, n)\n"
                                "kernel void scale(global float* x, int n) {\n"
                                "#ifdef __NVPTX__\n#define BY 2\n#else\n#define BY 3\n#endif\n"
                                "    if (get_global_id(0) < n) x[get_global_id(0)] *= BY;\n}\n");
        VERIFY_CONTAINS(cli("grade " + exercise + " other.cl --csv -").out, "other.cl,,7,7.5,yes,");
        const QString row = cli("grade " + exercise + " other.cl --device 1 --csv -").out;
        VERIFY_CONTAINS(row, "other.cl,,0,7.5,no,");
        VERIFY_CONTAINS(row, "result at the full size is wrong");
    }

    /// The starter's single sum of 16 million floats is far from exact.
    void theRoundingOfALongSumIsNoFault() {
        const std::string text = R"(# Sum
Add up the squares.
## Cases
- n = 100
## Goals
- 10 points: Be right.
  Needs: correct
## Starter
```cuda
//@ param n = 2^24 in 1..2^24
//@ in x: float[n]
//@ inout sum: float[1] = 0
//@ run mine: add<<<(n + 255) / 256, 256>>>(x, sum, n)
__global__ void add(const float* x, float* sum, int n) {
    int i = blockIdx.x * 256 + threadIdx.x;
    float own = i < n ? x[i] * x[i] : 0;
    atomicAdd(sum, own);
}
```
)";
        const Exercise exercise = parseExercise(text, "sum.md");
        const QByteArray starter = exercise.starters.front().source.text().c_str();
        const Grade better =
            gradeOf(exercise, Language::Cuda,
                    changed(starter, "atomicAdd",
                            "for (int d = 16; d > 0; d /= 2) own += __shfl_down_sync(~0u, own, "
                            "d);\nif (i % 32 == 0) atomicAdd"));
        VERIFY_CONTAINS(better.review.c_str(), "rounded a long sum");
        const Grade half = gradeOf(exercise, Language::Cuda,
                                   changed(starter, "i < n ?", "i < n && i < 1 << 20 ?"));
        QVERIFY(half.review.empty() && half.score() == 0);
    }

    void badArgumentsAreRefusedBeforeAnyGrading() {
        scratchFile("some.cu", "x");
        for (const auto& [arguments, message] :
             {std::pair("grade transposed some.cu", "There is no exercise \"transposed\""),
              std::pair("grade transpose missing.cu", "There is no file or folder"),
              std::pair("grade transpose some.cu --device h100", "one real device"),
              std::pair("grade transpose some.cu --plot class.png", "must end in .svg"),
              std::pair("grade transpose some.cu --csv - --json -", "Two outputs")}) {
            const Outcome outcome = cli(arguments);
            QCOMPARE(outcome.code, 2);
            VERIFY_CONTAINS(outcome.err, message);
        }
        const Outcome blind = cli("grade transpose some.cu", {"STRIDESCOPE_CLANG=/nonexistent"});
        QVERIFY(blind.code == 1 && blind.out.isEmpty());
        VERIFY_CONTAINS(blind.err, "Clang");
        const QJsonArray listed =
            QJsonDocument::fromJson(cli("exercises --json").out.toUtf8()).array();
        QCOMPARE(
            listed[3].toObject(),
            (QJsonObject{{"id", "transpose"}, {"title", "Transpose a matrix"}, {"max_score", 10}}));
    }
};

SUITE(exercises, ExercisesTest, QCoreApplication)
#include "test_exercises.moc"
