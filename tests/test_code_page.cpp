// The Code page with a kernel file, through real widgets.

#include "tests/support/kernel_files.h"
#include "tests/support/widgets.h"
#include "ui/kernel/mark_column.h"
#include "ui/why/why_panel.h"

#include <QClipboard>
#include <QDir>
#include <QListWidget>
#include <QScopeGuard>
#include <QTextBlock>
#include <QTextBrowser>

using namespace stridescope;
using namespace stridescope::test;

namespace {

class CodeDriver : public Driver {
public:
    using Driver::Driver;

    QPlainTextEdit* editor() const { return find<QPlainTextEdit>("source"); }

    MarkColumn* column() const {
        return dynamic_cast<MarkColumn*>(editor()->findChild<QWidget*>("marks"));
    }

    bool settle() const {
        return waitFor([this] {
            return state().machines.hasLooked() && !busy() && !state().active().code.isChecking();
        });
    }

    /// "22 ▲ A: 32 sectors, ideal 4", one in a line.
    QString marks() const {
        QString text;
        for (const MarkColumn::Placed& each : column()->placed()) {
            text += QString("%1 %2\n").arg(each.mark.line).arg(each.mark.text);
        }
        return text;
    }

    void clickMark(const QString& start) const {
        for (const MarkColumn::Placed& each : column()->placed()) {
            if (each.mark.text.startsWith(start)) {
                QTest::mouseClick(column(), Qt::LeftButton, {}, each.rect.center().toPoint());
                return;
            }
        }
    }

    void replace(const QString& before, const QString& after) const {
        QTextCursor found =
            editor()->document()->find(before, 0, QTextDocument::FindCaseSensitively);
        QVERIFY2(!found.isNull(), qPrintable(before));
        found.insertText(after);
    }
};

MainWindow::Options opening(const QString& name, const QByteArray& source) {
    return {.files = {scratchFile(name, source)}};
}

} // namespace

class CodePageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aStudentPastesAKernelFindsTheSlowLineAndSeesTheGain() {
        const CodeDriver window;
        QVERIFY(window.waitForDevices());
        window.press("page-code");
        QGuiApplication::clipboard()->setText(
            contentOf(dataPath("kernels/homework.cu")).replace("int main", "int start"));
        QTest::keyClick(window.editor(), Qt::Key_V, Qt::ControlModifier);
        window.find<QLineEdit>("header-length-of-A")->setText("m");
        VERIFY_CONTAINS(window.textOf("header-problem"), "\"m\" is not a parameter");
        window.find<QLineEdit>("header-length-of-A")->setText("n * n");
        window.find<QLineEdit>("header-default-of-n")->setText("256");
        QTest::keyClick(window.find<QLineEdit>("header-default-of-n"), Qt::Key_Return);
        QVERIFY(window.settle());
        QCOMPARE(window.marks(),
                 "23 A: 32 sectors, ideal 4\n23 B: 1 sector\n24 C: 32 sectors, ideal 4\n");
        VERIFY_CONTAINS(window.textOf("access-cause"), "Line 23 reads");
        QVERIFY(!window.runs().selected());

        window.clickMark("C");
        VERIFY_CONTAINS(window.textOf("access-cause"), "Line 24 writes");
        const AccessPicture picture = window.find<WhyPanel>("why")->picture().value();
        QCOMPARE(picture.requests.front().accesses.at(1).byte -
                     picture.requests.front().accesses.at(0).byte,
                 256 * 4);

        // On the way, half of the change makes a race.
        window.replace("int row = blockIdx.x * blockDim.x + threadIdx.x",
                       "int row = blockIdx.y * blockDim.y + threadIdx.y");
        QVERIFY(window.settle());
        window.replace("int col = blockIdx.y * blockDim.y + threadIdx.y",
                       "int col = blockIdx.x * blockDim.x + threadIdx.x");
        QVERIFY(window.settle());
        QCOMPARE(window.marks(), "23 A: 1 sector\n23 B: 4 sectors\n24 C: 4 sectors\n");
        VERIFY_CONTAINS(window.textOf("cause"),
                        QRegularExpression("Prediction for the H100 with n = 256: about .* Before "
                                           "your change it was .* times as fast"));

        window.click("run-file");
        QVERIFY(window.settle());
        QCOMPARE(troubleIn(window.selected()), "");
        VERIFY_CONTAINS(window.message(), QRegularExpression("on a CPU.*different\\.$"));
        QVERIFY(window.find<QWidget>("chart")->isVisible());

        window.click("save-kernel");
        window.useFile(scratchPath("fixed.cu"));
        QVERIFY(window.settle());
        VERIFY_CONTAINS(window.textOf("cause"), "Before your change");
        window.chooseRecorded("H200");
        VERIFY_CONTAINS(window.message(), "A recorded device cannot run your kernel");
    }

    void aTimeThatLeavesOutAtomicsIsNotComparedWithAnother() {
        const CodeDriver window(
            opening("sum.cu",
                    kernelWith("atomicAdd(out, in[i * 64 % n]);").replace("n = 128", "n = 2^24")));
        QVERIFY(window.settle());
        window.replace("atomicAdd(out, in[i * 64 % n])", "out[i] = in[i]");
        QVERIFY(window.settle());
        VERIFY_CONTAINS(window.textOf("cause"), "Prediction for the H100");
        QVERIFY(!window.textOf("cause").contains("Before your change"));
    }

    void aFileIsTracedAtOnceButRunsOnlyWhenAsked() {
        const CodeDriver window(
            opening("transpose.cu", contentOf(dataPath("kernels/transpose.cu"))));
        QVERIFY(window.settle());
        QCOMPARE(window.rowsOf("accesses").size(), 10);
        auto* accesses = window.find<QListView>("accesses");
        accesses->setCurrentIndex(accesses->model()->index(5, 0));
        QTRY_VERIFY(window.textOf("access-cause").contains("32-way bank conflict"));

        window.find<QSlider>("slider-TILE")->setValue(1);
        QVERIFY(window.settle());
        VERIFY_CONTAINS(window.textOf("access-cause"), "8-way bank conflict");
        QVERIFY(!window.runs().selected());

        window.press("run");
        QVERIFY(window.settle());
        window.type("field-n", "64");
        QVERIFY(window.settle());
        QVERIFY(window.ranWith("n") == 64 && window.ranWith("TILE") == 16 &&
                window.selected().count(Status::Ok) == 3);
        QCOMPARE(window.plot().curves.size(), 2U);

        window.replace("n = 256", "n = 128");
        QVERIFY(window.settle());
        QVERIFY(window.ranWith("n") == 64 && window.find<QLineEdit>("field-n")->text() == "128" &&
                window.find<QLineEdit>("field-TILE")->text() == "16");
    }

    void problemsStandOnTheirLinesAndGoWhenMended() {
        const CodeDriver window(
            opening("race.cu", contentOf(dataPath("kernels/fault-no-barrier.cu"))));
        QVERIFY(window.settle());
        VERIFY_CONTAINS(window.marks(),
                        QRegularExpression("^9 race condition\n(.*\n)*10 race condition"));
        window.replace("    out[first", "    __syncthread();\n    out[first");
        QVERIFY(window.settle());
        QCOMPARE(window.marks(), "10 error\n");
        VERIFY_CONTAINS(window.rowsOf("errors").at(0), "did you mean '__syncthreads'");
        window.replace("__syncthread()",
                       "__syncthreads(); if (first + threadIdx.x == 3) printf(\"<b>%d\\n\", 42)");
        QVERIFY(window.settle());
        QCOMPARE(window.rowsOf("errors").size(), 0);
        QCOMPARE(window.find<QPlainTextEdit>("output")->toPlainText(), "<b>42\n");
    }

    void aWrongMatrixIsShownAsAMap() {
        const CodeDriver window(
            opening("wrong.cu", contentOf(dataPath("kernels/matmul.cu"))
                                    .replace("(n / 16, n / 16)", "(n / 32, n / 16)")));
        QVERIFY(window.settle());
        window.press("run");
        QVERIFY(window.settle());
        const QImage map = window.find<QWidget>("wrong-map")->grab().toImage();
        QVERIFY(window.find<QWidget>("wrong-map")->isVisible());
        QCOMPARE(map.pixelColor(map.width() / 2, map.height() / 2 + 8), QColor(0xE53935));
        QVERIFY(map.pixelColor(map.width() / 2, map.height() / 2 - 8) != QColor(0xE53935));
    }

    void aTemplateIsSavedAndReloadedWhenAnotherEditorSavesIt() {
        const CodeDriver window;
        window.press("new-vector-add.cl");
        QVERIFY(window.settle());
        window.click("save-kernel");
        window.useFile(scratchPath("sum.cl"));
        QCOMPARE(window.textOf("file-name"), "sum.cl");
        const QByteArray saved = contentOf(scratchPath("sum.cl"));
        QCOMPARE(QString(saved), window.editor()->toPlainText());

        scratchFile("sum.cl", "// theirs\r\n" + saved);
        QTRY_VERIFY(window.editor()->toPlainText().startsWith("// theirs\n"));
        window.replace("theirs", "mine");
        scratchFile("sum.cl", "// theirs again\n" + saved);
        QTRY_VERIFY(window.message().contains("Another program has changed sum.cl"));
        QVERIFY(window.editor()->toPlainText().startsWith("// mine"));
        window.acceptOffer("Load the other program's text");
        QVERIFY(window.editor()->toPlainText().startsWith("// theirs again"));
        QVERIFY(
            contentOf(window.message().section("kept in ", 1).chopped(1)).startsWith("// mine"));
    }

    void theMarksFollowAnIncludedFile() {
        QVERIFY(QDir().mkpath(scratchPath("parts")));
        scratchFile("parts/step.h", "constexpr int step = 1;\n");
        const CodeDriver window(opening("stepped.cu",
                                        "#include \"parts/step.h\"\n//@ in a: float[256]\n//@ out "
                                        "b: float[32]\n//@ run k: k<<<1, 32>>>(a, b)\n"
                                        "__global__ void k(const float* a, float* b) { "
                                        "b[threadIdx.x] = a[threadIdx.x * step]; }\n"));
        QTRY_VERIFY_WITH_TIMEOUT(window.marks().contains("a: 4 sectors"), 60'000);
        scratchFile("parts/step.h", "constexpr int step = 8;\n");
        QTRY_VERIFY_WITH_TIMEOUT(window.marks().contains("a: 32 sectors"), 60'000);
    }

    void unsavedTextIsOfferedAtTheNextStart() {
        const MainWindow::Options options{.preferencesPath = scratchPath("unsaved.ini")};
        {
            CodeDriver first(options);
            first.press("new-empty");
            QTest::keyClicks(first.editor(), "// half an idea");
            first.close();
        }
        const CodeDriver second(options);
        QVERIFY(second.waitFor([&] { return !second.state().unsaved.offers().empty(); }));
        const auto restore = second.state().unsaved.offers().front().act;
        restore();
        second.waitForTasks();
        QCOMPARE(second.editor()->toPlainText(), "// half an idea");
    }

    void theEditorFindsZoomsAndIndents() {
        CodeDriver window(opening("wide.cu", contentOf(dataPath("kernels/wide.cu"))));
        window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&window) && window.settle());
        QTest::keyClick(window.editor(), Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(QApplication::focusWidget(), "float4 v");
        QCOMPARE(window.editor()->textCursor().blockNumber(), 7);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Escape);
        QVERIFY(window.editor()->hasFocus());

        const double size = window.editor()->font().pointSizeF();
        QTest::keyClick(window.editor(), Qt::Key_Plus, Qt::ControlModifier);
        QCOMPARE(window.editor()->font().pointSizeF(), size + 1);
        for (const Qt::Key key :
             {Qt::Key_End, Qt::Key_Return, Qt::Key_Tab, Qt::Key_Escape, Qt::Key_Tab}) {
            QTest::keyClick(window.editor(), key);
        }
        QCOMPARE(window.editor()->textCursor().block().text(), QString(8, ' '));
        QVERIFY(!window.editor()->hasFocus());
        QTest::keyClick(&window, Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(QString(contentOf(scratchPath("wide.cu"))), window.editor()->toPlainText());
    }

    void aSavedRunPlotsWithoutItsFileAndOffersTheText() {
        QCOMPARE(cli("run " + sampleKernel("reduce.cu") + " --samples 2 --json reduce.json").code,
                 0);
        QFile::remove(scratchPath("reduce.cu"));
        const CodeDriver window({.files = {scratchPath("reduce.json")}});
        QVERIFY(window.settle());
        VERIFY_CONTAINS(window.plot().title.c_str(), "reduce.cu");
        window.acceptOffer("Open the text");
        QVERIFY(window.settle());
        VERIFY_CONTAINS(window.marks(), "bank conflict");
        QVERIFY(!window.state().active().code.source().isTrusted());
    }

    void anEditOfABuiltInKernelGetsMarksToo() {
        const CodeDriver window;
        QVERIFY(window.editTranspose());
        QVERIFY(window.settle());
        VERIFY_CONTAINS(window.textOf("access-cause"),
                        "Line 22 writes &quot;out&quot;: 32 sectors per request");
    }

    void aLabHasItsMarksAndItsPicture() {
        const CodeDriver window;
        QVERIFY(window.waitForDevices());
        window.chooseRecorded("H100");
        window.choose("experiment", "matmul");
        window.press("run");
        QVERIFY(window.settle());
        QVERIFY(window.find<WhyPanel>("why")->picture().has_value());
        VERIFY_CONTAINS(window.textOf("cause"), "is the limit");
        window.press("page-code");
        window.editor()->setTextCursor(window.editor()->document()->find("c[row * n + col]"));
        QTRY_VERIFY2(window.marks().contains("a: 16 sectors"), qPrintable(window.marks()));
    }

    void aLabBecomesTheUsersOwnFile() {
        const CodeDriver window;
        QVERIFY(window.waitForDevices());
        window.press("page-code");
        QVERIFY(!window.find<QWidget>("adopt")->isVisible());
        window.choose("experiment", "layout");
        window.click("adopt");
        QVERIFY(window.settle());
        window.replace("//@ title ", "//@ title My ");
        QVERIFY(window.settle());
        window.type("field-length", "1000");
        window.click("run-file");
        QVERIFY(window.settle());
        QCOMPARE(window.selected().start.request.experiment, "layout.cl");
        QCOMPARE(troubleIn(window.selected()), "");
        QVERIFY(window.plot().title.starts_with("My "));
    }

    void withoutClangItSaysWhatToInstallAndStillRuns() {
        qputenv("STRIDESCOPE_CLANG", "/nowhere");
        const auto restore = qScopeGuard([] { qunsetenv("STRIDESCOPE_CLANG"); });
        const CodeDriver window(opening("wide.cu", contentOf(dataPath("kernels/wide.cu"))));
        QVERIFY(window.settle());
        VERIFY_CONTAINS(window.textOf("launch"), "sudo apt install clang-19");
        window.press("run");
        QVERIFY(window.settle());
        QCOMPARE(troubleIn(window.selected()), "");
    }

    void aSampleIsShownFirstAndTheRestFollows() {
        const CodeDriver window(opening(
            "late.cu", kernelWith("int x = t; for (int k = 0; k < 2000; ++k) x = x * x + k;\n"
                                  "out[i] = x + in[blockIdx.x == 3001 ? -1 : i];")
                           .replace("n = 128", "n = 262144")));
        QVERIFY(window.waitFor([&] { return window.textOf("launch").contains("A sample of"); }));
        QVERIFY(window.waitFor([&] { return window.marks().contains("out of bounds"); }));
        VERIFY_CONTAINS(window.textOf("launch"), "Every thread block was traced");
    }

    void versionsAreKeptAndStandSideBySideInTheReport() {
        const CodeDriver window(opening(
            "steps.cu",
            kernelWith("out[i * 32 % n + i * 32 / n] = in[i];").replace("n = 128", "n = 1048576")));
        QVERIFY(window.settle());
        VERIFY_CONTAINS(window.find<QTextBrowser>("launchSummary")->toPlainText(), "Occupancy");
        window.click("keep-version");
        window.replace("i * 32 % n + i * 32 / n", "i");
        QVERIFY(window.settle());
        window.click("keep-version");
        VERIFY_CONTAINS(window.find<QTextBrowser>("versions")->toPlainText(),
                        QRegularExpression("(?s)Version 1.*Version 2.*Now"));
        QVERIFY(window.runs().selected() && window.selected().start.predicted);

        window.press("report");
        window.waitForTasks();
        window.find<QDialog>("report-dialog")->accept();
        window.useFile(scratchPath("versions.pdf"));
        VERIFY_CONTAINS(
            runProgram("pdftotext", {"-layout", "versions.pdf", "-"}).out,
            QRegularExpression("(?s)Side by side.*Version 1.*Version 2.*times are predicted"));
    }

    void aSimulatedGpuDrawsAUsersKernelAsAPrediction() {
        const CodeDriver window(opening("copy.cu", kernelWith("out[i] = in[i];")));
        QVERIFY(window.settle());
        window.chooseListed("^Simulated .*T4");
        window.press("run");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(troubleIn(window.selected()), "");
        QVERIFY(window.plot().curves.at(0).isPredicted);
        VERIFY_CONTAINS(window.plot().title.c_str(), "predict");

        const double before = window.selected().points.at(0).medianSeconds;
        window.replace("in[i];", "in[i]; for (int k = 0; k < n; ++k) atomicAdd(out + i, k);");
        QVERIFY(window.waitFor([&] {
            return !window.selected().points.empty() &&
                   window.selected().points.at(0).medianSeconds > before;
        }));
    }

    void theSlidersWorkBesideTheCode() {
        CodeDriver window(opening("slid.cu", kernelWith("out[i] = in[i];")));
        window.resize(1280, 650);
        QVERIFY(window.settle());
        auto* slider = window.find<QWidget>("slider-strip")->findChild<QSlider*>("slider-n");
        QVERIFY(slider && slider->isVisible() && window.editor()->isVisible());
        QTest::keyClick(slider, Qt::Key_Left);
        QVERIFY(window.find<QLineEdit>("field-n")->text().toInt() < 128);
        window.press("controls");
        QVERIFY(!slider->isVisible());
    }

    void aLaptopShowsEightyColumnsBesideTheMarks() {
        const QByteArray comment = "//" + QByteArray(" ab").repeated(26);
        CodeDriver window(opening("wide.cu", kernelWith("out[i] = in[i];") + "\n" + comment));
        window.resize(1280, 650);
        QVERIFY(window.settle() && window.column()->isVisible());
        window.grab();
        QCOMPARE(window.editor()->document()->lastBlock().layout()->lineCount(), 1);
    }

    void noTwoMarksOfALineReadAlike() {
        const CodeDriver window(opening(
            "twice.cu", kernelWith("__shared__ int s[64];\ns[t] = in[i]; __syncthreads();\ns[t] *= "
                                   "2;\n__syncthreads(); out[i] = s[63 - t];")));
        QVERIFY(window.settle());
        QStringList texts;
        for (const MarkColumn::Placed& each : window.column()->placed()) {
            texts << each.text;
        }
        VERIFY_CONTAINS(texts.join('|'), "✓ s read|✓ s write");
    }
};

SUITE(code_page, CodePageTest, QApplication)
#include "test_code_page.moc"
