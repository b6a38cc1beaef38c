#include "core/formats/csv_export.h"
#include "core/formats/csv_reader.h"
#include "core/formats/run_file.h"
#include "core/model/limits.h"
#include "core/text/tables.h"
#include "tests/support/support.h"

#include <QRegularExpression>
#include <QStringEncoder>

#include <random>

using namespace stridescope;
using namespace stridescope::test;

class ImportTest : public QObject {
    Q_OBJECT

    using Table = QList<QStringList>;
    using Change = std::function<QByteArray(Table)>;

    static Table tableOf(const QString& name) {
        Table table;
        for (const QString& line :
             QString(contentOf(dataPath(name))).split('\n', Qt::SkipEmptyParts)) {
            table << line.split(QRegularExpression(" *, *"));
        }
        return table;
    }

    static QByteArray textOf(const Table& table, const QString& separator = ",",
                             const QString& end = "\n",
                             const std::function<QString(QString)>& cell = std::identity()) {
        QString text;
        for (QStringList row : table) {
            std::ranges::transform(row, row.begin(), cell);
            text += row.join(separator) + end;
        }
        return text.toUtf8();
    }

    static QString withComma(QString cell) {
        return cell.replace(QRegularExpression("(\\d)\\.(\\d)"), "\\1,\\2");
    }

    static QByteArray encoded(const QByteArray& text, QStringEncoder::Encoding encoding) {
        return QStringEncoder(encoding, QStringEncoder::Flag::WriteBom)(QString(text));
    }

    static QString refusalOf(const QByteArray& text) {
        return refusal([&] { parseRuns(text.toStdString()); });
    }

private Q_SLOTS:
    void clmempatternsFiguresAreReadAndLabelledUnverified() {
        const RunRecord record = loadRun(dataPath("import-clmempatterns.csv").toStdString());
        QCOMPARE(record.start.request.x, "stride");
        QCOMPARE(record.points.size(), 5U);
        const Point& point = record.points[3];
        QCOMPARE(point.params, (Params{{"index", 18},
                                       {"grid", 4},
                                       {"workgroup", 3},
                                       {"vector", 2},
                                       {"size", 2097152},
                                       {"stride", 3},
                                       {"access", "read"}}));
        QCOMPARE(point.metrics.at("gb_per_s"), 8.351);
        QCOMPARE(point.flags, std::vector<std::string>{"unverified"});
        QVERIFY(point.samplesSeconds.empty() && !point.cv);
    }

    void ourCsvGivesBackEveryFigureOfEveryExperiment() {
        for (const Experiment& experiment : catalogue()->all()) {
            const RunRecord run = runRecorded("h100", experiment.id);
            const RunRecord again = parseRun(csvText(run));
            QCOMPARE(again.deviceNames(), run.deviceNames() + " (recording)");
            QCOMPARE(again.start.request.x, run.start.request.x);
            QCOMPARE(again.series().size(), run.series().size());
            QCOMPARE(again.points.size(), run.points.size());
            for (std::size_t i = 0; i < run.points.size(); ++i) {
                QCOMPARE(again.points[i].params, run.points[i].params);
                for (const auto& [key, figure] : run.points[i].metrics) {
                    QCOMPARE(again.points[i].metrics.at(key), figure);
                }
            }
        }
    }

    void filesAsPeopleSaveThemGiveTheCleanResult() {
        const Keyed<Change> changes{
            {"byte-order mark", [](const Table& t) { return "\xEF\xBB\xBF" + textOf(t); }},
            {"CRLF", [](const Table& t) { return textOf(t, ",", "\r\n"); }},
            {"CR", [](const Table& t) { return textOf(t, ",", "\r"); }},
            {"no last newline", [](const Table& t) { return textOf(t).chopped(1); }},
            {"UTF-16",
             [](const Table& t) {
                 return encoded(textOf(t, "\t", "\r\n"), QStringEncoder::Utf16LE);
             }},
            {"UTF-16, big end",
             [](const Table& t) { return encoded(textOf(t), QStringEncoder::Utf16BE); }},
            {"semicolons", [](const Table& t) { return textOf(t, ";"); }},
            {"decimal commas",
             [](const Table& t) { return "sep=;\n" + textOf(t, ";", "\r\n", withComma); }},
            {"quoted decimal commas",
             [](const Table& t) {
                 return textOf(t, ",", "\n",
                               [](const QString& cell) { return '"' + withComma(cell) + '"'; });
             }},
            {"tabs", [](const Table& t) { return textOf(t, "\t"); }},
            {"upper case",
             [](Table t) {
                 t[0] = t[0].join('|').toUpper().split('|');
                 return textOf(t)
                     .replace("\nstride", "\nSTRIDE")
                     .replace(",ok,", ",OK,")
                     .replace(",read,", ",Read,");
             }},
            {"reordered",
             [](Table t) {
                 std::ranges::for_each(t, std::ranges::reverse);
                 return textOf(t);
             }},
            {"empty rows", [](const Table& t) { return "\n" + textOf(t, ",", "\n\n,,,,\n \n"); }},
            {"title",
             [](const Table& t) {
                 return "Lab 3, \"caches, 2 \xE4\n,,\n" + textOf(t) + "Measured on Monday\n";
             }},
            {"extra column",
             [](Table t) {
                 std::ranges::for_each(t, [](QStringList& row) { row.prepend("note"); });
                 return textOf(t);
             }},
        };
        for (const char* name : {"import-ours.csv", "import-clmempatterns.csv"}) {
            const RunRecord clean = loadRun(dataPath(name).toStdString());
            for (const auto& [kind, change] : changes) {
                const std::string text = change(tableOf(name)).toStdString();
                QCOMPARE(kind.c_str() + refusal([&] { parseRun(text); }),
                         kind.c_str() + QString("(accepted)"));
                QVERIFY2(parseRun(text) == clean, kind.c_str());
            }
        }
    }

    void joinedRunsComeApart() {
        const QByteArray ours = contentOf(dataPath("import-ours.csv"));
        const QByteArray theirs = contentOf(dataPath("import-clmempatterns.csv"));
        const QByteArray joined =
            theirs + theirs.mid(theirs.indexOf('\n') + 1) + "\nSecond try\n" + ours + ours;
        const std::vector<RunRecord> runs = parseRuns(joined.toStdString());
        QCOMPARE(runs.size(), 4U);
        QCOMPARE(runs[1].points, parseRun(theirs.toStdString()).points);
        QCOMPARE(runs[3].points, parseRun(ours.toStdString()).points);
        scratchFile("joined.csv", joined);
        QCOMPARE(cli("show joined.csv").out.count("Stride on"), 4);
        VERIFY_CONTAINS(cli("show joined.csv --json -").err, "4 runs, the second from line 7");
        QCOMPARE(parseRun(cli("show joined.csv --run 3 --json -").out.toStdString()).points,
                 runs[2].points);
    }

    void whatCannotBeKnownIsRefusedWithItsLine() {
        const Table table = tableOf("import-clmempatterns.csv");
        VERIFY_CONTAINS(refusalOf(textOf(table, ",", "\n", withComma)), "line 2: it has 11 cells");
        VERIFY_CONTAINS(refusalOf(textOf(table).replace("17.163", "17163")), "line 4: bandwidth");
        VERIFY_CONTAINS(refusalOf(textOf(table).replace("17.163", "n/a")),
                        "line 4: bandwidth (GB/sec) is");
        VERIFY_CONTAINS(refusalOf(textOf(table).replace("\n8,", "\n#REF!,")),
                        "line 2: workgroup size is");
        VERIFY_CONTAINS(refusalOf(textOf(table).chopped(9)), "line 6: time (msecs) is empty");
        VERIFY_CONTAINS(refusalOf(textOf(table).replace("stride (log2)", "step")),
                        "line 1: the header has no column");
        VERIFY_CONTAINS(refusalOf(textOf(table) + "8,\"2"), "line 7: a quote is never closed");
        VERIFY_CONTAINS(
            refusalOf(contentOf(dataPath("import-ours.csv")).replace("4,16777216,", "4,1.68E+07,")),
            "line 2: size is");
        VERIFY_CONTAINS(
            refusalOf("experiment;size;status;median_s;ns_per_load\nlatency;4096;ok;1;1.234\n"),
            "line 2: its numbers can be read with a decimal point or a decimal comma");
        VERIFY_CONTAINS(refusalOf("name,age\nAda,36\n"), "holds no table");
    }

    void numbersSurviveEveryConvention() {
        std::mt19937 random(11);
        for (const char* name : {"en_US", "de_DE", "tr_TR", "fr_FR", "de_CH"}) {
            const QLocale locale{QString(name)};
            for (int i = 0; i < 500; ++i) {
                const double number = static_cast<double>(random() >> random() % 32) / 1000;
                QCOMPARE(spreadsheetNumber(locale.toString(number, 'f', 3).toStdString(),
                                           locale.decimalPoint()[0].toLatin1())
                             .value_or(-1),
                         number);
            }
        }
    }

    void filesPastALimitAreRefused() {
        QFile huge(scratchPath("huge.json"));
        QVERIFY(huge.open(QIODevice::WriteOnly) && huge.resize(limits::fileBytes + 1));
        QByteArray rows = "experiment,size,status,median_s,ns_per_load\n";
        for (int size = 4; size <= 10'004; ++size) {
            rows += "latency," + QByteArray::number(size) + ",ok,1,1\n";
        }
        const QByteArray run = contentOf(dataPath("run-v1.json"));
        const Keyed<QString> refusals{
            {"larger than the limit of 128 MiB", huge.fileName()},
            {"more points than the limit of 10,000", scratchFile("rows.csv", rows)},
            {"nested deeper than the limit of 64",
             scratchFile("deep.json", QByteArray(100'000, '['))},
            {"more than 6000000 values",
             scratchFile("wide.json", "{\"a\": [" + QByteArray("0,").repeated(6'000'001))},
            {"cut short", scratchFile("cut.json", run.left(run.size() / 2))},
            {"format version 2",
             scratchFile("newer.json",
                         QByteArray(run).replace("\"version\": 1", "\"version\": 2"))},
            {"not a text file", scratchFile("binary", QByteArray(100, '\0'))},
        };
        for (const auto& [cause, path] : refusals) {
            const Outcome outcome = cli("show " + path);
            QCOMPARE(outcome.code, 2);
            VERIFY_CONTAINS(outcome.err, cause.c_str());
        }
        QCOMPARE(parseRun(encoded(run, QStringEncoder::Utf16LE).toStdString()),
                 parseRun(run.toStdString()));
    }
};

SUITE(import, ImportTest, QCoreApplication)
#include "test_import.moc"
