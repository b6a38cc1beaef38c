// The search for a device's launch configurations.

#include "core/execute/local_executor.h"
#include "core/language/kernel_file.h"
#include "core/measure/search.h"
#include "core/model/tuning.h"
#include "core/text/methods.h"
#include "core/text/tables.h"
#include "tests/support/rig.h"
#include "tests/support/support.h"

#include <random>

using namespace stridescope;
using namespace stridescope::test;

class SearchTest : public QObject {
    Q_OBJECT

    /// A machine that has measured nothing yet, whose default sizes are quick to run.
    struct NewMachine {
        NewMachine() {
            QFile::remove(scratchPath("state/devices.json"));
            Experiment small = experimentNamed("reduce");
            small.parameters.front().preset = always(pow2(18));
            auto own = std::make_shared<Catalogue>();
            own->add(std::move(small));
            experiments = own;
        }

        /// As a new process would. `events` gets a letter for each kind of event in turn.
        RunRecord run(const Request& request, bool stopsTheSearch = false) {
            RunRecord record;
            std::stop_source stop;
            events.clear();
            const auto sink = [&](const Event& event) {
                record.apply(event);
                const char letter = "SPNDF?"[event.index()];
                events += letter == 'N' || events.endsWith(letter) ? "" : QString(letter);
                if (stopsTheSearch && std::holds_alternative<Searching>(event)) {
                    stop.request_stop();
                }
            };
            makeLocalExecutor(experiments)->run(request, sink, stop.get_token());
            return record;
        }

        SharedCatalogue experiments;
        QString events;
    };

    static Request tunedSum() { return requestOf("reduce --variant tuned --samples 1"); }

    static bool awaits(const std::string& words, const DeviceInfo& device = paperGpu()) {
        const Request request = requestOf(words);
        const Experiment& experiment = experimentNamed(request.experiment);
        return awaitsSearch(experiment, device, request, planRun(experiment, {device}, request));
    }

    static Params firstPoint(const std::string& words, const Tuning& found) {
        DeviceInfo device = paperGpu();
        device.tunings.set("streams", found);
        return planRun(experimentNamed("streams"), {device}, requestOf(words)).points.at(0).params;
    }

private Q_SLOTS:
    void aClearlyFasterCandidateWinsAndNoiseDoesNot() {
        const auto winnerOf = [](const std::vector<std::vector<double>>& times) {
            std::vector<std::size_t> turns(times.size());
            const auto time = [&](std::size_t i) {
                return times[i].empty() ? std::nullopt
                                        : std::optional(times[i][turns[i]++ % times[i].size()]);
            };
            return Contest{times.size(), time, [](const Searching&) {}, [] { return 0.0; }}
                .winner();
        };
        QCOMPARE(winnerOf({{100}, {99}, {97}, {98}}), 2U);
        QCOMPARE(winnerOf({{100}, {99.9}}), 0U);
        QCOMPARE(winnerOf({{100}, {50, 120}}), 0U);
        QCOMPARE(winnerOf({{}, {120}, {}}), 1U);
    }

    void aSearchKeepsToItsTimeAndReportsProgress() {
        std::mt19937 random(5);
        for (int trial = 0; trial < 300; ++trial) {
            const double build = static_cast<double>(random() % 1000) / 1000;
            const double launches = static_cast<double>(1 + random() % 1000) / 1000;
            std::vector<bool> isBuilt(2 + random() % 8);
            double now = 0;
            std::int64_t percent = -1;
            const auto time = [&](std::size_t i) {
                now += launches + (isBuilt[i] ? 0 : build);
                isBuilt[i] = true;
                return std::optional(i == 1 ? 1.0 : 2.0);
            };
            const auto report = [&](const Searching& searching) {
                QVERIFY(searching.percent >= percent && searching.percent < 100);
                percent = searching.percent;
            };
            QCOMPARE((Contest{isBuilt.size(), time, report, [&] { return now; }}.winner()), 1U);
            QVERIFY(now - build - launches <= Contest::budgetSeconds && percent >= 0);
        }
    }

    void onlyALargeRunThatLeavesTheLaunchOpenSearches() {
        for (const char* words : {"streams", "streams --kernel R2W1 --pad 1", "reduce", "transpose",
                                  "stencil --variant tuned", "histogram --variant tuned", "matmul",
                                  "scan", "convolution", "spmv"}) {
            QVERIFY2(awaits(words), words);
        }
        for (const char* words :
             {"streams --size 1MiB", "streams --vector 4", "streams --block 1024",
              "streams --x vector", "streams --model staged", "streams --halo 1024",
              "reduce --variant tree", "matmul --m 64 --n 64 --k 64", "stride"}) {
            QVERIFY2(!awaits(words), words);
        }
    }

    void whatWasFoundIsTheDefaultAndNeverReplacesAGivenValue() {
        const Tuning found{{"block", 4096}, {"vector", 8}};
        const std::vector<std::string> keys{"block", "vector"};
        QCOMPARE(firstPoint("streams", found).only(keys).values(), (Values{4096, 8}));
        QCOMPARE(firstPoint("streams --vector 2", found).at("vector"), Value(2));
        QCOMPARE(firstPoint("streams --block 96", found).at("block"), Value(96));
        // As a damaged file might have it.
        QCOMPARE(firstPoint("streams", {{"vector", 0}}), firstPoint("streams", {}));
    }

    void aDeviceIsSearchedOnceAndTheMethodSaysSo() {
        NewMachine machine;
        const RunRecord first = machine.run(tunedSum());
        QCOMPARE(machine.events, "?SDPF");
        QCOMPARE(troubleIn(first), "");
        const std::string pieces = std::to_string(first.start.tuning.at("pieces"));
        VERIFY_CONTAINS(first.points.at(0).kernels.at(0).options.c_str(),
                        ("PIECES=" + pieces).c_str());
        VERIFY_CONTAINS(methodsParagraph(parseRun(runFileText(first))).c_str(),
                        ("pieces " + pieces + ")").c_str());

        VERIFY_CONTAINS(terminalText(first).c_str(), "launch configuration from a search");

        QCOMPARE(machine.run(tunedSum()).start.tuning, first.start.tuning);
        QCOMPARE(machine.events, "SPF");
        Request again = tunedSum();
        again.tune = true;
        machine.run(again);
        QCOMPARE(machine.events, "?SDPF");
    }

    void someoneAtTheSlidersSeesThePointsFirst() {
        NewMachine machine;
        Request request = tunedSum();
        request.hurried = true;
        const RunRecord record = machine.run(request);
        QCOMPARE(machine.events, "SP?DF");
        QVERIFY(record.start.tuning.empty() && record.start.devices[0].tunings.contains("reduce"));
    }

    void aStoppedSearchIsNotRemembered() {
        NewMachine machine;
        QVERIFY(!machine.run(tunedSum(), true).end.complete);
        machine.run(tunedSum());
        QCOMPARE(machine.events, "?SDPF");
    }

    void everyCandidateIsRight_data() {
        QTest::addColumn<QString>("words");
        QTest::addColumn<QString>("type");
        const auto row = [](const char* words, std::initializer_list<const char*> types) {
            for (const char* type : types) {
                QTest::addRow("%s as %s", words, type) << words << type;
            }
        };
        row("reduce --variant tuned --length 140009", {"GPU", "CPU"});
        row("transpose --variant tuned --rows 131 --cols 197", {"GPU", "CPU"});
        row("stencil --variant tuned --length 9001 --radius 2", {"GPU"});
        row("histogram --variant tuned --length 70001 --bins 13", {"GPU"});
        row("matmul --variant tuned --m 131 --n 133 --k 21", {"GPU"});
        row("matmul --variant tuned --m 256 --n 128 --k 24", {"GPU"});
        row("scan --variant tuned --length 40009", {"GPU", "NVIDIA"});
        row("convolution --variant tuned --rows 75 --cols 133 --radius 1", {"GPU"});
        row("spmv --variant tuned --rows 301 --per-row 40 --pattern skewed", {"GPU"});
    }

    void everyCandidateIsRight() {
        QFETCH(QString, words);
        QFETCH(QString, type);
        const Request request = requestOf(words.toStdString());
        const auto disguise = asType(type.toStdString());
        const Experiment& experiment = experimentNamed(request.experiment);
        const std::vector<Tuning> candidates =
            experiment.search->candidates(Rig(disguise).devices().front());
        std::vector<std::vector<KernelUse>> launched;
        for (const Tuning& candidate : candidates) {
            Rig rig([&](DeviceInfo& device) {
                disguise(device);
                device.tunings.set(experiment.id, candidate);
            });
            const Params point = planRun(experiment, rig.devices(), request).points.at(0).params;
            const Workload workload = rig.prepare(experiment, point);
            addIfNew(launched, launchUntimed(workload, Pass::First));
            QVERIFY(!verify(workload));
        }
        QVERIFY(candidates.size() > 1);
        // A lab's macros stand in its text, so its launches can look alike.
        QVERIFY(launched.size() == candidates.size() || experiment.file);
        if (experiment.file) {
            std::vector<std::pair<Macros, Extent>> seen;
            for (const Tuning& candidate : candidates) {
                const KernelFile file =
                    experiment.file->edited({}, {.tunings = {{experiment.id, candidate}}});
                const FilePoint point =
                    filePointOf(file.header, withDefaults(file.header, {{"variant", "tuned"}}));
                addIfNew(seen, std::pair(macrosOf(file.source, file.header, point),
                                         point.launches.back().groupSize));
            }
            QCOMPARE(seen.size(), candidates.size());
        }
    }
};

SUITE(search, SearchTest, QCoreApplication)
#include "test_search.moc"
