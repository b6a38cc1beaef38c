// The Code page with a whole program, through real widgets.

#include "tests/support/widgets.h"
#include "ui/kernel/mark_column.h"

#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QListWidget>
#include <QPushButton>
#include <QTextBrowser>
#include <QTreeWidget>

using namespace stridescope;
using namespace stridescope::test;

namespace {

class ProgramDriver : public Driver {
public:
    using Driver::Driver;

    QString output() const { return find<QPlainTextEdit>("program-output")->toPlainText(); }
    bool run() const {
        press("run");
        return waitUntilIdle();
    }
    void replace(const QString& file, const QString& before, const QString& after) const {
        find<QPlainTextEdit>(file)->document()->find(before).insertText(after);
    }
    /// Those of the tab that is in front.
    QString marks() const {
        QString text;
        for (const MarkColumn::Placed& each : find<QTabWidget>("program-files")
                                                  ->currentWidget()
                                                  ->findChild<MarkColumn*>()
                                                  ->placed()) {
            text += QString("%1 %2\n").arg(each.mark.line).arg(each.mark.text);
        }
        return text;
    }
};

const QByteArray mainFile = R"(#include <cstdio>
#include "spread.h"
int main(int, char** words) {
    static int a[1024], b[1024];
    for (int i = 0; i < 1024; ++i) a[i] = i;
    int *in, *out;
    cudaMalloc(&in, sizeof a);
    cudaMalloc(&out, sizeof b);
    cudaMemcpy(in, a, sizeof a, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 3; ++i) launch(in, out, 1024);
    cudaMemcpy(b, out, sizeof b, cudaMemcpyDeviceToHost);
    printf("%s %s\n", b[32] == 1 ? "PASS" : "FAIL", words[1]);
    cudaFree(in);
    cudaFree(out);
}
)";

const QByteArray kernelFile = R"(__global__ void spread(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int value = in[i];
    out[i % 32 * (n / 32) + i / 32] = value;
}
void launch(const int* in, int* out, int n) { spread<<<n / 256, 256>>>(in, out, n); }
)";

MainWindow::Options homeworkIn(const QString& folder) {
    QDir(scratchPath("")).mkdir(folder);
    scratchFile(folder + "/main.cu", mainFile);
    scratchFile(folder + "/a_spread.cu", kernelFile);
    scratchFile(folder + "/spread.h", "void launch(const int* in, int* out, int n);\n");
    return {.files = {scratchPath(folder)}};
}

} // namespace

class ProgramPageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aStudentMendsAProgramFindsItsSlowLineAndMakesAnExperiment() {
        const ProgramDriver window(homeworkIn("lab"));
        const auto* tabs = window.find<QTabWidget>("program-files");
        QVERIFY(tabs->isVisible());
        QCOMPARE(tabs->count(), 3);
        QCOMPARE(tabs->tabText(0), "main.cu");
        QCOMPARE(window.state().program.stage(), ProgramModel::Stage::NotRun);

        window.find<QLineEdit>("program-arguments")->setText("\"two words\"");
        QVERIFY(window.run());
        QCOMPARE(window.output(), "FAIL two words\n");
        VERIFY_CONTAINS(window.rowsOf("program-problems").value(0), "Line 9 of main.cu");
        QCOMPARE(window.marks(), "9 wrong copy\n");

        window.replace("main.cu", "cudaMemcpyDeviceToHost", "cudaMemcpyHostToDevice");
        VERIFY_CONTAINS(window.textOf("program-status"), "You have changed the code");
        QVERIFY(window.run());
        QCOMPARE(window.output(), "PASS two words\n");
        VERIFY_CONTAINS(contentOf(scratchPath("lab/main.cu")), "cudaMemcpyHostToDevice");
        QCOMPARE(window.marks(), "3 in: 4 sectors\n4 out: 32 sectors, ideal 4\n");
        VERIFY_CONTAINS(window.textOf("program-why"), "Line 4 of a_spread.cu writes");
        const auto* timeline = window.find<QTreeWidget>("timeline");
        QCOMPARE(timeline->topLevelItemCount(), 3);
        QCOMPARE(timeline->currentItem()->text(0), "Launch spread<<<4, 256>>>");
        VERIFY_CONTAINS(timeline->currentItem()->text(1), "3 times");

        window.click("make-experiment");
        QVERIFY(window.waitFor([&] { return !window.state().own.traces.variants().empty(); }));
        QVERIFY(!tabs->isVisible());
        VERIFY_CONTAINS(window.find<QPlainTextEdit>("source")->toPlainText(),
                        "//@ param size = 1024 in");
        const Trace& trace = window.state().own.traces.variants().front().trace;
        QVERIFY(trace.problems.empty());
        QCOMPARE(trace.accesses.size(), 2);
        QCOMPARE(contentOf(scratchPath("lab/a_spread.cu")), kernelFile);
        window.click("back-to-program");
        QVERIFY(tabs->isVisible());
        QCOMPARE(window.output(), "PASS two words\n");
    }

    void aProgramsMacrosBecomeSliders() {
        const ProgramDriver window;
        window.press("page-code");
        QGuiApplication::clipboard()->setText(R"(#define BLOCK 128
#define ROUNDS 5
__global__ void power(float* a, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < ROUNDS && i < n; ++k) a[i] *= a[i];
}
int main() {
    float* a;
    cudaMalloc(&a, 4000);
    cudaMemset(a, 0, 4000);
    power<<<(1000 + BLOCK - 1) / BLOCK, BLOCK>>>(a, 1000);
    return cudaFree(a);
}
)");
        window.click("paste-kernel");
        QVERIFY(window.waitFor([&] { return window.state().program.isInFront(); }));
        QVERIFY(window.run());
        window.click("make-experiment");
        QVERIFY(window.waitFor([&] { return !window.state().own.traces.variants().empty(); }));
        const QString text = window.find<QPlainTextEdit>("source")->toPlainText();
        for (const char* part :
             {"param BLOCK = 128 in 32,64,128,256,512,1024", "param ROUNDS = 5 in 1..20",
              "<<<(size + BLOCK - 1) / BLOCK, BLOCK>>>"}) {
            VERIFY_CONTAINS(text, part);
        }
        QVERIFY(window.state().own.traces.variants().front().trace.isSound());
    }

    void anExerciseWithBugsOpensAsAProgramAndIsChecked() {
        const ProgramDriver window;
        window.press("page-lessons");
        window.click("exercise-15");
        QVERIFY(window.waitFor([&] { return window.state().exercises.programFile() != nullptr; }));
        const auto* tabs = window.find<QTabWidget>("program-results");
        QCOMPARE(tabs->tabText(tabs->currentIndex()), "Exercise");
        const auto checked = [&, pane = tabs->currentWidget()] {
            pane->findChild<QPushButton*>("check-exercise")->click();
            return window.waitUntilIdle() ? pane->findChild<QTextBrowser*>()->toPlainText() : "";
        };
        VERIFY_CONTAINS(checked(), "0 of 10 points");
        QVERIFY(window.run());
        VERIFY_CONTAINS(window.marks(), "race");
        window.find<QPlainTextEdit>("race-bugs.cu")->selectAll();
        window.find<QPlainTextEdit>("race-bugs.cu")
            ->insertPlainText(contentOf(dataPath("solutions/race-bugs.cu")));
        VERIFY_CONTAINS(checked(), "10 of 10 points");
    }

    void aTilesMacroBecomesASliderOnTheChosenGpu() {
        const ProgramDriver window;
        window.press("page-code");
        QGuiApplication::clipboard()->setText(R"(#define BLOCK 128
#define TILE 512
__global__ void fill(float* a, int n) {
    for (int k = threadIdx.x; k < TILE; k += BLOCK)
        if (blockIdx.x * TILE + k + 1 < n) a[blockIdx.x * TILE + k] = 1;
}
int main() {
    float* a;
    cudaMalloc(&a, 20000);
    fill<<<(5000 + TILE - 1) / TILE, BLOCK>>>(a, 5000);
    return cudaFree(a);
}
)");
        window.click("paste-kernel");
        QVERIFY(window.waitFor([&] { return window.state().program.isInFront(); }));
        auto* gpus = window.find<QComboBox>("program-gpu");
        gpus->setCurrentIndex(gpus->findData("sim:t4"));
        QVERIFY(window.run());
        window.click("make-experiment");
        QVERIFY(window.waitFor([&] { return !window.state().own.traces.variants().empty(); }));
        const QString text = window.find<QPlainTextEdit>("source")->toPlainText();
        for (const char* part :
             {"param TILE = 512 in 64,128,256,512,1024,2048", "param BLOCK = 128",
              "<<<(size + TILE - 1) / TILE, BLOCK>>>", "//@ bytes 4 * size\n"}) {
            VERIFY_CONTAINS(text, part);
        }
        QCOMPARE(window.state().machines.currentDevice()->simulatedAs, "sim:t4");
    }

    void aPastedProgramGetsNoHeaderReadsItsInputAndCanBeStopped() {
        const ProgramDriver window;
        window.press("page-code");
        QGuiApplication::clipboard()->setText(R"(#include <cstdio>
__global__ void spin(volatile int* a) { while (*a >= 0) *a = 1; }
int main() {
    int n, *a;
    if (scanf("%d", &n) == 1) printf("twice is %d\n", 2 * n);
    cudaMalloc(&a, 4);
    cudaMemset(a, 0, 4);
    spin<<<1, 1>>>(a);
})");
        window.click("paste-kernel");
        QVERIFY(window.waitFor([&] { return window.state().program.isInFront(); }));
        QVERIFY(!window.named("header-dialog"));
        window.press("run");
        QVERIFY(
            window.waitFor([&] { return window.find<QLineEdit>("program-input")->isVisible(); }));
        window.type("program-input", "21");
        QVERIFY(window.waitFor(
            [&] { return window.textOf("program-status").contains("endless loop"); }));
        window.press("stop");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.output(), "21\ntwice is 42\n");
        VERIFY_CONTAINS(window.textOf("program-status"), "was stopped");
    }

    void aBuildErrorAndACrashAreOnTheirLines() {
        const ProgramDriver window(
            {.files = {
                 scratchFile("crash.cu", "int main(int n, char**) {\n    return *oops;\n}\n")}});
        QVERIFY(window.run());
        QCOMPARE(window.marks(), "2 error\n");
        window.replace("crash.cu", "*oops", "*(int*)(long)(n - 1)");
        QVERIFY(window.run());
        QCOMPARE(window.marks(), "2 crash\n");
    }

    void eachProgramThatAMakefileLinksCanBeChosen() {
        QDir(scratchPath("")).mkdir("parts");
        scratchFile("parts/part.c", "#include <stdio.h>\nint main() { puts(NAME); }\n");
        scratchFile("parts/Makefile",
                    "all: one two\none two: part.c\n\tnvcc -DNAME='\"$@\"' -o $@ $<\n");
        const ProgramDriver window({.files = {scratchPath("parts")}});
        QVERIFY(window.run());
        QCOMPARE(window.output(), "two\n");
        auto* choice = window.find<QComboBox>("program-choice");
        QVERIFY(choice->isVisible());
        QCOMPARE(choice->currentText(), "two");
        QTest::keyClick(choice, Qt::Key_Up);
        QVERIFY(window.run());
        QCOMPARE(window.output(), "one\n");
        QCOMPARE(choice->currentText(), "one");
    }

    void textThatWasNeverSavedComesBack() {
        const MainWindow::Options lab = homeworkIn("unsaved");
        ProgramDriver(lab).replace("spread.h", "int n", "int count");
        QVERIFY(!contentOf(scratchPath("unsaved/spread.h")).contains("count"));
        const ProgramDriver window(lab);
        const MessageModel& unsaved = window.state().unsaved;
        VERIFY_CONTAINS(unsaved.text(), "spread.h has changes");
        MessageModel::Offer(unsaved.offers().front()).act();
        VERIFY_CONTAINS(window.find<QPlainTextEdit>("spread.h")->toPlainText(), "int count");
    }
};

SUITE(program_page, ProgramPageTest, QApplication)
#include "test_program_page.moc"
