// Every kernel at sizes that fit no tile. CTest runs the small ones under Oclgrind too.

#include "tests/support/rig.h"
#include "tests/support/support.h"

using namespace stridescope;
using namespace stridescope::test;

class ShapesTest : public QObject {
    Q_OBJECT

    static void addRows(const QString& list) {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("arguments");
        for (const QByteArray& line : contentOf(dataPath(list)).split('\n')) {
            for (const char* type : {"GPU", "CPU"}) {
                if (!line.isEmpty() && !line.startsWith('#')) {
                    QTest::addRow("%s: %s", type, line.constData()) << type << QString(line);
                }
            }
        }
    }

    static void verifyRow() {
        QFETCH(QString, type);
        QFETCH(QString, arguments);
        QCOMPARE(Rig(asType(type.toStdString())).firstWrong(requestOf(arguments.toStdString())),
                 "");
    }

private Q_SLOTS:
    void small_data() { addRows("shapes-small.txt"); }
    void small() { verifyRow(); }
    void medium_data() { addRows("shapes-medium.txt"); }
    void medium() { verifyRow(); }
};

SUITE(shapes, ShapesTest, QCoreApplication)
#include "test_shapes.moc"
