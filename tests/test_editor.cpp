#include "core/formats/run_file.h"
#include "core/store/drafts.h"
#include "tests/support/ssh_server.h"
#include "tests/support/widgets.h"

#include <QClipboard>
#include <QScopeGuard>
#include <QSpinBox>
#include <QTextBlock>

using namespace stridescope;
using namespace stridescope::test;

class EditorTest : public QObject {
    Q_OBJECT

    static constexpr const char* right = "out[row + rows * col] = in[col + cols * row];";

    /// Right at the first of the three points.
    static std::string laterOn(const std::string& statement) {
        return editedTranspose("if (rows == 64) { " + std::string(right) + " } else { " +
                               statement + " }");
    }

    static bool hasFirstEditedPoint(const Driver& window) {
        return window.runs().selectedRecord() && window.selected().isEdited() &&
               !window.selected().points.empty();
    }

private Q_SLOTS:
    void aCorrectEditIsVerifiedAndDrawnOverTheOriginal() {
        const Driver window;
        QVERIFY(window.editTranspose());
        window.runEdit(editedTranspose(right));
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(troubleIn(window.selected()), "");
        QCOMPARE(window.plot().curves.size(), 2U);
        QCOMPARE(window.plot().curves[0].name, "original");
        QCOMPARE(window.plot().curves[1].name, "edited kernel");
        QVERIFY(!window.plot().curves[0].muted && window.plot().curves[1].points.size() == 3);

        const RunId original = window.runs().original()->id;
        window.click("run-edit");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.runs().original()->id, original);
        window.type("field-cols", "128");
        window.click("run-edit");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.runs().original()->record->points.at(0).params.at("cols"), Value(128));
    }

    void aBadEditIsNamedAndTheNextRunWorks_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("cause");
        QTest::addColumn<int>("kept");
        const auto row = [](const char* name, const std::string& source, const char* cause,
                            int kept) {
            QTest::newRow(name) << QString::fromStdString(source) << cause << kept;
        };
        row("syntax error", editedTranspose("oot[0] = 1;"),
            "Line 22, column 9: use of undeclared identifier 'oot'", 0);
        row("wrong result", laterOn("out[col * rows + row] = in[row * cols + col] + 1;"),
            "Wrong result at 128 rows. Element 0 of the output is", 1);
        row("does nothing", laterOn(""), "as if the kernel did nothing", 1);
        row("too few arguments", "kernel void naive(global uint* in) {}",
            "it takes 1, and is given 4 (in, out, rows, cols)", 0);
        row("a number for a buffer",
            "kernel void naive(ulong a, global uint* b, ulong c, ulong d) {}",
            "number 1 (in) must be a pointer", 0);
        row("a narrower number",
            "kernel void naive(global uint* a, global uint* b, uint c, ulong d) {}",
            "number 3 is missing, or its type is not", 0);
        row("another name", "kernel void mine(global uint* a) {}", "no kernel named naive", 0);
        row("wild write", laterOn("out[1UL << 44] = 1;"), "crashed its process", 1);
    }

    void aBadEditIsNamedAndTheNextRunWorks() {
        QFETCH(QString, source);
        QFETCH(QString, cause);
        QFETCH(int, kept);
        const Driver window;
        QVERIFY(window.editTranspose());
        window.runEdit(source.toStdString());
        QVERIFY(window.waitUntilIdle());
        VERIFY_CONTAINS(window.message(), cause);
        QCOMPARE(window.selected().count(Status::Ok), kept);
        const QList<QTextEdit::ExtraSelection> marks =
            window.find<QPlainTextEdit>("source")->extraSelections();
        QCOMPARE(marks.size(), cause.startsWith("Line") ? 1 : 0);
        QVERIFY(marks.empty() || marks[0].cursor.block().text().contains("oot"));
        window.runEdit(editedTranspose(right));
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(troubleIn(window.selected()), "");
        QVERIFY(nativeProcesses().empty());
    }

    void anEndlessLoopEndsAtStopAtTheLimitAndWithTheWindow() {
        const std::string endless = laterOn("while (*(volatile global uint*)out != 7) {}");
        {
            const Driver window;
            QVERIFY(window.editTranspose());
            window.find<QSpinBox>("timeout")->setValue(600);
            window.runEdit(endless);
            QVERIFY(window.waitFor([&] { return hasFirstEditedPoint(window); }));
            window.press("stop");
            QVERIFY(window.waitUntilIdle());
            QVERIFY(window.selected().count(Status::Ok) == 1 && window.message().isEmpty() &&
                    nativeProcesses().empty());

            window.find<QSpinBox>("timeout")->setValue(8);
            window.runEdit(endless);
            QVERIFY(window.waitUntilIdle());
            VERIFY_CONTAINS(window.message(), "time limit of 8 s");
            QCOMPARE(window.selected().count(Status::Ok), 1);
            window.runEdit(endless);
            QVERIFY(window.waitFor([] { return !nativeProcesses().empty(); }));
        }
        QVERIFY(childProcesses().empty());
    }

    void theEditorsTextIsOnDiskWhileTheWindowIsStillOpen() {
        const Driver window;
        QVERIFY(window.editTranspose());
        window.find<QPlainTextEdit>("source")->setPlainText("// half a thought");
        QTRY_COMPARE(contentOf(scratchPath("state/kernels/transpose.cl")), "// half a thought");
        const Driver next;
        QVERIFY(next.editTranspose());
        QCOMPARE(next.find<QPlainTextEdit>("source")->toPlainText(), "// half a thought");
    }

    void openingAFileNeverRunsItsCode() {
        QDir().mkpath(scratchPath("state/kernels"));
        scratchFile("state/kernels/transpose.cl", "// mine");
        const Driver window({.files = {dataPath("run-edited.json")}});
        QVERIFY(window.waitForDevices());
        const std::string theirs = window.selected().start.request.source.text();
        window.press("page-code");
        QCOMPARE(window.find<QPlainTextEdit>("source")->toPlainText().toStdString(), theirs);
        QVERIFY(window.find<QLabel>("notice")->isVisible());
        window.press("run");
        QVERIFY(window.waitUntilIdle());
        QVERIFY(!window.selected().isEdited());

        window.find<QListView>("runs")->setCurrentIndex(window.runs().index(0));
        window.click("trust");
        QCOMPARE(contentOf(scratchPath("state/kernels/transpose-1.cl")), "// mine");
        window.click("run-edit");
        QVERIFY(window.waitUntilIdle());
        QCOMPARE(window.selected().start.request.source.text(), theirs);
        QCOMPARE(troubleIn(window.selected()), "");
    }

    void aRemoteMachineJoinsTheListAndRunsSlidersEditsAndLessons() {
        const SshServer server;
        QCOMPARE(server.problem(), "");
        const Driver window;
        QVERIFY(window.runSmall());
        window.connectThrough(server.command());
        QVERIFY(window.waitFor([&] { return window.deviceCount() == 2 && !window.busy(); }));
        const auto ranThere = [&] {
            return window.waitUntilIdle() && troubleIn(window.selected()).isEmpty() &&
                   !window.selected().start.devices.at(0).host.empty();
        };
        const QList<qint64> child = serverProcesses();
        QCOMPARE(child.size(), 1);
        window.type("field-grid", "9");
        QVERIFY(ranThere() && window.ranWith("grid") == 9);
        window.press("copy-command");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "--via 'ssh -F none");
        QVERIFY(window.editTranspose());
        window.runEdit(editedTranspose(right));
        QVERIFY(ranThere() && window.selected().isEdited());
        window.press("page-lessons");
        window.click("lesson-8");
        window.click("answer-2");
        QVERIFY(ranThere() && window.lesson().progress().outcome);
        QCOMPARE(serverProcesses(), child);
        window.press("disconnect");
        QCOMPARE(window.deviceCount(), 1);
        // The window's own child stays.
        QVERIFY(childrenComeTo(1) && serverProcesses().empty());
    }

    void aMachineThatLacksTheProgramIsOfferedACopy() {
        const SshServer server;
        qputenv("STRIDESCOPE_PORTABLE", BIN_DIR "/stridescope-cli");
        const auto restore = qScopeGuard([] { qunsetenv("STRIDESCOPE_PORTABLE"); });
        const Driver window;
        QVERIFY(window.runSmall());
        window.connectThrough(server.command() + " env HOME=" + scratchPath("far"), "missing");
        QVERIFY(window.waitFor([&] { return window.message().contains("was not found there"); }));
        window.acceptOffer("Copy Stridescope there");
        QVERIFY(window.waitFor([&] { return window.deviceCount() == 2 && !window.busy(); }));
        QVERIFY(window.waitUntilIdle() && !window.selected().start.devices.at(0).host.empty());
        window.press("copy-command");
        QVERIFY(QApplication::clipboard()->text().endsWith("/far' --copy-program"));
    }

    void aQueueWaitBlocksNothingAndCanBeCancelled() {
        const Driver window;
        QVERIFY(window.waitForDevices());
        window.connectThrough("sh -c 'echo $$ >" + scratchPath("waiter") +
                              "; echo job 7 queued >&2; exec sleep 600'");
        QVERIFY(window.waitFor([&] {
            return window.message().contains("job 7 queued\n") ||
                   window.message().endsWith("\njob 7 queued");
        }));
        QVERIFY(window.runSmall());
        window.press("disconnect");
        QTRY_VERIFY(!QFile::exists("/proc/" + contentOf(scratchPath("waiter")).trimmed()));
        window.connectThrough("false");
        QVERIFY(
            window.waitFor([&] { return window.message().contains("Cannot connect through"); }));
        QCOMPARE(window.deviceCount(), 1);
    }
};

SUITE(editor, EditorTest, QApplication)
#include "test_editor.moc"
