// Experiments that are added at run time, and runs that are opened where theirs is unknown.

#include "core/execute/local_executor.h"
#include "core/formats/csv_export.h"
#include "core/text/methods.h"
#include "core/text/tables.h"
#include "tests/support/support.h"

using namespace stridescope;
using namespace stridescope::test;

class LabelsTest : public QObject {
    Q_OBJECT

    static Experiment ownExperiment() {
        Experiment own = experimentNamed("working-set");
        own.id = "mine";
        own.title = "My own reader";
        own.metrics.front() = {figures::bandwidth, "Reading speed", "gigabytes per second"};
        return own;
    }

    static RunRecord runOwnExperiment() {
        const std::shared_ptr<Catalogue> mine = builtInCatalogue();
        const std::unique_ptr<Executor> executor = makeLocalExecutor(mine);
        mine->add(ownExperiment());
        Request request = requestOf("working-set --size 16KiB,32KiB --loads 600 --samples 2");
        request.experiment = "mine";
        return runWith(*executor, request);
    }

private Q_SLOTS:
    void anExecutorRunsAnExperimentThatWasAddedAfterItStarted() {
        QCOMPARE(troubleIn(runOwnExperiment()), "");
        QVERIFY(!builtInCatalogue()->find("mine"));
    }

    void aTakenIdOrAnEmptyDeclarationIsRefused() {
        const std::shared_ptr<Catalogue> mine = builtInCatalogue();
        VERIFY_CONTAINS(refusal([&] { mine->add(experimentNamed("stride")); }),
                        "already an experiment \"stride\"");
        VERIFY_CONTAINS(refusal([&] { mine->add({.id = "empty"}); }), "needs a parameter");
    }

    void aRunIsShownTheSameWhereItsExperimentIsUnknown() {
        const RunRecord record = runOwnExperiment();
        scratchFile("mine.json", runFileText(record).c_str());
        const Outcome shown = cli("show mine.json");
        QCOMPARE(shown.out.toStdString(), terminalText(record));
        for (const char* label :
             {"My own reader on", "Reading speed (gigabytes per second)", "32 KiB"}) {
            VERIFY_CONTAINS(shown.out, label);
        }
        VERIFY_CONTAINS(cli("compare mine.json mine.json").out, "A (gigabytes per second)");
    }

    void everyBuiltInExperimentsLabelsSurviveItsFile() {
        const Catalogue empty;
        for (const Experiment& experiment : catalogue()->all()) {
            const RunRecord record = runRecorded("h100", experiment.id);
            const RunRecord elsewhere = parseRun(runFileText(record), empty);
            QCOMPARE(elsewhere.start.labels, labelsOf(experiment));
            QCOMPARE(pointRows(elsewhere).front(), pointRows(record).front());
            QCOMPARE(methodsParagraph(elsewhere), methodsParagraph(record));
            QCOMPARE(csvText(elsewhere), csvText(record));
        }
    }

    void ourLabelsReplaceAFilesAndItsExtraOnesStay() {
        RunRecord later = loadRun(dataPath("run-v1.json").toStdString());
        later.start.labels.metrics = {{figures::bandwidth, "Speed", "GB/s"},
                                      {"joules", "Energy", "J"}};
        const RunRecord opened = parseRun(runFileText(later));
        QCOMPARE(describeMetric(opened, figures::bandwidth).label, "Bandwidth");
        QCOMPARE(describeMetric(opened, "joules").label, "Energy");
    }

    void tooManyLabelsAreRefused() {
        RunRecord record = loadRun(dataPath("run-v1.json").toStdString());
        record.start.labels.metrics.resize(65, {"a"});
        VERIFY_CONTAINS(refusal([&] { parseRun(runFileText(record)); }),
                        "labels.metrics is longer than the limit of 64");
    }
};

SUITE(labels, LabelsTest, QCoreApplication)
#include "test_labels.moc"
