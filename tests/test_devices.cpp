// vector-add over several devices. CTest gives this two PoCL devices.

#include "core/experiments/bandwidth/shares.h"
#include "core/formats/run_file.h"
#include "tests/support/support.h"

#include <random>

using namespace stridescope;
using namespace stridescope::test;

class DevicesTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void sharesTileTheArrayInProportion() {
        std::mt19937_64 random(6);
        for (int round = 0; round < 5000; ++round) {
            const auto length = static_cast<std::int64_t>(1 + (random() >> (24 + random() % 40)));
            std::vector<double> weights(1 + random() % 5);
            std::ranges::generate(weights,
                                  [&] { return 1 / static_cast<double>(1 + random() % 1000); });
            const std::vector<std::int64_t> bounds = shareBounds(length, weights);
            QVERIFY(bounds.front() == 0 && bounds.back() == length &&
                    std::ranges::is_sorted(bounds));
        }
        QCOMPARE(shareBounds(100, {3, 1}), (std::vector<std::int64_t>{0, 75, 100}));
    }

    void twoDevicesAddALengthThatDoesNotDivide() {
        const RunRecord record =
            runHere("vector-add --device 1,2 --length 1,100003 --split equal,weighted --samples 3");
        QCOMPARE(troubleIn(record), "");
        const Point& point = record.points.at(1);
        QCOMPARE(point.timer, "host");
        QCOMPARE(point.phases.size(), 6U);
        QCOMPARE(point.phases[4].name, "kernel");
        QCOMPARE(point.phases[4].device, 2);
        QCOMPARE(point.metrics.at("device2_kernel_ms"), point.phases[4].seconds * 1e3);
        QVERIFY(point.metrics.at("speed_up_ratio") > 0);
    }

    void theResultIsTheSameOnOneDeviceAsOnTwo() {
        QCOMPARE(cli("run vector-add --length 1009 --samples 1 --device 2 --dump one.bin").code, 0);
        QCOMPARE(cli("run vector-add --length 1009 --samples 1 --device 1,2 --dump two.bin").code,
                 0);
        QCOMPARE(contentOf(scratchPath("one.bin")).size(), 4036);
        QCOMPARE(contentOf(scratchPath("one.bin")), contentOf(scratchPath("two.bin")));
        VERIFY_CONTAINS(cli("run stride --device 1,2").err, "one device at a time");
    }

    void aFailureOnOneDeviceEndsTheRunCleanly() {
        // Each point launches there four times: twice alone, then twice beside the other device.
        for (const char* after : {"fail-on-second=4", "fail-on-second=7"}) {
            const Outcome outcome =
                cli("run vector-add --device 1,2 --length 1000,2000,3000 --samples 1 --json -",
                    withFaults(after));
            QCOMPARE(outcome.code, 1);
            VERIFY_CONTAINS(outcome.err, "Device 2");
            VERIFY_CONTAINS(outcome.err, "clEnqueueNDRangeKernel failed with CL_OUT_OF_RESOURCES");
            const RunRecord record = parseRun(outcome.out.toStdString());
            QCOMPARE(record.points.size(), 2U);
            QVERIFY(record.points[0].ok() && record.points[1].status == Status::Error &&
                    !record.end.complete);
        }
    }
};

SUITE(devices, DevicesTest, QCoreApplication)
#include "test_devices.moc"
