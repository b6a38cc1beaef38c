// The web pages of --html. That of a whole program is tested with the programs.

#include "core/page/pages.h"
#include "tests/support/built_in.h"
#include "tests/support/support.h"

#include <QRegularExpression>

using namespace stridescope;
using namespace stridescope::test;

class PagesTest : public QObject {
    Q_OBJECT

    static QList<double> numbersOf(const QString& page, const QString& pattern) {
        QList<double> numbers;
        for (const auto& found : QRegularExpression(pattern).globalMatch(page)) {
            numbers << found.captured(1).toDouble();
        }
        return numbers;
    }

private Q_SLOTS:
    void aRunsPointsStandAtTheirHeights() {
        const RunRecord record = runRecorded("h100", "stride");
        QCOMPARE(cli("run stride --device h100 --html run.html").code, 0);
        const QString page = contentOf(scratchPath("run.html"));
        VERIFY_CONTAINS(page, "(recording)</h1>");
        const QList<double> heights = numbersOf(page, R"(<circle cx=\S+ cy=.([\d.]+))");
        QCOMPARE(heights.size(), std::ssize(record.points));
        // The axis begins at 0, so a height is in proportion to its bandwidth.
        const double axis = std::ranges::max(numbersOf(page, R"(<path d=.M76.0 ([\d.]+)L744)"));
        const auto scaleAt = [&](qsizetype point) {
            return (axis - heights[point]) / record.points.at(point).metrics.at("gb_per_s");
        };
        for (qsizetype point = 1; point < heights.size(); ++point) {
            QVERIFY(std::abs(scaleAt(point) / scaleAt(0) - 1) < 0.01);
        }
    }

    void everyExperimentHasAPlotAndAllItsRows() {
        for (const Experiment& experiment : catalogue()->all()) {
            const RunRecord record = runRecorded("h100", experiment.id.c_str());
            const QString page = QString::fromStdString(runsHtml({record}));
            QVERIFY2(page.contains("<polyline") || page.count("<rect") > 1, experiment.id.c_str());
            QCOMPARE(page.count("<tr>"), std::ssize(record.points) + 1);
            QVERIFY2(!page.contains(QRegularExpression(R"(\b(nan|inf)\b|⟦|<script|src=|href=)")),
                     experiment.id.c_str());
        }
    }

    void aKernelsMarksStandOnItsLines() {
        scratchFile("k.cu", "//@ param n = 2^20 in 1024..2^20\r\n"
                            "//@ in a: float[n * 8]\r\n"
                            "//@ out b: float[n]\r\n"
                            "//@ run k: k<<<n / 256, 256>>>(a, b)\r\n"
                            "// </td><script>alert(\"é\")</script>\r\n"
                            "__global__ void k(const float* a, float* b) {\r\n"
                            "\tint i = blockIdx.x * 256 + threadIdx.x;\r\n"
                            "\tb[i] = a[8 * i];\r\n"
                            "}\r\n" +
                                QByteArray("// far away\r\n").repeated(100));
        const Outcome outcome = cli("explain k.cu --html -");
        QCOMPARE(outcome.code, 0);
        QVERIFY(outcome.out.startsWith("<!DOCTYPE html>") && outcome.out.endsWith("</html>\n"));
        QVERIFY(outcome.out.contains(QRegularExpression(
            R"(>8</td><td class=code>    b\[i\].*a&quot; read: 32 sectors, ideal 4.*b&quot; write: 4 sectors)")));
        VERIFY_CONTAINS(outcome.out, "&lt;script&gt;alert(&quot;é&quot;)");
        VERIFY_CONTAINS(outcome.out, "a warp needs 32 sectors");
        VERIFY_CONTAINS(outcome.out, "Prediction for the H100");
        VERIFY_CONTAINS(outcome.out, "threads must take turns in shared memory");
        QCOMPARE(outcome.out.count("far away"), 39);
        // A tooltip follows the size of a sector, as its mark does.
        VERIFY_CONTAINS(outcome.out, "title=\"Neighbouring threads use addresses that are 32 bytes "
                                     "apart, so each needs");
        QVERIFY(!cli("explain k.cu --sector 64 --html -").out.contains("a sector of its own"));
    }

    void aPageThatCannotBeWrittenIsRefusedFirst() {
        VERIFY_CONTAINS(cli("explain coalescing --html a.html").err, "--html are for the trace");
        VERIFY_CONTAINS(cli("run stride --device h100 --html a --csv a").err, "Two outputs");
        const Outcome outcome = cli("run stride --device h100 --html none/a.html");
        QVERIFY(outcome.code != 0 && outcome.out.isEmpty());
    }
};

SUITE(pages, PagesTest, QCoreApplication)
#include "test_pages.moc"
