// The block view, through real widgets.

#include "core/program/toolkit.h"
#include "core/trace/step_text.h"
#include "tests/support/widgets.h"
#include "ui/block/block_canvas.h"
#include "ui/block/block_picture.h"

#include <QDir>
#include <QListWidget>
#include <QPushButton>
#include <QSpinBox>

using namespace stridescope;
using namespace stridescope::test;

namespace {

class BlockDriver : public Driver {
public:
    explicit BlockDriver(const QString& file) : Driver({.files = {file}}) {
        resize(1366, 700);
        QVERIFY(QTest::qWaitForWindowActive(this));
    }

    const BlockModel& model() const { return state().active().block; }
    bool canWatch() const {
        return waitFor([this] { return find<QAction>("watch")->isEnabled() && !busy(); });
    }
    void type(std::initializer_list<Qt::Key> keys,
              Qt::KeyboardModifier modifier = Qt::NoModifier) const {
        for (const Qt::Key key : keys) {
            QTest::keyClick(windowHandle(), key, modifier);
            waitUntilIdle();
        }
    }
    void pressWhenShown(const QString& button) const {
        QVERIFY(waitFor([&] { return find<QPushButton>(button)->isVisible() && !busy(); }));
        click(button);
        QVERIFY(waitUntilIdle());
    }
    void clickRow(const QString& name, const QString& text) const {
        auto* list = find<QListWidget>(name);
        const QListWidgetItem* item = list->findItems(text, Qt::MatchContains).at(0);
        list->scrollToItem(item);
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                          list->visualItemRect(item).center());
        QVERIFY(waitUntilIdle());
    }
    void clickOn(const std::variant<int, Cell>& what) const {
        auto* canvas = find<BlockCanvas>("block-state");
        canvas->repaint();
        QVERIFY(!canvas->rectOf(what).isEmpty());
        QTest::mouseClick(canvas, Qt::LeftButton, {}, canvas->rectOf(what).center());
        QVERIFY(waitUntilIdle());
    }
    /// "launch 1, block 0, thread 5, line 9"
    QString place() const {
        const SteppedBlock* block = model().block();
        return !block ? QString::fromStdString(model().notice())
                      : QString("launch %1, block %2, thread %3, line %4")
                            .arg(block->launch().number + 1)
                            .arg(block->block())
                            .arg(model().thread())
                            .arg(model().moment().warps.at(model().thread() / 32).at.line);
    }
};

/// Its first launch drops element 37 of each block.
const QByteArray lossyFile = R"(//@ in in: int[128] = i
//@ scratch middle: int[128]
//@ out out: int[128]
//@ expect out = 127 - i
//@ run plain: first<<<2, 64>>>(in, middle); second<<<4, 32>>>(middle, out)
__global__ void first(const int* in, int* middle) {
    __shared__ int s[64];
    int t = threadIdx.x, i = 64 * blockIdx.x + t;
    s[63 - t] = t == 37 ? 0 : in[i];
    __syncthreads();
    middle[64 * blockIdx.x + 63 - t] = s[t];
}
__global__ void second(const int* middle, int* out) {
    int i = 32 * blockIdx.x + threadIdx.x;
    out[i] = middle[127 - i];
})";

const QByteArray unguardedFile = R"(//@ in in: int[256] = i
//@ out out: int[256]
//@ run plain: f<<<4, 64>>>(in, out)
__global__ void f(const int* in, int* out) {
    __shared__ int s[64];
    int t = threadIdx.x, i = 64 * blockIdx.x + t;
    s[t] = in[i];
    if (blockIdx.x != 2) __syncthreads();
    out[i] = s[(t + 32) % 64];
})";

const QByteArray relayProgram = R"(#include <cstdio>
__global__ void fill(int* a, int value) {
    a[threadIdx.x] = value;
}
__global__ void use(const int* a, int* b) {
    b[threadIdx.x] = a[0] + a[1];
    b[threadIdx.x] += a[threadIdx.x + 1];
}
int main() {
    int *a, *b, typed = 0;
    scanf("%d", &typed);
    cudaMalloc(&a, 16);
    cudaMalloc(&b, 16);
    for (int i = 0; i < 2; ++i) fill<<<1, 4>>>(a, typed + i);
    ++typed;
    cudaMemcpy(a, &typed, 4, cudaMemcpyHostToDevice);
    use<<<1, 4>>>(a, b);
    cudaDeviceSynchronize();
})";

} // namespace

class BlockViewTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aWrongCellLeadsToItsCause() {
        const BlockDriver window(scratchFile("lossy.cu", lossyFile));
        window.pressWhenShown("watch-problem");
        QCOMPARE(window.place(), "launch 2, block 0, thread 26, line 15");
        QCOMPARE(cellText(window.model(), window.model().cursor().value()),
                 "out[26] is 0. It ends up wrong, and should be 101.");
        window.clickRow("thread-accesses", "reads middle[101] = 0");
        QCOMPARE(window.place(), "launch 1, block 1, thread 26, line 11");
        QCOMPARE(window.model().remark(),
                 "This is launch 1. Launch 2 calls that cell middle[101].");
        window.clickOn(Cell{true, 0, 26 * wordBytes});
        QCOMPARE(window.place(), "launch 1, block 1, thread 37, line 9");
        QCOMPARE(window.model().remark(), "You came from out[26], which should be 101.");
        window.type({Qt::Key_Backspace, Qt::Key_Backspace});
        QCOMPARE(window.place(), "launch 2, block 0, thread 26, line 15");
        window.find<QSpinBox>("block-x")->setValue(2);
        QVERIFY(window.waitUntilIdle());
        window.clickOn(Cell{false, 2, 90 * wordBytes});
        QCOMPARE(window.place(), "launch 2, block 2, thread 26, line 15");
        // No thread has written this one yet.
        window.clickOn(Cell{false, 2, 100 * wordBytes});
        QCOMPARE(window.place(), "launch 2, block 3, thread 4, line 15");
    }

    void aRaceShowsBothAccesses() {
        const BlockDriver window(scratchFile("unguarded.cu", unguardedFile));
        window.pressWhenShown("watch-problem");
        QCOMPARE(window.place(), "launch 1, block 2, thread 0, line 9");
        window.clickRow("block-problems", "Line 7, race condition, the write");
        QCOMPARE(window.place(), "launch 1, block 2, thread 32, line 7");
        VERIFY_CONTAINS(
            problemText(*window.model().problem()).c_str(),
            "Here the read comes first, and gets garbage. After the write it would get 160.");
        window.clickRow("block-problems", "Line 9, race condition, the read");
        QCOMPARE(window.place(), "launch 1, block 2, thread 0, line 9");
        window.clickRow("thread-accesses", "reads s[32], which is unset");
        VERIFY_CONTAINS(window.model().notice().c_str(), "threadIdx 32 writes it later, on line 7");
    }

    void theKeyboardIsEnough() {
        const BlockDriver window(scratchFile("lossy.cu", lossyFile));
        QVERIFY(window.canWatch());
        window.type({Qt::Key_B}, Qt::ControlModifier);
        window.type({Qt::Key_Right, Qt::Key_Right, Qt::Key_Left, Qt::Key_Down});
        QCOMPARE(window.place(), "launch 1, block 0, thread 1, line 6");
        window.type({Qt::Key_B, Qt::Key_Right});
        VERIFY_CONTAINS(window.find<QWidget>("block-state")->accessibleDescription(),
                        "All 64 threads wait at the barrier on line 10");
        // The second array is s, in which this thread has just written element 62.
        window.type({Qt::Key_A, Qt::Key_A});
        window.type({Qt::Key_Left}, Qt::ShiftModifier);
        window.type({Qt::Key_Return});
        QCOMPARE(window.place(), "launch 1, block 0, thread 2, line 9");
        window.type({Qt::Key_N});
        QCOMPARE(window.place(), "launch 2, block 0, thread 26, line 15");
        window.type({Qt::Key_Home, Qt::Key_Space});
        QVERIFY(window.waitFor([&] { return !window.model().isPlaying(); }));
        QCOMPARE(window.model().moment().warps.at(0).ended, 0xFFFFFFFFU);
        window.type({Qt::Key_Escape});
        QVERIFY(window.find<QPlainTextEdit>("source")->isVisible());
    }

    void itFillsAProjectorAndMakesSlides() {
        const BlockDriver window(scratchFile("lossy.cu", lossyFile));
        QVERIFY(window.canWatch());
        window.press("present");
        QVERIFY(window.waitUntilIdle());
        QVERIFY(window.find<QWidget>("presented-block")->isVisible());
        window.type({Qt::Key_Right, Qt::Key_PageDown});
        QCOMPARE(window.place(), "launch 1, block 0, thread 0, line 8");
        window.type({Qt::Key_Escape});
        window.click("pace-barrier");
        const Moment shown = window.model().moment();
        window.click("export-slides");
        window.click("slides-from-here");
        window.find<QDialog>("slides-dialog")->accept();
        window.useFile(scratchPath("slides.png"));
        QVERIFY(window.model().moment() == shown);
        // This moment, the barrier and the end.
        QCOMPARE(QDir(scratchPath("")).entryList({"slides*"}).size(), 3);
        QCOMPARE(QImage(scratchPath("slides.png")).size(), 2 * slideSize);
        QVERIFY(QImage(scratchPath("slides-step-01.png")) !=
                QImage(scratchPath("slides-step-02.png")));
    }

    void aLessonOpensItWhereItSays() {
        const BlockDriver window(dataPath("lesson-v3.json"));
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.textOf("question"), "Press Step.");
        window.click("step-forward");
        QCOMPARE(window.place(), "launch 1, block 1, thread 63, line 8");
        QCOMPARE(window.model().block()->order(), WarpOrder::OneAfterAnother);
        QCOMPARE(touchText(window.model().moment().touches.back()), "writes tile[0] = 127");
        window.click("next");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.model().block()->launch().kernel, "addTotals");
    }

    void anExercisesFailedCaseCanBeWatched() {
        const BlockDriver window(scratchFile(
            "solution.cu",
            cli("exercise copy --cuda").out.replace("= in[i]", "= (int)in[i]").toUtf8()));
        QVERIFY(window.canWatch());
        window.click("check-exercise");
        window.pressWhenShown("watch-failure");
        // Only other inputs than the usual whole numbers show it.
        const Touch read = window.model().moment().touches.at(0);
        VERIFY_CONTAINS(read.value.text.c_str(), ".");
        VERIFY_CONTAINS(cellText(window.model(), window.model().cursor().value()).c_str(),
                        QString::fromStdString("should be " + read.value.text));
    }

    void aProgramsValueLeadsToTheLaunchOrTheCopyThatWroteIt() {
        if (!hasToolkit()) {
            QSKIP("This build runs no whole programs.");
        }
        const BlockDriver window(scratchFile("relay.cu", relayProgram));
        window.press("run");
        static_cast<const Driver&>(window).type("program-input", "40");
        QVERIFY(window.canWatch());
        window.find<QWidget>("program")->findChild<QPushButton*>("watch-problem")->click();
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.place(), "launch 3, block 0, thread 3, line 7");
        // The host's copy has put the same value there as the last launch.
        window.clickRow("thread-accesses", "reads a[0] = 41");
        VERIFY_CONTAINS(window.model().notice().c_str(), "comes from the host");
        window.clickRow("thread-accesses", "reads a[1] = 41");
        QCOMPARE(window.place(), "launch 2, block 0, thread 1, line 3");
    }
};

SUITE(block_view, BlockViewTest, QApplication)
#include "test_block_view.moc"
