#include "core/execute/child_executor.h"
#include "core/formats/run_file.h"
#include "core/opencl/kernel_text.h"
#include "tests/support/support.h"

#include <QProcess>

#include <csignal>
#include <thread>

using namespace stridescope;
using namespace stridescope::test;

class EditsTest : public QObject {
    Q_OBJECT

    static constexpr const char* right = "out[row + rows * col] = in[col + cols * row];";
    static constexpr const char* endless = "while (rows > 64 && *(volatile global uint*)out != 7) "
                                           "{} out[col * rows + row] = in[row * cols + col];";

    static Request requestWith(const std::string& source) {
        Request request =
            requestOf("transpose --variant naive --rows 64,128,256 --cols 256 --samples 2");
        request.source = {request.experiment, source};
        return request;
    }

    std::unique_ptr<Executor> m_executor = makeGuardedExecutor(catalogue());

private Q_SLOTS:
    void aMissingLinkerIsNotBlamedOnTheKernelOrTheCache() {
        scratchFile("unlinked.cl", cli("kernel transpose").out.toUtf8());
        for (const QString source : {"", " --source unlinked.cl"}) {
            const Outcome outcome =
                cli("run transpose --variant naive --rows 64 --cols 64" + source,
                    {"PATH=/nowhere", "POCL_CACHE_DIR=" + scratchPath("empty-cache")});
            const QString said = outcome.out + outcome.err;
            // A PoCL that brings its own linker simply runs.
            QVERIFY2(outcome.code == 0 || said.contains("binutils"), qPrintable(said));
            QVERIFY2(!said.contains("out of range") && !said.contains("cache is"),
                     qPrintable(said));
        }
    }

    void everyKernelFileRunsAsItsOwnEdit() {
        for (const Experiment& experiment : portableExperiments()) {
            Request request{.experiment = experiment.id,
                            .settings = {{"samples", 1}},
                            .source = {experiment.id, editablePart(experiment.listing.file)},
                            .timeoutSeconds = 300};
            for (const auto& [key, value] : experiment.smallCase) {
                request.values.set(key, {value});
            }
            const Parameter& axis = *findParameter(experiment.parameters, experiment.axes.front());
            if (axis.kind == Kind::Choice) {
                request.values.set(axis.key, {axis.choices.front()});
            }
            if (experiment.listing.shape.empty()) {
                VERIFY_CONTAINS(refusal([&] { runWith(*m_executor, request); }), "none to edit");
                continue;
            }
            const RunRecord record = runWith(*m_executor, request);
            QCOMPARE(troubleIn(record), "");
            QVERIFY(record.points[0].has(flags::edited) &&
                    record.start.request.source == request.source);
        }
    }

    void anEditCannotReachItsOwnVerification() {
        const std::string cheat = editedTranspose("out[col * rows + row] = 0;") +
                                  "uint expected(ulong i, uint key, ulong4 shape) { return 0; }";
        QCOMPARE(runWith(*m_executor, requestWith(cheat)).count(Status::Wrong), 3);
    }

    void skippingTheLoadsOfTimedLaunchesIsWrong() {
        Request request = requestOf("stride --index 12 --grid 8 --stride 0 --samples 2");
        request.source = {"stride",
                          replaced(editablePart("stride"), "(sum & mask) == key", "mask == 0")};
        QCOMPARE(runWith(*m_executor, request).points.at(0).status, Status::Wrong);
    }

    void theTimeLimitEndsAnEndlessLoop() {
        // Built once without a limit that a cold compiler could reach.
        Request request = requestWith(editedTranspose(endless));
        request.values.set("rows", {64});
        QCOMPARE(troubleIn(runWith(*m_executor, request)), "");
        scratchFile("endless.cl", request.source.text().c_str());
        const Outcome outcome = cli("run transpose --variant naive --rows 64,128 --cols 256 "
                                    "--samples 2 --source endless.cl --timeout 8 --json -");
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "time limit of 8 s");
        const RunRecord record = parseRun(outcome.out.toStdString());
        QVERIFY(record.points.at(0).ok() && record.points.at(1).status == Status::Error);
        QVERIFY(childProcesses().empty());
    }

    void noChildOutlivesAParentThatIsKilled_data() {
        QTest::addColumn<QStringList>("via");
        QTest::newRow("local") << QStringList{};
        // This one is not our own child, so only its pipes can tell it.
        QTest::newRow("behind another program") << QStringList{
            "--via", "setsid --wait --fork", "--remote-program", BIN_DIR "/stridescope-cli"};
    }

    void noChildOutlivesAParentThatIsKilled() {
        QFETCH(QStringList, via);
        const qsizetype before = journalledPoints();
        QProcess parent;
        parent.start(
            BIN_DIR "/stridescope-cli",
            QProcess::splitCommand(
                "run transpose --variant naive --rows 64,128 --cols 256 --timeout 600 --source " +
                scratchFile("endless.cl", editedTranspose(endless).c_str())) +
                via);
        // Children are replaced before the first point, which is the only one that ends.
        QTRY_COMPARE_WITH_TIMEOUT(journalledPoints(), before + 1, 120'000);
        QVERIFY(childrenComeTo(via.empty() ? 1 : 2));
        QTest::qWait(1500);
        parent.kill();
        parent.waitForFinished();
        QVERIFY(childrenComeTo(0));
    }

    void aSavedEditRunsOnlyWhenItIsTrusted() {
        const QString file = dataPath("run-edited.json");
        const Outcome refused = cli("run --request " + file);
        QCOMPARE(refused.code, 2);
        VERIFY_CONTAINS(refused.err, "--trust-source");
        VERIFY_CONTAINS(cli("show " + file).out, "kernel void naive");
        const RunRecord again =
            parseRun(cli("run --request " + file + " --trust-source --json -").out.toStdString());
        QCOMPARE(troubleIn(again), "");
        QCOMPARE(again.start.request, loadRun(file.toStdString()).start.request);
        VERIFY_CONTAINS(cli("show " + file + " --csv -").out, "edited");
    }

    void aKernelsPrintingDoesNotSpoilTheStreamOrTheDump() {
        scratchFile("loud.cl", editedTranspose(std::string(right) +
                                               "if (row + col == 0) printf(\"{hello\\n\");")
                                   .c_str());
        const QString small = "transpose --variant naive --rows 5 --cols 7";
        QCOMPARE(dumpOf<std::uint32_t>(small + " --source loud.cl").size(), 35U);
        QCOMPARE(dumpOf<std::uint32_t>(small + " --source loud.cl"), dumpOf<std::uint32_t>(small));
    }

    void compilerErrorsAreCountedFromTheListingsFirstLine() {
        const auto line = std::to_string(std::ranges::count(preludeText(), '\n') + 3);
        // As NVIDIA's compiler and PoCL's word them.
        const std::vector<Diagnostic> expected{{{{}, 3, 5}, "no"}};
        QCOMPARE(buildFailure("<kernel>:" + line + ":5: error: no\n  oot = 1;\n  ^\n").errors,
                 expected);
        const BuildFailure pocl =
            buildFailure("error: /tmp/a.cl:" + line + ":5 <Spelling=/tmp/a.cl:1:2>: no");
        QCOMPARE(pocl.errors, expected);
        QCOMPARE(pocl.what(), "The edited kernel does not compile:\nLine 3, column 5: no");
        QCOMPARE(buildFailure("<kernel>:1:2: error: no").errors.at(0).at.line, 0);
        const BuildFailure placeless = buildFailure("It went wrong.");
        QVERIFY(placeless.errors.empty());
        QCOMPARE(placeless.what(), "The edited kernel does not compile:\nIt went wrong.");
    }
};

SUITE(edits, EditsTest, QCoreApplication)
#include "test_edits.moc"
