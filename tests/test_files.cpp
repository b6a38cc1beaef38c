#include "core/formats/csv_export.h"
#include "core/formats/run_file.h"
#include "core/store/journal.h"
#include "core/text/run_text.h"
#include "core/text/tables.h"
#include "tests/support/support.h"

#include <random>

using namespace stridescope;
using namespace stridescope::test;

class FilesTest : public QObject {
    Q_OBJECT

    static RunRecord saved() { return loadRun(dataPath("run-v1.json").toStdString()); }

private Q_SLOTS:
    void versionOneOpensWhole() {
        const RunRecord record = saved();
        QCOMPARE(record.start.request.experiment, "stride");
        QCOMPARE(record.start.devices.at(0).name, "NVIDIA H100 80GB HBM3");
        QCOMPARE(record.points.size(), 23U);
        QCOMPARE(record.points.at(22).params.at("stride"), Value(22));
        QCOMPARE(record.points.at(22).samplesSeconds.size(), 16U);
        QCOMPARE(record.points.at(22).bytes, 1073741824);
        QCOMPARE(parseRun(runFileText(record)), record);
    }

    void versionOneOfTheJournalOpens() {
        const RunRecord record = loadRun(dataPath("journal-v1.jsonl").toStdString());
        QCOMPARE(record.start.request.experiment, "stride");
        QVERIFY(!record.points.empty() && !record.end.complete);
    }

    void everyFieldSurvivesARoundTrip() {
        RunRecord record = runHere("stride --index 10 --grid 9..11 --stride 1 --samples 2");
        record.points.push_back({.params = record.points[0].params,
                                 .status = Status::Wrong,
                                 .reason = "a\"b",
                                 .diagnostics = Mismatch{3, 1, 0.5}});
        record.points[0].phases = {{"upload", 1, 0.25}};
        record.notes = {PlainNote{"<b>x</b>"}, HostClockUsed{ClockFault::TooShort},
                        ReducedDefault{"size", Kind::Bytes, true, 4096, 1024, "it is small"}};
        record.end = {false, "lost", {{"L1", "text", {{"vector", 2}}, {{"to_bytes", 32768}}}}};
        record.end.compilerErrors = {{{"k.cl", 3, 5}, "no"}};
        record.start.devices[0].peakGbPerS = 12.5;
        record.start.devices[0].measuredCacheBytes = {32768, 524288};
        QCOMPARE(parseRun(runFileText(record)), record);
    }

    void notesStayPlainSentencesForScriptsAndForRelease1() {
        RunRecord record = saved();
        record.notes = {ReducedDefault{"size", Kind::Bytes, false, 4096, 1024, "it is small"}};
        const std::string sentence =
            "The default size was reduced from 4 KiB to 1 KiB: it is small.";
        QString text = runFileText(record).c_str();
        VERIFY_CONTAINS(text, ("\"notes\": [\"" + sentence + "\"]").c_str());
        QCOMPARE(parseRun(text.replace("note_details", "unknown").toStdString()).notes,
                 std::vector<Note>{PlainNote{sentence}});
    }

    void aFileWithOnlyTheRequiredKeysOpens() {
        const RunRecord record = parseRun(contentOf(dataPath("run-minimal.json")).toStdString());
        QCOMPARE(record.start.request.x, "stride");
        VERIFY_CONTAINS(terminalText(record).c_str(), "cache  serial");
    }

    void badFilesAreRefusedByName() {
        const QByteArray good = contentOf(dataPath("run-v1.json"));
        const auto after = [&](const char* from, const char* to) {
            return refusal([&] { parseRun(QByteArray(good).replace(from, to).toStdString()); });
        };
        VERIFY_CONTAINS(after("\"version\": 1", "\"version\": 2"), "version 2");
        VERIFY_CONTAINS(after("stridescope-run", "other"), "not a stridescope-run");
        VERIFY_CONTAINS(after("\"median_s\":", "\"median_s\":-"), "points[0].median_s");
        VERIFY_CONTAINS(after("\"index\":28", "\"index\":99"), "index 99");
        VERIFY_CONTAINS(after("\"stride\":7,", ""), "points[7].params");
        VERIFY_CONTAINS(refusal([&] { parseRun(good.left(2000).toStdString()); }), "cut short");
        VERIFY_CONTAINS(refusal([] { parseRun(std::string(100000, '[')); }), "64");
        VERIFY_CONTAINS(refusal([] { loadRun("no-such-file"); }), "no-such-file");
    }

    void aDamagedFileIsReadOrRefusedAndNothingElse() {
        RunRecord small = saved();
        small.points.resize(2);
        const std::string good = runFileText(small);
        std::mt19937 random(3);
        const std::string_view letters = "0123456789-\"{}[],:ea";
        int refused = 0;
        for (int round = 0; round < 3000; ++round) {
            std::string text = good;
            text[random() % text.size()] = letters[random() % letters.size()];
            refused += refusal([&] {
                           const RunRecord record = parseRun(text);
                           terminalText(record);
                           csvText(record);
                           commandText(record);
                       }) == "(accepted)"
                           ? 0
                           : 1;
        }
        QVERIFY(refused > 300 && refused < 2900);
    }

    void csvHasTheAgreedColumnsAndKeepsTextAsText() {
        RunRecord record = saved();
        record.start.devices[0].name = "=1+1,\"x\"";
        const QStringList lines = QString::fromStdString(csvText(record)).split('\n');
        QCOMPARE(lines[0], "experiment,device,index,grid,workgroup,vector,size,stride,placement,"
                           "access,status,flags,bytes,samples,median_s,cv,gb_per_s");
        VERIFY_CONTAINS(
            lines[1],
            "stride,\"'=1+1,\"\"x\"\"\",28,22,8,1,1073741824,0,device,read,ok,,1073741824,16,");
    }

    void theCommandIsShortAndQuoted() {
        RunRecord record = saved();
        QCOMPARE(commandText(record),
                 "stridescope-cli run stride --device 1 --index 28 --grid 22 --workgroup 8 "
                 "--vector 1 --stride 0..22 --placement device --access read --x stride");
        record.start.request.experiment = "a'; rm $x";
        VERIFY_CONTAINS(commandText(record).c_str(), "run 'a'\\''; rm $x' ");
    }

    void aJournalKeepsFinishedPointsThroughACrash() {
        const RunRecord record = saved();
        {
            Journal journal;
            QVERIFY(journal.append(record.start) && journal.append(record.points[0]) &&
                    journal.append(record.points[1]));
            QVERIFY(abandonedJournals().empty());
        }
        QCOMPARE(abandonedJournals().size(), 1U);
        const RunRecord found =
            parseRun(readFile(abandonedJournals().front()) + "{\"point\":{\"par");
        QCOMPARE(found.points, (std::vector{record.points[0], record.points[1]}));
        QVERIFY(!found.end.complete);
    }

    void anUnfinishedWriteLeavesTheOldFile() {
        const std::filesystem::path folder = scratchPath("atomic").toStdString();
        std::filesystem::create_directory(folder);
        writeFile(folder / "run", "old");
        AtomicFile(folder / "run").write("new");
        QCOMPARE(readFile(folder / "run"), "old");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
        QVERIFY_THROWS_EXCEPTION(OutputError, writeFile("/dev/full", "x"));
        QVERIFY_THROWS_EXCEPTION(OutputError, checkWritable(folder));
    }
};

SUITE(files, FilesTest, QCoreApplication)
#include "test_files.moc"
