// Users' text stays text, and numbers stay the same, in every output and locale.

#include "core/execute/route.h"
#include "core/formats/csv_export.h"
#include "core/formats/run_file.h"
#include "core/text/run_text.h"
#include "core/text/tables.h"
#include "tests/support/widgets.h"

#include <QTextDocumentFragment>
#include <QToolTip>
#include <QXmlStreamReader>

using namespace stridescope;
using namespace stridescope::test;

class TextTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void namesStayText_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"<b>x</b>", "=1+1", "a\"b,c", "'$(id)' & <img src=x>"}) {
            QTest::newRow(name) << name;
        }
    }

    void namesStayText() {
        QFETCH(QString, name);
        RunRecord record = loadRun(dataPath("run-v1.json").toStdString());
        record.name = record.start.devices[0].name = name.toStdString();
        const QString file = scratchFile("named.json", runFileText(record).c_str());

        const Driver window({.files = {dataPath("run-v1.json"), file}});
        QVERIFY(window.plot().curves.at(1).name.starts_with(record.name));
        auto* chart = window.find<ChartView>("chart");
        const QPointF place = chart->rectOf({1, 3})->center();
        QMouseEvent move(QEvent::MouseMove, place, chart->mapToGlobal(place), Qt::NoButton, {}, {});
        QApplication::sendEvent(chart, &move);
        for (const QString& tip :
             {QToolTip::text(), window.runs().index(1).data(Qt::ToolTipRole).toString()}) {
            VERIFY_CONTAINS(QTextDocumentFragment::fromHtml(tip).toPlainText(), name);
        }

        QCOMPARE(runProgram("stridescope", {"--export", "named.svg", file}).code, 0);
        QXmlStreamReader svg(contentOf(scratchPath("named.svg")));
        QVERIFY(svg.readNextStartElement());
        VERIFY_CONTAINS(svg.readElementText(QXmlStreamReader::IncludeChildElements),
                        "Stride on " + name);
        QVERIFY(!svg.hasError());
        for (const char* option : {"--export", "--report"}) {
            QCOMPARE(runProgram("stridescope", {option, "named.pdf", "--author", name, file}).code,
                     0);
            // A line may break inside the name.
            const auto packed = [](const QString& words) { return words.simplified().remove(' '); };
            const QString text = packed(runProgram("pdftotext", {"named.pdf", "-"}).out);
            VERIFY_CONTAINS(text, packed("Stride on " + name));
            QVERIFY(option == QString("--export") ||
                    text.contains(packed("The device was " + name)));
        }

        const std::string csv = csvText(record);
        QVERIFY(csv.find(",=") == std::string::npos);
        QCOMPARE(parseRun(csv).deviceNames(), record.name);

        record.start.request.values.set("access", {record.name});
        const QString command = QString::fromStdString(commandText(record, record.name))
                                    .replace("stridescope-cli", "printf '%s\\n'");
        QCOMPARE(runProgram("sh", {"-c", command}).out.split('\n').count(name), 2);
    }

    void everythingRoundTripsInOtherLocales_data() {
        QTest::addColumn<QString>("locale");
        QTest::newRow("German") << "de_DE";
        QTest::newRow("Turkish") << "tr_TR";
    }

    void everythingRoundTripsInOtherLocales() {
        QFETCH(QString, locale);
        if (!QFile::exists("/usr/share/i18n/locales/" + locale)) {
            QSKIP("This system lacks the sources of its locales, which only root can install.");
        }
        QCOMPARE(
            runProgram("localedef", {"-i", locale, "-f", "UTF-8", scratchPath(locale + ".UTF-8")})
                .code,
            0);
        const QStringList there{"LOCPATH=" + scratchPath(""), "LC_ALL=" + locale + ".UTF-8"};
        QCOMPARE(runProgram("locale", {"decimal_point"}, there).out, ",\n");

        const Outcome run = cli("run TRANSFER --size 1.5KIB,64MIB --direction TO-DEVICE --memory "
                                "PINNED --samples 2 --json local.json --csv local.csv",
                                there);
        QCOMPARE(run.code, 0);
        const RunRecord record = loadRun(scratchPath("local.json").toStdString());
        QCOMPARE(record.points.at(0).params.at("size"), Value(1536));
        QCOMPARE(parseRun(contentOf(scratchPath("local.csv")).toStdString()).points.at(1).metrics,
                 record.points.at(1).metrics);
        for (const QString words :
             {"show local.json --json -", "show local.csv --csv -", "compare local.json local.csv",
              "explain STRIDE --access WRITE --json"}) {
            QVERIFY(cli(words).code == 0 && cli(words, there).out == cli(words).out);
        }
        const auto exportAs = [](const QString& name, const QStringList& environment) {
            QCOMPARE(
                runProgram("stridescope",
                           {"--export", name + ".svg", "--report", name + ".pdf", "local.json"},
                           environment)
                    .code,
                0);
            QCOMPARE(runProgram("pdftotext", {name + ".pdf"}).code, 0);
        };
        exportAs(locale, there);
        exportAs(locale + "-plain", {"LC_ALL=C.UTF-8"});
        for (const char* ending : {".svg", ".txt"}) {
            const QString exported = contentOf(scratchPath(locale + ending));
            VERIFY_CONTAINS(exported, "Bandwidth (GB/s)");
            QCOMPARE(exported, contentOf(scratchPath(locale + "-plain" + ending)));
        }
    }
};

SUITE(text, TextTest, QApplication)
#include "test_text.moc"
