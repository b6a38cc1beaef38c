// Saved terminal output, and files that are not ours.

#include "tests/support/support.h"

using namespace stridescope;
using namespace stridescope::test;

class PrintedTest : public QObject {
    Q_OBJECT

    /// In the layout of clmempatterns, with invented figures.
    static QString strideText() {
        return "$ ./clmempatterns 1 20 16 7 2\r\nSelected device  : Paper GPU\r\n\r\nBenchmark "
               "parameters\r\n"
               "index space     : 1048576\r\nvector width    : 2 (type: int2)\r\ngrid space      : "
               "65536 (512 workgroups)\r\n"
               "workgroup size  : 128\r\nallocated buffer: host\r\n\r\nSummary:\r\n"
               "Stride magnitude  0: Bandwidth   8.389 GB/sec (avg time   1.000000 msecs) *Serial "
               "accesses\r\n"
               "Stride magnitude  1: Bandwidth  16.777 GB/sec (avg time   0.500000 msecs)\r\n";
    }

    static QString refusalOf(const QString& text) {
        return refusal([&] { parseRuns(text.toStdString()); });
    }

private Q_SLOTS:
    void theOutputOfClmempatternsOpens() {
        const RunRecord record = parseRun(strideText().toStdString());
        QCOMPARE(record.deviceNames(), "Paper GPU");
        QCOMPARE(record.start.request.x, "stride");
        const Point& point = record.points.at(1);
        QCOMPARE(point.params, (Params{{"index", 20},
                                       {"grid", 16},
                                       {"workgroup", 7},
                                       {"vector", 2},
                                       {"size", 8388608},
                                       {"stride", 1},
                                       {"placement", "host"},
                                       {"access", "read"}}));
        QVERIFY(point.metrics.at("gb_per_s") == 16.777 && point.has(flags::unverified));
        QCOMPARE(parseRuns((strideText() + strideText()).toStdString()).size(), 2U);
    }

    void theOutputOfFpgaMemBenchOpens() {
        const RunRecord record = loadRun(dataPath("trust/fpga-mem-bench-cpu.txt").toStdString());
        QCOMPARE(record.points.size(), 5U);
        QCOMPARE(record.points[2].params, (Params{{"kernel", "R2W1"},
                                                  {"size", 8388608},
                                                  {"block", 1024},
                                                  {"vector", 4},
                                                  {"pad", 0},
                                                  {"halo", 4},
                                                  {"model", "ndrange"}}));
        QCOMPARE(record.points[2].metrics.at("gb_per_s"), 0.948);
    }

    void ourOwnOutputOpens() {
        const RunRecord stride = parseRun(cli("clmempatterns 1 16 10 4 1").out.toStdString());
        QVERIFY(stride.count(Status::Ok) == 11 && stride.points[0].number("workgroup") == 4);
        const RunRecord streams =
            parseRun(cli("fpga-mem-bench -s 2 -hw 8 --verify --verbose").out.toStdString());
        QVERIFY(streams.count(Status::Ok) == 5 && streams.points[0].number("halo") == 8);
        VERIFY_CONTAINS(refusalOf(cli("run stride --index 10 --samples 1").out),
                        "save a run with --json");
    }

    void damagedOutputNamesItsCause() {
        VERIFY_CONTAINS(refusalOf(strideText().section("Summary:", 1)),
                        "line 2: no line above it gives the index space");
        VERIFY_CONTAINS(refusalOf(strideText().chopped(30)), "line 13: this result lacks");
        VERIFY_CONTAINS(refusalOf(strideText().replace("16.777", "61.777")),
                        "do not fit the 8,388,608 bytes");
        VERIFY_CONTAINS(refusalOf(contentOf(dataPath("trust/fpga-mem-bench-cpu.txt"))
                                      .replace("Standard", "2D overlapped blocking")),
                        "2D overlapped");
    }

    void aTitleMayStartWithABracket() {
        const QByteArray text = contentOf(dataPath("trust/bracket-title.csv"));
        for (const QByteArray& title :
             {QByteArray("[lab 1]"), QByteArray("{draft}"), QByteArray("[1]")}) {
            const RunRecord record =
                parseRun(QByteArray(text).replace("[lab 1]", title).toStdString());
            QCOMPARE(record.points.at(8).metrics.at("gb_per_s"), 3.488);
        }
    }

    void anotherKindOfFileIsToldWhatCanBeOpened() {
        const QString workbook =
            refusal([] { parseRuns(std::string_view("PK\3\4\x14\0\0\0", 8)); });
        VERIFY_CONTAINS(workbook, "save it as CSV");
        for (const QString& said :
             {workbook, refusalOf("size latency\n16 20.4\n"), refusalOf(R"({"benchmarks": []})")}) {
            VERIFY_CONTAINS(said, "Stridescope opens its own run files");
            QVERIFY2(!said.contains("line ") && !said.contains("UTF"), qPrintable(said));
        }
    }
};

SUITE(printed, PrintedTest, QCoreApplication)
#include "test_printed.moc"
