// The overlap experiment: its result, its timeline and its place in the limit model.

#include "core/execute/recorded_device.h"
#include "core/explain/limit_text.h"
#include "core/language/contents.h"
#include "core/model/pattern.h"
#include "tests/support/support.h"

#include <algorithm>

using namespace stridescope;
using namespace stridescope::test;

class OverlapTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyChunkComesBackInItsPlace() {
        std::vector<float> right(1009);
        for (std::int64_t i = 0; float& value : right) {
            value = patternFloat(i++, inputKey(1)) * 2 + 1;
        }
        for (const QString chunks : {"1", "7", "256"}) {
            QVERIFY(dumpOf<float>("overlap --size 4036 --flops 2 --queues 3 --chunks " + chunks) ==
                    right);
        }
    }

    void aQueueKeepsItsCommandsInOrder() {
        const Point point =
            runHere("overlap --size 1MiB --chunks 5 --queues 2 --samples 3").points.at(0);
        QCOMPARE(point.timeline.size(), 15U);
        QCOMPARE(std::ranges::min(point.timeline, {}, &Span::startSeconds).startSeconds, 0);
        for (std::size_t i = 0; i < point.timeline.size(); ++i) {
            const Span& span = point.timeline[i];
            QCOMPARE(span.stage, (std::array{"upload", "kernel", "download"}.at(i % 3)));
            // An upload follows the download of the chunk two before its own.
            const std::size_t back = i % 3 == 0 ? 4 : 1;
            QVERIFY(i < back || span.startSeconds >= point.timeline[i - back].endSeconds);
        }
    }

    void theTimelineIsSaved() {
        QCOMPARE(cli("run overlap --size 64KiB --chunks 2 --samples 2 --json t.json").code, 0);
        const RunRecord record = loadRun(scratchPath("t.json").toStdString());
        QCOMPARE(record.points.at(0).timeline.size(), 6U);
        QVERIFY(record.notes.empty() ||
                !std::holds_alternative<CorrectedFigures>(record.notes.back()));
    }

    void aDriverWithoutEventTimesStillGivesAFigure() {
        const Outcome outcome = cli("run overlap --size 64KiB --chunks 2 --samples 2 --json t.json",
                                    withFaults("no-profiling"));
        QCOMPARE(outcome.code, 0);
        QVERIFY(loadRun(scratchPath("t.json").toStdString()).points.at(0).timeline.empty());
    }

    void aChunkHoldsAtLeastOneFloat() {
        VERIFY_CONTAINS(cli("run overlap --size 8 --chunks 3").err, "at least one float");
    }

    void theModelNamesTheSlowestStage() {
        const RecordedDevice h100(catalogue(), std::string("h100"));
        const auto predicted = [&](const Params& params) {
            return predictPoint(experimentNamed("overlap"), h100.info(), params).value();
        };
        QCOMPARE(predicted({{"flops", 256}}).limit, Resource::HostLink);
        QCOMPARE(predicted({{"flops", 16384}}).limit, Resource::Arithmetic);
        VERIFY_CONTAINS(verdictText(predicted({{"queues", 1}}), {}).c_str(),
                        "with so few queues they cannot overlap");
        for (const Point& point : runRecorded("h100", "overlap").points) {
            QVERIFY(std::abs(predicted(point.params).seconds / point.medianSeconds - 1) < 0.25);
        }
    }
};

SUITE(overlap, OverlapTest, QCoreApplication)
#include "test_overlap.moc"
