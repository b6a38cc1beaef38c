// What scripts written for releases 1.0 and 1.1 rely on. These tests use the two programs alone, so
// they also pass on those releases. They may grow, and must never be changed to fit the programs.

#include "tests/support/support.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>

using namespace stridescope;
using namespace stridescope::test;

namespace {

QJsonObject objectIn(const QString& text) {
    return QJsonDocument::fromJson(text.toUtf8()).object();
}

QJsonArray releasedExperiments(const QString& release = "1.0") {
    return QJsonDocument::fromJson(contentOf(dataPath("release-" + release + "/experiments.json")))
        .array();
}

QJsonObject entryWith(const QJsonValue& list, const char* key, const QJsonValue& value) {
    for (const QJsonValue entry : list.toArray()) {
        if (entry[key] == value) {
            return entry.toObject();
        }
    }
    return {};
}

QString missingKeys(const QJsonValue& object, const QString& keys) {
    QStringList missing = keys.split(' ');
    missing.removeIf([&](const QString& key) { return object.toObject().contains(key); });
    return missing.join(' ');
}

/// Writes out the abbreviations of the tables below.
QStringList argumentsOf(QString line) {
    return QProcess::splitCommand(
        line.replace("SMALL", "stride --index 10 --grid 6 --stride 0,1")
            .replace("REMOTE", "--via env --remote-program \"" BIN_DIR "/stridescope-cli\"")
            .replace(QRegularExpression(R"(DATA/(\S+))"), "\"" + dataPath("\\1") + "\""));
}

} // namespace

class InterfaceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyCommandAndFlagGivesItsExitCodeAndOutput_data() {
        QTest::addColumn<int>("code");
        QTest::addColumn<QString>("output");
        const auto row = [](const char* line, int code, const char* output = "") {
            QTest::newRow(line) << code << output;
        };
        row("--version", 0, "stridescope-cli ");
        row("--help", 0, "fpga-mem-bench");
        row("-h", 0, "clmempatterns");
        row("devices", 0, "1. ");
        row("devices --json", 0, R"("number": 1)");
        row("devices --json REMOTE", 0, R"("host": )");
        row("experiments", 0, "row-sums");
        row("experiments --json", 0, R"("id": "stride")");
        row("experiments --markdown", 0, "## stride");
        row("run stride --help", 0, "--placement");
        row("run SMALL --device 1 --json -", 0, R"("devices":[1])");
        row("run SMALL --csv -", 0,
            "experiment,device,index,grid,workgroup,vector,size,stride,placement,access,status,"
            "flags,bytes,samples,median_s,cv,gb_per_s");
        row("run SMALL --x vector --series stride --json -", 0,
            R"("x":"vector","series":"stride")");
        row("run SMALL --effort precise --timer host --cache cold --samples 2 --seed 7 --json -", 0,
            R"("effort":"precise","timer":"host","cache":"cold","samples":2,"seed":7)");
        row("run SMALL --effort quick --timer event --cache warm --json -", 0,
            R"("effort":"quick","timer":"event","cache":"warm")");
        row("run SMALL --tune --json -", 0, R"("complete": true)");
        row("run SMALL --json - REMOTE", 0, R"("host":)");
        row("run SMALL --source DATA/release-1.0/kernels/stride.cl --timeout 300 --json -", 0,
            R"("timeout_s":300)");
        row("run --request DATA/run-edited.json --trust-source --csv -", 0, "edited");
        row("show DATA/run-v1.json --json -", 0, R"("format": "stridescope-run")");
        row("show DATA/import-clmempatterns.csv --run 1 --csv -", 0, "unverified");
        row("compare DATA/run-v1.json DATA/run-v1.json", 0, "1.000");
        row("explain coalescing --gap 2 --json", 0, R"("sectors_per_request": 8)");
        row("explain banks --lanes 16 --sector 64 --line 256 --banks 16 --json", 0,
            R"({"lanes":16,"sector_bytes":64,"line_bytes":256,"banks":16})");
        row("lesson DATA/lesson-v1.json --check", 0, "Two gaps");
        row("lesson DATA/lesson-v1.json --device 1 --record - REMOTE", 0, R"("recordings": [)");
        row("kernel transpose", 0, "kernel void naive");
        row("clmempatterns -H -t -o - 1 10 6 4 2", 0, "16, 2, 10, 6, 4, 16,  6,");
        row("clmempatterns --host --use-os-timer --output old.csv 1 10 6 4 2", 0,
            "Stride magnitude  6: Bandwidth");
        row("clmempatterns -h", 0, "DEVICE");
        row("fpga-mem-bench -id 0 -s 1 -n 2 -pad 1 -hw 2 --verbose --verify", 0,
            R"(Verifying "R2W2" kernel: SUCCESS!)");
        row("fpga-mem-bench --id 0 -s 1 --pad 1 --hw 2 --block 64 --vector 2 --model single", 0,
            "R3W1: ");

        // Since release 1.1.
        row("doctor --help", 0, "--copy-program");
        row("run stride --device h100 --csv -", 0, "H100 80GB HBM3 (recording)");
        row("run reduce --device DATA/recording-v1.json --json -", 0, R"("recording": true)");
        row("record mine.json banks --coverage basic --device 1 REMOTE", 0);
        row("run DATA/kernels/saxpy.cu --n 1024 --samples 1 --timeout 300 --csv -", 0, "saxpy.cu,");
        row("run matmul --device h200 --json -", 0, R"("experiment": "matmul")");
        row("kernel streams --standalone", 0, "kernel void");
        row("lesson DATA/lesson-v2.json --check", 0, " steps");
        row("lesson DATA/lesson-v2.json --device h100 --trust-source", 0, "Answer: ");
        row("show DATA/figure-v1.json --run 1 --json -", 0, R"("format": "stridescope-run")");
        row("exercises", 0, "matrix-add");
        row("exercise copy", 0, "kernel void");
        row("exercise copy --cuda", 0, "//@ exercise copy");
        row("exercise copy --definition", 0, "## Goals");
        row("exercise no-such-exercise", 2);
        row("run DATA/kernels/saxpy.cu --device h100", 0);
        row("run DATA/kernels/saxpy.cu --device xeon", 2);

        row("run SMALL --source DATA/release-1.0/kernels/map.cl", 1);
        row("run SMALL --json no/such/folder.json", 1);
        row("devices --via false", 1);
        row("run SMALL --no-such-flag", 2);
        row("run no-such-experiment", 2);
        row("run stride --index 4 --grid 9", 2);
        row("run --request DATA/run-edited.json", 2);
        row("show no-such-file", 2);
        row("clmempatterns", 2, "DEVICE");
    }

    void everyCommandAndFlagGivesItsExitCodeAndOutput() {
        QFETCH(int, code);
        QFETCH(QString, output);
        const Outcome outcome = runProgram("stridescope-cli", argumentsOf(QTest::currentDataTag()));
        QVERIFY2(outcome.code == code, qPrintable(QString::number(outcome.code) + outcome.err));
        VERIFY_CONTAINS(outcome.out, output);
    }

    void everyJsonOutputKeepsItsKeys_data() {
        QTest::addColumn<int>("code");
        QTest::addColumn<QStringList>("keys");
        // "list: a b" names the keys of a member, or of its first item.
        const auto row = [](const char* line, int code, const QStringList& keys) {
            QTest::newRow(line) << code << keys;
        };
        const QString prediction = "device predicted_s limited_by limits cause explained";
        const QString shares =
            "sectors_per_request lines_per_request pages_per_request used_share never_used_share";
        const QString test = "tests: name score max_score status output";
        row("explain coalescing --device h100 --json", 0,
            {"experiment params assumptions view kernel work_group recorded_s remarks", prediction,
             shares, "arrays: array memory access " + shares,
             "requests: bytes_per_lane addresses"});
        row("compare DATA/run-v1.json DATA/run-v1.json --json", 0,
            {"metric margin unmatched", "points: params a b ratio range verdict flags"});
        row("exercises --json", 0, {"id title max_score"});
        row("explain DATA/kernels/saxpy.cu --n 4096 --whole --timeout 300 --json", 0,
            {"experiment params whole shrunk work_groups traced_work_groups coverage printed "
             "problems",
             prediction, "assumptions: lanes sector_bytes line_bytes banks",
             "accesses: line array memory access requests sectors ideal_sectors cause"});
        row("explain DATA/kernels/fault-past-the-end.cu --json REMOTE", 1,
            {"problems: kind line text"});
        row("grade copy DATA/solutions/copy.cu --seed 3 --plot class.svg --json -", 0,
            {"file student score max_score reason", test + " hint"});
        row("grade copy DATA/solutions/copy.cl --gradescope -", 0,
            {"score output output_format test_output_format test_name_format", test + " number"});
    }

    void everyJsonOutputKeepsItsKeys() {
        QFETCH(int, code);
        QFETCH(QStringList, keys);
        const Outcome outcome = runProgram("stridescope-cli", argumentsOf(QTest::currentDataTag()));
        QVERIFY2(outcome.code == code, qPrintable(outcome.err));
        const auto first = [](const QJsonValue& value) {
            return value.isArray() ? value[0] : value;
        };
        const QJsonValue top = first(objectIn("{\"top\":" + outcome.out + "}").value("top"));
        for (const QString& line : keys) {
            QCOMPARE(missingKeys(line.contains(':') ? first(top[line.section(':', 0, 0)]) : top,
                                 line.section(": ", -1)),
                     "");
        }
    }

    void gradesKeepTheirColumnsAndExercisesCanBeChecked() {
        VERIFY_CONTAINS(
            runProgram("stridescope-cli", argumentsOf("grade copy DATA/solutions/copy.cu --csv -"))
                .out,
            "file,student,score,max_score,correct,goal_1,goal_2,reason,status,");
        QCOMPARE(
            runProgram("stridescope-cli", argumentsOf("exercise DATA/exercise-v1.md --check")).code,
            0);
    }

    void anInterruptedRunExitsWith130() {
        QProcess process;
        process.start(BIN_DIR "/stridescope-cli",
                      argumentsOf("run stride --index 20 --grid 16 --samples 500"));
        const auto hasPoint = [] {
            return contentOf(QDir(scratchPath("state/journals"))
                                 .entryInfoList(QDir::Files)
                                 .value(0)
                                 .filePath())
                .contains("{\"point\"");
        };
        QVERIFY(QTest::qWaitFor(hasPoint, 300'000));
        process.terminate();
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), 130);
    }

    void aDumpIsRawAndLittleEndian() {
        QCOMPARE(dumpOf<std::uint32_t>("transpose --variant naive --rows 5 --cols 7").size(), 35U);
    }

    void serveSpeaksVersionOne() {
        scratchFile("orders",
                    R"({"do":"devices"})"
                    "\n"
                    R"({"do":"run","experiment":"reduce","request":{"values":{"length":[64]}}})"
                    "\n");
        for (const QString flag : {"", "--expendable"}) {
            const Outcome outcome = runProgram(
                "sh", {"-c", "\"$0\" serve $1 <orders", BIN_DIR "/stridescope-cli", flag});
            QCOMPARE(outcome.code, 0);
            for (const char* reply :
                 {R"({"format":"stridescope-serve","version":1,)", R"({"devices":[)",
                  R"({"started":)", R"({"point":)", R"({"finished":{"complete":true)"}) {
                VERIFY_CONTAINS(outcome.out, reply);
            }
        }
    }

    void theWindowsProgramKeepsItsFlags_data() {
        QTest::addColumn<int>("code");
        QTest::addColumn<QString>("start");
        const auto row = [](const char* line, int code, const char* start = "") {
            QTest::newRow(line) << code << start;
        };
        row("--version", 0);
        row("--help", 0);
        row("-h", 0);
        row("--export a.png --metric gb_per_s --view curves DATA/run-v1.json", 0, "\x89PNG");
        row("--export b.svg DATA/journal-v1.jsonl", 0, "<?xml");
        row("--export c.pdf DATA/import-ours.csv", 0, "%PDF");
        row("--report d.pdf --title Lab --author Group DATA/run-v1.json", 0, "%PDF");
        row("--screenshot e.png --theme dark DATA/lesson-v1.json", 0, "\x89PNG");
        // Since release 1.1.
        row("--export g.svg --preset slide --terms cuda --normalise --with-method "
            "--with-variation "
            "--no-parameters --save-figure g.json DATA/run-v1.json",
            0, "<?xml");
        row("--export h.pdf --size 1200x800 --text-size 9 --no-method "
            "--no-variation --build-up DATA/run-v1.json",
            0, "%PDF");
        row("--export k.png --prediction --normalise-to-peak recorded.json", 0, "\x89PNG");
        row("--export i.png DATA/figure-v1.json", 0, "\x89PNG");
        row("--report j.pdf --no-tables DATA/run-v1.json", 0, "%PDF");
        row("--export no/folder.png DATA/run-v1.json", 1);
        row("--export f.gif DATA/run-v1.json", 2);
        row("--no-such-flag", 2);
    }

    void theWindowsProgramKeepsItsFlags() {
        if (!QFile::exists(BIN_DIR "/stridescope")) {
            QSKIP("This build has no window.");
        }
        QFETCH(int, code);
        QFETCH(QString, start);
        const QStringList arguments = argumentsOf(QTest::currentDataTag());
        if (arguments.contains("recorded.json")) {
            QCOMPARE(cli("run stride --device h100 --json recorded.json").code, 0);
        }
        QCOMPARE(runProgram("stridescope", arguments).code, code);
        if (!start.isEmpty()) {
            VERIFY_CONTAINS(QString(contentOf(scratchPath(arguments.at(1))).left(5)), start);
        }
    }

    void everyExperimentKeepsItsKeysAndRanges() {
        const QJsonArray now =
            QJsonDocument::fromJson(cli("experiments --json").out.toUtf8()).array();
        QCOMPARE(releasedExperiments().size(), 16);
        QJsonArray all = releasedExperiments("1.1");
        QCOMPARE(all.size(), 24);
        for (const QJsonValue first : releasedExperiments()) {
            all << first;
        }
        for (const QJsonValue released : all) {
            const QJsonObject experiment = entryWith(now, "id", released["id"]);
            QCOMPARE(experiment["id"], released["id"]);
            QCOMPARE(experiment["default_axes"], released["default_axes"]);
            for (const QJsonValue key : released["metrics"].toArray()) {
                QCOMPARE(entryWith(experiment["metrics"], "key", key).value("key"), key);
            }
            for (const QJsonValue old : released["parameters"].toArray()) {
                const QJsonObject parameter =
                    entryWith(experiment["parameters"], "key", old["key"]);
                QCOMPARE(parameter["key"], old["key"]);
                QCOMPARE(parameter["kind"], old["kind"]);
                QVERIFY(parameter["min"].toInteger() <= old["min"].toInteger());
                QVERIFY(parameter["max"].toInteger() >= old["max"].toInteger());
                for (const QJsonValue choice : old["choices"].toArray()) {
                    QVERIFY2(parameter["choices"].toArray().contains(choice),
                             qPrintable(choice.toString()));
                }
            }
        }
    }

    void everyReleasedKernelRunsWithEachOfItsChoices_data() {
        QTest::addColumn<QString>("arguments");
        for (const QByteArray& line :
             contentOf(dataPath("release-1.0/small-cases.txt")).trimmed().split('\n')) {
            QTest::newRow(line.split(' ').front()) << QString(line);
        }
    }

    void everyReleasedKernelRunsWithEachOfItsChoices() {
        QFETCH(QString, arguments);
        const QString id = QTest::currentDataTag();
        const QJsonObject released = entryWith(releasedExperiments(), "id", id);
        QStringList parameters;
        for (const QJsonValue parameter : released["parameters"].toArray()) {
            parameters << parameter["key"].toString();
            if (const QStringList choices = parameter["choices"].toVariant().toStringList();
                !choices.empty()) {
                arguments += " --" + parameters.back() + " " + choices.join(',');
            }
        }
        arguments = "run " + arguments + " --samples 1 --timeout 300 --json -";
        Outcome outcome =
            runProgram("stridescope-cli",
                       argumentsOf(arguments + " --source DATA/release-1.0/kernels/" + id + ".cl"));
        if (id == "transfer") {
            // It times no kernel, so it takes no source.
            QCOMPARE(outcome.code, 2);
            outcome = cli(arguments);
        }
        QVERIFY2(outcome.code == 0, qPrintable(outcome.err));

        const QJsonArray points = objectIn(outcome.out)["points"].toArray();
        QJsonObject metrics;
        for (const QJsonValue point : points) {
            QCOMPARE(point["status"].toString() + point["reason"].toString(), "ok");
            QCOMPARE(missingKeys(point["params"], parameters.join(' ')), "");
            for (const QString& key : point["metrics"].toObject().keys()) {
                metrics[key] = true;
            }
        }
        QCOMPARE(missingKeys(metrics, released["metrics"].toVariant().toStringList().join(' ')),
                 "");
    }

    void aRunFileKeepsItsKeys() {
        const QJsonObject run =
            objectIn(runProgram("stridescope-cli", argumentsOf("run SMALL --json -")).out);
        QCOMPARE(missingKeys(run, "format version experiment program_version date devices request "
                                  "planned_points x_values complete notes points"),
                 "");
        QCOMPARE(missingKeys(run["request"], "devices values settings x series"), "");
        QCOMPARE(missingKeys(run["devices"][0],
                             "number name type vendor platform driver opencl_version compute_units "
                             "clock_mhz memory_bytes max_buffer_bytes local_memory_bytes "
                             "reported_cache_bytes cache_line_bytes max_workgroup fp64 "
                             "shares_host_memory"),
                 "");
        QCOMPARE(run["devices"][0]["type"], "CPU");
        QCOMPARE(missingKeys(run["points"][0], "params status flags kernels bytes median_s cv "
                                               "metrics timer stopped_by retakes samples_s"),
                 "");
    }

    void versionOneRunFilesOpenWhole_data() {
        QTest::addColumn<QString>("name");
        QTest::newRow("measured") << "run-v1.json";
        QTest::newRow("edited") << "run-edited.json";
    }

    void versionOneRunFilesOpenWhole() {
        QFETCH(QString, name);
        const QJsonObject saved = objectIn(contentOf(dataPath(name)));
        const QJsonObject opened =
            objectIn(runProgram("stridescope-cli", {"show", dataPath(name), "--json", "-"}).out);
        QVERIFY(saved.contains("points"));
        for (const QString& key : saved.keys()) {
            QVERIFY2(key == "version" || opened[key] == saved[key], qPrintable(key));
        }
    }

    void theVersionOneJournalOpensWhole() {
        QJsonArray points;
        for (const QByteArray& line : contentOf(dataPath("journal-v1.jsonl")).split('\n')) {
            if (const QJsonObject event = objectIn(line); event.contains("point")) {
                points << event["point"];
            }
        }
        QVERIFY(!points.empty());
        const Outcome outcome =
            runProgram("stridescope-cli", argumentsOf("show DATA/journal-v1.jsonl --json -"));
        QCOMPARE(objectIn(outcome.out)["points"].toArray(), points);
    }

    void theVersionOneDeviceMemoryOpens() {
        // The file describes an H100, so it is given this device's identity.
        const QJsonValue here = QJsonDocument::fromJson(cli("devices --json").out.toUtf8())[0];
        QJsonObject file = objectIn(contentOf(dataPath("devices-v1.json")));
        QJsonObject saved = file["devices"].toArray().at(0).toObject();
        for (const char* key : {"name", "platform", "driver", "compute_units"}) {
            saved[key] = here[key];
        }
        file["devices"] = QJsonArray{saved};
        QVERIFY(QDir().mkpath(scratchPath("released")));
        scratchFile("released/devices.json", QJsonDocument(file).toJson());

        const Outcome outcome =
            cli("devices --json", {"STRIDESCOPE_STATE_DIR=" + scratchPath("released")});
        const QJsonValue recalled = QJsonDocument::fromJson(outcome.out.toUtf8())[0];
        QCOMPARE(recalled["measured_peak_gb_per_s"], 3278.721125659566);
        QCOMPARE(recalled["measured_cache_bytes"], (QJsonArray{196608, 25165824, 50331648}));
    }
};

SUITE(interface, InterfaceTest, QCoreApplication)
#include "test_interface.moc"
