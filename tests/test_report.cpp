// What the pages of a lab report hold, and where they end.

#include "tests/support/plots.h"
#include "ui/report/report.h"

#include <QApplication>
#include <QRegularExpression>

#include <fmt/format.h>

using namespace stridescope;
using namespace stridescope::test;

class ReportTest : public QObject {
    Q_OBJECT

    static QStringList pagesOf(const Report& report) {
        writeReport(report, builtInCatalogue(), scratchPath("pages.pdf"));
        return runProgram("pdftotext", {"-layout", "pages.pdf", "-"}).out.split('\f');
    }

private Q_SLOTS:
    void neitherAScoreNorARowIsBroken() {
        ExerciseWork work{.title = "Rows"};
        for (int row = 0; row < 70; ++row) {
            GradedTest& test = work.grade.tests.emplace_back();
            test.name = fmt::format("<{}", row);
            test.output = QString(" word").repeated(20 + row % 7 * 9).toStdString() +
                          fmt::format(" {}>", row);
            test.score = test.maxScore = 12.5;
        }
        const QStringList pages = pagesOf({.exercises = {{work}}});
        QVERIFY(pages.size() > 4);
        QVERIFY(pages.join(' ').count("12.5/12.5") >= 70);
        for (const QString& page : pages) {
            for (int row = 0; row < 70; ++row) {
                QVERIFY2(page.contains(QString("<%1 ").arg(row)) ==
                             page.contains(QString(" %1>").arg(row)),
                         qPrintable(page));
            }
        }
    }

    void aMarkdownTableIsATableAndCodeStaysAsItWasTyped() {
        const QString page =
            pagesOf({.text = "I tried a*b*c | __shared__.\n\n| Size | Rate |\n|---|--:|\n| 1 MiB | "
                             "20 |\n2 MiB | a\\|b | more\nThe end."})
                .at(0)
                .simplified();
        VERIFY_CONTAINS(page,
                        "I tried a*b*c | __shared__. Size Rate 1 MiB 20 2 MiB a|b more The end.");
    }

    void codeIsListedOnceAndAVersionByItsChanges() {
        const std::string code = "// first\n// second\n// third\n// fourth\nkernel void k() {}\n";
        Report report{.hasTables = false};
        for (const std::string& text :
             {code, code, QString(code.c_str()).replace("third", "other").toStdString(),
              std::string("// fresh")}) {
            RunRecord record = saved();
            record.start.request.source = {"stride", text};
            report.runs.push_back({source(record)});
        }
        const QString text = pagesOf(report).join(' ').simplified();
        QCOMPARE(text.count("// second"), 1);
        VERIFY_CONTAINS(text, "is the same as in “Run A” above.");
        VERIFY_CONTAINS(text, "3 − // third 3 + // other");
        VERIFY_CONTAINS(text, ": // fresh");
    }

    void aWideTableBreaksNoWord() {
        const QString text = pagesOf({.runs = {{source(runRecorded("h100", "matmul"))}}}).join(' ');
        const QString table = text.mid(text.indexOf("stridescope-cli"));
        for (const char* word :
             {"Variation", "Samples", "Flags", "(GB/s)", "(GFLOP/s)", "(FLOP/byte)"}) {
            VERIFY_CONTAINS(table, word);
        }
    }
};

SUITE(report, ReportTest, QApplication)
#include "test_report.moc"
