#include "tests/fuzz/readers.h"
#include "tests/support/support.h"

#include <random>

using namespace stridescope;
using namespace stridescope::test;

class ReadersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void damagedInputIsReadOrRefusedAndNothingElse_data() {
        QTest::addColumn<QString>("reader");
        QTest::addColumn<QByteArray>("seed");
        QTest::newRow("values") << "values" << QByteArray("4KiB..1MiB, 2^21,3 mib,1,048,580");
        for (const auto& [reader, file] : {std::pair("csv", "import-ours.csv"),
                                           {"csv", "import-clmempatterns.csv"},
                                           {"csv", "trust/fpga-mem-bench-cpu.txt"},
                                           {"run", "run-edited.json"},
                                           {"run", "journal-v1.jsonl"},
                                           {"run", "figure-v1.json"},
                                           {"lesson", "lesson-v1.json"},
                                           {"lesson", "lesson-v2.json"},
                                           {"recording", "recording-v1.json"},
                                           {"header", "kernels/transpose.cu"},
                                           {"cuda", "kernels/more/warps.cu"},
                                           {"events", "serve-v1.jsonl"}}) {
            QTest::newRow(file) << reader << contentOf(dataPath(file));
        }
    }

    void damagedInputIsReadOrRefusedAndNothingElse() {
        QFETCH(QString, reader);
        QFETCH(QByteArray, seed);
        QVERIFY(exercise(reader.toStdString(), seed.toStdString()));
        const std::array<QByteArray, 12> splices{"",  "0",  "-1", "9999999999", "1e99", "\"",
                                                 ",", "\n", "[]", "null",       "\xFF", "."};
        std::mt19937 random(17);
        int accepted = 0;
        for (int trial = 0; trial < 1500; ++trial) {
            QByteArray text = seed;
            text.replace(static_cast<qsizetype>(random() % text.size()),
                         static_cast<qsizetype>(random() % 3),
                         splices.at(random() % splices.size()));
            accepted += exercise(reader.toStdString(), text.toStdString()) ? 1 : 0;
        }
        QVERIFY(accepted > 0 && accepted < 1500);
    }
};

SUITE(readers, ReadersTest, QCoreApplication)
#include "test_readers.moc"
