#include "core/experiments/stride_order.h"
#include "core/model/units.h"
#include "tests/support/rig.h"
#include "tests/support/support.h"

#include <random>

using namespace stridescope;
using namespace stridescope::test;

class StrideTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void theOrderIsTheDefinedOne() {
        const StrideOrder order{.stride = 4, .granularity = 8};
        QCOMPARE(order.element(0, 0), 0);
        QCOMPARE(order.element(3, 2), 11);
        QCOMPARE(order.element(5, 7), 61);
        const StrideOrder padded{.stride = 4, .granularity = 8, .pad = 1};
        QCOMPARE(padded.element(5, 7), 76);
        QVERIFY(padded.isPadding(4) && !padded.isPadding(5));
    }

    void eachElementHasExactlyOneVisitEvenPast32Bits() {
        std::mt19937_64 random(4);
        for (int round = 0; round < 20000; ++round) {
            const auto upTo = [&](std::int64_t last) {
                return static_cast<std::int64_t>(random() % (last + 1));
            };
            const std::int64_t index = upTo(40);
            const std::int64_t grid = upTo(index);
            const StrideOrder order{pow2(upTo(grid)), pow2(index - grid), upTo(1) * upTo(1024)};
            const std::int64_t item = upTo(pow2(grid) - 1);
            const std::int64_t visit = upTo(order.granularity - 1);
            const std::int64_t element = order.element(item, visit);
            QVERIFY(element >= 0 && element < pow2(index) / order.stride * order.step());
            QVERIFY(!order.isPadding(element));
            QCOMPARE(order.itemOf(element), item);
            QCOMPARE(order.visitOf(element), visit);
        }
    }

    void everyWidthAndStrideVerifies() {
        QCOMPARE(troubleIn(runHere("stride --index 13 --grid 7 --workgroup 3 --vector 1..16 "
                                   "--stride 0..7 --access read,write --samples 1")),
                 "");
        QCOMPARE(troubleIn(runHere(
                     "stride --index 0 --grid 0 --workgroup 0 --access read,write --samples 1")),
                 "");
    }

    void paddingPrefetchingAndSmallPagesVerify() {
        QCOMPARE(troubleIn(
                     runHere("stride --index 13 --grid 7 --workgroup 3 --vector 1,4 --pad 3 "
                             "--stride 1,2,7 --prefetch software --access read,write --samples 1")),
                 "");
        QCOMPARE(troubleIn(runHere("stride --size 4MiB --stride 8 --pages small,huge --samples 1")),
                 "");
    }

    void bandwidthIsDeclaredBytesOverTheMedian() {
        for (const char* timer : {"event", "host"}) {
            const Point point =
                runHere(
                    std::string("stride --index 12 --vector 2 --stride 1 --samples 3 --timer ") +
                    timer)
                    .points.at(0);
            std::vector<double> sorted = point.samplesSeconds;
            std::ranges::sort(sorted);
            QCOMPARE(point.timer, timer);
            QCOMPARE(point.bytes, 32768);
            QCOMPARE(point.metrics.at("gb_per_s"), 32768 / sorted.at(1) / 1e9);
        }
    }

    void aKernelThatIgnoresTheStrideFails() {
        const Experiment& experiment = experimentNamed("stride");
        Rig rig;
        for (const char* access : {"read", "write"}) {
            Params params = experiment.smallCase;
            params.set("access", access);
            const Workload asked = rig.prepare(experiment, params);
            // The same buffers and the same elements, in the order of stride 0.
            params.set("stride", 0);
            const Workload ignoring = rig.prepare(experiment, params);
            launchUntimed(ignoring, Pass::First);
            if (asked.arm) {
                asked.arm(Pass::First);
            }
            QVERIFY(!verify(ignoring));
            QVERIFY(verify(asked));
        }
    }

    void aTimedLaunchMovesTheDeclaredBytes() {
        for (const int width : {1, 4, 16}) {
            const QString point =
                QString("stride --index 10 --grid 5 --workgroup 3 --stride 2 --vector %1")
                    .arg(width);
            const qint64 declared = qint64{4096} * width;
            // Some of the 32 sums are stored, which shows that the launch ran.
            const auto [loaded, stored] = countedBytes(point, "strideRead");
            QCOMPARE(loaded, declared);
            QVERIFY(stored >= 4 && stored <= 128);
            QCOMPARE(countedBytes(point + " --access write", "strideWrite"),
                     std::pair(qint64{0}, declared));
        }
    }
};

SUITE(stride, StrideTest, QCoreApplication)
#include "test_stride.moc"
