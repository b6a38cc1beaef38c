#include "core/model/planner.h"
#include "core/model/terms.h"
#include "tests/support/support.h"

#include <numeric>

using namespace stridescope;
using namespace stridescope::test;

class PatternsTest : public QObject {
    Q_OBJECT

    using Words = std::vector<std::uint32_t>;

    /// The input of every pattern is what a copy leaves, so each can be worked out here afresh.
    static Words input() {
        return dumpOf<std::uint32_t>("transpose --rows 1 --cols 35 --variant copy");
    }

private Q_SLOTS:
    void eachPatternComputesItsDefinition() {
        const Words in = input();
        QCOMPARE(in.size(), 35U);
        Words turned(35);
        Words rowSums(5);
        Words around(35);
        Words counts(6);
        for (int i = 0; i < 35; ++i) {
            turned[i % 7 * 5 + i / 7] = in[i];
            rowSums[i / 7] += in[i];
            ++counts[in[i] % 6];
            for (int at = i - 2; at <= i + 2; ++at) {
                around[i] += in[std::clamp(at, 0, 34)];
            }
        }
        QCOMPARE(dumpOf<std::uint32_t>("transpose --rows 5 --cols 7 --variant tuned"), turned);
        QCOMPARE(dumpOf<std::uint32_t>("row-sums --rows 5 --cols 7 --variant cooperative"),
                 rowSums);
        QCOMPARE(dumpOf<std::uint32_t>("stencil --length 35 --radius 2"), around);
        QCOMPARE(dumpOf<std::uint32_t>("histogram --length 35 --bins 6"), counts);
        QCOMPARE(dumpOf<std::uint32_t>("reduce --length 35 --variant tuned"),
                 Words{std::accumulate(in.begin(), in.end(), 0U)});
    }

    void theAutomaticWorkgroupLeavesSixtyFourGroups() {
        for (const auto& [length, group] :
             {std::pair(32768, 512), {32256, 256}, {16384, 256}, {4096, 64}, {4032, 32}, {1, 32}}) {
            const Scope scope(experimentNamed("map").parameters, m_paper, {{"length", length}});
            QCOMPARE(scope.value("workgroup"), Value(group));
        }
    }

    void whatLocalMemoryCannotHoldIsUnsupportedWithItsReason() {
        const RunRecord record =
            runHere("histogram --length 1009 --bins 2^24 --variant global,local --samples 1");
        QVERIFY(record.points.at(0).ok());
        QCOMPARE(record.points.at(1).status, Status::Unsupported);
        VERIFY_CONTAINS(inTerms(record.points[1].reason).c_str(),
                        "16777216 bins needs 64 MiB of local memory");
    }

    void copiesAndTheShuffleAreShownApart() {
        const Point point =
            runHere("row-sums --rows 64 --cols 32 --inputs 2 --variant shuffled --samples 1")
                .points.at(0);
        QCOMPARE(point.bytes, (2 * 64 * 32 + 64) * 4);
        QCOMPARE(point.phases.size(), 4U);
        QCOMPARE(point.phases[1].name, "shuffle");
        QVERIFY(point.metrics.at("shuffle_ms") < point.metrics.at("kernel_ms"));
        QCOMPARE(point.metrics.at("with_copies_ms"),
                 (point.phases[0].seconds + point.medianSeconds + point.phases[3].seconds) * 1e3);
    }

private:
    Devices m_paper{paperGpu()};
};

SUITE(patterns, PatternsTest, QCoreApplication)
#include "test_patterns.moc"
