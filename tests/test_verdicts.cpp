// Kernel files with known answers, through Clang and the simulator. A new case is only a file.

#include "tests/support/kernel_files.h"

#include <QDir>
#include <QRegularExpression>

using namespace stridescope;
using namespace stridescope::test;

class VerdictsTest : public QObject {
    Q_OBJECT

    static void addFilesOf(const QString& folder, qsizetype least) {
        QTest::addColumn<QString>("path");
        const QStringList names = QDir(dataPath(folder)).entryList({"*.cu", "*.cl"});
        QVERIFY(names.size() >= least);
        for (const QString& name : names) {
            QTest::newRow(qPrintable(name)) << dataPath(folder + "/" + name);
        }
    }

    static void addRowsOf(const QString& table, const QString& folder) {
        for (const QString& line :
             QString(contentOf(dataPath(table))).split('\n', Qt::SkipEmptyParts).mid(1)) {
            const QStringList row = line.trimmed().split(',');
            // Nsight Compute also counts requests to shared memory in which no lane takes part.
            QTest::newRow(qPrintable(row[0] + " " + row[1]))
                << dataPath(folder + row[0]) << row[1]
                << (row.size() == 8 ? row.mid(2) : row.mid(2, 4) + QStringList{row[7], row[9]});
        }
    }

private Q_SLOTS:
    void eachFileGetsItsAnswer_data() {
        QTest::addColumn<QStringList>("row");
        for (const QString& line :
             QString(contentOf(dataPath("verdicts/answers.txt"))).split('\n', Qt::SkipEmptyParts)) {
            QTest::newRow(qPrintable(line.section('|', 0, 1))) << line.split('|');
        }
    }

    void eachFileGetsItsAnswer() {
        QFETCH(QStringList, row);
        const QString command = "explain " + dataPath("verdicts/" + row[0]) + " " + row[1];
        const Outcome json = cli(command + " --json");
        QCOMPARE(jsonOf(json).isEmpty()                  ? "refused"
                 : jsonOf(json).contains("wrong_result") ? "wrong"
                                                         : problemsIn(json),
                 row[2]);
        const Outcome text = cli(command);
        QCOMPARE(text.code, row[2].isEmpty() ? 0 : 1);
        VERIFY_CONTAINS(text.out + text.err, row[3]);
    }

    void correctCodeIsNotAccusedAndNoMistakeIsMissed_data() { addFilesOf("judged", 120); }

    void correctCodeIsNotAccusedAndNoMistakeIsMissed() {
        QFETCH(QString, path);
        const QString kind = QString(contentOf(path)).section('\n', 0, 0).section(": ", 1);
        const Outcome outcome = cli("explain --json " + path);
        QCOMPARE(outcome.code, kind == "none" ? 0 : 1);
        QVERIFY2(kind == "none" || problemsIn(outcome).contains(kind),
                 qPrintable(problemsIn(outcome)));
    }

    void theLanguageIsClangs_data() { addFilesOf("language", 40); }

    void theLanguageIsClangs() {
        QFETCH(QString, path);
        static const QRegularExpression runLine("//@ run ([\\w-]+)");
        const QString text = contentOf(path);
        const Outcome outcome = cli("explain " + path + " --variant " +
                                    runLine.match(text, text.lastIndexOf("//@ run")).captured(1));
        QVERIFY2(outcome.code == 0 && outcome.out.contains("The result is"),
                 qPrintable(outcome.out + outcome.err));
    }

    void theCountsAreThoseOfAnH100_data() {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("variant");
        QTest::addColumn<QStringList>("counts");
        addRowsOf("kernels/h100-counters.csv", "kernels/");
        addRowsOf("kernels/more/h100-counters.csv", "kernels/more/");
        addRowsOf("timing/h100-counts.csv", "timing/");
    }

    void theCountsAreThoseOfAnH100() {
        QFETCH(QString, path);
        QFETCH(QString, variant);
        QFETCH(QStringList, counts);
        const QString sizes = QString(contentOf(path))
                                  .section("// small:", 1)
                                  .section('\n', 0, 0)
                                  .replace(" ", " --");
        const Outcome outcome =
            cli("explain " + path + " --whole --json --variant " + variant + sizes);
        QVERIFY2(problemsIn(outcome).isEmpty() && jsonOf(outcome)["whole"].toBool(),
                 qPrintable(outcome.err + problemsIn(outcome)));
        const auto sum = [&](const char* memory, const char* motion, const char* key) {
            qint64 total = 0;
            for (const auto each : jsonOf(outcome)["accesses"].toArray()) {
                const QJsonObject access = each.toObject();
                total += access["memory"] == memory && access["access"] == motion
                             ? access[key].toInteger()
                             : 0;
            }
            return QString::number(total);
        };
        const QStringList found{
            sum("global", "read", "requests"),  sum("global", "read", "sectors"),
            sum("global", "write", "requests"), sum("global", "write", "sectors"),
            sum("local", "read", "passes"),     sum("local", "write", "passes")};
        // The known differences, which docs/performance.md explains, are held to their size.
        const QMap<QString, QStringList> known{
            {"again.cu plain", {"88", "352", "80", "320", "0", "0"}},
            {"csr-product.cu threadPerRow", {"1444", "22332", "8", "32", "0", "0"}},
            {"stencil-2d.cu plain", {"1604", "6228", "288", "1152", "0", "0"}}};
        QCOMPARE(found, known.value(QTest::currentDataTag(), counts));
    }
};

SUITE(verdicts, VerdictsTest, QCoreApplication)
#include "test_verdicts.moc"
