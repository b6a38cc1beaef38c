#include "core/model/planner.h"
#include "core/model/units.h"
#include "core/text/notes.h"
#include "tests/support/support.h"

using namespace stridescope;
using namespace stridescope::test;

class PlannerTest : public QObject {
    Q_OBJECT

    static Plan plan(const Request& request, const DeviceInfo& device = paperGpu()) {
        return planRun(experimentNamed(request.experiment), {device}, request);
    }
    static Plan plan(const std::string& words) { return plan(requestOf(words)); }

private Q_SLOTS:
    void sweepsTheDefaultAxis() {
        const Plan made = plan("stride");
        QCOMPARE(made.xValues, valueRange(0, 22, false));
        QCOMPARE(made.points.front().params, (Params{{"index", 28},
                                                     {"grid", 22},
                                                     {"workgroup", 8},
                                                     {"vector", 1},
                                                     {"size", GiB},
                                                     {"stride", 0},
                                                     {"placement", "device"},
                                                     {"access", "read"},
                                                     {"pad", 0},
                                                     {"prefetch", "hardware"},
                                                     {"pages", "huge"}}));
        QCOMPARE(plan("stride --index 12 --grid 12").xValues, Values{0});
        QCOMPARE(plan("stride --stride 3").points.size(), 1U);
    }

    void anotherSweepHoldsTheDefaultAxis() {
        const Plan made = plan("stride --workgroup 5,6");
        QCOMPARE(made.request.x, "workgroup");
        QCOMPARE(distinctValues(made.points, "stride"), (Values{5, 6}));
        QCOMPARE(plan("stride --series vector").request.x, "stride");
        QCOMPARE(plan("stride --index 12 --grid 8,9 --x stride").points.size(), 9U + 10U);
    }

    void sizeSetsIndex() {
        QCOMPARE(distinctValues(plan("stride --size 64MiB --vector 1,4").points, "index"),
                 (Values{24, 22}));
        VERIFY_CONTAINS(refusal([] { plan("stride --size 100MiB"); }), "power of two");
        VERIFY_CONTAINS(refusal([] { plan("stride --size 64MiB --index 20 --grid 10"); }),
                        "contradicts");
    }

    void impossibleCombinationsStayInASweep() {
        const Plan made = plan("stride --index 12 --grid 11..13 --stride 1");
        QCOMPARE(made.points.size(), 3U);
        QVERIFY(made.points[0].problem.empty());
        VERIFY_CONTAINS(made.points[2].problem.c_str(), "grid 13 is above the limit of 12");
    }

    void refusesPastTheLimits() {
        VERIFY_CONTAINS(
            refusal([] { plan("stride --index 31"); }),
            "index 31 is above the limit of 30: Paper GPU allows buffers of up to 4 GiB");
        VERIFY_CONTAINS(refusal([] { plan("stride --size 8GiB"); }),
                        "size 8GiB is above the limit of 4GiB");
        VERIFY_CONTAINS(refusal([] { plan("stride --workgroup 11"); }),
                        "work-groups of up to 1024");
        VERIFY_CONTAINS(refusal([] { plan("stride --index 0..40 --grid 0..40 --stride 0..40"); }),
                        "10,000");
        VERIFY_CONTAINS(refusal([] { plan("stride --samples 100000"); }), "2,000,000");
    }

    void everyDefaultFitsASmallDeviceAndSaysSo() {
        DeviceInfo small = paperGpu();
        small.memoryBytes = 128 * MiB;
        small.maxBufferBytes = 32 * MiB;
        for (const Experiment& experiment : portableExperiments()) {
            for (const PlannedPoint& point : plan({.experiment = experiment.id}, small).points) {
                QCOMPARE(point.problem, "");
            }
        }
        VERIFY_CONTAINS(noteText(plan({.experiment = "stride"}, small).notes.at(0)).c_str(),
                        "was reduced");
    }

    void anyTwoParametersCanBeTheAxesAndTheResolvedRequestRepeatsThem() {
        for (const Experiment& experiment : portableExperiments()) {
            for (const Parameter& x : experiment.parameters) {
                for (const Parameter& series : experiment.parameters) {
                    const bool same = &x == &series || mirrorOf(experiment, x.key) == &series;
                    const Plan first = plan({.experiment = experiment.id,
                                             .x = x.key,
                                             .series = same ? "" : series.key});
                    const Plan again = plan(first.request);
                    QCOMPARE(first.request.x, x.key);
                    QVERIFY2(std::ranges::equal(first.points, again.points, {},
                                                &PlannedPoint::params, &PlannedPoint::params),
                             (experiment.id + " " + x.key + " " + series.key).c_str());
                }
            }
        }
    }

    void limitsPushDependentValuesAlong() {
        const Params settled = withinLimits(experimentNamed("stride"), {paperGpu()},
                                            {{"index", 6}, {"grid", 22}, {"workgroup", 8}});
        QCOMPARE(settled.at("grid"), Value(6));
        QCOMPARE(settled.at("workgroup"), Value(6));
    }

    void theBestDeviceIsTheStrongestGpu() {
        const DeviceInfo cpu{
            .number = 1, .kind = DeviceKind::Cpu, .computeUnits = 64, .clockMHz = 4000};
        const DeviceInfo builtIn{.number = 2,
                                 .kind = DeviceKind::Gpu,
                                 .computeUnits = 96,
                                 .clockMHz = 1500,
                                 .sharesHostMemory = true};
        const DeviceInfo card{
            .number = 3, .kind = DeviceKind::Gpu, .computeUnits = 20, .clockMHz = 1500};
        QCOMPARE(bestDevice({cpu, builtIn, card}), 3);
        QCOMPARE(bestDevice({cpu, builtIn}), 2);
        QCOMPARE(bestDevice({cpu, {.number = 2, .kind = DeviceKind::Accelerator}}), 1);
    }
};

SUITE(planner, PlannerTest, QCoreApplication)
#include "test_planner.moc"
