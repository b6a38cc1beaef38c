#include "core/formats/run_file.h"
#include "core/text/run_text.h"
#include "tests/support/support.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>

using namespace stridescope;
using namespace stridescope::test;

class CliTest : public QObject {
    Q_OBJECT

    static QJsonDocument json(const Outcome& outcome) {
        return QJsonDocument::fromJson(outcome.out.toUtf8());
    }

    /// Starts a long run, and gives its journal once that holds two points.
    static QString startLongRun(QProcess& process, const QString& state) {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("STRIDESCOPE_STATE_DIR", scratchPath(state));
        process.setProcessEnvironment(environment);
        process.start(BIN_DIR "/stridescope-cli",
                      {"run", "stride", "--index", "20", "--samples", "500", "--json", "-"});
        QString journal;
        const auto hasPoints = [&] {
            journal = QDir(scratchPath(state + "/journals"))
                          .entryInfoList(QDir::Files)
                          .value(0)
                          .filePath();
            return !journal.isEmpty() && contentOf(journal).count("{\"point\"") >= 2;
        };
        return QTest::qWaitFor(hasPoints, 120'000) ? journal : QString();
    }

private Q_SLOTS:
    void listsDevicesAndExperiments() {
        const QJsonArray devices =
            json(cli("devices --json", {"POCL_DEVICES=pthread pthread"})).array();
        QCOMPARE(devices.size(), 2);
        QCOMPARE(devices[1].toObject()["number"].toInt(), 2);
        VERIFY_CONTAINS(cli("devices").out, "   Cache sizes (measured)  ");
        const QJsonObject first = json(cli("experiments --json")).array().at(0).toObject();
        QCOMPARE(first["id"].toString(), "stride");
        QCOMPARE(first["parameters"].toArray().at(0).toObject()["key"].toString(), "index");
        VERIFY_CONTAINS(cli("run stride --help").out, "--workgroup");
    }

    void standardOutputCarriesOnlyWhatWasAskedFor() {

        const Outcome good =
            cli("run --samples 2 stride --index 12 --grid=8 --access WRITE --json - --csv a.csv");
        QCOMPARE(good.code, 0);
        QCOMPARE(json(good).object()["points"].toArray().size(), 9);
        QCOMPARE(contentOf(scratchPath("a.csv")).count('\n'), 10);
    }

    void refusesBadValues_data() {
        QTest::addColumn<QString>("said");
        const auto row = [](const char* arguments, const char* said) {
            QTest::newRow(arguments) << said;
        };
        row("run stride --index 20 --grid 21", "grid 21 is above the limit of 20");
        row("run stride --vector 3", "vector 3 is not allowed: it must be 1, 2, 4, 8 or 16");
        row("run stride --index abc", "index \"abc\" is not a number");
        row("run stride --index -1", "from 0 to 40");
        row("run stride --size 2TiB", "size 2TiB is above the limit of");
        row("run stride --device 9", "There is no device 9. This machine has 1");
        row("run stride --samples 0", "samples 0 is not allowed");
        row("run stride --colour red", "\"--colour\" is not an option");
        row("run stride --x colour", "no parameter \"colour\"");
        row("run stride --json - --csv -", "standard output");
        row("run strides", "no experiment \"strides\"");
        row("run", "Name an experiment, a kernel file");
        row("show nothing.json", "nothing.json");
        row("clmempatterns 1 10 12", "grid 12 is above the limit of 10");
    }

    void refusesBadValues() {
        QFETCH(QString, said);
        const Outcome outcome = cli(QTest::currentDataTag());
        VERIFY_CONTAINS(outcome.err, said);
        QCOMPARE(outcome.code, 2);
        QCOMPARE(outcome.out, "");
    }

    void failuresExitWithOne() {
        const Outcome noDevice = cli("run stride", {"POCL_DEVICES=none"});
        QCOMPARE(noDevice.code, 1);
        VERIFY_CONTAINS(noDevice.err, "pocl-opencl-icd");
        const Outcome noFolder = cli("run stride --json no/such/folder.json");
        QCOMPARE(noFolder.code, 1);
        QCOMPARE(noFolder.out, "");
        const Outcome fullDisk = cli("run stride --index 10 --samples 1 --json /dev/full");
        QCOMPARE(fullDisk.code, 1);
        VERIFY_CONTAINS(fullDisk.err, "The points are kept in");
    }

    void aSavedRunConvertsAndRepeats() {
        QCOMPARE(cli("run stride --size 64KiB --vector 2,4 --stride 1..4 --timer host --samples 2 "
                     "--json b.json --csv b.csv")
                     .code,
                 0);
        QCOMPARE(cli("show b.json --json -").out.toUtf8(), contentOf(scratchPath("b.json")));
        QCOMPARE(cli("show b.json --csv -").out.toUtf8(), contentOf(scratchPath("b.csv")));
        const RunRecord first = loadRun(scratchPath("b.json").toStdString());
        QCOMPARE(parseRun(cli("run --request b.json --json -").out.toStdString()).start.request,
                 first.start.request);
        const Outcome copied = runProgram(
            "sh",
            {"-c", "\"$0\"/" + QString::fromStdString(commandText(first)) + " --json -", BIN_DIR});
        QCOMPARE(parseRun(copied.out.toStdString()).start.request, first.start.request);
    }

    void clmempatternsKeepsThatToolsLayout() {
        const Outcome outcome = cli("clmempatterns -H -t -o c.csv 1 12 8 8 4");
        QCOMPARE(outcome.code, 0);
        const QStringList lines =
            outcome.out.section("Summary:\n", 1).split('\n', Qt::SkipEmptyParts);
        QCOMPARE(lines.size(), 9);
        VERIFY_CONTAINS(
            lines[0],
            QRegularExpression(
                R"(^Stride magnitude  0: Bandwidth +\d+\.\d{3} GB/sec \(avg time +\d+\.\d{6} msecs\) \*Serial accesses$)"));
        QVERIFY(lines[8].endsWith("msecs) *Grid striding *Workgroup striding"));
        QVERIFY(contentOf(scratchPath("c.csv"))
                    .startsWith("workgroup size, vector width, index space (log2), grid space "
                                "(log2), workgroups, granularity, stride (log2), "
                                "bandwidth (GB/sec), time (msecs)\n256, 4, 12, 8, 1, 16,  0, "));
        QVERIFY(!cli("clmempatterns 1 8 8 4").out.contains("Serial"));
        VERIFY_CONTAINS(cli("clmempatterns -h").out, "Devices:\n1. ");
    }

    void aSignalStillWritesTheFinishedPoints() {
        QProcess process;
        const QString journal = startLongRun(process, "stopped");
        process.terminate();
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), 130);
        const RunRecord record = parseRun(process.readAllStandardOutput().toStdString());
        QVERIFY(!record.end.complete && record.points.size() >= 2);
        QVERIFY(!QFile::exists(journal));
    }

    void aKilledRunLeavesItsJournal() {
        QProcess process;
        const QString journal = startLongRun(process, "killed");
        process.kill();
        QVERIFY(process.waitForFinished());
        VERIFY_CONTAINS(cli("show " + journal).out, "This run is incomplete:");
    }
};

SUITE(cli, CliTest, QCoreApplication)
#include "test_cli.moc"
