// Recorded devices: what they hold, how they answer, and how one is made.

#include "core/execute/local_executor.h"
#include "core/execute/recorded_executor.h"
#include "core/execute/recorder.h"
#include "core/formats/recording_file.h"
#include "core/model/recorded_planner.h"
#include "core/model/recording_plan.h"
#include "core/model/units.h"
#include "core/store/history.h"
#include "tests/support/support.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <random>

using namespace stridescope;
using namespace stridescope::test;

class RecordedTest : public QObject {
    Q_OBJECT

    static Outcome withoutDriver(const QString& words) {
        return cli(words, {"OCL_ICD_VENDORS=/nonexistent"});
    }

    static Recording read(const QString& path) {
        return parseRecording(contentOf(path).toStdString(), *catalogue());
    }

    /// The calibration's size only fits it to the device, so it was recorded at one value.
    static bool isExplored(const Experiment& experiment, const Parameter& parameter) {
        return !parameter.unspoken && (experiment.id != "calibrate" || parameter.key != "size");
    }

    const RecordedPoints& h100(const std::string& id) const {
        return m_h100->pointsOf(experimentNamed(id));
    }

    SharedRecordedDevice m_h100 = recordedDeviceNamed(catalogue(), "h100");

private Q_SLOTS:
    void theH100HoldsTheWholeStrideGrid() {
        const Devices devices{m_h100->info()};
        int points = 0;
        for (int index = 16; index <= 28; index += 2) {
            for (int grid = 12; grid <= std::min(index, 24); grid += 2) {
                for (int vector = 1; vector <= 16 && pow2(index) * vector <= GiB; vector *= 2) {
                    for (int stride = 0; stride <= (grid == index ? 0 : grid); ++stride) {
                        // The last is the write.
                        for (int shape = 5; shape <= 11; ++shape, ++points) {
                            const Params given{{"index", index},
                                               {"grid", grid},
                                               {"vector", vector},
                                               {"stride", stride},
                                               {"workgroup", shape < 11 ? shape : 8},
                                               {"access", shape < 11 ? "read" : "write"}};
                            QVERIFY(h100("stride").find(
                                Scope(experimentNamed("stride").parameters, devices, given).all()));
                        }
                    }
                }
            }
        }
        QCOMPARE(points, 19'173);
    }

    void everyControlOfTheH100CanMoveAndEveryRecordingIsWhole() {
        for (const Experiment& experiment : catalogue()->all()) {
            for (const Parameter& parameter : experiment.parameters) {
                QVERIFY2(!isExplored(experiment, parameter) ||
                             h100(experiment.id).valuesOf(parameter.key).size() >=
                                 std::max<std::size_t>(
                                     parameter.choices.size() -
                                         std::ranges::count(parameter.choices, "channels"),
                                     2),
                         (experiment.id + " " + parameter.key).c_str());
            }
            for (const auto& [name, coverage] : {std::pair("h100", Coverage::Full),
                                                 {"h200", Coverage::Medium},
                                                 {"xeon", Coverage::Basic}}) {
                const SharedRecordedDevice device = recordedDeviceNamed(catalogue(), name);
                if (!isHeldBy(name, experiment)) {
                    QVERIFY(!device->find(experiment));
                    continue;
                }
                const RecordingPlan missing(experiment, device->info(), coverage,
                                            device->pointsOf(experiment).recorded().points);
                QVERIFY2(missing.points() == 0, (experiment.id + " on " + name).c_str());
            }
        }
    }

    void noRecordedStreamFromMemoryBeatsItsDevicesPeak() {
        for (const char* name : builtInRecordingIds) {
            const RunRecord run = runRecorded(name, "streams");
            for (const Point& point : run.points) {
                QVERIFY2(point.has(flags::cache) ||
                             point.metrics.at(figures::bandwidth) <= 1.001 * peakGbPerS(run),
                         name);
            }
        }
    }

    /// The program does not check them again when it starts.
    void eachBuiltInRecordingMatchesItsChecksum() {
        int files = 0;
        for (QDirIterator file(SOURCE_DIR "/resources/recordings", {"*.json"}, QDir::Files,
                               QDirIterator::Subdirectories);
             file.hasNext(); ++files) {
            QCOMPARE(read(file.next()).experiments.size(), 1U);
        }
        QVERIFY(files > 60);
    }

    void allRecordingsTogetherStayUnderTenMebibytes() {
        qint64 bytes = 0;
        for (QDirIterator file(SOURCE_DIR "/resources", {"*.json"}, QDir::Files,
                               QDirIterator::Subdirectories);
             file.hasNext();) {
            bytes += file.nextFileInfo().size();
        }
        QVERIFY(bytes > MiB && bytes <= 10 * MiB);
    }

    void theCommandLineListsAndRunsThemWithNoDriver() {
        const QJsonArray listed =
            QJsonDocument::fromJson(withoutDriver("devices --recorded --json").out.toUtf8())
                .array();
        QCOMPARE(listed.size(), 3);
        QCOMPARE(listed[1].toObject()["id"].toString(), "h200");
        QVERIFY(!cli("devices").out.contains("H100"));

        std::ranges::for_each(historyFiles(), removeFromHistory);
        QCOMPARE(withoutDriver("run stride --device H100 --json saved.json").code, 0);
        const RunRecord run = loadRun(scratchPath("saved.json").toStdString());
        QVERIFY(run.start.recording && run.count(Status::Ok) == 23 && historyFiles().empty());
        QCOMPARE(run.points[5].samplesSeconds,
                 h100("stride").find(run.points[5].params)->samplesSeconds);
        VERIFY_CONTAINS(cli("run --request saved.json").out, "H100 80GB HBM3 (recording)");
        VERIFY_CONTAINS(withoutDriver("run --request saved.json --device h200").out,
                        "H200 (recording)");
        VERIFY_CONTAINS(
            withoutDriver("lesson " SOURCE_DIR "/resources/lessons/8-timing.json --device h100")
                .out,
            "Recorded on NVIDIA H100");
    }

    void aPointThatWasNotRecordedNamesTheNearestThatWere() {
        const RunRecord run = runRecorded("h100", "stride --index 26,27 --grid 20 --stride 3");
        QCOMPARE(run.points.at(0).status, Status::Ok);
        QCOMPARE(run.points.at(1).status, Status::Unsupported);
        QVERIFY(run.points[1].metrics.empty());
        VERIFY_CONTAINS(run.points[1].reason.c_str(), "are index 26, or index 28.");
        const Outcome none = withoutDriver("run stride --device h100 --workgroup 2");
        QCOMPARE(none.code, 2);
        VERIFY_CONTAINS(none.err, "are workgroup 5.");
    }

    void whatTheRequestLeavesOutGoesToRecordedValues() {
        const RunRecord widths = runRecorded("h100", "stride --series vector");
        QCOMPARE(widths.series().size(), 5U);
        QCOMPARE(troubleIn(widths), "");
        QCOMPARE(widths.start.request.values.at("index"), Values{26});
        QCOMPARE(runRecorded("h100", "stride --x grid").start.xValues,
                 (Values{12, 14, 16, 18, 20, 22, 24}));
        const RunRecord grids = runRecorded("h100", "stride --grid 12,22 --series grid");
        QCOMPARE(grids.points.size(), 13U + 23U);
        QCOMPARE(troubleIn(runRecorded("h100", "stride --vector 2")), "");
        QCOMPARE(troubleIn(runRecorded("h100", "stride --size 256MiB")), "");
    }

    void anyAxesGiveRecordedCurvesInWhichNothingElseVaries() {
        for (const Experiment& experiment : catalogue()->all()) {
            for (const Parameter& x : experiment.parameters) {
                for (const Parameter& series : experiment.parameters) {
                    const Request request{.experiment = experiment.id,
                                          .x = x.key,
                                          .series = &x == &series ||
                                                            mirrorOf(experiment, x.key) == &series
                                                        ? ""
                                                        : series.key};
                    const std::string where = experiment.id + " " + x.key + " " + request.series;
                    const Plan plan = planRecordedRun(h100(experiment.id), m_h100->info(), request);
                    QVERIFY2(plan.xValues.size() > 1 || !isExplored(experiment, x), where.c_str());
                    for (const PlannedPoint& point : plan.points) {
                        QVERIFY2(h100(experiment.id).find(point.params), where.c_str());
                        for (const auto& [key, values] : plan.request.values) {
                            QVERIFY2(std::ranges::count(values, point.params.at(key)) == 1,
                                     where.c_str());
                        }
                    }
                }
            }
        }
    }

    void findingAgreesWithAPlainSearch() {
        const std::vector<Point>& all = h100("coalescing").recorded().points;
        std::mt19937 random(3);
        int found = 0;
        for (int trial = 0; trial < 300; ++trial) {
            Params params = all[random() % all.size()].params;
            const auto& [key, value] = *(all[random() % all.size()].params.begin() +
                                         static_cast<int>(random() % params.size()));
            params.set(key, value);
            const auto plain = std::ranges::find(all, params, &Point::params);
            QCOMPARE(h100("coalescing").find(params), plain == all.end() ? nullptr : &*plain);
            found += plain != all.end() ? 1 : 0;
        }
        QVERIFY(found > 30 && found < 290);
    }

    void whatNeedsARealDeviceIsRefused() {
        scratchFile("edit.cl", "kernel void strideRead() {}");
        for (const auto& [words, cause] : {std::pair("--timer host", "recorded with timer event"),
                                           {"--samples 3", "recorded with samples 8"},
                                           {"--dump out.bin", "nothing to dump"},
                                           {"--via ssh", "cannot be used with --via"}}) {
            const Outcome outcome = withoutDriver(QString("run stride --device h100 ") + words);
            QCOMPARE(outcome.code, 2);
            VERIFY_CONTAINS(outcome.err, cause);
        }
        VERIFY_CONTAINS(withoutDriver("run stride --device xeon --source edit.cl").err,
                        "cannot run your edited kernel");
        VERIFY_CONTAINS(withoutDriver("run stride --device h300").err, "h100, h200, xeon");
        VERIFY_CONTAINS(withoutDriver("run banks --device " + dataPath("recording-v1.json")).err,
                        "does not hold the experiment banks. It holds reduce.");
        VERIFY_CONTAINS(withoutDriver("show " + dataPath("recording-v1.json")).err,
                        "it is a recorded device");
    }

    void tuningClimbsAmongTheRecordedPoints() {
        const auto seconds = [](const QString& words) {
            return parseRun(withoutDriver(
                                "run stride --device h100 --grid 12 --stride 8 --json - " + words)
                                .out.toStdString())
                .points.at(0)
                .medianSeconds;
        };
        QVERIFY(seconds("--tune") < seconds("") / 5);
    }

    void versionOneOpensAndSurvivesAnEditor() {
        const QByteArray text = contentOf(dataPath("recording-v1.json"));
        const Recording recording = read(dataPath("recording-v1.json"));
        QCOMPARE(recording.experiments.at(0).points.size(), 9U);
        QCOMPARE(parseRecording(recordingFileText(recording), *catalogue()), recording);
        const QByteArray edited = "\xEF\xBB\xBF" + QByteArray(text).replace("\n", "\r\n  ");
        QCOMPARE(read(scratchFile("windows.json", edited)), recording);
    }

    void figuresComeFromTheSamplesWhateverTheFileSays() {
        const Recording honest = read(SOURCE_DIR "/resources/recordings/h100/latency.json");
        Recording changed = honest;
        changed.experiments.at(0).points.at(0).metrics.set("ns_per_load", 1);
        changed.experiments.at(0).points.at(1).metrics = {};
        const Recording opened = parseRecording(recordingFileText(changed), *catalogue());
        for (const int i : {0, 1}) {
            QCOMPARE(opened.experiments.at(0).points.at(i).metrics.at("ns_per_load"),
                     honest.experiments.at(0).points.at(i).metrics.at("ns_per_load"));
        }
    }

    void aRecordingWithoutItsFiguresGivesNoLevels() {
        Recording bare = read(SOURCE_DIR "/resources/recordings/h200/working-set.json");
        for (Point& point : bare.experiments.at(0).points) {
            point.metrics = {{"other", 1}};
        }
        const QString file = scratchFile("bare.json", recordingFileText(bare).c_str());
        const RunRecord run = runRecorded(file.toStdString(), "working-set");
        QVERIFY(run.end.complete && run.end.findings.empty());
    }

    void aDamagedRecordingIsRefusedByName() {
        const QByteArray text = contentOf(dataPath("recording-v1.json"));
        QByteArray changed = text;
        char& digit = changed[changed.lastIndexOf("],[") - 1];
        digit = digit == '1' ? '2' : '1';
        for (const auto& [damaged, cause] :
             {std::pair(changed, "checksum does not match"),
              {text.left(text.size() / 2), "cut short"},
              {QByteArray(text).replace("\"version\": 1", "\"version\": 2"), "newer Stridescope"},
              {QByteArray(text).replace("\"atomic\"]", "\"other\"]"), "points[0] is damaged"},
              {contentOf(dataPath("run-v1.json")), "not a stridescope-recording"}}) {
            scratchFile("course.json", damaged);
            for (const char* command :
                 {"run reduce --device course.json", "record course.json reduce"}) {
                const Outcome outcome = cli(command);
                QCOMPARE(outcome.code, 2);
                VERIFY_CONTAINS(outcome.err, "course.json");
                VERIFY_CONTAINS(outcome.err, cause);
                QCOMPARE(contentOf(scratchPath("course.json")), damaged);
            }
        }
    }

    void aRecordingThatWasStoppedGoesOnWhereItEnded() {
        const auto executor = makeLocalExecutor(catalogue());
        RecordingOrder order{scratchPath("mine.json").toStdString(),
                             {&experimentNamed("banks")},
                             executor->devices().devices.at(0),
                             Coverage::Basic};
        std::stop_source stop;
        int done = 0;
        const auto stopAfterFive = [&](const std::string&) {
            if (++done == 5) {
                stop.request_stop();
            }
        };
        QVERIFY_THROWS_EXCEPTION(
            Stopped, Recorder(*catalogue(), order).run(*executor, stopAfterFive, stop.get_token()));
        const std::vector<Point> before = read(scratchPath("mine.json")).experiments.at(0).points;
        QCOMPARE(before.size(), 5U);

        const Outcome outcome = cli("record mine.json banks");
        QCOMPARE(outcome.code, 0);
        VERIFY_CONTAINS(outcome.err, "already holds 5");
        VERIFY_CONTAINS(outcome.err, "banks: point 28 of 28");
        const RunRecord run = runRecorded(scratchPath("mine.json").toStdString(), "banks");
        QCOMPARE(run.count(Status::Ok), 33);
        QVERIFY(std::equal(before.begin(), before.end(), run.points.begin()));
        QVERIFY(run.start.devices.at(0).peakGbPerS > 0);

        RecordingOrder otherCache = order;
        otherCache.device.cacheBytes += MiB;
        order.device.driver = "another";
        for (const RecordingOrder& other : {order, otherCache}) {
            VERIFY_CONTAINS(refusal([&] { Recorder(*catalogue(), other); }),
                            "Record into another file");
        }
    }

    void recordRefusesAForgottenFileNameAndARecordedDevice() {
        VERIFY_CONTAINS(cli("record stride").err, "Name the file");
        VERIFY_CONTAINS(cli("record h100 stride").err, "Name the file");
        VERIFY_CONTAINS(cli("record new.json --device h100").err, "one real device");
        QVERIFY(!QFile::exists(scratchPath("new.json")));
    }
};

SUITE(recorded, RecordedTest, QCoreApplication)
#include "test_recorded.moc"
